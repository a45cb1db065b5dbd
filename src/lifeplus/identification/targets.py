"""What is fired, and at what, to find a pattern's roles."""

from collections.abc import Callable

from lifeplus.base.budget import Limits, OverBudgetError, counting
from lifeplus.base.errors import LifeError
from lifeplus.identification.report import Report
from lifeplus.identification.roles import Role, roles_of
from lifeplus.identification.standing import standing_part
from lifeplus.objects import PeriodicObject, periodic_object
from lifeplus.objects.limits import can_be_split
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import engine_cells
from lifeplus.storage import Listing, algebra
from lifeplus.universe import Universe
from lifeplus.world import World
from lifeplus.world.rules import Rule

SHORT_PERIOD = 160
MOST_WORK = 5_000_000  # cells times the period, for working out an object's phases
_GLIDER = Pattern.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])


def can_be_watched(pattern: Pattern, generations: int) -> bool:
    """Whether `object_of` follows the pattern for that long."""
    assert pattern.rule
    rule = pattern.rule
    work = pattern.population * generations * (len(rule.neighbourhood) // 8 if rule.reach > 1 else 1)
    return work <= MOST_WORK and not (rule.alternates or rule.stepping.fills_space)


def object_of(
    pattern: Pattern, most_period: int, watch: Callable[[Rule, Listing, int], PeriodicObject | None]
) -> PeriodicObject | None:
    """What the pattern does in unbounded space. `watch` is `periodic_object` or `bounded_object`."""
    assert pattern.rule
    if not pattern.bounds or not can_be_watched(pattern, most_period):
        return None
    cells = algebra.shifted(engine_cells(pattern), tuple(-at for at in pattern.bounds.min))
    return watch(pattern.rule, cells.listed(), most_period) if cells.bounds and cells.bounds.is_near else None


def ship_to_fire(world: World, ship: Pattern | None) -> PeriodicObject | None:
    if (world.rule.dimensions == 3 or not can_be_split(world.rule)) and ship is None:
        return None
    if not can_be_split(world.rule):
        raise LifeError("roles are not found under a rule of long range, or one that gives birth in empty space")
    if world.rule.dimensions == 3:
        raise LifeError("roles are found for flat patterns only")
    start = Universe(_GLIDER if ship is None else ship, world.without_edges).pattern
    periodic = object_of(start, SHORT_PERIOD, periodic_object)
    if periodic and any(periodic.shift):
        return periodic
    if ship is not None:
        raise LifeError(f"the ship to fire is no spaceship of period {SHORT_PERIOD} or less under {world.rule}")
    return None


def find_roles(start: Pattern, report: Report, ship: Pattern | None, limits: Limits) -> tuple[tuple[Role, ...], bool]:
    """The roles, quickest first, and whether every lane was tried."""
    assert start.world
    found = [role for role in report._shown if role.kind == "conduit"]
    shot = ship_to_fire(start.world, ship)
    try:
        if shot and not start.world.space.edge and start.bounds and start.bounds.is_near and report.kind != "spaceship":
            with counting(limits):
                universe = Universe(start)
                universe.step(report.lifespan or 0)
                if target := standing_part(start, universe.pattern):
                    found.extend(roles_of(start, *target, shot))
        complete = True
    except (OverBudgetError, MemoryError):
        complete = False
    return tuple(sorted(found, key=lambda role: (role.recovery, role.phase))), complete
