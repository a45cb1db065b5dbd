"""Counting the births beyond a board's walls."""

from typing import NamedTuple

import numpy as np

from lifeplus.base.box import Box, added, subtracted
from lifeplus.engines.sparse import stepped
from lifeplus.storage import CellList, Cells, algebra
from lifeplus.storage.cells import Points
from lifeplus.storage.points import among, inside
from lifeplus.world import World
from lifeplus.world.space import Edge


class WallBirths(NamedTuple):
    imaginary: Points
    """The births in the shell around the board."""
    reflected: Points
    """The empty cell that each bounces to, for those that find one. A cell may come more than once."""


def wall_births(world: World, cells: Cells) -> WallBirths:
    """For the step from these cells."""
    space = world.space
    if cells.bounds is None:
        return WallBirths(*[np.empty((0, space.dimensions), np.int64)] * 2)
    board = space.spanned(cells.bounds)
    near = _near_walls(world, cells, board)
    born = stepped(world.without_edges, near).points
    within = space.holds(born)
    arrivals = space.bounced(born[~within & (space.edge is Edge.REFLECT)])
    return WallBirths(born[~within], arrivals[~among(arrivals, near.points)])


def _near_walls(world: World, cells: Cells, board: Box) -> CellList:
    """The outermost layers: the parents of every imaginary birth, and the cells that those bounce to."""
    depths = [world.rule.reach + 1 if size else 0 for size in world.space.sizes]
    core = Box(added(board.min, depths), subtracted(board.max, depths))
    pieces = []
    for points, states in cells.batches():
        outer = ~inside(points, core)
        pieces.append(CellList(points[outer], states[outer]))
    return CellList(*algebra.concatenated(pieces, cells.dimensions).listed())
