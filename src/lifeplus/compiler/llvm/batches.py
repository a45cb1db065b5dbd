"""The kernels for a batch of boards, in which each board has one bit of every vector.

A cell is a whole vector, so a shift in any direction is only a load from another address. A vector of `lanes` bytes
holds `8 * lanes` boards. Board i has bit `i // lanes` of byte `i % lanes`.

    step(layout, now, spare, generations)       the cells change buffer in each generation
    pack(layout, states, scratch, buffer)       from one byte for each cell of each board, board after board
    unpack(layout, states, scratch, buffer)     back again

`scratch` has `lanes` bytes for each cell of a board, and `BLOCK` more.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from llvmlite import ir

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import Circuit, Node, Op, X, Y, Z
from lifeplus.compiler.llvm.builder import I8, I64, POINTER, Builder, OffsetValues, filled
from lifeplus.compiler.llvm.machine import NativeKernel
from lifeplus.compiler.llvm.rows import values_to_carry

BLOCK = 16
"""Bytes are transposed in squares of this side."""


class BatchLayout(NamedTuple):
    """The kernels' first argument, as 64-bit words. A place is the index of a vector in a plane of a buffer.

    The cells of a column lie side by side, so the stride along y is 1.
    """

    cells: int
    height: int
    x_stride: int
    z_stride: int
    plane_stride: int
    column_count: int
    ghost_count: int
    places: int
    """The address of each cell's place, in reading order."""
    columns: int
    """The address of the place at which each column starts."""
    ghosts: int
    """The address of pairs: the place of a ghost, and the place of the cell that it copies."""
    walls: int
    """The address of 8 bytes for each place. Byte `wall_number(...)` is 255 if that wall reflects births to there."""


def wall_number(axis: int, sign: int) -> int:
    return 2 * axis + (sign > 0)


def _read_layout(b: Builder) -> dict[str, ir.Value]:
    fields = {name: b.read(b.function.args[0], k) for k, name in enumerate(BatchLayout._fields)}
    return fields | {name: b.inttoptr(fields[name], POINTER) for name in ("places", "columns", "ghosts", "walls")}


def _planes(b: Builder, layout: dict[str, ir.Value], buffer: ir.Value, count: int, lanes: int) -> list[ir.Value]:
    return [b.element(buffer, b.mul(layout["plane_stride"], I64(plane * lanes)), I8) for plane in range(count)]


@lru_cache(maxsize=64)
def step_kernel(circuit: Circuit, lanes: int) -> NativeKernel:
    b = Builder(ir.Module(), "step", [POINTER, POINTER, POINTER, I64])
    layout, vector = _read_layout(b), ir.VectorType(I64, lanes // 8)
    _, first, second, generations = b.function.args
    with b.loop(I64(0), generations, carried=[first, second]) as generation:
        now, later = (_planes(b, layout, buffer, circuit.planes, lanes) for buffer in generation.carried)
        ghost_words = b.mul(layout["ghost_count"], I64(2))
        with b.if_then(b.icmp_signed(">", ghost_words, I64(0))), b.loop(I64(0), ghost_words, step=2) as pair:
            ghost, cell = (b.read(b.element(layout["ghosts"], pair.counter), k) for k in range(2))
            for plane in now:
                b.write(plane, ghost, b.read(plane, cell, vector), vector)
        with b.loop(I64(0), layout["column_count"]) as column:
            _step_column(b, layout, circuit, vector, (now, later), b.read(layout["columns"], column.counter))
        generation.carried.reverse()
    return NativeKernel(b.finished())


def _step_column(
    b: Builder,
    layout: dict[str, ir.Value],
    circuit: Circuit,
    vector: ir.VectorType,
    planes: tuple[list[ir.Value], list[ir.Value]],
    top: ir.Value,
) -> None:
    """Emit the loop down the column that starts at `top`. Values that are shared between rows stay in registers."""
    now, later = planes

    def load(place: ir.Value, node: Node, offset: Point) -> ir.Value:
        across = b.add(b.mul(layout["x_stride"], I64(offset[X])), b.mul(layout["z_stride"], I64(offset[Z])))
        place = b.add(b.add(place, across), I64(offset[Y]))
        if node.op is Op.STATE:
            return b.read(now[node.index], place, vector)
        wall = b.read(b.element(layout["walls"], place), wall_number(node.index, node.sign), I8)
        return b.spread(b.sext(wall, I64), vector.count)

    carried = [(node, (0, spot.rows, 0)) for node, spot in values_to_carry(circuit)]
    at_top = OffsetValues(b, vector, partial(load, top))
    with b.loop(top, b.add(top, layout["height"]), carried=[at_top[key] for key in carried]) as row:
        values = OffsetValues(b, vector, partial(load, row.counter))
        values.update(zip(carried, row.carried, strict=True))
        results = [values[node, (0, 0, 0)] for node in circuit.outputs]
        row.carried[:] = [values[node, (0, offset[Y] + 1, 0)] for node, offset in carried]
        for plane, result in zip(later, results, strict=True):
            b.write(plane, row.counter, result, vector)


@lru_cache(maxsize=16)
def pack_kernel(planes: int, lanes: int) -> NativeKernel:
    """For each plane, gather eight boards into each byte of the scratch memory, and then transpose those bytes."""
    b = Builder(ir.Module(), "pack", [POINTER] * 4)
    layout, (_, states, scratch, buffer) = _read_layout(b), b.function.args
    eighth, vector = b.mul(layout["cells"], I64(lanes)), ir.VectorType(I64, lanes // 8)
    low_bits = filled(vector, 0x0101010101010101)
    for digit, plane in enumerate(_planes(b, layout, buffer, planes, lanes)):
        with b.loop(I64(0), eighth, step=lanes) as turn:
            gathered = filled(vector, 0)
            for bit in range(8):
                start = b.element(states, b.add(turn.counter, b.mul(eighth, I64(bit))), I8)
                digits = b.and_(b.lshr(b.read(start, 0, vector), filled(vector, digit)), low_bits)
                gathered = b.or_(gathered, b.shl(digits, filled(vector, bit)))
            b.write(scratch, turn.counter, gathered, I8)
        with b.loop(I64(0), layout["cells"], step=BLOCK) as cell, b.loop(I64(0), I64(lanes), step=BLOCK) as lane:
            by_board, by_cell = _square(b, layout, scratch, plane, lanes, cell.counter, lane.counter)
            # The last cell's own bytes must be written after those of the cells that it stands for.
            for target, column in reversed([*zip(by_cell, _transposed(b, by_board), strict=True)]):
                b.write(target, 0, column, I8)
    return NativeKernel(b.finished())


@lru_cache(maxsize=16)
def unpack_kernel(planes: int, lanes: int) -> NativeKernel:
    b = Builder(ir.Module(), "unpack", [POINTER] * 4)
    layout, (_, states, scratch, buffer) = _read_layout(b), b.function.args
    eighth, vector = b.mul(layout["cells"], I64(lanes)), ir.VectorType(I64, lanes // 8)
    low_bits = filled(vector, 0x0101010101010101)
    last_cell = b.and_(b.sub(layout["cells"], I64(1)), I64(-BLOCK))
    for digit, plane in enumerate(_planes(b, layout, buffer, planes, lanes)):
        # The last square may spill over the start of the next board in the scratch memory, so it is written first.
        with b.loop(I64(0), layout["cells"], step=BLOCK) as back, b.loop(I64(0), I64(lanes), step=BLOCK) as lane:
            by_board, by_cell = _square(b, layout, scratch, plane, lanes, b.sub(last_cell, back.counter), lane.counter)
            for target, row in zip(by_board, _transposed(b, by_cell), strict=True):
                b.write(target, 0, row, I8)
        with b.loop(I64(0), I64(8)) as bit, b.loop(I64(0), eighth, step=lanes) as turn:
            gathered = b.read(b.element(scratch, turn.counter, I8), 0, vector)
            digits = b.shl(
                b.and_(b.lshr(gathered, b.spread(bit.counter, vector.count)), low_bits), filled(vector, digit)
            )
            start = b.element(states, b.add(turn.counter, b.mul(eighth, bit.counter)), I8)
            b.write(start, 0, b.or_(b.read(start, 0, vector), digits) if digit else digits)
    return NativeKernel(b.finished())


def _square(
    b: Builder,
    layout: dict[str, ir.Value],
    scratch: ir.Value,
    plane: ir.Value,
    lanes: int,
    cell: ir.Value,
    lane: ir.Value,
) -> tuple[list[ir.Value], list[ir.Value]]:
    """Return the addresses of a square's rows in the scratch memory, and of its columns in a plane.

    In a square that reaches past the board's last cell, that cell stands for all the later ones.
    """
    rows = [b.add(b.mul(b.add(lane, I64(k)), layout["cells"]), cell) for k in range(BLOCK)]
    last = b.sub(layout["cells"], I64(1))
    places = [b.read(layout["places"], b.least(b.add(cell, I64(k)), last)) for k in range(BLOCK)]
    columns = [b.add(b.mul(place, I64(lanes)), lane) for place in places]
    return [b.element(scratch, row, I8) for row in rows], [b.element(plane, column, I8) for column in columns]


def _transposed(b: Builder, sources: Sequence[ir.Value]) -> list[ir.Value]:
    """Load a square of bytes, and transpose it. Four rounds of interleaving row k with row k + 8 do that."""
    rows, half = [b.read(source, 0, I8, BLOCK) for source in sources], BLOCK // 2
    orders = [[start + k // 2 + k % 2 * BLOCK for k in range(BLOCK)] for start in (0, half)]
    for _ in range(half.bit_length()):
        rows = [b.lanes(order, rows[k], rows[k + half]) for k in range(half) for order in orders]
    return rows
