"""Which cells count as a cell's neighbours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from lifeplus.base.box import Point

Matrix = tuple[Point, ...]
"""A turn or mirroring. Row k is what becomes of a step along axis k."""

_SKEWED = "H"


def turned(offset: Point, matrix: Matrix) -> Point:
    return tuple(
        sum(along * row[axis] for along, row in zip(offset, matrix, strict=True)) for axis in range(len(offset))
    )


def block(dimensions: int) -> list[Point]:
    """The offsets of a cell and of all those that touch it, in reading order: least z, then y, then x."""
    return [offset[::-1] for offset in product((-1, 0, 1), repeat=dimensions)]


@dataclass(frozen=True)
class Neighbourhood:
    offsets: Sequence[Point] = field(repr=False)
    """In reading order."""
    mark: str
    """How a rule string names it."""

    @property
    def dimensions(self) -> int:
        return len(self.offsets[0])

    @property
    def with_centre(self) -> tuple[Point, ...]:
        """The cell's own offset, and then the others."""
        return (0,) * self.dimensions, *self.offsets

    @property
    def is_skewed(self) -> bool:
        """Hexagons and packed spheres are held on skewed axes."""
        return self.mark == _SKEWED

    @cached_property
    def reach(self) -> int:
        return max(abs(along) for offset in self.offsets for along in offset)

    @cached_property
    def symmetries(self) -> tuple[Matrix, ...]:
        """The turns and mirrorings of the lattice that leave it as it is, starting with the identity.

        On skewed axes most are none of the square's or the cube's.
        """
        offsets = set(self.offsets)
        steps = [offset for offset in block(self.dimensions) if _order(offset) == 1]
        images = sorted(offsets) if self.is_skewed else steps
        identity = tuple(steps[self.dimensions :])
        return tuple(
            matrix
            for matrix in dict.fromkeys([identity, *product(images, repeat=self.dimensions)])
            if all(turned(offset, matrix) in offsets for offset in offsets)
            and len({turned(step, matrix) for step in steps}) == len(steps)
        )

    def __len__(self) -> int:
        return len(self.offsets)


def _order(offset: Point) -> int:
    return sum(map(abs, offset))


def of_orders(orders: Iterable[int]) -> Neighbourhood:
    """A volume's neighbours across faces (order 1), edges (2) and corners (3)."""
    chosen = sorted(set(orders))
    return Neighbourhood(tuple(o for o in block(3) if _order(o) in chosen), "".join(map(str, chosen)))


MOORE = Neighbourhood(tuple(o for o in block(2) if any(o)), "")
VON_NEUMANN = Neighbourhood(tuple(o for o in block(2) if _order(o) == 1), "V")
HEXAGONAL = Neighbourhood(tuple(o for o in block(2) if sum(o)), _SKEWED)  # all but north-east and south-west
FLAT_LETTERS = {known.mark: known for known in (MOORE, VON_NEUMANN, HEXAGONAL)}

FACES, EDGES, CORNERS, ALL_ORDERS = of_orders([1]), of_orders([2]), of_orders([3]), of_orders([1, 2, 3])
PACKED_SPHERES = Neighbourhood(tuple(o for o in block(3) if _order(o) == 1 or (_order(o) == 2 and not sum(o))), _SKEWED)

GOLLY_LETTERS = {"": ALL_ORDERS, "F": FACES, "E": EDGES, "C": CORNERS, "H": PACKED_SPHERES}
