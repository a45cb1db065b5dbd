"""Batches of work, and the threads of this process that perform them. `cluster.py` has the other kind of workers."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from time import perf_counter
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import whole_number
from lifeplus.engines.jit.threads import MAX_THREADS, available_threads

_VERSION = version("lifeplus")

CancelFlag: TypeAlias = NDArray[np.uint8]
"""An array of one byte, which compiled code can read. The byte becomes 1 when the work is no longer wanted."""

Task: TypeAlias = Callable[[range, CancelFlag], Any]
"""A function that works on the items with the given numbers, and returns what it found.

A task and its findings must pickle. Given no numbers, a task only gets ready, for example by compiling. Once the flag
is set, a task may return anything.
"""


class Batch(NamedTuple):
    task: Task
    numbers: range
    version: str = _VERSION
    """The release that handed out the batch. A worker of another release might find something else."""


class Performed(NamedTuple):
    found: Any
    seconds: float


def perform(batch: Batch, cancelled: CancelFlag | None = None) -> Performed:
    """Run a batch on the calling thread. The time that its task takes to get ready is not counted."""
    if batch.version != _VERSION:
        raise LifeError("a worker has lifeplus {}, and the search needs {}", _VERSION, batch.version)
    cancelled = np.zeros(1, np.uint8) if cancelled is None else cancelled
    batch.task(range(0), cancelled)
    started = perf_counter()
    return Performed(batch.task(batch.numbers, cancelled), perf_counter() - started)


class Workers(Protocol):
    def size(self) -> int:
        """Return how many batches can be performed at once."""

    def submit(self, batch: Batch) -> Callable[[], Performed]:
        """Queue a batch, and return a function that waits for its result."""

    def cancel(self) -> None:
        """Ask the batches to end soon, with any findings. Another thread may call this."""

    def close(self) -> None:
        """Abandon the batches that are not finished."""


class Threads:
    """Compiled loops release the interpreter's lock, so threads scale as processes would, and end with this process."""

    def __init__(self, count: int | None = None) -> None:
        wanted = (
            available_threads() if count is None else whole_number(count, Message("the number of workers"), least=1)
        )
        self._size, self._has_compiled = min(wanted, MAX_THREADS), False
        self._pool, self._cancelled = ThreadPoolExecutor(self._size, "lifeplus-job"), np.zeros(1, np.uint8)

    def size(self) -> int:
        return self._size

    def submit(self, batch: Batch) -> Callable[[], Performed]:
        if not self._has_compiled:  # The calling thread compiles, because Ctrl-C can stop only that thread.
            batch.task(range(0), self._cancelled)
            self._has_compiled = True
        return self._pool.submit(perform, batch, self._cancelled).result

    def cancel(self) -> None:
        self._cancelled[0] = 1

    def close(self) -> None:
        self.cancel()
        self._pool.shutdown(cancel_futures=True)
