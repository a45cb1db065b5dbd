"""Comparing, combining and transforming cells, whatever holds them. Compact cells are handled as bits."""

from collections.abc import Callable, Sequence

import numpy as np

from lifeplus.box import Box, hull
from lifeplus.storage import bits
from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cell_list import CellList
from lifeplus.storage.cells import Cells
from lifeplus.storage.points import among, inside


def equal(a: Cells, b: Cells) -> bool:
    if isinstance(a, BitPlanes) and isinstance(b, BitPlanes) and (a.box, a.planes) == (b.box, b.planes):
        return all(np.array_equal(p, q) for (_, p), (_, q) in zip(a.slabs(), b.slabs(), strict=True))
    if (a.dimensions, a.population) != (b.dimensions, b.population) or a.bounds != b.bounds:
        return False
    if windows := _common_windows(a, b):
        return equal(*windows)
    return all(np.array_equal(np.asarray(p), np.asarray(q)) for p, q in zip(a.listed(), b.listed(), strict=True))


def _common_windows(a: Cells, b: Cells) -> tuple[BitPlanes, BitPlanes] | None:
    box = hull(a.bounds, b.bounds)
    if box is None or not bits.is_compact(box, a.population + b.population):
        return None
    planes = max(a.planes, b.planes)
    return BitPlanes.window(a, box, planes), BitPlanes.window(b, box, planes)


def combined(a: Cells, b: Cells, *, only_a: bool, both: bool, only_b: bool) -> Cells:
    """The chosen parts of the Venn diagram of `a` and `b`. Where they overlap, the states are those of `a`."""
    if windows := _common_windows(a, b):
        left, right = (window.words for window in windows)
        in_left, in_right = bits.occupied(left), bits.occupied(right)
        words = np.zeros_like(left)
        for wanted, cells, mask in (only_a, left, ~in_right), (both, left, in_right), (only_b, right, ~in_left):
            if wanted:
                words |= cells & mask
        return BitPlanes(words, windows[0].box)
    first, second = a.listed(), b.listed()
    from_a = np.where(among(first.points, second.points), both, only_a)
    from_b = ~among(second.points, first.points) & only_b
    return CellList.from_unsorted(
        np.concatenate([first.points[from_a], second.points[from_b]]),
        np.concatenate([first.states[from_a], second.states[from_b]]),
    )


def cropped(cells: Cells, box: Box) -> Cells:
    common = cells.bounds and cells.bounds.overlap(box)
    if common is None:
        return CellList.empty(cells.dimensions)
    if bits.is_compact(common, cells.population):
        return BitPlanes.window(cells, common)
    points, states = cells.listed()
    keep = inside(points, common)
    return CellList(points[keep], states[keep])


def rearranged(cells: Cells, box: Box, axes: Sequence[int], mirrored: Sequence[int]) -> Cells:
    """Mirror `box` along some axes, then make each new axis i of the old axis `axes[i]`. The corner stays put."""
    points, states = cells.listed()
    local = points - box.min
    for axis in mirrored:
        local[:, axis] = box.size[axis] - 1 - local[:, axis]
    return CellList.from_unsorted(local[:, axes] + box.min, states)


def one_state(cells: Cells, state: int = 1) -> Cells:
    """Every non-empty cell in that state."""

    def as_bits(planes: BitPlanes) -> Cells:
        occupied = bits.occupied(planes.words)
        return BitPlanes(np.stack([occupied * (state >> k & 1) for k in range(state.bit_length())]), planes.box)

    return _remade(cells, as_bits, lambda listed: CellList(listed.points, np.full_like(listed.states, state)))


def as_sheet(cells: Cells) -> Cells:
    """Flat cells as the sheet z = 0 of a volume."""
    return _remade(
        cells,
        lambda planes: BitPlanes(planes.words[:, np.newaxis], Box((*planes.box.min, 0), (*planes.box.max, 0))),
        lambda listed: CellList(np.pad(listed.points, ((0, 0), (0, 1))), listed.states),
    )


def _remade(cells: Cells, as_bits: Callable[[BitPlanes], Cells], as_list: Callable[[CellList], Cells]) -> Cells:
    return as_bits(cells) if isinstance(cells, BitPlanes) else as_list(CellList(*cells.listed()))


def joined(pieces: Sequence[Cells], dimensions: int) -> Cells:
    """The union of cells that follow one another in reading order."""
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
