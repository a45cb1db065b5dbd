"""The Herschel: finding it among cells, and what it does when left alone."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifeplus.base import clock
from lifeplus.engines.sparse import stepped
from lifeplus.objects import split
from lifeplus.objects.graphs import NeighbourIndex
from lifeplus.objects.periodic import symmetries
from lifeplus.objects.splitting import BRIEF_PERIOD
from lifeplus.storage import CellList
from lifeplus.storage.cells import Points
from lifeplus.storage.points import among
from lifeplus.world import World
from lifeplus.world.rules import Rule

# About its centre cell, and heading along x, as in the names of conduits.
_CELLS = np.array([(-1, -2), (-1, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (1, 1)])
_BOX = np.array([(x, y) for y in range(-2, 2) for x in range(-1, 2)])
_WINDOW = np.array([(x, y) for y in range(-2, 3) for x in range(-2, 3)])
_LETTERS = {(1, 0): "F", (0, 1): "R", (-1, 0): "B", (0, -1): "L"}
_LATEST_FIRST_GLIDER = 32
_EATER_2 = "...o.oo", ".ooo.oo", "o......", ".ooo.oo", "...o.o.", "...o.o.", "....o.."
FIRST_GLIDERS_EATER = np.argwhere(np.array([*map(list, _EATER_2)]) == "o")[:, ::-1] + (-12, 6)
"""Where circuits usually have it."""


class Herschel(NamedTuple):
    centre: Points
    matrix: Points
    """Its rows are where the Herschel's own x and y point."""

    def placed(self, points: Points = _CELLS) -> Points:
        return np.asarray(points @ self.matrix + self.centre)

    def orientation_from(self, other: "Herschel") -> str:
        """Forward, right, back or left, with an `x` if it is mirrored."""
        (x, y), (u, v) = (self.matrix @ other.matrix.T).tolist()
        return _LETTERS[x, y] + ("x" if x * v < y * u else "")


class Release(NamedTuple):
    """A Herschel at the age at which its first glider is free."""

    age: int
    body: Points
    """All but that glider."""


def herschels_among(rule: Rule, points: Points) -> Iterator[Herschel]:
    """Those with no other cell in their box."""
    if len(points) < len(_CELLS):
        return
    index, (matrices, boxes, shapes) = NeighbourIndex(points, 0, _WINDOW), _templates(rule)
    windows = _bits(index.around(index.keys).T >= 0)
    for cell, turn in np.argwhere(windows[:, np.newaxis] & boxes == shapes):
        yield Herschel(points[cell], matrices[turn])


def _bits(windows: np.ndarray) -> Points:
    return np.asarray(windows @ (1 << np.arange(len(_WINDOW))))


@lru_cache(maxsize=16)
def _templates(rule: Rule) -> tuple[Points, Points, Points]:
    """Each orientation, with the bits of the window that are in its box, and those that are alive."""
    matrices = symmetries(rule)
    box, shape = (_bits(np.array([among(_WINDOW, cells @ turn) for turn in matrices])) for cells in (_BOX, _CELLS))
    return matrices, box, shape


@lru_cache(maxsize=16)
def release_in(world: World) -> Release | None:
    """None under a rule in which these cells soon give no ship, and so are no Herschel."""
    cells = CellList(_CELLS, np.ones(len(_CELLS), np.uint8))
    with clock.uncounted():
        for age in range(1, _LATEST_FIRST_GLIDER):
            cells = stepped(world, cells)
            objects = split(world, cells, (BRIEF_PERIOD,)).objects
            if ships := [one.at().points for one in objects if any(one.periodic.shift)]:
                body = cells.points[~among(cells.points, np.concatenate(ships))]
                return Release(age, body) if len(body) else None
    return None
