"""Stepping a board, or a box that follows the pattern, by a decision tree, a list of transitions or running sums."""

from lifeplus.base import clock, memory, work
from lifeplus.base.box import Box, format_size
from lifeplus.base.errors import Message
from lifeplus.engines.engine import Forecast, NumbaEngine, Workload
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage import Cells
from lifeplus.world import World
from lifeplus.world.rules.ranges import MAX_RANGE
from lifeplus.world.rules.stepping import DecisionTree, RunningSums, TransitionList

_BYTES_PER_CELL = 2.5


class Bytes(NumbaEngine):
    """Steps a `ByteBoard`. When a cell comes near an open side of its box, the cells are loaded into a larger one."""

    name = "bytes"
    steppings, reach, needs_circuit = (DecisionTree, TransitionList, RunningSums), MAX_RANGE, False

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return None if world.space.dimensions == 2 else Message("it is for 2D worlds")

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        world, cells, prices = workload.world, workload.cells, workload.prices
        box = _box_for(world, cells)
        if not memory.fits(int(_BYTES_PER_CELL * box.volume)):
            return None
        area = (cells.bounds or box).grown(world.rule.reach).volume
        busy = min(area, cells.population * (2 * world.rule.reach + 1) ** 2 // 4)
        pace = box.size[1] * (1 + box.size[0] // 4096) * prices.bytes_row + busy * _price_of_a_cell(world, prices)
        return Forecast(prices.bytes_start + area * prices.bytes_cell_loaded, pace, 5 * prices.bytes_call)

    def _load(self, cells: Cells) -> None:
        box = _box_for(self.world, cells)
        memory.require(int(_BYTES_PER_CELL * box.volume), Message("stepping all of a {} board", format_size(box.size)))
        clock.spend(work.ENGINES.bytes_start + (cells.bounds or box).volume * work.ENGINES.bytes_cell_loaded)
        with clock.compiling():
            from lifeplus.engines.bytes.board import ByteBoard

            self._board = ByteBoard(self.world, box, cells)

    def advance(self, most: int) -> None:
        if self._board.is_near_an_open_side:
            self._load(self.view())
        with uninterrupted():
            taken, cells, rows = self._board.step(most, self.threads)
            self.generation += taken
        prices = work.ENGINES
        pace = prices.bytes_sum if isinstance(self.world.rule.stepping, RunningSums) else prices.bytes_lookup
        clock.spend(prices.bytes_call + rows * prices.bytes_row + cells * pace)

    def view(self) -> Cells:
        cells = self._board.view()
        clock.spend(work.PER_BYTES_VIEW + cells.nbytes * work.PER_BYTE_PACKED)
        return cells


def _price_of_a_cell(world: World, prices: work.EnginePrices) -> float:
    match world.rule.stepping:
        case DecisionTree():
            return prices.bytes_lookup
        case TransitionList() as transitions:
            return prices.bytes_lookup * (1 + len(transitions.next_states) / 64)
    return prices.bytes_sum


def _box_for(world: World, cells: Cells) -> Box:
    """Return the box to hold the cells. Its margin is wide, because memory that is never written costs little."""
    bounds, reach = cells.bounds or Box.centred((1, 1)), world.rule.reach
    return world.space.spanned(bounds.grown(2 * reach + 192 + min(8 * reach, 512) + min(bounds.size) // 4))
