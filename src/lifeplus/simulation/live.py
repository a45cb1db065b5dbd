"""A simulation that is played a frame at a time."""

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
    """Continues a game from the last position of `history`. The earlier positions serve to date an ending."""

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
        """The objects that the game leaves, if it is known to settle."""
        return self._judge.ending.ash if self._judge.ending else None

    def expect(self, generations: int) -> None:
        """Say how many generations will probably be wanted after each goal. This affects the choice of engine."""
        self._driver.expected = generations

    def play(self, goal: int, seconds: float) -> None:
        """Step towards `goal` for about that long, watching for a cycle. Stop at an ending if one is found."""
        start = self.generation
        if not self._judge.ending:
            self._look_on_the_way(goal, seconds)
        if ending := self._judge.ending:
            stop = min(goal, max(start + 1, ending.stop.generation))
            if self.generation > stop:
                self._restart_at(ending.at(stop, self._driver))
            self._driver.step_to(stop)

    def _look_on_the_way(self, goal: int, seconds: float) -> None:
        """Step and look for the ending. A large pattern is sampled only at the detector's stops, not every frame."""
        start, judge = self.generation, self._judge
        if self._driver.now().cells.nbytes > _LARGE_BYTES:
            judge.space_out(_FRAMES_PER_LOOK * (goal - start))
            stop = judge.next_stop(start)
            self._driver.step_to(min(goal, stop))
            judge.ending = judge.look(self._driver) if stop <= goal else None
        elif self._play_to_ending(judge, goal, clock.now() + seconds, None) == "seconds":
            self._driver.step_to(start + 1)  # even if looking took all the time
            judge.ending = judge.look(self._driver)

    def go_to(self, goal: int, wanted: Callable[[], bool]) -> None:
        """Step to `goal` by the quickest way, for as long as `wanted` returns true."""
        while self.generation < goal and wanted():
            self._approach(goal)
