"""Machine operations for compiled code."""

from typing import Any

from llvmlite import ir
from numba import types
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
        builder.call(function, [builder.inttoptr(values[0], pointer), *map(flag, (0, 3, 1))])  # to read, keep, data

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


def _long_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.IntType(64).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load_acquire(_: Any, address: Any) -> Any:
    """A 64-bit word that other threads write. What its writer had written before is seen too."""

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
    """Atomically, with release. Says whether it did."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        exchange = builder.cmpxchg(_long_at(builder, values[0]), values[1].type(0), values[1], "release", "monotonic")
        return builder.extract_value(exchange, 1)

    return types.boolean(types.int64, types.int64), generate


def _pointing_to(element: Any) -> Any:
    """An intrinsic that makes an address indexable, with none of an array's checks or reference counts."""

    def pointer_at(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

        return types.CPointer(element)(address), generate

    return intrinsic(pointer_at)


bytes_at, words_at, longs_at = _pointing_to(types.uint8), _pointing_to(types.uint32), _pointing_to(types.int64)
