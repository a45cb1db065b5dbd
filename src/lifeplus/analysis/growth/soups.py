"""The census of a soup that has made guns or puffers.

The cells are divided into emitters, their products, and the ash that is left. An object is a product if it stands in an
unbroken row with a like object from every later period. So the count does not depend on when the soup is looked at.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np

from lifeplus.analysis.growth.codes import yl_code
from lifeplus.analysis.growth.emitters import Row, cells_key, emitter_in
from lifeplus.engines import HashLife
from lifeplus.objects import BRIEF_PERIOD, MEDIUM_PERIOD, Ash, PlacedObject, ash_of, census, groups_of_boxes, split
from lifeplus.position import Position, engine_cells, engine_list, with_engine_cells
from lifeplus.simulation import Simulation, advanced
from lifeplus.storage import CellList, Listing, algebra

# These are part of what a census means.
_MOST_CELLS_OF_A_SLOW_OBJECT = 400
_GAPS = 48, 192  # active cells that are at most so far apart are tried as one emitter
_FAR_AHEAD = 1 << 20  # generations


class _CountedEmitter(NamedTuple):
    code: str
    alone: Position
    """The emitter with nothing else but its parts."""
    parts: list[PlacedObject]
    """The objects near the emitter that it needs, or that it has made."""
    products: list[PlacedObject]


def census_with_emitters(soup: Position, now: Position) -> Counter[str] | None:
    """Count the guns and puffers of a later generation of a soup by their `yl` codes, and the ash by its apgcodes.

    Return None unless there is an emitter, and every cell is accounted for.
    """
    return _SplitSoup(soup, now).census()


class _SplitSoup:
    """One generation of a soup, as objects and active cells. All lists of cells here are in an engine's states."""

    def __init__(self, soup: Position, now: Position) -> None:
        self._soup, self._now, self._world = soup, now, now.world
        objects, self._active = split(self._world, engine_cells(now), (BRIEF_PERIOD, MEDIUM_PERIOD))
        self._objects = {cells_key(one.at()): one for one in objects}
        self._places = np.array([one.place for one in objects], np.int64).reshape(-1, now.dimensions)

    def census(self) -> Counter[str] | None:
        """Group the active cells by each gap in turn, until every group is an emitter or an object."""
        (points, states), groups_before = self._active.listed(), 0
        for gap in _GAPS if len(points) else ():
            labels = groups_of_boxes(points, points, gap)
            groups = [Listing(points[labels == label], states[labels == label]) for label in np.unique(labels)]
            if len(groups) != groups_before and (found := self._census_of(groups)):
                return found
            groups_before = len(groups)
        return None

    def _census_of(self, groups: Sequence[Listing]) -> Counter[str] | None:
        emitters, slow = [], []
        for group in groups:
            if found := self._emitter_at(group):
                emitters.append(found)
            elif self._is_slow_object(group):
                slow.append(group)
            else:
                return None
        parts = {part for one in emitters for part in one.parts}
        products = {product for one in emitters for product in one.products} - parts
        others = [one for one in self._objects.values() if one not in parts and one not in products]
        ash = ash_of(self._world, _together(others, *slow)) if others or slow else Ash(self._world, [])
        if not (emitters and ash and self._stay_apart(emitters, Ash(self._world, [*ash.objects, *products]))):
            return None
        return Counter(census(ash.objects)) + Counter(one.code for one in emitters)

    def _objects_around(self, active: Listing) -> list[PlacedObject]:
        low, high = active.points.min(axis=0) - _GAPS[0], active.points.max(axis=0) + _GAPS[0]
        close = ((low <= self._places) & (self._places <= high)).all(axis=1)
        return [one for one, is_close in zip(self._objects.values(), close, strict=True) if is_close]

    def _is_slow_object(self, active: Listing) -> bool:
        """Whether the cells are an oscillator or a ship, whose period is longer than the splitting looked for."""
        is_small = len(active.points) <= _MOST_CELLS_OF_A_SLOW_OBJECT
        return is_small and ash_of(self._world, _together(self._objects_around(active), active)) is not None

    def _emitter_at(self, active: Listing) -> _CountedEmitter | None:
        around = self._objects_around(active)
        if not (emitter := emitter_in(self._soup, with_engine_cells(self._now, _together(around, active)))):
            return None
        period, rows = emitter.period, emitter.rows(around)
        members = [self._members_of(row) for row in rows]
        products = [product for some in members for product in some]
        # Ash that merely lies close must go, since an oscillator would change the code.
        later, made = advanced(emitter.now, 2 * period), set(products)
        parts = [one for one in around if one in made or not _is_bystander(one, emitter.now, later)]
        cells, kept = _together(parts, active), set(parts)
        full_period = math.lcm(period, *(row.newest.periodic.period for row in rows))
        out_of_step = (
            row.populations(len(kept.intersection(some)), full_period)
            for row, some in zip(rows, members, strict=True)
            if period % row.newest.periodic.period
        )
        code = yl_code(self._world, cells, full_period, out_of_step)
        return _CountedEmitter(code, with_engine_cells(self._now, cells), parts, products) if code else None

    def _members_of(self, row: Row) -> list[PlacedObject]:
        """Return the objects of a row that are in the soup, from the youngest back to the first one missing."""
        expected = (cells_key(row.made_earlier(periods)) for periods in count(1))
        return [self._objects[key] for key in takewhile(self._objects.__contains__, expected)]

    def _stay_apart(self, emitters: Sequence[_CountedEmitter], ash: Ash) -> bool:
        """Whether, far ahead, the population is the sum of those of the ash and of each emitter alone.

        It is not if a ship is yet to hit something, or if two trails are yet to cross.
        """
        engine, span = ("auto", self._now.generation) if HashLife.refusal(self._world) else ("hashlife", _FAR_AHEAD)

        def population(position: Position) -> int:
            simulation = Simulation(position, engine=engine)
            simulation.step(span)
            return simulation.population

        return sum(population(one.alone) for one in emitters) + ash.population_at(span) == population(self._now)


def _is_bystander(one: PlacedObject, now: Position, later: Position) -> bool:
    """Whether the object and the other cells of `now`, each played alone, add up to the generation `later`."""
    generations = later.generation - now.generation
    others = engine_list(advanced(now - with_engine_cells(now, CellList(*one.at())), generations))
    own = one.at(generations)
    do_not_overlap = others.population + len(own.points) == later.population
    return do_not_overlap and algebra.equal(CellList.union(others.listed(), own), engine_list(later))


def _together(objects: Iterable[PlacedObject], *others: Listing) -> CellList:
    return CellList.union(*others, *(one.at() for one in objects))
