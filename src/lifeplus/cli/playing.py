"""`lifeplus run`."""

import math
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from time import perf_counter

from lifeplus import formats
from lifeplus.base.defaults import DEFAULT_LIMIT, RUN_POPULATION, RUN_SECONDS
from lifeplus.base.errors import LifeError
from lifeplus.base.quantities import MAX_COUNT, parse_count
from lifeplus.cli import reports
from lifeplus.cli.exits import EXHAUSTED, INTERRUPTED, failed
from lifeplus.cli.progress import progress_shown
from lifeplus.simulation import Outcome
from lifeplus.sources import Source
from lifeplus.universe import Step, Universe

_ROOM_TO_GROW = 4  # times the starting population, where that is above the default


@dataclass(frozen=True)
class Budget:
    """Either so many `generations` exactly, or limits on looking for the end."""

    generations: int | None
    limit: int | None
    seconds: float | None
    max_population: int | None

    @classmethod
    def of(cls, generations: str | None, limit: str | None, seconds: float | None, population: str | None) -> "Budget":
        if generations is not None and (limit, seconds, population) != (None, None, None):
            raise LifeError(
                "-g steps an exact number of generations, so it takes no --limit, --seconds or --max-population"
            )
        if seconds is not None and not seconds >= 0:
            raise LifeError(f"--seconds must be 0 or more, not {seconds:g}")
        return cls(_count(generations, "-g"), _count(limit, "--limit"), seconds, _count(population, "--max-population"))

    def with_defaults(self, population: int, timed: bool) -> "Budget":
        if self.generations is not None:
            return self
        budget = self
        if self.limit is None and self.seconds is None:
            budget = replace(budget, limit=DEFAULT_LIMIT, seconds=RUN_SECONDS if timed else None)
        if self.max_population is None:
            budget = replace(budget, max_population=max(RUN_POPULATION, min(_ROOM_TO_GROW * population, MAX_COUNT)))
        return budget


def _count(text: str | None, name: str) -> int | None:
    return None if text is None else parse_count(text, name)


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
            raise LifeError(f"--fps must be 0.01 or more, not {self.fps:g}")


def play(universe: Universe, source: Source, budget: Budget, showing: DisplayOptions, output: str | None) -> int:
    """Play, report and save; after Ctrl-C or a full memory too. Returns the exit status."""
    if output is not None:
        formats.check_destination(output, universe.rule.dimensions)
    budget = budget.with_defaults(universe.population, timed=not (showing.watch and sys.stdout.isatty()))
    viewer = _viewer(universe, showing)
    if not showing.json:
        print(reports.opening(universe, source), flush=True)
    started = perf_counter()
    try:
        with viewer as show:
            outcome = _play_singly(universe, budget, show) if show else _play_at_once(universe, budget)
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
            if showing.json
            else reports.result(universe, outcome, seconds)
        )
    if output is not None and not showing.json:
        print(reports.line("Saved", output))
    if reason == "memory":
        when = f"at generation {universe.generation:,}"
        return failed(f"the pattern outgrew the memory limit {when}; see --memory", EXHAUSTED)
    return INTERRUPTED if reason == "interrupted" else 0


def _viewer(universe: Universe, showing: DisplayOptions) -> AbstractContextManager[Callable[[Step], None] | None]:
    if showing.watch:
        from lifeplus.cli.watching import Animation

        return Animation(universe.position, showing.fps)
    if showing.trace:
        return nullcontext(reports.print_step_json if showing.json else reports.Record().print_step)
    return nullcontext()


def _play_at_once(universe: Universe, budget: Budget) -> Outcome | None:
    with progress_shown(lambda: universe.progress, budget.limit if budget.generations is None else budget.generations):
        if budget.generations is None:
            return universe.run(budget.limit, budget.seconds, budget.max_population)
        universe.step(budget.generations)
    return None


def _play_singly(universe: Universe, budget: Budget, show: Callable[[Step], None]) -> Outcome | None:
    last = None if budget.limit is None else universe.generation + budget.limit
    deadline = perf_counter() + (math.inf if budget.seconds is None else budget.seconds)
    for step in universe.trace(budget.generations):
        show(step)
        if budget.generations is None:
            outcome = universe.run(limit=0, max_population=budget.max_population)
            if outcome.reason != "generations" or step.generation == last:
                return outcome
            if perf_counter() >= deadline:
                return Outcome("limit", reason="seconds")
    return None
