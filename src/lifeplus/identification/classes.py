"""Deciding a pattern's class: play it twice as far each time, until it ends or its growth gives it away."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from lifeplus.base.defaults import IDENTIFY_SECONDS
from lifeplus.base.errors import FormatError, LifeError
from lifeplus.base.quantities import MAX_COUNT
from lifeplus.identification import growth
from lifeplus.identification.budget import Budget, OutOfTimeError
from lifeplus.identification.emitters import emitter
from lifeplus.identification.report import Report
from lifeplus.identification.targets import MOST_WORK, SHORT_PERIOD, find_roles, ship_to_fire, short_period_object
from lifeplus.objects import PeriodicObject, periodic_object, split
from lifeplus.objects.splitting import BRIEF_PERIOD, MAX_CELLS, MIDDLING_PERIOD, PERIODS
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import engine_cells
from lifeplus.universe import Outcome, Universe
from lifeplus.universe.universe import as_seconds
from lifeplus.world import World
from lifeplus.world.rules import Rule

METHUSELAH = 100
_KINDS = {"still": "still-life", "periodic": "oscillator", "moving": "spaceship"}
_FIRST_SAMPLE = 8  # each later sample is twice as old, so the ages below are powers of two
_AGE_TO_TRY_REPLICATION = {2: 256, 3: 32}  # by dimensions
_AGE_TO_JUDGE_FAST_GROWTH = {2: 512, 3: 32}
_AGE_TO_JUDGE_LINEAR_GROWTH = 512
_SECONDS_TO_RECUR = 5
_FEW_CELLS = 300


def identify(
    pattern: Pattern,
    rule: str | Rule | World | None = None,
    size: str | Sequence[int | None] | None = None,
    edge: str | None = None,
    colours: int | None = None,
    *,
    seconds: float | None = IDENTIFY_SECONDS,
    ship: Pattern | None = None,
) -> Report:
    """Say what a pattern is, in about `seconds` at most; its roles get as long again.

    `ship` is fired at it to find those. The default is the glider, where the rule has it.
    """
    budget = Budget(as_seconds(seconds))
    return classified(Universe(pattern, rule, size, edge, colours).pattern, budget, ship)


def classified(start: Pattern, budget: Budget, ship: Pattern | None = None) -> Report:
    """`start` is placed in its world."""
    assert start.world
    if not start.population:
        raise LifeError("there are no cells to identify")
    if ship is not None:
        ship_to_fire(start.world, ship)  # a wrong one is refused before any work is done
    with suppress(OutOfTimeError, MemoryError):
        return with_ship(_played(start, budget), start, ship, budget)
    reason = "interrupted" if budget.cancelled.is_set() else "memory" if budget.lasts() else "seconds"
    return Report(start.world.rule, "unknown", False, Outcome("limit", reason=reason))


def with_ship(report: Report, start: Pattern, ship: Pattern | None, budget: Budget) -> Report:
    """The same report, whose roles are those towards another ship."""
    return replace(report, _find_roles=partial(find_roles, start, report, ship, budget)) if report.proved else report


def _played(start: Pattern, budget: Budget) -> Report:
    assert start.world
    rule, universe, samples = start.world.rule, Universe(start), [start]
    if (
        not start.world.space.edge
        and start.population <= _FEW_CELLS
        and (periodic := short_period_object(start, SHORT_PERIOD))
    ):
        shift = periodic.shift if any(periodic.shift) else None
        kind = next(ending for ending, own in _KINDS.items() if own == periodic.kind)
        return _ended(start, start, Outcome(kind, start.generation, periodic.period, shift), periodic)
    age, most_cells = _FIRST_SAMPLE, max(10**7 if rule.dimensions == 3 else 10**12, 4 * start.population)
    most_cells = min(most_cells, MAX_COUNT)
    while (outcome := budget.run(universe, start.generation + age, most_cells)).reason == "generations":
        samples.append(universe.pattern)
        if not start.world.space.board and (found := _growth(samples, age, budget)):
            return Report(rule, found.kind, False, outcome, found.period, found.shift, products=found.products)
        budget.check()
        age = min(2 * age, MAX_COUNT)
    if outcome.kind == "limit":
        return Report(rule, "unknown", False, outcome)
    return _ended(start, universe.pattern, outcome, None)


def _growth(samples: Sequence[Pattern], age: int, budget: Budget) -> growth.Growth | None:
    dimensions = samples[0].dimensions
    copying = age == _AGE_TO_TRY_REPLICATION[dimensions] and growth.replication(samples[0], budget)
    found = copying or (age >= _AGE_TO_JUDGE_FAST_GROWTH[dimensions] and growth.fast_growth(samples)) or None
    if found or age < _AGE_TO_JUDGE_LINEAR_GROWTH or not growth.is_linear(samples):
        return found
    with suppress(OutOfTimeError):
        return emitter(samples[0], samples[-1], budget.part())
    return None


def _ended(start: Pattern, last: Pattern, outcome: Outcome, periodic: PeriodicObject | None) -> Report:
    assert start.world
    assert outcome.since is not None
    world, lifespan = start.world, outcome.since - start.generation
    whole = not lifespan and outcome.kind in _KINDS
    if whole and not periodic and not world.space.edge:
        periodic = short_period_object(start, outcome.period or 1)
    objects = _census(last, outcome, periodic)
    if whole:
        code = periodic.apgcode if periodic else None
        return Report(
            world.rule, _KINDS[outcome.kind], True, outcome, outcome.period, outcome.shift, None, code, objects
        )
    kind = "methuselah" if lifespan >= METHUSELAH else "transient"
    return Report(world.rule, kind, True, outcome, lifespan=lifespan, objects=objects)


def _census(last: Pattern, outcome: Outcome, whole: PeriodicObject | None) -> dict[str, int] | None:
    """None unless every cell is accounted for. What has too long a period to be split counts as one object."""
    assert last.world
    if last.population > MAX_CELLS or (last.bounds and not last.bounds.is_near):
        return None
    periods = (whole.period if whole.period <= MIDDLING_PERIOD else BRIEF_PERIOD,) if whole else PERIODS
    parts = split(last.world, engine_cells(last), periods)
    if not parts.rest.population:
        return parts.census
    if whole:
        return {whole.apgcode: 1}
    fits = outcome.period and parts.rest.population * outcome.period <= MOST_WORK and not last.world.space.edge
    rest = periodic_object(last.world.rule, parts.rest.listed(), outcome.period or 0) if fits else None
    return parts.census | {rest.apgcode: 1} if rest else None


def apgcode_of(pattern: Pattern) -> str:
    """Of the pattern alone in unbounded space."""
    start = Universe(pattern, size="unbounded").pattern
    outcome = Universe(start).run(seconds=_SECONDS_TO_RECUR, max_population=20 * (start.population + 100))
    periodic = outcome.since == start.generation and outcome.period and short_period_object(start, outcome.period)
    if not periodic:
        raise FormatError(
            "only still lifes, oscillators and spaceships have apgcodes, and this was not found to be one"
        )
    return periodic.apgcode
