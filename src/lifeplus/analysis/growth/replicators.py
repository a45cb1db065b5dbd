"""Replicators: patterns that turn into copies of themselves."""

import numpy as np

from lifeplus.position import Position
from lifeplus.simulation import advanced, each_generation
from lifeplus.storage import Cells, Listing, among
from lifeplus.world import block

_LONGEST_PERIOD = 256
_MOST_CELLS = 400
_MOST_COPIES = 64


def replication_period(start: Position) -> int | None:
    """Return the first age at which the pattern is nothing but copies of itself, as it is at 2, 4 and 8 times that.

    At the last of those ages no two copies may touch. Otherwise any cells would be copies of a single cell.
    """
    if start.population > _MOST_CELLS:
        return None
    shape = start.storage.listed()
    for period, cells in each_generation(start, _LONGEST_PERIOD):
        if cells.population > _MOST_COPIES * start.population + 2000:
            break
        if _is_copies(cells, shape) and all(
            _is_copies(advanced(start, times * period).storage, shape, apart=times == 8) for times in (2, 4, 8)
        ):
            return period
    return None


def _is_copies(cells: Cells, shape: Listing, apart: bool = False) -> bool:
    """Whether the cells are two or more shifted copies of the shape. With `apart`, the copies must not touch."""
    count, rest = divmod(cells.population, len(shape.points))
    if rest or not 2 <= count <= _MOST_COPIES:
        return False
    (points, states), offsets = cells.listed(), shape.points - shape.points[0]
    near = (offsets[:, np.newaxis] + np.array(block(cells.dimensions))).reshape(-1, cells.dimensions)
    while len(points):
        copy = among(points, offsets + points[0])
        if not np.array_equal(states[copy], shape.states) or (apart and among(points[~copy], near + points[0]).any()):
            return False
        points, states = points[~copy], states[~copy]
    return True
