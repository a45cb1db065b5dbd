"""Who plays the batches: threads of this process, or the workers of a Dask cluster."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from time import monotonic
from typing import Any, Protocol

import numpy as np

from lifeplus.base.errors import LifeError, note, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.engines.jit.threads import MAX_THREADS, available_threads
from lifeplus.search.batches import Batch, Played, play

Awaited = Callable[[], Played]
"""Waits for a batch."""

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 2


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


class Cluster:
    """The scheduler gives a lost worker's batches to others. Each is still awaited, and so counted, only once."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import resolve_address
        except ImportError:
            raise LifeError("a search on a cluster needs Dask: in a clone, pip install '.[cluster]'") from None
        for name in "distributed", "distributed.client":  # what matters comes back as an error
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address, self._size, self._counted_at = quoted(address), 1, -np.inf
        try:
            resolve_address(address)  # a client that fails at this takes long to close, and is noisy about it
            self._client: Any = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (ValueError, TypeError, OverflowError, RuntimeError):
            raise LifeError(f"a scheduler's address looks like tcp://host:8786, not {self._address}") from None
        except OSError:
            raise LifeError(f"no Dask scheduler answers at {self._address}") from None

    def size(self) -> int:
        """Workers may come and go."""
        if monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            threads = sum(self._asked(self._client.nthreads).values())
            if self._size and not threads:
                note(f"The scheduler at {self._address} has no workers. Waiting for one.")
            self._size, self._counted_at = threads, monotonic()
        return max(self._size, 1)

    def submit(self, batch: Batch) -> Awaited:
        from distributed import KilledWorker

        future = self._asked(lambda: self._client.submit(play, batch, pure=False))

        def awaited() -> Played:
            while True:
                try:
                    played: Played = self._asked(lambda: future.result(_SECONDS_BETWEEN_COUNTS))
                    return played
                except TimeoutError:
                    self.size()
                except KilledWorker:
                    raise LifeError(f"one worker after another died while playing from {batch.first}") from None
                except ImportError:
                    raise LifeError("lifeplus must be installed on the scheduler and on every worker") from None

        return awaited

    def _asked(self, question: Callable[[], Any]) -> Any:
        try:
            return question()
        except TimeoutError:
            raise
        except (OSError, CancelledError, AttributeError, RuntimeError) as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise LifeError(f"the scheduler at {self._address} was lost") from None

    def close(self) -> None:
        self._client.close()
