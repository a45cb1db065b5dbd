"""The process's worker threads, and keeping Ctrl-C out of work that must not be left half done."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` wraps each call in slow conversions to enums
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from lifeplus.base import clock
from lifeplus.base.errors import Message
from lifeplus.base.quantities import whole_number

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

MAX_THREADS = 256


def available_threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count(wanted: int | None) -> int:
    """Return how many threads to use, for a user's `threads=`. None means one for each core."""
    count = available_threads() if wanted is None else whole_number(wanted, Message("the number of threads"), least=1)
    return min(count, MAX_THREADS, clock.current().most_threads)


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """Return the thread pool of a process. Each process needs its own, since a fork inherits a pool without threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(MAX_THREADS, "lifeplus")


def call_together(function: Callable[..., Any], calls: Sequence[Sequence[object]]) -> list[Any]:
    """Call the function with each list of arguments on a thread of its own, and return the results of all the calls."""
    others = [_pool(os.getpid()).submit(function, *arguments) for arguments in calls[1:]]
    return [function(*calls[0]), *(other.result() for other in others)]


def run_together(tasks: Sequence[Iterator[None]]) -> None:
    """Run each generator on a thread of its own. After an error or Ctrl-C, the others stop when they next yield."""
    failed = threading.Event()

    def run(task: Iterator[None]) -> None:
        try:
            for _ in task:
                if failed.is_set():
                    return
        except BaseException:
            failed.set()
            raise

    try:
        call_together(run, [[task] for task in tasks])
    finally:
        failed.set()  # Ctrl-C may come while this thread waits for the others


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C until the block ends."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    held = []
    signal.signal(signal.SIGINT, lambda *interrupt: held.append(interrupt))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(*held[0])
