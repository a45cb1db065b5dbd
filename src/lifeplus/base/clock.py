"""The time by which the core makes its choices: real time, or else a count of the work done.

Code that does much work says about how long that takes on a desktop core, with `spend`. A `WorkClock` moves by those
amounts alone, so whatever is decided by it is the same on any machine, however busy.
"""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from time import perf_counter


class Clock:
    """Real time."""

    most_threads = sys.maxsize

    def now(self) -> float:
        return perf_counter()

    def spend(self, seconds: float) -> None:
        """A clock with a limit raises here, so this is called only where work may safely be abandoned."""

    def seconds_to_load(self, code: str, in_this_process: float) -> float:
        """What to expect for loading some code, until told that it is `loaded`."""
        return in_this_process

    def loaded(self, code: str) -> None:
        pass

    def compiling(self) -> AbstractContextManager[None]:
        """Around compiling and loading code, which is no part of the work and is often saved by a cache."""
        return nullcontext()


class WorkClock(Clock):
    """It moves only by what is spent."""

    most_threads = 1
    """Engines size their calls by their threads, so with more the count would depend on the machine's cores."""

    def __init__(self) -> None:
        self._spent = 0.0

    def now(self) -> float:
        return self._spent

    def spend(self, seconds: float) -> None:
        self._spent += seconds

    @contextmanager
    def compiling(self) -> Iterator[None]:
        with using(Clock()):
            yield


_current: ContextVar[Clock] = ContextVar("clock", default=Clock())  # noqa: B039  # it has no state
current = _current.get


@contextmanager
def using(clock: Clock) -> Iterator[None]:
    """Within the block, it is this thread's clock."""
    token = _current.set(clock)
    try:
        yield
    finally:
        _current.reset(token)


def now() -> float:
    return current().now()


def spend(seconds: float) -> None:
    current().spend(seconds)


def check() -> None:
    """Lets a clock with a limit interrupt work without counting it, for work that a cache may skip."""
    current().spend(0)


def compiling() -> AbstractContextManager[None]:
    return current().compiling()
