"""Cells as a quadtree or an octree in which equal blocks are shared.

The cost depends on the number of distinct blocks, and not on the population. A block of level k is a square or a cube
of side 2^k. Its children are its four quarters or its eight eighths.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import MAX_COORDINATE, Box, Point, added
from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import abridged
from lifeplus.storage import bits, block_grids, density, fingerprint
from lifeplus.storage.bit_planes import BitPlanes, counts_by_window
from lifeplus.storage.cells import Cells, Counts, Listing, Points, States, Words, blank_blocks

MAX_LEVEL = 4000
MOST_CELLS_LISTED = 10**9
# The key of each of these tables is the number of dimensions.
LEAF_LEVELS = {2: 4, 3: 3}
LEAF_SHAPES = {dimensions: (1 << level,) * dimensions for dimensions, level in LEAF_LEVELS.items()}
LEAF_ROWS: dict[int, type[np.unsignedinteger]] = {2: np.uint16, 3: np.uint8}
CHILDREN = {dimensions: np.array(list(product((0, 1), repeat=dimensions)))[:, ::-1] for dimensions in (2, 3)}
"""The position of each child within its parent, in reading order."""

Leaves = NDArray[np.unsignedinteger]
"""Indexed [leaf, plane, y] or [leaf, plane, z, y]. Each word is a row, with cell x in bit x."""
Numbers = NDArray[np.int64]
_BYTES_PER_CHILD = 60  # for its place and its number, and a copy of both
_LARGEST_COUNT = 1e300


class Tree(Cells):
    """`tiers[k][block]` lists the children, in reading order, of a block of level `leaf_level` + k + 1.

    A child is an index into the tier below, or into `leaves`. Index 0 is the empty block in every tier and in `leaves`,
    and no other block is empty. The root is the last block of the last tier. Its first cell is `origin`, which may be
    any distance away.
    """

    def __init__(self, leaves: Leaves, tiers: list[Numbers], origin: Point) -> None:
        self.leaves, self.tiers, self.origin = leaves, tiers, origin
        self.dimensions, self.planes, self.root = len(origin), leaves.shape[1], len(tiers[-1]) - 1
        self.leaf_level, self.children = LEAF_LEVELS[self.dimensions], CHILDREN[self.dimensions]
        self.level = self.leaf_level + len(tiers)

    @property
    def block(self) -> Box:
        return Box.at(self.origin, (1 << self.level,) * self.dimensions)

    def _leaf_counts(self, state: int | None) -> NDArray[np.uint64]:
        counts = np.bitwise_count(bits.in_state(self.leaves.swapaxes(0, 1), state))
        return np.asarray(counts.reshape(len(counts), -1).sum(axis=1, dtype=np.uint64))

    def _count(self, state: int | None) -> int:
        counts = self._leaf_counts(state)
        for level, tier in enumerate(self.tiers, self.leaf_level + 1):
            counts = (counts.astype(object, copy=False) if level * self.dimensions >= 64 else counts)[tier].sum(axis=1)
        return int(counts[self.root])

    @cached_property
    def population(self) -> int:
        return self._count(None)

    @cached_property
    def bounds(self) -> Box | None:
        if not self.root:
            return None
        axes = range(self.dimensions)
        return Box(*(added(self.origin, [self._extreme(axis, end) for axis in axes]) for end in (0, 1)))

    def _extreme(self, axis: int, end: int) -> int:
        """Return the least (`end` 0) or greatest (1) coordinate of the cells, relative to `origin`.

        The search descends through only the blocks that lie along that side of the pattern.
        """
        halves = [np.flatnonzero(self.children[:, axis] == half) for half in (0, 1)]
        blocks, at = np.array([self.root]), 0
        for tier in reversed(self.tiers):
            children = tier[blocks]
            half = end if children[:, halves[end]].any() else 1 - end
            blocks, at = np.unique(children[:, halves[half]]), 2 * at + half
        rows = np.bitwise_or.reduce(self.leaves[blocks], axis=(0, 1))
        return (at << self.leaf_level) + bits.extent(rows, axis)[end]

    @cached_property
    def nbytes(self) -> int:
        return self.leaves.nbytes + sum(tier.nbytes for tier in self.tiers)

    def state_counts(self) -> dict[int, int]:
        return {
            state: count for state in bits.count_states(self.leaves.swapaxes(0, 1)) if (count := self._count(state))
        }

    def fingerprint(self) -> int:
        sums, corners = fingerprint.of_blocks(self.leaves[..., np.newaxis]), (self.children << self.leaf_level).tolist()
        factors = np.array([fingerprint.moved(1, tuple(corner)) for corner in corners], np.uint64)
        for tier in self.tiers:
            sums, factors = sums[tier] @ factors, factors * factors
        return fingerprint.moved(int(sums[self.root]), self.origin)

    def _blocks_in(self, box: Box, level: int) -> tuple[Point, Points, Numbers]:
        """Find the non-empty blocks of a level that overlap a box.

        Returns the first cell of a grid of such blocks, each block's place on that grid, and each block's number.
        """
        local = box.overlap(self.block)
        places, blocks = np.zeros((1, self.dimensions), np.int64), np.array([self.root])
        if local is None or not self.root:
            return box.min, places[:0], blocks[:0]
        local = local.shifted([-at for at in self.origin])
        for below in range(self.level - 1, level - 1, -1):
            memory.require(_BYTES_PER_CHILD * len(self.children) * len(blocks), Message("the pattern"))
            grid, children = density.grid_over(local, below), self.tiers[below - self.leaf_level][blocks]
            parent, child = np.nonzero(children)
            places = 2 * places[parent] + (self.children - [at & 1 for at in grid.min])[child]
            keep = ((places >= 0) & (places < grid.size)).all(axis=1)
            places, blocks = places[keep], children[parent, child][keep]
        return added(self.origin, [at >> level << level for at in local.min]), places, blocks

    def batches(self) -> Iterator[Listing]:
        if not (bounds := self.bounds):
            return
        self._check_listable()
        corner, places, leaves = self._blocks_in(bounds, self.leaf_level)
        yield from block_grids.batches(places, leaves, self.leaves, LEAF_SHAPES[self.dimensions], corner)

    def listed(self) -> Listing:
        self._check_listable()
        return super().listed()

    def _check_listable(self) -> None:
        advice = Message("macrocell ({}) can hold them", ".mc" if self.dimensions == 2 else ".mc3")
        if self.population > MOST_CELLS_LISTED:
            raise LifeError("{} cells are too many to list one by one; {}", abridged(self.population), advice)
        if self.bounds and max(map(abs, self.bounds.min + self.bounds.max)) > 2 * MAX_COORDINATE:
            raise LifeError("cells more than 10^18 from the origin cannot be listed; {}", advice)

    def paint(self, words: Words, box: Box) -> None:
        corner, places, leaves = self._blocks_in(box, self.leaf_level)
        block_grids.paint(places, self.leaves[leaves], LEAF_SHAPES[self.dimensions], corner, words, box)

    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        """Count cells by blocks. If the tree is not aligned with the grid, each square counts where its corner lies."""
        if level < 3:
            return counts_by_window(self, grid, level, state)
        fine = max(self.leaf_level, min(level, self.level))
        corner, places, squares = self._blocks_in(density.cells_of(grid, level), fine)
        if level < self.leaf_level:
            plane = bits.in_state(self.leaves.swapaxes(0, 1), state).reshape(-1, 1)
            weights = density.of_plane(plane, level).reshape(-1, 4)[squares].ravel()
            places = (2 * places[:, np.newaxis] + self.children).reshape(-1, 2)
        else:
            counts = self._leaf_counts(state).astype(float)
            for tier in self.tiers[: fine - self.leaf_level]:
                counts = np.minimum(counts[tier].sum(axis=1), _LARGEST_COUNT)
            weights = counts[squares]
        places += np.array([(at >> level) - start for at, start in zip(corner, grid.min, strict=True)], np.int64)
        return density.block_totals(np.maximum(places, 0), weights, Box.at((0, 0), grid.size), 0)

    def top_states(self, box: Box, level: int) -> States:
        """Find the highest states. If the tree is not aligned with the box, each block counts where its centre lies."""
        states = blank_blocks(box, level)
        if level < self.leaf_level:
            return BitPlanes.window(self, box).top_states(box, level)
        fine = min(level, self.level)
        tops = bits.unpacked(self.leaves.swapaxes(0, 1)[..., np.newaxis], 1 << self.leaf_level)
        tops = tops.reshape(len(tops), -1).max(axis=1)
        for tier in self.tiers[: fine - self.leaf_level]:
            tops = tops[tier].max(axis=1)
        corner, places, blocks = self._blocks_in(box, fine)
        first = [at + (1 << fine - 1) - start >> level for at, start in zip(corner, box.min, strict=True)]
        np.maximum.at(
            states, tuple(np.clip(places + first, 0, np.subtract(states.shape[::-1], 1)).T[::-1]), tops[blocks]
        )
        return states

    def shifted(self, offset: Point) -> "Tree":
        return Tree(self.leaves, self.tiers, added(self.origin, offset))
