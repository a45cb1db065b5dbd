"""The kernel for HashLife's leaves.

    jump(north_west, north_east, south_west, south_east, generations, target)

takes a window of four leaves through 1 to 8 generations in registers, and writes the leaf at its centre. A leaf is
sixteen 16-bit rows for each plane.
"""

from functools import lru_cache

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit, Node, X
from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import Kernel, host
from lifeplus.storage.quadtree import LEAF_SIDE

_WINDOW, _MARGIN = 2 * LEAF_SIDE, LEAF_SIDE // 2
_ROW = ir.IntType(LEAF_SIDE)
_WIDE_ROWS = ir.VectorType(I32, LEAF_SIDE)


@lru_cache(maxsize=64)
def leaf_kernel(circuit: Circuit) -> Kernel:
    b = Builder(ir.Module(), "jump", [POINTER, POINTER, POINTER, POINTER, I64, POINTER])
    *quarters, generations, target = b.function.args
    planes = range(0, circuit.planes * LEAF_SIDE, LEAF_SIDE)
    # Rows are dealt out in turn to the processor's vectors, so that most shifts along y only rename a register.
    vectors = _WINDOW // (2 * host().vector_words)
    order = [row for first in range(vectors) for row in range(first, _WINDOW, vectors)]

    def window(plane: int) -> ir.Value:
        nw, ne, sw, se = (b.zext(b.read(leaf, plane, _ROW, LEAF_SIDE), _WIDE_ROWS) for leaf in quarters)
        north, south = (b.or_(west, b.shl(east, filled(_WIDE_ROWS, LEAF_SIDE))) for west, east in ((nw, ne), (sw, se)))
        return b.lanes(order, north, south)

    def shifted(rows: ir.Value, shift: Node) -> ir.Value:
        if shift.index == X:
            return b.bits_shifted(rows, shift.sign, 1)
        return b.lanes([order.index((row + shift.sign) % _WINDOW) for row in order], rows)

    with b.loop(I64(0), generations, carried=[*map(window, planes)]) as turn:
        turn.carried[:] = b.outputs(circuit, turn.carried, shifted)
    for plane, rows in zip(planes, turn.carried, strict=True):
        central = b.lanes([order.index(_MARGIN + row) for row in range(LEAF_SIDE)], rows)
        b.write(target, plane, b.trunc(b.bits_shifted(central, 1, _MARGIN), ir.VectorType(_ROW, LEAF_SIDE)), _ROW)
    return Kernel(b.finished())
