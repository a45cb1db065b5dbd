"""Handing out numbered items in batches, and taking the results back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from lifeplus.jobs.workers import Batch, Performed, Task, Workers

_BATCH_SECONDS = 0.25
_BATCHES_PER_WORKER = 4  # So many are handed out ahead, so that one slow batch keeps no worker idle.


@dataclass(eq=False)
class Series:
    """Items numbered from 0 that one task works on. Those from `done` up to `goal` are still wanted."""

    task: Task
    done: int
    goal: int
    subject: Any = None
    """What tells this series from the others of its job, such as a rule."""
    batch_size: int = 1
    """It follows the measured pace, so what a job stores must not depend on where batches end."""
    pending: int = 0
    """How many items have been handed out and have not come back."""

    @property
    def unassigned(self) -> int:
        return self.goal - self.done - self.pending

    def next_batch(self, shares: int) -> Batch:
        """Hand out the next items, but no more than one of so many equal shares of those that are left."""
        first, size = self.done + self.pending, min(self.batch_size, 1 + (self.unassigned - 1) // shares)
        self.pending += size
        return Batch(self.task, range(first, first + size))

    def take_back(self, items: int, seconds: float) -> None:
        self.done, self.pending = self.done + items, self.pending - items
        self.batch_size = max(1, min(2 * self.batch_size, int(items * _BATCH_SECONDS / max(seconds, 1e-6))))


def performed_in_order(all_series: Iterable[Series], workers: Workers) -> Iterator[tuple[Series, range, Any]]:
    """Yield the series, the numbers and the findings of each batch. The caller may then raise that series's goal.

    A series begins only when the earlier ones have nothing to hand out, so that workers seldom change tasks.
    """
    waiting = (series for series in all_series if series.done < series.goal)
    begun, upcoming = list[Series](), next(waiting, None)
    queue = deque[tuple[Series, range, Callable[[], Performed]]]()
    while begun or upcoming:
        while len(queue) < _BATCHES_PER_WORKER * workers.size():
            if series := next((series for series in begun if series.unassigned), None):
                batch = series.next_batch(1 if upcoming else workers.size())  # The last batches end together.
                queue.append((series, batch.numbers, workers.submit(batch)))
            elif upcoming:
                begun.append(upcoming)
                upcoming = next(waiting, None)
            else:
                break
        series, numbers, wait = queue.popleft()
        found, seconds = wait()
        series.take_back(len(numbers), seconds)
        yield series, numbers, found
        if series.done == series.goal:
            begun.remove(series)
