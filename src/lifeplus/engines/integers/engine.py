"""Stepping a small board, or a small box that follows the pattern."""

import math

from lifeplus.base import clock, memory, work
from lifeplus.base.box import Box, format_size
from lifeplus.base.errors import Message
from lifeplus.compiler.python import box_function
from lifeplus.engines.engine import Engine, Forecast, Workload, circuit_of
from lifeplus.engines.integers.layout import layout_for, padded
from lifeplus.storage import Cells
from lifeplus.storage.integer_planes import IntegerPlanes, occupied
from lifeplus.world import World

_MOST_CELLS_FORECAST = 1 << 19
_WORK_PER_TURN = 2e-3


class Integers(Engine):
    """Holds the planes of a box. When a cell reaches an open side, the cells are loaded into a new box."""

    name = "integers"

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return Message("it cannot join edges with a shift or a twist") if world.space.joined_edges else None

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        box = _box_for(workload.world, workload.cells)
        if box.volume > _MOST_CELLS_FORECAST or not memory.fits(_bytes(workload.world, box)):
            return None
        prices = workload.prices
        return Forecast(prices.integers_start, _pace(workload.world, box, prices), prices.integers_call)

    def _load(self, cells: Cells) -> None:
        box = _box_for(self.world, cells)
        memory.require(_bytes(self.world, box), Message("stepping all of a {} board", format_size(box.size)))
        clock.spend(work.ENGINES.integers_start)
        layout = layout_for(self.world.space, box.size)
        planes = IntegerPlanes.of(cells, Box.at(box.grown(1).min, layout.sides), self.world.rule.planes)
        self._step, self._pace = box_function(circuit_of(self.world)), _pace(self.world, box)
        self._cells, self._layout = planes, layout

    def advance(self, most: int) -> None:
        _, strides, everywhere, inside, rim, walls, wraps = self._layout
        planes, taken, step, pace = self._cells.integers, 0, self._step, self._pace
        while taken < most and taken * pace < _WORK_PER_TURN and not rim & occupied(planes):
            for first, last, distance in wraps:
                planes = tuple([plane | (plane & first) << distance | (plane & last) >> distance for plane in planes])
            planes, taken = step(planes, strides, walls, everywhere, inside), taken + 1
        if not taken:
            return self._load(self._cells)
        generation = self.generation + (taken if any(planes) else most)
        self.generation, self._cells = generation, IntegerPlanes(planes, self._cells.box)
        return clock.spend(work.ENGINES.integers_call + taken * pace)

    def view(self) -> Cells:
        return self._cells


def _box_for(world: World, cells: Cells) -> Box:
    if board := world.space.board:
        return board
    bounds = cells.bounds or Box.centred([1] * cells.dimensions)
    return world.space.spanned(bounds.grown((6 if cells.dimensions == 2 else 3) + min(bounds.size) // 8))


def _bytes(world: World, box: Box) -> int:
    """Estimate the memory for one generation, during which every gate's plane is kept."""
    return math.prod(padded(box.size)) * (circuit_of(world).gates + 20) // 4


def _pace(world: World, box: Box, prices: work.EnginePrices = work.ENGINES) -> float:
    return (circuit_of(world).gates + 10) * (prices.integers_gate + box.volume * prices.integers_gate_and_cell)
