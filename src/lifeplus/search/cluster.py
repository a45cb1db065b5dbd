"""Playing batches on the workers of a Dask cluster."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from time import monotonic
from typing import Any

from lifeplus.base.errors import LifeError, note, quoted
from lifeplus.search.batches import Batch, Played, play
from lifeplus.search.workers import Awaited

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 2
_LEAST_SECONDS_OF_SILENCE, _MISSED_HEARTBEATS = 6, 3
_INSTALL = "in a clone, pip install '.[cluster]'"


class ClusterError(LifeError):
    """The search cannot go on, but what it has counted is sound."""


class Cluster:
    """The scheduler gives a lost worker's batches to others, but waits minutes for one that has only frozen.

    So while any is silent, batches are submitted, or submitted again, to the others by name. Each is still awaited, and
    so counted, only once.
    """

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import resolve_address
        except Exception as error:  # a partial install can fail in any way
            raise LifeError(f"a search on a cluster needs Dask ({_gist(error)}): {_INSTALL}") from None
        for name in "distributed", "distributed.client":  # what matters comes back as an error
            logging.getLogger(name).setLevel(logging.CRITICAL)
        logging.getLogger("asyncio").addFilter(_is_worth_logging)
        self._address, self._size, self._counted_at = quoted(address), 1, -float("inf")
        self._allowed: list[str] | None = None
        """The workers that answer, or None if all do."""
        try:
            resolve_address(address)  # a client that fails at this takes long to close, and is noisy about it
            self._client: Any = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (ValueError, TypeError, OverflowError, RuntimeError):
            raise LifeError(f"a scheduler's address looks like tcp://host:8786, not {self._address}") from None
        except OSError:
            raise LifeError(f"no Dask scheduler answers at {self._address}") from None
        except Exception as error:
            raise LifeError(f"Dask cannot connect to {self._address} ({_gist(error)}): {_INSTALL}") from None

    def size(self) -> int:
        """Workers may come and go."""
        if monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            workers = self._asked(lambda: self._client.scheduler_info(n_workers=-1))["workers"]
            latest = max((worker["last_seen"] for worker in workers.values()), default=0)
            earliest = latest - _seconds_of_silence_allowed(len(workers))
            answering = [name for name, worker in workers.items() if worker["last_seen"] > earliest]
            threads = sum(workers[name]["nthreads"] for name in answering)
            if self._size and not threads:
                note(f"The scheduler at {self._address} has no workers. Waiting for one.")
            if self._allowed is None and len(answering) < len(workers):
                note(f"The worker at {min(workers.keys() - answering)} does not answer, so others take its soups.")
            self._allowed = sorted(answering) if len(answering) < len(workers) else None
            self._size, self._counted_at = threads, monotonic()
        return max(self._size, 1)

    def submit(self, batch: Batch) -> Awaited:
        def submitted() -> tuple[Any, list[str] | None]:
            allowed = self._allowed
            return self._asked(lambda: self._client.submit(play, batch, pure=False, workers=allowed)), allowed

        future, allowed = submitted()

        def awaited() -> Played:
            nonlocal future, allowed
            is_late = False
            while True:
                if allowed != self._allowed and (is_late or not future.done()):
                    future, allowed = submitted()
                try:
                    played: Played = self._asked(partial(future.result, _SECONDS_BETWEEN_COUNTS), batch)
                    return played
                except TimeoutError:
                    is_late = True
                    self.size()

        return awaited

    def _asked(self, question: Callable[[], Any], batch: Batch | None = None) -> Any:
        from distributed import KilledWorker

        try:
            return question()
        except (TimeoutError, MemoryError, LifeError):
            raise
        except KilledWorker:
            raise ClusterError(f"one worker after another died while playing from {batch and batch.first}") from None
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError | CancelledError):
                raise ClusterError(f"the scheduler at {self._address} was lost") from None
            raise ClusterError(
                f"the cluster cannot play soups ({_gist(error)}); the scheduler and every worker need the same "
                f"lifeplus and Dask as this machine: {_INSTALL}"
            ) from None

    def close(self) -> None:
        self._client.close()


def _seconds_of_silence_allowed(workers: int) -> float:
    """In a large cluster, Dask asks each worker for a heartbeat every `workers / 200 + 1` seconds."""
    return max(_LEAST_SECONDS_OF_SILENCE, _MISSED_HEARTBEATS * (workers / 200 + 1))


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """When a wait for a lost result times out, Dask leaves a task behind, which later ends in a harmless `AllExit`."""
    from distributed.client import AllExit

    return not (record.exc_info and isinstance(record.exc_info[1], AllExit))


def _gist(error: Exception) -> str:
    return " ".join(str(error).split())[:120] or type(error).__name__
