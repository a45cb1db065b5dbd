"""A universe that is played a frame at a time."""

from collections.abc import Callable, Sequence
from time import perf_counter

from lifeplus.pattern import Pattern
from lifeplus.universe.lookout import Lookout
from lifeplus.universe.outcome import Outcome
from lifeplus.universe.pilot import Snapshot
from lifeplus.universe.universe import Universe


class LiveUniverse(Universe):
    """It takes up a game from the last of some of its generations, and can date an ending among the earlier ones."""

    def __init__(self, history: Sequence[Pattern]) -> None:
        super().__init__(history[-1])
        *earlier, start = map(Snapshot.of, history)
        self._lookout = Lookout(self.world, start, earlier)

    @property
    def outcome(self) -> Outcome | None:
        """The ending, once known. It may still lie ahead."""
        return self._ending.outcome if self._ending else None

    def play(self, goal: int, seconds: float) -> None:
        """Step towards `goal` for about that long, keeping a lookout. It stops at an ending, when it finds one."""
        start = self.generation
        while not self._ending and self._search(goal, perf_counter() + seconds, None) == "seconds":
            if self.generation > start:
                return
            self._pilot.step_to(start + 1)  # looking took all the time
        if self._ending:
            stop = min(goal, max(start + 1, self._ending.stop.generation))
            if self.generation > stop:
                self._restart_at(self._ending.at(stop, self._pilot))
            self._pilot.step_to(stop)

    def go_to(self, goal: int, wanted: Callable[[], bool]) -> None:
        """Step to `goal` by the quickest way, for as long as that is wanted."""
        while self.generation < goal and wanted():
            self._approach(goal)
