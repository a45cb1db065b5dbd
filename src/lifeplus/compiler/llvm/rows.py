"""The kernel for a whole board or volume, held as rows of bits.

    sweep(layout, buffer_0, buffer_1, tasks, count, repeats)

runs `count` tasks in order, and repeats that `repeats` times. A task is three words (source, first, stop). It reads
buffer number `source`, and writes the next generation of the layers from `first` up to `stop` to the other buffer. A
layer is a row in 2D, and a sheet in 3D.

Each row has a ghost cell at either end, at bits -1 and `width`, which the kernel keeps up to date. Neighbouring rows
and sheets are found through tables of offsets, so the same code serves edges that wrap and edges that absorb.
"""

from functools import lru_cache
from typing import NamedTuple

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit, Node, Op, X, Y, Z, reachable
from lifeplus.compiler.llvm.builder import I64, POINTER, Builder, filled
from lifeplus.compiler.llvm.machine import NativeKernel

_ROWS_PER_TURN = 4
_MOST_GATES_TO_GROUP = 40


class RowLayout(NamedTuple):
    """The kernel's first argument, as 64-bit words. Offsets and strides are in words."""

    width: int
    height: int
    depth: int
    plane_stride: int
    row_stride: int
    wraps_in_x: int
    row_offsets: int
    """The address of entry 0 of a table that runs from y = -1 to y = height."""
    sheet_offsets: int
    """The address of entry 0 of a table that runs from z = -1 to z = depth."""
    west_mask: int
    """The address of a row in which only cell 1 is set."""
    east_mask: int
    """The address of a row in which only cell width - 2 is set."""


_ADDRESSES = "row_offsets", "sheet_offsets", "west_mask", "east_mask"


@lru_cache(maxsize=64)
def row_kernel(inner: Circuit, rim: Circuit, lanes: int, slices: int) -> NativeKernel:
    """Compile the kernel. `rim` steps the rows and sheets to which births bounce from the walls of y and z.

    `inner` steps all the others. A vector holds `lanes` words from each of `slices` rows, so that narrow rows can still
    fill it.
    """
    module = ir.Module()
    inner_walk = _Walk(module, "inner", inner, lanes, slices).function
    rim_walk = _Walk(module, "rim", rim, lanes, 1).function if rim != inner else None
    b = Builder(module, "sweep", [POINTER, POINTER, POINTER, POINTER, I64, I64])
    address, buffer_0, buffer_1, tasks, count, repeats = b.function.args
    layout = _read_layout(b, address)
    with b.loop(I64(0), repeats), b.loop(I64(0), b.mul(count, I64(3)), step=3) as task:
        which, first, stop = (b.read(b.element(tasks, task.counter), field) for field in range(3))
        from_1 = b.icmp_signed("!=", which, I64(0))
        source, target = b.select(from_1, buffer_1, buffer_0), b.select(from_1, buffer_0, buffer_1)
        if inner.dimensions == 2:
            sheets, rows = (I64(0), I64(1)), (first, stop)
        else:
            sheets, rows = (first, stop), (I64(0), layout["height"])
        with b.loop(*sheets) as sheet:
            place = [address, source, target, sheet.counter]
            b.call(inner_walk, [*place, *rows])
            if rim_walk:
                _redo_rim(b, layout, rim_walk, place, rows, rim)
            _update_ghosts(b, layout, target, sheet.counter, rows, inner.planes)
    return NativeKernel(b.finished())


def _read_layout(b: Builder, address: ir.Value) -> dict[str, ir.Value]:
    fields = {name: b.read(address, k) for k, name in enumerate(RowLayout._fields)}
    return fields | {name: b.inttoptr(fields[name], POINTER) for name in _ADDRESSES}


def _bounce_target(b: Builder, layout: dict[str, ir.Value], axis: int, sign: int) -> ir.Value:
    return I64(1) if sign < 0 else b.sub(layout["height" if axis == Y else "depth"], I64(2))


def _redo_rim(
    b: Builder,
    layout: dict[str, ir.Value],
    walk: ir.Function,
    place: list[ir.Value],
    rows: tuple[ir.Value, ir.Value],
    rim: Circuit,
) -> None:
    """Step again, with the `rim` circuit, the rows and sheets to which births bounce."""
    for node in reachable(rim.outputs):
        if node.op is Op.WALL and node.index != X:
            target = _bounce_target(b, layout, node.index, node.sign)
            if node.index == Z:
                wanted, part = b.icmp_signed("==", place[-1], target), rows
            else:
                wanted = b.and_(b.icmp_signed("<=", rows[0], target), b.icmp_signed("<", target, rows[1]))
                part = target, b.add(target, I64(1))
            with b.if_then(wanted):
                b.call(walk, [*place, *part])


def _update_ghosts(
    b: Builder, layout: dict[str, ir.Value], buffer: ir.Value, z: ir.Value, rows: tuple[ir.Value, ir.Value], planes: int
) -> None:
    """Copy each end of some rows to the ghost at the other end if x wraps, and otherwise clear the ghosts."""
    width, wraps, stride = layout["width"], layout["wraps_in_x"], layout["row_stride"]
    last = b.sub(width, I64(1))
    last_word, last_to_top = b.lshr(last, I64(6)), b.and_(b.not_(last), I64(63))
    ghost_word, ghost_bit = b.lshr(width, I64(6)), b.shl(I64(1), b.and_(width, I64(63)))
    real_bits, wrapped_ghost, wrapped = b.sub(ghost_bit, I64(1)), b.mul(ghost_bit, wraps), b.neg(wraps)
    sheet = b.element(buffer, b.read(layout["sheet_offsets"], z))
    with b.loop(*rows) as turn:
        for plane in range(planes):
            row = b.element(sheet, b.add(b.mul(turn.counter, stride), b.mul(layout["plane_stride"], I64(plane))))
            east = b.mul(b.and_(b.read(row, 0), I64(1)), wrapped_ghost)
            b.write(row, -1, b.and_(b.shl(b.read(row, last_word), last_to_top), wrapped))
            b.write(row, ghost_word, b.or_(b.and_(b.read(row, ghost_word), real_bits), east))


class _Spot(NamedTuple):
    """The position at which a node's value is needed, in words, rows and sheets from the vector being written."""

    words: int = 0
    rows: int = 0
    sheets: int = 0


class _Walk:
    """Emits `walk(layout, source, target, z, first, stop)`, which steps some rows of one sheet.

    The function goes down one column of vectors at a time. The values that it computes for the row below stay in
    registers, and are used again for the middle row and then for the row above.

    The rows are divided into slices of equal length, which are stepped side by side. A circuit with walls in y must
    have only one slice.
    """

    def __init__(self, module: ir.Module, name: str, circuit: Circuit, lanes: int, slices: int) -> None:
        b = self.b = Builder(module, name, [POINTER, POINTER, POINTER, I64, I64, I64])
        address, source, target, self.z, first, stop = b.function.args
        self.lanes, self.vector, self.layout = lanes, ir.VectorType(I64, lanes * slices), _read_layout(b, address)
        self.known: dict[tuple[Node, _Spot], ir.Value] = {}
        """The values that the current iteration has computed or was passed."""
        self.row_offsets: dict[int, list[ir.Value]] = {}
        stop, leads = _slices(b, first, stop, slices)
        self.row_tables = [b.element(self.layout["row_offsets"], lead) for lead in leads]
        sheets = {dz: b.read(self.layout["sheet_offsets"], b.add(self.z, I64(dz))) for dz in (-1, 0, 1)}
        planes = [b.mul(self.layout["plane_stride"], I64(plane)) for plane in range(circuit.planes)]
        self.outputs, self.carried = circuit.outputs, values_to_carry(circuit)
        # Unrolling saves moves of the carried values between registers, which matters when the loop is short.
        group = _ROWS_PER_TURN if circuit.gates <= _MOST_GATES_TO_GROUP else 1

        with b.loop(I64(0), b.lshr(b.add(self.layout["width"], I64(63)), I64(6)), step=lanes) as column:
            self.word = column.counter
            self.tops = {
                (plane, dz): b.element(source, b.add(b.add(sheet, offset), self.word))
                for plane, offset in enumerate(planes)
                for dz, sheet in sheets.items()
            }
            self.targets = [b.element(target, b.add(b.add(sheets[0], offset), self.word)) for offset in planes]
            rest = b.sub(stop, b.urem(b.sub(stop, first), I64(group)))
            self._descend(first, rest, group)
            if group > 1:
                self._descend(rest, stop, 1)
        self.function = b.finished()

    def _descend(self, first: ir.Value, stop: ir.Value, group: int) -> None:
        """Emit the loop down the current column, which steps `group` rows in each iteration."""
        b = self.b
        with b.if_then(b.icmp_signed("<", first, stop)):
            self.y, self.known = first, {}
            with b.loop(first, stop, group, carried=[self.value(node, spot) for node, spot in self.carried]) as turn:
                self.y, self.known = turn.counter, dict(zip(self.carried, turn.carried, strict=True))
                self.row_offsets = {}
                for row in range(group):
                    results = [self.value(node, _Spot(rows=row)) for node in self.outputs]
                    for top, result in zip(self.targets, results, strict=True):
                        for k, offset in enumerate(self._row_offsets(row)):
                            b.write(top, offset, b.lanes(range(k * self.lanes, (k + 1) * self.lanes), result))
                turn.carried[:] = [self.value(node, _Spot(rows=spot.rows + group)) for node, spot in self.carried]
        self.row_offsets = {}

    def _row_offsets(self, rows: int) -> list[ir.Value]:
        if rows not in self.row_offsets:
            self.row_offsets[rows] = [self.b.read(self.b.element(table, self.y), rows) for table in self.row_tables]
        return self.row_offsets[rows]

    def value(self, node: Node, spot: _Spot) -> ir.Value:
        if (node, spot) not in self.known:
            self.known[node, spot] = self._computed(node, spot)
        return self.known[node, spot]

    def _computed(self, node: Node, spot: _Spot) -> ir.Value:
        b, lanes = self.b, self.lanes
        match node.op:
            case Op.FALSE:
                return filled(self.vector, 0)
            case Op.STATE:
                top = b.element(self.tops[node.index, spot.sheets], spot.words)
                return b.concatenated([b.read(top, offset, lanes=lanes) for offset in self._row_offsets(spot.rows)])
            case Op.WALL if node.index == X:
                mask = b.read(self.layout["west_mask" if node.sign < 0 else "east_mask"], self.word, lanes=lanes)
                return b.concatenated([mask] * len(self.row_tables))
            case Op.WALL:
                here = b.add(self.y, I64(spot.rows)) if node.index == Y else self.z
                hit = b.icmp_signed("==", here, _bounce_target(b, self.layout, node.index, node.sign))
                return b.spread(b.sext(hit, I64), lanes)
            case Op.SHIFT if node.index == X:
                own = self.value(node.operands[0], spot)
                beside = self.value(node.operands[0], spot._replace(words=spot.words + node.sign))
                return b.or_(b.bits_shifted(own, node.sign, 1), b.bits_shifted(beside, -node.sign, 63))
            case Op.SHIFT:
                rows, sheets = (node.sign * (node.index == axis) for axis in (Y, Z))
                return self.value(node.operands[0], _Spot(spot.words, spot.rows + rows, spot.sheets + sheets))
        return b.gate(node.op, [self.value(operand, spot) for operand in node.operands])


def _slices(b: Builder, first: ir.Value, stop: ir.Value, count: int) -> tuple[ir.Value, list[ir.Value]]:
    """Return the row at which the first slice stops, and how many rows each slice is ahead of the first.

    If the rows do not divide evenly, the last slices overlap, and write the same words twice.
    """
    rows = b.sub(stop, first)
    length = b.udiv(b.add(rows, I64(count - 1)), I64(count))
    leads, most = [b.mul(length, I64(k)) for k in range(count)], b.sub(rows, length)
    return b.add(first, length), [b.select(b.icmp_unsigned("<", lead, most), lead, most) for lead in leads]


def values_to_carry(circuit: Circuit) -> list[tuple[Node, _Spot]]:
    """Return the values for the middle row and the row above that the previous iteration has already computed."""
    shifts = [node for node in reachable(circuit.outputs) if node.op is Op.SHIFT and node.index == Y]
    above = {node.operands[0] for node in shifts if node.sign < 0}
    at_hand = set(_in_same_row({node.operands[0] for node in shifts}, set()))
    middle = {node for node in _in_same_row({*circuit.outputs, *above}, at_hand) if node in at_hand}
    # Loading a word again is cheaper than keeping it in a register.
    wanted = [(node, _Spot(rows=rows)) for rows, nodes in ((-1, above), (0, middle)) for node in nodes if node.operands]
    return sorted(wanted, key=lambda pair: (pair[0].serial, pair[1]))


def _in_same_row(roots: set[Node], stop_at: set[Node]) -> list[Node]:
    """Return the nodes that the roots need at their own position. The search ends at shifts and at `stop_at`."""
    return reachable(roots, lambda node: node.op is Op.SHIFT or node in stop_at)
