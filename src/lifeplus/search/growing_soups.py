"""The census of a soup that never becomes ash, because it has made guns or puffers.

A board is divided into emitters, their products, and the ash that is left. A product is an object that stands in an
unbroken row with its like from every later period, so the count does not depend on when the board is looked at.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.base.budget import Limits, OverBudgetError, counting
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.engines import HashLife
from lifeplus.identification.emitters import emitter
from lifeplus.objects import Ash, PlacedObject, ash_of, census, split
from lifeplus.objects.graphs import groups_of_boxes
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.splitting import BRIEF_PERIOD, MEDIUM_PERIOD
from lifeplus.position import Arrangement, Position
from lifeplus.position.placing import engine_cells, pattern_cells
from lifeplus.search.linear_growth import yl_code
from lifeplus.search.tally import GROWING, LIMIT, UNSETTLED, Tally
from lifeplus.simulation import Simulation
from lifeplus.storage import CellList, Listing

# These are part of what a census means.
_WORK = 20  # in the units of `base/work.py`
_FIRST_TRY = 2048  # generations
_SAMPLES = 16  # of the population, in each doubling of the age
_MOST_CELLS, _MOST_CELLS_OF_A_SLOW_OBJECT = 1 << 16, 400
_GAPS = 48, 192  # active cells at most so far apart are tried as one emitter
_FAR_AHEAD = 1 << 20  # generations


class _Emitter(NamedTuple):
    code: str
    cells: CellList
    """It works alone with these."""
    parts: list[PlacedObject]
    """The objects among those cells."""
    products: list[PlacedObject]


def count_unending(tally: Tally, spec: SoupSpec, number: int, cancelled: NDArray[np.uint8]) -> None:
    """Count a soup that did not become ash, as growing or as unsettled. Colours are left out."""
    cells = np.minimum(spec.soups(range(number, number + 1))[0], 1)
    objects = growing_census(Position.of(Arrangement.from_array(cells), world=spec.world.in_one_colour), cancelled)
    tally.endings.add(GROWING if objects else UNSETTLED, 1, [number])
    for code, total in (objects or {}).items():
        tally.objects.add(code, total, [number])


def growing_census(soup: Position, cancelled: NDArray[np.uint8]) -> Counter[str] | None:
    """Its guns and puffers, and the ash that is not theirs. None unless that is all it comes to, within the limits."""
    if not can_be_split(soup.world.rule):
        return None
    try:
        with counting(Limits(_WORK, is_cancelled=lambda: bool(cancelled[0]))):
            return _played(soup)
    except OverBudgetError:
        return None


def _played(soup: Position) -> Counter[str] | None:
    """The board is looked at each time that its age has doubled."""
    simulation = Simulation(soup)
    start = simulation.position
    simulation.step(_SAMPLES)
    while (age := 2 * simulation.generation) <= LIMIT:
        populations = [simulation.population]
        for _ in range(_SAMPLES):
            simulation.step(age // (2 * _SAMPLES))
            populations.append(simulation.population)
            if populations[-1] > _MOST_CELLS + start.population:
                return None
        if age >= _FIRST_TRY and _is_steady(populations) and (found := _Board(start, simulation.position).census()):
            return found
    return None


def grew_linearly(populations: Sequence[int]) -> bool:
    """Whether a soup is worth playing again, from samples that are evenly spaced over all its life."""
    stride = len(populations) // (2 * _SAMPLES)
    return stride > 0 and _is_steady(populations[-1 - _SAMPLES * stride :: stride])


def _is_steady(populations: Sequence[int]) -> bool:
    """Over a doubling of the age they about double at most, and stray from a line by under a sixth of its rise.

    The first spares explosions the costly tests, and the second replicators.
    """
    rise = populations[-1] - populations[0]
    strays = (abs(_SAMPLES * (population - populations[0]) - k * rise) for k, population in enumerate(populations))
    return 2 * populations[-1] < 5 * populations[0] and 6 * max(strays) < _SAMPLES * rise


class _Board:
    """One generation of a soup. Its cells, and any others here, are in an engine's states."""

    def __init__(self, soup: Position, now: Position) -> None:
        self._soup, self._now, self._world = soup, now, now.world
        objects, self._active = split(self._world, engine_cells(now), (BRIEF_PERIOD, MEDIUM_PERIOD))
        self._objects = {_key(one.at()): one for one in objects}
        self._places = np.array([one.place for one in objects], np.int64).reshape(-1, now.dimensions)

    def census(self) -> Counter[str] | None:
        tried: list[int] = []
        for gap in _GAPS if self._active.population else ():
            points, states = self._active.listed()
            labels = groups_of_boxes(points, points, gap)
            groups = [Listing(points[labels == label], states[labels == label]) for label in np.unique(labels)]
            if len(groups) not in tried and (found := self._census_of(groups)):
                return found
            tried.append(len(groups))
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

    def _around(self, active: Listing) -> list[PlacedObject]:
        low, high = active.points.min(axis=0) - _GAPS[0], active.points.max(axis=0) + _GAPS[0]
        close = ((low <= self._places) & (self._places <= high)).all(axis=1)
        return [one for one, is_close in zip(self._objects.values(), close, strict=True) if is_close]

    def _is_slow_object(self, active: Listing) -> bool:
        """An oscillator or a ship whose period is longer than the board was searched for."""
        small = len(active.points) <= _MOST_CELLS_OF_A_SLOW_OBJECT
        return small and ash_of(self._world, _together(self._around(active), active)) is not None

    def _emitter_at(self, active: Listing) -> _Emitter | None:
        around = self._around(active)
        cells = _together(around, active)
        growth = emitter(self._soup, self._pattern(cells))
        if not (growth and growth.period):
            return None
        period, shift = growth.period, growth.shift or (0,) * cells.dimensions
        later = split(self._world, self._after(cells, period), (BRIEF_PERIOD, MEDIUM_PERIOD)).objects
        older = {_key(one.at(period)) for one in around}
        newest = [one for one in later if _key(one.at()) not in older]
        rows = [list(self._row_behind(one, period, shift)) for one in newest]
        products = [product for row in rows for product in row]
        # Ash that merely lies close must go, since an oscillator would change the code.
        end, made = self._after(cells, 2 * period), set(products)
        parts = [one for one in around if one in made or not self._is_bystander(one, cells, end, 2 * period)]
        cells = _together(parts, active)
        whole, kept = math.lcm(period, *(one.periodic.period for one in newest)), set(parts)
        beyond = (
            _populations_of_row(one, period, len(kept.intersection(row)), whole)
            for one, row in zip(newest, rows, strict=True)
            if period % one.periodic.period
        )
        code = yl_code(self._world, cells, whole, beyond)
        return _Emitter(code, cells, parts, products) if code else None

    def _row_behind(self, newest: PlacedObject, period: int, shift: Point) -> Iterator[PlacedObject]:
        """`newest` appears in the coming period. Its like from each earlier one is older, and began farther back."""
        for periods in count():
            points, states = newest.at(periods * period)
            if not (one := self._objects.get(_key(Listing(points - np.multiply(periods + 1, shift), states)))):
                return
            yield one

    def _is_bystander(self, one: PlacedObject, cells: CellList, end: CellList, generations: int) -> bool:
        """Whether the cells come to the same end without it, but for the object itself."""
        without = self._pattern(cells) - self._pattern(CellList(*one.at()))
        alone = self._after(CellList(*engine_cells(without).listed()), generations)
        own = one.at(generations)
        apart = alone.population + len(own.points) == end.population
        return apart and _key(CellList.union(alone.listed(), own).listed()) == _key(end.listed())

    def _stay_apart(self, emitters: Sequence[_Emitter], ash: Ash) -> bool:
        """A ship that is yet to hit something, or two trails that are yet to cross, would show in the population."""
        jumps = not HashLife.refusal(self._world)
        span = _FAR_AHEAD if jumps else self._now.generation

        def population(pattern: Position) -> int:
            simulation = Simulation(pattern, engine="hashlife" if jumps else "auto")
            simulation.step(span)
            return simulation.population

        apart = sum(population(self._pattern(one.cells)) for one in emitters) + ash.population_at(span)
        return population(self._now) == apart

    def _pattern(self, cells: CellList) -> Position:
        return replace(self._now, storage=pattern_cells(cells, self._world.rule))

    def _after(self, cells: CellList, generations: int) -> CellList:
        simulation = Simulation(self._pattern(cells))
        simulation.step(generations)
        return CellList(*engine_cells(simulation.position).listed())


def _populations_of_row(newest: PlacedObject, period: int, first: int, generations: int) -> NDArray[np.int64]:
    """[product, generation]: of its likes from `first` periods back and earlier, one in each of their phases."""
    phases = np.array([len(points) for points, _ in newest.periodic.phases], np.int64)
    ages = period * (first + np.arange(len(phases) // math.gcd(len(phases), period)))
    return np.take(phases, np.add.outer(ages, np.arange(generations)), mode="wrap")


def _together(objects: Iterable[PlacedObject], *others: Listing) -> CellList:
    return CellList.union(*others, *(one.at() for one in objects))


def _key(cells: Listing) -> bytes:
    return cells.points.tobytes() + cells.states.tobytes()
