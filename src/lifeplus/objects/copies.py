"""Turned and mirrored copies of some cells: finding them, replacing them, and choosing one to stand for all."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.errors import LifeError
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import part_of, wrapped
from lifeplus.storage import CellList, Listing
from lifeplus.storage.cells import Points
from lifeplus.storage.points import PointIndex
from lifeplus.world.rules.neighbourhood import ALL_ORDERS, MOORE, Neighbourhood

_LOOKUPS_AT_ONCE = 1 << 18


class Copies(NamedTuple):
    """Those in one orientation: the part's points times `matrix`, plus each of `offsets`."""

    matrix: Points
    offsets: Points
    rows: NDArray[np.intp]
    """[copy, cell]: the rows of its cells in the whole's listing."""


def lattice_of(pattern: Pattern) -> Neighbourhood:
    """Which cells touch. Its symmetries are the ways to turn and mirror the pattern."""
    if pattern.rule and pattern.rule.reach == 1 and pattern.rule.neighbourhood.is_skewed:
        return pattern.rule.neighbourhood
    return MOORE if pattern.dimensions == 2 else ALL_ORDERS


def _turned(cells: Listing, matrix: Points) -> Listing:
    return CellList.from_unsorted(cells.points @ matrix, cells.states).listed()


def canonical(cells: Listing, lattice: Neighbourhood) -> CellList:
    """At the origin. Of its orientations the flattest, and of those the first by its cells in reading order."""
    if not len(cells.points):
        return CellList(*cells)
    images = (_turned(cells, matrix) for matrix in np.array(lattice.symmetries))
    return CellList(*min((Listing(points - points.min(axis=0), states) for points, states in images), key=_precedence))


def _precedence(cells: Listing) -> tuple[list[int], bytes, bytes]:
    in_reading_order = cells.points[:, ::-1]
    return in_reading_order.max(axis=0).tolist(), in_reading_order.astype(">i8").tobytes(), cells.states.tobytes()


def _wrapped(points: Points, pattern: Pattern | None) -> Points:
    return wrapped(points, pattern.space) if pattern and pattern.space else points


def _surroundings(cells: Listing, touching: Sequence[Sequence[int]], on: Pattern | None = None) -> NDArray[np.int64]:
    """For each cell its state, and then a bit for each cell that it touches."""
    index, codes = PointIndex(cells.points), cells.states.astype(np.int64)
    for offset in touching:
        codes = 2 * codes + (index.rows_of(_wrapped(cells.points + offset, on)) >= 0)
    return codes


def copies_in(whole: Pattern, cells: Listing, part: Pattern) -> Iterator[Copies]:
    """`cells` are the whole's. A copy is isolated when each of its cells has the surroundings that it has alone."""
    if not part.population:
        raise LifeError("the pattern to find has no cells")
    if part.dimensions != whole.dimensions:
        raise LifeError("a flat pattern and a solid one cannot be combined")
    lattice, index, seen = lattice_of(whole), PointIndex(cells.points), set()
    found = _surroundings(cells, lattice.offsets, whole)
    in_order = np.sort(found)
    for matrix in np.array(lattice.symmetries):
        image = _turned(part.storage.listed(), matrix)
        if (shape := (image.points - image.points[0]).tobytes() + image.states.tobytes()) in seen:
            continue
        seen.add(shape)
        wanted = _surroundings(image, lattice.offsets)
        rarest_first = np.argsort(np.searchsorted(in_order, wanted, "right") - np.searchsorted(in_order, wanted))
        offsets, done = cells.points[found == wanted[rarest_first[0]]] - image.points[rarest_first[0]], 1
        while len(offsets) and len(some := rarest_first[done : done + 1 + _LOOKUPS_AT_ONCE // len(offsets)]):
            rows = _rows(index, offsets, image.points[some], whole)
            offsets, done = offsets[((rows >= 0) & (found[rows] == wanted[some])).all(axis=1)], done + len(some)
        yield Copies(matrix, offsets, np.sort(_rows(index, offsets, image.points, whole)))


def _rows(index: PointIndex, offsets: Points, points: Points, whole: Pattern) -> NDArray[np.intp]:
    placed = _wrapped(offsets[:, np.newaxis] + points, whole)
    return index.rows_of(placed.reshape(-1, whole.dimensions)).reshape(len(offsets), len(points))


def found_in(whole: Pattern, part: Pattern) -> list[Pattern]:
    """In reading order of their first cells."""
    cells = whole.storage.listed()
    rows = np.unique(np.concatenate([copies.rows for copies in copies_in(whole, cells, part)]), axis=0)
    return [part_of(whole, copy) for copy in map(CellList, cells.points[rows], cells.states[rows])]


def replaced(whole: Pattern, old: Pattern, new: Pattern) -> CellList:
    """Of copies that share a cell, only the first is replaced."""
    if new.dimensions != whole.dimensions:
        raise LifeError("a flat pattern and a solid one cannot be combined")
    cells = whole.storage.listed()
    every = list(copies_in(whole, cells, old))
    rows, taken = np.concatenate([copies.rows for copies in every]), np.zeros(len(cells.points), np.bool_)
    chosen = np.zeros(len(rows), np.bool_)
    for copy in np.argsort(rows[:, 0], kind="stable"):
        if not taken[rows[copy]].any():
            taken[rows[copy]] = chosen[copy] = True
    added, (points, states) = [], new.storage.listed()
    for copies, own in zip(every, np.split(chosen, np.cumsum([len(one.rows) for one in every])), strict=False):
        placed = _wrapped(copies.offsets[own, np.newaxis] + points @ copies.matrix, whole)
        added.append(Listing(placed.reshape(-1, whole.dimensions), np.tile(states, own.sum())))
    return CellList.union(*added, Listing(cells.points[~taken], cells.states[~taken]))
