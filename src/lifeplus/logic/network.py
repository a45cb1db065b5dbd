"""A network of two-input AND and XOR nodes, which is simplified as it is built.

A literal is twice a node's number, plus one if it is negated. A node's operands come before it, and node 0 is false.
"""

from functools import cache
from typing import NamedTuple

Literal = int
FALSE, TRUE = 0, 1

_TABULATED = 12  # nodes that depend only on the first this many variables are compared by their truth tables
_ALL_ROWS = (1 << 2**_TABULATED) - 1
_CANCELLING_DEPTH = 3


class NetworkNode(NamedTuple):
    operator: str
    """`and`, `xor`, `variable` or `false`."""
    operands: tuple[Literal, ...] = ()


def negated(literal: Literal) -> Literal:
    return literal ^ 1


def number_of(literal: Literal) -> int:
    return literal >> 1


class Network:
    """Nodes are interned, so building the same expression twice gives the same literal."""

    def __init__(self) -> None:
        self.nodes = [NetworkNode("false")]
        self._variables = 0
        self._by_node: dict[NetworkNode, Literal] = {}
        self._tables = {FALSE: 0, TRUE: _ALL_ROWS}
        self._by_table = {0: FALSE, _ALL_ROWS: TRUE}

    def node(self, literal: Literal) -> NetworkNode:
        return self.nodes[number_of(literal)]

    def variable(self) -> Literal:
        table = _column(self._variables) if self._variables < _TABULATED else None
        self._variables += 1
        return self._added(NetworkNode("variable"), table)

    def both(self, a: Literal, b: Literal) -> Literal:
        a, b = sorted((a, b))
        if a in (FALSE, negated(b)):
            return FALSE
        return b if a in (TRUE, b) else self._interned(NetworkNode("and", (a, b)))

    def either(self, a: Literal, b: Literal) -> Literal:
        return negated(self.both(negated(a), negated(b)))

    def differ(self, a: Literal, b: Literal) -> Literal:
        """Return `a xor b`. Negations are moved to the result, so an XOR node's operands are never negated."""
        sign = (a ^ b) & 1
        a, b = sorted((a & ~1, b & ~1))
        rest = b if a == FALSE else self._without(b, a, _CANCELLING_DEPTH)
        return sign ^ (self._interned(NetworkNode("xor", (a, b))) if rest is None else rest)

    def _without(self, whole: Literal, term: Literal, depth: int) -> Literal | None:
        """Remove a term from a chain of XORs, or return None if it is not there.

        This lets `next q = q xor t` toggle on `t` itself.
        """
        if whole == term:
            return FALSE
        operator, operands = self.node(whole)
        if operator == "xor" and depth:
            for inner, other in operands, operands[::-1]:
                if (rest := self._without(inner, term, depth - 1)) is not None:
                    return self.differ(rest, other)
        return None

    def _interned(self, node: NetworkNode) -> Literal:
        if node not in self._by_node:
            a, b = map(self._tables.get, node.operands)
            table = None if a is None or b is None else a & b if node.operator == "and" else a ^ b
            known = None if table is None else self._by_table.get(table)
            self._by_node[node] = self._added(node, table) if known is None else known
        return self._by_node[node]

    def _added(self, node: NetworkNode, table: int | None) -> Literal:
        literal = 2 * len(self.nodes)
        self.nodes.append(node)
        if table is not None:
            for signed, rows in (literal, table), (negated(literal), table ^ _ALL_ROWS):
                self._tables[signed], self._by_table[rows] = rows, signed
        return literal


@cache
def _column(variable: int) -> int:
    """Return a variable's truth table, with a bit for each row."""
    return sum(1 << row for row in range(2**_TABULATED) if row >> variable & 1)
