"""How long identifying may take."""

import math
import threading
from time import perf_counter

from lifeplus.universe import Outcome, Universe
from lifeplus.universe.live import LiveUniverse

_SLICE = 0.1
_LEAST_PART = 2.5  # seconds


class OutOfTimeError(Exception):
    """It never leaves this package: the answer is then `unknown`."""


class Budget:
    """Work checks it often. Another thread may end it early by setting `cancelled`."""

    def __init__(self, seconds: float | None, cancelled: threading.Event | None = None) -> None:
        self.seconds, self.cancelled = seconds, cancelled or threading.Event()
        self._started = perf_counter()
        self._deadline = math.inf if seconds is None else self._started + seconds

    def renewed(self) -> "Budget":
        return Budget(self.seconds, self.cancelled)

    def part(self) -> "Budget":
        """For a guess that may be wrong: as long again as has been spent, so that it cannot use up everything."""
        now = perf_counter()
        return Budget(min(max(now - self._started, _LEAST_PART), self._deadline - now), self.cancelled)

    def lasts(self) -> bool:
        return perf_counter() < self._deadline and not self.cancelled.is_set()

    def check(self) -> None:
        if not self.lasts():
            raise OutOfTimeError

    def run(self, universe: Universe, generation: int, max_population: int) -> Outcome:
        """Play until the game ends, or to that generation."""
        while (outcome := universe.run(generation - universe.generation, _SLICE, max_population)).reason == "seconds":
            self.check()
        return outcome

    def step(self, universe: LiveUniverse, generation: int) -> LiveUniverse:
        universe.go_to(generation, self.lasts)
        self.check()
        return universe
