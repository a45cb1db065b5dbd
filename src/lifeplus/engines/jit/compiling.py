"""What code written for Numba shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, event, typeinfer
from numba.extending import intrinsic

from lifeplus.base.errors import note
from lifeplus.engines.jit.code_cache import CodeCache

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime, code cannot allocate, and so need not count references to every array at every call.
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}


def compiled(function: F) -> F:
    """Compile on first use, to run without the interpreter's lock. It is kept on disk, with all that it calls."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = CodeCache(function)
    return cast(F, dispatcher)


def compiled_as(signature: object) -> Callable[[F], F]:
    """Likewise, but at once, as a recursive function must be."""

    def decorate(function: F) -> F:
        dispatcher: Any = compiled(function)
        with typeinfer.register_dispatcher(dispatcher):  # its own name is not bound yet
            dispatcher.compile(signature)
        dispatcher.disable_compile()
        return cast(F, dispatcher)

    return decorate


def inner(function: F) -> F:
    """For compiled callers only."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """Likewise, for those too short to be worth a call."""
    return cast(F, numba.njit(inline="always")(function))


@intrinsic  # type: ignore[untyped-decorator]
def call(_: Any, address: Any, arguments: Any) -> Any:
    """Call the machine code at an address with a tuple of integers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        words = [builder.extract_value(values[1], k) for k in range(len(arguments))]
        kind = ir.FunctionType(ir.VoidType(), [word.type for word in words])
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), words)

    return types.void(address, arguments), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, address: Any) -> Any:
    """Start bringing an address into the cache."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(values[0], cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(address), generate


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, builder.ctpop(values[0]), word, types.int64)

    return types.int64(word), generate


def _pointing_to(element: Any) -> Any:
    """An intrinsic that makes an address indexable, with none of an array's checks or reference counts."""

    def pointer_at(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

        return types.CPointer(element)(address), generate

    return intrinsic(pointer_at)


words_at, longs_at = _pointing_to(types.uint32), _pointing_to(types.int64)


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
