"""The kernel for square tiles, which takes each through several generations in registers.

    visit(source, target, neighbours, tiles, count, generations, reports)

For each of `count` tile numbers it gathers a 32x32 window, the tile and a margin from its neighbours; steps that; and
writes the tile to `target`, and what it saw to `reports`. The margin spoils by a cell a generation.

A tile is SIDE 32-bit rows for each plane. `neighbours` has a row of NEIGHBOURS_STRIDE tile numbers for each tile: the
3x3 block around it in reading order, itself included.
"""

from functools import lru_cache, reduce

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit, Node, X
from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import Kernel, host
from lifeplus.storage.tile_set import SIDE

WINDOW = 32
MARGIN = (WINDOW - SIDE) // 2
"""The most generations that one visit can take."""
NEIGHBOURS_STRIDE = 9
SAW_NOTHING = 1 << 9
"""In a report: the window was empty. Bit k below it says that the window of neighbour k has changed."""
ALL_CHANGED = SAW_NOTHING - 1

Planes = list[ir.Value]
"""A vector of rows for each plane."""

_WINDOW_ROWS = ir.VectorType(I32, WINDOW)
_TILE_ROWS = ir.VectorType(I32, SIDE)
_WHOLE_ROW = (1 << SIDE) - 1
_ROW_PARTS = ((1 << MARGIN) - 1, _WHOLE_ROW, _WHOLE_ROW - (_WHOLE_ROW >> MARGIN))  # west, all, east


@lru_cache(maxsize=64)
def window_kernel(circuit: Circuit) -> Kernel:
    """One window waits on its own chain of gates, so as many as there are registers for are stepped side by side."""
    b = Builder(ir.Module(), "visit", [POINTER, POINTER, POINTER, POINTER, I64, I64, POINTER])
    source, target, neighbours, tiles, count, generations, reports = b.function.args
    group = 3 if circuit.planes == 1 and _vectors_per_window() == 2 else 1

    def rows_of(buffer: ir.Value, tile: ir.Value, plane: int) -> ir.Value:
        return b.element(b.element(buffer, plane * SIDE, I32), b.mul(tile, I64(circuit.planes * SIDE)), I32)

    with b.loop(I64(0), count, group) as first:
        turns = [b.add(first.counter, I64(k)) for k in range(group)]
        turns = [b.select(b.icmp_signed("<", turn, count), turn, first.counter) for turn in turns]  # pads the last
        members, windows = [b.zext(b.read(tiles, turn, I32), I64) for turn in turns], []
        for tile in members:
            around = b.element(neighbours, b.mul(tile, I64(NEIGHBOURS_STRIDE)), I32)
            block = [b.zext(b.read(around, k, I32), I64) for k in range(9)]
            windows.append([_gathered(b, [rows_of(source, one, p) for one in block]) for p in range(circuit.planes)])
        blanks = [b.select(_any_bits(b, reduce(b.or_, window)), I32(0), I32(SAW_NOTHING)) for window in windows]
        later = evolved(b, circuit, windows, generations, MARGIN)
        for turn, tile, blank, planes in zip(turns, members, blanks, later, strict=True):
            changes = []
            for plane, rows in enumerate(planes):
                core = b.and_(rows, filled(_TILE_ROWS, _WHOLE_ROW))
                changes.append(b.xor(core, b.read(rows_of(source, tile, plane), 0, I32, SIDE)))
                b.write(rows_of(target, tile, plane), 0, core, I32)
            b.write(reports, turn, b.or_(_changed_windows(b, reduce(b.or_, changes)), blank), I32)
    return Kernel(b.finished())


def _vectors_per_window() -> int:
    return WINDOW // (2 * host().vector_words)


def _gathered(b: Builder, block: list[ir.Value]) -> ir.Value:
    """One plane of a window, from the addresses of its nine tiles."""

    def strip(north: ir.Value, middle: ir.Value, south: ir.Value) -> ir.Value:
        runs = [(north, SIDE - MARGIN), *((middle, row) for row in range(0, SIDE, MARGIN)), (south, 0)]
        parts = [b.read(tile, row, I32, MARGIN) for tile, row in runs]
        while len(parts) > 1:
            parts = [b.lanes(range(2 * p.type.count), p, q) for p, q in zip(parts[::2], parts[1::2], strict=True)]
        return parts[0]

    west, centre, east = (strip(*block[column::3]) for column in range(3))
    sides = b.or_(b.lshr(west, filled(_WINDOW_ROWS, SIDE - MARGIN)), b.shl(east, filled(_WINDOW_ROWS, SIDE + MARGIN)))
    return b.or_(sides, b.shl(centre, filled(_WINDOW_ROWS, MARGIN)))


def evolved(b: Builder, circuit: Circuit, windows: list[Planes], generations: ir.Value, margin: int) -> list[Planes]:
    """Each window some generations later, without the margin above, below and to the left."""
    # Rows are dealt out in turn to the processor's vectors, so that most shifts along y only rename a register.
    vectors = _vectors_per_window()
    order = [row for first in range(vectors) for row in range(first, WINDOW, vectors)]
    kept = [order.index(row) for row in range(margin, WINDOW - margin)]
    parts = [slice(k * circuit.planes, (k + 1) * circuit.planes) for k in range(len(windows))]

    def shifted(rows: ir.Value, shift: Node) -> ir.Value:
        if shift.index == X:
            return b.bits_shifted(rows, shift.sign, 1)
        return b.lanes([order.index((row + shift.sign) % WINDOW) for row in order], rows)

    with b.loop(I64(0), generations, carried=[b.lanes(order, rows) for window in windows for rows in window]) as turn:
        for part in parts:
            turn.carried[part] = b.outputs(circuit, turn.carried[part], shifted)
    return [[b.bits_shifted(b.lanes(kept, rows), 1, margin) for rows in turn.carried[part]] for part in parts]


def _folded(b: Builder, rows: ir.Value, first: int, stop: int) -> ir.Value:
    """The union of some rows, as MARGIN lanes."""
    return reduce(b.or_, (b.lanes(range(row, row + MARGIN), rows) for row in range(first, stop, MARGIN)))


def _any_bits(b: Builder, rows: ir.Value) -> ir.Value:
    wide = ir.IntType(32 * MARGIN)
    return b.icmp_unsigned("!=", b.bitcast(_folded(b, rows, 0, rows.type.count), wide), wide(0))


def _changed_windows(b: Builder, change: ir.Value) -> ir.Value:
    report = I32(0)
    parts = ir.Constant(ir.VectorType(I32, 4), [I32(mask) for mask in (*_ROW_PARTS, 0)])
    for band, (first, stop) in enumerate([(0, MARGIN), (0, SIDE), (SIDE - MARGIN, SIDE)]):
        columns = _folded(b, change, first, stop)
        for swap in (2, 3, 0, 1), (1, 0, 3, 2):
            columns = b.or_(columns, b.lanes(swap, columns))
        hits = b.icmp_unsigned("!=", b.and_(columns, parts), filled(parts.type, 0))
        report = b.or_(report, b.shl(b.zext(b.bitcast(hits, ir.IntType(4)), I32), I32(3 * band)))
    return report
