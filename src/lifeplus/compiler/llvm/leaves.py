"""The kernel for HashLife's leaves.

    jump(north_west, north_east, south_west, south_east, generations, target)

takes a window of four leaves through 1 to 8 generations, and writes the leaf at its centre. A leaf is sixteen 16-bit
rows for each plane.
"""

from functools import lru_cache

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit
from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import Kernel
from lifeplus.compiler.llvm.windows import WINDOW, evolved
from lifeplus.storage.quadtree import LEAF_SIDE

_ROW = ir.IntType(LEAF_SIDE)
_WIDE_ROWS = ir.VectorType(I32, LEAF_SIDE)


@lru_cache(maxsize=64)
def leaf_kernel(circuit: Circuit) -> Kernel:
    b = Builder(ir.Module(), "jump", [POINTER, POINTER, POINTER, POINTER, I64, POINTER])
    *quarters, generations, target = b.function.args
    planes = range(0, circuit.planes * LEAF_SIDE, LEAF_SIDE)

    def window(plane: int) -> ir.Value:
        nw, ne, sw, se = (b.zext(b.read(leaf, plane, _ROW, LEAF_SIDE), _WIDE_ROWS) for leaf in quarters)
        north, south = (b.or_(west, b.shl(east, filled(_WIDE_ROWS, LEAF_SIDE))) for west, east in ((nw, ne), (sw, se)))
        return b.lanes(range(WINDOW), north, south)

    [later] = evolved(b, circuit, [[*map(window, planes)]], generations, (WINDOW - LEAF_SIDE) // 2)
    for plane, rows in zip(planes, later, strict=True):
        b.write(target, plane, b.trunc(rows, ir.VectorType(_ROW, LEAF_SIDE)), _ROW)
    return Kernel(b.finished())
