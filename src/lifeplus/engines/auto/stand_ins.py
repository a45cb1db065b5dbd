"""Playing a small pattern on a huge board in a smaller world, for as long as the cells cannot tell the difference."""

import math
from typing import NamedTuple

import numpy as np

from lifeplus.base import clock, memory, work
from lifeplus.base.box import Box, Point
from lifeplus.storage import CellList, Cells
from lifeplus.world import Space, World

_LEAST_GENERATIONS = 32  # a stand-in that would last for fewer is not worth the change
_GENERATIONS_OF_ROOM, _CELLS_OF_ROOM = 40, 256  # the gap between the pattern and a wall that only the stand-in has
_CROWDED = 256  # a board is played whole if more than one in this many of its cells is occupied
_BYTES_PER_SORTED_CELL = 100


class _Axis(NamedTuple):
    """One axis of a stand-in. Its `size` is None if it is unbounded, and `offset` is added to real coordinates.

    The stand-in is right only while all cells lie from `least` to `most`, in the stand-in's coordinates.
    """

    size: int | None
    offset: int = 0
    least: float = -math.inf
    most: float = math.inf


class StandIn(NamedTuple):
    """A world that has only the edges that are near the pattern. If no edge is near, it is unbounded space."""

    real: World
    axes: tuple[_Axis, ...]

    @classmethod
    def around(cls, world: World, cells: Cells) -> "StandIn | None":
        """Return a stand-in for these cells, or None if they are best played in the world itself."""
        space, bounds = world.space, world.space.edge and cells.bounds
        is_crowded = space.board and cells.population > space.board.volume // _CROWDED
        if not bounds or is_crowded or world.rule.stepping.fills_space:
            return None
        # At range 1 a list of cells is quick enough at an edge. At range 200 each cell has 160,800 neighbours.
        if world.rule.reach == 1 and (space.clearance(bounds) or 0) < _LEAST_GENERATIONS:
            return None
        found = cls(world, tuple(_axis_for(world, cells, axis) for axis in range(space.dimensions)))
        return None if found.world == world else found

    @property
    def world(self) -> World:
        sizes = tuple(axis.size for axis in self.axes)
        return World(self.real.rule, Space(sizes, self.real.space.edge if any(sizes) else None))

    def cells_from_real(self, cells: Cells) -> Cells:
        return _moved(self.real.space, cells, tuple(axis.offset for axis in self.axes))

    def real_cells(self, cells: Cells) -> Cells:
        return _moved(self.real.space, cells, tuple(-axis.offset for axis in self.axes))

    def generations_left(self, cells: Cells) -> int:
        """Return for how many generations the stand-in is sure to be right. The cells are in its own coordinates."""
        if not (bounds := cells.bounds):
            return 0
        ends = zip(self.axes, bounds.min, bounds.max, strict=True)
        gaps = (min(low - axis.least, axis.most - high) for axis, low, high in ends if axis != _Axis(axis.size))
        return int(min(gaps)) // self.real.rule.reach

    def is_worth_keeping(self, real_cells: Cells) -> bool:
        return self.generations_left(self.cells_from_real(real_cells)) >= _LEAST_GENERATIONS


def _axis_for(world: World, cells: Cells, axis: int) -> _Axis:
    """Choose what stands in for one axis.

    Under a rule that alternates, the offset keeps the parity of each cell's distance from the start of the axis.
    """
    size, clearance = world.space.sizes[axis], _LEAST_GENERATIONS * world.rule.reach
    if not size or size <= 2 * clearance:
        return _Axis(size)
    assert cells.bounds
    first, last = world.space.limits[axis]
    before, after = cells.bounds.min[axis] - first, last - cells.bounds.max[axis]
    if min(before, after) >= clearance:
        offset = first % 2 if world.rule.alternates else 0
        return _Axis(None, offset, first + offset, last + offset)
    return _at_wall(world, size, before, after) if world.space.has_walls else _at_seam(world, size, cells, axis)


def _at_wall(world: World, size: int, before: int, after: int) -> _Axis:
    """Return a shorter axis that ends at the nearer wall. `before` and `after` count the empty cells at each end."""
    extent = size - max(before, after)
    shorter = 2 * extent + _GENERATIONS_OF_ROOM * world.rule.reach + _CELLS_OF_ROOM
    shorter += (size - shorter) % 2
    if shorter >= size:
        return _Axis(size)
    real, own = Box.centred([size]), Box.centred([shorter])
    if before < after:
        return _Axis(shorter, own.min[0] - real.min[0], most=own.max[0])
    return _Axis(shorter, own.max[0] - real.max[0], least=own.min[0])


def _at_seam(world: World, size: int, cells: Cells, axis: int) -> _Axis:
    """Return an unbounded axis, for which the torus is turned until its seam lies in the widest gap between cells."""
    if (world.rule.alternates and size % 2) or not memory.fits(cells.population * _BYTES_PER_SORTED_CELL):
        return _Axis(size)
    clock.spend(cells.population * work.PER_CELL_SORTED)
    places = np.unique(cells.listed().points[:, axis])
    gaps = np.diff(places, append=places[0] + size)
    half_gap = int(gaps.max()) // 2
    if half_gap - 2 < _LEAST_GENERATIONS * world.rule.reach:  # the seam may be two cells off the middle
        return _Axis(size)
    first, last = world.space.limits[axis]
    offset = last - (int(places[gaps.argmax()]) + half_gap)
    return _Axis(None, offset + (offset - first) % 2, first, last)


def _moved(space: Space, cells: Cells, offset: Point) -> Cells:
    """Return the cells shifted by `offset`. They wrap round a torus, but may pass a wall."""
    if not (any(offset) and cells.bounds):
        return cells
    if space.has_walls or (space.clearance(cells.bounds.shifted(offset)) or 0) >= 0:
        return cells.shifted(offset)
    clock.spend(cells.population * work.PER_CELL_SORTED)
    points, states = cells.listed()
    return CellList.from_unsorted(space.wrapped(points + offset), states)
