"""A universe that is played a frame at a time."""

from collections.abc import Callable, Sequence

from lifeplus.base import clock
from lifeplus.engines.driver import Snapshot
from lifeplus.objects import Ash
from lifeplus.pattern import Pattern
from lifeplus.universe.cycle_detection import CycleDetector
from lifeplus.universe.outcome import Outcome
from lifeplus.universe.universe import Universe

_FRAMES_PER_LOOK = 8
_LARGE_BYTES = 1 << 17  # a look then takes a millisecond or more


class LiveUniverse(Universe):
    """It takes up a game from the last of some of its generations, and can date an ending among the earlier ones."""

    def __init__(self, history: Sequence[Pattern]) -> None:
        super().__init__(history[-1])
        *earlier, start = map(Snapshot.of, history)
        self._cycles = CycleDetector(self.world, start, earlier)

    @property
    def outcome(self) -> Outcome | None:
        """The ending, once known. It may still lie ahead."""
        return self._ending.outcome if self._ending else None

    @property
    def ash(self) -> Ash | None:
        """What it leaves, if its ending is that it settles."""
        return self._ending.ash if self._ending else None

    def expect(self, generations: int) -> None:
        """So many will probably be wanted after each goal, which bears on the choice of engine."""
        self._driver.expected = generations

    def play(self, goal: int, seconds: float) -> None:
        """Step towards `goal` for about that long, watching for a cycle. It stops at an ending, when it finds one."""
        start = self.generation
        if not self._ending:
            self._look_on_the_way(goal, seconds)
        if self._ending:
            stop = min(goal, max(start + 1, self._ending.stop.generation))
            if self.generation > stop:
                self._restart_at(self._ending.at(stop, self._driver))
            self._driver.step_to(stop)

    def _look_on_the_way(self, goal: int, seconds: float) -> None:
        """A large pattern is looked at only at the cycle detector's own stops, and not with every frame."""
        start, cycles = self.generation, self._cycles
        if self._driver.now().cells.nbytes > _LARGE_BYTES:
            cycles.space_out(_FRAMES_PER_LOOK * (goal - start))
            stop = cycles.next_stop(start)
            self._driver.step_to(min(goal, stop))
            self._ending = cycles.look(self._driver) if stop <= goal else None
        elif self._search(goal, clock.now() + seconds, None) == "seconds":
            self._driver.step_to(start + 1)  # even if looking took all the time
            self._ending = cycles.look(self._driver)

    def go_to(self, goal: int, wanted: Callable[[], bool]) -> None:
        """Step to `goal` by the quickest way, for as long as that is wanted."""
        while self.generation < goal and wanted():
            self._approach(goal)
