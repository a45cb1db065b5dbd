"""Counting 2D cells by blocks, for views in which one pixel covers many cells.

Block (i, j) of a level covers the cells whose coordinates, shifted right by that level, are i and j. A grid is a box
of blocks, and its counts are indexed [j, i].
"""

from functools import cache, reduce
from operator import iadd

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box
from lifeplus.storage.cells import Counts, Points
from lifeplus.storage.points import inside

WORD_LEVEL = 6


def cells_of(grid: Box, level: int) -> Box:
    """Return the box of the cells that a grid of blocks covers."""
    return Box(tuple(at << level for at in grid.min), tuple((at + 1 << level) - 1 for at in grid.max))


def grid_over(box: Box, level: int) -> Box:
    """Return the smallest grid of blocks that covers a box of cells."""
    return Box(tuple(at >> level for at in box.min), tuple(at >> level for at in box.max))


def block_totals(points: Points, weights: NDArray[np.number] | None, grid: Box, level: int) -> Counts:
    """Return the total weight of the points in each block of the grid. Without weights, each point counts 1."""
    blocks = points >> min(level, 63)
    keep = inside(blocks, grid)
    width, height = grid.size
    across, down = (blocks[keep] - grid.min).T
    totals = np.bincount(down * width + across, None if weights is None else weights[keep], width * height)
    return totals.reshape(height, width)


def of_plane(plane: NDArray[np.unsignedinteger], level: int) -> Counts:
    """Count the set bits in each block. The rows must start at a block's corner and be whole blocks high."""
    side, plane = 1 << level, np.ascontiguousarray(plane)
    if level < 3:
        rows = (_counts_by_octet(level).take(plane[first::side].view(np.uint8)) for first in range(side))
        return np.asarray(reduce(iadd, rows).view(np.uint8))
    across = np.bitwise_count(plane.view(f"u{side // 8}"))
    return np.asarray(across.reshape(-1, side, across.shape[-1]).sum(1, np.uint8 if level < 4 else np.uint16))


@cache
def _counts_by_octet(level: int) -> NDArray[np.unsignedinteger]:
    """Return a table that maps each octet to an integer whose bytes are the counts of the octet's blocks."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, np.newaxis], axis=1, bitorder="little")
    return np.asarray(bits.reshape(256, -1, 1 << level).sum(axis=2, dtype=np.uint8).view(f"u{8 >> level}")[:, 0])
