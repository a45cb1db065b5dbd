"""The shapes of cells: squares, hexagons, cubes and packed spheres.

Every grid gives its cells whole coordinates. Hexagons and spheres have skewed axes, so their rotations and reflections
are not those of a square or a cube.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from lifeplus.base.box import Point

Matrix = tuple[Point, ...]
"""A rotation or a reflection. Row k is what becomes of a step along axis k."""


def turned(offset: Point, matrix: Matrix) -> Point:
    return tuple(sum(map(math.prod, zip(offset, column, strict=True))) for column in zip(*matrix, strict=True))


def block(dimensions: int) -> list[Point]:
    """The offsets of a square of 9 cells or a cube of 27, in reading order: least z, then y, then x."""
    return [offset[::-1] for offset in product((-1, 0, 1), repeat=dimensions)]


def offsets_of_order(dimensions: int, *orders: int) -> tuple[Point, ...]:
    """The offsets in a block that move along so many axes. In 3D, order 1 crosses a face, 2 an edge and 3 a corner."""
    return tuple(offset for offset in block(dimensions) if sum(map(abs, offset)) in orders)


@dataclass(frozen=True)
class Grid:
    name: str
    touching: Sequence[Point] = field(repr=False, compare=False)
    """The offsets of the cells that touch a cell, even if only at a corner, in reading order."""
    nearest: Sequence[Point] = field(repr=False, compare=False)
    """The offsets of the cells that share a side or a face with a cell."""
    skew: float = field(default=0, repr=False)
    """How far each row is drawn to the left of the row above it, in cells."""

    @property
    def dimensions(self) -> int:
        return len(self.touching[0])

    @cached_property
    def symmetries(self) -> tuple[Matrix, ...]:
        """Every rotation and reflection of the grid, starting with the identity."""
        identity = offsets_of_order(self.dimensions, 1)[self.dimensions :]
        candidates = dict.fromkeys([identity, *product(self.nearest, repeat=self.dimensions)])
        return tuple(matrix for matrix in candidates if keeps(matrix, self.nearest))

    def drawn_at(self, cell: Point) -> complex:
        """Where the centre of a 2D cell lies in a picture, as x + yj. The nearest cells are 1 apart."""
        return cell[0] + cell[1] * complex(-self.skew, math.sqrt(1 - self.skew**2))

    @property
    def least_rotation(self) -> Matrix:
        """The smallest clockwise rotation of a 2D grid: 90 degrees for squares, and 60 for hexagons."""
        return ((1, 1), (-1, 0)) if self.skew else ((0, 1), (-1, 0))

    @property
    def flips(self) -> dict[str, Matrix]:
        """The reflections of a 2D grid that swap left with right in a picture (x), and top with bottom (y)."""
        slide = int(2 * self.skew)
        return {"x": ((-1, 0), (slide, 1)), "y": ((1, 0), (-slide, -1))}


def keeps(matrix: Matrix, offsets: Sequence[Point]) -> bool:
    """Whether the matrix maps that set of offsets onto itself."""
    return {turned(offset, matrix) for offset in offsets} == set(offsets)


_AROUND_A_HEXAGON = [offset for offset in block(2) if sum(offset)]  # all but north-east and south-west
_AROUND_A_SPHERE = [offset for offset in offsets_of_order(3, 1, 2) if abs(sum(offset)) <= 1]

SQUARES = Grid("square", offsets_of_order(2, 1, 2), offsets_of_order(2, 1))
HEXAGONS = Grid("hexagonal", tuple(_AROUND_A_HEXAGON), sorted(_AROUND_A_HEXAGON), skew=0.5)
CUBES = Grid("cubic", offsets_of_order(3, 1, 2, 3), offsets_of_order(3, 1))
SPHERES = Grid("packed spheres", tuple(_AROUND_A_SPHERE), sorted(_AROUND_A_SPHERE))
