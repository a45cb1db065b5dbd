"""What is fired, and at what, to find a pattern's roles."""

from lifeplus.base.budget import Limits, OverBudgetError, counting
from lifeplus.base.errors import LifeError
from lifeplus.identification.report import Report
from lifeplus.identification.roles import Role, roles_of
from lifeplus.identification.standing import standing_part
from lifeplus.objects import PeriodicObject, periodic_object
from lifeplus.objects.limits import can_be_split
from lifeplus.position import Arrangement, Position
from lifeplus.simulation import Simulation
from lifeplus.simulation.apgcodes import object_of
from lifeplus.world import World

SHORT_PERIOD = 160
_GLIDER = Arrangement.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])


def ship_to_fire(world: World, ship: Arrangement | None) -> PeriodicObject | None:
    if (world.rule.dimensions == 3 or not can_be_split(world.rule)) and ship is None:
        return None
    if not can_be_split(world.rule):
        raise LifeError("roles are not found under a rule of long range, or one that gives birth in empty space")
    if world.rule.dimensions == 3:
        raise LifeError("roles are found for flat patterns only")
    start = Simulation(_GLIDER if ship is None else ship, world.without_edges).position
    periodic = object_of(start, SHORT_PERIOD, periodic_object)
    if periodic and any(periodic.shift):
        return periodic
    if ship is not None:
        raise LifeError(f"the ship to fire is no spaceship of period {SHORT_PERIOD} or less under {world.rule}")
    return None


def find_roles(
    start: Position, report: Report, ship: Arrangement | None, limits: Limits
) -> tuple[tuple[Role, ...], bool]:
    """The roles, quickest first, and whether every lane was tried."""
    found = [role for role in report._shown if role.kind == "conduit"]
    shot = ship_to_fire(start.world, ship)
    try:
        if shot and not start.world.space.edge and start.bounds and start.bounds.is_near and report.kind != "spaceship":
            with counting(limits):
                simulation = Simulation(start)
                simulation.step(report.lifespan or 0)
                if target := standing_part(start, simulation.position):
                    found.extend(roles_of(start, *target, shot))
        complete = True
    except (OverBudgetError, MemoryError):
        complete = False
    return tuple(sorted(found, key=lambda role: (role.recovery, role.phase))), complete
