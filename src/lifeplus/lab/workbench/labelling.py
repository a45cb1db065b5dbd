"""Finding the objects that the lab points out, within what a person will wait for."""

from collections.abc import Callable
from time import perf_counter

import numpy as np

from lifeplus.base.box import Box
from lifeplus.identification import Report
from lifeplus.objects import can_be_split, living_objects, split_fully
from lifeplus.objects.splitting import BRIEF_PERIOD, MAX_CELLS, MEDIUM_PERIOD, PlacedObject, split
from lifeplus.position import Position, engine_cells, without_trails
from lifeplus.simulation.live import LiveSimulation
from lifeplus.storage import CellList, algebra
from lifeplus.world import Space

_MOST_OBJECTS_IN_ASH = 2000
_SECONDS_TO_REACH_ASH = 2
_FEW_CELLS, _MOST_CELLS_IN_VIEW = 1000, 6000
_SURROUNDINGS = 40  # cells; objects that the view cuts are taken whole


def objects_in_ash(start: Position, report: Report, wanted: Callable[[], bool]) -> list[PlacedObject] | None:
    """The objects of a 2D pattern, at the generation at which it has settled into several."""
    since, count = report.outcome.since, sum((report.objects or {}).values())
    if since is None or start.dimensions != 2 or not 1 < count <= _MOST_OBJECTS_IN_ASH:
        return None
    simulation, deadline = LiveSimulation([without_trails(start)]), perf_counter() + _SECONDS_TO_REACH_ASH
    simulation.go_to(since, lambda: wanted() and perf_counter() < deadline)
    bounds = simulation.bounds
    if simulation.generation != since or not bounds or not bounds.is_near or simulation.population > MAX_CELLS:
        return None
    return living_objects(split_fully(simulation.world, engine_cells(simulation.position)).objects, start.rule)


def objects_in_view(pattern: Position, view: Box) -> list[PlacedObject] | None:
    """None where there are too many to name."""
    game = without_trails(pattern)
    space = game.world.space
    if not can_be_split(game.world.rule):
        return []
    parts = [algebra.cropped(engine_cells(game), box) for box in space.boxes_under(view.grown(_SURROUNDINGS))]
    population = sum(part.population for part in parts)
    if population > _MOST_CELLS_IN_VIEW or any(part.bounds and not part.bounds.is_near for part in parts):
        return None
    cells = CellList.union(*(part.listed() for part in parts))
    periods = (BRIEF_PERIOD, MEDIUM_PERIOD) if population < _FEW_CELLS else (BRIEF_PERIOD,)
    objects = living_objects(split(game.world, cells, periods).objects, pattern.rule)
    return [_nearest_copy(space, one, view) for one in objects] if space.is_torus else objects


def _nearest_copy(space: Space, one: PlacedObject, view: Box) -> PlacedObject:
    """An object that crosses a seam can be drawn on either side. Choose the side that is nearer to the view."""
    points, shown = one.at().points, space.spanned(view).overlap(view) or view
    aside = (points.min(axis=0) + points.max(axis=0) - np.add(shown.min, shown.max, dtype=object)) // 2
    return PlacedObject(one.periodic, tuple((space.wrapped(aside) - aside + one.place).tolist()))
