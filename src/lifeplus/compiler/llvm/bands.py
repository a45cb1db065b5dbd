"""The kernel for the 2D tiles of a small game. It takes more memory than the kernel in `tiles.py`, and less time.

    visit(cells, windows, neighbours, changes, queue, count, most_visits, woken, most_woken, reports, scratch)

A band is 8 rows of a tile. A visit steps only the bands that a change can reach, and writes them back to `cells`. A
band's window is its rows with a margin on the left and on the right. The window is kept for every generation of the
band's last visit, and a sleeping band repeats those generations. So a band can always read the row above it and the
row below it, and needs no margin there.

The kernel makes visit after visit, and updates `changes` and `queue` itself. It lists in `woken` every tile that is
awake at some time. It stops early if all tiles sleep, if more than `most_woken` are listed, or if some tile that should
wake does not exist yet. Only in the last case does it write reports.

`windows` is indexed [tile, generation, plane, row], and is zero before a tile's first visit. `scratch` has
SCRATCH_BYTES for each tile of a visit and for two more, and afterwards starts with the words that TOTALS names.
`tile_windows` describes the other layouts.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial, reduce
from typing import NamedTuple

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
_LISTED = I64(-1 << 63)  # While the kernel runs, this bit is in the changes of each tile in `woken`, and of tile 0.

SQUARES = (1 << 32) - 1, (1 << 56) - (1 << 24)
"""The bits of a tile's changes that wake its upper and its lower 24x24 square. Work is counted in such squares."""
SCRATCH_BYTES = _MARK_BYTES + (_BANDS + 1) * _TASK_BYTES
TOTALS = "visits", "squares", "awake", "woken"
"""The visits made, the awake 24x24 squares in all of them, and the new lengths of `queue` and `woken`."""


@lru_cache(maxsize=64)
def band_kernel(circuit: Circuit, axes: Axes) -> NativeKernel:
    b = Builder(ir.Module(), "visit", [POINTER] * 5 + [I64, I64, POINTER, I64, POINTER, POINTER])
    cells, windows, neighbours, changes, queue, count, most_visits, woken, most_woken, reports, scratch = (
        b.function.args
    )
    bands, tiles = _Bands(b, circuit, axes, cells, windows), _Tiles(b, neighbours, changes, queue, woken, scratch)
    b.write(changes, 0, _LISTED)
    b.write(reports, 0, b.ptrtoint(b.element(reports, 1), I64))
    with b.loop(I64(0), count) as turn:
        b.write(woken, turn.counter, b.read(queue, turn.counter, I32), I32)
    with b.loop(I64(0), most_visits, carried=[I64(0), I64(0), count, count]) as visit:
        visits, squares, awake, listed = visit.carried
        squares = b.add(squares, tiles.step(bands, awake))
        listed = tiles.each_marked(awake, listed, tiles.wake_neighbours)
        with b.if_then(lacks_tile := b.icmp_unsigned("!=", b.read(changes, 0), _LISTED), likely=False):
            end = tiles.each_marked(awake, b.element(reports, 1), partial(write_reports, b, _WINDOW))
            b.write(reports, 0, b.ptrtoint(end, I64))
        awake = tiles.queue_changed(listed)
        visit.carried[:] = b.add(visits, I64(1)), squares, awake, listed
        visit.ends_if.extend([lacks_tile, b.icmp_signed("==", awake, I64(0)), b.icmp_signed(">", listed, most_woken)])
    with b.loop(I64(0), listed) as turn:
        tile = _tile_in(b, woken, turn.counter)
        b.write(changes, tile, b.xor(b.read(changes, tile), _LISTED))
    b.write(changes, 0, I64(0))
    for k, total in enumerate(visit.carried):
        b.write(scratch, k, total)
    return NativeKernel(b.finished())


def _tile_in(b: Builder, tiles: ir.Value, index: ir.Value | int) -> ir.Value:
    return b.zext(b.read(tiles, index, I32), I64)


def _one_if_any(b: Builder, bits: ir.Value) -> ir.Value:
    return b.zext(b.icmp_unsigned("!=", bits, I64(0)), I64)


class _Tiles(NamedTuple):
    """Emits the loops over tiles."""

    b: Builder
    neighbours: ir.Value
    changes: ir.Value
    queue: ir.Value
    woken: ir.Value
    marks: ir.Value
    """The marks of the queued tiles, which are followed by the tasks."""

    def step(self, bands: "_Bands", awake: ir.Value) -> ir.Value:
        """Visit the queued tiles, and return how many of their squares were awake."""
        b, tasks = self.b, self.b.element(self.marks, awake, _MARKS)
        with b.loop(I64(0), awake, carried=[I64(0), I64(0)]) as turn:
            tile, (length, squares) = _tile_in(b, self.queue, turn.counter), turn.carried
            around, changes = b.element(self.neighbours, b.mul(tile, I64(9)), I32), b.read(self.changes, tile)
            written = bands.write_tasks(around, turn.counter, changes, b.element(tasks, length, I8))
            upper, lower = (_one_if_any(b, b.and_(changes, I64(rows))) for rows in SQUARES)
            turn.carried[:] = b.add(length, written), b.add(squares, b.add(upper, lower))
            b.write(self.changes, tile, _LISTED)
            b.write(self.marks, turn.counter, filled(_MARKS, 0), _MARKS)
        bands.step(tasks, turn.carried[0], self.marks)
        return turn.carried[1]

    def each_marked(self, awake: ir.Value, start: ir.Value, update: Callable[..., ir.Value]) -> ir.Value:
        """Update a value for each visited tile, from its index in `neighbours` and its marks. Return the last value."""
        b = self.b
        with b.loop(I64(0), awake, carried=[start]) as turn:
            index = b.mul(_tile_in(b, self.queue, turn.counter), I64(9))
            columns = [b.read(b.element(self.marks, turn.counter, _MARKS), column) for column in range(3)]
            turn.carried[0] = update(index, columns, turn.carried[0])
        return turn.carried[0]

    def wake_neighbours(self, index: ir.Value, columns: list[ir.Value], listed: ir.Value) -> ir.Value:
        """Add a tile's marks to the changes of the tiles round it, and return the new length of `woken`."""
        b = self.b
        for k, seen in enumerate(changes_seen(b, _WINDOW, columns)):
            tile, before = _tile_in(b, b.element(self.neighbours, index, I32), k), (listed, b.block)
            b.write(self.changes, tile, changes := b.or_(b.read(self.changes, tile), seen))
            with b.if_then(b.icmp_signed(">", changes, I64(0)), likely=False):  # It has changes, and is not listed.
                b.write(self.changes, tile, b.or_(changes, _LISTED))
                b.write(self.woken, listed, b.trunc(tile, I32), I32)
                inside = b.add(listed, I64(1)), b.block
            listed = b.phi(I64)
            listed.add_incoming(*before)
            listed.add_incoming(*inside)
        return listed

    def queue_changed(self, listed: ir.Value) -> ir.Value:
        """Queue the listed tiles that have changes, and return their number. To avoid a branch, all are written."""
        b = self.b
        with b.loop(I64(0), listed, carried=[I64(0)]) as turn:
            tile, [awake] = _tile_in(b, self.woken, turn.counter), turn.carried
            b.write(self.queue, awake, b.trunc(tile, I32), I32)
            turn.carried[0] = b.add(awake, _one_if_any(b, b.xor(b.read(self.changes, tile), _LISTED)))
        return turn.carried[0]


class _Pair:
    """Two bands that are stepped as one vector."""

    def __init__(self, b: Builder, tasks: ir.Value) -> None:
        self._b = b
        self._tasks = [[b.zext(b.read(tasks, first + lane, I32), I64) for lane in _LANES] for first in (0, _BAND.count)]

    def read(self, rows: ir.Value, lane: int) -> ir.Value:
        """Load both bands from `rows`, at the indexes in that lane of the tasks."""
        b = self._b
        return b.concatenated([b.read(rows, task[lane], I32, _BAND_ROWS) for task in self._tasks])

    def read_beside(self, rows: ir.Value, direction: int) -> ir.Value:
        """Load the windows of both bands, with each row replaced by the row above it (-1) or below it (1)."""
        b, lane = self._b, _ABOVE if direction < 0 else _BELOW
        edges = [b.read(rows, task[lane], I32) for task in self._tasks]
        is_outside = [not 0 <= row % _BAND_ROWS + direction < _BAND_ROWS for row in range(_PAIR.count)]
        order = [row + (_PAIR.count if outside else direction) for row, outside in enumerate(is_outside)]
        outer = b.concatenated([b.spread(edge, _BAND_ROWS) for edge in edges])
        return b.lanes(order, self.read(rows, _OWN), outer)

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

    def _window(self, generation: ir.Value, plane: int) -> ir.Value:
        b = self._b
        return b.element(
            b.element(self._windows, plane * _WINDOW.tile_rows, I32), b.mul(generation, I64(self._tile_rows)), I32
        )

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

        @contextmanager
        def each_pair() -> Iterator[_Pair]:
            with b.loop(I64(0), length, 2 * _TASK_BYTES) as turn:
                yield _Pair(b, b.element(tasks, turn.counter, I8))

        with each_pair() as pair:
            self._write_windows(pair, I64(0), self._gathered(pair))
        with b.loop(I64(0), last := I64(_WINDOW.margin - 1)) as generation, each_pair() as pair:
            self._write_windows(pair, b.add(generation.counter, I64(1)), self._stepped(pair, generation.counter))
        with each_pair() as pair:
            _write_marks(b, pair, marks, self._write_cells(pair, self._stepped(pair, last)))

    def _write_windows(self, pair: _Pair, generation: ir.Value, planes: Sequence[ir.Value]) -> None:
        for plane, rows in enumerate(planes):
            pair.write(self._window(generation, plane), _OWN, rows)

    def _gathered(self, pair: _Pair) -> list[ir.Value]:
        """Return the planes of two windows at the start of the visit."""
        beside = [[pair.read(cells, lane) for lane in (_LEFT, _CELLS, _RIGHT)] for cells in self._planes]
        return [_WINDOW.side_by_side(self._b, *rows) for rows in beside]

    def _stepped(self, pair: _Pair, generation: ir.Value) -> list[ir.Value]:
        """Return the planes of the next generation of two windows."""
        b = self._b

        def plane_at(plane: int, layer: int) -> ir.Value:
            rows = self._window(generation, plane)
            return pair.read_beside(rows, layer) if layer else pair.read(rows, _OWN)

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
