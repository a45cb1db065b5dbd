"""The integers engine, which holds a small board, or a small box that follows the pattern, as Python integers.

A step costs microseconds, and there is no compiled code to load.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from lifeplus.base import clock, memory, work
from lifeplus.base.box import Box, Point, format_size
from lifeplus.base.errors import Message
from lifeplus.compiler.python import box_function
from lifeplus.engines.engine import Engine, Forecast, Workload, circuit_of
from lifeplus.storage import Cells
from lifeplus.storage.integer_planes import IntegerPlanes, occupied
from lifeplus.world import Space, World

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
    return math.prod(_padded(box.size)) * (circuit_of(world).gates + 20) // 4


def _pace(world: World, box: Box, prices: work.EnginePrices = work.ENGINES) -> float:
    return (circuit_of(world).gates + 10) * (prices.integers_gate + box.volume * prices.integers_gate_and_cell)


class BitLayout(NamedTuple):
    """The box has a layer of ghost cells beyond each side, and its rows are padded to whole bytes.

    `sides` is the padded size, and `strides[axis]` is the distance between neighbours' bits. `everywhere` is the mask
    of the padded box, and `inside` is the mask of the box itself.
    """

    sides: Point
    strides: Point
    everywhere: int
    inside: int
    rim: int
    """The mask of the outermost cells along unbounded axes. If one of them is occupied, the box must grow."""
    walls: dict[tuple[int, int], int]
    """For each axis and side, the mask of the layer to which that wall reflects births."""
    wraps: list[tuple[int, int, int]]
    """For each axis that wraps: the masks of its first and last layers, and the distance from each to its ghost."""


def _padded(size: Point) -> Point:
    return -(-(size[0] + 2) // 8) * 8, *(side + 2 for side in size[1:])


@lru_cache(maxsize=256)
def layout_for(space: Space, size: Point) -> BitLayout:
    sides = _padded(size)
    strides, volume = tuple(math.prod(sides[:axis]) for axis in range(len(sides))), math.prod(sides)

    def layers(axis: int, first: int, count: int = 1) -> int:
        """Return the mask of `count` layers of an axis. Layer 0 holds ghosts, and the box starts at layer 1."""
        cells, span = (1 << count * strides[axis]) - 1 << first * strides[axis], strides[axis] * sides[axis]
        while span < volume:
            cells, span = cells | cells << span, 2 * span
        return cells & everywhere

    inside = everywhere = (1 << volume) - 1
    rim = 0
    for axis, side in enumerate(size):
        inside &= layers(axis, 1, side)
        rim |= layers(axis, 1) | layers(axis, side) if axis in space.open_axes else 0
    walls = {
        (axis, sign): layers(axis, 1 + space.bounce_layer(axis, sign) - first)
        for axis, (first, _) in space.limits.items()
        for sign in (-1, 1)
    }
    wrapping = filter(space.wraps, space.limits)
    wraps = [(layers(axis, 1), layers(axis, size[axis]), size[axis] * strides[axis]) for axis in wrapping]
    return BitLayout(sides, strides, everywhere, inside, rim, walls, wraps)
