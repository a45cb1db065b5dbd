"""Listing the cells of every generation in a short stretch of a game."""

from collections.abc import Iterator

from lifeplus.engines import ENGINES, Engine, Sparse, Workload
from lifeplus.storage import CellList
from lifeplus.world import World

_FEW_CELLS = 5000
_ROOM_TO_GROW = 600  # cells


def successors(world: World, cells: CellList, generations: int) -> Iterator[CellList]:
    """Yield each of the next generations, without the cells that were given."""
    engine = _quickest(world, cells, generations)(world, cells, 0, threads=1)
    for generation in range(generations):
        while engine.generation == generation:
            engine.advance(1)
        yield CellList(*engine.view().listed())


def history(world: World, cells: CellList, generations: int) -> list[CellList] | None:
    """Return the cells and their successors, or None if they explode, which could take any amount of time."""
    seen = [cells]
    for later in successors(world, cells, generations):
        if later.population > 3 * cells.population + _ROOM_TO_GROW:
            return None
        seen.append(later)
    return seen


def _quickest(world: World, cells: CellList, generations: int) -> type[Engine]:
    seconds: dict[type[Engine], float] = {}
    for engine in ENGINES.values() if cells.population > _FEW_CELLS else ():
        forecast = None if engine.refusal(world) else engine.forecast(Workload(world, cells))
        if forecast and forecast.generation:
            seconds[engine] = engine.loading() + forecast.start + generations * forecast.generation
    return min(seconds, key=seconds.__getitem__, default=Sparse)
