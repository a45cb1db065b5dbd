"""The census of a soup that has made guns or puffers.

The cells are divided into emitters, their products, and the ash that is left. An object is a product if it stands in an
unbroken row with a like object from every later period. So the count does not depend on when the soup is looked at.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.analysis.growth.codes import yl_code
from lifeplus.analysis.growth.emitters import (
    LONGEST_PRODUCT,
    Change,
    Row,
    change_of,
    changing_cells,
    motions_of,
)
from lifeplus.base.box import Box
from lifeplus.engines import HashLife
from lifeplus.objects import (
    BRIEF_PERIOD,
    MEDIUM_PERIOD,
    Ash,
    PlacedObject,
    Split,
    ash_of,
    census,
    groups_of_boxes,
    later_cells,
    runs_of,
    shape_key,
    split,
    stepper_for,
)
from lifeplus.objects.limits import MOST_PERIOD
from lifeplus.position import Position, engine_cells, with_engine_cells
from lifeplus.simulation import Simulation
from lifeplus.storage import CellList, Listing, algebra, among, box_around, inside
from lifeplus.world import World

# These are part of what a census means.
_MOST_CELLS_OF_A_SLOW_OBJECT = 400
_GAPS = 48, 192  # active cells that are at most so far apart are tried as one emitter
_FAR_AHEAD = 1 << 20  # generations


class _CountedEmitter(NamedTuple):
    code: str
    populations: NDArray[np.int64]
    """The population of the emitter and its parts alone, now and throughout three periods."""
    parts: set[PlacedObject]
    """The objects near the emitter that it needs, or that it has made."""
    products: list[PlacedObject]

    def population_at(self, generation: int) -> int:
        period = len(self.populations) // 3
        periods, phase = divmod(generation, period)
        first, second = self.populations[[phase, phase + period]].tolist()
        return int(first + periods * (second - first))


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
        shapes = {periodic: shape_key(periodic.phases[0]) for periodic in {one.periodic for one in objects}}
        self._objects = {(shapes[one.periodic], one.place): one for one in objects}
        self._places = np.array([one.place for one in objects], np.int64).reshape(-1, now.dimensions)

    def census(self) -> Counter[str] | None:
        """Group the active cells by each gap in turn, until every group is an emitter or an object."""
        (points, states), groups_before = self._active.listed(), 0
        for gap in _GAPS if len(points) else ():
            firsts, lasts, runs = runs_of(points, gap)
            labels = groups_of_boxes(firsts, lasts, gap)[runs]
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
        if not emitters:
            return None
        as_split = Ash(self._world, others)
        is_ash = not slow and as_split.never_interacts()
        ash = as_split if is_ash else ash_of(self._world, _together(others, *slow))
        if not (ash and self._stay_apart(emitters, Ash(self._world, [*ash.objects, *products]))):
            return None
        return Counter(census(ash.objects)) + Counter(one.code for one in emitters)

    def _objects_around(self, active: Listing) -> list[PlacedObject]:
        box = box_around(active.points)
        return self._objects_in(box and box.grown(_GAPS[0]))

    def _objects_in(self, box: Box | None) -> list[PlacedObject]:
        """Return the objects whose first cells lie in the box."""
        return list(compress(self._objects.values(), inside(self._places, box))) if box else []

    def _is_slow_object(self, active: Listing) -> bool:
        """Whether the cells are an oscillator or a ship, whose period is longer than the splitting looked for."""
        if len(active.points) > _MOST_CELLS_OF_A_SLOW_OBJECT:
            return False
        cells = _together(self._objects_around(active), active)
        populations = stepper_for(self._world, cells, 2 * MOST_PERIOD).populations(2 * MOST_PERIOD)
        first, second = ((half.min(), half.max()) for half in np.split(populations, 2))
        return first == second and ash_of(self._world, cells) is not None

    def _emitter_at(self, active: Listing) -> _CountedEmitter | None:
        present = Split(self._objects_around(active), CellList(*active))
        cells = present.cells()
        now = with_engine_cells(self._now, cells)
        changing = changing_cells(now)
        for motion in motions_of(self._soup, now, changing[among(changing, active.points)], present.objects):
            later = later_cells(self._world, cells, motion.period)
            models = self._objects_in(later.bounds and later.bounds.shifted([-distance for distance in motion.shift]))
            change = change_of(present, models, later, motion)
            if change.is_complete and _makes_products(change):
                return self._counted(present, change.rows)
        return None

    def _counted(self, present: Split, rows: Sequence[Row]) -> _CountedEmitter | None:
        period = rows[0].period
        members = [self._members_of(row) for row in rows]
        products = [product for some in members for product in some]
        # Ash that merely lies close must go, since an oscillator would change the code.
        doubtful = set(present.objects).difference(products)
        kept = set(present.objects) - _bystanders(self._world, present, doubtful, 2 * period)
        cells = _together(kept, present.rest.listed())
        full_period = math.lcm(period, *(row.newest.periodic.period for row in rows))
        out_of_step = (
            row.populations(len(kept.intersection(some)), full_period)
            for row, some in zip(rows, members, strict=True)
            if period % row.newest.periodic.period
        )
        later = stepper_for(self._world, cells, 3 * full_period).populations(3 * full_period)
        populations = np.append(cells.population, later)
        code = yl_code(self._world, populations, out_of_step)
        return _CountedEmitter(code, populations, kept, products) if code else None

    def _members_of(self, row: Row) -> list[PlacedObject]:
        """Return the objects of a row that are in the soup, from the youngest back to the first one missing."""
        return [self._objects[key] for key in takewhile(self._objects.__contains__, row.keys())]

    def _stay_apart(self, emitters: Sequence[_CountedEmitter], ash: Ash) -> bool:
        """Whether, far ahead, the population is the sum of those of the ash and of each emitter alone.

        It is not if a ship is yet to hit something, or if two trails are yet to cross.
        """
        engine, span = ("auto", self._now.generation) if HashLife.refusal(self._world) else ("hashlife", _FAR_AHEAD)
        simulation = Simulation(self._now, engine=engine)
        simulation.step(span)
        return ash.population_at(span) + sum(one.population_at(span) for one in emitters) == simulation.population


def _makes_products(change: Change) -> bool:
    """Whether some kinds of object are gained and none is lost. What a gun gains must be ships."""
    gained = Counter(census(row.newest for row in change.rows))
    gained.subtract(census(change.lost))
    if min(gained.values(), default=0) < 0:
        return False
    rows = [row for row in change.rows if gained[row.newest.periodic.apgcode]]
    return bool(rows) and all(
        row.newest.periodic.period <= LONGEST_PRODUCT and any(row.shift + row.newest.periodic.shift) for row in rows
    )


def _bystanders(world: World, present: Split, doubtful: set[PlacedObject], generations: int) -> set[PlacedObject]:
    """Return the doubtful objects that evolve independently of the other cells."""
    if not doubtful:
        return set()
    together = CellList(*later_cells(world, present.cells(), generations).listed())

    def is_bystander(one: PlacedObject) -> bool:
        others = Split([other for other in present.objects if other != one], present.rest).cells()
        later, own = later_cells(world, others, generations), one.at(generations)
        do_not_overlap = later.population + len(own.points) == together.population
        return do_not_overlap and algebra.equal(CellList.union(later.listed(), own), together)

    return set(filter(is_bystander, doubtful))


def _together(objects: Iterable[PlacedObject], *others: Listing) -> CellList:
    return CellList.union(*others, *(one.at() for one in objects))
