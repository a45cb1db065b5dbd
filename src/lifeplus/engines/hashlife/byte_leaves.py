"""HashLife's base case under a decision tree: stepping four leaves of 4x4 bytes.

Lookups cost by the cell, so leaves are small, and more is found in the store. A leaf has a word for each row, with the
cells in its low half. The window's 64 cells are numbered in reading order, and a set of them is one word. A cell is
looked up only if its neighbourhood has just changed, or at first if that is not empty.
"""

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import inlined, inner
from lifeplus.engines.jit.intrinsics import bytes_at, longs_at, trailing_zeros, words_at

LEAF_LEVEL = 2
_TABLE, _LEVELS, _HAS_CORNERS, _OFFSETS, _WINDOW, _CHANGES, _END = 0, 1, 2, 3, 12, 20, 40  # the workspace's words
_CENTRAL_4X4, _CENTRAL_6X6 = 0x00003C3C3C3C0000, 0x007E7E7E7E7E7E00


def workspace(table: NDArray[np.uint32], offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """The table must outlive it."""
    words = np.zeros(_END, np.int64)
    words[:_OFFSETS] = table.ctypes.data, len(offsets), offsets.all(axis=1).any()
    words[_OFFSETS : _OFFSETS + len(offsets)] = offsets @ (1, 8)
    return words


@inlined
def _occupied(row: int) -> int:
    """A bit for each of a word's bytes that is not 0."""
    row |= row >> 4
    row |= row >> 2
    flags = np.uint64((row | row >> 1) & 0x0101010101010101)  # Numba takes it that signed products never overflow
    return int(np.int64(flags * np.uint64(0x0102040810204080) >> np.uint64(56)))


@inlined
def _near(cells: int, has_corners: bool) -> int:
    """What spills into the window's outer rows and columns is never wanted."""
    column = cells | cells << 8 | cells >> 8
    middle = column if has_corners else cells
    return column | middle << 1 | middle >> 1


@inner
def step_by_tree(address: int, quarters: tuple[int, int, int, int], generations: int, target: int) -> None:
    """`address` is the workspace's. Takes 1 or 2 generations, and writes the central leaf."""
    words, offsets, changes = longs_at(address), longs_at(address + 8 * _OFFSETS), words_at(address + 8 * _CHANGES)
    rows, cells = longs_at(address + 8 * _WINDOW), bytes_at(address + 8 * _WINDOW)
    table, levels, changed = words_at(words[_TABLE]), words[_LEVELS], 0
    for y in range(4):
        rows[y] = longs_at(quarters[0])[y] | longs_at(quarters[1])[y] << 32
        rows[y + 4] = longs_at(quarters[2])[y] | longs_at(quarters[3])[y] << 32
        changed |= _occupied(rows[y]) << 8 * y | _occupied(rows[y + 4]) << 8 * y + 32

    for left in range(generations, 0, -1):
        wanted, count = _near(changed, words[_HAS_CORNERS]) & (_CENTRAL_4X4 if left == 1 else _CENTRAL_6X6), 0
        while wanted:
            cell, at = trailing_zeros(wanted), 0
            wanted ^= 1 << cell
            for level in range(3):  # every tree has so many, and the compiler unrolls them
                at = table[at + np.int64(cells[cell + offsets[level]])]
            for level in range(3, levels):
                at = table[at + np.int64(cells[cell + offsets[level]])]
            changes[count] = cell << 8 | at
            count += at != cells[cell]
        changed = 0
        for k in range(count):
            cell = int(np.int64(changes[k])) >> 8
            cells[cell] = changes[k] & 0xFF
            changed |= 1 << cell

    for y in range(4):
        longs_at(target)[y] = rows[y + 2] >> 16 & 0xFFFFFFFF
