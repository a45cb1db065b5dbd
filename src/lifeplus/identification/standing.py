"""The part of a pattern that stays put while signals come and go."""

import numpy as np

from lifeplus.objects import PlacedObject, bounded_object, split
from lifeplus.objects.splitting import BRIEF_PERIOD
from lifeplus.position import Position
from lifeplus.position.placing import engine_cells
from lifeplus.storage import CellList, Listing
from lifeplus.storage.points import among

LARGEST_TARGET = 5000
_LONGEST_TARGET_PERIOD = 1000


def standing_part(start: Position, last: Position) -> PlacedObject | None:
    """The pattern if it stays put; or what remains of it once a few ships that came with it have gone."""
    if not 0 < last.population <= min(2 * start.population, LARGEST_TARGET):
        return None
    objects = split(start.world, engine_cells(last), (BRIEF_PERIOD,)).objects
    flying = [one.at().points for one in objects if any(one.periodic.shift)]
    points, states = engine_cells(last).listed()
    if flying:
        stays = ~among(points, np.concatenate(flying))
        points, states = points[stays], states[stays]
    periodic = len(points) and bounded_object(start.world.rule, Listing(points, states), _LONGEST_TARGET_PERIOD)
    if not periodic or any(periodic.shift):
        return None
    cells = periodic.at(start.generation - last.generation)
    placed = cells.points + points[0]
    if not among(placed, start.cells()).all():
        return None
    first = bounded_object(periodic.rule, CellList(placed, cells.states).listed(), periodic.period)
    return PlacedObject(first, tuple(placed[0].tolist())) if first else None
