"""The decorators that compile a function with Numba."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

from lifeplus.base.errors import LifeError, note
from lifeplus.engines import jit
from lifeplus.engines.jit import numba_internals
from lifeplus.engines.jit.code_cache import CodeCache

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {**numba_internals.OPTIONS, "error_model": "numpy"}


def _dispatcher(function: F, **options: object) -> F:
    if refusal := jit.refusal():
        raise LifeError(f"this cannot be done: {refusal}")
    return cast(F, numba.njit(**options)(function))


def compiled(function: F) -> F:
    """Compile on first use, to run without the interpreter's lock. It is kept on disk, with all that it calls."""
    dispatcher = _dispatcher(function, nogil=True, **_OPTIONS)
    numba_internals.keep_code_in(CodeCache(function), dispatcher)
    return dispatcher


def compiled_as(signature: object) -> Callable[[F], F]:
    """Likewise, but at once, as a recursive function must be."""

    def decorate(function: F) -> F:
        dispatcher = compiled(function)
        numba_internals.compile_now(dispatcher, signature)
        return dispatcher

    return decorate


def named_for(variant: ModuleType) -> Callable[[F], F]:
    """For a function that is made once for each of some modules, so that their code is kept apart."""

    def decorate(function: F) -> F:
        function.__qualname__ = f"{variant.__name__.rpartition('.')[2]}_{function.__name__}"
        return function

    return decorate


def inner(function: F, **options: object) -> F:
    """For compiled callers only."""
    dispatcher = _dispatcher(function, **numba_internals.NO_PYTHON_CALLERS, **_OPTIONS, **options)
    numba_internals.ignore_literals(dispatcher)
    return dispatcher


def inlined(function: F) -> F:
    """Likewise, for those that must not cost a call."""
    return inner(function, forceinline=True)


@contextmanager
def compiling_announced() -> Iterator[None]:
    """Tell the user if Numba has to compile, rather than load from its cache."""
    with numba_internals.on_compiling(_announce_once):
        yield


class NotCompiledError(Exception):
    pass


def compiling_refused() -> AbstractContextManager[object]:
    """Within the block this thread may load code from the cache, and gets that error if it would have to compile."""
    thread = threading.current_thread()

    def refuse() -> None:
        if threading.current_thread() is thread:
            raise NotCompiledError

    return numba_internals.on_compiling(refuse)


@cache
def _announce_once() -> None:
    note("Compiling an engine for this machine. This happens only once.")
