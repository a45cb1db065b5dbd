"""Comparing, combining and transforming cells, whatever holds them.

A tree stays a tree, because it may hold more cells than could be listed. Other cells are handled as bit planes if they
are compact, and otherwise as lists.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lifeplus.base.box import Box, Point, hull
from lifeplus.storage import bits, trees
from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cell_list import CellList
from lifeplus.storage.cells import Cells, Listing
from lifeplus.storage.points import FEW, inside, reading_order, repeats
from lifeplus.storage.soup import soup
from lifeplus.storage.tile_set import TileSet
from lifeplus.storage.tree import Tree


def equal(a: Cells, b: Cells) -> bool:
    if isinstance(a, BitPlanes) and isinstance(b, BitPlanes) and (a.box, a.planes) == (b.box, b.planes):
        return a.has_same_words(b)
    if (a.dimensions, a.population) != (b.dimensions, b.population):
        return False
    if _are_few(a, b) or (isinstance(a, CellList) and isinstance(b, CellList)):
        return _same_lists(a.listed(), b.listed())
    if a.bounds != b.bounds:
        return False
    if isinstance(a, Tree) or isinstance(b, Tree):
        return not trees.combined(trees.tree_of(a), trees.tree_of(b), np.bitwise_xor).population
    if windows := _common_windows(a, b):
        return equal(*windows)
    return _same_lists(a.listed(), b.listed())


def _same_lists(a: Listing, b: Listing) -> bool:
    """Compare two lists of the same length."""
    return not (np.count_nonzero(a.points != b.points) or np.count_nonzero(a.states != b.states))


def _are_few(a: Cells, b: Cells) -> bool:
    """Whether both sets of cells are best handled as short lists. A tree may lie too far away for a list."""
    return not (isinstance(a, Tree) or isinstance(b, Tree)) and max(a.population, b.population) <= FEW


def _common_windows(a: Cells, b: Cells) -> tuple[BitPlanes, BitPlanes] | None:
    """Return both sets of cells as bit planes over one box, or None if they are too sparse for that."""
    box = hull(a.bounds, b.bounds)
    if box is None or not bits.is_compact(box, a.population + b.population):
        return None
    planes = max(a.planes, b.planes)
    return BitPlanes.window(a, box, planes), BitPlanes.window(b, box, planes)


def combined(a: Cells, b: Cells, *, only_a: bool, both: bool, only_b: bool) -> Cells:
    """Return the chosen parts of the Venn diagram of `a` and `b`. Where both have a cell, its state is from `a`."""

    def merged(left: bits.Packed, right: bits.Packed) -> bits.Packed:
        in_left, in_right = bits.occupied(left), bits.occupied(right)
        words = np.zeros_like(left)
        for wanted, cells, mask in (only_a, left, ~in_right), (both, left, in_right), (only_b, right, ~in_left):
            if wanted:
                words |= cells & mask
        return words

    if isinstance(a, Tree) or isinstance(b, Tree):
        return trees.combined(trees.tree_of(a), trees.tree_of(b), merged)
    if isinstance(a, TileSet):
        return a.merged(b, merged)
    if isinstance(b, TileSet):
        return b.merged(a, lambda right, left: merged(left, right))
    if not _are_few(a, b) and (windows := _common_windows(a, b)):
        return BitPlanes(np.asarray(merged(*(window.words for window in windows)), np.uint64), windows[0].box)
    first, second = a.listed(), b.listed()
    points, states = np.concatenate([first.points, second.points]), np.concatenate([first.states, second.states])
    order = reading_order(points)
    points = points.take(order, axis=0)
    is_repeat = repeats(points)  # a cell of both comes first from `a`, and is then repeated from `b`
    is_kept = ~is_repeat if only_a == only_b else (order < a.population) == only_a
    if not (only_a and both and only_b):
        is_kept &= (only_a or only_b) & ~is_repeat
        is_kept[:-1][is_repeat[1:]] = both
    return CellList(points.compress(is_kept, axis=0), states[order[is_kept]], 1 if a.planes == b.planes == 1 else None)


def shifted(cells: Cells, offset: Point) -> Cells:
    """Return the cells moved by `offset`. They become a tree if they go beyond `MAX_COORDINATE`."""
    if not (bounds := cells.bounds):
        return cells
    if not bounds.shifted(offset).is_near:
        return trees.tree_of(cells).shifted(offset)
    return cells.shifted(offset)


def cropped(cells: Cells, box: Box) -> Cells:
    common = cells.bounds and cells.bounds.overlap(box)
    if common is None:
        return CellList.empty(cells.dimensions)
    if isinstance(cells, Tree):
        return trees.cropped(cells, common)
    if bits.is_compact(common, cells.population):
        return BitPlanes.window(cells, common)
    points, states = cells.listed()
    keep = inside(points, common)
    return CellList(points[keep], states[keep])


def rearranged(cells: Cells, box: Box, axes: Sequence[int], mirrored: Sequence[int]) -> Cells:
    """Mirror the cells within `box` along the axes `mirrored`, and then permute the axes.

    New axis i is the old axis `axes[i]`. The least corner of the box does not move.
    """
    low, high = box
    farthest = tuple([start + high[axis] - low[axis] for start, axis in zip(low, axes, strict=True)])
    if isinstance(cells, Tree) or not (box.is_near and Box(low, farthest).is_near):
        return trees.rearranged(trees.tree_of(cells), box, axes, mirrored)
    points, states = cells.listed()
    image = np.empty(points.shape, np.int64)
    for new, old in enumerate(axes):
        column = points[:, old]
        image[:, new] = low[new] + high[old] - column if old in mirrored else low[new] - low[old] + column
    order = reading_order(image)
    return CellList(image.take(order, axis=0), states[order], 1 if cells.planes == 1 else None)


def full(box: Box, state: int = 1) -> Cells:
    """Return every cell of the box, in that state."""
    return shifted(one_state(soup(Box.at([0] * len(box.size), box.size), 1, 1, 0), state), box.min)


def one_state(cells: Cells, state: int = 1) -> Cells:
    """Return the cells with every one of them in `state`."""
    digits = [state >> k & 1 for k in range(state.bit_length())]
    return _remapped(cells, lambda planes: np.stack([bits.occupied(planes) * digit for digit in digits]))


def with_states_changed(cells: Cells, changes: Mapping[int, int]) -> Cells:
    """Return the cells with each state in `changes` replaced by its value there. A value of 0 removes the cell."""
    new_states = {state: changes.get(state, state) for state in cells.state_counts()}
    depth = max([1, *new_states.values()]).bit_length()
    if changes.keys().isdisjoint(new_states):
        return within_planes(cells, depth)

    def planes_of(planes: bits.Packed) -> bits.Packed:
        changed = np.zeros((depth, *planes.shape[1:]), planes.dtype)
        for state, new_state in new_states.items():
            changed[[k for k in range(depth) if new_state >> k & 1]] |= bits.in_state(planes, state)
        return changed

    return _remapped(cells, planes_of)


def within_planes(cells: Cells, planes: int) -> Cells:
    """Return the same cells in at most that many planes. The higher planes must be empty."""
    return _remapped(cells, lambda whole: whole[:planes]) if cells.planes > planes else cells


def _remapped(cells: Cells, change: Callable[[bits.Packed], bits.Packed]) -> Cells:
    """Apply `change`, which maps bit planes to bit planes. It must work cell by cell and keep empty space empty."""
    if isinstance(cells, Tree):
        leaves = np.asarray(change(cells.leaves.swapaxes(0, 1)), cells.leaves.dtype).swapaxes(0, 1)
        return trees.assembled(leaves, [*cells.tiers[:-1], cells.tiers[-1][-1:]], cells.origin)
    if isinstance(cells, BitPlanes):
        return BitPlanes(np.asarray(change(cells.words), np.uint64), cells.box)
    if isinstance(cells, TileSet):
        rows = change(cells.rows.swapaxes(0, 1)).swapaxes(0, 1)
        return TileSet(cells.places, np.ascontiguousarray(rows, np.uint32), cells.origin)
    points, states = cells.listed()
    digits = np.unpackbits(states[np.newaxis], axis=0, count=cells.planes, bitorder="little")
    states = np.packbits(change(digits) & 1, axis=0, bitorder="little")[0]
    return CellList(points[states > 0], states[states > 0])


def as_sheet(cells: Cells) -> Cells:
    """Return 2D cells as the sheet z = 0 of a volume."""
    if isinstance(cells, BitPlanes):
        return BitPlanes(cells.words[:, np.newaxis], Box((*cells.box.min, 0), (*cells.box.max, 0)))
    points, states = cells.listed()
    return CellList(np.pad(points, ((0, 0), (0, 1))), states)


def concatenated(pieces: Sequence[Cells], dimensions: int) -> Cells:
    """Return the union of the pieces. Each piece must come wholly after the one before it in reading order."""
    box = hull(*(piece.bounds for piece in pieces))
    if box is None or len(pieces) == 1:
        return pieces[0] if box else CellList.empty(dimensions)
    if not bits.is_compact(box, sum(piece.population for piece in pieces)):
        points, states = zip(*(piece.listed() for piece in pieces), strict=True)
        return CellList(np.concatenate(points), np.concatenate(states))
    words = bits.blank(box, max(piece.planes for piece in pieces))
    for piece in pieces:
        piece.paint(words, box)
    return BitPlanes(words, box)
