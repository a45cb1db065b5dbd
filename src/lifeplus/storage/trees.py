"""Making quadtrees, from other cells and from one another. Everything works a tier at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import Box, Point, hull, subtracted
from lifeplus.storage import bits, density
from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cells import Cells, Points, Words
from lifeplus.storage.points import distinct
from lifeplus.storage.quadtree import LEAF_LEVEL, LEAF_SIDE, QUARTERS, Leaves, Numbers, Quadtree

_ROW = np.arange(LEAF_SIDE)
_BYTES_PER_LEAF = 160  # while equal ones are being found


def shared(rows: np.ndarray) -> tuple[np.ndarray, Numbers]:
    """The distinct rows with an empty one first, and the number of each given row among those."""
    rows = np.concatenate([np.zeros((1, *rows.shape[1:]), rows.dtype), rows])
    keys = np.ascontiguousarray(rows).reshape(len(rows), -1)
    if keys.dtype == np.int64:
        first, numbers = distinct(keys)
    else:
        _, first, numbers = np.unique(keys.view(f"V{keys[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    return rows[first], numbers[1:].astype(np.int64)


def assembled(leaves: Leaves, tiers: Sequence[Numbers], origin: Point) -> Quadtree:
    """From tiers whose squares may repeat or be empty. The last tier holds only the root."""
    leaves, numbers = shared(leaves)
    clean = []
    for tier in tiers:
        squares, numbers = shared(numbers[tier])
        clean.append(squares)
    return Quadtree(leaves, clean, origin)


def tree_of(cells: Cells) -> Quadtree:
    if isinstance(cells, Quadtree):
        return cells
    origin = cells.bounds.min if cells.bounds else (0, 0)
    places, leaves = _cut_into_leaves(cells.shifted(subtracted((0, 0), origin)))
    leaves, squares = shared(leaves)
    tiers: list[Numbers] = []
    while not tiers or places.any():
        first, parent = distinct(places >> 1)
        quarters = np.zeros((len(first), 4), np.int64)
        quarters[parent, (places & 1) @ (1, 2)] = squares
        tier, squares = shared(quarters)
        tiers.append(tier)
        places = places[first] >> 1
    return Quadtree(leaves, tiers, origin)


def _cut_into_leaves(cells: Cells) -> tuple[Points, Leaves]:
    if cells.bounds and bits.is_compact(cells.bounds, cells.population):
        grid = density.grid_over(cells.bounds, LEAF_LEVEL)
        words: Words = BitPlanes.window(cells, density.cells_of(grid, LEAF_LEVEL)).words
        leaves = words.view(np.uint16).reshape(cells.planes, grid.size[1], LEAF_SIDE, -1).transpose(1, 3, 0, 2)
        occupied = leaves.any(axis=(2, 3))
        memory.require(_BYTES_PER_LEAF * cells.planes * int(np.count_nonzero(occupied)), "the pattern")
        down, across = np.nonzero(occupied)
        return np.stack([across, down], axis=1), leaves[down, across]
    points, states = cells.listed()
    first, leaf = distinct(points >> LEAF_LEVEL)
    x, y = (points % LEAF_SIDE).T
    leaves = np.zeros((len(first), cells.planes, LEAF_SIDE), np.uint16)
    for plane in range(cells.planes):
        np.bitwise_or.at(leaves[:, plane], (leaf, y), ((states >> plane & 1) << x).astype(np.uint16))
    return points[first] >> LEAF_LEVEL, leaves


def _derived(
    root: Sequence[int],
    level: int,
    origin: Point,
    quarters_of: Callable[[Numbers, int], Numbers],
    leaves_of: Callable[[Numbers], Leaves],
) -> Quadtree:
    """A tree whose every square is described by a row of numbers. Equal rows are worked out once.

    `quarters_of(rows, tier)` describes their quarters, as [row, quarter, number].
    """
    rows, tiers = np.array([root], np.int64), []
    for tier in reversed(range(level - LEAF_LEVEL)):
        quarters = quarters_of(rows, tier).reshape(-1, rows.shape[1])
        first, numbers = distinct(quarters)
        rows = quarters[first]
        tiers.append(numbers.reshape(-1, 4).astype(np.int64))
    return assembled(leaves_of(rows), tiers[::-1], origin)


def reframed(tree: Quadtree, origin: Point, level: int) -> Quadtree:
    """The cells within another square. Each of its squares is cut from a block of two by two of the old ones."""
    if (origin, level) == (tree.origin, tree.level):
        return tree
    offset = subtracted(origin, tree.origin)
    top = max(level, tree.level, *(distance.bit_length() for distance in offset))
    tiers = list(tree.tiers)
    while len(tiers) < top - LEAF_LEVEL:
        tiers.append(np.array([[0, 0, 0, 0], [len(tiers[-1]) - 1, 0, 0, 0]]))

    def quarters_of(blocks: Numbers, tier: int) -> Numbers:
        sixteenths = tiers[tier][blocks].reshape(-1, 2, 2, 2, 2).transpose(0, 1, 3, 2, 4).reshape(-1, 4, 4)
        x, y = (QUARTERS[:, np.newaxis] + QUARTERS + [distance >> tier + LEAF_LEVEL & 1 for distance in offset]).T
        return np.asarray(sixteenths[:, y.T, x.T])

    def leaves_of(blocks: Numbers) -> Leaves:
        nw, ne, sw, se = tree.leaves[blocks.T].astype(np.uint32)
        rows = np.concatenate([nw | ne << LEAF_SIDE, sw | se << LEAF_SIDE], axis=-1)
        return np.asarray(rows[..., offset[1] % LEAF_SIDE + _ROW] >> offset[0] % LEAF_SIDE).astype(np.uint16)

    block = np.zeros((1, 4), np.int64)
    block[0, (offset[0] < 0) + 2 * (offset[1] < 0)] = len(tiers[-1]) - 1
    for tier in reversed(range(level - LEAF_LEVEL, top - LEAF_LEVEL)):
        block = quarters_of(block, tier)[:, 0]
    return _derived(block[0].tolist(), level, origin, quarters_of, leaves_of)


def combined(a: Quadtree, b: Quadtree, merge: Callable[[bits.Packed, bits.Packed], bits.Packed]) -> Quadtree:
    """`merge` takes the bit planes of both, and keeps empty space empty."""
    box, larger = hull(a.bounds, b.bounds), max(a, b, key=lambda tree: tree.nbytes)
    origin, level = larger.origin, larger.level
    while box and not Box.at(origin, (1 << level,) * 2).holds(box):  # on the larger tree's grid, which spares it
        origin = tuple(at - ((low < at) << level) for at, low in zip(origin, box.min, strict=True))
        level += 1
    left, right = (reframed(tree, origin, level) for tree in (a, b))
    planes = max(a.planes, b.planes)

    def leaves_of(pairs: Numbers) -> Leaves:
        sides = (
            np.pad(tree.leaves[numbers], ((0, 0), (0, planes - tree.planes), (0, 0))).swapaxes(0, 1)
            for tree, numbers in zip((left, right), pairs.T, strict=True)
        )
        return np.asarray(merge(*sides).swapaxes(0, 1), np.uint16)

    def quarters_of(pairs: Numbers, tier: int) -> Numbers:
        return np.stack([left.tiers[tier][pairs[:, 0]], right.tiers[tier][pairs[:, 1]]], axis=-1)

    return _derived([left.root, right.root], level, origin, quarters_of, leaves_of)


def cropped(tree: Quadtree, box: Box) -> Quadtree:
    """`box` lies within the tree's square. A row is a square, and whether each side of the box runs through it."""
    local = box.shifted([-at for at in tree.origin])
    sides = [(axis, end, local[end][axis]) for axis in (0, 1) for end in (0, 1)]

    def quarters_of(rows: Numbers, tier: int) -> Numbers:
        quarters = np.repeat(rows[:, np.newaxis], 4, axis=1)
        quarters[..., 0] = tree.tiers[tier][rows[:, 0]]
        for column, (axis, end, at) in enumerate(sides, 1):
            halves, crossed = QUARTERS[:, axis], at >> tier + LEAF_LEVEL & 1
            quarters[..., 0] *= 1 - quarters[..., column] * (halves > crossed if end else halves < crossed)
            quarters[..., column] *= halves == crossed
        return quarters

    def leaves_of(rows: Numbers) -> Leaves:
        leaves = tree.leaves[rows[:, 0]]
        for column, (axis, end, at) in enumerate(sides, 1):
            kept = at % LEAF_SIDE >= _ROW if end else at % LEAF_SIDE <= _ROW
            leaves[rows[:, column] > 0] &= (kept * 0xFFFF if axis else kept @ (1 << _ROW)).astype(np.uint16)
        return leaves

    return _derived([tree.root, 1, 1, 1, 1], tree.level, tree.origin, quarters_of, leaves_of)


def rearranged(tree: Quadtree, box: Box, axes: Sequence[int], mirrored: Sequence[int]) -> Quadtree:
    """As `algebra.rearranged`."""

    def turned(squares: np.ndarray) -> np.ndarray:
        """The last two axes are y and x."""
        squares = np.flip(squares, tuple(-1 - axis for axis in mirrored))
        return np.ascontiguousarray(squares.swapaxes(-1, -2) if axes[0] else squares)

    cells = np.unpackbits(tree.leaves[..., np.newaxis].view(np.uint8), axis=-1, bitorder="little")
    leaves = np.packbits(turned(cells), axis=-1, bitorder="little").view(np.uint16)[..., 0]
    corner = [box.max[k] - tree.square.max[k] if k in mirrored else tree.origin[k] - box.min[k] for k in (0, 1)]
    origin = tuple(box.min[k] + corner[axes[k]] for k in (0, 1))
    return Quadtree(leaves, [turned(tier.reshape(-1, 2, 2)).reshape(-1, 4) for tier in tree.tiers], origin)


def remapped(tree: Quadtree, change: Callable[[bits.Packed], bits.Packed]) -> Quadtree:
    """`change` gives new bit planes for the old, cell by cell, and keeps empty space empty."""
    leaves = np.asarray(change(tree.leaves.swapaxes(0, 1)), np.uint16).swapaxes(0, 1)
    return assembled(leaves, [*tree.tiers[:-1], tree.tiers[-1][-1:]], tree.origin)
