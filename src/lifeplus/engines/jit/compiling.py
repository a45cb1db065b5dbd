"""The decorators that compile a function with Numba."""

from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

from lifeplus.base.errors import LifeError
from lifeplus.engines import jit
from lifeplus.engines.jit import numba_internals

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {**numba_internals.OPTIONS, "error_model": "numpy"}


def _dispatcher(function: F, **options: object) -> F:
    if refusal := jit.refusal():
        raise LifeError("this cannot be done: {}", refusal)
    return cast(F, numba.njit(**options)(function))


def compiled(function: F, **options: object) -> F:
    """Compile a function on first use, to run without the GIL. Its code, with all that it calls, is cached on disk."""
    dispatcher = _dispatcher(function, nogil=True, **_OPTIONS, **options)
    numba_internals.cache_on_disk(dispatcher)
    return dispatcher


def compiled_as(signature: object, is_compact: bool = False) -> Callable[[F], F]:
    """Like `compiled`, but compile at once and for one signature only, as a recursive function requires.

    In compact code no loop is unrolled. It compiles sooner, and is faster where most loops are short.
    """

    def decorate(function: F) -> F:
        dispatcher = compiled(function, **(numba_internals.COMPACT if is_compact else {}))
        numba_internals.compile_now(dispatcher, signature)
        return dispatcher

    return decorate


def named_for(variant: ModuleType) -> Callable[[F], F]:
    """Put a module's name into a function's name, so that the versions made for different modules are cached apart."""

    def decorate(function: F) -> F:
        function.__qualname__ = f"{variant.__name__.rpartition('.')[2]}_{function.__name__}"
        return function

    return decorate


def inner(function: F, **options: object) -> F:
    """Compile a function that only other compiled functions can call."""
    dispatcher = _dispatcher(function, **numba_internals.NO_PYTHON_CALLERS, **_OPTIONS, **options)
    numba_internals.ignore_literals(dispatcher)
    return dispatcher


def inlined(function: F) -> F:
    """Like `inner`, but the function is always inlined into its callers."""
    return inner(function, forceinline=True)
