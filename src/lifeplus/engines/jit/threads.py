"""The process's worker threads, and keeping Ctrl-C out of work that must not be left half done."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` wraps each call in slow conversions to enums
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

MAX_THREADS = 256


def available_threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """Return the thread pool of a process. Each process needs its own, since a fork inherits a pool without threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(MAX_THREADS, "lifeplus")


def call_together(function: Callable[..., Any], calls: Sequence[Sequence[object]]) -> list[Any]:
    """Call the function with each list of arguments on a thread of its own, and return the results of all the calls."""
    others = [_pool(os.getpid()).submit(function, *arguments) for arguments in calls[1:]]
    return [function(*calls[0]), *(other.result() for other in others)]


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
