"""Performing batches on the workers of a Dask cluster."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from time import monotonic
from typing import Any

from lifeplus.base.errors import LifeError, Message, note, quoted
from lifeplus.jobs.workers import Batch, Performed, perform

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 2
_LEAST_SECONDS_OF_SILENCE, _MISSED_HEARTBEATS = 6, 3
_INSTALL = Message("in a clone, pip install '.[cluster]'")


class ClusterError(LifeError):
    """The job cannot go on, but what it has stored is sound."""


class Cluster:
    """Dask's scheduler gives a lost worker's batches to the others, but waits minutes for a worker that is only frozen.

    So while any worker is silent, batches are submitted to the other workers by name, and late batches are submitted
    again. The result of each batch is still taken only once.
    """

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import resolve_address
        except Exception as error:  # A partial install can fail in any way.
            raise LifeError("a search on a cluster needs Dask ({}): {}", _brief(error), _INSTALL) from None
        for name in "distributed", "distributed.client":  # Whatever matters comes back as an exception.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        logging.getLogger("asyncio").addFilter(_is_worth_logging)
        self._address, self._size, self._counted_at = quoted(address), 1, -float("inf")
        self._is_cancelled = False
        self._answering: list[str] | None = None
        """The names of the workers that answer, or None if all of them do."""
        try:
            resolve_address(address)  # A client with a bad address is slow and noisy to close.
            self._client: Any = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (ValueError, TypeError, OverflowError, RuntimeError):
            raise LifeError("a scheduler's address looks like tcp://host:8786, not {}", self._address) from None
        except OSError:
            raise LifeError("no Dask scheduler answers at {}", self._address) from None
        except Exception as error:
            raise LifeError("Dask cannot connect to {} ({}): {}", self._address, _brief(error), _INSTALL) from None

    def size(self) -> int:
        """Return the number of threads that answer. Workers come and go, so they are counted every few seconds."""
        if monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            workers = self._ask(lambda: self._client.scheduler_info(n_workers=-1))["workers"]
            latest = max((worker["last_seen"] for worker in workers.values()), default=0)
            earliest = latest - _seconds_of_silence_allowed(len(workers))
            answering = [name for name, worker in workers.items() if worker["last_seen"] > earliest]
            threads = sum(workers[name]["nthreads"] for name in answering)
            if self._size and not threads:
                note("The scheduler at {} has no workers. Waiting for one.", self._address)
            if self._answering is None and len(answering) < len(workers):
                note("The worker at {} does not answer, so others take its work.", min(workers.keys() - answering))
            self._answering = sorted(answering) if len(answering) < len(workers) else None
            self._size, self._counted_at = threads, monotonic()
        return max(self._size, 1)

    def submit(self, batch: Batch) -> Callable[[], Performed]:
        return partial(self._wait, batch, self._future_of(batch), self._answering)

    def _future_of(self, batch: Batch) -> Any:
        return self._ask(lambda: self._client.submit(perform, batch, pure=False, workers=self._answering))

    def _wait(self, batch: Batch, future: Any, offered_to: list[str] | None) -> Any:
        """Return the batch's result. Submit the batch again whenever other workers answer than it was offered to."""
        is_late = False
        while not self._is_cancelled:
            if offered_to != self._answering and (is_late or not future.done()):
                future, offered_to = self._future_of(batch), self._answering
            try:
                return self._ask(partial(future.result, _SECONDS_BETWEEN_COUNTS), batch.numbers.start)
            except TimeoutError:
                is_late = True
                self.size()
        return Performed(None, 0)

    def _ask(self, question: Callable[[], Any], first_item: int = 0) -> Any:
        """Make a call to Dask, and turn its errors into ours."""
        from distributed import KilledWorker

        try:
            return question()
        except (TimeoutError, MemoryError, LifeError):
            raise
        except KilledWorker:
            raise ClusterError("one worker after another died on the batch from number {:,}", first_item) from None
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError | CancelledError):
                raise ClusterError("the scheduler at {} was lost", self._address) from None
            raise ClusterError(
                "the cluster cannot do the work ({}); the scheduler and every worker need the same lifeplus and "
                "Dask as this machine: {}",
                _brief(error),
                _INSTALL,
            ) from None

    def cancel(self) -> None:
        self._is_cancelled = True

    def close(self) -> None:
        self._client.close()


def _seconds_of_silence_allowed(workers: int) -> float:
    """In a large cluster, Dask asks each worker for a heartbeat every `workers / 200 + 1` seconds."""
    return max(_LEAST_SECONDS_OF_SILENCE, _MISSED_HEARTBEATS * (workers / 200 + 1))


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """When a wait for a lost result times out, Dask leaves a task behind, which later ends in a harmless `AllExit`."""
    from distributed.client import AllExit

    return not (record.exc_info and isinstance(record.exc_info[1], AllExit))


def _brief(error: Exception) -> str:
    """Return the start of an error's message, on one line."""
    return " ".join(str(error).split())[:120] or type(error).__name__
