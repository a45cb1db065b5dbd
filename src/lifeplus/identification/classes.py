"""Deciding a pattern's class: play it twice as far each time, until it ends or its growth gives it away."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from types import EllipsisType

from lifeplus.base.budget import Budget, Limits, OverBudgetError, counting
from lifeplus.base.errors import LifeError, note
from lifeplus.base.quantities import MAX_COUNT
from lifeplus.identification import growth
from lifeplus.identification.emitters import emitter
from lifeplus.identification.purposes import shown_roles
from lifeplus.identification.report import Report
from lifeplus.identification.roles import Role
from lifeplus.identification.sawtooths import sawtooth
from lifeplus.identification.slide_guns import slide_gun
from lifeplus.identification.targets import SHORT_PERIOD, find_roles, ship_to_fire
from lifeplus.identification.wickstretchers import wickstretcher
from lifeplus.objects import (
    PeriodicObject,
    PlacedObject,
    ash_of,
    bounded_object,
    census,
    objects_in,
    periodic_object,
)
from lifeplus.objects.boards import can_be_listed, clear_of_seams, in_unbounded_space
from lifeplus.objects.limits import MOST_CELLS_IN_PHASES, can_be_split
from lifeplus.objects.marks import in_rule, living_objects
from lifeplus.position import Arrangement, Position
from lifeplus.position.placing import engine_cells
from lifeplus.position.states import population_without_marks, without_marks, without_trails
from lifeplus.simulation import Outcome, Simulation
from lifeplus.simulation.apgcodes import can_be_watched, lasting_objects, object_of, objects_last, unaffected
from lifeplus.simulation.live import LiveSimulation
from lifeplus.simulation.simulation import as_seconds
from lifeplus.world import World
from lifeplus.world.rules import Rule

METHUSELAH = 100
_KINDS = {"still": "still-life", "periodic": "oscillator", "moving": "spaceship"}
_FIRST_SAMPLE = 8  # each later sample is twice as old, so the ages below are powers of two
_AGE_TO_TRY_REPLICATION = {2: 256, 3: 32}  # by dimensions
_AGE_TO_JUDGE_FAST_GROWTH = {2: 512, 3: 32}
_AGE_TO_JUDGE_LINEAR_GROWTH = 512
_AGE_TO_LOOK_FOR_TEETH = 4096
_WORK_FOR_TEETH = 10
_WORK_FOR_A_PURPOSE = 10
_FEW_CELLS = 300
_FEW_CELLS_TO_TRACE = 2000  # more are mostly copies of a few objects, and quicker to split as a board


def identify(
    pattern: Arrangement,
    rule: str | Rule | World | None = None,
    size: str | Sequence[int | None] | None = None,
    edge: str | None = None,
    colours: int | None = None,
    *,
    seconds: float | EllipsisType | None = ...,
    ship: Arrangement | None = None,
) -> Report:
    """Say what a pattern is. By default it gives up after a fixed amount of work, the same on any machine.

    `seconds` limits the time instead, or with None lifts the limit. The roles get as much again. `ship` is fired at the
    pattern to find those; the default is the glider, where the rule has it.
    """
    limits = Limits() if seconds is ... else Limits(math.inf, as_seconds(seconds))
    start = Simulation(pattern, rule, size, edge, colours).position
    if without_marks(start) is not start:
        note("The marks were left out, and the live cells identified.")
    return classified(start, limits, ship)


def classified(start: Position, limits: Limits, ship: Arrangement | None = None) -> Report:
    """`start` is placed in its world. Under a rule with marks, its live cells are judged."""
    rule, start = without_marks(start).rule, without_trails(start)
    assert rule
    if not start.population:
        raise LifeError("there are no cells to identify")
    if ship is not None:
        ship_to_fire(start.world, ship)  # a wrong one is refused before any work is done
    try:
        with counting(limits) as budget:
            return with_ship(replace(_played(clear_of_seams(start), rule, budget), _start=start), start, ship, limits)
    except OverBudgetError as error:
        reason = str(error)
    except MemoryError:
        reason = "memory"
    return Report(rule, "unknown", False, Outcome("limit", reason=reason))


def with_ship(report: Report, start: Position, ship: Arrangement | None, limits: Limits) -> Report:
    """The same report, whose roles are those towards another ship."""
    roles = partial(find_roles, without_trails(start), report, ship, limits)
    return replace(report, _find_roles=roles) if report.proved else report


def _played(start: Position, rule: Rule, budget: Budget) -> Report:
    """`rule` is the one to report. It differs from the pattern's own only in how boundary cells are numbered."""
    simulation, samples = LiveSimulation([start]), [start]
    if (
        not start.world.space.edge
        and start.population <= _FEW_CELLS
        and population_without_marks(start)
        and (periodic := object_of(start, SHORT_PERIOD, periodic_object))
    ):
        shift = periodic.shift if any(periodic.shift) else None
        kind = next(ending for ending, own in _KINDS.items() if own == periodic.kind)
        outcome = Outcome(kind, start.generation, periodic.period, shift)
        return _ended(start, rule, outcome, periodic, _objects(start, periodic))
    age, most_cells = _FIRST_SAMPLE, max(10**7 if rule.dimensions == 3 else 10**12, 4 * start.population)
    most_cells = min(most_cells, MAX_COUNT)
    while (
        outcome := simulation.run(start.generation + age - simulation.generation, None, most_cells)
    ).reason == "generations":
        samples.append(simulation.position)
        if not start.world.space.board and (found := _growth(samples, age, budget)):
            return Report(rule, found.kind, False, outcome, found.period, found.shift, products=found.products)
        age = min(2 * age, MAX_COUNT)
    if outcome.kind == "limit":
        return Report(rule, "unknown", False, outcome)
    try:
        last = simulation.position
        if start.world.space.edge:
            return _ended_on_board(start, rule, outcome, last)
        whole = object_of(last, outcome.period, bounded_object) if outcome.period else None
        report = _ended(
            start, rule, outcome, whole, simulation.ash.objects if simulation.ash else _objects(last, whole)
        )
    except (OverBudgetError, MemoryError):
        note("The ending is proved, but time or memory ran out before its objects were named.")
        return _ended(start, rule, outcome, None, None)
    return _with_purpose(report, start, last, budget)


def _with_purpose(report: Report, start: Position, last: Position, budget: Budget) -> Report:
    shown: list[Role] = []
    if report.lifespan:
        with suppress(OverBudgetError, MemoryError), budget.sub_budget(_WORK_FOR_A_PURPOSE):
            shown.extend(shown_roles(start, report.lifespan, last))
    return replace(report, _shown=tuple(shown))


def _growth(samples: Sequence[Position], age: int, budget: Budget) -> growth.Growth | None:
    dimensions = samples[0].dimensions
    copying = age == _AGE_TO_TRY_REPLICATION[dimensions] and growth.replication(samples[0])
    found = copying or (age >= _AGE_TO_JUDGE_FAST_GROWTH[dimensions] and growth.fast_growth(samples)) or None
    if not found and age == _AGE_TO_LOOK_FOR_TEETH:
        with budget.sub_budget(_WORK_FOR_TEETH):
            found = sawtooth(samples[0])
    if not found and age >= _AGE_TO_JUDGE_LINEAR_GROWTH and growth.is_linear(samples):
        with budget.sub_budget():
            found = _linear_growth(samples[0], *samples[-2:])
    return found


def _linear_growth(start: Position, earlier: Position, now: Position) -> growth.Growth | None:
    if not (start.rule and can_be_split(start.rule)):
        return None
    return emitter(start, now) or wickstretcher(start, earlier, now) or slide_gun(start, earlier, now)


def _ended_on_board(start: Position, rule: Rule, outcome: Outcome, last: Position) -> Report:
    """The game has an apgcode only if it has the same period and shift in unbounded space."""
    period = outcome.period or 1
    objects, whole = lasting_objects(last, period), None
    if not (can_be_listed(last) and can_be_watched(last, period)):
        return _ended(start, rule, outcome, None, objects)
    if objects is None or outcome.since == start.generation:
        alone = in_unbounded_space(last)
        one = unaffected(last.world, alone, object_of(alone, period, bounded_object))
        if one and (one.periodic.period, one.periodic.shift) == (period, outcome.shift or (0,) * last.dimensions):
            whole = one.periodic
        if one and objects is None and objects_last(last, [one], period):
            objects = _objects(alone, one.periodic)
    report = _ended(start, rule, outcome, whole, objects)
    return replace(report, _needs_edges=objects is None and (can_be_split(rule) or period == 1))


def _ended(
    start: Position, rule: Rule, outcome: Outcome, whole: PeriodicObject | None, objects: Sequence[PlacedObject] | None
) -> Report:
    """`whole` is all that the game ends as, if that repeats."""
    assert outcome.since is not None
    lifespan, counts = (
        outcome.since - start.generation,
        None if objects is None else census(living_objects(objects, rule)),
    )
    if not lifespan and outcome.kind in _KINDS:
        code = in_rule(whole, rule).apgcode if whole else None
        return Report(rule, _KINDS[outcome.kind], True, outcome, outcome.period, outcome.shift, None, code, counts)
    kind = "methuselah" if lifespan >= METHUSELAH else "transient"
    return Report(rule, kind, True, outcome, lifespan=lifespan, objects=counts)


def _objects(last: Position, whole: PeriodicObject | None) -> Sequence[PlacedObject] | None:
    """None unless every cell is accounted for. What repeats beyond the limits of ash counts as one object."""
    as_one = [PlacedObject(whole, (0,) * last.dimensions)] if whole else None
    if as_one and last.population <= _FEW_CELLS_TO_TRACE and as_one[0].periodic.size <= MOST_CELLS_IN_PHASES:
        return objects_in(as_one[0])
    if not can_be_split(last.world.rule):
        return as_one
    if not can_be_listed(last):
        return None
    ash = ash_of(last.world, engine_cells(last))
    return ash.objects if ash else as_one
