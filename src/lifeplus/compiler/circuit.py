"""Boolean circuits over bit planes. A node stands for one bit at every cell.

Nodes are interned, so equal expressions are the same object and shared work is done once.

Shifts are nested in the order y(z(x(node))). A gate whose two operands have the same y or z shift is rewritten as a
shift of the gate. A sum over a neighbourhood therefore becomes a sum of row sums, and each row sum is shared by the
cells above and below it. No rule has to arrange that sharing.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property, reduce
from itertools import count
from operator import and_, or_, xor
from threading import Lock
from weakref import WeakValueDictionary

from lifeplus.base.box import Point

X, Y, Z = range(3)


class Op(IntEnum):  # a plain Enum is slow to hash
    FALSE = auto()
    STATE = auto()
    """Binary digit `index` of the cell's state."""
    WALL = auto()
    """Whether a birth beyond the wall on side `sign` of axis `index` bounces to this cell. It is never shifted."""
    SHIFT = auto()
    """The operand at the next cell in direction `sign` along axis `index`."""
    NOT = auto()
    AND = auto()
    OR = auto()
    XOR = auto()


GATES: dict[Op, Callable[[int, int], int]] = {Op.AND: and_, Op.OR: or_, Op.XOR: xor}
"""The function that applies each gate to the bits of two ints."""


@dataclass(frozen=True, eq=False, slots=True, weakref_slot=True)
class Node:
    """An input, a shift or a gate. `Op` says what `index` and `sign` mean for each kind of node."""

    op: Op
    operands: tuple["Node", ...]
    index: int
    sign: int
    serial: int
    """The order of creation. It is greater than the serial of every operand."""

    def at(self, offset: Point) -> "Node":
        """Return this node's value at the cell `offset` away. The node must contain no shift and no wall."""
        node = self
        for axis in X, Z, Y:
            if axis < len(offset) and offset[axis]:
                node = shifted(node, axis, offset[axis])
        return node

    def __invert__(self) -> "Node":
        if self.op is Op.NOT:
            return self.operands[0]
        if self.op is Op.SHIFT and self.index != X:
            return shifted(~self.operands[0], self.index, self.sign)
        return _node(Op.NOT, self)

    def __and__(self, other: "Node") -> "Node":
        if self is FALSE or other is TRUE or self is other:
            return self
        return other if other is FALSE or self is TRUE else _gate(Op.AND, self, other)

    def __or__(self, other: "Node") -> "Node":
        if self is TRUE or other is FALSE or self is other:
            return self
        return other if other is TRUE or self is FALSE else _gate(Op.OR, self, other)

    def __xor__(self, other: "Node") -> "Node":
        for constant, rest in (self, other), (other, self):
            if constant in (FALSE, TRUE):
                return rest if constant is FALSE else ~rest
        return FALSE if self is other else _gate(Op.XOR, self, other)


# The references are weak, because minimising a rule makes hundreds of nodes that are then discarded.
_interned: WeakValueDictionary[tuple[Op, tuple[Node, ...], int, int], Node] = WeakValueDictionary()
_interning = Lock()
_serials = count()


def _node(op: Op, *operands: Node, index: int = 0, sign: int = 0) -> Node:
    key = op, operands, index, sign
    if node := _interned.get(key):
        return node
    with _interning:
        return _interned.setdefault(key, Node(*key, next(_serials)))


def shifted(node: Node, axis: int, sign: int) -> Node:
    return node if node in (FALSE, TRUE) else _node(Op.SHIFT, node, index=axis, sign=sign)


def _gate(op: Op, a: Node, b: Node) -> Node:
    if a.op is b.op is Op.SHIFT and (a.index, a.sign) == (b.index, b.sign) and a.index != X:
        return shifted(_gate(op, a.operands[0], b.operands[0]), a.index, a.sign)
    return _node(op, a, b) if a.serial < b.serial else _node(op, b, a)


FALSE = _node(Op.FALSE)
TRUE = _node(Op.NOT, FALSE)


def state(plane: int) -> Node:
    return _node(Op.STATE, index=plane)


def wall(axis: int, sign: int) -> Node:
    return _node(Op.WALL, index=axis, sign=sign)


def any_of(nodes: Iterable[Node]) -> Node:
    return reduce(or_, nodes, FALSE)


def all_of(nodes: Iterable[Node]) -> Node:
    return reduce(and_, nodes, TRUE)


def choose(condition: Node, if_true: Node, if_false: Node) -> Node:
    return if_true if if_true is if_false else condition & if_true | ~condition & if_false


def reachable(roots: Iterable[Node], stops_at: Callable[[Node], bool] | None = None) -> list[Node]:
    """Return the roots and every node that they depend on, with each node after its operands.

    The search does not go on to the operands of a node for which `stops_at` is true.
    """
    seen: set[Node] = set()
    pending = list(roots)
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            pending += () if stops_at and stops_at(node) else node.operands
    return sorted(seen, key=lambda node: node.serial)


Cost = Callable[[Sequence[Node]], int]
"""A function that estimates how much a back end would pay to compute some outputs."""


def gate_count(roots: Iterable[Node]) -> int:
    """Count the gates that the roots need. Negations are free, because processors have an and-not instruction."""
    return sum(node.op in GATES for node in reachable(roots))


@dataclass(frozen=True)
class Circuit:
    """One generation of a rule: `outputs[p]` is binary digit p of a cell's next state.

    A circuit reads only the cell and those that touch it, and it keeps empty space empty.
    """

    outputs: tuple[Node, ...]
    dimensions: int

    @property
    def planes(self) -> int:
        return len(self.outputs)

    @cached_property
    def gates(self) -> int:
        return gate_count(self.outputs)
