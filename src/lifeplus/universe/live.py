"""A universe that is played a frame at a time."""

from collections.abc import Callable, Sequence
from time import perf_counter

from lifeplus.pattern import Pattern
from lifeplus.universe.lookout import Lookout
from lifeplus.universe.outcome import Outcome
from lifeplus.universe.pilot import Snapshot
from lifeplus.universe.universe import Universe

_FRAMES_PER_LOOK = 8
_LARGE_BYTES = 1 << 17  # a look then takes a millisecond or more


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

    def expect(self, generations: int) -> None:
        """So many will probably be wanted after each goal, which bears on the choice of engine."""
        self._pilot.expected = generations

    def play(self, goal: int, seconds: float) -> None:
        """Step towards `goal` for about that long, keeping a lookout. It stops at an ending, when it finds one."""
        start = self.generation
        if not self._ending:
            self._look_on_the_way(goal, seconds)
        if self._ending:
            stop = min(goal, max(start + 1, self._ending.stop.generation))
            if self.generation > stop:
                self._restart_at(self._ending.at(stop, self._pilot))
            self._pilot.step_to(stop)

    def _look_on_the_way(self, goal: int, seconds: float) -> None:
        """A large pattern is looked at only at the lookout's own stops, and not with every frame."""
        start, lookout = self.generation, self._lookout
        if self._pilot.now().cells.nbytes > _LARGE_BYTES:
            lookout.space_out(_FRAMES_PER_LOOK * (goal - start))
            stop = lookout.next_stop(start)
            self._pilot.step_to(min(goal, stop))
            self._ending = lookout.look(self._pilot) if stop <= goal else None
        elif self._search(goal, perf_counter() + seconds, None) == "seconds":
            self._pilot.step_to(start + 1)  # even if looking took all the time
            self._ending = lookout.look(self._pilot)

    def go_to(self, goal: int, wanted: Callable[[], bool]) -> None:
        """Step to `goal` by the quickest way, for as long as that is wanted."""
        while self.generation < goal and wanted():
            self._approach(goal)
