"""The kernel for the 2D tiles of a small game. It takes more memory than the kernel in `tiles.py`, and less time.

    visit(cells, windows, neighbours, changes, tiles, count, queue, reports, scratch)

A band is 8 rows of a tile. A visit steps only the bands that a change can reach, and writes them back to `cells`. A
band's window is its rows with a margin on the left and on the right. The window is kept for every generation of the
band's last visit, and a sleeping band repeats those generations. So a band can always read the row above it and the
row below it, and needs no margin there.

`windows` is indexed [tile, generation, plane, row], and is zero before a tile's first visit. `scratch` has
SCRATCH_BYTES for each of `count` + 2 tiles. `tile_windows` describes the other layouts.

The kernel itself updates `changes`, puts the tiles of the next visit in `queue`, and leaves their number in the first
word of `scratch`. It writes reports only if some tile that should wake does not exist yet.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial, reduce

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit, Y
from lifeplus.compiler.llvm.builder import I8, I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import NativeKernel
from lifeplus.compiler.llvm.runs import Axes
from lifeplus.compiler.llvm.tile_windows import WINDOWS
from lifeplus.compiler.llvm.tiles import changes_seen, write_reports

_WINDOW = WINDOWS[2]
_BAND_ROWS = 8
_BANDS = _WINDOW.tile_rows // _BAND_ROWS
_BAND, _PAIR = ir.VectorType(I32, _BAND_ROWS), ir.VectorType(I32, 2 * _BAND_ROWS)
# A task is a vector that describes one band. These lanes hold indexes: into `cells` for the band and for those to its
# left and right, into `windows` for the band and for those above and below it, and into the bytes of the marks.
_LANES = _LEFT, _CELLS, _RIGHT, _OWN, _ABOVE, _BELOW, _MARK = range(7)
_TASK_BYTES = 4 * _BAND_ROWS
_NORTH, _WEST, _MIDDLE, _EAST, _SOUTH = 1, 3, 4, 5, 7  # places among a tile's neighbours
_TURN = 0  # the place of a neighbour that is not needed, where the tile's place in the queue is put

# A tile's marks are a word for each column of tiles, with a bit for each changed row that the column's windows cover.
_MARKS = ir.VectorType(I64, 4)
_MARK_BYTES = 8 * _MARKS.count
_NEVER_QUEUED = I64(1 << 62)  # the changes of tile 0 during a visit, which no real tile has
_AHEAD = 12  # tasks; a large game does not fit the processor's cache, so windows are fetched this early

SCRATCH_BYTES = _MARK_BYTES + (_BANDS + 1) * _TASK_BYTES


@lru_cache(maxsize=64)
def band_kernel(circuit: Circuit, axes: Axes) -> NativeKernel:
    b = Builder(ir.Module(), "visit", [POINTER] * 5 + [I64] + [POINTER] * 3)
    cells, windows, neighbours, changes, tiles, count, queue, reports, scratch = b.function.args
    bands, marks, tasks = _Bands(b, circuit, axes, cells, windows), scratch, b.element(scratch, count, _MARKS)
    with b.loop(I64(0), count, carried=[I64(0)]) as turn:
        tile, [length] = b.zext(b.read(tiles, turn.counter, I32), I64), turn.carried
        around = b.element(neighbours, b.mul(tile, I64(9)), I32)
        written = bands.write_tasks(around, turn.counter, b.read(changes, tile), b.element(tasks, length, I8))
        turn.carried[0] = b.add(length, written)
        b.write(changes, tile, I64(0))
        b.write(marks, turn.counter, filled(_MARKS, 0), _MARKS)
    bands.step(tasks, turn.carried[0], marks)
    b.write(changes, 0, _NEVER_QUEUED)
    with b.loop(I64(0), count, carried=[I64(0), b.element(reports, 1)]) as turn:
        index, (awake, report) = b.mul(b.zext(b.read(tiles, turn.counter, I32), I64), I64(9)), turn.carried
        columns = [b.read(b.element(marks, turn.counter, _MARKS), column) for column in range(3)]
        awake = _wake(b, changes, queue, awake, b.element(neighbours, index, I32), columns)
        lacks_tile = b.icmp_unsigned("!=", b.read(changes, 0), _NEVER_QUEUED)
        b.write(changes, 0, _NEVER_QUEUED)
        turn.carried[:] = awake, _updated_if(b, lacks_tile, report, partial(write_reports, b, _WINDOW, index, columns))
    b.write(changes, 0, I64(0))
    b.write(scratch, 0, turn.carried[0])
    b.write(reports, 0, b.ptrtoint(turn.carried[1], I64))
    return NativeKernel(b.finished())


def _wake(
    b: Builder, changes: ir.Value, queue: ir.Value, awake: ir.Value, around: ir.Value, columns: list[ir.Value]
) -> ir.Value:
    """Add a tile's marks to the changes of the tiles round it, queue those that wake, and return the queue's length.

    Only the rows of tiles above and below are skipped by a branch. The processor could not predict one for each tile.
    """
    seen = list(changes_seen(b, _WINDOW, columns))

    def wake_row(middle: int, awake: ir.Value) -> ir.Value:
        for k in range(middle - 1, middle + 2):
            tile = b.zext(b.read(around, k, I32), I64)
            before = b.read(changes, tile)
            b.write(changes, tile, b.or_(before, seen[k]))
            b.write(queue, awake, b.trunc(tile, I32), I32)
            is_changed = b.zext(b.icmp_unsigned("!=", seen[k], I64(0)), I64)
            awake = b.add(awake, b.zext(b.icmp_unsigned("<", before, is_changed), I64))  # 1 if it slept and now wakes
        return awake

    awake = _updated_if(b, b.icmp_unsigned("!=", seen[_NORTH], I64(0)), awake, partial(wake_row, _NORTH))
    awake = wake_row(_MIDDLE, awake)
    return _updated_if(b, b.icmp_unsigned("!=", seen[_SOUTH], I64(0)), awake, partial(wake_row, _SOUTH))


def _updated_if(b: Builder, condition: ir.Value, value: ir.Value, update: Callable[[ir.Value], ir.Value]) -> ir.Value:
    """Emit a branch that runs `update` only under a condition, and return the value that results in either case."""
    before = b.block
    with b.if_then(condition):
        updated, inside = update(value), b.block
    result = b.phi(value.type)
    result.add_incoming(value, before)
    result.add_incoming(updated, inside)
    return result


class _Pair:
    """Two bands that are stepped as one vector."""

    def __init__(self, b: Builder, tasks: ir.Value) -> None:
        self._b = b
        self._tasks = [[b.zext(b.read(tasks, first + lane, I32), I64) for lane in _LANES] for first in (0, _BAND.count)]
        self._later = b.element(tasks, _AHEAD, _BAND)

    def prefetch(self, rows: ir.Value, lane: int) -> None:
        """Start to fetch what a later pair will need from `rows`."""
        b = self._b
        b.prefetch(b.element(rows, b.zext(b.read(self._later, lane, I32), I64), I32))

    def read(self, rows: ir.Value, lane: int, offset: int = 0) -> ir.Value:
        """Load both bands from `rows`, at the indexes in that lane of the tasks."""
        b = self._b
        return b.concatenated(
            [b.read(b.element(rows, task[lane], I32), offset, I32, _BAND_ROWS) for task in self._tasks]
        )

    def read_beside(self, rows: ir.Value, direction: int) -> ir.Value:
        """Load the windows of both bands, with each row replaced by the row above it (-1) or below it (1)."""
        b, lane = self._b, _ABOVE if direction < 0 else _BELOW
        edges = [b.read(b.element(rows, task[lane], I32), 0, I32) for task in self._tasks]
        is_outside = [not 0 <= row % _BAND_ROWS + direction < _BAND_ROWS for row in range(_PAIR.count)]
        order = [row + _PAIR.count * outside for row, outside in enumerate(is_outside)]
        outer = b.concatenated([b.spread(edge, _BAND_ROWS) for edge in edges])
        return b.lanes(order, self.read(rows, _OWN, direction), outer)

    def halves(self, lane: int, value: ir.Value) -> Iterator[tuple[ir.Value, ir.Value]]:
        """Yield each band's index in that lane, and its half of the value."""
        for first, task in zip((0, _BAND_ROWS), self._tasks, strict=True):
            yield task[lane], self._b.lanes(range(first, first + _BAND_ROWS), value)

    def write(self, rows: ir.Value, lane: int, value: ir.Value) -> None:
        for index, half in self.halves(lane, value):
            self._b.write(rows, index, half, I32)


class _Bands:
    """Emits the code that reads and writes cells and windows."""

    def __init__(self, b: Builder, circuit: Circuit, axes: Axes, cells: ir.Value, windows: ir.Value) -> None:
        self._b, self._circuit, self._axes, self._windows = b, circuit, axes, windows
        self._tile_rows = circuit.planes * _WINDOW.tile_rows
        self._planes = [b.element(cells, plane * _WINDOW.tile_rows, I32) for plane in range(circuit.planes)]

    def _window(self, generation: int, plane: int) -> ir.Value:
        return self._b.element(self._windows, generation * self._tile_rows + plane * _WINDOW.tile_rows, I32)

    def write_tasks(self, around: ir.Value, turn: ir.Value, changes: ir.Value, tasks: ir.Value) -> ir.Value:
        """Write a task for each band of a tile that its changes can reach, and return how many bytes those take.

        To avoid branches, the task of a sleeping band is written too, and the next one overwrites it.
        """
        b, octets = self._b, ir.VectorType(I8, 8)
        seen = b.bitcast(b.or_(changes, b.lshr(changes, I64(_BAND_ROWS))), octets)  # byte k is what band k sees
        is_awake = b.bitcast(b.zext(b.icmp_unsigned("!=", seen, filled(octets, 0)), octets), I64)
        ends = b.mul(is_awake, I64(_TASK_BYTES * 0x0101010101010101))  # byte k is where the task after band k starts
        numbers, written = b.insert_element(b.read(around, 0, _BAND), b.trunc(turn, I32), I32(_TURN)), I64(0)
        scales = _task([*[self._tile_rows] * 3, *[self._tile_rows * _WINDOW.margin] * 3, _MARK_BYTES])
        for band in range(_BANDS):
            above, below = _MIDDLE if band else _NORTH, _MIDDLE if band + 1 < _BANDS else _SOUTH
            first, height = band * _BAND_ROWS, _WINDOW.tile_rows
            starts = b.mul(b.lanes([_WEST, _MIDDLE, _EAST, _MIDDLE, above, below, _TURN, _TURN], numbers), scales)
            rows = _task([*[first] * 4, (first - 1) % height, (first + _BAND_ROWS) % height, band])
            b.write(tasks, written, b.add(starts, rows), I8)
            written = b.and_(b.lshr(ends, I64(8 * band)), I64(0xFF))
        return written

    def step(self, tasks: ir.Value, length: ir.Value, marks: ir.Value) -> None:
        """Step the bands of so many bytes of tasks through a whole visit."""
        b = self._b
        end = b.element(tasks, length, I8)
        b.write(end, 0, b.read(end, -1, _BAND), _BAND)  # The last task is repeated, in case it has no partner.
        for generation in range(_WINDOW.margin + 1):
            with b.loop(I64(0), length, 2 * _TASK_BYTES) as turn:
                pair = _Pair(b, b.element(tasks, turn.counter, I8))
                planes = self._stepped(pair, generation - 1) if generation else self._gathered(pair)
                if generation < _WINDOW.margin:
                    for plane, rows in enumerate(planes):
                        pair.prefetch(self._window(generation, plane), _OWN)
                        pair.write(self._window(generation, plane), _OWN, rows)
                else:
                    _write_marks(b, pair, marks, self._write_cells(pair, planes))

    def _gathered(self, pair: _Pair) -> list[ir.Value]:
        """Return the planes of two windows at the start of the visit."""
        for cells in self._planes:
            pair.prefetch(cells, _CELLS)
        beside = [[pair.read(cells, lane) for lane in (_LEFT, _CELLS, _RIGHT)] for cells in self._planes]
        return [_WINDOW.side_by_side(self._b, *rows) for rows in beside]

    def _stepped(self, pair: _Pair, generation: int) -> list[ir.Value]:
        """Return the planes of the next generation of two windows."""
        b = self._b

        def plane_at(plane: int, layer: int) -> ir.Value:
            rows = self._window(generation, plane)
            if layer:
                return pair.read_beside(rows, layer)
            pair.prefetch(rows, _OWN)
            return pair.read(rows, _OWN)

        return b.outputs(
            self._circuit, _PAIR, plane_at, lambda rows, shift: b.bits_shifted(rows, shift.sign, 1), self._axes.index(Y)
        )

    def _write_cells(self, pair: _Pair, planes: Sequence[ir.Value]) -> ir.Value:
        """Write two windows to the cells, without their margins. Return the cells that changed."""
        b, changed = self._b, []
        for cells, window in zip(self._planes, planes, strict=True):
            rows = b.and_(b.bits_shifted(window, 1, _WINDOW.margin), filled(_PAIR, _WINDOW.row_parts[1]))
            changed.append(b.xor(rows, pair.read(cells, _CELLS)))
            pair.write(cells, _CELLS, rows)
        return reduce(b.or_, changed)


def _task(lanes: list[int]) -> ir.Constant:
    return ir.Constant(_BAND, [I32(lane) for lane in lanes + [0] * (_BAND_ROWS - len(lanes))])


def _write_marks(b: Builder, pair: _Pair, marks: ir.Value, changed: ir.Value) -> None:
    west, whole, east = _WINDOW.row_parts
    for index, rows in pair.halves(_MARK, changed):
        comparisons = (b.and_(rows, filled(_BAND, west)), 0), (rows, 0), (rows, whole - east)
        for column, (value, bound) in enumerate(comparisons):
            is_changed = b.icmp_signed(">", value, filled(_BAND, bound))
            b.write(b.element(marks, index, I8), 8 * column, b.bitcast(is_changed, I8), I8)
