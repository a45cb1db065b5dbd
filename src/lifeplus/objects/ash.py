"""Proving that some objects will never disturb one another."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.sparse import stepped
from lifeplus.objects.species import Species
from lifeplus.objects.splitting import Specimen
from lifeplus.storage import CellList, algebra
from lifeplus.world import World

_REACH = 2.001  # cells farther apart than two have no neighbour in common
_LONGEST_COMMON_PERIOD = 2000


class Ash:
    """Objects in unbounded space, taken to go on for ever, and to have done so."""

    def __init__(self, world: World, specimens: Sequence[Specimen]) -> None:
        self.world, self.specimens = world, specimens
        places = defaultdict(list)
        for species, place in specimens:
            places[species].append(place)
        self._places = {species: np.array(own, np.int64) for species, own in places.items()}

    @property
    def velocities(self) -> set[tuple[float, ...]]:
        return {_velocity(species) for species in self._places}

    def population_at(self, generation: int) -> int:
        return sum(len(species.at(generation).points) * len(places) for species, places in self._places.items())

    def at(self, generation: int) -> CellList:
        points, states = [], []
        for species, places in self._places.items():
            own = species.at(generation)
            points.append((places[:, np.newaxis] + own.points).reshape(-1, places.shape[1]))
            states.append(np.tile(own.states, len(places)))
        return CellList.from_unsorted(np.concatenate(points), np.concatenate(states))

    def is_at_peace(self) -> bool:
        """Objects of one velocity are played for a common period. All others must never come within reach."""
        return not self.any_may_meet() and all(
            Ash(self.world, [one for one in self.specimens if _velocity(one.species) == velocity])._repeats()
            for velocity in self.velocities
        )

    def _repeats(self) -> bool:
        period, cells = math.lcm(*(species.period for species in self._places)), self.at(0)
        if len(self.specimens) == 1 or period > _LONGEST_COMMON_PERIOD:
            return len(self.specimens) == 1
        return all(algebra.equal(cells := stepped(self.world, cells), self.at(later)) for later in range(1, period + 1))

    def any_may_meet(self) -> bool:
        """Each object stays within a box that moves evenly. Two boxes meet if they overlap on every axis at once."""
        origin = np.array(self.specimens[0].place)
        places = np.concatenate(list(self._places.values())) - origin
        counts = [len(own) for own in self._places.values()]
        low, high, velocity = np.repeat(
            [(*_envelope(one), _velocity(one)) for one in self._places], counts, 0
        ).swapaxes(0, 1)
        low, high = low + places, high + places
        for ship in np.flatnonzero(velocity.any(axis=1)):
            closing = velocity[ship] - velocity
            least, most = low - high[ship] - _REACH, high - low[ship] + _REACH
            with np.errstate(divide="ignore", invalid="ignore"):
                times = np.stack([least / closing, most / closing])
            first, last = np.nan_to_num(times.min(axis=0)).max(axis=1), np.nan_to_num(times.max(axis=0)).min(axis=1)
            if (closing.any(axis=1) & (np.maximum(first, 0) <= last) & (first < 1e300)).any():
                return True
        return False


def _velocity(species: Species) -> tuple[float, ...]:
    return tuple(distance / species.period for distance in species.shift)


@lru_cache(maxsize=4096)
def _envelope(species: Species) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    steady = np.concatenate(
        [points - np.multiply(t, _velocity(species)) for t, (points, _) in enumerate(species.phases)]
    )
    return steady.min(axis=0), steady.max(axis=0)
