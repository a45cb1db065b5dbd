"""`lifeplus run`."""

import math
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter

from lifeplus import formats
from lifeplus.base.defaults import DEFAULT_LIMIT, RUN_POPULATION, RUN_SECONDS
from lifeplus.base.errors import LifeError
from lifeplus.base.quantities import MAX_COUNT
from lifeplus.cli import reports
from lifeplus.cli.exits import EXHAUSTED, INTERRUPTED, failed
from lifeplus.cli.layout import labelled
from lifeplus.cli.progress import progress_shown
from lifeplus.simulation import Outcome
from lifeplus.sources import Source
from lifeplus.universe import Step, Universe

_ROOM_TO_GROW = 4  # The population may grow to so many times its start, if that is above the default limit.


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

    def __post_init__(self) -> None:
        if self.watch and (self.trace or self.json):
            raise LifeError("--watch draws on the terminal, so it cannot go with --trace or --json")
        if self.fps is not None and not self.fps >= 0.01:
            raise LifeError("--fps must be 0.01 or more, not {:g}", self.fps)


def play(universe: Universe, source: Source, limits: RunLimits, display: DisplayOptions, output: str | None) -> int:
    """Play, report and save, even after Ctrl-C or when memory is full. Return the exit status."""
    if output is not None:
        formats.check_destination(output, universe.rule.dimensions)
    limits = limits.with_defaults(universe.population, timed=not (display.watch and sys.stdout.isatty()))
    viewer = _viewer(universe, display)
    if not display.json:
        print(reports.opening(source), flush=True)
    started = perf_counter()
    try:
        with viewer as show:
            outcome = _play_step_by_step(universe, limits, show) if show else _play_at_once(universe, limits)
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
        print(
            reports.result_json(universe, source, outcome, seconds)
            if display.json
            else reports.result(universe, outcome, seconds)
        )
    if output is not None and not display.json:
        print(labelled("Saved", output))
    if reason == "memory":
        when = f"at generation {universe.generation:,}"
        return failed(f"the pattern outgrew the memory limit {when}; see --memory", EXHAUSTED)
    return INTERRUPTED if reason == "interrupted" else 0


def _viewer(universe: Universe, display: DisplayOptions) -> AbstractContextManager[Callable[[Step], None] | None]:
    """Return a context that gives the function to show each generation with, or None if they are not shown."""
    if display.watch:
        from lifeplus.cli.watching import Animation

        return Animation(universe.position, display.fps).running()
    if display.trace:
        return nullcontext(
            reports.print_step_json if display.json else partial(reports.print_step, universe.generation)
        )
    return nullcontext()


def _play_at_once(universe: Universe, limits: RunLimits) -> Outcome | None:
    with progress_shown(lambda: universe.progress, limits.limit if limits.generations is None else limits.generations):
        if limits.generations is None:
            return universe.run(limits.limit, limits.seconds, limits.max_population)
        universe.step(limits.generations)
    return None


def _play_step_by_step(universe: Universe, limits: RunLimits, show: Callable[[Step], None]) -> Outcome | None:
    last = None if limits.limit is None else universe.generation + limits.limit
    deadline = perf_counter() + (math.inf if limits.seconds is None else limits.seconds)
    for step in universe.trace(limits.generations):
        show(step)
        if limits.generations is None:
            outcome = universe.run(limit=0, max_population=limits.max_population)
            if outcome.reason != "generations" or step.generation == last:
                return outcome
            if perf_counter() >= deadline:
                return Outcome("limit", reason="seconds")
    return None
