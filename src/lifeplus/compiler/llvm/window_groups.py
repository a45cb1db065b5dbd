"""The kernel of `windows`, for the few tiles of a small game. It takes the same arguments, but never says SAW_NOTHING.

So few tiles stay in the cache, and a visit then waits only on its own chain of gates. Stepping several windows side
by side fills those waits.
"""

from functools import lru_cache, reduce

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit
from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import Kernel, host
from lifeplus.compiler.llvm.windows import MARGIN, NEIGHBOURS_STRIDE, WINDOW, changed_windows, gathered, stepped
from lifeplus.storage.tile_set import SIDE


@lru_cache(maxsize=64)
def window_group_kernel(circuit: Circuit) -> Kernel:
    b = Builder(ir.Module(), "visit", [POINTER, POINTER, POINTER, POINTER, I64, I64, POINTER])
    source, target, neighbours, tiles, count, generations, reports = b.function.args
    planes, vectors = circuit.planes, WINDOW // (2 * host().vector_words)
    group = 3 if planes == 1 and vectors == 2 else 1  # as many as there are registers for
    order = [row for first in range(vectors) for row in range(first, WINDOW, vectors)]

    def rows_at(buffer: ir.Value, tile: ir.Value, plane: int) -> ir.Value:
        return b.element(b.element(buffer, plane * SIDE, I32), b.mul(tile, I64(planes * SIDE)), I32)

    with b.loop(I64(0), count, group) as first:
        turns = [b.add(first.counter, I64(k)) for k in range(group)]
        turns = [
            b.select(b.icmp_signed("<", turn, count), turn, first.counter) for turn in turns
        ]  # repeats, at the end
        members, windows = [b.zext(b.read(tiles, turn, I32), I64) for turn in turns], []
        for tile in members:
            around = b.element(neighbours, b.mul(tile, I64(NEIGHBOURS_STRIDE)), I32)
            block = [b.zext(b.read(around, k, I32), I64) for k in range(9)]
            windows += [b.lanes(order, gathered(b, [rows_at(source, one, p) for one in block])) for p in range(planes)]
        with b.loop(I64(0), generations, carried=windows) as generation:
            for k in range(0, len(windows), planes):
                generation.carried[k : k + planes] = stepped(b, circuit, generation.carried[k : k + planes], order)
        for k, (turn, tile) in enumerate(zip(turns, members, strict=True)):
            changes = []
            for plane, window in enumerate(generation.carried[k * planes : (k + 1) * planes]):
                rows = b.lanes([order.index(MARGIN + row) for row in range(SIDE)], window)
                core = b.and_(b.lshr(rows, filled(rows.type, MARGIN)), filled(rows.type, (1 << SIDE) - 1))
                changes.append(b.xor(core, b.read(rows_at(source, tile, plane), 0, I32, SIDE)))
                b.write(rows_at(target, tile, plane), 0, core, I32)
            b.write(reports, turn, changed_windows(b, reduce(b.or_, changes)), I32)
    return Kernel(b.finished())
