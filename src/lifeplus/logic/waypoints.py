"""Waypoints: where and when gliders travel. Every part is placed at a waypoint of the glider that it serves."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from lifeplus.analysis.collisions import GLIDER, Flight
from lifeplus.base.box import Point
from lifeplus.logic.shapes import Shape
from lifeplus.world import LIFE

GENERATIONS_PER_CELL = 4
SOUTHEAST, SOUTHWEST, NORTHEAST, NORTHWEST = (1, 1), (-1, 1), (1, -1), (-1, -1)


@dataclass(frozen=True)
class Waypoint:
    """A point on a glider's lane, with a coordinate system of its own.

    In those coordinates the glider heads right and down, and at time 0 it is `bo$2bo$3o!` with its corner at (0, 0).
    Each part is drawn once in those coordinates, and the waypoint mirrors it and moves it into place.
    """

    origin: Point
    heading: Point
    """(±1, ±1): which way the waypoint's own x and y run on the board."""
    arrival: int
    """The generation at which the first glider can be here."""

    def at(self, x: int, y: int) -> Point:
        return self.origin[0] + self.heading[0] * x, self.origin[1] + self.heading[1] * y

    def placed(self, shape: Shape) -> Shape:
        return frozenset(self.at(*cell) for cell in shape)

    def then(self, other: "Waypoint") -> "Waypoint":
        """Return the waypoint that `other` describes in this waypoint's coordinates and time."""
        heading = self.heading[0] * other.heading[0], self.heading[1] * other.heading[1]
        return Waypoint(self.at(*other.origin), heading, self.arrival + other.arrival)

    def before(self, other: "Waypoint") -> "Waypoint":
        """Return the waypoint from which `then(other)` leads to this one."""
        (x, y), (across, down) = other.origin, other.heading
        return self.then(Waypoint((-across * x, -down * y), other.heading, -other.arrival))

    def later(self, generations: int) -> "Waypoint":
        return replace(self, arrival=self.arrival + generations)

    def ahead(self, cells: int) -> "Waypoint":
        """Return the waypoint that many cells farther along the lane, or back along it if `cells` is negative."""
        return self.then(Waypoint((cells, cells), (1, 1), cells * GENERATIONS_PER_CELL))

    @property
    def flight(self) -> Flight:
        """The glider that is at this point now."""
        return _glider(self.heading).shifted(self.origin)

    def glider(self, time: int) -> Shape:
        """Return the cells of the glider that passed this point `time` generations ago."""
        left, top = self.origin
        return frozenset((left + x, top + y) for x, y in _glider_offsets(self.heading, time))

    def stretch(self, start: int, stop: int) -> "Stretch":
        return Stretch(tuple(self.glider(time) for time in range(start, stop)))


@dataclass(frozen=True)
class Stretch:
    """A stretch of a lane, as the cells of a glider at each of some consecutive times.

    In a stream of period p, a stretch of p times always holds exactly one glider.
    """

    places: tuple[Shape, ...]

    def gliders(self, live: Shape) -> list[Shape]:
        return [place for place in self.places if place <= live]


HERE = Waypoint((0, 0), (1, 1), 0)
"""Any waypoint, in its own coordinates and time."""


@cache
def _glider_offsets(heading: Point, time: int) -> list[list[int]]:
    """Return a glider's cells relative to its waypoint. A large machine asks for the same few very many times."""
    return list(Waypoint((0, 0), heading, 0).flight.at(time).points.tolist())


@cache
def _glider(heading: Point) -> Flight:
    return Flight.of(LIFE, GLIDER.storage.listed(), GENERATIONS_PER_CELL).turned(np.diag(heading))
