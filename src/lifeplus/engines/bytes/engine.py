"""Stepping a board, or a box that follows the pattern, by a decision tree, a list of transitions or running sums."""

from lifeplus.base import clock, memory
from lifeplus.base.box import Box, format_size
from lifeplus.engines.engine import Forecast, NumbaEngine, Workload
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage import Cells
from lifeplus.world import World
from lifeplus.world.rules.ranges import MAX_RANGE
from lifeplus.world.rules.stepping import DecisionTree, RunningSums, TransitionList

_BYTES_PER_CELL = 2.5
_SECONDS_PER_LOAD, _SECONDS_PER_CELL_LOADED = 500e-6, 1e-9
_SECONDS_PER_VIEW, _SECONDS_PER_BYTE_PACKED = 100e-6, 3e-9
_SECONDS_PER_CALL, _SECONDS_PER_ROW, _SECONDS_PER_LOOKUP, _SECONDS_PER_SUM = 20e-6, 5e-9, 2.5e-9, 0.3e-9


class Bytes(NumbaEngine):
    """It works only near cells that differ from two generations before."""

    name = "bytes"
    steppings, reach, needs_circuit = (DecisionTree, TransitionList, RunningSums), MAX_RANGE, False

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        super().__init__(world, cells, generation, threads)
        self._load(cells)

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return None if world.space.dimensions == 2 else "it is for flat worlds"

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        world, cells = workload.world, workload.cells
        box = _box_for(world, cells)
        if not memory.fits(int(_BYTES_PER_CELL * box.volume)):
            return None
        area = (cells.bounds or box).grown(world.rule.reach).volume
        busy = min(area, cells.population * (2 * world.rule.reach + 1) ** 2 // 4)
        pace = box.size[1] * (1 + box.size[0] // 4096) * _SECONDS_PER_ROW + busy * _seconds_per_cell(world)
        return Forecast(_SECONDS_PER_LOAD + area * _SECONDS_PER_CELL_LOADED, pace, 5 * _SECONDS_PER_CALL)

    def _load(self, cells: Cells) -> None:
        box = _box_for(self.world, cells)
        memory.require(int(_BYTES_PER_CELL * box.volume), f"stepping all of a {format_size(box.size)} board")
        clock.spend(_SECONDS_PER_LOAD + (cells.bounds or box).volume * _SECONDS_PER_CELL_LOADED)
        with clock.compiling():
            from lifeplus.engines.bytes.board import Board  # brings in Numba, which small jobs never wait for

            self._board = Board(self.world, box, cells)

    def advance(self, most: int) -> None:
        if self._board.is_near_an_open_side:
            self._load(self.view())
        with uninterrupted():
            taken, work, rows = self._board.step(most, self.threads)
            self.generation += taken
        pace = _SECONDS_PER_SUM if isinstance(self.world.rule.stepping, RunningSums) else _SECONDS_PER_LOOKUP
        clock.spend(_SECONDS_PER_CALL + rows * _SECONDS_PER_ROW + work * pace)

    def view(self) -> Cells:
        cells = self._board.view()
        clock.spend(_SECONDS_PER_VIEW + cells.nbytes * _SECONDS_PER_BYTE_PACKED)  # far more than reading them takes
        return cells


def _seconds_per_cell(world: World) -> float:
    match world.rule.stepping:
        case DecisionTree():
            return _SECONDS_PER_LOOKUP
        case TransitionList() as transitions:
            return _SECONDS_PER_LOOKUP * (1 + len(transitions.next_states) / 64)
    return _SECONDS_PER_SUM


def _box_for(world: World, cells: Cells) -> Box:
    """Memory that is never written costs little, so the margin is wide."""
    bounds, reach = cells.bounds or Box.centred((1, 1)), world.rule.reach
    return world.space.spanned(bounds.grown(2 * reach + 192 + min(8 * reach, 512) + min(bounds.size) // 4))
