"""The collisions of a ship with a target: each as a value, the list of them with its reports, and the job."""

import json
import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from lifeplus.analysis.collisions import Flight, Lane, closing_shift, distinct_encounters, with_constellations
from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError, Message, note
from lifeplus.base.quantities import counted
from lifeplus.formats import check_destination, to_text
from lifeplus.formats.files import PathLike
from lifeplus.formats.kinds import APPLICATIONS, FileKind
from lifeplus.identification.words import census_text
from lifeplus.jobs.database import Schema
from lifeplus.jobs.job import Job, Progress, ReportFile, with_options_of
from lifeplus.jobs.reports import html_report
from lifeplus.jobs.series import Series
from lifeplus.jobs.workers import CancelFlag
from lifeplus.objects import PeriodicObject, name_of_object, periodic_object, symmetries
from lifeplus.objects.limits import MOST_PERIOD, REACH
from lifeplus.pattern import Pattern
from lifeplus.position import Arrangement, Position, checked_pattern, without_marks
from lifeplus.search.common_world import in_common_world
from lifeplus.search.endings import outcomes_of
from lifeplus.search.stamps import MOST_PARTS, sheet_of
from lifeplus.simulation import Outcome, advanced
from lifeplus.simulation.apgcodes import object_of
from lifeplus.storage import CellList
from lifeplus.world import Rule, World
from lifeplus.world.rules.named import rule_title

_MOST_PAIRS = 20_000_000  # of a cell of the ship and a cell of the target, over all phases and orientations
_MOST_COLLISIONS = 500_000
_MOST_PLAYERS = 1000  # in a report


@dataclass(frozen=True)
class Collision:
    """One way in which the ship hits the target."""

    pattern: Pattern
    """The target, in the place and phase that it was given in, and the ship on its way."""
    outcome: Outcome
    contact: int
    """The last generation at which the ship and the target are both undisturbed."""
    _flight: Flight = field(repr=False, compare=False)
    _age: int = field(repr=False, compare=False)
    """The generation of `_flight` that is in `pattern`."""

    @property
    def direction(self) -> Point:
        """How far the ship moves in its period."""
        return self._flight.direction

    @property
    def lane(self) -> Lane:
        return self._flight.lane

    @property
    def phase(self) -> int:
        return self._flight.phase + self._age

    @cached_property
    def description(self) -> str:
        """What is left, such as `1 traffic light and 1 glider`. Well-known constellations go by their names."""
        rule, (since, objects) = self._flight.periodic.rule, (self.outcome.since, self.outcome.objects)
        if objects is None:
            return self.outcome.__str__()
        if since is not None:
            objects = with_constellations(rule, objects, partial(advanced, self.pattern, since))
        return census_text(rule, objects)

    def as_json(self) -> dict[str, object]:
        names = "direction", "lane", "phase", "contact", "description"
        figures = {name: getattr(self, name) for name in names}
        return {"rle": to_text(self.pattern), **figures, "outcome": self.outcome.as_json()}


class Collisions(tuple[Collision, ...]):
    """The distinct collisions of a ship with a target, as a tuple. Make one with `lifeplus.collisions`."""

    world: World
    title: str
    is_complete: bool
    """False if the work was interrupted."""

    def by_result(self) -> list[list[int]]:
        """Return the indexes of the collisions that leave each result. The simplest result comes first.

        Within a result, the collision that settles soonest after its contact comes first.
        """
        results: dict[tuple[object, ...], list[int]] = {}
        for index in sorted(range(len(self)), key=lambda index: _complexity(self[index])):
            results.setdefault((self[index].description, *(self[index].outcome.objects or ())), []).append(index)
        return list(results.values())

    @property
    def summary(self) -> Message:
        counts = counted(len(self), "collision"), counted(len(self.by_result()), "result")
        return Message("{}, with {}" if self.is_complete else "unfinished: {} so far, with {}", *counts)

    def as_json(self) -> dict[str, object]:
        """Return what `lifeplus collide --json` prints."""
        status = "unfinished" if not self.is_complete else "found" if self else "none"
        return {"status": status, "world": str(self.world), "results": [one.as_json() for one in self]}

    def as_html(self) -> str:
        """Return what `--html` writes."""
        summary, values = [self.summary], {"collisions": self, "most_players": _MOST_PLAYERS}
        return html_report(
            f"{self.title} in {rule_title(self.world.rule)}", summary, "reports/collisions.html", **values
        )

    def as_stamp(self) -> Pattern:
        """Return what `-o` writes. If the collisions are too many, it holds only the quickest for each result."""
        shown = list(self)
        if len(shown) > MOST_PARTS:
            shown = [self[first] for first, *_ in self.by_result()[:MOST_PARTS]]
            note("The stamp collection has one collision for each of {}.", counted(len(shown), "result"))
        starts = [Position.of(one.pattern) for one in shown]
        sheet = sheet_of(self.world, starts, [one.outcome for one in shown], [one.description for one in shown])
        return replace(sheet, name=self.title)


def _complexity(collision: Collision) -> tuple[float, float]:
    objects, since = collision.outcome.objects or {}, collision.outcome.since
    return (math.inf, 0) if since is None else (sum(objects.values()), since - collision.contact)


class _Start(NamedTuple):
    position: Position
    contact: int
    flight: Flight
    age: int


@lru_cache(maxsize=2)
def _starts(world: World, ship: Position, target: Position) -> list[_Start]:
    """Return the start of each distinct collision. `world` is part of the cache's key, which positions leave out."""
    fired, hit = (object_of(one, MOST_PERIOD, periodic_object) for one in (ship, target))
    if not (fired and any(fired.shift)):
        raise LifeError("the first pattern must be a spaceship in {}, and it was not found to be one", world.rule)
    if not hit:
        raise LifeError("the target must be a still life, an oscillator or a spaceship in {}", world.rule)
    if fired.size * hit.size * len(symmetries(world.rule)) > _MOST_PAIRS:
        raise LifeError("the ship and the target have too many cells and phases for all their collisions to be listed")
    given, starts = target.storage.listed(), list[_Start]()
    for turned, target_phase, places, contacts in distinct_encounters(hit, fired):
        if len(starts) + len(places) > _MOST_COLLISIONS:
            raise LifeError("the ship and the target have more than {:,} collisions", _MOST_COLLISIONS)
        # The start is a whole number of the target's periods back, and early enough for the two to look separate.
        periods = (target_phase + contacts - _run_up(hit, turned)) // hit.period
        places = places + given.points[0] - np.outer(periods, hit.shift)
        ages = periods * hit.period - target_phase
        for place, age, contact in zip(places.tolist(), ages.tolist(), contacts.tolist(), strict=True):
            flight = Flight(turned, tuple(place))
            position = Position(CellList.union(given, flight.at(age)), world=world)
            starts.append(_Start(position, contact - age, flight, age))
    return starts


def _run_up(target: PeriodicObject, ship: PeriodicObject) -> int:
    """Return the generations that the ship takes to come nearer by the reach of a cell."""
    period, closing = closing_shift(target, ship)
    return math.ceil(REACH * period / int(np.abs(closing).max()))


def _play(ship: Position, target: Position, numbers: range, cancelled: CancelFlag) -> list[Outcome]:
    """This is the job's task. A worker lists the collisions for itself, so that they need not be sent to it."""
    starts = _starts(target.world, ship, target)
    chosen = [start.position for start in starts[numbers.start : max(numbers.stop, 1)]]
    return outcomes_of(chosen, range(len(numbers)), cancelled)


@dataclass
class CollisionJob(Job[Collisions]):
    """The collisions are a single series, in the order of `distinct_encounters`."""

    schema = Schema(
        "list of collisions",
        APPLICATIONS[FileKind.COLLISIONS],
        1,
        [
            "CREATE TABLE objects (ship TEXT NOT NULL, target TEXT NOT NULL)",
            "CREATE TABLE outcomes (number INTEGER PRIMARY KEY, json TEXT NOT NULL)",
        ],
        FileKind.COLLISIONS,
    )
    unit = item = "collision"

    ship: Arrangement
    target: Arrangement
    rule: str | Rule | World | None = None
    _: KW_ONLY
    output: PathLike | None = None

    def _read_options(self) -> None:
        given = in_common_world([checked_pattern(self.ship), checked_pattern(self.target)], self.rule)
        self._ship, self._target = map(without_marks, given)
        rule = self._target.rule
        if self._ship.rule != rule or rule.unmarked is not rule:
            raise LifeError("collisions are not listed among boundary cells")
        if self.output is not None:
            check_destination(self.output, rule.dimensions)
        self._starts = _starts(self._target.world, self._ship, self._target)

    def _objects(self) -> tuple[str, ...]:
        """Return the ship and the target as the database holds them."""
        return tuple(to_text(Arrangement(one.storage, world=one.world)) for one in (self._ship, self._target))

    def _start(self) -> None:
        self._database.execute("INSERT INTO objects VALUES (?, ?)", *self._objects())

    def _resume(self) -> None:
        if self._database.only_row("SELECT ship, target FROM objects") != self._objects():
            raise LifeError(
                "{} holds other collisions; give the same ship, target and rule, or another file",
                self._database.quoted_path,
            )

    def work(self) -> Iterator[Progress]:
        series = Series(partial(_play, self._ship, self._target), self._stored_items(None), len(self._starts))
        yield Progress(series.done, series.goal, series.done)
        for _ in self._in_batches([series]):
            yield Progress(series.done, series.goal, series.done)

    def _stored_items(self, subject: None) -> int:
        return int(self._database.only_row("SELECT coalesce(max(number), 0) FROM outcomes")[0])

    def _store(self, series: Series, found: list[Outcome]) -> None:
        for outcome in found:
            self._database.execute("INSERT INTO outcomes (json) VALUES (?)", json.dumps(outcome.as_json()))

    def _stored_outcomes(self) -> Iterator[Outcome]:
        try:
            for (text,) in self._database.execute("SELECT json FROM outcomes ORDER BY number"):
                outcome = Outcome(**json.loads(text))
                yield replace(outcome, shift=tuple(outcome.shift)) if outcome.shift else outcome
        except (TypeError, json.JSONDecodeError):
            raise self._database.damaged(Message("an outcome cannot be read")) from None

    def results(self) -> Collisions:
        found = Collisions(
            Collision(Pattern.of(start.position), outcome, start.contact, start.flight, start.age)
            for start, outcome in zip(self._starts, self._stored_outcomes(), strict=False)
        )
        found.world, found.is_complete = self._target.world, len(found) == len(self._starts)
        found.title = Message("Collisions of {} with {}", _name_of(self._ship), _name_of(self._target))
        return found

    def _report_files(self) -> list[ReportFile]:
        return [ReportFile(self.output, FileKind.PATTERN, Collisions.as_stamp), *super()._report_files()]


def _name_of(position: Position) -> str:
    periodic = object_of(position, MOST_PERIOD, periodic_object)
    assert periodic
    return name_of_object(position.rule, periodic.apgcode) or position.name or periodic.apgcode


@with_options_of(CollisionJob)
def collisions(*arguments: Any, **options: Any) -> Collisions:
    """List every distinct way in which a ship can hit a still life, an oscillator or a ship, and what each leaves.

    Collisions that differ only by a shift, a delay, a turn or a reflection count as one. The keywords are the options
    of `lifeplus collide`.
    """
    return CollisionJob(*arguments, **options).complete()
