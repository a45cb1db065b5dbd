"""Building trees from other cells and from other trees. Every operation works on a whole tier at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from lifeplus.base.box import Box, Point, hull, subtracted
from lifeplus.storage import bits, block_grids
from lifeplus.storage.cells import Cells
from lifeplus.storage.points import distinct
from lifeplus.storage.tree import LEAF_LEVELS, LEAF_ROWS, LEAF_SHAPES, Leaves, Numbers, Tree


def shared(rows: np.ndarray) -> tuple[np.ndarray, Numbers]:
    """Return the distinct rows, with an empty row first, and the index of each given row among them."""
    rows = np.concatenate([np.zeros((1, *rows.shape[1:]), rows.dtype), rows])
    keys = np.ascontiguousarray(rows).reshape(len(rows), -1)
    if keys.dtype == np.int64:
        first, numbers = distinct(keys)
    else:
        _, first, numbers = np.unique(keys.view(f"V{keys[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    return rows[first], numbers[1:].astype(np.int64)


def assembled(leaves: Leaves, tiers: Sequence[Numbers], origin: Point) -> Tree:
    """Build a tree from tiers whose blocks may repeat or be empty. The last tier must hold only the root."""
    leaves, numbers = shared(leaves)
    clean = []
    for tier in tiers:
        blocks, numbers = shared(numbers[tier])
        clean.append(blocks)
    return Tree(leaves, clean, origin)


def children_joined(children: np.ndarray, dimensions: int) -> np.ndarray:
    """Join arrays indexed [block, child, z, y, x] into arrays of twice the side, indexed [block, z, y, x]."""
    split = children.reshape(len(children), *[2] * dimensions, *children.shape[2:])
    order = (axis for half in range(1, dimensions + 1) for axis in (half, half + dimensions))
    return split.transpose(0, *order).reshape(len(children), *(2 * side for side in children.shape[2:]))


def halved(blocks: np.ndarray) -> np.ndarray:
    """Split arrays indexed [block, z, y, x] into their children, and return the children of all blocks in one list."""
    half, dimensions = blocks.shape[-1] // 2, blocks.ndim - 1
    split = blocks.reshape(len(blocks), *[2, half] * dimensions)
    return split.transpose(0, *range(1, split.ndim, 2), *range(2, split.ndim, 2)).reshape(-1, *[half] * dimensions)


def tree_of(cells: Cells) -> Tree:
    if isinstance(cells, Tree):
        return cells
    origin, digits = cells.bounds.min if cells.bounds else (0,) * cells.dimensions, 1 << np.arange(cells.dimensions)
    at_origin = cells.shifted(tuple(-at for at in origin))
    is_compact = cells.bounds is not None and bits.is_compact(cells.bounds, cells.population)
    places, leaves = block_grids.cut(
        at_origin, LEAF_SHAPES[cells.dimensions], cells.planes, LEAF_ROWS[cells.dimensions], is_compact
    )
    leaves, blocks = shared(leaves)
    tiers: list[Numbers] = []
    while not tiers or places.any():
        first, parent = distinct(places >> 1)
        children = np.zeros((len(first), 1 << cells.dimensions), np.int64)
        children[parent, (places & 1) @ digits] = blocks
        tier, blocks = shared(children)
        tiers.append(tier)
        places = places[first] >> 1
    return Tree(leaves, tiers, origin)


def _derived(
    root: Sequence[int],
    level: int,
    origin: Point,
    children_of: Callable[[Numbers, int], Numbers],
    leaves_of: Callable[[Numbers], Leaves],
) -> Tree:
    """Build a tree from the top down, where each block is described by a row of numbers.

    Equal rows describe equal blocks, and are expanded only once. `children_of(rows, tier)` describes their children, as
    an array indexed [row, child, number]. `leaves_of(rows)` makes the leaves that the last rows describe.
    """
    rows, tiers = np.array([root], np.int64), []
    for tier in reversed(range(level - LEAF_LEVELS[len(origin)])):
        children = children_of(rows, tier).reshape(-1, rows.shape[1])
        first, numbers = distinct(children)
        rows = children[first]
        tiers.append(numbers.reshape(-1, 1 << len(origin)).astype(np.int64))
    return assembled(leaves_of(rows), tiers[::-1], origin)


def reframed(tree: Tree, origin: Point, level: int) -> Tree:
    """Return a tree of the cells that lie within the block of that origin and level.

    Each new block is cut from a group of 2x2, or 2x2x2, old blocks of the same level.
    """
    if (origin, level) == (tree.origin, tree.level):
        return tree
    offset, dimensions, count = subtracted(origin, tree.origin), tree.dimensions, len(tree.children)
    top = max(level, tree.level, *(distance.bit_length() for distance in offset))
    tiers, side = list(tree.tiers), 1 << tree.leaf_level
    while len(tiers) < top - tree.leaf_level:
        tiers.append(np.pad([[len(tiers[-1]) - 1]], ((1, 0), (0, count - 1))))

    def children_of(groups: Numbers, tier: int) -> Numbers:
        grandchildren = children_joined(tiers[tier][groups].reshape(len(groups), count, *[2] * dimensions), dimensions)
        shift = [distance >> tier + tree.leaf_level & 1 for distance in offset]
        places = tree.children[:, np.newaxis] + tree.children + shift
        return np.asarray(grandchildren[:, *np.moveaxis(places, -1, 0)[::-1]])

    def leaves_of(groups: Numbers) -> Leaves:
        west, east = (tree.leaves[groups[:, x::2]].astype(np.uint32).swapaxes(1, 2) for x in (0, 1))
        rows = (west | east << side) >> offset[0] % side
        rows = children_joined(rows.reshape(-1, *rows.shape[2:]), dimensions - 1)
        within = (slice(distance % side, distance % side + side) for distance in offset[:0:-1])
        return np.asarray(rows[:, *within].astype(tree.leaves.dtype)).reshape(len(groups), *tree.leaves.shape[1:])

    group = np.zeros((1, count), np.int64)
    group[0, sum((distance < 0) << axis for axis, distance in enumerate(offset))] = len(tiers[-1]) - 1
    for tier in reversed(range(level - tree.leaf_level, top - tree.leaf_level)):
        group = children_of(group, tier)[:, 0]
    return _derived(group[0].tolist(), level, origin, children_of, leaves_of)


def combined(a: Tree, b: Tree, merge: Callable[[bits.Packed, bits.Packed], bits.Packed]) -> Tree:
    """Combine two trees. `merge` takes the bit planes of both, and must keep empty space empty."""
    box, larger = hull(a.bounds, b.bounds), max(a, b, key=lambda tree: tree.nbytes)
    origin, level = larger.origin, larger.level
    # The result keeps the larger tree's grid, so that tree's blocks need not be cut again.
    while box and not Box.at(origin, (1 << level,) * len(origin)).holds(box):
        origin = tuple(at - ((low < at) << level) for at, low in zip(origin, box.min, strict=True))
        level += 1
    left, right = (reframed(tree, origin, level) for tree in (a, b))
    planes = max(a.planes, b.planes)

    def leaves_of(pairs: Numbers) -> Leaves:
        sides = np.zeros((2, planes, len(pairs), *a.leaves.shape[2:]), a.leaves.dtype)
        for side, tree, numbers in zip(sides, (left, right), pairs.T, strict=True):
            side[: tree.planes] = tree.leaves[numbers].swapaxes(0, 1)
        return np.asarray(merge(*sides).swapaxes(0, 1), a.leaves.dtype)

    def children_of(pairs: Numbers, tier: int) -> Numbers:
        return np.stack([left.tiers[tier][pairs[:, 0]], right.tiers[tier][pairs[:, 1]]], axis=-1)

    return _derived([left.root, right.root], level, origin, children_of, leaves_of)


def cropped(tree: Tree, box: Box) -> Tree:
    """Return the cells within `box`, which must lie within the tree's root block.

    A row for `_derived` is a block's number and, for each side of the box, whether that side passes through the block.
    """
    local, within = box.shifted([-at for at in tree.origin]), np.arange(1 << tree.leaf_level)
    sides = [(axis, end, local[end][axis]) for axis in range(tree.dimensions) for end in (0, 1)]

    def children_of(rows: Numbers, tier: int) -> Numbers:
        children = np.repeat(rows[:, np.newaxis], len(tree.children), axis=1)
        children[..., 0] = tree.tiers[tier][rows[:, 0]]
        for column, (axis, end, at) in enumerate(sides, 1):
            halves, crossed = tree.children[:, axis], at >> tier + tree.leaf_level & 1
            children[..., 0] *= 1 - children[..., column] * (halves > crossed if end else halves < crossed)
            children[..., column] *= halves == crossed
        return children

    def leaves_of(rows: Numbers) -> Leaves:
        leaves = tree.leaves[rows[:, 0]]
        for column, (axis, end, at) in enumerate(sides, 1):
            kept = at % len(within) >= within if end else at % len(within) <= within
            mask = (kept * -1).reshape(-1, *[1] * (axis - 1)) if axis else kept @ (1 << within)
            leaves[rows[:, column] > 0] &= mask.astype(leaves.dtype)
        return leaves

    return _derived([tree.root, *[1] * len(sides)], tree.level, tree.origin, children_of, leaves_of)


def rearranged(tree: Tree, box: Box, axes: Sequence[int], mirrored: Sequence[int]) -> Tree:
    """Mirror the tree and permute its axes, as `algebra.rearranged` describes."""
    dimensions = range(tree.dimensions)

    def turned(blocks: np.ndarray) -> np.ndarray:
        """Mirror and permute the last axes of an array, which are z, y and x."""
        blocks = np.flip(blocks, tuple(-1 - axis for axis in mirrored))
        return np.ascontiguousarray(np.moveaxis(blocks, [-1 - axis for axis in axes], [-1 - k for k in dimensions]))

    cells = np.unpackbits(tree.leaves[..., np.newaxis].view(np.uint8), axis=-1, bitorder="little")
    leaves = np.packbits(turned(cells), axis=-1, bitorder="little").view(tree.leaves.dtype)[..., 0]
    corner = [box.max[k] - tree.block.max[k] if k in mirrored else tree.origin[k] - box.min[k] for k in dimensions]
    tiers = [turned(tier.reshape(-1, *[2] * tree.dimensions)).reshape(tier.shape) for tier in tree.tiers]
    return Tree(leaves, tiers, tuple(box.min[k] + corner[axes[k]] for k in dimensions))
