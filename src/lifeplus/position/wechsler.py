"""Writing cells in the extended Wechsler format, which is the body of an apgcode. `formats/apgcode.py` describes it."""

import math
from collections.abc import Sequence
from itertools import accumulate
from string import ascii_lowercase, digits

import numpy as np
from numpy.typing import NDArray

from lifeplus.storage import States
from lifeplus.world import Rule

SYMBOLS = digits + ascii_lowercase
STRIP = 5

# An empty column is a zero byte at first, since NumPy drops those from the end of a string.
_COLUMNS = np.frombuffer(b"\0" + SYMBOLS[1:].encode(), np.uint8)
_GAPS = [(bytes(length), gap.encode()) for length, gap in enumerate(["0", "w", "x", *("y" + c for c in SYMBOLS)], 1)]
_ROW_VALUES = 2.0 ** np.arange(STRIP)


def values_for(states: States, rule: Rule) -> NDArray[np.uint16]:
    """Return the number by which an apgcode spells each state. Only dying states get other numbers."""
    is_dying = (states > 1) & rule.has_dying_states
    return np.where(is_dying, 4 * (rule.states - states.astype(np.int16)) - 2, states).astype(np.uint16)


def spellings(images: NDArray[np.int64], sizes: Sequence[int], values: NDArray[np.uint16] | None) -> list[bytes]:
    """Spell each phase of each image of an object, without turning it.

    `images` is indexed [image, axis, cell]. The cells are those of one phase after another, and `sizes` says how many
    each phase has. `values` has a value for each cell, or is None if they are all 1.
    """
    starts = [0, *accumulate(sizes[:-1])]
    images = images - np.minimum.reduceat(images, starts, axis=2).repeat(sizes, axis=2)
    width, height, *depth = (last + 1 for last in np.maximum.reduce(images, axis=(0, 2)).tolist())
    shape = len(images) * len(sizes), *depth, -(-height // STRIP), width
    forms = np.arange(shape[0]).reshape(len(images), -1).repeat(sizes, axis=1)
    strips, rows = np.divmod(images[:, 1], STRIP)
    columns = np.ravel_multi_index((forms, *[images[:, -1]] * len(depth), strips, images[:, 0]), shape).ravel()
    if values is None:
        codes = _layer(columns, _ROW_VALUES[rows], shape)
    else:
        counts = [top.bit_length() for top in np.maximum.reduceat(values, starts).tolist()] * len(images)
        layers = [_layer(columns, _ROW_VALUES[rows] * (values >> digit & 1), shape) for digit in range(max(counts))]
        separator = b"-" if depth else b"z"
        codes = [_stacked(own[:count], separator) for *own, count in zip(*layers, counts, strict=True)]
    text = b" ".join(codes)
    for zeros, gap in reversed(_GAPS[: width - 1]):
        text = text.replace(zeros, gap)
    return text.split(b" ")


def _layer(columns: NDArray[np.intp], bits: NDArray[np.floating], shape: tuple[int, ...]) -> list[bytes]:
    """Spell one binary digit of every form. `shape` is (forms, strips, width) or (forms, sheets, strips, width)."""
    totals = np.bincount(columns, bits.ravel(), math.prod(shape)).astype(np.intp)
    forms = _COLUMNS[totals].view(f"S{shape[-1]}").reshape(shape[:-1]).tolist()
    if len(shape) == 3:
        return [b"z".join(strips).rstrip(b"z") for strips in forms]
    return [b"-".join([b"z".join(strips).rstrip(b"z") for strips in sheets]).rstrip(b"-") for sheets in forms]


def _stacked(layers: Sequence[bytes], separator: bytes) -> bytes:
    """Join the layers of one form. Each must have as many strips, or in 3D as many sheets, as the whole form."""
    most = max(layer.count(separator) for layer in layers)
    return b"_".join(layer + separator * (most - layer.count(separator)) for layer in layers)
