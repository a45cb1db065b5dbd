"""`lifeplus run`."""

import math
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from time import perf_counter

from lifeplus import formats
from lifeplus.base import clock
from lifeplus.base.defaults import DEFAULT_LIMIT, RUN_POPULATION, RUN_SECONDS
from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import MAX_COUNT
from lifeplus.cli import reports
from lifeplus.cli.endless import EndlessWatch
from lifeplus.cli.exits import EXHAUSTED, INTERRUPTED, failed
from lifeplus.cli.layout import labelled
from lifeplus.cli.progress import progress_shown
from lifeplus.position import without_marks
from lifeplus.simulation import Outcome
from lifeplus.sources import Source
from lifeplus.universe import Step, Universe

_ROOM_TO_GROW = 4  # The population may grow to so many times its start, if that is above the default limit.
_MOST_CELLS_WATCHED = 20_000  # A larger start is not watched for endless growth.


@dataclass(frozen=True)
class RunLimits:
    """A run either steps exactly so many `generations`, or looks for the game's end within the other limits."""

    generations: int | None
    limit: int | None
    seconds: float | None
    max_population: int | None

    def __post_init__(self) -> None:
        if self.generations is not None and (self.limit, self.seconds, self.max_population) != (None, None, None):
            raise LifeError(
                "-g steps an exact number of generations, so it takes no --limit, --seconds or --max-population"
            )
        if self.seconds is not None and not self.seconds >= 0:
            raise LifeError("--seconds must be 0 or more, not {:g}", self.seconds)

    def with_defaults(self, population: int, timed: bool) -> "RunLimits":
        limits = self
        if self.generations is None and self.limit is None and self.seconds is None:
            limits = replace(limits, limit=DEFAULT_LIMIT, seconds=RUN_SECONDS if timed else None)
        if self.generations is None and self.max_population is None:
            limits = replace(limits, max_population=max(RUN_POPULATION, min(_ROOM_TO_GROW * population, MAX_COUNT)))
        return limits


@dataclass(frozen=True)
class DisplayOptions:
    trace: bool
    watch: bool
    fps: float | None
    json: bool
    hides_marks: bool
    """Whether the marks are played only for the sake of the file to be saved, and are left out of all that is shown."""

    def __post_init__(self) -> None:
        if self.watch and (self.trace or self.json):
            raise LifeError("--watch draws on the terminal, so it cannot go with --trace or --json")
        if self.fps is not None and not self.fps >= 0.01:
            raise LifeError("--fps must be 0.01 or more, not {:g}", self.fps)


def show_cells(source: Source, generations: int) -> None:
    from lifeplus.cli.showing import CellPrinter

    universe = Universe(source.pattern)
    print(reports.opening(source), flush=True)
    if generations:
        _play_at_once(universe, RunLimits(generations, None, None, None), None)
        print(reports.present(universe))
    CellPrinter().print_any(universe.position)


def play(universe: Universe, source: Source, limits: RunLimits, display: DisplayOptions, output: str | None) -> int:
    """Play, report and save, even after Ctrl-C or when memory is full. Return the exit status."""
    if output is not None:
        formats.check_destination(output, universe.rule.dimensions)
    is_animated = display.watch and sys.stdout.isatty()
    may_stop_early = limits == RunLimits(None, None, None, None) and not is_animated
    is_watched = may_stop_early and not universe.space.board and universe.population <= _MOST_CELLS_WATCHED
    watch = EndlessWatch(universe.position) if is_watched else None
    limits = limits.with_defaults(universe.population, timed=not is_animated)
    viewer = _viewer(universe, display)
    if display.hides_marks:
        source = source._replace(pattern=without_marks(source.pattern))
    if not display.json:
        print(reports.opening(source), flush=True)
    started = perf_counter()
    try:
        with viewer as show:
            outcome = (
                _play_step_by_step(universe, limits, watch, show, display.hides_marks)
                if show
                else _play_at_once(universe, limits, watch)
            )
    except KeyboardInterrupt:
        outcome = Outcome("limit", reason="interrupted")
    except MemoryError:
        outcome = Outcome("limit", reason="memory")
    seconds = perf_counter() - started
    reason = outcome.reason if outcome else None
    try:
        if output is not None:
            universe.pattern.save(output)
    finally:
        now = without_marks(universe.position) if display.hides_marks else universe
        result = reports.Result(now, outcome, watch.found if watch else None, universe.engine, seconds)
        _print_result(result, source, display)
    if output is not None and not display.json:
        print(labelled("Saved", output))
    if reason == "memory":
        cause = Message("the pattern outgrew the memory limit at generation {:,}; see --memory", universe.generation)
        return failed(cause, EXHAUSTED)
    return INTERRUPTED if reason == "interrupted" else 0


def _print_result(result: reports.Result, source: Source, display: DisplayOptions) -> None:
    if display.json:
        print(reports.result_json(result, source))
        return
    print(*reports.ending_lines(result), sep="\n", flush=True)
    if sys.stdout.isatty() and not (display.trace or display.watch) and (position := result.small_position):
        from lifeplus.cli.showing import CellPrinter

        CellPrinter().print_if_small(position)
    print(*reports.closing_lines(result), sep="\n")


def _viewer(universe: Universe, display: DisplayOptions) -> AbstractContextManager[Callable[[Step], None] | None]:
    """Return a context that gives the function to show each generation with, or None if they are not shown."""
    if display.watch:
        from lifeplus.cli.watching import Animation

        return Animation(universe.position, display.fps).running()
    if not display.trace:
        return nullcontext()
    if display.json:
        return nullcontext(reports.print_step_json)
    from lifeplus.cli.showing import CellPrinter

    first, printer = universe.generation, CellPrinter() if sys.stdout.isatty() else None

    def print_step(step: Step) -> None:
        reports.print_step(first, step)
        if printer:
            printer.print_if_small(step.position)

    return nullcontext(print_step)


def _play_at_once(universe: Universe, limits: RunLimits, watch: EndlessWatch | None) -> Outcome | None:
    with progress_shown(lambda: universe.progress, limits.limit if limits.generations is None else limits.generations):
        if limits.generations is not None:
            universe.step(limits.generations)
            return None
        if watch:
            return _play_watching_growth(universe, watch, limits.max_population)
        return universe.run(limits.limit, limits.seconds, limits.max_population)


def _play_watching_growth(universe: Universe, watch: EndlessWatch, max_population: int | None) -> Outcome:
    """Play within the default limits, and pause at each generation that the watch asks for."""
    last, deadline = universe.generation + DEFAULT_LIMIT, clock.now() + RUN_SECONDS
    while not watch.found:
        goal = min(watch.due or last, last)
        outcome = universe.run(goal - universe.generation, max(deadline - clock.now(), 0), max_population)
        if outcome.kind != "limit":
            universe.return_to_ending()
        if outcome.reason != "generations" or goal == last:
            return outcome
        watch.look(universe.position)
    return Outcome("limit", reason="growth")


def _play_step_by_step(
    universe: Universe, limits: RunLimits, watch: EndlessWatch | None, show: Callable[[Step], None], hides_marks: bool
) -> Outcome | None:
    last = None if limits.limit is None else universe.generation + limits.limit
    deadline = perf_counter() + (math.inf if limits.seconds is None else limits.seconds)
    for step in universe.trace(limits.generations):
        show(replace(step, position=without_marks(step.position)) if hides_marks else step)
        if limits.generations is None:
            outcome = universe.run(limit=0, max_population=limits.max_population)
            if outcome.reason != "generations" or step.generation == last:
                return outcome
            if watch and step.generation == watch.due:
                watch.look(step.position)
            if watch and watch.found:
                return Outcome("limit", reason="growth")
            if perf_counter() >= deadline:
                return Outcome("limit", reason="seconds")
    return None
