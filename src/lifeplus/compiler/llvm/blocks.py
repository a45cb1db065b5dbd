"""The kernel for scattered cells, in 2D or 3D.

    judge(blocks, plane_stride, count, states)

A block has one 32-bit word for each plane. Bit k of the word is cell k, in reading order, of the 3x3 or 3x3x3 cells
around one place. For each of `count` blocks, the kernel writes the next state of the middle cell to `states` and clears
the block. It handles LANES blocks at a time.
"""

from functools import lru_cache

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit
from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import NativeKernel

LANES = 16
_BLOCKS = ir.VectorType(I32, LANES)


@lru_cache(maxsize=64)
def block_kernel(circuit: Circuit) -> NativeKernel:
    b = Builder(ir.Module(), "judge", [POINTER, I64, I64, POINTER])
    blocks, plane_stride, count, states = b.function.args
    planes = [b.element(blocks, b.mul(plane_stride, I64(plane)), I32) for plane in range(circuit.planes)]
    with b.loop(I64(0), count, step=LANES) as turn:
        before = [b.read(plane, turn.counter, I32, LANES) for plane in planes]
        after = b.outputs(
            circuit,
            _BLOCKS,
            lambda plane, _: before[plane],
            lambda block, shift: b.bits_shifted(block, shift.sign, 3**shift.index),
        )
        state = filled(_BLOCKS, 0)
        for plane, block in enumerate(after):
            digit = b.and_(b.lshr(block, filled(_BLOCKS, 3**circuit.dimensions // 2)), filled(_BLOCKS, 1))
            state = b.or_(state, b.shl(digit, filled(_BLOCKS, plane)))
            b.write(planes[plane], turn.counter, filled(_BLOCKS, 0), I32)
        b.write(states, turn.counter, state, I32)
    return NativeKernel(b.finished())
