"""Noticing that only ash and escaping ships remain."""

from collections import deque
from collections.abc import Sequence
from time import perf_counter

from lifeplus.engines.driver import Snapshot
from lifeplus.objects import Ash, split
from lifeplus.objects.splitting import MAX_CELLS, PERIODS
from lifeplus.world import World

_FEW_CELLS = 3000
_PLAY_PER_TRY = 20  # failed tries take about one part in so many of the time


class Settling:
    """Splitting a board is costly, so it is tried only when the population repeats, and only now and then."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._at_stops: deque[int] = deque(maxlen=8)
        self._between_stops: deque[int] = deque(maxlen=12)
        self._next_try = 0.0

    def look(self, now: Snapshot, at_stop: bool) -> Ash | None:
        """The cycle detector's regular stops are far apart, so a repeat among those is the stronger hint."""
        population, seen = now.cells.population, self._at_stops if at_stop else self._between_stops
        hinted = population in seen and (at_stop or population <= _FEW_CELLS)
        seen.append(population)
        started = perf_counter()
        if not hinted or started < self._next_try:
            return None
        ash = self.ash(now, PERIODS if self._at_stops.count(population) > 2 and at_stop else PERIODS[:1])
        patience = 4 if at_stop and population <= _FEW_CELLS else _PLAY_PER_TRY
        self._next_try = started + patience * (perf_counter() - started)
        return ash

    def last_look(self, now: Snapshot) -> Ash | None:
        repeated = self._at_stops.count(now.cells.population) > 1
        return (
            self.ash(now, PERIODS if repeated else PERIODS[:1])
            if repeated or now.cells.population <= _FEW_CELLS
            else None
        )

    def ash(self, now: Snapshot, periods: Sequence[int]) -> Ash | None:
        """Objects that all keep together are left to be found periodic or moving."""
        cells = now.cells
        if self.world.space.edge or cells.population > MAX_CELLS or not (cells.bounds and cells.bounds.is_near):
            return None
        objects, rest = split(self.world, cells, periods)
        ash = None if rest.population else Ash(self.world, objects)
        return ash if ash and len(ash.velocities) > 1 and ash.never_interacts() else None
