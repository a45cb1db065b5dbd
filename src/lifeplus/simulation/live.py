"""A universe that is played a frame at a time."""

from collections.abc import Callable, Sequence

from lifeplus.base import clock
from lifeplus.engines.driver import Snapshot
from lifeplus.objects import Ash
from lifeplus.position import Position
from lifeplus.simulation.outcome import Outcome
from lifeplus.simulation.simulation import Simulation

_FRAMES_PER_LOOK = 8
_LARGE_BYTES = 1 << 17  # a look then takes a millisecond or more


class LiveSimulation(Simulation):
    """It takes up a game from the last of some of its generations, and can date an ending among the earlier ones."""

    def __init__(self, history: Sequence[Position]) -> None:
        super().__init__(history[-1])
        *earlier, start = map(Snapshot.of, history)
        self._watch_from(start, earlier)

    @property
    def outcome(self) -> Outcome | None:
        """The ending, once known. It may still lie ahead."""
        return self._judge.ending.outcome if self._judge.ending else None

    @property
    def ash(self) -> Ash | None:
        """What it leaves, if its ending is that it settles."""
        return self._judge.ending.ash if self._judge.ending else None

    def expect(self, generations: int) -> None:
        """So many will probably be wanted after each goal, which bears on the choice of engine."""
        self._driver.expected = generations

    def play(self, goal: int, seconds: float) -> None:
        """Step towards `goal` for about that long, watching for a cycle. It stops at an ending, when it finds one."""
        start = self.generation
        if not self._judge.ending:
            self._look_on_the_way(goal, seconds)
        if ending := self._judge.ending:
            stop = min(goal, max(start + 1, ending.stop.generation))
            if self.generation > stop:
                self._restart_at(ending.at(stop, self._driver))
            self._driver.step_to(stop)

    def _look_on_the_way(self, goal: int, seconds: float) -> None:
        """A large pattern is looked at only at the cycle detector's own stops, and not with every frame."""
        start, judge = self.generation, self._judge
        if self._driver.now().cells.nbytes > _LARGE_BYTES:
            judge.space_out(_FRAMES_PER_LOOK * (goal - start))
            stop = judge.next_stop(start)
            self._driver.step_to(min(goal, stop))
            judge.ending = judge.look(self._driver) if stop <= goal else None
        elif self._search(judge, goal, clock.now() + seconds, None) == "seconds":
            self._driver.step_to(start + 1)  # even if looking took all the time
            judge.ending = judge.look(self._driver)

    def go_to(self, goal: int, wanted: Callable[[], bool]) -> None:
        """Step to `goal` by the quickest way, for as long as that is wanted."""
        while self.generation < goal and wanted():
            self._approach(goal)
