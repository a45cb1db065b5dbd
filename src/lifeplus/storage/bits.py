"""Rows of cells packed into 64-bit words."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import Box, Point, format_size
from lifeplus.base.errors import Message
from lifeplus.storage.cells import Points, States, Words

Packed = NDArray[np.unsignedinteger]
"""Packed rows like `Words`, but with words of any size."""


def words_for(width: int) -> int:
    return -(-width // 64)


def word_shape(box: Box) -> tuple[int, ...]:
    """Return the array shape of one plane that covers `box`."""
    width, *rest = box.size
    return (*rest[::-1], words_for(width))


def blank(box: Box, planes: int) -> Words:
    shape = (planes, *word_shape(box))
    memory.require(8 * math.prod(shape), Message("a {} board", format_size(box.size)))
    return np.zeros(shape, np.uint64)


def is_compact(box: Box, population: int) -> bool:
    """Return whether that many cells in that box are cheaper to handle as bit planes than as a list."""
    return math.prod(word_shape(box)) <= 4 * population


def bit_range(words: Words, start: int, width: int) -> Words:
    """Return `width` bits of each row, from bit `start` on, as new rows. Bits outside the given words are 0."""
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


def set_at(plane: Words, points: Points, corner: Point) -> None:
    """Set the bit of each point in a plane whose first cell is `corner`."""
    x, *rest = (column - start for column, start in zip(points.T, corner, strict=True))
    np.bitwise_or.at(plane, (*rest[::-1], x >> 6), np.uint64(1) << (x & 63).view(np.uint64))


def packed(cells: NDArray[np.integer]) -> Words:
    """Pack an array of 0s and 1s into words. Its last axis is x."""
    octets = np.zeros((*cells.shape[:-1], 8 * words_for(cells.shape[-1])), np.uint8)
    octets[..., : -(-cells.shape[-1] // 8)] = np.packbits(cells, axis=-1, bitorder="little")
    return octets.view(np.uint64)


def unpacked(planes: Packed, width: int) -> States:
    """Unpack planes of packed rows into an array with one state for each cell."""
    bits = np.unpackbits(np.ascontiguousarray(planes).view(np.uint8), axis=-1, count=width, bitorder="little")
    states: States = bits[0]
    for plane in range(1, len(planes)):
        states |= bits[plane] << plane
    return states


def occupied(planes: Packed) -> Packed:
    """Return one plane with a bit set for each cell whose state is not 0."""
    return np.asarray(planes[0] if len(planes) == 1 else np.bitwise_or.reduce(planes))


def in_state(planes: Packed, state: int | None) -> Packed:
    """Return one plane with a bit set for each cell in `state`, or for each occupied cell if `state` is None."""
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
    """Return the positions of the first and last set bits of a row, which must not be empty."""
    value = int.from_bytes(row.tobytes(), "little")
    return (value & -value).bit_length() - 1, value.bit_length() - 1


def extent(rows: Packed, axis: int) -> tuple[int, int]:
    """Return the least and greatest coordinates along `axis` of a block's cells.

    The block has one word for each row, and must not be empty.
    """
    others = tuple(k for k in range(rows.ndim) if k != rows.ndim - axis)
    union = np.bitwise_or.reduce(rows, axis=others, keepdims=True).ravel()
    return span(np.packbits(union > 0, bitorder="little") if axis else union)
