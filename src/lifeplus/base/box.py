"""Points and boxes, with two or three coordinates."""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import repeat, starmap
from operator import add, sub
from typing import NamedTuple

from lifeplus.base.errors import LifeError, Message

Point = tuple[int, ...]
"""(x, y) or (x, y, z). x grows rightwards and y downwards."""

AXES = "xyz"
MAX_COORDINATE = 10**18  # leaves int64 room for the difference of any two coordinates, and for any run's travel
_ONES = repeat(1)
TOO_FAR = Message("cells must lie within 10^18 of the origin")


def added(a: Sequence[int], b: Sequence[int]) -> Point:
    return tuple(starmap(add, zip(a, b, strict=True)))


def subtracted(a: Sequence[int], b: Sequence[int]) -> Point:
    return tuple(starmap(sub, zip(a, b, strict=True)))


def format_size(size: Sequence[int | None]) -> str:
    return "x".join(str(side or 0) for side in size)


class Box(NamedTuple):
    """The cells from `min` to `max`, both included."""

    min: Point
    max: Point

    @classmethod
    def at(cls, corner: Sequence[int], size: Sequence[int]) -> "Box":
        return cls(tuple(corner), tuple(map(sub, added(corner, size), _ONES)))

    @classmethod
    def centred(cls, size: Sequence[int]) -> "Box":
        return cls.at([-(side // 2) for side in size], size)

    @property
    def size(self) -> Point:
        return tuple(map(add, map(sub, self.max, self.min), _ONES))

    @property
    def volume(self) -> int:
        return math.prod(self.size)

    def shifted(self, offset: Sequence[int]) -> "Box":
        return Box(added(self.min, offset), added(self.max, offset))

    def grown(self, margin: int) -> "Box":
        return Box(tuple(at - margin for at in self.min), tuple(at + margin for at in self.max))

    def hull(self, other: "Box") -> "Box":
        return Box(tuple(map(min, self.min, other.min)), tuple(map(max, self.max, other.max)))

    def overlap(self, other: "Box") -> "Box | None":
        common = Box(tuple(map(max, self.min, other.min)), tuple(map(min, self.max, other.max)))
        return common if min(common.size) > 0 else None

    def holds(self, other: "Box") -> bool:
        return self.hull(other) == self

    @property
    def is_near(self) -> bool:
        """Whether the box is close enough to the origin for lists and for every engine. Only trees reach farther."""
        return max(map(abs, self.min + self.max)) <= MAX_COORDINATE

    def within_limits(self) -> "Box":
        """Return this box, or raise LifeError if it is too far from the origin."""
        if not self.is_near:
            raise LifeError(TOO_FAR)
        return self


def hull(*boxes: Box | None) -> Box | None:
    """Return the smallest box that holds all the given boxes, or None if there are none."""
    given = [*filter(None, boxes)]
    return reduce(Box.hull, given) if given else None
