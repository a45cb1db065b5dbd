"""Where objects go. Each stays within a box that moves evenly, so whether two can ever meet is a matter of arithmetic.

It is all in whole numbers, so that the answer is exact at any distance: a length is counted in parts of a cell, as many
as it takes for every velocity to be whole.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.objects.limits import REACH
from lifeplus.objects.periodic import PeriodicObject
from lifeplus.storage.cells import Points

Rows = NDArray[Any]
"""Of 64-bit integers, or of Python's own where those could overflow."""


class Paths(NamedTuple):
    """A row for each box."""

    low: Rows
    high: Rows
    velocity: Rows
    reach: int

    @classmethod
    def of_each_kind(cls, places: Mapping[PeriodicObject, Points]) -> list["Paths"]:
        parts = math.lcm(*(kind.period for kind in places if any(kind.shift)))
        envelopes = {kind: _envelope(kind, parts) for kind in places}
        farthest = max(int(np.abs(own).max()) for own in places.values()) * parts
        farthest += max(int(np.abs(corners).max()) for corners in envelopes.values())
        exact = np.int64 if (farthest + parts) * parts < 1 << 58 else object  # no velocity is above a cell a generation
        groups = []
        for kind, own in places.items():
            corners, (low, high, velocity) = own.astype(exact) * parts, envelopes[kind].astype(exact)
            groups.append(cls(corners + low, corners + high, np.broadcast_to(velocity, own.shape), REACH * parts))
        return groups

    @classmethod
    def joined(cls, groups: list["Paths"]) -> "Paths":
        low, high, velocity, reach = zip(*groups, strict=True)
        return cls(np.concatenate(low), np.concatenate(high), np.concatenate(velocity), reach[0])

    @property
    def whole(self) -> "Paths":
        """The box round several of one velocity."""
        low, high = self.low.min(axis=0, keepdims=True), self.high.max(axis=0, keepdims=True)
        return Paths(low, high, self.velocity[:1], self.reach)

    def row(self, k: int) -> "Paths":
        return Paths(self.low[k], self.high[k], self.velocity[k], self.reach)

    def meet(self, ship: "Paths") -> NDArray[np.bool_]:
        """Which of them, moving otherwise than one ship, will be within its reach on every axis at once."""
        closing = ship.velocity - self.velocity
        least, most = self.low - ship.high - self.reach, self.high - ship.low + self.reach
        least, most, closing = np.where(closing < 0, (-most, -least, -closing), (least, most, closing))
        # On an axis they are within reach from time least / closing to most / closing. No start may follow an end.
        overlap = least[:, :, np.newaxis] * closing[:, np.newaxis] <= most[:, np.newaxis] * closing[:, :, np.newaxis]
        return np.asarray((closing > 0).any(axis=1) & (most >= 0).all(axis=1) & overlap.all(axis=(1, 2)))


@lru_cache(maxsize=4096)
def _envelope(kind: PeriodicObject, parts: int) -> Rows:
    """Its box's first and last corner, and its velocity."""
    velocity = np.array([distance * parts // kind.period for distance in kind.shift], object)
    corners = [
        corner.astype(object) * parts - generation * velocity
        for generation, (points, _) in enumerate(kind.phases)
        for corner in (points.min(axis=0), points.max(axis=0))
    ]
    return np.array([np.min(corners, axis=0), np.max(corners, axis=0), velocity], object)
