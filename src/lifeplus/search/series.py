"""Handing out series of soups in batches, and taking each series back in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.search.batches import VERSION, Batch
from lifeplus.search.tally import Tally
from lifeplus.search.workers import Awaited, Workers

_SECONDS_PER_BATCH = 0.25
_BATCHES_PER_WORKER = 4  # handed out ahead, so that one slow batch keeps nobody idle


@dataclass(eq=False)
class Series:
    """The soups of one spec. Always `counted <= handed_out`, and none is handed out past the goal."""

    spec: SoupSpec
    counted: int
    goal: int
    least_lifespan: int
    batch_size: int = 1
    """It follows the pace, which is safe since no tally depends on it."""
    handed_out: int = field(init=False)

    def __post_init__(self) -> None:
        self.handed_out = self.counted

    def next_batch(self, shares: int) -> Batch:
        """At most one of so many shares of what is left."""
        first, soups = self.handed_out, min(self.batch_size, 1 + (self.goal - self.handed_out - 1) // shares)
        self.handed_out += soups
        return batch_of(self.spec, first, soups, self.least_lifespan)

    def count(self, soups: int, seconds: float) -> None:
        self.counted += soups
        self.batch_size = max(1, min(2 * self.batch_size, int(soups * _SECONDS_PER_BATCH / max(seconds, 1e-6))))


def batch_of(spec: SoupSpec, first: int, soups: int, least_lifespan: int) -> Batch:
    return Batch(spec.soup_id(first), soups, least_lifespan, VERSION, spec.world.rule.definition)


def played_in_order(all_series: Iterable[Series], workers: Workers) -> Iterator[tuple[Series, Tally]]:
    """Yields each batch, once its series has counted it. Raising the series's goal then makes it go on.

    A series is begun only when those before it have nothing to hand out, so that workers seldom change rules.
    """
    waiting = (series for series in all_series if series.counted < series.goal)
    begun, upcoming, pending = list[Series](), next(waiting, None), deque[tuple[Series, Awaited]]()
    while begun or upcoming:
        while len(pending) < _BATCHES_PER_WORKER * workers.size():
            if series := next((series for series in begun if series.handed_out < series.goal), None):
                shares = 1 if upcoming else workers.size()  # the last batches are small, to end together
                pending.append((series, workers.submit(series.next_batch(shares))))
            elif upcoming:
                begun.append(upcoming)
                upcoming = next(waiting, None)
            else:
                break
        series, awaited = pending.popleft()
        tally, seconds = awaited()
        series.count(tally.soups, seconds)
        yield series, tally
        if series.counted == series.goal:
            begun.remove(series)
