"""The kernel for rules of running sums, on a board that has one byte for each cell.

    step(source, target, stride, width, height, parity, scratch, changed)

steps a rectangle. `source` and `target` are the addresses of its first cell, and `parity` is that cell's x + y modulo
2. A tile is a run of LANES cells. `changed` gets a word for each row, with a bit for each tile that is within
`reach % LANES` columns of a cell that was changed in the target. The lowest bit is for the tile before the rectangle.
The kernel may read LANES + reach cells beyond any side of the rectangle.

The kernel first fills the scratch memory with a table of running sums. The sums run down the columns, or down the
columns and along the rows, or down both diagonals. The sum over a neighbourhood is then a few terms of that table, one
for each place at which the weights change. The running sums overflow, and start from whatever lay at the table's edges.
Neither matters, because only their differences are used.

If the neighbourhood is a large square of equal weights, the table is only one row, which slides down the rectangle. It
holds the running sums along the strip of rows that are within reach. The rectangle's margins then cost little.
"""

from contextlib import AbstractContextManager
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, Turn, filled
from lifeplus.compiler.llvm.machine import NativeKernel
from lifeplus.world.rules.stepping import RunningSums

LANES = 64
_TERMS_WORTH_A_SCAN = 8
_MOST_TERMS_UNROLLED = 40
_LEAST_REACH_TO_SLIDE = 12  # a narrow row would be read back so soon after it was written that the processor waits
_MOST_TILES = 60  # a word of `changed` must also have room for the tiles beside the rectangle
_SHIFTED_BITS = 128  # a processor moves lanes cheaply only within blocks of this size
_BYTE = ir.IntType(8)
_CELLS = ir.VectorType(_BYTE, LANES)

Recurrence = tuple[tuple[int, int, int], ...]
"""The other entries, each as (dx, dy, sign), that are added to a cell's value to make its entry in the table."""
_DOWN_COLUMNS, _DOWN_DIAGONALS = ((0, -1, 1),), ((-1, -1, 1), (1, -1, 1), (0, -2, -1))
_TOP = 2  # the table has this many spare rows at its top, and one spare column at its left


class SumsPlan(NamedTuple):
    """How the sums of one rule are computed, and the sizes that follow from that."""

    reach: int
    bits: int
    """The width of an entry in the table. It is enough to tell apart all the sums of a neighbourhood."""
    recurrence: Recurrence
    """This is empty if the table is one row that slides."""
    scans_rows: bool
    added_centre: int
    """What is added to the cell's own weight, to fill the hole at the centre. The transitions allow for that."""
    terms: tuple[NDArray[np.int64], ...]
    """For each parity, the entries to add up, as rows (x, y, weight) counted from the neighbourhood's corner."""

    @property
    def most_rows(self) -> int:
        """The height of the tallest rectangle. Its margins are summed too, so a long reach needs a tall one."""
        return min(max(32, 4 * self.reach), 1024)

    @property
    def most_width(self) -> int:
        return LANES * (max(8, self.reach // 16) if self.recurrence else _MOST_TILES)

    @property
    def table_stride(self) -> int:
        return self.most_width + LANES * (2 * self.reach // LANES + 1)

    @property
    def scratch_bytes(self) -> int:
        rows = self.most_rows + 2 * self.reach + _TOP if self.recurrence else 0
        return (rows + 1) * self.table_stride * self.bits // 8


def _terms(weights: NDArray[np.int32], recurrence: Recurrence, scans_rows: bool) -> NDArray[np.int64]:
    padded = np.pad(weights, ((_TOP, 0), (1, 1)))
    own = padded - sum(sign * np.roll(padded, (dy, dx), (0, 1)) for dx, dy, sign in recurrence)
    own = own - np.roll(own, -1, 1) if scans_rows else own
    return np.column_stack([np.argwhere(own)[:, ::-1], own[own != 0]])


@lru_cache(maxsize=16)
def sums_plan(sums: RunningSums) -> SumsPlan:
    """Return the plan whose table needs the fewest additions for each cell."""
    reach, square = len(sums.weights[0]) // 2, [weights.copy() for weights in sums.weights]
    added_centre = int(square[0][reach, reach - 1] - square[0][reach, reach])
    for weights in square:
        weights[reach, reach] += added_centre
    tables: list[tuple[Recurrence, bool]] = [(_DOWN_COLUMNS, False), (_DOWN_COLUMNS, True), (_DOWN_DIAGONALS, False)]
    ways = [(own, scans, tuple(_terms(weights, own, scans) for weights in square)) for own, scans in tables]
    costs = [len(own) + scans * _TERMS_WORTH_A_SCAN + sum(map(len, terms)) for own, scans, terms in ways]
    recurrence, scans_rows, terms = ways[costs.index(min(costs))]
    if reach >= _LEAST_REACH_TO_SLIDE and len(square) == 1 and (weight := square[0].min()) == square[0].max():
        recurrence, scans_rows, terms = (), True, (np.array([(0, 0, -weight), (2 * reach + 1, 0, weight)], np.int64),)
    ends = [sums.weights[0].astype(np.int64) * value for value in (min(sums.values), max(sums.values))]
    listed = [end for transition in sums.transitions for own in transition.sums for end in (own.start, own[-1])]
    spread = max(np.maximum(*ends).sum(), 0, *listed) - min(np.minimum(*ends).sum(), 0, *listed)
    bits = next(bits for bits in (8, 16, 32, 64) if spread < 1 << bits)
    return SumsPlan(reach, bits, recurrence, scans_rows, added_centre, terms)


@lru_cache(maxsize=16)
def sums_kernel(sums: RunningSums) -> NativeKernel:
    return NativeKernel(_SumsPrinter(sums).function())


class _SumsPrinter:
    def __init__(self, sums: RunningSums) -> None:
        self.sums, self.plan = sums, sums_plan(sums)
        self.b = Builder(ir.Module(), "step", [POINTER, POINTER, I64, I64, I64, I64, POINTER, POINTER])
        self.number = ir.IntType(self.plan.bits)
        self.numbers = ir.VectorType(self.number, LANES)
        self.small_numbers = _CELLS if set(sums.values) <= {0, 1} else self.numbers
        """The type of the cells' values, and of their sums within a tile. It is narrow if those cannot overflow."""

    def function(self) -> ir.Function:
        if self.plan.recurrence:
            self._fill_table()
        else:
            self._start_strip()
        self._step_rows()
        return self.b.finished()

    def _fill_table(self) -> None:
        b, reach = self.b, self.plan.reach
        *_, height, _, table, _ = b.function.args
        with b.loop(I64(0), b.add(height, I64(2 * reach))) as rows:
            row = b.element(table, b.mul(b.add(rows.counter, I64(_TOP)), I64(self.plan.table_stride)), self.number)
            with self._along_table_row() as run:
                values = self._values(run.counter, b.sub(rows.counter, I64(reach)))
                values = self._running(values, run) if self.plan.scans_rows else b.sext(values, self.numbers)
                for dx, dy, sign in self.plan.recurrence:
                    other = b.read(row, b.add(run.counter, I64(dx + dy * self.plan.table_stride)), self.number, LANES)
                    values = b.add(values, other) if sign > 0 else b.sub(values, other)
                b.write(row, run.counter, values, self.number)

    def _start_strip(self) -> None:
        """Fill the sliding row as it would be for the row above the rectangle."""
        b, reach, table = self.b, self.plan.reach, self.b.function.args[6]
        with self._along_table_row() as run:
            with b.loop(I64(-reach - 1), I64(reach), carried=[filled(self.numbers, 0)]) as rows:
                rows.carried[0] = b.add(rows.carried[0], b.sext(self._values(run.counter, rows.counter), self.numbers))
            b.write(table, run.counter, self._running(rows.carried[0], run), self.number)

    def _slide_strip(self, y: ir.Value) -> None:
        b, reach, table = self.b, self.plan.reach, self.b.function.args[6]
        with self._along_table_row() as run:
            entering, leaving = (self._values(run.counter, b.add(y, I64(dy))) for dy in (reach, -reach - 1))
            gain = self._running(b.sub(entering, leaving), run)
            b.write(table, run.counter, b.add(b.read(table, run.counter, self.number, LANES), gain), self.number)

    def _along_table_row(self) -> AbstractContextManager[Turn]:
        b, width = self.b, self.b.function.args[3]
        return b.loop(I64(0), b.add(width, I64(2 * self.plan.reach + 1)), LANES, [filled(self.numbers, 0)])

    def _running(self, values: ir.Value, run: Turn) -> ir.Value:
        """Return the running sums along a row of the table. The loop carries the sum of the earlier tiles."""
        sums = self.b.add(self.b.sext(self._scanned(values), self.numbers), run.carried[0])
        run.carried[0] = self.b.lanes([LANES - 1] * LANES, sums)
        return sums

    def _values(self, column: ir.Value, y: ir.Value) -> ir.Value:
        """Return the values of the cells of a tile. It starts at a column of the table, in a row of the rectangle."""
        b, (source, _, stride, *_) = self.b, self.b.function.args
        cells = b.read(source, b.add(b.mul(y, stride), b.sub(column, I64(self.plan.reach + 1))), _BYTE, LANES)
        if self.sums.values == (0, 1):
            return cells
        values = filled(self.small_numbers, 0)
        for state, value in enumerate(self.sums.values):
            if value:
                values = self.b.select(self._is(cells, state), filled(self.small_numbers, value), values)
        return values

    def _scanned(self, values: ir.Value) -> ir.Value:
        """Return the running sums along the lanes of a vector. Blocks are summed first, and then joined in pairs."""
        block = _SHIFTED_BITS // values.type.element.width
        for distance in (1 << k for k in range(LANES.bit_length() - 1)):
            if distance < block:
                order = [lane - distance if lane % block >= distance else LANES for lane in range(LANES)]
            else:
                order = [lane - lane % distance - 1 if lane & distance else LANES for lane in range(LANES)]
            values = self.b.add(values, self.b.lanes(order, values, filled(values.type, 0)))
        return values

    def _step_rows(self) -> None:
        b = self.b
        source, target, stride, width, height, parity, table, changed = b.function.args
        with b.loop(I64(0), height) as rows:
            if not self.plan.recurrence:
                self._slide_strip(rows.counter)
            first = b.mul(rows.counter, stride)
            table_row = b.mul(rows.counter, I64(self.plan.table_stride if self.plan.recurrence else 0))
            with b.loop(I64(0), width, LANES, [I64(0)]) as run:
                corner = b.add(table_row, run.counter)
                total, *odd = (self._sum(b.element(table, corner, self.number), terms) for terms in self.plan.terms)
                if odd:
                    is_odd = b.add(_LANE_NUMBERS, b.spread(b.trunc(b.add(parity, rows.counter), _BYTE), LANES))
                    total = b.select(self._is(b.and_(is_odd, filled(_CELLS, 1)), 1), odd[0], total)
                at = b.add(first, run.counter)
                cells, before = b.read(source, at, _BYTE, LANES), b.read(target, at, _BYTE, LANES)
                after = self._clipped(self._next_states(cells, total), before, b.sub(width, run.counter))
                b.write(target, at, after, _BYTE)
                marks = self._marks(b.bitcast(b.icmp_unsigned("!=", before, after), I64))
                run.carried[0] = b.or_(run.carried[0], b.shl(marks, b.udiv(run.counter, I64(LANES))))
            b.write(changed, rows.counter, run.carried[0])

    def _clipped(self, after: ir.Value, before: ir.Value, count: ir.Value) -> ir.Value:
        """Return the first `count` lanes of `after`, and the rest of `before`. Only a row's last tile has any rest."""
        b, whole_block = self.b, self.b.block
        with b.if_then(b.icmp_signed("<", count, I64(LANES)), likely=False):
            is_within = b.icmp_signed("<", _LANE_NUMBERS, b.spread(b.trunc(count, _BYTE), LANES))
            mixed, mixed_block = b.select(is_within, after, before), b.block
        result = b.phi(_CELLS)
        result.add_incoming(after, whole_block)
        result.add_incoming(mixed, mixed_block)
        return result

    def _marks(self, differing: ir.Value) -> ir.Value:
        """Given the changed cells of a tile, return the bits of `changed` for the tile and the two beside it."""
        b, spill, marks = self.b, self.plan.reach % LANES, I64(0)
        for bit, near in enumerate([~(-1 << spill), -1, -1 << LANES - spill if spill else 0]):
            is_marked = b.icmp_unsigned("!=", b.and_(differing, I64(near)), I64(0))
            marks = b.or_(marks, b.shl(b.zext(is_marked, I64), I64(bit)))
        return marks

    def _sum(self, corner: ir.Value, terms: NDArray[np.int64]) -> ir.Value:
        b, total = self.b, filled(self.numbers, 0)
        places, weights = terms[:, 0] + terms[:, 1] * self.plan.table_stride, terms[:, 2]
        for weight in np.unique(weights).tolist():
            part = self._sum_at(corner, places[weights == weight].tolist(), len(terms) <= _MOST_TERMS_UNROLLED)
            total = b.add(total, b.mul(part, filled(self.numbers, weight % (1 << self.plan.bits))))
        return total

    def _sum_at(self, corner: ir.Value, places: list[int], is_unrolled: bool) -> ir.Value:
        b = self.b
        if is_unrolled:
            return reduce(b.add, (b.read(corner, I64(place), self.number, LANES) for place in places))
        listed = ir.GlobalVariable(b.module, ir.ArrayType(I32, len(places)), b.module.get_unique_name("places"))
        listed.initializer, listed.linkage = ir.Constant(listed.value_type, places), "private"
        with b.loop(I64(0), I64(len(places)), carried=[filled(self.numbers, 0)]) as turn:
            place = b.sext(b.load(b.gep(listed, [I64(0), turn.counter])), I64)
            turn.carried[0] = b.add(turn.carried[0], b.read(corner, place, self.number, LANES))
        return turn.carried[0]

    def _next_states(self, cells: ir.Value, total: ir.Value) -> ir.Value:
        b, later = self.b, filled(_CELLS, 0)
        if self.sums.has_dying_states:
            ends_empty = b.or_(self._is(cells, 0), self._is(cells, len(self.sums.values) - 1))
            later = b.select(ends_empty, later, b.add(cells, filled(_CELLS, 1)))
        for state, sums, next_state in self.sums.transitions:
            own = self.plan.added_centre * self.sums.values[state]
            applies = b.and_(self._is(cells, state), self._is_among(total, sums, own))
            later = b.select(applies, filled(_CELLS, next_state), later)
        return later

    def _is(self, cells: ir.Value, state: int) -> ir.Value:
        return self.b.icmp_unsigned("==", cells, filled(_CELLS, state))

    def _is_among(self, total: ir.Value, listed: tuple[range, ...], added: int) -> ir.Value:
        """Compare `total - added` with the ranges. Each is moved to start at the least signed number, for one test."""
        b, found, least = self.b, filled(ir.VectorType(ir.IntType(1), LANES), 0), -1 << self.plan.bits - 1
        for sums in listed:
            moved = b.add(total, filled(self.numbers, (least - sums.start - added) % (1 << self.plan.bits)))
            found = b.or_(found, b.icmp_signed("<=", moved, filled(self.numbers, least + len(sums) - 1)))
        return found


_LANE_NUMBERS = ir.Constant(_CELLS, [_BYTE(lane) for lane in range(LANES)])
