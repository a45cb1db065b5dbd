"""Noticing that only ash and escaping ships remain."""

from collections import deque
from collections.abc import Sequence

from lifeplus.base import clock
from lifeplus.engines.driver import Snapshot
from lifeplus.objects import GAPS, PERIODS, Ash, ash_of, can_be_listed
from lifeplus.world import World

_FEW_CELLS = 3000
_PLAY_PER_TRY = 20  # after a failed try, the game is played this many times as long as the try took
_OLD = 16_384  # generations


class Settling:
    """Splitting a board is costly, so it is tried only when the population repeats, and only now and then.

    An object of long period may keep the population from ever repeating at the stops. So an old game that has stopped
    growing is also tried in full each time its age doubles.
    """

    def __init__(self, world: World, start: int) -> None:
        self.world, self._start = world, start
        self._at_stops: deque[int] = deque(maxlen=8)
        self._between_stops: deque[int] = deque(maxlen=12)
        self._next_try = 0.0
        self._late_age, self._late_population = _OLD // 2, 0

    def __getstate__(self) -> dict[str, object]:
        """A copy shares no mutable state. Its timer starts afresh, since it may use another clock."""
        own = {"_at_stops": self._at_stops.copy(), "_between_stops": self._between_stops.copy(), "_next_try": 0.0}
        return vars(self) | own

    def look(self, now: Snapshot, at_stop: bool) -> Ash | None:
        """Record the population, and return the ash if a try is due and finds it.

        The cycle detector's regular stops are far apart, so a population that repeats among those is the stronger hint.
        """
        population, seen = now.cells.population, self._at_stops if at_stop else self._between_stops
        hinted = population in seen and (at_stop or population <= _FEW_CELLS)
        seen.append(population)
        if self._is_due_a_full_try(now):
            return self._ash(now, PERIODS, GAPS)
        started = clock.now()
        if not hinted or started < self._next_try:
            return None
        ash = self._ash(now, PERIODS if at_stop and self._at_stops.count(population) > 2 else PERIODS[:1])
        backoff = 4 if at_stop and population <= _FEW_CELLS else _PLAY_PER_TRY
        self._next_try = started + backoff * (clock.now() - started)
        return ash

    def last_look(self, now: Snapshot) -> Ash | None:
        if self._at_stops.count(now.cells.population) > 1:
            return self._ash(now, PERIODS)
        return self._ash(now, PERIODS[:1]) if now.cells.population <= _FEW_CELLS else None

    def _is_due_a_full_try(self, now: Snapshot) -> bool:
        age, population = now.generation - self._start, now.cells.population
        if age < self._late_age:
            return False
        has_grown = 2 * population > 3 * self._late_population
        self._late_age, self._late_population = 2 * age, population
        return not has_grown and population <= _FEW_CELLS

    def _ash(self, now: Snapshot, periods: Sequence[int], gaps: Sequence[int] = ()) -> Ash | None:
        """Return the ash only if something escapes. Objects of one velocity will be found periodic or moving."""
        cells = now.cells
        if self.world.space.edge or not (cells.population and can_be_listed(cells)):
            return None
        ash = ash_of(self.world, cells, periods, gaps)
        return ash if ash and len(ash.velocities) > 1 else None
