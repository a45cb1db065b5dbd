"""Compiling functions that pass many arrays to one another."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def inner(function: F) -> F:
    """For compiled callers only. Such code cannot allocate, and so need not count references at every call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def entry(function: F) -> F:
    """Likewise for Python to call, without its lock. It is kept on disk, with all that it calls, if there is room."""
    try:
        dispatcher = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return cast(F, numba.njit(nogil=True, **_OPTIONS)(function))
    # Numba would notice a change to the function's own file only, and not to the files of what it calls.
    if index := getattr(dispatcher._cache, "_cache_file", None):
        index._source_stamp = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return cast(F, dispatcher)


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, builder.ctpop(values[0]), word, types.int64)

    return types.int64(word), generate
