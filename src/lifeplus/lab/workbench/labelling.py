"""Finding the objects that the lab points out, within what a person will wait for."""

from collections.abc import Callable
from time import perf_counter

from lifeplus.base.box import Box
from lifeplus.identification import Report
from lifeplus.objects import ash_of
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.splitting import BRIEF_PERIOD, MAX_CELLS, MEDIUM_PERIOD, PlacedObject, split
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import engine_cells
from lifeplus.storage import algebra
from lifeplus.universe.live import LiveUniverse

_MOST_OBJECTS_IN_ASH = 2000
_SECONDS_TO_REACH_ASH = 2
_FEW_CELLS, _MOST_CELLS_IN_VIEW = 1000, 6000
_SURROUNDINGS = 40  # cells; objects that the view cuts are taken whole


def objects_in_ash(start: Pattern, report: Report, wanted: Callable[[], bool]) -> list[PlacedObject] | None:
    """Of a flat pattern, at the generation at which it has settled into several."""
    since, count = report.outcome.since, sum((report.objects or {}).values())
    if since is None or start.dimensions != 2 or not 1 < count <= _MOST_OBJECTS_IN_ASH:
        return None
    universe, deadline = LiveUniverse([start]), perf_counter() + _SECONDS_TO_REACH_ASH
    universe.go_to(since, lambda: wanted() and perf_counter() < deadline)
    bounds = universe.bounds
    if universe.generation != since or not bounds or not bounds.is_near or universe.population > MAX_CELLS:
        return None
    cells = engine_cells(universe.pattern)
    parts = split(universe.world, cells)
    ash = ash_of(universe.world, cells) if parts.rest.population and not universe.space.edge else None
    return list(ash.objects) if ash else parts.objects


def objects_in_view(pattern: Pattern, view: Box) -> list[PlacedObject] | None:
    """None where there are too many to name."""
    assert pattern.world
    if not can_be_split(pattern.world.rule):
        return []
    cells = algebra.cropped(engine_cells(pattern), view.grown(_SURROUNDINGS))
    if cells.population > _MOST_CELLS_IN_VIEW or (cells.bounds and not cells.bounds.is_near):
        return None
    periods = (BRIEF_PERIOD, MEDIUM_PERIOD) if cells.population < _FEW_CELLS else (BRIEF_PERIOD,)
    return split(pattern.world, cells, periods).objects
