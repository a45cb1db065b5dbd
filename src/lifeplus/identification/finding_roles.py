"""Finding a pattern's roles: those that a signal in the pattern shows, and those that firing a ship at it finds."""

from collections.abc import Iterator

from lifeplus.analysis.collisions import GLIDER, Shot, generations_to_play, reaction_to, reactions_of, ships_among
from lifeplus.base.errors import LifeError
from lifeplus.identification.conduits import conduits_in
from lifeplus.identification.roles import LARGEST_TARGET, Role, role_of, standing_part
from lifeplus.objects import PERIODS, PeriodicObject, PlacedObject, can_be_split, near, periodic_object
from lifeplus.pattern import Pattern
from lifeplus.position import Arrangement, Position, engine_cells, with_engine_cells
from lifeplus.simulation import Simulation, advanced
from lifeplus.simulation.apgcodes import object_of
from lifeplus.storage import CellList
from lifeplus.world import World

SHORT_PERIOD = 160
_MOST_SHIPS = 8
_LIFE_OF_A_SPARK = 100


def shown_roles(start: Position, lifespan: int, last: Position) -> Iterator[Role]:
    """Yield the roles towards the signals that came with the pattern. `last` is the game once it has ended."""
    world, bounds = start.world, start.bounds
    if world.space.edge or start.dimensions != 2 or not can_be_split(world.rule) or world.rule.alternates:
        return
    if start.population > LARGEST_TARGET or not (bounds and bounds.is_near):
        return
    yield from conduits_in(start)
    if not (target := standing_part(start, last)):
        return
    signal = start - with_engine_cells(start, CellList(*target.at()))
    ships = ships_among(world, engine_cells(signal), PERIODS)
    for ship in ships[:_MOST_SHIPS]:
        shot = Shot(ship.shifted([-at for at in target.place]), 0)
        generations = lifespan + generations_to_play(target.periodic, ship.periodic)
        if reaction := reaction_to(world, target.periodic, shot, generations):
            yield role_of(start, target, reaction)
    if not ships and _is_eaten(signal, target, lifespan, last):
        meal = object_of(signal, SHORT_PERIOD, periodic_object)
        yield Role("eater", (0, 0), 0, 0, lifespan, None, Pattern.of(start), meal.apgcode if meal else None)


def _is_eaten(signal: Position, target: PlacedObject, lifespan: int, last: Position) -> bool:
    """Whether the signal stood clear of the target, has left nothing behind, and would have lived if alone."""
    return bool(
        last.population == len(target.at(last.generation - signal.generation).points)
        and signal.population
        and not near(signal.cells(), target.at().points, 0).any()
        and advanced(signal, lifespan + _LIFE_OF_A_SPARK).population
    )


def ship_to_fire(world: World, ship: Arrangement | None) -> PeriodicObject | None:
    """Return the user's ship, or raise an error that says why it cannot be fired.

    With no ship given, return the glider, or None where the glider does not fly.
    """
    if ship is None and (world.rule.dimensions == 3 or not can_be_split(world.rule)):
        return None
    if not can_be_split(world.rule):
        raise LifeError("roles are not found under a rule of long range, or one that gives birth in empty space")
    if world.rule.dimensions == 3:
        raise LifeError("roles are found for 2D patterns only")
    start = Simulation(GLIDER if ship is None else ship, world.without_edges).position
    periodic = object_of(start, SHORT_PERIOD, periodic_object)
    if periodic and any(periodic.shift):
        return periodic
    if ship is not None:
        raise LifeError("the ship to fire is no spaceship of period {} or less under {}", SHORT_PERIOD, world.rule)
    return None


def roles_towards(ship: PeriodicObject, start: Position, lifespan: int) -> Iterator[Role]:
    """Fire the ship at what stands once the pattern's `lifespan` is over, and yield the roles that this finds."""
    is_open = not start.space.edge and start.bounds and start.bounds.is_near
    if is_open and (target := standing_part(start, advanced(start, lifespan))):
        yield from (role_of(start, target, one) for one in reactions_of(start.world, target.periodic, ship))
