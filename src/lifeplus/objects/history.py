"""The cells or the population of every generation in a short stretch of a game."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.engines import ENGINES, Engine, Sparse, Tiles, Workload
from lifeplus.storage import CellList, Cells
from lifeplus.world import World

_FEW_CELLS = 5000
_ROOM_TO_GROW = 600  # cells


class Stepper(Protocol):
    """Steps a game, and reads each of the generations that it passes."""

    def successors(self, generations: int) -> Iterator[CellList]: ...

    def populations(self, generations: int) -> NDArray[np.int64]: ...


class _EngineStepper:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _views(self, generations: int) -> Iterator[Cells]:
        for generation in range(self._engine.generation, self._engine.generation + generations):
            while self._engine.generation == generation:
                self._engine.advance(1)
            yield self._engine.view()

    def successors(self, generations: int) -> Iterator[CellList]:
        return (CellList(*cells.listed()) for cells in self._views(generations))

    def populations(self, generations: int) -> NDArray[np.int64]:
        return np.array([cells.population for cells in self._views(generations)], np.int64)


def stepper_for(world: World, cells: Cells, generations: int) -> Stepper:
    """Return the quickest way to read about that many generations."""
    engine = _quickest(world, cells, generations)
    if engine is not Tiles:
        return _EngineStepper(engine(world, cells, 0, threads=1))
    with clock.compiling():
        from lifeplus.engines.tiles.single_steps import SingleSteps
    return SingleSteps(world.rule, cells)


def successors(world: World, cells: CellList, generations: int) -> Iterator[CellList]:
    """Yield each of the next generations, without the cells that were given."""
    return stepper_for(world, cells, generations).successors(generations)


def later_cells(world: World, cells: Cells, generations: int) -> Cells:
    """Return the cells a short while later. The engine is chosen once, which is quicker than starting a simulation."""
    engine = _quickest(world, cells, generations)(world, cells, 0, threads=1)
    while engine.generation < generations:
        engine.advance(generations - engine.generation)
    return engine.view()


def history(world: World, cells: CellList, generations: int) -> list[CellList] | None:
    """Return the cells and their successors, or None if they explode, which could take any amount of time."""
    seen = [cells]
    for later in successors(world, cells, generations):
        if later.population > 3 * cells.population + _ROOM_TO_GROW:
            return None
        seen.append(later)
    return seen


def _quickest(world: World, cells: Cells, generations: int) -> type[Engine]:
    """Choose an engine. Few cells get the tiles only if a budget has used those already, and so has their kernel."""
    if clock.current().counts_work and not (Tiles.loading() or Tiles.refusal(world)):
        return Tiles
    seconds: dict[type[Engine], float] = {}
    for engine in ENGINES.values() if cells.population > _FEW_CELLS else ():
        forecast = None if engine.refusal(world) else engine.forecast(Workload(world, cells))
        if forecast and forecast.generation:
            seconds[engine] = engine.loading() + forecast.start + generations * forecast.generation
    return min(seconds, key=seconds.__getitem__, default=Sparse)
