"""The kernels for HashLife's leaves. Each steps a window of adjacent leaves, and writes the leaf at its centre.

    jump(north_west, north_east, south_west, south_east, generations, target)

is the 2D kernel. It steps four leaves by 1 to 8 generations, in registers. A 2D leaf has sixteen 16-bit rows for each
plane.

    jump(leaves, generations, target, scratch)

is the 3D kernel. `leaves` holds the addresses of eight leaves, which it steps by 1 to 4 generations. A 3D leaf has
eight sheets of eight 8-bit rows for each plane.
"""

from functools import lru_cache

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit, Node, X
from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import NativeKernel, host
from lifeplus.compiler.llvm.runs import Axes, RunBuffers
from lifeplus.storage.tree import LEAF_LEVELS

_SIDE, _CUBE_SIDE = (1 << LEAF_LEVELS[dimensions] for dimensions in (2, 3))
_WINDOW, _MARGIN = 2 * _SIDE, _SIDE // 2
_ROW = ir.IntType(_SIDE)
_WIDE_ROWS = ir.VectorType(I32, _SIDE)


@lru_cache(maxsize=64)
def square_kernel(circuit: Circuit) -> NativeKernel:
    b = Builder(ir.Module(), "jump", [POINTER, POINTER, POINTER, POINTER, I64, POINTER])
    *quarters, generations, target = b.function.args
    planes = range(0, circuit.planes * _SIDE, _SIDE)
    # Rows are dealt out in turn to the processor's vectors, so that most shifts along y only rename a register.
    vectors = _WINDOW // (2 * host().vector_words)
    order = [row for first in range(vectors) for row in range(first, _WINDOW, vectors)]

    def window(plane: int) -> ir.Value:
        nw, ne, sw, se = (b.zext(b.read(leaf, plane, _ROW, _SIDE), _WIDE_ROWS) for leaf in quarters)
        north, south = (b.or_(west, b.shl(east, filled(_WIDE_ROWS, _SIDE))) for west, east in ((nw, ne), (sw, se)))
        return b.lanes(order, north, south)

    def shifted(rows: ir.Value, shift: Node) -> ir.Value:
        if shift.index == X:
            return b.bits_shifted(rows, shift.sign, 1)
        return b.lanes([order.index((row + shift.sign) % _WINDOW) for row in order], rows)

    with b.loop(I64(0), generations, carried=[*map(window, planes)]) as turn:
        turn.carried[:] = b.outputs(circuit, turn.carried[0].type, lambda plane, _: turn.carried[plane], shifted)
    for plane, rows in zip(planes, turn.carried, strict=True):
        central = b.lanes([order.index(_MARGIN + row) for row in range(_SIDE)], rows)
        b.write(target, plane, b.trunc(b.bits_shifted(central, 1, _MARGIN), ir.VectorType(_ROW, _SIDE)), _ROW)
    return NativeKernel(b.finished())


@lru_cache(maxsize=64)
def cube_kernel(circuit: Circuit, axes: Axes) -> NativeKernel:
    b = Builder(ir.Module(), "jump", [POINTER, I64, POINTER, POINTER])
    leaves, generations, target, scratch = b.function.args
    side, margin, octet, row = _CUBE_SIDE, _CUBE_SIDE // 2, ir.IntType(8), ir.IntType(2 * _CUBE_SIDE)
    runs, sheet_rows = RunBuffers(b, circuit, axes, row, scratch), 2 * side

    def sheet_at(leaf: ir.Value, plane: int, z: ir.Value) -> ir.Value:
        return b.element(b.element(leaf, z), plane * side)

    with b.loop(I64(0), I64(2 * side)) as z:
        half = b.element(leaves, b.mul(b.udiv(z.counter, I64(side)), I64(4)))
        quarters, within = [b.read(half, k, POINTER) for k in range(4)], b.urem(z.counter, I64(side))
        for plane, run in enumerate(runs.planes(runs.first, b.mul(z.counter, I64(sheet_rows)))):
            nw, ne, sw, se = (b.read(sheet_at(leaf, plane, within), 0, octet, side) for leaf in quarters)
            order = [y + x * sheet_rows for y in range(sheet_rows) for x in (0, 1)]
            b.write(run, 0, b.lanes(order, b.concatenated([nw, sw]), b.concatenated([ne, se])), row)
    stepped = runs.stepped(I64(2 * side * sheet_rows), generations)
    with b.loop(I64(0), I64(side)) as z:
        first = b.add(b.mul(z.counter, I64(sheet_rows)), I64(margin * sheet_rows + margin))
        for plane, run in enumerate(runs.planes(stepped, first)):
            rows = b.bits_shifted(b.read(run, 0, row, side), 1, margin)
            b.write(sheet_at(target, plane, z.counter), 0, b.trunc(rows, ir.VectorType(octet, side)), octet)
    return NativeKernel(b.finished())
