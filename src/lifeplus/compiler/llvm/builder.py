"""Helpers that the LLVM back ends share, for loops, memory access and gates."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple

from llvmlite import ir

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import Circuit, Node, Op, reachable

I8, I32, I64, POINTER = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.PointerType()


class Turn(NamedTuple):
    """One iteration of a loop. The values that the body leaves in `carried` are passed to the next iteration."""

    counter: ir.Value
    carried: list[ir.Value]
    ends_if: list[ir.Value]
    """The body may add conditions, any of which makes this iteration the last."""


class Builder(ir.IRBuilder):  # type: ignore[misc]
    """Builds one function that returns nothing."""

    def __init__(self, module: ir.Module, name: str, parameters: Sequence[ir.Type]) -> None:
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), parameters), name)
        function.attributes.add("nounwind")
        super().__init__(function.append_basic_block())

    def finished(self) -> ir.Function:
        self.ret_void()
        return self.function

    @contextmanager
    def loop(self, start: ir.Value, stop: ir.Value, step: int = 1, carried: Sequence[ir.Value] = ()) -> Iterator[Turn]:
        """Emit a loop whose body runs at least once. Afterwards its `carried` holds the last iteration's values."""
        before, body, after = self.block, self.append_basic_block(), self.append_basic_block()
        self.branch(body)
        self.position_at_end(body)
        phis = [self.phi(value.type) for value in (start, *carried)]
        turn = Turn(phis[0], phis[1:], [])
        yield turn
        following = self.add(turn.counter, I64(step))
        for phi, first, later in zip(phis, (start, *carried), (following, *turn.carried), strict=True):
            phi.add_incoming(first, before)
            phi.add_incoming(later, self.block)
        goes_on = reduce(self.and_, map(self.not_, turn.ends_if), self.icmp_signed("<", following, stop))
        self.cbranch(goes_on, body, after)
        self.position_at_end(after)

    def element(self, array: ir.Value, index: ir.Value | int, kind: ir.Type = I64) -> ir.Value:
        return self.gep(array, [I64(index) if isinstance(index, int) else index], source_etype=kind)

    def read(self, array: ir.Value, index: ir.Value | int, kind: ir.Type = I64, lanes: int = 0) -> ir.Value:
        """Load one element, or a vector of `lanes` elements that starts at `index`."""
        whole = ir.VectorType(kind, lanes) if lanes else kind
        return self.load(self.element(array, index, kind), typ=whole, align=1)

    def write(self, array: ir.Value, index: ir.Value | int, value: ir.Value, kind: ir.Type = I64) -> None:
        self.store(value, self.element(array, index, kind), align=1)

    def prefetch(self, address: ir.Value) -> None:
        """Start bringing an address into the cache."""
        kind = ir.FunctionType(ir.VoidType(), [POINTER, I32, I32, I32])
        # The three flags ask for a read, into every level of the cache, of data and not of code.
        self.call(self.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), [address, I32(0), I32(3), I32(1)])

    def lanes(self, order: Sequence[int], first: ir.Value, second: ir.Value | None = None) -> ir.Value:
        """Shuffle lanes into a new vector. `order` indexes the lanes of `first`, followed by those of `second`."""
        mask = ir.Constant(ir.VectorType(I32, len(order)), [I32(lane) for lane in order])
        return self.shuffle_vector(first, first if second is None else second, mask)

    def concatenated(self, vectors: Sequence[ir.Value]) -> ir.Value:
        """Join vectors of equal length into one. The number of vectors must be a power of two."""
        if len(vectors) == 1:
            return vectors[0]
        first, second = self.concatenated(vectors[: len(vectors) // 2]), self.concatenated(vectors[len(vectors) // 2 :])
        return self.lanes(range(2 * first.type.count), first, second)

    def spread(self, value: ir.Value, lanes: int) -> ir.Value:
        """Return a vector that has `value` in every lane."""
        single = self.insert_element(ir.Constant(ir.VectorType(value.type, 1), None), value, I32(0))
        return self.lanes([0] * lanes, single)

    def lanes_set(self, vector: ir.Value) -> ir.Value:
        """Return a word whose bit k is set if lane k of the vector is not 0."""
        flags = self.icmp_unsigned("!=", vector, filled(vector.type, 0))
        return self.zext(self.bitcast(flags, ir.IntType(vector.type.count)), I64)

    def least(self, one: ir.Value, other: ir.Value) -> ir.Value:
        return self.select(self.icmp_signed("<", one, other), one, other)

    def greatest(self, one: ir.Value, other: ir.Value) -> ir.Value:
        return self.select(self.icmp_signed(">", one, other), one, other)

    def gate(self, op: Op, operands: Sequence[ir.Value]) -> ir.Value:
        return {Op.AND: self.and_, Op.OR: self.or_, Op.XOR: self.xor, Op.NOT: self.not_}[op](*operands)

    def outputs(
        self,
        circuit: Circuit,
        vector: ir.VectorType,
        plane_at: Callable[[int, int], ir.Value],
        shifted: Callable[[ir.Value, Node], ir.Value],
        layer_axis: int | None = None,
    ) -> list[ir.Value]:
        """Emit a circuit without walls, for one vector of cells.

        `plane_at(plane, layer)` gives the cells of a plane, and `shifted(operand, node)` emits a shift node. A shift
        along `layer_axis` emits nothing. Its operand is computed for the layer beside this one, which is layer -1 or 1.
        """

        def layers_moved(node: Node) -> int:
            return node.sign if node.op is Op.SHIFT and node.index == layer_axis else 0

        nodes, wanted = reachable(circuit.outputs), defaultdict(set, {node: {0} for node in circuit.outputs})
        for node in reversed(nodes):
            for operand in node.operands:
                wanted[operand] |= {layer + layers_moved(node) for layer in wanted[node]}
        values: dict[tuple[Node, int], ir.Value] = {}
        for node, layer in [(one, layer) for one in nodes for layer in sorted(wanted[one])]:
            operands = [values[operand, layer + layers_moved(node)] for operand in node.operands]
            match node.op:
                case Op.FALSE:
                    values[node, layer] = filled(vector, 0)
                case Op.STATE:
                    values[node, layer] = plane_at(node.index, layer)
                case Op.SHIFT:
                    values[node, layer] = operands[0] if layers_moved(node) else shifted(operands[0], node)
                case _:
                    values[node, layer] = self.gate(node.op, operands)
        return [values[node, 0] for node in circuit.outputs]

    def bits_shifted(self, value: ir.Value, sign: int, distance: int) -> ir.Value:
        """Shift each lane, so that every bit takes the value of the bit `distance` away in direction `sign`."""
        return (self.shl if sign < 0 else self.lshr)(value, filled(value.type, distance))


class OffsetValues(dict[tuple[Node, Point], ir.Value]):
    """The value of a node at an offset (x, y, z), which is emitted when it is first asked for.

    Shifts are pushed down to the states and walls, and `load(node, offset)` emits those.
    """

    def __init__(self, b: Builder, vector: ir.VectorType, load: Callable[[Node, Point], ir.Value]) -> None:
        self._b, self._vector, self._load = b, vector, load

    def __missing__(self, key: tuple[Node, Point]) -> ir.Value:
        node, offset = key
        match node.op:
            case Op.FALSE:
                value = filled(self._vector, 0)
            case Op.STATE | Op.WALL:
                value = self._load(node, offset)
            case Op.SHIFT:
                moved = tuple(along + node.sign * (axis == node.index) for axis, along in enumerate(offset))
                value = self[node.operands[0], moved]
            case _:
                value = self._b.gate(node.op, [self[operand, offset] for operand in node.operands])
        self[key] = value
        return value


def filled(vector: ir.VectorType, value: int) -> ir.Constant:
    return ir.Constant(vector, [vector.element(value)] * vector.count)
