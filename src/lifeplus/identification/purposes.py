"""What a pattern is for, where it comes with a signal that shows it."""

from collections.abc import Iterator
from dataclasses import replace

from lifeplus.identification.conduits import conduits_in
from lifeplus.identification.roles import Role, role_of
from lifeplus.identification.shots import Shot, extent, tried
from lifeplus.identification.standing import LARGEST_TARGET, standing_part
from lifeplus.identification.targets import SHORT_PERIOD
from lifeplus.objects import PlacedObject, periodic_object, split
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.splitting import near
from lifeplus.pattern import Pattern
from lifeplus.position import Position
from lifeplus.position.placing import engine_cells, pattern_cells
from lifeplus.simulation import advanced
from lifeplus.simulation.apgcodes import object_of
from lifeplus.storage import CellList

_MOST_SHIPS = 8
_LIFE_OF_A_SPARK = 100


def shown_roles(start: Position, lifespan: int, last: Position) -> Iterator[Role]:
    """`last` is the game once it has ended."""
    world, bounds = start.world, start.bounds
    if world.space.edge or start.dimensions != 2 or not can_be_split(world.rule) or world.rule.alternates:
        return
    if start.population > LARGEST_TARGET or not (bounds and bounds.is_near):
        return
    yield from conduits_in(start)
    if not (target := standing_part(start, last)):
        return
    signal = start - replace(start, storage=pattern_cells(CellList(*target.at()), world.rule))
    ships = _ships(signal) if signal.population else []
    for ship in ships[:_MOST_SHIPS]:
        shot = Shot(ship.periodic, ship.at().points[0] - target.place, 0)
        if reaction := tried(world, target.periodic, shot, lifespan + extent(target.periodic, ship.periodic)[1]):
            yield role_of(start, target, reaction)
    if not ships and _is_eaten(signal, target, lifespan, last):
        meal = object_of(signal, SHORT_PERIOD, periodic_object)
        yield Role("eater", (0, 0), 0, 0, lifespan, None, Pattern.of(start), meal.apgcode if meal else None)


def _ships(signal: Position) -> list[PlacedObject]:
    return [one for one in split(signal.world, engine_cells(signal)).objects if any(one.periodic.shift)]


def _is_eaten(signal: Position, target: PlacedObject, lifespan: int, last: Position) -> bool:
    """It stood clear of the target, nothing is left of it, and alone it would have lived."""
    return bool(
        last.population == len(target.at(last.generation - signal.generation).points)
        and signal.population
        and not near(signal.cells(), target.at().points, 0).any()
        and advanced(signal, lifespan + _LIFE_OF_A_SPARK).population
    )
