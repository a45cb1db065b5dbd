"""Flat cells as a tree in which equal squares are shared: the cost follows the variety, not the population."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import MAX_COORDINATE, Box, Point, added
from lifeplus.base.errors import LifeError
from lifeplus.base.quantities import abridged
from lifeplus.storage import bits, density, fingerprint, strips
from lifeplus.storage.bit_planes import BitPlanes, counts_by_window
from lifeplus.storage.cells import Cells, Counts, Listing, Points, Words
from lifeplus.storage.points import box_around

LEAF_LEVEL = 4
LEAF_SIDE = 1 << LEAF_LEVEL
MAX_LEVEL = 4000
MOST_CELLS_LISTED = 10**9
QUARTERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])

Leaves = NDArray[np.uint16]
"""[leaf, plane, y] holds cell x in bit x."""
Numbers = NDArray[np.int64]
_BYTES_PER_SPLIT_SQUARE = 200  # its quarters' places and numbers, and a copy
_LARGEST_COUNT = 1e300


class Quadtree(Cells):
    """`tiers[k][square]` is the four quarters, in reading order, of a square of level LEAF_LEVEL + k + 1.

    Quarters are numbers in the tier below, or in `leaves`. Number 0 is the empty square in each, and no other square
    is empty. The root is the last square of the last tier, and its top left cell is `origin`, which may be anywhere.
    """

    dimensions = 2

    def __init__(self, leaves: Leaves, tiers: list[Numbers], origin: Point) -> None:
        self.leaves, self.tiers, self.origin = leaves, tiers, origin
        self.planes, self.level = leaves.shape[1], LEAF_LEVEL + len(tiers)
        self.root = len(tiers[-1]) - 1

    @property
    def square(self) -> Box:
        return Box.at(self.origin, (1 << self.level,) * 2)

    def _leaf_counts(self, state: int | None) -> NDArray[np.uint64]:
        return np.asarray(
            np.bitwise_count(bits.in_state(self.leaves.swapaxes(0, 1), state)).sum(axis=1, dtype=np.uint64)
        )

    def _count(self, state: int | None) -> int:
        counts = self._leaf_counts(state)
        for level, tier in enumerate(self.tiers, LEAF_LEVEL + 1):
            counts = (counts.astype(object) if level == 32 else counts)[tier].sum(axis=1)  # 4^32 cells overflow
        return int(counts[self.root])

    @cached_property
    def population(self) -> int:
        return self._count(None)

    @cached_property
    def bounds(self) -> Box | None:
        if not self.root:
            return None
        low, high = (added(self.origin, [self._extreme(axis, end) for axis in (0, 1)]) for end in (0, 1))
        return Box(low, high)

    def _extreme(self, axis: int, end: int) -> int:
        """The first or last coordinate of any cell, found by following the squares along that side."""
        halves = [np.flatnonzero(QUARTERS[:, axis] == half) for half in (0, 1)]
        squares, at = np.array([self.root]), 0
        for tier in reversed(self.tiers):
            quarters = tier[squares]
            half = end if quarters[:, halves[end]].any() else 1 - end
            squares, at = np.unique(quarters[:, halves[half]]), 2 * at + half
        rows = np.bitwise_or.reduce(self.leaves[squares], axis=(0, 1))
        return LEAF_SIDE * at + bits.extent(rows, axis)[end]

    @cached_property
    def nbytes(self) -> int:
        return self.leaves.nbytes + sum(tier.nbytes for tier in self.tiers)

    def state_counts(self) -> dict[int, int]:
        return {
            state: count for state in bits.count_states(self.leaves.swapaxes(0, 1)) if (count := self._count(state))
        }

    def fingerprint(self) -> int:
        sums = fingerprint.of_blocks(self.leaves)
        factors = np.array(
            [fingerprint.moved(1, (LEAF_SIDE * x, LEAF_SIDE * y)) for x, y in QUARTERS.tolist()], np.uint64
        )
        for tier in self.tiers:
            sums, factors = sums[tier] @ factors, factors * factors
        return fingerprint.moved(int(sums[self.root]), self.origin)

    def _squares_in(self, box: Box, level: int) -> tuple[Point, Points, Numbers]:
        """The non-empty squares of a level that meet a box: the corner of a grid of them, their places, and numbers."""
        local = box.shifted([-at for at in self.origin]).overlap(Box.at((0, 0), self.square.size))
        places, squares = np.zeros((1, 2), np.int64), np.array([self.root])
        if local is None or not self.root:
            return box.min, places[:0], squares[:0]
        for below in range(self.level - 1, level - 1, -1):
            memory.require(_BYTES_PER_SPLIT_SQUARE * len(squares), "the pattern")
            grid = density.grid_over(local, below)
            places = (2 * places[:, np.newaxis] + QUARTERS).reshape(-1, 2) - [at & 1 for at in grid.min]
            squares = self.tiers[below - LEAF_LEVEL][squares].ravel()
            keep = (squares > 0) & ((places >= 0) & (places < grid.size)).all(axis=1)
            places, squares = places[keep], squares[keep]
        return added(self.origin, [at >> level << level for at in local.min]), places, squares

    def batches(self) -> Iterator[Listing]:
        if not (bounds := self.bounds):
            return
        self._check_listable()
        corner, places, leaves = self._squares_in(bounds, LEAF_LEVEL)
        yield from strips.batches_of_blocks(places, leaves, self.leaves, (LEAF_SIDE,) * 2, corner)

    def listed(self) -> Listing:
        self._check_listable()
        return super().listed()

    def _check_listable(self) -> None:
        if self.population > MOST_CELLS_LISTED:
            count = abridged(self.population)
            raise LifeError(f"{count} cells are too many to list one by one; macrocell (.mc) can hold them")
        if self.bounds and max(map(abs, self.bounds.min + self.bounds.max)) > 2 * MAX_COORDINATE:
            raise LifeError("cells more than 10^18 from the origin cannot be listed; macrocell (.mc) can hold them")

    def paint(self, words: Words, box: Box) -> None:
        corner, places, leaves = self._squares_in(box, LEAF_LEVEL)
        if grid := box_around(places):
            area = density.cells_of(grid, LEAF_LEVEL).shifted(corner)
            sheet = bits.blank(area, self.planes)
            across, down = (places - grid.min).T
            sheet.view(np.uint16).reshape(self.planes, grid.size[1], LEAF_SIDE, -1)[:, down, :, across] = self.leaves[
                leaves
            ]
            BitPlanes(sheet, area).paint(words, box)

    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        """Where the tree is off the grid, a square counts in the block that holds its corner."""
        if level < 3:
            return counts_by_window(self, grid, level, state)
        fine = max(LEAF_LEVEL, min(level, self.level))
        corner, places, squares = self._squares_in(density.cells_of(grid, level), fine)
        if level < LEAF_LEVEL:
            plane = bits.in_state(self.leaves.swapaxes(0, 1), state).reshape(-1, 1)
            weights = density.of_plane(plane, level).reshape(-1, 4)[squares].ravel()
            places = (2 * places[:, np.newaxis] + QUARTERS).reshape(-1, 2)
        else:
            counts = self._leaf_counts(state).astype(float)
            for tier in self.tiers[: fine - LEAF_LEVEL]:
                counts = np.minimum(counts[tier].sum(axis=1), _LARGEST_COUNT)
            weights = counts[squares]
        places += np.array([(at >> level) - start for at, start in zip(corner, grid.min, strict=True)], np.int64)
        return density.gathered(np.maximum(places, 0), weights, Box.at((0, 0), grid.size), 0)

    def shifted(self, offset: Point) -> "Quadtree":
        return Quadtree(self.leaves, self.tiers, added(self.origin, offset))

    def detached(self) -> "Quadtree":
        return self
