"""Rows of cells packed into 64-bit words."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import Box, format_size
from lifeplus.storage.cells import States, Words

Packed = NDArray[np.unsignedinteger]
"""Like Words, in words of any length."""


def words_for(width: int) -> int:
    return -(-width // 64)


def word_shape(box: Box) -> tuple[int, ...]:
    """The shape of one plane that covers `box`."""
    width, *rest = box.size
    return (*rest[::-1], words_for(width))


def blank(box: Box, planes: int) -> Words:
    shape = (planes, *word_shape(box))
    memory.require(8 * math.prod(shape), f"a {format_size(box.size)} board")
    return np.zeros(shape, np.uint64)


def is_compact(box: Box, population: int) -> bool:
    """Whether that many cells in that box are cheaper to handle as bits than as a list."""
    return math.prod(word_shape(box)) <= 4 * population


def bit_range(words: Words, start: int, width: int) -> Words:
    """Bits `start` to `start + width` of each row, as new rows. Bits outside the given words are 0."""
    first, skip = divmod(start, 64)
    count = words_for(width)
    if skip or first < 0 or first + count > words.shape[-1]:
        padded = np.zeros((*words.shape[:-1], count + 1), np.uint64)
        low, high = max(first, 0), min(first + count + 1, words.shape[-1])
        padded[..., low - first : high - first] = words[..., low:high]
        rows = padded[..., :-1] >> np.uint64(skip) | padded[..., 1:] << np.uint64(64 - skip)
    else:
        rows = words[..., first : first + count].copy()
    if width % 64:
        rows[..., -1] &= np.uint64((1 << width % 64) - 1)
    return rows


def packed(cells: NDArray[np.integer]) -> Words:
    """The words of an array of 0s and 1s. Its last axis is x."""
    octets = np.zeros((*cells.shape[:-1], 8 * words_for(cells.shape[-1])), np.uint8)
    octets[..., : -(-cells.shape[-1] // 8)] = np.packbits(cells, axis=-1, bitorder="little")
    return octets.view(np.uint64)


def unpacked(planes: Packed, width: int) -> States:
    """The states held by planes of packed rows."""
    bits = np.unpackbits(np.ascontiguousarray(planes).view(np.uint8), axis=-1, count=width, bitorder="little")
    states: States = bits[0]
    for plane in range(1, len(planes)):
        states |= bits[plane] << plane
    return states


def occupied(planes: Packed) -> Packed:
    """One plane with a bit for each cell whose state is not 0."""
    return np.asarray(planes[0] if len(planes) == 1 else np.bitwise_or.reduce(planes))


def in_state(planes: Packed, state: int | None) -> Packed:
    """One plane with a bit for each cell in that state, or in any if it is None."""
    cells = occupied(planes)
    for digit in range(0 if state is None else max(len(planes), state.bit_length())):
        plane = planes[digit] if digit < len(planes) else np.zeros_like(cells)
        cells = cells & (plane if state and state >> digit & 1 else ~plane)
    return cells


def count(words: Packed) -> int:
    return int(np.bitwise_count(words).sum())


def count_states(planes: Packed) -> dict[int, int]:
    groups = {0: occupied(planes)}
    for digit, plane in enumerate(planes):
        halves = [
            (state | bit << digit, cells & (plane if bit else ~plane))
            for state, cells in groups.items()
            for bit in (0, 1)
        ]
        groups = {state: cells for state, cells in halves if cells.any()}
    return {state: count(cells) for state, cells in sorted(groups.items())}


def span(row: Packed) -> tuple[int, int]:
    """The first and last set bit of a row that has one."""
    value = int.from_bytes(row.tobytes(), "little")
    return (value & -value).bit_length() - 1, value.bit_length() - 1


def extent(rows: Packed, axis: int) -> tuple[int, int]:
    """The first and last coordinate of the cells in a block that has some, and a word for each row."""
    others = tuple(k for k in range(rows.ndim) if k != rows.ndim - axis)
    union = np.bitwise_or.reduce(rows, axis=others, keepdims=True).ravel()
    return span(np.packbits(union > 0, bitorder="little") if axis else union)
