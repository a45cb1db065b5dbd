"""Proving that some objects will never disturb one another."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.objects.history import successors
from lifeplus.objects.periodic import PeriodicObject
from lifeplus.objects.splitting import PlacedObject
from lifeplus.storage import CellList, Listing, algebra
from lifeplus.storage.cells import Points
from lifeplus.world import World

_MEETING_DISTANCE = 2.001  # cells farther apart than two have no neighbour in common
_LONGEST_COMMON_PERIOD = 2000


class Ash:
    """Objects in unbounded space, taken to go on for ever, and to have done so."""

    def __init__(self, world: World, objects: Sequence[PlacedObject]) -> None:
        self.world = world
        places = defaultdict(list)
        for periodic, place in objects:
            places[periodic].append(place)
        self._places = {periodic: np.array(own, np.int64) for periodic, own in places.items()}

    @property
    def velocities(self) -> set[tuple[float, ...]]:
        return {_velocity(periodic) for periodic in self._places}

    def population_at(self, generation: int) -> int:
        return sum(len(periodic.at(generation).points) * len(places) for periodic, places in self._places.items())

    def at(self, generation: int) -> CellList:
        return self._cells(self._places, generation)

    def _cells(self, kinds: Iterable[PeriodicObject], generation: int) -> CellList:
        parts = []
        for periodic in kinds:
            own, places = periodic.at(generation), self._places[periodic]
            points = (places[:, np.newaxis] + own.points).reshape(-1, places.shape[1])
            parts.append(Listing(points, np.tile(own.states, len(places))))
        return CellList.union(*parts)

    def never_interacts(self) -> bool:
        """Objects of one velocity are played for a common period. All others must never come within reach."""
        return not self.any_may_meet() and all(
            self._repeats([periodic for periodic in self._places if _velocity(periodic) == velocity])
            for velocity in self.velocities
        )

    def _repeats(self, kinds: Sequence[PeriodicObject]) -> bool:
        if sum(len(self._places[periodic]) for periodic in kinds) == 1:
            return True
        period = math.lcm(*(periodic.period for periodic in kinds))
        return period <= _LONGEST_COMMON_PERIOD and all(
            algebra.equal(cells, self._cells(kinds, later))
            for later, cells in enumerate(successors(self.world, self._cells(kinds, 0), period), 1)
        )

    def any_may_meet(self) -> bool:
        """Each object stays within a box that moves evenly. Most ships miss the box round a whole group."""
        origin = next(iter(self._places.values()))[0]  # keeps floats exact far from (0, 0)
        groups = [_Paths.of(periodic, places - origin) for periodic, places in self._places.items()]
        wholes = _Paths(*map(np.array, zip(*(group.whole for group in groups), strict=True)))
        ships = (
            ship for group in groups if group.velocity.any() for ship in map(_Paths._make, zip(*group, strict=True))
        )
        return any(groups[k].meet(ship).any() for ship in ships for k in np.flatnonzero(wholes.meet(ship)))


class _Paths(NamedTuple):
    """One box that moves evenly, or a row for each of several."""

    low: NDArray[np.float64]
    high: NDArray[np.float64]
    velocity: NDArray[np.float64]

    @classmethod
    def of(cls, periodic: PeriodicObject, places: Points) -> "_Paths":
        low, high = _envelope(periodic)
        return cls(low + places, high + places, np.broadcast_to(_velocity(periodic), places.shape))

    @property
    def whole(self) -> "_Paths":
        """The box round several of one velocity."""
        return _Paths(self.low.min(axis=0), self.high.max(axis=0), self.velocity[0])

    def meet(self, ship: "_Paths") -> NDArray[np.bool_]:
        """Which of them, moving otherwise than the ship, will be within its reach on every axis at once."""
        closing = ship.velocity - self.velocity
        with np.errstate(divide="ignore", invalid="ignore"):
            firsts, lasts = times_within_reach(self.low - ship.high, self.high - ship.low, closing)
        first, last = firsts.max(axis=1), lasts.min(axis=1)
        return np.asarray(closing.any(axis=1) & (np.maximum(first, 0) <= last))


def times_within_reach(least: Any, most: Any, closing: Any) -> tuple[Any, Any]:
    """From when to when two boxes are within reach on one axis, where they overlap after closing by `least` to `most`.

    It takes arrays or numbers, since the search compiles it. Boxes that keep their distance get infinite times: from
    -inf to inf if they are within reach, and else two of one sign, which no other axis's finite times can overlap.
    """
    one, other = (least - _MEETING_DISTANCE) / closing, (most + _MEETING_DISTANCE) / closing
    return np.fmin(one, other), np.fmax(one, other)


def _velocity(periodic: PeriodicObject) -> tuple[float, ...]:
    return tuple(distance / periodic.period for distance in periodic.shift)


@lru_cache(maxsize=4096)
def _envelope(periodic: PeriodicObject) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    steady = np.concatenate(
        [points - np.multiply(t, _velocity(periodic)) for t, (points, _) in enumerate(periodic.phases)]
    )
    return steady.min(axis=0), steady.max(axis=0)
