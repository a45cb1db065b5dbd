"""A position evolving under its rule. `Universe` is its public face."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from numbers import Real
from typing import Any, Self

from lifeplus.base import clock
from lifeplus.base.box import Box
from lifeplus.base.defaults import DEFAULT_LIMIT
from lifeplus.base.errors import LifeError, MemoryLimitError, Message, RuleError, except_in_lab, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.engines import ENGINES, Integers, Sparse, small_patterns
from lifeplus.engines.auto.driver import AutoDriver
from lifeplus.engines.driver import Driver, Snapshot
from lifeplus.engines.jit.threads import thread_count
from lifeplus.position import Arrangement, Position, checked_pattern, engine_cells, pattern_cells, placed_in
from lifeplus.simulation import small_games
from lifeplus.simulation.cycle_detection import CycleDetector, LiveCellDetector
from lifeplus.simulation.outcome import Outcome
from lifeplus.simulation.walls import WallBirths, wall_births
from lifeplus.storage import Cells
from lifeplus.world import NO_CHOICE, Rule, Space, World, WorldChoice

_WORTH_JUMPING = 1000  # generations; a longer step is a jump, if the game is known to repeat
WORTH_WATCHING = 100_000  # generations; during a longer step, the game is watched for a repeat
_GENERATIONS = Message("the number of generations")
SECONDS_PER_WATCH = 0.1
_SECONDS_BETWEEN_COUNTS = 0.25  # a fractal's population can be small at every stop, and huge between them


class Simulation:
    """Steps a game and watches for its ending. The docstring of `Universe` describes the arguments."""

    def __init__(
        self,
        pattern: Arrangement,
        rule: str | Rule | World | None = None,
        size: str | Sequence[int | None] | None = None,
        edge: str | None = None,
        colours: int | None = None,
        engine: str = "auto",
        threads: int | None = None,
        *,
        clip: bool = False,
    ) -> None:
        self._choice = engine, threads
        self._begin(placed_in(checked_pattern(pattern), WorldChoice.from_keywords(rule, size, edge, colours), clip))

    def _begin(self, pattern: Position) -> None:
        start = Snapshot.of(pattern)
        self._driver = _driver_for(pattern.world, start, *self._choice)
        self._start = self._position = pattern
        self._watch_from(start)

    def _watch_from(self, start: Snapshot, earlier: Sequence[Snapshot] = ()) -> None:
        """A rule with marks needs two detectors. Endings ignore marks, but `step` can jump only if the marks repeat."""
        self._repeats = CycleDetector(self.world, start, earlier)
        has_marks = self.rule.unmarked is not self.rule
        self._live_cells = LiveCellDetector(self.world, start, earlier) if has_marks else None

    @property
    def _judge(self) -> CycleDetector:
        """The detector that says how the game ends."""
        return self._live_cells or self._repeats

    def copy(self) -> Self:
        """Return an independent copy, which knows as much of the game's past as this one does."""
        return copy(self)

    def __getstate__(self) -> dict[str, object]:
        """An engine holds memory addresses, so only its name and the cells are pickled."""
        detectors = {"_repeats": copy(self._repeats), "_live_cells": copy(self._live_cells)}
        return vars(self) | detectors | {"_position": self.position, "_driver": self.engine}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._driver = _driver_for(self.world, Snapshot.of(self._position), *self._choice)
        self._driver.engine_name = state["_driver"]

    @property
    def world(self) -> World:
        return self._start.world

    @property
    def rule(self) -> Rule:
        return self.world.rule

    @property
    def space(self) -> Space:
        return self.world.space

    @property
    def engine(self) -> str:
        """The name of the engine that last did any work."""
        return self._driver.engine_name

    @property
    def generation(self) -> int:
        return self._driver.generation

    @property
    def progress(self) -> int:
        """Roughly the generation that the work has reached, even within one long jump. Any thread may read it."""
        return self._driver.engine.progress

    @property
    def population(self) -> int:
        return self._driver.now().cells.population

    @property
    def populations(self) -> dict[int, int]:
        """The number of cells in each of the rule's colours or states."""
        if self.rule.top_state == 1:
            return {1: self.population}
        return dict.fromkeys(range(1, self.rule.top_state + 1), 0) | self._driver.now().cells.state_counts()

    @property
    def bounds(self) -> Box | None:
        return self._driver.now().cells.bounds

    @property
    def position(self) -> Position:
        if self._position.generation != self.generation:
            cells = pattern_cells(self._driver.now().cells.detached(), self.rule)
            self._position = replace(self._start, storage=cells, generation=self.generation)
        return self._position

    def step(self, generations: int = 1) -> None:
        goal = self.generation + whole_number(generations, _GENERATIONS)
        if self._choice[0] == "auto" and self.generation == self._start.generation < goal:
            self._take_short_cut(goal)
        try:
            while self.generation < goal:
                self._approach(goal)
        except MemoryLimitError as error:
            raise MemoryLimitError("stopped at generation {:,}: {}", self.generation, error) from None

    def _take_short_cut(self, goal: int) -> None:
        """A new game may be small enough to reach the goal before `auto` could have chosen an engine."""
        cells, taken = small_patterns.stepped_while_small(self.world, self._driver.now().cells, goal - self.generation)
        if taken:
            self._restart_at(Snapshot(self.generation + taken, cells))
            self._driver.engine_name = Integers.name

    def _approach(self, goal: int) -> None:
        """Step for a fraction of a second. If the game is known to repeat, jump straight to a far goal."""
        distance, ending = goal - self.generation, self._repeats.ending
        if ending and ending.outcome.kind != "settled" and goal > ending.stop.generation and distance > _WORTH_JUMPING:
            self._restart_at(ending.at(goal, self._driver))
        elif not ending and distance > WORTH_WATCHING and self._driver.gains_from_repeats:
            self._play_to_ending(self._repeats, goal, clock.now() + SECONDS_PER_WATCH, None)
        else:
            self._driver.advance(distance)

    def _restart_at(self, snapshot: Snapshot) -> None:
        if snapshot.generation != self.generation:
            self._driver = self._driver.restarted(snapshot)

    def run(
        self, limit: int | None = DEFAULT_LIMIT, seconds: float | None = None, max_population: int | None = None
    ) -> Outcome:
        """Play until the game ends, for at most `limit` more generations.

        It stops at generation `since + period`, or `since` if extinct or settled, unless it was already past that.
        Under a rule with marks only the live cells are judged.
        With a limit of 0 it only asks whether the game has died or repeated, which is quick.
        """
        start, judge = self.generation, self._judge
        last = None if limit is None else start + whole_number(limit, Message("the limit"))
        deadline = clock.now() + as_seconds(seconds)
        if max_population is not None:
            max_population = whole_number(max_population, Message("the population limit"))
        try:
            with self._as_small_game(last, seconds, max_population):
                reason = None if judge.ending else self._play_to_ending(judge, last, deadline, max_population)
            if reason == "generations":
                judge.ending = judge.last_look(self._driver, tries_settling=limit != 0)
            if not (ending := judge.ending):
                return Outcome("limit", reason=reason)
            stop = ending.stop.generation
            if last is not None and stop > last:
                self._driver.step_to(last)
                return Outcome("limit", reason="generations")
            if self.generation != max(start, stop):
                self._restart_at(ending.at(max(start, stop), self._driver))
        except MemoryError:
            return Outcome("limit", reason="memory")
        return ending.outcome

    def return_to_ending(self) -> None:
        """Go back to where the game stops, if an earlier `run` went past that before the ending was found."""
        if ending := self._judge.ending:
            self._restart_at(ending.at(ending.stop.generation, self._driver))

    @contextmanager
    def _as_small_game(self, last: int | None, seconds: float | None, max_population: int | None) -> Iterator[None]:
        """Wrap a search for the ending. If this is a new small game, the compiled code may find the ending first.

        The search within the block is timed, since that time decides when the compiled code is worth loading.
        """
        limits_allow = seconds != 0 and (max_population is None or max_population >= small_games.MOST_POPULATION)
        is_new = not self._judge.ending and self.generation == self._start.generation != last
        is_small = limits_allow and is_new and small_games.is_small(self.world, self._driver.now())
        if is_small and (ending := small_games.ending_of(self.world, self._driver.now())):
            self._judge.ending = ending if last is None or ending.stop.generation <= last else None
        started = clock.now()
        yield
        if is_small:
            small_games.played_slowly(clock.now() - started)

    def _play_to_ending(
        self, detector: CycleDetector, last: int | None, deadline: float, max_population: int | None
    ) -> str | None:
        """Step until the ending is known, or else return which limit was reached."""
        looked_at = None
        while True:
            detector.ending = detector.look(self._driver)
            if detector.ending:
                return None
            if max_population is not None and self.population > max_population:
                if looked_at is not None:
                    self._restart_at(detector.first_above(self._driver, max_population, looked_at))
                return "population"
            if self.generation == last:
                return "generations"
            looked_at = self.generation
            goal = detector.next_stop(looked_at)
            goal = goal if last is None else min(goal, last)
            overdue = clock.now() + _SECONDS_BETWEEN_COUNTS
            while self.generation < goal:
                if clock.now() >= deadline:
                    return "seconds"
                self._driver.advance(goal - self.generation)
                if max_population is not None and clock.now() > overdue and self.population > max_population:
                    break

    def wall_births(self) -> WallBirths:
        """Return the next step's imaginary births, and the cells that they will be reflected to."""
        if not self.space.has_walls:
            raise LifeError("imaginary births need walls that absorb or reflect")
        return wall_births(self.world, self._driver.now().cells)


def advanced(start: Arrangement, generations: int) -> Position:
    """Return the position that many generations later."""
    return position_after(placed_in(checked_pattern(start), NO_CHOICE), generations)


def position_after(start: Position, generations: int) -> Position:
    """Like `advanced`, for a position that `placed_in` has already checked.

    A short run of a small pattern needs no simulation.
    """
    generations = whole_number(generations, _GENERATIONS)
    cells, taken = small_patterns.stepped_while_small(start.world, engine_cells(start), generations)
    if taken:
        start = Position.of(start, storage=pattern_cells(cells, start.rule), generation=start.generation + taken)
        if taken == generations:
            return start
    simulation = Simulation(start)
    simulation.step(generations - taken)
    return simulation.position


def each_generation(start: Position, count: int) -> Iterator[tuple[int, Cells]]:
    """Yield each of the next `count` generations as its age and its cells, as `recurrences` takes them."""
    simulation = Simulation(start)
    for age in range(1, count + 1):
        simulation.step()
        yield age, simulation.position.storage


def check_playable(world: World) -> None:
    if world.rule.stepping.fills_space and not world.space.board:
        example = except_in_lab(Message("such as --size 200x200"), Message("such as 200x200 on the Rule tab"))
        raise RuleError("the rule {} gives birth in empty space, so it needs a board, {}", world.rule, example)


def _driver_for(world: World, start: Snapshot, engine: str, threads: int | None) -> Driver:
    threads = thread_count(threads)
    if not isinstance(engine, str) or engine not in ("auto", *ENGINES):
        raise LifeError("the engine must be one of auto, {}, not {}", ", ".join(ENGINES), quoted(engine))
    check_playable(world)
    if engine == "auto":
        if all(one.refusal(world) for one in ENGINES.values()):
            raise LifeError("no engine can play {}: {}", world, Sparse.refusal(world))
        return AutoDriver(world, start, threads)
    if refusal := ENGINES[engine].refusal(world):
        raise LifeError("the {} engine cannot play {}: {}", engine, world, refusal)
    return Driver(world, start, threads, ENGINES[engine])


def as_seconds(seconds: float | None) -> float:
    if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
        raise LifeError("the time limit must be a number of seconds, 0 or more, not {}", quoted(seconds))
    return math.inf if seconds is None or seconds > sys.float_info.max else seconds
