"""Machine operations for compiled code."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.extending import intrinsic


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
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        # for reading, keep in all caches, data
        builder.call(function, [builder.inttoptr(values[0], pointer), *map(flag, (0, 3, 1))])

    return types.void(address), generate


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, builder.ctpop(values[0]), word, types.int64)

    return types.int64(word), generate


@intrinsic  # type: ignore[untyped-decorator]
def trailing_zeros(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return word(word), generate


@intrinsic  # type: ignore[untyped-decorator]
def mixed(_: Any, word: Any) -> Any:
    """Hash a 64-bit word. This is an intrinsic because Numba assumes that signed products never overflow."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = values[0]
        for factor, distance in (0x9E3779B97F4A7C15, 32), (0xD6E8FEB86659FD93, 29):
            value = builder.mul(value, value.type(factor))
            value = builder.xor(value, builder.lshr(value, value.type(distance)))
        return value

    return types.int64(types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def leading_zeros(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctlz(values[0], ir.IntType(1)(0))

    return word(word), generate


def _choosing(comparison: str) -> Any:
    """Make an intrinsic that picks one of two numbers. Numba's own `min` and `max` are slow to compile."""

    def choose(_: Any, one: Any, other: Any) -> Any:
        kind = types.float64 if types.float64 in (one, other) else types.int64

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            compare = builder.icmp_signed if kind == types.int64 else builder.fcmp_ordered
            return builder.select(compare(comparison, *values), *values)

        return kind(kind, kind), generate

    return intrinsic(choose)


least, greatest = _choosing("<"), _choosing(">")


@intrinsic  # type: ignore[untyped-decorator]
def unaligned_long(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_long_at(builder, values[0]), align=1)

    return types.int64(types.int64), generate


def _long_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.IntType(64).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load_acquire(_: Any, address: Any) -> Any:
    """Load a 64-bit word that other threads write. Whatever its writer wrote earlier becomes visible too."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(_long_at(builder, values[0]), "acquire", 8)

    return types.int64(types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store_release(_: Any, address: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store_atomic(values[1], _long_at(builder, values[0]), "release", 8)

    return types.void(types.int64, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store_if_zero(_: Any, address: Any, word: Any) -> Any:
    """Atomically store a word, with release ordering, if the address holds 0. Return whether it was stored."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        exchange = builder.cmpxchg(_long_at(builder, values[0]), values[1].type(0), values[1], "release", "monotonic")
        return builder.extract_value(exchange, 1)

    return types.boolean(types.int64, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def word_at(_: Any, address: Any, k: Any) -> Any:
    """Load the 32-bit word at index k, as a signed 64-bit integer. Numba's own `int` would leave it unsigned."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.inttoptr(values[0], ir.IntType(32).as_pointer())
        return builder.zext(builder.load(builder.gep(words, [values[1]])), ir.IntType(64))

    return types.int64(types.int64, types.int64), generate


def _pointing_to(element: Any) -> Any:
    """Make an intrinsic that turns an address into a pointer, which has no bounds checks or reference counts."""

    def pointer_at(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

        return types.CPointer(element)(address), generate

    return intrinsic(pointer_at)


bytes_at, words_at, longs_at = _pointing_to(types.uint8), _pointing_to(types.uint32), _pointing_to(types.int64)


def records_of(kind: np.dtype[np.void]) -> Any:
    """Make an intrinsic that returns record k of an array of records at an address."""

    def record_at(_: Any, address: Any, k: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            at = builder.add(values[0], builder.mul(values[1], values[1].type(kind.itemsize)))
            return builder.inttoptr(at, context.get_value_type(signature.return_type))

        return from_dtype(kind)(types.int64, types.int64), generate

    return intrinsic(record_at)
