"""Ending `lifeplus run` early when the pattern will never end."""

from lifeplus.analysis.growth import Growth, GrowthWatch
from lifeplus.base import clock
from lifeplus.base.budget import Budget, Limits, OverBudgetError
from lifeplus.position import Position, without_trails

_MOST_WORK = 8  # A pattern that takes more work than this to judge is played to the run's limits.


class EndlessWatch:
    """Watches a game for the growth of a gun, a puffer or the like. Chaos is not judged, since it may yet settle."""

    def __init__(self, start: Position) -> None:
        self._budget = Budget(Limits(_MOST_WORK))
        self._watch = GrowthWatch(without_trails(start), self._budget)
        self.due: int | None = self._watch.due
        """The generation to look at next, or None once the watch has given up."""
        self.found: Growth | None = None

    def look(self, now: Position) -> None:
        self.due = None
        try:
            with clock.using(self._budget):
                growth = self._watch.look(without_trails(now))
        except (OverBudgetError, MemoryError):
            return
        if growth is None:
            self.due = self._watch.due
        elif growth.kind != "chaotic":
            self.found = growth
