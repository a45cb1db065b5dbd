"""Where objects go. Each stays within a box that moves evenly, so whether two can ever meet is a matter of arithmetic.

The arithmetic uses whole numbers, so that the answer is exact at any distance. Lengths are measured in fractions of a
cell, called units, which are so small that every object moves a whole number of units in each generation.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.objects.limits import REACH
from lifeplus.objects.periodic import PeriodicObject
from lifeplus.storage import Points

ExactRows = NDArray[Any]
"""Rows of 64-bit integers, or of Python's own integers where 64 bits could overflow."""


class Paths(NamedTuple):
    """Moving boxes. Each has a row in `low` and `high` for its corners, and one in `velocity`."""

    low: ExactRows
    high: ExactRows
    velocity: ExactRows
    reach: int

    @classmethod
    def of_each_object(cls, places: Mapping[PeriodicObject, Points], units: int = 1) -> list["Paths"]:
        """Return, for each object, the paths of its copies at all its places. A cell is a multiple of `units`."""
        units = math.lcm(units, *(periodic.period for periodic in places if any(periodic.shift)))
        envelopes = {periodic: _envelope(periodic, units) for periodic in places}
        farthest = max(int(np.abs(own).max()) for own in places.values()) * units
        farthest += max(int(np.abs(corners).max()) for corners in envelopes.values())
        exact = np.int64 if (farthest + units) * units < 1 << 58 else object  # no velocity is above a cell a generation
        groups = []
        for periodic, own in places.items():
            corners, (low, high, velocity) = own.astype(exact) * units, envelopes[periodic].astype(exact)
            groups.append(cls(corners + low, corners + high, np.broadcast_to(velocity, own.shape), REACH * units))
        return groups

    @classmethod
    def concatenated(cls, groups: list["Paths"]) -> "Paths":
        low, high, velocity, reach = zip(*groups, strict=True)
        return cls(np.concatenate(low), np.concatenate(high), np.concatenate(velocity), reach[0])

    @property
    def whole(self) -> "Paths":
        """One box round all these boxes, which must have the same velocity."""
        low, high = self.low.min(axis=0, keepdims=True), self.high.max(axis=0, keepdims=True)
        return Paths(low, high, self.velocity[:1], self.reach)

    def row(self, k: int) -> "Paths":
        return Paths(self.low[k], self.high[k], self.velocity[k], self.reach)

    def meet(self, ship: "Paths") -> NDArray[np.bool_]:
        """Return which boxes will come within reach of one ship. Boxes with the ship's own velocity never count."""
        closing = ship.velocity - self.velocity
        least, most = self.low - ship.high - self.reach, self.high - ship.low + self.reach
        least, most, closing = np.where(closing < 0, (-most, -least, -closing), (least, most, closing))
        # On an axis they are within reach from time least / closing to most / closing. No start may follow an end.
        overlap = least[:, :, np.newaxis] * closing[:, np.newaxis] <= most[:, np.newaxis] * closing[:, :, np.newaxis]
        return np.asarray((closing > 0).any(axis=1) & (most >= 0).all(axis=1) & overlap.all(axis=(1, 2)))


@lru_cache(maxsize=4096)
def _envelope(periodic: PeriodicObject, units: int) -> ExactRows:
    """Return three rows: the first and last corner of the object's moving box, and its velocity."""
    velocity = np.array([distance * units // periodic.period for distance in periodic.shift], object)
    corners = [
        corner.astype(object) * units - generation * velocity
        for generation, (points, _) in enumerate(periodic.phases)
        for corner in (points.min(axis=0), points.max(axis=0))
    ]
    return np.array([np.min(corners, axis=0), np.max(corners, axis=0), velocity], object)
