"""The engine that holds a list of cells."""

from lifeplus.base import memory
from lifeplus.engines.engine import Engine, Forecast, Workload
from lifeplus.engines.sparse.steppers import BYTES_PER_READING, stepped
from lifeplus.storage import Cells
from lifeplus.world import World
from lifeplus.world.rules.ranges import MAX_RANGE
from lifeplus.world.rules.stepping import Conditions, DecisionTree, RunningSums


class Sparse(Engine):
    name = "sparse"
    steppings, reach, needs_circuit = (Conditions, DecisionTree, RunningSums), MAX_RANGE, False

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        self.world, self.threads = world, threads
        self._now = generation, cells  # one value, so that an interrupt cannot part them

    @property
    def generation(self) -> int:  # type: ignore[override]
        return self._now[0]

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return "the rule gives birth in empty space" if world.rule.stepping.fills_space else None

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        readings = workload.cells.population * (len(workload.world.rule.neighbourhood) + 1)
        if not memory.fits(readings * BYTES_PER_READING):
            return None
        return Forecast(0, workload.prices.sparse_step + readings * workload.prices.sparse_reading)

    def advance(self, most: int) -> None:
        generation, cells = self._now
        self._now = (generation + 1, stepped(self.world, cells)) if cells.population else (generation + most, cells)

    def view(self) -> Cells:
        return self._now[1]
