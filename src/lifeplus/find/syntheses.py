"""The search for a clean synthesis from up to three ships.

Three ships begin with a collision of two. So each distinct collision of two is played, and the third ship is sent on
every flight that touches its course. All are screened on small boards, and a promising one is then played alone.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

import numpy as np

from lifeplus import catalogue
from lifeplus.analysis.collisions import GLIDER, Flight
from lifeplus.analysis.collisions.encounters import Course, distinct_encounters, orientations
from lifeplus.analysis.collisions.rewinding import comes_from_infinity
from lifeplus.base.box import Box, format_size
from lifeplus.base.defaults import SYNTHESIS_GENERATIONS
from lifeplus.base.errors import LifeError, Message, note, notes_collected
from lifeplus.base.quantities import counted
from lifeplus.find.findings import Findings, Result
from lifeplus.find.job import FindJob, Harvest, Hit, Stage, check_range, check_searchable, key_of
from lifeplus.find.screens import Frames, Screen, game_from
from lifeplus.formats import parse
from lifeplus.formats.apgcode import is_ship
from lifeplus.identification.words import census_text
from lifeplus.jobs.job import with_options_of
from lifeplus.jobs.workers import CancelFlag
from lifeplus.objects import Ash, PeriodicObject, name_of_object, periodic_object, shape_key
from lifeplus.objects.meetings import lone_ships
from lifeplus.position import (
    Arrangement,
    Position,
    checked_pattern,
    engine_list,
    moved_into,
    pattern_cells,
    soup_for,
    without_marks,
)
from lifeplus.search import census
from lifeplus.search.common_world import in_common_world
from lifeplus.simulation.apgcodes import object_of
from lifeplus.sources import pattern_of
from lifeplus.storage import CellList, Cells, Listing, Points
from lifeplus.world import Rule, World

_MOST_GENERATIONS, _LONGEST_PERIOD = 2000, 256
_LEAST_SIDES, _MOST_SIDES = {2: 48, 3: 24}, {2: 256, 3: 64}
"""The side of the box that a reaction must stay in, for each number of dimensions."""
_MOST_PAIRS = 5_000_000  # of a cell of one ship and a cell of another, over all phases and orientations
_LOOK_EVERY = 20  # generations; a target that moves must be seen before it leaves the board
_RUN_UP = 12  # generations from a result's start to its first contact
_YOUNG_SOUPS, _SOUPS_IN_A_CENSUS = 40, 1000  # in which a ship is looked for
_SOUP_SIDE, _SOUP_AGE, _EXPLODED = 8, 100, 400  # the last is a population


class _Approach(NamedTuple):
    """A ship at the first contact of a collision."""

    ship: PeriodicObject
    age: int
    offset: Points

    def cells(self) -> Listing:
        points, states = self.ship.at(self.age)
        return Listing(points + self.offset, states)

    def flight(self) -> Flight:
        return Flight(_in_phase(self.ship, self.age % self.ship.period), tuple(self.cells().points[0].tolist()))


@lru_cache(maxsize=1024)
def _in_phase(ship: PeriodicObject, phase: int) -> PeriodicObject:
    return Flight.of(ship.rule, ship.phases[phase], ship.period).periodic


@dataclass(frozen=True, eq=False)
class _Search:
    """All that a worker needs. Each collision has the middle of its first contact at the origin."""

    world: World
    target: PeriodicObject
    ship: PeriodicObject
    generations: int
    side: int

    @cached_property
    def pairs(self) -> list[list[_Approach]]:
        """The distinct collisions of two ships."""
        found = []
        for turned, phase, places, contacts in distinct_encounters(self.ship, self.ship):
            for place, contact in zip(places, contacts.tolist(), strict=True):
                first = _Approach(self.ship, phase + contact, np.zeros_like(place))
                found.append(_centred(first, _Approach(turned, contact, place)))
        return found

    @cached_property
    def headings(self) -> list[PeriodicObject]:
        return orientations(self.ship)

    @cached_property
    def _wanted(self) -> dict[bytes, int]:
        """The population of each phase of the target in each orientation, by the key of its shape."""
        return {shape_key(phase): len(phase.points) for turned in orientations(self.target) for phase in turned.phases}

    def one(self, numbers: range, cancelled: CancelFlag) -> Harvest:
        """The first stage has a single part, which asks whether the target is the ship."""
        alone = _centred(_Approach(self.ship, 0, np.zeros(self.world.rule.dimensions, np.int64)))
        return Harvest([hit for _ in numbers if (hit := self._replayed(alone, 0))], len(numbers))

    def two(self, numbers: range, cancelled: CancelFlag) -> Harvest:
        """Each part of the second stage is one collision, which is played alone."""
        hits = (self._replayed(self.pairs[number], self.generations) for number in numbers if not cancelled[0])
        return Harvest([*filter(None, hits)], len(numbers))

    def three(self, numbers: range, cancelled: CancelFlag) -> Harvest:
        """Each part of the third stage is one collision of two ships, and one orientation of the third."""
        hits, tried = [], 0
        margin = math.ceil(_LOOK_EVERY * max(map(abs, self.target.shift)) / self.target.period)
        side, period = self.side + 2 * margin, self.world.rule.background_period
        screen = Screen(self.world.rule, [side] * self.world.rule.dimensions)
        for number in numbers:
            collision, heading = divmod(number, len(self.headings))
            pair, ship, (course, frames) = self.pairs[collision], self.headings[heading], _course_of(self, collision)
            places, ages, contacts = course.first_contacts(ship)
            in_step = (ages - pair[0].age) % period == 0  # where the background strobes, it does so for all ships
            places, ages, contacts = places[in_step], ages[in_step], contacts[in_step]
            periods, phases = np.divmod(ages + contacts, ship.period)
            arrivals, own = places + np.outer(periods, ship.shift) + side // 2, Frames.of(ship.phases)
            for first in range(0, len(places), screen.batch.count):
                if cancelled[0]:
                    return Harvest([], 0)
                rows = slice(first, first + screen.batch.count)
                screen.boards[:] = 0
                screen.paint(frames, contacts[rows], np.full_like(arrivals[rows], side // 2))
                screen.paint(own, phases[rows], arrivals[rows])
                for row in sorted({first + board for board in self._promising(screen)}):
                    third = _Approach(ship, int(ages[row]), places[row])
                    if hit := self._replayed([*pair, third], int(contacts[row]) + self.generations):
                        hits.append(hit)
            tried += len(places)
        return Harvest(hits, tried)

    def _promising(self, screen: Screen) -> Iterator[int]:
        """Play the boards, and yield those that come to hold just the target. The walls may have helped."""
        screen.batch.load(screen.boards)
        stride = _LOOK_EVERY if any(self.target.shift) else self.generations
        for done in range(0, self.generations, stride):
            screen.batch.step(min(stride, self.generations - done))
            screen.batch.store(screen.boards)
            flat = screen.boards.reshape(len(screen.boards), -1)
            populations = np.bitwise_count(np.packbits(flat, axis=1)).sum(axis=1)
            for board in np.flatnonzero(np.isin(populations, [*self._wanted.values()])).tolist():
                if shape_key(screen.cells_on(board)) in self._wanted:
                    yield board

    def _is_target(self, cells: Cells) -> bool:
        return cells.population in self._wanted.values() and shape_key(cells.listed()) in self._wanted

    def is_in_box(self, cells: Cells) -> bool:
        return bool(cells.bounds and Box.centred([self.side] * cells.dimensions).holds(cells.bounds))

    def _replayed(self, ships: Sequence[_Approach], generations: int) -> Hit | None:
        """Play the ships in unbounded space. Return them if they make just the target, and can come from infinity."""
        rule, meeting = self.world.rule, CellList.union(*(ship.cells() for ship in ships))
        most_cells = self.side**rule.dimensions
        game = takewhile(lambda cells: 0 < cells.population <= most_cells, game_from(rule, meeting, generations))
        made = next((age for age, cells in enumerate(game) if self._is_target(cells)), None)
        if made is None:
            return None
        flights = Ash(self.world, [ship.flight() for ship in ships])
        run_up = _RUN_UP * (len(ships) > 1) + ships[0].age % rule.background_period
        position = Position(pattern_cells(meeting, rule), generation=run_up, world=self.world)
        if meeting.population < flights.population_at(0) or not comes_from_infinity(position, flights):
            return None
        details = {"cost": len(ships), "generations": run_up + made}
        return Hit(key_of(rule, meeting.listed()), pattern_cells(flights.at(-run_up), rule), details)


def _centred(*ships: _Approach) -> list[_Approach]:
    points = np.concatenate([ship.cells().points for ship in ships])
    middle = (points.min(axis=0) + points.max(axis=0) + 1) // 2
    return [ship._replace(offset=ship.offset - middle) for ship in ships]


@lru_cache(maxsize=8)
def _course_of(search: _Search, collision: int) -> tuple[Course, Frames]:
    """Return the generations of a collision of two ships, until it dies or leaves the box."""
    start = CellList.union(*(ship.cells() for ship in search.pairs[collision]))
    later = islice(game_from(search.world.rule, start, search.generations), 1, None)
    lists = [cells.listed() for cells in (start, *takewhile(search.is_in_box, later))]
    return Course(search.world, lists), Frames.of(lists)


@dataclass
class SynthesisJob(FindJob):
    target: Arrangement
    ships: int = 3
    rule: str | Rule | World | None = None
    _: KW_ONLY
    ship: Arrangement | None = None
    generations: int = SYNTHESIS_GENERATIONS

    def _read_options(self) -> None:
        check_range(self.ships, Message("the number of ships"), 3)
        check_range(self.generations, Message("the number of generations"), _MOST_GENERATIONS)
        given = [checked_pattern(one) for one in ([self.target] if self.ship is None else [self.target, self.ship])]
        start, *fired = map(without_marks, in_common_world(given, self.rule))
        check_searchable(start.rule)
        self._set_world(start.world)
        if not (target := object_of(start, _LONGEST_PERIOD, periodic_object)):
            raise LifeError("the target must be a still life, an oscillator or a spaceship in {}", start.rule)
        if not (ship := _as_ship(fired[0]) if fired else _usual_ship(start.world)):
            if fired:
                raise LifeError(
                    "the ship to fire is no spaceship of period {} or less under {}", _LONGEST_PERIOD, start.rule
                )
            raise LifeError("no ship of {} is known, and a short search found none; give one with --ship", start.rule)
        widths = [int(np.ptp(one.envelope, axis=0).max()) + 1 for one in (target, ship)]
        side = 2 * math.ceil(max(_LEAST_SIDES[start.dimensions], 2 * widths[0], 4 * widths[1]) / 2)
        if side > _MOST_SIDES[start.dimensions] or ship.size**2 * len(start.rule.symmetries) > _MOST_PAIRS:
            raise LifeError("the target or the ship is too large for this search")
        self._search = _Search(start.world, target, ship, int(self.generations), side)

    def _question(self) -> dict[str, object]:
        search = self._search
        ship = [column.tolist() for column in search.ship.phases[0]]
        bounds = [int(self.ships), search.generations, search.side]
        return {"synthesis": search.target.apgcode, "rule": str(self._world), "ship": ship, "bounds": bounds}

    def _stages(self) -> Iterator[Stage]:
        search = self._search
        if self.ships > 2 and self._world.rule.dimensions == 3 and self.seconds is None:
            note("Three ships in 3D can take days. Use --ships 2, or --seconds to stop and --db to resume.")
        yield Stage(search.one, 1)
        if self.ships > 1:
            yield Stage(search.two, len(search.pairs))
        if self.ships > 2:
            yield Stage(search.three, len(search.pairs) * len(search.headings))

    def _words(self) -> tuple[Message, Message]:
        rule, search = self._world.rule, self._search
        bounds = Message(
            "at most {}; two meet first, and any third within {}; the target stands within as many after the last "
            "arrives; the reaction stays in a box of {} round the first contact",
            census_text(rule, {search.ship.apgcode: self.ships}),
            counted(search.generations, "generation"),
            format_size([search.side] * rule.dimensions),
        )
        return Message("Syntheses of {}", name_of_object(rule, search.target.apgcode) or search.target.apgcode), bounds

    def _description(self, details: Mapping[str, Any]) -> Message:
        ships = census_text(self._world.rule, {self._search.ship.apgcode: details["cost"]})
        return Message("{}, complete at generation {:,}", ships, details["generations"])

    def _rank(self, result: Result) -> tuple[float, ...]:
        return result.details["cost"], result.details["generations"]


def _as_ship(position: Position) -> PeriodicObject | None:
    periodic = object_of(position, _LONGEST_PERIOD, periodic_object)
    return periodic if periodic and any(periodic.shift) else None


def _usual_ship(world: World) -> PeriodicObject | None:
    """Return the glider if it flies, or else the catalogue's smallest ship for the rule, or else one from soups."""
    listed = (one for one in catalogue.entries() if one.kind == "spaceship" and one.world.rule == world.rule)
    known = [*[GLIDER] * (world.rule.dimensions == 2), *sorted(map(pattern_of, listed), key=lambda one: one.population)]
    return next(filter(None, (_as_ship(moved_into(one, world)) for one in chain(known, _ships_in_soups(world)))), None)


def _ships_in_soups(world: World) -> Iterator[Arrangement]:
    """Yield the ships that leave a few young soups. Unless those explode, go on to the ships of a census."""
    rule, explosions = world.rule, 0
    for seed in range(_YOUNG_SOUPS):
        soup = moved_into(soup_for(rule, [_SOUP_SIDE] * rule.dimensions, 0.4, seed), world)
        game = game_from(rule, engine_list(soup), _SOUP_AGE)
        if len(young := [*takewhile(lambda cells: cells.population <= _EXPLODED, game)]) <= _SOUP_AGE:
            explosions += 1
        if young and young[-1].population:
            ships = lone_ships(world, CellList(*young[-1].listed()))
            for ship in sorted(ships, key=lambda ship: ship.periodic.size):
                yield parse(ship.periodic.apgcode)
    if explosions < _YOUNG_SOUPS // 4:
        codes = []
        with suppress(LifeError), notes_collected():  # A census refuses a rule that explodes more slowly.
            codes = [code for code in census(_SOUPS_IN_A_CENSUS, rule, seed="ship").objects if is_ship(code)]
        yield from (parse(code) for code in codes if not code.startswith("ov_"))


@with_options_of(SynthesisJob)
def synthesis(*arguments: Any, **options: Any) -> Findings:
    """Find ships that collide to make the target and nothing else. The fewest ships are tried first.

    The keywords are the options of `lifeplus find synthesis`.
    """
    return SynthesisJob(*arguments, **options).complete()
