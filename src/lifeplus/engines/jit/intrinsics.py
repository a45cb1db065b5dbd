"""Machine operations for compiled code.

Each operation is written as a function that takes an LLVM builder and the arguments' values, and emits instructions.
Compiled code calls it without the builder.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, int64, types
from numba.extending import intrinsic

_I32, _I64, _FALSE = ir.IntType(32), ir.IntType(64), ir.IntType(1)(0)


def _operation(signature_for: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make a Numba intrinsic of a function that emits instructions.

    `signature_for` takes the types of the arguments, and returns the signature to which Numba converts them.
    """

    def decorate(emit: Callable[..., Any]) -> Any:
        @wraps(emit)
        def typed(_: Any, *kinds: Any) -> Any:
            return signature_for(*kinds), lambda _context, builder, _signature, values: emit(builder, *values)

        return intrinsic(typed)

    return decorate


@_operation(types.void)
def call(builder: Any, address: Any, arguments: Any) -> None:
    """Call the machine code at an address with a tuple of integers."""
    words = [builder.extract_value(arguments, k) for k in range(len(arguments.type))]
    kind = ir.FunctionType(ir.VoidType(), [word.type for word in words])
    builder.call(builder.inttoptr(address, kind.as_pointer()), words)


@_operation(types.void)
def prefetch(builder: Any, address: Any) -> None:
    """Start bringing an address into the cache."""
    pointer = ir.IntType(8).as_pointer()
    kind = ir.FunctionType(ir.VoidType(), [pointer, _I32, _I32, _I32])
    function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    # The three flags ask for a read, into every level of the cache, of data and not of code.
    builder.call(function, [builder.inttoptr(address, pointer), _I32(0), _I32(3), _I32(1)])


@_operation(int64)
def bit_count(builder: Any, word: Any) -> Any:
    return builder.zext(builder.ctpop(word), _I64)


@_operation(lambda word: word(word))
def trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.cttz(word, _FALSE)


@_operation(lambda word: word(word))
def leading_zeros(builder: Any, word: Any) -> Any:
    return builder.ctlz(word, _FALSE)


@_operation(lambda _: int64(int64))
def mixed(builder: Any, word: Any) -> Any:
    """Hash a 64-bit word. This is an intrinsic because Numba assumes that signed products never overflow."""
    for factor, distance in (0x9E3779B97F4A7C15, 32), (0xD6E8FEB86659FD93, 29):
        word = builder.mul(word, _I64(factor))
        word = builder.xor(word, builder.lshr(word, _I64(distance)))
    return word


def _two_numbers(*kinds: Any) -> Any:
    kind = types.float64 if types.float64 in kinds else int64
    return kind(kind, kind)


def _choosing(comparison: str) -> Any:
    """Make an intrinsic that picks one of two numbers. Numba's own `min` and `max` are slow to compile."""

    @_operation(_two_numbers)
    def choose(builder: Any, one: Any, other: Any) -> Any:
        compare = builder.icmp_signed if one.type == _I64 else builder.fcmp_ordered
        return builder.select(compare(comparison, one, other), one, other)

    return choose


least, greatest = _choosing("<"), _choosing(">")


def _long_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, _I64.as_pointer())


@_operation(lambda _: int64(int64))
def unaligned_long(builder: Any, address: Any) -> Any:
    return builder.load(_long_at(builder, address), align=1)


@_operation(lambda _: int64(int64))
def load_acquire(builder: Any, address: Any) -> Any:
    """Load a 64-bit word that other threads write. Whatever its writer wrote earlier becomes visible too."""
    return builder.load_atomic(_long_at(builder, address), "acquire", 8)


@_operation(lambda _: int64(int64))
def load_word_acquire(builder: Any, address: Any) -> Any:
    """Like `load_acquire`, for an unsigned 32-bit word."""
    return builder.zext(builder.load_atomic(builder.inttoptr(address, _I32.as_pointer()), "acquire", 4), _I64)


@_operation(lambda *_: types.void(int64, int64))
def store_release(builder: Any, address: Any, word: Any) -> None:
    builder.store_atomic(word, _long_at(builder, address), "release", 8)


@_operation(lambda *_: types.boolean(int64, int64))
def store_if_zero(builder: Any, address: Any, word: Any) -> Any:
    """Atomically store a 32-bit word, with release ordering, if the address holds 0. Return whether it was stored."""
    place = builder.inttoptr(address, _I32.as_pointer())
    exchange = builder.cmpxchg(place, _I32(0), builder.trunc(word, _I32), "release", "monotonic")
    return builder.extract_value(exchange, 1)


@_operation(lambda *_: int64(int64, int64))
def word_at(builder: Any, address: Any, k: Any) -> Any:
    """Load the 32-bit word at index k, as a signed 64-bit integer. Numba's own `int` would leave it unsigned."""
    words = builder.inttoptr(address, _I32.as_pointer())
    return builder.zext(builder.load(builder.gep(words, [k])), _I64)


def _pointing_to(element: Any) -> Any:
    """Make an intrinsic that turns an address into a pointer, which has no bounds checks or reference counts."""

    @_operation(types.CPointer(element))
    def pointer_at(builder: Any, address: Any) -> Any:
        return builder.inttoptr(address, ir.IntType(element.bitwidth).as_pointer())

    return pointer_at


bytes_at, words_at, longs_at = _pointing_to(types.uint8), _pointing_to(types.uint32), _pointing_to(int64)


def records_of(kind: np.dtype[np.void]) -> Any:
    """Make an intrinsic that returns record k of an array of records at an address."""

    @_operation(lambda *_: from_dtype(kind)(int64, int64))
    def record_at(builder: Any, address: Any, k: Any) -> Any:
        at = builder.add(address, builder.mul(k, _I64(kind.itemsize)))
        return builder.inttoptr(at, ir.ArrayType(ir.IntType(8), kind.itemsize).as_pointer())

    return record_at
