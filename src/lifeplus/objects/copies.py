"""Turned and mirrored copies of some cells: finding them, replacing them, and choosing one to stand for all."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.errors import LifeError, MisfitError
from lifeplus.objects.periodic import shape_key
from lifeplus.position import Arrangement, SomeArrangement, in_states_of, part_of
from lifeplus.storage import CellList, Listing, PointIndex, Points, box_around
from lifeplus.world import Grid, Space

_LOOKUPS_AT_ONCE = 1 << 18


class Copies(NamedTuple):
    """The copies in one orientation. Each is the sought points times `matrix`, plus one row of `offsets`."""

    matrix: Points
    offsets: Points
    rows: NDArray[np.intp]
    """The rows of each copy's cells in the listing of the whole pattern, indexed [copy, cell]."""


def _turned(cells: Listing, matrix: Points) -> Listing:
    return CellList.from_unsorted(cells.points @ matrix, cells.states).listed()


def canonical(cells: Listing, grid: Grid) -> CellList:
    """Return the cells at the origin, in their flattest orientation. Reading order decides between equals."""
    if not len(cells.points):
        return CellList(*cells)
    images = (_turned(cells, matrix) for matrix in np.array(grid.symmetries))
    return CellList(*min((Listing(points - points.min(axis=0), states) for points, states in images), key=_precedence))


def _precedence(cells: Listing) -> tuple[list[int], bytes, bytes]:
    in_reading_order = cells.points[:, ::-1]
    return in_reading_order.max(axis=0).tolist(), in_reading_order.astype(">i8").tobytes(), cells.states.tobytes()


def _space_of(pattern: Arrangement) -> Space:
    return pattern.space or Space.unbounded(pattern.dimensions)


def _listed_for(whole: Arrangement, other: Arrangement) -> Listing:
    """Return the cells of `other`, in the states that they have under the rule of `whole`."""
    if other.dimensions != whole.dimensions:
        raise LifeError("a 2D pattern and a 3D one cannot be combined")
    return (in_states_of(other, whole.rule) if whole.rule else other).storage.listed()


def _surroundings(cells: Listing, touching: Sequence[Sequence[int]], space: Space) -> NDArray[np.int64]:
    """Return for each cell one number, which combines its state with the count of cells next to it."""
    index, codes = PointIndex(cells.points), cells.states.astype(np.int64) * (len(touching) + 1)
    for offset in touching:
        codes += index.rows_of(space.wrapped(cells.points + offset)) >= 0
    return codes


def copies_in(whole: Arrangement, cells: Listing, target: Arrangement) -> Iterator[Copies]:
    """Yield the isolated copies of `target` among `cells`, which are the cells of `whole`.

    A copy is isolated if each of its cells is next to just as many cells as it is in `target`.
    """
    if not len((sought := _listed_for(whole, target)).points):
        raise LifeError("the pattern to find has no cells")
    grid, space, index, seen = whole.grid, _space_of(whole), PointIndex(cells.points), set()
    found = _surroundings(cells, grid.touching, space)
    in_order = np.sort(found)
    for matrix in np.array(grid.symmetries):
        image = _turned(sought, matrix)
        if (shape := shape_key(image)) in seen:
            continue
        seen.add(shape)
        wanted = _surroundings(image, grid.touching, Space.unbounded(space.dimensions))
        rarest_first = np.argsort(np.searchsorted(in_order, wanted, "right") - np.searchsorted(in_order, wanted))
        offsets, done = cells.points[found == wanted[rarest_first[0]]] - image.points[rarest_first[0]], 1
        while len(offsets) and len(some := rarest_first[done : done + 1 + _LOOKUPS_AT_ONCE // len(offsets)]):
            rows = _rows(index, offsets, image.points[some], space)
            offsets, done = offsets[((rows >= 0) & (found[rows] == wanted[some])).all(axis=1)], done + len(some)
        rows = np.sort(_rows(index, offsets, image.points, space))
        fits = np.diff(rows).all(axis=1)  # on a small torus, two cells of the target may wrap to one
        yield Copies(matrix, offsets[fits], rows[fits])


def _rows(index: PointIndex, offsets: Points, points: Points, space: Space) -> NDArray[np.intp]:
    placed = space.wrapped(offsets[:, np.newaxis] + points)
    return index.rows_of(placed.reshape(-1, space.dimensions)).reshape(len(offsets), len(points))


def found_in(whole: SomeArrangement, target: Arrangement) -> list[SomeArrangement]:
    """Return the isolated copies of `target`, in reading order of their first cells."""
    cells = whole.storage.listed()
    rows = np.unique(np.concatenate([copies.rows for copies in copies_in(whole, cells, target)]), axis=0)
    return [part_of(whole, copy) for copy in map(CellList, cells.points[rows], cells.states[rows])]


def replaced(whole: Arrangement, old: Arrangement, new: Arrangement) -> CellList:
    """Return the cells with `new` for each copy of `old`. If copies share a cell, only the first is replaced."""
    cells, (points, states) = whole.storage.listed(), _listed_for(whole, new)
    if whole.rule and (top := states.max(initial=0)) > whole.rule.top_state:
        raise LifeError("the rule {} has no state {}", whole.rule, top)
    every = list(copies_in(whole, cells, old))
    rows, taken = np.concatenate([copies.rows for copies in every]), np.zeros(len(cells.points), np.bool_)
    chosen = np.zeros(len(rows), np.bool_)
    for copy in np.argsort(rows[:, 0], kind="stable"):
        if not taken[rows[copy]].any():
            taken[rows[copy]] = chosen[copy] = True
    added = []
    for copies, own in zip(every, np.split(chosen, np.cumsum([len(one.rows) for one in every])), strict=False):
        placed = (copies.offsets[own, np.newaxis] + points @ copies.matrix).reshape(-1, whole.dimensions)
        added.append(Listing(_fitted(placed, _space_of(whole)), np.tile(states, own.sum())))
    return CellList.union(*added, Listing(cells.points[~taken], cells.states[~taken]))


def _fitted(points: Points, space: Space) -> Points:
    """Wrap the cells of a replacement. Refuse any that lie past a wall, or too far out to be listed."""
    cells = space.wrapped(points)
    if len(outside := cells[~space.holds(cells)]):
        raise MisfitError(
            "the replacement would put a cell at {}, off the {} board", tuple(outside[0].tolist()), space.size_text
        )
    if bounds := box_around(cells):
        bounds.within_limits()
    return cells
