"""The engine that holds a list of cells."""

from lifeplus.base import memory
from lifeplus.base.errors import Message
from lifeplus.engines.engine import Engine, Forecast, Workload
from lifeplus.engines.sparse.steppers import BYTES_PER_READING, stepped
from lifeplus.storage import Cells
from lifeplus.world import World
from lifeplus.world.rules.ranges import MAX_RANGE
from lifeplus.world.rules.stepping import Conditions, DecisionTree, RunningSums, TransitionList


class Sparse(Engine):
    name = "sparse"
    steppings, reach, needs_circuit = (Conditions, DecisionTree, TransitionList, RunningSums), MAX_RANGE, False

    def _load(self, cells: Cells) -> None:
        self._cells = cells

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return Message("the rule gives birth in empty space") if world.rule.stepping.fills_space else None

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        readings = workload.cells.population * (len(workload.world.rule.neighbourhood) + 1)
        if not memory.fits(readings * BYTES_PER_READING):
            return None
        return Forecast(0, workload.prices.sparse_step + readings * workload.prices.sparse_reading)

    def advance(self, most: int) -> None:
        if self._cells.population:
            self.generation, self._cells = self.generation + 1, stepped(self.world, self._cells)
        else:
            self.generation += most

    def view(self) -> Cells:
        return self._cells
