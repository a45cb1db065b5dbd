"""What engines written with Numba share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from lifeplus.errors import note

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compile on first use, and keep the result on disk where there is somewhere to keep it."""
    try:
        return cast(F, numba.njit(nogil=True, cache=True)(function))
    except RuntimeError:
        return cast(F, numba.njit(nogil=True)(function))


def inlined(function: F) -> F:
    """For helpers of compiled functions: a call would count references to every array that it passes."""
    return cast(F, numba.njit(inline="always")(function))


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, _: event.Event) -> None:
        if not _Announcer.announced:
            _Announcer.announced = True
            note("Compiling an engine for this machine. This happens only once.")

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def compiling_announced() -> Iterator[None]:
    """Tell the user if Numba has to compile, rather than load from its cache."""
    with event.install_listener("numba:compile", _Announcer()):
        yield
