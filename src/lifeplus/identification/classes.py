"""Deciding a pattern's class: play it twice as far each time, until it ends or its growth gives it away."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from types import EllipsisType

from lifeplus.analysis.collisions.rewinding import separate_objects
from lifeplus.analysis.growth import GrowthWatch
from lifeplus.base.budget import Budget, Limits, OverBudgetError, counting
from lifeplus.base.errors import LifeError, note
from lifeplus.base.quantities import MAX_COUNT
from lifeplus.identification.finding_roles import SHORT_PERIOD, ship_to_fire, shown_roles
from lifeplus.identification.long_periods import far_ending
from lifeplus.identification.report import Report, fate_of
from lifeplus.identification.roles import Role
from lifeplus.identification.syntheses import Fate, Synthesis
from lifeplus.objects import (
    PeriodicObject,
    PlacedObject,
    ash_of,
    bounded_object,
    can_be_listed,
    census,
    clear_of_seams,
    in_unbounded_space,
    living_objects,
    objects_in,
    periodic_object,
)
from lifeplus.objects.limits import MOST_CELLS_IN_PHASES, can_be_split
from lifeplus.position import (
    Arrangement,
    Position,
    engine_cells,
    population_without_marks,
    with_engine_cells,
    without_marks,
    without_trails,
)
from lifeplus.simulation import Outcome, Simulation
from lifeplus.simulation.apgcodes import can_be_watched, lasting_objects, object_of, objects_last, unaffected
from lifeplus.simulation.live import LiveSimulation
from lifeplus.simulation.simulation import as_seconds
from lifeplus.world import Rule, World

_LEAST_METHUSELAH = 100  # generations
_KINDS = {"still": "still-life", "periodic": "oscillator", "moving": "spaceship"}
_WORK_FOR_A_PURPOSE, _WORK_FOR_A_LONG_PERIOD = 10, 15
_WORK_BEFORE_LEAPING = 1  # most patterns are known by then, and never pay for the search for a long period
_FEW_CELLS = 300  # a pattern this small is first tried as one object
_FEW_CELLS_TO_TRACE = 2000  # more cells are mostly copies of a few objects, which `ash_of` splits quicker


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

    `seconds` limits the time instead, or with None lifts the limit. Finding the roles has as large a limit of its own.
    `ship` is fired at the pattern to find the roles. By default that is the glider, if the rule has it.
    """
    limits = Limits() if seconds is ... else Limits(math.inf, as_seconds(seconds))
    start = Simulation(pattern, rule, size, edge, colours).position
    if without_marks(start) is not start:
        note("The marks were left out, and the live cells identified.")
    return classified(start, limits, ship)


def synthesis(pattern: Arrangement, rule: str | Rule | World | None = None) -> Synthesis:
    """Describe a pattern of ships that have not met, and of any still lifes and oscillators in their way.

    The pattern is taken off its board, if it has one, and its marks are left out.
    """
    start = in_unbounded_space(without_marks(Simulation(pattern, rule).position))
    found = Synthesis(start, separate_objects(start).objects, partial(_fate_of, start))
    if not found.cost:
        raise LifeError("a synthesis needs a ship, and the pattern has none in {}", start.rule)
    return found


def _fate_of(start: Position) -> Fate:
    return fate_of(classified(start, Limits()))


def classified(start: Position, limits: Limits, ship: Arrangement | None = None) -> Report:
    """Identify a position. Under a rule with marks, only its live cells are judged."""
    rule, start = without_marks(start).rule, without_trails(start)
    if not start.population:
        raise LifeError("there are no cells to identify")
    if ship is not None:
        ship_to_fire(start.world, ship)  # a wrong ship is refused before any work is done
    try:
        with counting(limits) as budget:
            return replace(_played(clear_of_seams(start), rule, budget), _start=start, _ship=ship, _limits=limits)
    except OverBudgetError as error:
        reason = str(error)
    except MemoryError:
        reason = "memory"
    return Report(rule, "unknown", False, Outcome("limit", reason=reason))


def _played(start: Position, rule: Rule, budget: Budget) -> Report:
    """Play the game. The report has `rule`, which may number boundary cells otherwise than the game's rule does."""
    simulation, watch = LiveSimulation([start]), GrowthWatch(start, budget)
    if (
        not start.space.edge
        and start.population <= _FEW_CELLS
        and population_without_marks(start)
        and (periodic := object_of(start, SHORT_PERIOD, periodic_object))
    ):
        outcome = Outcome.repeating(start.generation, periodic.period, periodic.shift)
        return _ended(start, rule, outcome, periodic, _objects(start, periodic))
    most_cells = min(max(10**7 if rule.dimensions == 3 else 10**12, 4 * start.population), MAX_COUNT)
    has_leapt, far = False, None
    while (outcome := simulation.run(watch.due - simulation.generation, None, most_cells)).reason == "generations":
        if found := watch.look(simulation.position):
            report = Report(rule, found.kind, False, outcome, found.period, found.shift, products=found.products)
            return replace(report, _emitter=found.emitter)
        if not has_leapt and budget.now() > _WORK_BEFORE_LEAPING:
            has_leapt = True
            with budget.extra_budget(_WORK_FOR_A_LONG_PERIOD):
                far = far_ending(start, simulation.position)
            if far:
                outcome = far.outcome
                break
    if outcome.kind == "limit":
        return Report(rule, "unknown", False, outcome)
    try:
        last = (
            with_engine_cells(replace(start, generation=far.stop.generation), far.stop.cells)
            if far
            else simulation.position
        )
        if start.space.edge:
            return _ended_on_board(start, rule, outcome, last)
        whole = object_of(last, outcome.period, bounded_object) if outcome.period else None
        objects = simulation.ash.objects if simulation.ash else _objects(last, whole)
        report = _ended(start, rule, outcome, whole, objects)
    except (OverBudgetError, MemoryError):
        note("The ending is proved, but time or memory ran out before its objects were named.")
        return _ended(start, rule, outcome, None, None)
    shown: list[Role] = []
    if report.lifespan:
        with suppress(OverBudgetError, MemoryError), budget.sub_budget(_WORK_FOR_A_PURPOSE):
            shown.extend(shown_roles(start, report.lifespan, last))
    return replace(report, _shown=tuple(shown))


def _ended_on_board(start: Position, rule: Rule, outcome: Outcome, last: Position) -> Report:
    """Report an ending on a board. It has an apgcode only if it has the same period and shift in unbounded space."""
    period = outcome.period or 1
    objects, whole = lasting_objects(last, period), None
    if not (can_be_listed(last) and can_be_watched(last, period)):
        return _ended(start, rule, outcome, None, objects)
    if objects is None or outcome.since == start.generation:
        alone = in_unbounded_space(last)
        one = unaffected(last.world, alone, object_of(alone, period, bounded_object))
        # `one` is the whole pattern as a single object, if the edges leave that unchanged.
        if one and (one.periodic.period, one.periodic.shift) == (period, outcome.shift or (0,) * last.dimensions):
            whole = one.periodic
        if one and objects is None and objects_last(last, [one], period):
            objects = _objects(alone, one.periodic)
    report = _ended(start, rule, outcome, whole, objects)
    return replace(report, _needs_edges=objects is None and (can_be_split(rule) or period == 1))


def _ended(
    start: Position, rule: Rule, outcome: Outcome, whole: PeriodicObject | None, objects: Sequence[PlacedObject] | None
) -> Report:
    """Report a game that has ended. If all that is left repeats together, `whole` is that as one object."""
    assert outcome.since is not None
    lifespan = outcome.since - start.generation
    counts = None if objects is None else census(living_objects(objects, rule))
    if not lifespan and outcome.kind in _KINDS:
        code = whole.in_rule(rule).apgcode if whole else None
        return Report(rule, _KINDS[outcome.kind], True, outcome, outcome.period, outcome.shift, None, code, counts)
    kind = "methuselah" if lifespan >= _LEAST_METHUSELAH else "transient"
    return Report(rule, kind, True, outcome, lifespan=lifespan, objects=counts)


def _objects(last: Position, whole: PeriodicObject | None) -> Sequence[PlacedObject] | None:
    """Split the last generation into objects, or return None if some cells belong to none.

    A `whole` that repeats beyond the limits of ash counts as one object.
    """
    as_one = [PlacedObject(whole, (0,) * last.dimensions)] if whole else None
    if as_one and last.population <= _FEW_CELLS_TO_TRACE and as_one[0].periodic.size <= MOST_CELLS_IN_PHASES:
        return objects_in(as_one[0])
    if not can_be_split(last.rule):
        return as_one
    if not can_be_listed(last):
        return None
    ash = ash_of(last.world, engine_cells(last))
    return ash.objects if ash else as_one
