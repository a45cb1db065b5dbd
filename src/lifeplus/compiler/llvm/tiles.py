"""The kernel for tiles, flat or solid.

    visit(source, target, neighbours, changes, tiles, count, generations, reports, scratch)

For each of `count` tile numbers it works out which layers may differ after a visit, from the tile's word in `changes`.
It gathers those, with a margin from the neighbours, end to end into one run of rows; steps that run, whose margins
spoil by a cell a generation; and writes the layers to `target`, and what changed in them to `reports`. So the cost
follows the height of what is active, and a shift along the run is only a load from the next address.

`reports` starts with the address at which they end. `tile_windows` has the other layouts.
"""

from collections import defaultdict
from functools import lru_cache
from itertools import product

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit, Node, Op, X, Y, Z, reachable
from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import Kernel
from lifeplus.compiler.llvm.tile_windows import WINDOWS, Span, Window

_RUN_ROWS = 896
_PADDING = 64  # rows before a run, which are read and never used
_RUN_STRIDE = 1536  # rows; half a page off, so that one run's loads are not taken to depend on another's stores
_VECTOR = ir.VectorType(I32, 16)

Axes = tuple[int, ...]
"""For each axis of a circuit, the axis of the tiles that it stands for."""

TURNED_AXES: dict[int, Axes] = {2: (Y, X), 3: (Z, X, Y)}
"""A circuit shifts only states along x, and most along y. So these are quickest, for a rule that cannot tell."""


def scratch_rows(circuit: Circuit) -> int:
    return 2 * circuit.planes * _RUN_STRIDE


@lru_cache(maxsize=64)
def tile_kernel(circuit: Circuit, axes: Axes) -> Kernel:
    b = Builder(ir.Module(), "visit", [POINTER] * 5 + [I64, I64, POINTER, POINTER])
    source, target, neighbours, changes, tiles, count, generations, reports, scratch = b.function.args
    window, block = WINDOWS[circuit.dimensions], 3**circuit.dimensions
    group = _RUN_ROWS // window.rows if window.layer_rows == 1 else 1  # alone, a window's spoilt layers are left out
    runs = [b.element(scratch, _PADDING + k * _RUN_STRIDE, I32) for k in range(2)]

    def planes_of(buffer: ir.Value, tile: ir.Value) -> list[ir.Value]:
        first = b.element(buffer, b.mul(tile, I64(circuit.planes * window.tile_rows)), I32)
        return [b.element(first, plane * window.tile_rows, I32) for plane in range(circuit.planes)]

    def tile_at(turn: ir.Value) -> tuple[ir.Value, Span]:
        tile = b.zext(b.read(tiles, turn, I32), I64)
        return tile, window.span(b, b.read(changes, tile))

    with b.loop(I64(0), count, group, carried=[b.element(reports, 1)]) as first:
        stop = b.least(b.add(first.counter, I64(group)), count)
        with b.loop(first.counter, stop, carried=[I64(0)]) as gathering:
            (tile, span), [at] = tile_at(gathering.counter), gathering.carried
            around = b.element(neighbours, b.mul(tile, I64(block)), I32)
            members = [planes_of(source, b.zext(b.read(around, k, I32), I64)) for k in range(block)]
            for run, *plane in zip(_planes_of_run(b, circuit, runs[0], at), *members, strict=True):
                window.gather(b, plane, span, run)
            gathering.carried[0] = b.add(at, window.rows_for(b, span))
        stepped = _stepped(b, circuit, axes, window, runs, gathering.carried[0], generations)
        with b.loop(first.counter, stop, carried=[I64(0), *first.carried]) as storing:
            (tile, span), (at, report) = tile_at(storing.counter), storing.carried
            planes = _planes_of_run(b, circuit, stepped, at), planes_of(source, tile), planes_of(target, tile)
            report = _reported(b, window, b.mul(tile, I64(block)), window.store(b, span, *planes), report)
            storing.carried[:] = b.add(at, window.rows_for(b, span)), report
        first.carried[0] = storing.carried[1]
    b.write(reports, 0, b.ptrtoint(first.carried[0], I64))
    return Kernel(b.finished())


def _reported(b: Builder, window: Window, index: ir.Value, columns: list[ir.Value], report: ir.Value) -> ir.Value:
    """Write a report for each neighbour, over the last if that was empty. Returns the address after them."""
    for k, ((seen, distance), layers) in enumerate(product(window.shifts(), columns)):
        layers = b.and_(layers, I64(seen)) if distance > window.margin else layers
        layers = b.shl(layers, I64(distance)) if distance > 0 else b.lshr(layers, I64(-distance))
        b.write(report, 0, b.add(index, I64(k)))
        b.write(report, 1, layers)
        report = b.select(b.icmp_unsigned("!=", layers, I64(0)), b.element(report, 2), report)
    return report


def _planes_of_run(b: Builder, circuit: Circuit, run: ir.Value, at: ir.Value) -> list[ir.Value]:
    return [b.element(b.element(run, at, I32), 2 * plane * _RUN_STRIDE, I32) for plane in range(circuit.planes)]


def _stepped(
    b: Builder,
    circuit: Circuit,
    axes: Axes,
    window: Window,
    runs: list[ir.Value],
    rows: ir.Value,
    generations: ir.Value,
) -> ir.Value:
    """The two runs take turns. Returns the one that has the last generation."""
    with b.loop(I64(0), generations, carried=runs) as generation:
        now, later = generation.carried
        spoilt = b.mul(b.add(generation.counter, I64(1)), I64(window.layer_rows))
        with b.loop(b.and_(spoilt, I64(-_VECTOR.count)), b.sub(rows, spoilt), _VECTOR.count) as row:
            outputs = _outputs(b, circuit, axes, window, _planes_of_run(b, circuit, now, row.counter))
            for plane, value in zip(_planes_of_run(b, circuit, later, row.counter), outputs, strict=True):
                b.write(plane, 0, value, I32)
        generation.carried.reverse()
    return generation.carried[0]


def _outputs(b: Builder, circuit: Circuit, axes: Axes, window: Window, planes: list[ir.Value]) -> list[ir.Value]:
    """A node is worked out once for each layer in which it is wanted: this one, the one before or the one after."""

    def layers_on(node: Node) -> int:
        return node.sign if node.op is Op.SHIFT and axes[node.index] == circuit.dimensions - 1 else 0

    nodes, wanted = reachable(circuit.outputs), defaultdict(set, {node: {0} for node in circuit.outputs})
    for node in reversed(nodes):
        for operand in node.operands:
            wanted[operand] |= {layer + layers_on(node) for layer in wanted[node]}
    values: dict[tuple[Node, int], ir.Value] = {}
    for node, layer in [(one, layer) for one in nodes for layer in sorted(wanted[one])]:
        operands = [values[operand, layer + layers_on(node)] for operand in node.operands]
        match node.op:
            case Op.FALSE:
                value = filled(_VECTOR, 0)
            case Op.STATE:
                value = b.read(planes[node.index], layer * window.layer_rows, I32, _VECTOR.count)
            case Op.SHIFT if layers_on(node):
                value = operands[0]
            case Op.SHIFT if axes[node.index] == X:
                value = b.bits_shifted(operands[0], node.sign, 1)
            case Op.SHIFT:
                value = b.lanes([(row + node.sign) % _VECTOR.count for row in range(_VECTOR.count)], operands[0])
            case _:
                value = b.gate(node.op, operands)
        values[node, layer] = value
    return [values[node, 0] for node in circuit.outputs]
