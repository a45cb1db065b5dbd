"""Who plays the batches: threads of this process. `cluster` has the other kind of workers."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import numpy as np

from lifeplus.base.quantities import whole_number
from lifeplus.engines.jit.threads import MAX_THREADS, available_threads
from lifeplus.search.batches import Batch, Played, play

Awaited = Callable[[], Played]
"""Waits for a batch."""


class Workers(Protocol):
    def size(self) -> int:
        """How many batches can be played at once."""

    def submit(self, batch: Batch) -> Awaited: ...

    def close(self) -> None:
        """Abandon whatever is still being played."""


class Threads:
    """The compiled loops release the interpreter's lock, so threads scale as processes would, and die with this one."""

    def __init__(self, workers: int | None = None) -> None:
        wanted = available_threads() if workers is None else whole_number(workers, "the number of workers", least=1)
        self._size, self._compiled = min(wanted, MAX_THREADS), False
        self._pool, self._cancelled = ThreadPoolExecutor(self._size, "lifeplus-search"), np.zeros(1, np.uint8)

    def size(self) -> int:
        return self._size

    def submit(self, batch: Batch) -> Awaited:
        if not self._compiled:  # in the calling thread, where Ctrl-C can stop it
            from lifeplus.engines.jit.compiling import compiling_announced

            with compiling_announced():
                play(batch._replace(soups=0))
            self._compiled = True
        return self._pool.submit(play, batch, self._cancelled).result

    def close(self) -> None:
        self._cancelled[0] = 1
        self._pool.shutdown(cancel_futures=True)
