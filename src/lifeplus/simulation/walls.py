"""Counting the births beyond a board's walls."""

from typing import NamedTuple

import numpy as np

from lifeplus.base.box import Box, added, subtracted
from lifeplus.engines.sparse import stepped
from lifeplus.storage import CellList, Cells, Points, algebra, among, inside
from lifeplus.world import Edge, World


class WallBirths(NamedTuple):
    imaginary: Points
    """The births in the shell around the board."""
    reflected: Points
    """The empty cells that imaginary births bounce to. A cell is listed once for each birth that reaches it."""


def wall_births(world: World, cells: Cells) -> WallBirths:
    """Return the births past the walls in the step from these cells."""
    space = world.space
    if cells.bounds is None:
        return WallBirths(*[np.empty((0, space.dimensions), np.int64)] * 2)
    near = _near_walls(world, cells, space.spanned(cells.bounds))
    born = stepped(world.without_edges, near).points
    within = space.holds(born)
    arrivals = space.bounced(born[~within & (space.edge is Edge.REFLECT)])
    return WallBirths(born[~within], arrivals[~among(arrivals, near.points)])


def _near_walls(world: World, cells: Cells, board: Box) -> CellList:
    """Return the outermost layers, which hold the parents of imaginary births and the cells that births bounce to."""
    depths = [world.rule.reach + 1 if size else 0 for size in world.space.sizes]
    core = Box(added(board.min, depths), subtracted(board.max, depths))
    batches = []
    for points, states in cells.batches():
        outer = ~inside(points, core)
        batches.append(CellList(points[outer], states[outer]))
    return CellList(*algebra.concatenated(batches, cells.dimensions).listed())
