"""The kernel for rules of running sums, on a board of a byte a cell.

    step(source, target, stride, width, height, parity, scratch, changed)

steps a rectangle, given by the addresses of its first cell, whose x + y has that parity. For each row it sets a bit in
`changed` for each run of LANES cells in which the target was changed. It may read LANES + reach cells beyond any side.

It first makes a table of running sums in the scratch: down the columns, and perhaps along the rows too; or down both
diagonals. A neighbourhood's sum is then a few terms of that table: those at which its weights change. Sums wrap round,
and start from whatever lay at the table's edges; their differences undo both.
"""

from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from lifeplus.compiler.llvm.builder import I32, I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import Kernel
from lifeplus.world.rules.stepping import RunningSums

LANES = 64
_TERMS_WORTH_A_SCAN = 10
_MOST_TERMS_UNROLLED = 40
_BYTE = ir.IntType(8)
_CELLS = ir.VectorType(_BYTE, LANES)

Recurrence = tuple[tuple[int, int, int], ...]
"""An entry of the table is its cell's value plus these others: (dx, dy, sign)."""
_DOWN_COLUMNS, _DOWN_DIAGONALS = ((0, -1, 1),), ((-1, -1, 1), (1, -1, 1), (0, -2, -1))
_TOP = 2  # the table's rows above the first cell; it has one column to the left


class SumsPlan(NamedTuple):
    reach: int
    bits: int
    """Of a sum."""
    recurrence: Recurrence
    scans_rows: bool
    terms: tuple[NDArray[np.int64], ...]
    """For each parity, rows (x, y, weight), counted in the table from the corner of the neighbourhood's square."""

    @property
    def most_rows(self) -> int:
        """Of a rectangle. Its margins are summed too, so a long reach wants a large one."""
        return min(max(32, 4 * self.reach), 1024)

    @property
    def most_width(self) -> int:
        return LANES * max(8, self.reach // 16)

    @property
    def table_stride(self) -> int:
        return self.most_width + LANES * (2 * self.reach // LANES + 1)

    @property
    def scratch_bytes(self) -> int:
        return (self.most_rows + 2 * self.reach + _TOP + 1) * self.table_stride * self.bits // 8


def _terms(weights: NDArray[np.int32], recurrence: Recurrence, scans_rows: bool) -> NDArray[np.int64]:
    padded = np.pad(weights, ((_TOP, 0), (1, 1)))
    own = padded - sum(sign * np.roll(padded, (dy, dx), (0, 1)) for dx, dy, sign in recurrence)
    own = own - np.roll(own, -1, 1) if scans_rows else own
    return np.column_stack([np.argwhere(own)[:, ::-1], own[own != 0]])


@lru_cache(maxsize=16)
def sums_plan(sums: RunningSums) -> SumsPlan:
    tables = (_DOWN_COLUMNS, False), (_DOWN_COLUMNS, True), (_DOWN_DIAGONALS, False)
    ways = [(own, scans, tuple(_terms(weights, own, scans) for weights in sums.weights)) for own, scans in tables]
    costs = [len(own) + scans * _TERMS_WORTH_A_SCAN + sum(map(len, terms)) for own, scans, terms in ways]
    recurrence, scans_rows, terms = ways[costs.index(min(costs))]
    ends = [sums.weights[0].astype(np.int64) * value for value in (min(sums.values), max(sums.values))]
    listed = [end for transition in sums.transitions for own in transition.sums for end in (own.start, own[-1])]
    spread = max(np.maximum(*ends).sum(), 0, *listed) - min(np.minimum(*ends).sum(), 0, *listed)
    bits = next(bits for bits in (8, 16, 32, 64) if spread < 1 << bits)
    return SumsPlan(len(sums.weights[0]) // 2, bits, recurrence, scans_rows, terms)


@lru_cache(maxsize=16)
def sums_kernel(sums: RunningSums) -> Kernel:
    return Kernel(_Printer(sums).function())


class _Printer:
    def __init__(self, sums: RunningSums) -> None:
        self.sums, self.plan = sums, sums_plan(sums)
        self.b = Builder(ir.Module(), "step", [POINTER, POINTER, I64, I64, I64, I64, POINTER, POINTER])
        self.number = ir.IntType(self.plan.bits)
        self.numbers = ir.VectorType(self.number, LANES)

    def function(self) -> ir.Function:
        self._fill_table()
        self._step_rows()
        return self.b.finished()

    def _fill_table(self) -> None:
        b, reach = self.b, self.plan.reach
        source, _, stride, width, height, _, table, _ = b.function.args
        with b.loop(I64(0), b.add(height, I64(2 * reach))) as rows:
            cells = b.element(source, b.sub(b.mul(b.sub(rows.counter, I64(reach)), stride), I64(reach + 1)), _BYTE)
            row = b.element(table, b.mul(b.add(rows.counter, I64(_TOP)), I64(self.plan.table_stride)), self.number)
            with b.loop(I64(0), b.add(width, I64(2 * reach + 1)), LANES, [filled(self.numbers, 0)]) as run:
                values = self._values(_loaded(b, cells, run.counter, _CELLS))
                if self.plan.scans_rows:
                    values = b.add(self._scanned(values), run.carried[0])
                    run.carried[0] = b.lanes([LANES - 1] * LANES, values)
                for dx, dy, sign in self.plan.recurrence:
                    other = _loaded(b, row, b.add(run.counter, I64(dx + dy * self.plan.table_stride)), self.numbers)
                    values = b.add(values, other) if sign > 0 else b.sub(values, other)
                b.store(values, b.element(row, run.counter, self.number), align=1)

    def _values(self, cells: ir.Value) -> ir.Value:
        values = filled(self.numbers, 0)
        for state, value in enumerate(self.sums.values):
            if value:
                values = self.b.select(self._is(cells, state), filled(self.numbers, value), values)
        return values

    def _scanned(self, values: ir.Value) -> ir.Value:
        for distance in (1 << k for k in range(LANES.bit_length() - 1)):
            order = [lane - distance if lane >= distance else LANES for lane in range(LANES)]
            values = self.b.add(values, self.b.lanes(order, values, filled(self.numbers, 0)))
        return values

    def _step_rows(self) -> None:
        b = self.b
        source, target, stride, width, height, parity, table, changed = b.function.args
        with b.loop(I64(0), height) as rows:
            first = b.mul(rows.counter, stride)
            with b.loop(I64(0), width, LANES, [I64(0)]) as run:
                corner = b.add(b.mul(rows.counter, I64(self.plan.table_stride)), run.counter)
                total, *odd = (self._sum(b.element(table, corner, self.number), terms) for terms in self.plan.terms)
                if odd:
                    is_odd = b.add(_LANE_NUMBERS, b.spread(b.trunc(b.add(parity, rows.counter), _BYTE), LANES))
                    total = b.select(self._is(b.and_(is_odd, filled(_CELLS, 1)), 1), odd[0], total)
                at, left = b.add(first, run.counter), b.sub(width, run.counter)
                count = b.trunc(b.select(b.icmp_signed("<", left, I64(LANES)), left, I64(LANES)), _BYTE)
                is_within = b.icmp_unsigned("<", _LANE_NUMBERS, b.spread(count, LANES))
                before = _loaded(b, target, at, _CELLS)
                after = b.select(is_within, self._next_states(_loaded(b, source, at, _CELLS), total), before)
                b.store(after, b.element(target, at, _BYTE), align=1)
                differs = b.icmp_unsigned("!=", b.bitcast(b.icmp_unsigned("!=", before, after), I64), I64(0))
                run.carried[0] = b.or_(run.carried[0], b.shl(b.zext(differs, I64), b.udiv(run.counter, I64(LANES))))
            b.write(changed, rows.counter, run.carried[0])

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
            return reduce(b.add, (_loaded(b, corner, I64(place), self.numbers) for place in places))
        listed = ir.GlobalVariable(b.module, ir.ArrayType(I32, len(places)), b.module.get_unique_name("places"))
        listed.initializer, listed.linkage = ir.Constant(listed.value_type, places), "private"
        with b.loop(I64(0), I64(len(places)), carried=[filled(self.numbers, 0)]) as turn:
            place = b.sext(b.load(b.gep(listed, [I64(0), turn.counter])), I64)
            turn.carried[0] = b.add(turn.carried[0], _loaded(b, corner, place, self.numbers))
        return turn.carried[0]

    def _next_states(self, cells: ir.Value, total: ir.Value) -> ir.Value:
        b, later = self.b, filled(_CELLS, 0)
        if self.sums.has_dying_states:
            ends_empty = b.or_(self._is(cells, 0), self._is(cells, len(self.sums.values) - 1))
            later = b.select(ends_empty, later, b.add(cells, filled(_CELLS, 1)))
        for state, sums, next_state in self.sums.transitions:
            applies = b.and_(self._is(cells, state), self._is_among(total, sums))
            later = b.select(applies, filled(_CELLS, next_state), later)
        return later

    def _is(self, cells: ir.Value, state: int) -> ir.Value:
        return self.b.icmp_unsigned("==", cells, filled(_CELLS, state))

    def _is_among(self, total: ir.Value, listed: tuple[range, ...]) -> ir.Value:
        b, found = self.b, filled(ir.VectorType(ir.IntType(1), LANES), 0)
        for sums in listed:
            beyond = b.sub(total, filled(self.numbers, sums.start % (1 << self.plan.bits)))
            found = b.or_(found, b.icmp_unsigned("<=", beyond, filled(self.numbers, len(sums) - 1)))
        return found


_LANE_NUMBERS = ir.Constant(_CELLS, [_BYTE(lane) for lane in range(LANES)])


def _loaded(b: Builder, array: ir.Value, index: ir.Value, vector: ir.VectorType) -> ir.Value:
    return b.load(b.element(array, index, vector.element), typ=vector, align=1)
