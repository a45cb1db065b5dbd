"""A circuit as gates of three inputs and any truth table, such as a GPU's `lop3`.

A cut of a node is a set of at most three nodes that decide it. Each gate that is needed takes one cut as its inputs,
and the gates between them vanish. Cuts never reach through a shift.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product
from typing import NamedTuple

from lifeplus.compiler.circuit import GATES, Node, Op, reachable, shifted

Cut = frozenset[Node]

_COLUMNS = (0xF0, 0xCC, 0xAA)
_PASSES = 3


class Lookup(NamedTuple):
    """One gate of up to three inputs."""

    inputs: tuple[Node, ...]
    table: int
    """Bit 4a + 2b + c is the result for inputs a, b and c. With fewer inputs, the last digits make no difference."""


def lookups_for(roots: Iterable[Node]) -> dict[Node, Lookup]:
    """Return the gates that compute the roots. A needed node that has no entry is a state, a wall or a shift."""
    roots = list(roots)
    cover = _Cover(reachable(roots))
    cover.take(roots)
    for _ in range(_PASSES):
        cover.improve()
    return {node: _lookup(node, cut) for node, cut in cover.chosen.items() if cover.users[node]}


def lookup_count(roots: Iterable[Node]) -> int:
    return len(lookups_for(roots))


def _unnegated(node: Node) -> tuple[Node, bool]:
    """Remove the negations at the top of a node and under its shifts. Return the result, and whether it is inverted."""
    if node.op not in (Op.NOT, Op.SHIFT):
        return node, False
    plain, opposite = _unnegated(node.operands[0])
    return (plain, not opposite) if node.op is Op.NOT else (shifted(plain, node.index, node.sign), opposite)


class _Cover:
    """A choice of one cut for each gate.

    `cuts` lists the possible cuts of each gate, and `chosen` has one of them. `users[node]` counts the roots and the
    needed nodes that take the node as an input. A node is needed exactly when it has a user.
    """

    def __init__(self, nodes: list[Node]) -> None:
        self.cuts: dict[Node, list[Cut]] = {}
        self.chosen: dict[Node, Cut] = {}
        self.users: Counter[Node] = Counter()
        sharers = Counter(_unnegated(operand)[0] for node in nodes for operand in node.operands if node.op in GATES)
        share: dict[Node, float] = {}  # the cost of a node and of the gates beneath it, divided among its users

        def cost(cut: Cut) -> float:
            return sum(share.get(node, 0) for node in cut)

        for node in nodes:
            if cuts := self._cuts_of(node):
                self.cuts[node], self.chosen[node] = cuts, min(cuts, key=cost)
                share[node] = (1 + cost(self.chosen[node])) / max(sharers[node], 1)

    def _cuts_of(self, node: Node) -> list[Cut]:
        plain, opposite = _unnegated(node)
        if opposite:
            return self.cuts.get(plain, [Cut([plain])])
        if node.op not in GATES:
            return [Cut()] if node.op is Op.FALSE else []
        sides = [[Cut([side]), *self.cuts.get(side, ())] for side, _ in map(_unnegated, node.operands)]
        return list(dict.fromkeys(a | b for a, b in product(*sides) if len(a | b) <= len(_COLUMNS)))

    def take(self, nodes: Iterable[Node], change: int = 1) -> int:
        """Add a user to each node, or remove one if `change` is -1. Return how many gates become used or unused."""
        gates, pending = 0, list(nodes)
        while pending:
            node = pending.pop()
            self.users[node] += change
            if self.users[node] == max(change, 0):
                gates += node in self.chosen
                pending += self.chosen.get(node, node.operands)
        return gates

    def improve(self) -> None:
        """Give each needed gate the cut that adds the fewest gates to those needed anyway."""
        for node, cuts in self.cuts.items():
            if self.users[node]:
                self.take(self.chosen[node], -1)
                self.chosen[node] = min(cuts, key=lambda cut: (self.take(cut), self.take(cut, -1)))
                self.take(self.chosen[node])


def _lookup(node: Node, cut: Cut) -> Lookup:
    inputs = tuple(sorted(cut, key=lambda node: node.serial))
    return Lookup(inputs, _table(node, dict(zip(inputs, _COLUMNS, strict=False))) & 0xFF)


def _table(node: Node, columns: Mapping[Node, int]) -> int:
    plain, opposite = _unnegated(node)
    if plain in columns or plain.op is Op.FALSE:
        table = columns.get(plain, 0)
    else:
        table = GATES[plain.op](*(_table(operand, columns) for operand in plain.operands))
    return ~table if opposite else table
