"""The Herschel: finding it among cells, and what it does when left alone."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifeplus.analysis.collisions import without_ships
from lifeplus.base import clock
from lifeplus.engines.sparse import stepped
from lifeplus.objects import symmetries
from lifeplus.objects.graphs import NeighbourIndex
from lifeplus.storage import CellList, Points, among
from lifeplus.world import Rule, World

# Points are measured from the Herschel's centre cell. It faces along x, as the names of conduits assume.
_CELLS = np.array([(-1, -2), (-1, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (1, 1)])
_BOX = np.array([(x, y) for y in range(-2, 2) for x in range(-1, 2)])
_WINDOW = np.array([(x, y) for y in range(-2, 3) for x in range(-2, 3)])  # it holds the box in every orientation
_LETTERS = {(1, 0): "F", (0, 1): "R", (-1, 0): "B", (0, -1): "L"}
_LATEST_FIRST_GLIDER = 32
_EATER_2 = "...o.oo", ".ooo.oo", "o......", ".ooo.oo", "...o.o.", "...o.o.", "....o.."
FIRST_GLIDERS_EATER = np.argwhere(np.array([*map(list, _EATER_2)]) == "o")[:, ::-1] + (-12, 6)
"""The eater of the Herschel's first glider, where circuits usually have it."""


class Herschel(NamedTuple):
    centre: Points
    matrix: Points
    """The rows are the directions on the board of the Herschel's own x and y."""

    def placed(self, points: Points = _CELLS) -> Points:
        """Return where points in the Herschel's own coordinates lie on the board. By default they are its cells."""
        return np.asarray(points @ self.matrix + self.centre)

    def orientation_from(self, other: "Herschel") -> str:
        """Return `F`orward, `R`ight, `B`ack or `L`eft, with an `x` if this Herschel is a mirror image of the other."""
        (x, y), (u, v) = (self.matrix @ other.matrix.T).tolist()
        return _LETTERS[x, y] + ("x" if x * v < y * u else "")


class GliderRelease(NamedTuple):
    """A Herschel at the age at which its first glider is free."""

    age: int
    body: Points
    """All the cells but those of that glider."""


def herschels_among(rule: Rule, points: Points) -> Iterator[Herschel]:
    """Yield the Herschels that have no other cell in their box."""
    if len(points) < len(_CELLS):
        return
    index, (matrices, boxes, shapes) = NeighbourIndex(points, 0, _WINDOW), _templates(rule)
    windows = _as_bits(index.around(index.keys).T >= 0)
    for cell, turn in np.argwhere(windows[:, np.newaxis] & boxes == shapes):
        yield Herschel(points[cell], matrices[turn])


def _as_bits(windows: np.ndarray) -> Points:
    """Pack each row, which has a truth value for each cell of the window, into one number."""
    return np.asarray(windows @ (1 << np.arange(len(_WINDOW))))


@lru_cache(maxsize=16)
def _templates(rule: Rule) -> tuple[Points, Points, Points]:
    """Return each orientation's matrix, the bits of the window that are in its box, and the bits that are alive."""
    matrices = symmetries(rule)
    box, shape = (_as_bits(np.array([among(_WINDOW, cells @ turn) for turn in matrices])) for cells in (_BOX, _CELLS))
    return matrices, box, shape


@lru_cache(maxsize=16)
def glider_release(world: World) -> GliderRelease | None:
    """Play a Herschel until its first glider is free. Return None under a rule in which it gives no ship soon."""
    cells = CellList(_CELLS, np.ones(len(_CELLS), np.uint8))
    with clock.uncounted():
        for age in range(1, _LATEST_FIRST_GLIDER):
            cells = stepped(world, cells)
            if (body := without_ships(world, cells)).population < cells.population:
                return GliderRelease(age, body.points) if body.population else None
    return None
