"""Limiting a piece of work by a count of what it does, so that it stops at the same point on any machine."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

from lifeplus.base import clock, work
from lifeplus.base.defaults import IDENTIFY_WORK

_LEAST_SUB_BUDGET = 2.5


class Limits(NamedTuple):
    work: float = IDENTIFY_WORK
    """The most work that may be done, in the units of `base/work.py`."""
    seconds: float = math.inf
    """The most real time that may pass, not counting any compiling."""
    is_cancelled: Callable[[], bool] = bool
    """This is called often, so that another thread can end the work early. The default always returns False."""


NO_LIMITS = Limits(math.inf)


class OverBudgetError(Exception):
    """A budget has reached a limit. This error never reaches the user.

    Its argument is the reason, in the words of `Outcome.reason`.
    """


class _SubBudgetSpentError(Exception):
    """The block within `Budget.sub_budget` has done as much work as it may."""


class Budget(clock.Clock):
    """While this is the thread's clock, every choice goes by the work done, and work past the limits is abandoned."""

    counts_work = True
    most_threads = 1
    """Engines size their calls by their threads, so with more the count would depend on the machine's cores."""

    def __init__(self, limits: Limits) -> None:
        self._spent = 0.0
        self._limits, self._deadline, self._end_of_sub_budget = limits, perf_counter() + limits.seconds, math.inf
        self._loaded: set[str] = set()

    def now(self) -> float:
        return self._spent

    def spend(self, units: float) -> None:
        self._spent += units
        if self._limits.is_cancelled():
            raise OverBudgetError("interrupted")
        if self._spent > self._limits.work:
            raise OverBudgetError("work")
        if perf_counter() >= self._deadline:
            raise OverBudgetError("seconds")
        if self._spent > self._end_of_sub_budget:
            raise _SubBudgetSpentError

    def seconds_to_load(self, code: str, in_this_process: float) -> float:
        """The price does not depend on what the process had loaded before this budget began."""
        return 0 if code in self._loaded else work.PER_ENGINE_IMPORTED

    def loaded(self, code: str) -> None:
        self._loaded.add(code)

    @contextmanager
    def compiling(self) -> Iterator[None]:
        started = perf_counter()
        with clock.uncounted():
            yield
        self._deadline += perf_counter() - started

    @contextmanager
    def sub_budget(self, at_least: float = _LEAST_SUB_BUDGET) -> Iterator[None]:
        """Limit a guess that may be wrong. The block is left silently once it has doubled the work done so far."""
        self._end_of_sub_budget = self.now() + max(self.now(), at_least)
        try:
            yield
        except _SubBudgetSpentError:
            pass
        finally:
            self._end_of_sub_budget = math.inf

    @contextmanager
    def extra_budget(self, most: float) -> Iterator[None]:
        """Like `sub_budget`, but the block's work is forgotten afterwards, so a wrong guess costs the rest nothing."""
        spent, limits = self._spent, self._limits
        self._limits = limits._replace(work=math.inf)
        try:
            with self.sub_budget(min(most, limits.work)):
                yield
        finally:
            self._spent, self._limits = spent, limits


@contextmanager
def counting(limits: Limits = NO_LIMITS) -> Iterator[Budget]:
    """Count the work that this thread does within the block, and raise `OverBudgetError` at the limits."""
    with clock.using(budget := Budget(limits)):
        yield budget
