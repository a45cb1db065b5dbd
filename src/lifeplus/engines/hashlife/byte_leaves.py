"""HashLife's base case under a decision tree: stepping four leaves of 8x8 bytes.

The window's 256 cells are numbered in reading order, and a set of them is four words of four rows each. A cell is
looked up only if its neighbourhood has just changed, or at first if that is not empty.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import inlined, inner
from lifeplus.engines.jit.intrinsics import bytes_at, longs_at, trailing_zeros, words_at

LEAF_LEVEL = 3
# The words of the workspace.
_TABLE, _LEVELS, _HAS_CORNERS, _OFFSETS, _CHANGED, _WINDOW, _CHANGES, _END = 0, 1, 2, 3, 12, 18, 50, 50 + 128


def workspace(table: NDArray[np.uint32], offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """The table must outlive it."""
    words = np.zeros(_END, np.int64)
    words[:_OFFSETS] = table.ctypes.data, len(offsets), offsets.all(axis=1).any()
    words[_OFFSETS : _OFFSETS + len(offsets)] = offsets @ (1, 16)
    return words


@inlined
def _occupied(row: int) -> int:
    """A bit for each of a word's bytes that is not 0."""
    row |= row >> 4
    row |= row >> 2
    flags = np.uint64((row | row >> 1) & 0x0101010101010101)  # Numba takes it that signed products never overflow
    return int(np.int64(flags * np.uint64(0x0102040810204080) >> np.uint64(56)))


@inlined
def _beside(cells: int) -> int:
    """What spills into the window's outer columns is never wanted."""
    return cells | cells << 1 | cells >> 1


@inlined
def _wanted(changed: Any, word: int, has_corners: bool, generation: int, last: int) -> int:
    """The cells beside a change that can still bear on the centre."""
    own = changed[word + 1]
    column = own << 16 | own >> 16 & 0xFFFFFFFFFFFF | changed[word] >> 48 & 0xFFFF | changed[word + 2] << 48
    near = _beside(own | column) if has_corners else _beside(own) | column
    margin = 4 - (last - generation)
    rows = -1 << 16 * margin if word == 0 else ~(-1 << 16 * (4 - margin)) if word == 3 else -1
    return near & (0xFFFF >> 2 * margin << margin) * 0x0001000100010001 & (0 if margin == 4 and word % 3 == 0 else rows)


@inner
def step_by_tree(address: int, quarters: tuple[int, int, int, int], generations: int, target: int) -> None:
    """`address` is the workspace's. Takes from 1 to 4 generations, and writes the central leaf."""
    words, window, changed = longs_at(address), address + 8 * _WINDOW, longs_at(address + 8 * _CHANGED)
    table, offsets, changes = (
        words_at(words[_TABLE]),
        longs_at(address + 8 * _OFFSETS),
        words_at(address + 8 * _CHANGES),
    )
    rows, cells, levels = longs_at(window), bytes_at(window), words[_LEVELS]
    for word in range(4):
        west, east, occupied = longs_at(quarters[word & 2]), longs_at(quarters[word & 2 | 1]), 0
        for k in range(4):
            y = 4 * word + k
            rows[2 * y], rows[2 * y + 1] = west[y & 7], east[y & 7]
            occupied |= (_occupied(west[y & 7]) | _occupied(east[y & 7]) << 8) << 16 * k
        changed[word + 1] = occupied

    for generation in range(1, generations + 1):
        count = 0
        for word in range(4):
            wanted = _wanted(changed, word, words[_HAS_CORNERS], generation, generations)
            while wanted:
                cell, at = 64 * word + trailing_zeros(wanted), 0
                wanted ^= 1 << (cell & 63)
                for level in range(3):  # every tree has so many, and the compiler unrolls them
                    at = table[at + np.int64(cells[cell + offsets[level]])]
                for level in range(3, levels):
                    at = table[at + np.int64(cells[cell + offsets[level]])]
                changes[count] = cell << 8 | at
                count += at != cells[cell]
        changed[1] = changed[2] = changed[3] = changed[4] = 0
        for k in range(count):
            cell = int(np.int64(changes[k])) >> 8
            cells[cell] = changes[k] & 0xFF
            changed[1 + (cell >> 6)] |= 1 << (cell & 63)

    for y in range(8):
        longs_at(target)[y] = rows[2 * y + 8] >> 32 & 0xFFFFFFFF | rows[2 * y + 9] << 32
