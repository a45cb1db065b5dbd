"""Stepping a small board, or a small box that follows the pattern."""

import math

from lifeplus.base import clock, memory, work
from lifeplus.base.box import Box, format_size
from lifeplus.compiler.python import python_function
from lifeplus.engines.engine import Engine, Forecast, Workload, circuit_of
from lifeplus.engines.integers.layout import layout_for, padded
from lifeplus.storage import Cells
from lifeplus.storage.integer_planes import IntegerPlanes, occupied
from lifeplus.world import World

_MOST_CELLS_FORECAST = 1 << 19
_WORK_PER_TURN = 2e-3


class Integers(Engine):
    name = "integers"

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        self.world, self.threads, self._step = world, threads, python_function(circuit_of(world))
        self._load(cells, generation)

    @property
    def generation(self) -> int:  # type: ignore[override]
        return self._now[0]

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return "it cannot join edges with a shift or a twist" if world.space.joined_edges else None

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        box = _box_for(workload.world, workload.cells)
        if box.volume > _MOST_CELLS_FORECAST or not memory.fits(_bytes(workload.world, box)):
            return None
        prices = workload.prices
        return Forecast(prices.integers_start, _pace(workload.world, box, prices), prices.integers_call)

    def _load(self, cells: Cells, generation: int) -> None:
        box = _box_for(self.world, cells)
        memory.require(_bytes(self.world, box), f"stepping all of a {format_size(box.size)} board")
        clock.spend(work.ENGINES.integers_start)
        layout = layout_for(self.world.space, box.size)
        planes = IntegerPlanes.of(cells, Box.at(box.grown(1).min, layout.sides), self.world.rule.planes)
        # one assignment, so that Ctrl-C cannot leave a mixture
        self._now = generation, planes, layout, _pace(self.world, box)

    def advance(self, most: int) -> None:
        generation, cells, layout, pace = self._now
        _, strides, everywhere, inside, rim, walls, wraps = layout
        planes, taken, step = cells.integers, 0, self._step
        while taken < most and taken * pace < _WORK_PER_TURN and not rim & occupied(planes):
            for first, last, distance in wraps:
                planes = tuple([plane | (plane & first) << distance | (plane & last) >> distance for plane in planes])
            planes, taken = step(planes, strides, walls, everywhere, inside), taken + 1
        if not taken:
            return self._load(cells, generation)
        self._now = generation + (taken if any(planes) else most), IntegerPlanes(planes, cells.box), layout, pace
        return clock.spend(work.ENGINES.integers_call + taken * pace)

    def view(self) -> Cells:
        return self._now[1]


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
