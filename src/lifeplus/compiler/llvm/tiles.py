"""The kernel for tiles, in 2D or 3D.

    visit(source, target, neighbours, changes, tiles, count, generations, reports, scratch)

`tiles` holds `count` tile numbers. From each tile's word in `changes`, the kernel finds the layers that may change
during the visit. It gathers those layers of several tiles, with a margin from their neighbours, into one run, and steps
the run. It then writes the layers to `target`, and their changes to `reports`. The cost is therefore proportional to
the number of active layers.

The first word of `reports` is the address at which the reports end. `tile_windows` describes the other layouts.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit
from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder
from lifeplus.compiler.llvm.machine import NativeKernel
from lifeplus.compiler.llvm.runs import MOST_ROWS, Axes, RunBuffers
from lifeplus.compiler.llvm.tile_windows import WINDOWS, Span, TileWindow

_ROWS_PER_CACHE_LINE = 16


@lru_cache(maxsize=64)
def tile_kernel(circuit: Circuit, axes: Axes) -> NativeKernel:
    b = Builder(ir.Module(), "visit", [POINTER] * 5 + [I64, I64, POINTER, POINTER])
    source, target, neighbours, changes, tiles, count, generations, reports, scratch = b.function.args
    window, block = WINDOWS[circuit.dimensions], 3**circuit.dimensions
    # A 3D window is stepped alone, so that the layers at its ends are skipped as they become invalid.
    group = MOST_ROWS // window.rows if window.layer_rows == 1 else 1
    runs = RunBuffers(b, circuit, axes, I32, scratch)
    spans = [b.alloca(I64, group) for _ in Span._fields]  # finding a group's spans first overlaps their loads

    def planes_of(buffer: ir.Value, tile: ir.Value) -> list[ir.Value]:
        first = b.element(buffer, b.mul(tile, I64(circuit.planes * window.tile_rows)), I32)
        return [b.element(first, plane * window.tile_rows, I32) for plane in range(circuit.planes)]

    def tile_at(turn: ir.Value) -> ir.Value:
        return b.zext(b.read(tiles, turn, I32), I64)

    def span_at(turn: ir.Value) -> Span:
        return Span(*(b.read(ends, b.urem(turn, I64(group))) for ends in spans))

    def prefetch(tile: ir.Value) -> None:
        b.prefetch(b.element(changes, tile))
        b.prefetch(b.element(neighbours, b.mul(tile, I64(block)), I32))
        for plane, row in product(planes_of(source, tile), range(0, window.tile_rows, _ROWS_PER_CACHE_LINE)):
            b.prefetch(b.element(plane, row, I32))

    with b.loop(I64(0), count, group, carried=[b.element(reports, 1)]) as first:
        stop = b.least(b.add(first.counter, I64(group)), count)
        with b.loop(first.counter, stop) as planning:
            for ends, end in zip(spans, window.span(b, b.read(changes, tile_at(planning.counter))), strict=True):
                b.write(ends, b.urem(planning.counter, I64(group)), end)
        with b.loop(first.counter, stop, carried=[I64(0)]) as gathering:
            tile, span, [at] = tile_at(gathering.counter), span_at(gathering.counter), gathering.carried
            around = b.element(neighbours, b.mul(tile, I64(block)), I32)
            members = [planes_of(source, b.zext(b.read(around, k, I32), I64)) for k in range(block)]
            for run, *plane in zip(runs.planes(runs.first, at), *members, strict=True):
                window.gather(b, plane, span, run)
            if group > 1:  # the next group arrives in the cache while this one is stepped
                prefetch(tile_at(b.least(b.add(gathering.counter, I64(group)), b.sub(count, I64(1)))))
            gathering.carried[0] = b.add(at, window.rows_for(b, span))
        stepped = runs.stepped(gathering.carried[0], generations)
        with b.loop(first.counter, stop, carried=[I64(0), *first.carried]) as storing:
            tile, span, (at, report) = tile_at(storing.counter), span_at(storing.counter), storing.carried
            planes = runs.planes(stepped, at), planes_of(source, tile), planes_of(target, tile)
            report = write_reports(b, window, b.mul(tile, I64(block)), window.store(b, span, *planes), report)
            storing.carried[:] = b.add(at, window.rows_for(b, span)), report
        first.carried[0] = storing.carried[1]
    b.write(reports, 0, b.ptrtoint(first.carried[0], I64))
    return NativeKernel(b.finished())


def changes_seen(b: Builder, window: TileWindow, columns: list[ir.Value]) -> Iterator[ir.Value]:
    """Yield for each neighbour of a tile the changed layers that its window covers, as layers of that window."""
    for (seen, distance), layers in product(window.shifts(), columns):
        layers = b.and_(layers, I64(seen)) if distance > window.margin else layers
        yield b.shl(layers, I64(distance)) if distance > 0 else b.lshr(layers, I64(-distance))


def write_reports(
    b: Builder, window: TileWindow, index: ir.Value, columns: list[ir.Value], report: ir.Value
) -> ir.Value:
    """Write a report for each neighbour that has changed layers, and return the address after the last report.

    To avoid a branch, an empty report is written too, and the next one overwrites it.
    """
    for k, layers in enumerate(changes_seen(b, window, columns)):
        b.write(report, 0, b.add(index, I64(k)))
        b.write(report, 1, layers)
        report = b.select(b.icmp_unsigned("!=", layers, I64(0)), b.element(report, 2), report)
    return report
