"""The kernel for a small box in unbounded space. It is the compiled twin of `box_function` in `compiler/python.py`.

    run(memory, size, row_bytes, sheet_bytes, most)

A plane is `size` bytes, with one bit for each cell in reading order. `memory` is a row of blocks of that size: the
rim's mask, the planes, and as many spare planes. Before and after each block lies a gap of zeros, whose length is
`row_bytes + sheet_bytes + OVERREACH`. In 2D, `sheet_bytes` is 0.

The kernel steps at most `most` generations, and stops early once a cell is on the rim. It leaves the cells where they
started, and writes the number of generations to the first word of `memory`. No cell may start on the rim or beyond it.
"""

from llvmlite import ir

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import Circuit, Node, X, Y, Z
from lifeplus.compiler.llvm.builder import I8, I64, POINTER, Builder, OffsetValues, filled
from lifeplus.compiler.llvm.machine import NativeKernel, host

OVERREACH = 64 + 8
"""The bytes of the widest vector and of the word beside it."""


def small_box_kernel(circuit: Circuit) -> NativeKernel:
    b = Builder(ir.Module(), "run", [POINTER, I64, I64, I64, I64])
    memory, size, row_bytes, sheet_bytes, most = b.function.args
    vector = ir.VectorType(I64, host().vector_words)
    gap = b.add(b.add(row_bytes, sheet_bytes), I64(OVERREACH))
    rim, *blocks = (
        b.element(memory, b.add(gap, b.mul(b.add(size, gap), I64(k))), I8) for k in range(1 + 2 * circuit.planes)
    )
    with b.loop(I64(1), b.add(most, I64(1)), carried=blocks) as generation:
        now, later = generation.carried[: circuit.planes], generation.carried[circuit.planes :]
        with b.loop(I64(0), size, 8 * vector.count, carried=[filled(vector, 0)]) as turn:
            sources = [b.element(plane, turn.counter, I8) for plane in now]
            results = _outputs(b, circuit, vector, sources, (row_bytes, sheet_bytes))
            mask = b.read(b.element(rim, turn.counter, I8), 0, vector)
            for plane, result in zip(later, results, strict=True):
                b.write(plane, turn.counter, result, I8)
                turn.carried[0] = b.or_(turn.carried[0], b.and_(result, mask))
        b.write(memory, 0, generation.counter)
        generation.carried[:] = [*later, *now]
        generation.ends_if.append(b.icmp_unsigned("!=", b.lanes_set(turn.carried[0]), I64(0)))
    with b.loop(I64(0), size, 8 * vector.count) as turn:
        for target, source in zip(blocks, later, strict=False):
            b.write(target, turn.counter, b.read(b.element(source, turn.counter, I8), 0, vector), I8)
    return NativeKernel(b.finished())


def _outputs(
    b: Builder, circuit: Circuit, vector: ir.VectorType, planes: list[ir.Value], strides: tuple[ir.Value, ir.Value]
) -> list[ir.Value]:
    """Emit the circuit for the vector at an address in each plane. `strides` has the bytes of a row and of a sheet."""

    def plane_at(node: Node, offset: Point) -> ir.Value:
        distance = b.add(b.mul(strides[0], I64(offset[Y])), b.mul(strides[1], I64(offset[Z])))
        start = b.element(planes[node.index], distance, I8)
        own = b.read(start, 0, lanes=vector.count)
        if not (sign := offset[X]):
            return own
        return b.or_(b.bits_shifted(own, sign, 1), b.bits_shifted(b.read(start, sign, lanes=vector.count), -sign, 63))

    values = OffsetValues(b, vector, plane_at)
    return [values[node, (0, 0, 0)] for node in circuit.outputs]
