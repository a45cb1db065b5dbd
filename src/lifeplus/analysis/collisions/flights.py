"""A ship on its path, with its direction, lane and phase."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lifeplus.base.box import Point, added
from lifeplus.objects import BRIEF_PERIOD, PlacedObject, bounded_object, split
from lifeplus.position import Arrangement
from lifeplus.storage import CellList, Cells, Listing, Points, among
from lifeplus.world import Rule, World

GLIDER = Arrangement.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
"""`bo$2bo$3o!`, which heads right and down."""

Lane = int | Point
"""One number in 2D, and two in 3D."""


class Flight(PlacedObject):
    """A ship in unbounded space. `at` gives its cells at any generation, later or earlier."""

    @classmethod
    def of(cls, rule: Rule, cells: Listing, period: int) -> "Flight":
        """Return the flight of cells that are known to be a ship of this period."""
        ship = bounded_object(rule, cells, period)
        assert ship
        return cls(ship, tuple(cells.points[0].tolist()))

    @property
    def direction(self) -> Point:
        """How far the ship moves in one period."""
        return self.periodic.shift

    @property
    def lane(self) -> Lane:
        """The least `lane_of` any cell that the ship ever covers. It stays the same as the ship moves."""
        return lane_of(self.periodic.envelope + self.place, self.direction)

    @property
    def phase(self) -> int:
        """How many generations ago the ship's front reached the coordinate 0, on the axis that it moves most along.

        It is negative until then, and rises by one in each generation. Of two like ships on one lane, the second
        follows the first by the difference of their phases.
        """
        axis, period = int(np.argmax(np.abs(self.direction))), self.periodic.period
        stride = self.direction[axis]
        fronts = (int((np.sign(stride) * self.at(generation).points[:, axis]).max()) for generation in range(period))
        return max(front // abs(stride) * period - generation for generation, front in enumerate(fronts))

    def shifted(self, offset: Sequence[int]) -> "Flight":
        return Flight(self.periodic, added(self.place, offset))

    def turned(self, matrix: Points) -> "Flight":
        """Return the flight turned or mirrored about the origin, by one of its rule's symmetries."""
        points, states = self.at()
        cells = CellList.from_unsorted(points @ matrix, states).listed()
        return Flight.of(self.periodic.rule, cells, self.periodic.period)


def lane_of(cells: ArrayLike, direction: Point) -> Lane:
    """Return the lane of a cell, or the least lane of several cells. A lane is a line with that direction.

    With the direction in lowest terms, a 2D lane is y * dx - x * dy. A 3D lane is two such numbers, which pair each of
    the other axes, in order, with the first axis that the direction moves along. Each is the least over the cells.
    """
    points = np.array(cells, object, ndmin=2)  # Python's integers cannot overflow, however far out the cells are
    along = 0 if len(direction) == 2 else int(np.flatnonzero(direction)[0])
    numbers = tuple(
        int((points[:, aside] * direction[along] - points[:, along] * direction[aside]).min()) // math.gcd(*direction)
        for aside in range(len(direction))
        if aside != along
    )
    return numbers[0] if len(numbers) == 1 else numbers


def ships_among(world: World, cells: Cells, periods: Sequence[int] = (BRIEF_PERIOD,)) -> list[Flight]:
    """Return the ships that fly free among the cells. `periods` is as for `split`."""
    return [Flight(*one) for one in split(world, cells, periods).objects if any(one.periodic.shift)]


def without_ships(world: World, cells: CellList) -> CellList:
    """Return the cells that belong to no ship of short period."""
    flying = np.concatenate([cells.points[:0], *(ship.at().points for ship in ships_among(world, cells))])
    stays = ~among(cells.points, flying)
    return CellList(cells.points[stays], cells.states[stays])
