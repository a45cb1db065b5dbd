"""How much identifying may take."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

from lifeplus.base import clock
from lifeplus.base.defaults import IDENTIFY_WORK

_SECONDS_TO_LOAD = 0.05
_LEAST_SUB_BUDGET = 2.5


class Limits(NamedTuple):
    work: float = IDENTIFY_WORK
    """In the seconds of a `WorkClock`."""
    seconds: float = math.inf
    """Of real time, not counting any compiling."""
    cancelled: threading.Event | None = None
    """Another thread may set it, to end the work early."""


class OverBudgetError(Exception):
    """It never reaches the user. Its argument is the reason, as `Outcome` has it."""


class _SubBudgetSpentError(Exception):
    pass


class Budget(clock.WorkClock):
    """While it is the thread's clock, every choice goes by the work done, and work past the limits is abandoned."""

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self._limits, self._deadline, self._end_of_sub_budget = limits, perf_counter() + limits.seconds, math.inf
        self._loaded: set[str] = set()

    def spend(self, seconds: float) -> None:
        super().spend(seconds)
        if self._limits.cancelled and self._limits.cancelled.is_set():
            raise OverBudgetError("interrupted")
        if self.now() > self._limits.work:
            raise OverBudgetError("work")
        if perf_counter() >= self._deadline:
            raise OverBudgetError("seconds")
        if self.now() > self._end_of_sub_budget:
            raise _SubBudgetSpentError

    def seconds_to_load(self, code: str, in_this_process: float) -> float:
        """The same whatever the process has loaded: enough that a tiny job still does without compiled code."""
        return 0 if code in self._loaded else _SECONDS_TO_LOAD

    def loaded(self, code: str) -> None:
        self._loaded.add(code)

    @contextmanager
    def compiling(self) -> Iterator[None]:
        started = perf_counter()
        with super().compiling():
            yield
        self._deadline += perf_counter() - started

    @contextmanager
    def sub_budget(self, at_least: float = _LEAST_SUB_BUDGET) -> Iterator[None]:
        """For a guess that may be wrong: the block is left once it has taken as much again as was spent before."""
        self._end_of_sub_budget = self.now() + max(self.now(), at_least)
        try:
            yield
        except _SubBudgetSpentError:
            pass
        finally:
            self._end_of_sub_budget = math.inf
