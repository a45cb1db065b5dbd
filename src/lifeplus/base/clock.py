"""The time by which the core makes its choices: real time, or else a count of the work done.

Costly code reports its work with `spend`, at the prices in `work.py`. A `Budget` is a clock that moves by those amounts
alone, and takes one unit of work for one second. So its choices are the same on any machine, however busy.
"""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from time import perf_counter


class Clock:
    """Real time."""

    counts_work = False
    most_threads = sys.maxsize

    def now(self) -> float:
        return perf_counter()

    def spend(self, units: float) -> None:
        """Report some work. A budget may raise an error here, so call this only where work can safely be abandoned."""

    def seconds_to_load(self, code: str, in_this_process: float) -> float:
        """Return how long some code is expected to take to load, until `loaded` is called for it."""
        return in_this_process

    def loaded(self, code: str) -> None:
        """Record that the named code has been loaded."""

    def compiling(self) -> AbstractContextManager[None]:
        """Wrap the compiling and loading of code in this. It does not count as work, since a cache often skips it."""
        return nullcontext()


_current: ContextVar[Clock] = ContextVar("clock", default=Clock())  # noqa: B039  # it has no state
current = _current.get


@contextmanager
def using(clock: Clock) -> Iterator[None]:
    """Make `clock` this thread's clock within the block."""
    token = _current.set(clock)
    try:
        yield
    finally:
        _current.reset(token)


def uncounted() -> AbstractContextManager[None]:
    """Wrap the filling of a cache in this, since the work counted must not depend on what the cache holds."""
    return using(Clock())


def now() -> float:
    return current().now()


def spend(units: float) -> None:
    current().spend(units)


def check() -> None:
    """Let a budget interrupt work without counting it. This is for work that a cache may skip."""
    current().spend(0)


def compiling() -> AbstractContextManager[None]:
    return current().compiling()
