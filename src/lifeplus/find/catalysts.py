"""The search for catalysts: still lifes that change a reaction, and then recover.

Every place at which a still life would be touched is listed from the reaction's course. Each is played from its first
contact, on a board that is centred on the still life. The board is so wide that nothing from its walls can reach the
still life in time, so the answer is exact. A second catalyst is sought in the course that the first one gives.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.analysis.collisions.encounters import Course, orientations
from lifeplus.base import memory
from lifeplus.base.box import Point
from lifeplus.base.defaults import CATALYST_GENERATIONS, CATALYST_RECOVERY
from lifeplus.base.errors import LifeError, Message, listed, quoted
from lifeplus.base.quantities import counted
from lifeplus.engines.board_batch import BoardBatch
from lifeplus.find.findings import Findings, Result
from lifeplus.find.job import FindJob, Harvest, Hit, Stage, check_range, check_searchable, key_of
from lifeplus.find.screens import Frames, Screen, game_from
from lifeplus.formats import to_text
from lifeplus.identification.words import census_text
from lifeplus.jobs.job import with_options_of
from lifeplus.jobs.workers import CancelFlag
from lifeplus.objects import PeriodicObject, name_of_object, periodic_object
from lifeplus.position import Arrangement, Position, checked_pattern, engine_list, without_marks
from lifeplus.search.common_world import in_common_world
from lifeplus.search.endings import outcomes_of
from lifeplus.simulation import Outcome
from lifeplus.simulation.apgcodes import object_of
from lifeplus.simulation.simulation import position_after
from lifeplus.sources import load
from lifeplus.storage import CellList, Cells, Listing, Points, algebra, among, distinct
from lifeplus.world import Rule, World

_REST = 8  # generations, for which a catalyst must stay whole to count as recovered
_MOST_GENERATIONS, _MOST_RECOVERY = 2000, 200
_MOST_CELLS = 300_000  # in all the generations of the source together
_WIDEST = 2000  # cells, for the source; a still life may be a tenth as wide
_WORK_FOR_AN_OUTCOME = 0.05


class _Shape(NamedTuple):
    """A still life in one orientation. It is whole while its cells are as they were, and those round it are empty."""

    still: PeriodicObject
    zone: Points
    """Its cells, and the cells that touch them."""
    states: NDArray[np.uint8]
    """The state of each cell of the zone."""

    @classmethod
    def of(cls, still: PeriodicObject) -> "_Shape":
        points, states = still.phases[0]
        near = np.concatenate([points, *(points + offset for offset in still.rule.grid.touching)])
        ring = near[distinct(near)[0]]
        ring = ring[~among(ring, points)]
        return cls(still, np.concatenate([points, ring]), np.pad(states, (0, len(ring))))

    def is_whole(self, place: Sequence[int], cells: Cells) -> bool:
        points, states = cells.listed()
        state_at = dict(zip(map(tuple, (points - place).tolist()), states.tolist(), strict=True))
        return bytes(state_at.get(tuple(cell), 0) for cell in self.zone.tolist()) == self.states.tobytes()


@dataclass(frozen=True)
class _Search:
    """All that a worker needs. A catalyst that has been placed is a dict, as in a result's JSON."""

    source: Position
    shapes: tuple[_Shape, ...]
    generations: int
    recovery: int

    def singles(self, numbers: range, cancelled: CancelFlag) -> Harvest:
        """This is the first stage's task. Each part is one shape."""
        return self._added([], [self.shapes[number] for number in numbers], cancelled)

    def pairs(self, firsts: Sequence[Mapping[str, Any]], numbers: range, cancelled: CancelFlag) -> Harvest:
        """This is the second stage's task. Each part is one first catalyst."""
        harvests = [self._added([firsts[number]], self.shapes, cancelled) for number in numbers]
        return Harvest([hit for one in harvests for hit in one.hits], sum(one.tried for one in harvests))

    def _added(self, placed: list[Mapping[str, Any]], shapes: Sequence[_Shape], cancelled: CancelFlag) -> Harvest:
        """Try each shape wherever it is first touched no sooner than the catalysts that are already placed."""
        if not shapes or cancelled[0]:
            return Harvest([], 0)
        world, start = self.source.world, self._start_with(placed)
        history = list(game_from(world.rule, start, self.generations + self.recovery + _REST))
        lists = [cells.listed() for cells in history[: self.generations + 1]]
        course, frames = Course(world, lists), Frames.of(lists)
        earliest, starts, results, tried = max((one["contact"] for one in placed), default=0), [], [], 0
        screen_of = lru_cache(1)(partial(Screen, world.rule))  # The orientations of a still life often share a size.
        for shape in shapes:
            places, _, contacts = course.first_contacts(shape.still)
            crowding = (start.points[:, np.newaxis] - shape.zone).reshape(-1, start.dimensions)
            is_wanted = (contacts >= earliest) & ~among(places, crowding)
            places, contacts = places[is_wanted], contacts[is_wanted]
            tried += len(places)
            for row, recovered in self._screened(screen_of, shape, frames, places, contacts, cancelled):
                catalyst = {
                    "apgcode": shape.still.apgcode,
                    "shape": next(number for number, one in enumerate(self.shapes) if one is shape),
                    "place": places[row].tolist(),
                    "contact": int(contacts[row]),
                    "recovered": recovered,
                }
                if not cancelled[0] and (whole := self._replayed([*placed, catalyst], history)):
                    starts.append(whole)
                    results.append([*placed, catalyst])
        outcomes = outcomes_of(starts, range(len(starts)), cancelled, _WORK_FOR_AN_OUTCOME)  # fewer if it is cancelled
        return Harvest([*map(_hit, starts, results, outcomes)], tried)

    def _cells_of(self, catalyst: Mapping[str, Any]) -> Listing:
        points, states = self.shapes[catalyst["shape"]].still.phases[0]
        return Listing(points + catalyst["place"], states)

    def _start_with(self, catalysts: Sequence[Mapping[str, Any]]) -> CellList:
        return CellList.union(engine_list(self.source).listed(), *map(self._cells_of, catalysts))

    def _screened(
        self,
        screen_of: Callable[[Point], Screen],
        shape: _Shape,
        frames: Frames,
        places: Points,
        contacts: NDArray[np.int64],
        cancelled: CancelFlag,
    ) -> Iterator[tuple[int, int]]:
        """Yield the row of each place at which the still life recovers, and the generation at which it does."""
        span, rule = self.recovery + _REST - 1, self.source.rule
        origin = span - shape.zone.min(axis=0)  # where the still life's first cell is on each board
        screen = screen_of(tuple((origin + shape.zone.max(axis=0) + span + 1).tolist()))
        batch, zone = screen.batch, tuple((shape.zone + origin).T[::-1])
        digits = (shape.states >> np.arange(rule.planes)[:, np.newaxis] & 1).astype(np.uint8)[..., np.newaxis] * 255
        for first in range(0, len(places), batch.count):
            if cancelled[0]:
                return
            rows = slice(first, first + batch.count)
            screen.boards[:] = 0
            screen.paint(frames, contacts[rows], origin - places[rows])
            screen.boards[:, *zone] |= shape.states
            batch.load(screen.boards)
            seen = []
            for _ in range(span):
                batch.advance(1)
                seen.append(batch.bits[:, *zone])
            is_broken = np.bitwise_or.reduce(np.array(seen) ^ digits, axis=(1, 2))
            rests = ~batch.flags(np.bitwise_or.reduce([is_broken[k : k + self.recovery] for k in range(_REST)]))
            for board in np.flatnonzero(rests[:, : len(places[rows])].any(axis=0)).tolist():
                yield first + board, int(contacts[first + board] + 1 + rests[:, board].argmax())

    def _replayed(self, catalysts: list[Mapping[str, Any]], without_last: Sequence[Cells]) -> Position | None:
        """Play the whole pattern from its start, in unbounded space, and return it if it is a result.

        The last catalyst must be whole at both ends of its rest, and the others at some time meanwhile. After that rest
        the reaction must differ from what it would be without the last catalyst.
        """
        *others, last = catalysts
        start = Position(self._start_with(catalysts), world=self.source.world)
        rest = list(game_from(start.rule, position_after(start, last["recovered"]).storage, _REST - 1))

        def wholeness(catalyst: Mapping[str, Any], generations: Sequence[Cells]) -> Iterator[bool]:
            return (self.shapes[catalyst["shape"]].is_whole(catalyst["place"], cells) for cells in generations)

        if not (all(any(wholeness(other, rest)) for other in others) and all(wholeness(last, [rest[0], rest[-1]]))):
            return None
        unchanged = without_last[last["recovered"] + _REST - 1].listed()
        if algebra.equal(CellList(*rest[-1].listed()), CellList.union(unchanged, self._cells_of(last))):
            return None
        return start


def _hit(start: Position, catalysts: Sequence[Mapping[str, Any]], outcome: Outcome) -> Hit:
    details = {"catalysts": catalysts, "outcome": outcome.as_json()}
    return Hit(key_of(start.rule, start.storage.listed()), start.storage, details)


@dataclass
class CatalystJob(FindJob):
    source: Arrangement
    catalysts: str | Arrangement | Sequence[str | Arrangement] = "block,eater-1"
    rule: str | Rule | World | None = None
    _: KW_ONLY
    most: int = 2
    generations: int = CATALYST_GENERATIONS
    recovery: int = CATALYST_RECOVERY
    all: bool = True

    def _read_options(self) -> None:
        check_range(self.most, Message("the number of catalysts"), 2)
        check_range(self.generations, Message("the number of generations"), _MOST_GENERATIONS)
        check_range(self.recovery, Message("the time to recover"), _MOST_RECOVERY)
        source, *stills = map(without_marks, in_common_world([checked_pattern(self.source), *self._given()], self.rule))
        check_searchable(source.rule)
        self._set_world(source.world)
        self._check_size(source)
        self._stills = {still.apgcode: still for still in map(_still_life, stills, range(1, len(stills) + 1))}
        shapes = tuple(_Shape.of(turned) for still in self._stills.values() for turned in orientations(still))
        side = int(max(np.ptp(shape.zone, axis=0).max() for shape in shapes)) + 2 * (self.recovery + _REST)
        memory.require(2 * BoardBatch.count * side**source.dimensions, Message("the boards of this search"))
        self._search = _Search(source, shapes, int(self.generations), int(self.recovery))

    def _given(self) -> list[Arrangement]:
        given = self.catalysts.split(",") if isinstance(self.catalysts, str) else self.catalysts
        given = [given] if isinstance(given, Arrangement) else given
        if not (isinstance(given, Sequence) and given):
            raise LifeError("the catalysts must be a list of still lifes or their names, not {}", quoted(given))
        return [load(one.strip()) if isinstance(one, str) else checked_pattern(one) for one in given]

    def _check_size(self, source: Position) -> None:
        if not source.bounds:
            raise LifeError("the reaction has no cells")
        if source.population <= _MOST_CELLS and source.bounds.is_near and max(source.bounds.size) <= _WIDEST:
            game = game_from(source.rule, engine_list(source), self.generations + self.recovery + _REST)
            if all(total <= _MOST_CELLS for total in accumulate(cells.population for cells in game)):
                return
        raise LifeError(
            "the reaction is too large: it may be {:,} cells wide, with {:,} cells in all its generations together",
            _WIDEST,
            _MOST_CELLS,
        )

    def _question(self) -> dict[str, object]:
        source = to_text(Arrangement(self._search.source.storage, world=self._world))
        stills = [still.phases[0].points.tolist() for still in self._stills.values()]
        bounds = [int(self.most), self._search.generations, self._search.recovery]
        return {"catalyst": source, "with": stills, "bounds": bounds}

    def _stages(self) -> Iterator[Stage]:
        yield Stage(self._search.singles, len(self._search.shapes))
        if self.most > 1:
            firsts = [result.details["catalysts"][0] for result in self._stored_results(stage=0)]
            yield Stage(partial(self._search.pairs, firsts), len(firsts))

    def _name_of(self, apgcode: str) -> str:
        return name_of_object(self._world.rule, apgcode) or apgcode

    def _words(self) -> tuple[Message, Message]:
        bounds = Message(
            "at most {:,} of these: {}; each is first touched by generation {:,}, is whole again within {}, and stays "
            "so for {:,}",
            self.most,
            listed(map(self._name_of, self._stills)),
            self.generations,
            counted(self.recovery, "generation"),
            _REST,
        )
        if self.most > 1:
            bounds = Message("{}; of two, the one that is touched first also works alone", bounds)
        return Message("Catalysts"), bounds

    def _description(self, details: Mapping[str, Any]) -> Message:
        names_and_times = ((self._name_of(one["apgcode"]), one["contact"]) for one in details["catalysts"])
        used = listed(Message("{} at generation {:,}", name, contact) for name, contact in names_and_times)
        outcome = Outcome(**details["outcome"])
        if not (outcome.objects and outcome.since):
            return Message("{}; {}", used, outcome.__str__())
        ash = census_text(self._world.rule, outcome.objects)
        return Message("{}; settles at generation {:,} into {}", used, outcome.since, ash)

    def _rank(self, result: Result) -> tuple[float, ...]:
        """The sooner the game ends or repeats, the better. So oscillators come first."""
        since = result.details["outcome"]["since"]
        return (np.inf if since is None else since, result.pattern.population)


def _still_life(given: Position, number: int) -> PeriodicObject:
    is_small = given.bounds and max(given.bounds.size) <= _WIDEST // 10
    still = object_of(given, 1, periodic_object) if is_small else None
    if not still or any(still.shift):
        raise LifeError("catalyst number {} is not a small still life in {}", number, given.rule)
    return still


@with_options_of(CatalystJob)
def catalyst(*arguments: Any, **options: Any) -> Findings:
    """Find the places at which one or two still lifes change a reaction and recover.

    `catalysts` holds patterns or names. The keywords are the options of `lifeplus find catalyst`.
    """
    return CatalystJob(*arguments, **options).complete()
