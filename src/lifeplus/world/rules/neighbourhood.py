"""Which cells count as a cell's neighbours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lifeplus.base.box import Point
from lifeplus.world.grids import CUBES, HEXAGONS, SPHERES, SQUARES, Grid, Matrix, keeps, offsets_of_order, turned


@dataclass(frozen=True)
class Neighbourhood:
    offsets: Sequence[Point] = field(repr=False)
    """The offsets of the neighbours, in reading order."""
    grid: Grid = SQUARES
    code: str = field(default="", compare=False)
    """How a rule of birth and survival spells it, such as the `V` of `B2/S013V`."""

    @property
    def with_centre(self) -> tuple[Point, ...]:
        """The cell's own offset, and then those of its neighbours."""
        return (0,) * self.grid.dimensions, *self.offsets

    @cached_property
    def reach(self) -> int:
        return max(abs(along) for offset in self.offsets for along in offset)

    @cached_property
    def symmetries(self) -> tuple[Matrix, ...]:
        """The symmetries of the grid that map the neighbourhood onto itself, starting with the identity."""
        return tuple(matrix for matrix in self.grid.symmetries if keeps(matrix, self.offsets))

    def turned_shape(self, shape: int, matrix: Matrix) -> int:
        """A shape after a rotation or reflection. A shape is a set of neighbours, with bit k for offset k."""
        cells = (offset for k, offset in enumerate(self.offsets) if shape >> k & 1)
        return sum(1 << self.offsets.index(turned(cell, matrix)) for cell in cells)

    def __len__(self) -> int:
        return len(self.offsets)


def of_orders(orders: Iterable[int]) -> Neighbourhood:
    """The 3D neighbours across faces (order 1), edges (2) and corners (3)."""
    chosen = sorted(set(orders))
    return Neighbourhood(offsets_of_order(3, *chosen), CUBES, "".join(map(str, chosen)))


MOORE = Neighbourhood(SQUARES.touching)
VON_NEUMANN = Neighbourhood(SQUARES.nearest, SQUARES, "V")
HEXAGONAL = Neighbourhood(HEXAGONS.touching, HEXAGONS, "H")
FACES, ALL_ORDERS = of_orders([1]), of_orders([1, 2, 3])
PACKED_SPHERES = Neighbourhood(SPHERES.touching, SPHERES, "H")
