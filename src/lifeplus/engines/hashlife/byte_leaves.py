"""HashLife's base case under a decision tree: stepping four leaves of 4x4 bytes.

A lookup is paid for each cell, so these leaves are small, which lets the hash tables supply more of the results. A leaf
has one 64-bit word for each row, with the cells in its low half. The 64 cells of the window are numbered in reading
order, so a set of cells is one word. In the first generation a cell is looked up only if its neighbourhood is not
empty, and in the second only if its neighbourhood has changed.
"""

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import inlined, inner
from lifeplus.engines.jit.intrinsics import bytes_at, longs_at, trailing_zeros, words_at

LEAF_LEVEL = 2
# The index of the first word of each field of the workspace.
_TABLE, _LEVELS, _HAS_CORNERS, _OFFSETS, _WINDOW, _CHANGES, _END = 0, 1, 2, 3, 12, 20, 40
_CENTRAL_4X4, _CENTRAL_6X6 = 0x00003C3C3C3C0000, 0x007E7E7E7E7E7E00


def workspace(table: NDArray[np.uint32], offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the memory that `step_by_tree` works in. It holds the table's address, so the table must outlive it."""
    words = np.zeros(_END, np.int64)
    words[:_OFFSETS] = table.ctypes.data, len(offsets), offsets.all(axis=1).any()
    words[_OFFSETS : _OFFSETS + len(offsets)] = offsets @ (1, 8)
    return words


@inlined
def _occupied(row: int) -> int:
    """Return a mask whose bit k is set if byte k of the word is not 0."""
    row |= row >> 4
    row |= row >> 2
    flags = np.uint64((row | row >> 1) & 0x0101010101010101)  # Numba assumes that signed products never overflow
    return int(np.int64(flags * np.uint64(0x0102040810204080) >> np.uint64(56)))


@inlined
def _dilated(cells: int, has_corners: bool) -> int:
    """Return a set of cells with all their neighbours.

    Shifts spill round into the window's outer columns. That is harmless, because those cells are never stepped.
    """
    column = cells | cells << 8 | cells >> 8
    middle = column if has_corners else cells
    return column | middle << 1 | middle >> 1


@inner
def step_by_tree(address: int, quarters: tuple[int, int, int, int], generations: int, target: int) -> None:
    """Step four leaves by 1 or 2 generations, and write the central leaf to `target`. `address` is the workspace."""
    words, offsets, changes = longs_at(address), longs_at(address + 8 * _OFFSETS), words_at(address + 8 * _CHANGES)
    rows, cells = longs_at(address + 8 * _WINDOW), bytes_at(address + 8 * _WINDOW)
    table, levels, changed = words_at(words[_TABLE]), words[_LEVELS], 0
    for y in range(4):
        rows[y] = longs_at(quarters[0])[y] | longs_at(quarters[1])[y] << 32
        rows[y + 4] = longs_at(quarters[2])[y] | longs_at(quarters[3])[y] << 32
        changed |= _occupied(rows[y]) << 8 * y | _occupied(rows[y + 4]) << 8 * y + 32

    for left in range(generations, 0, -1):
        wanted, count = _dilated(changed, words[_HAS_CORNERS]) & (_CENTRAL_4X4 if left == 1 else _CENTRAL_6X6), 0
        while wanted:
            cell, at = trailing_zeros(wanted), 0
            wanted ^= 1 << cell
            for level in range(3):  # every tree has at least three levels, and the compiler unrolls this loop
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
