"""Circuits that count cells and compare binary numbers."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import FALSE, TRUE, Node, all_of, any_of
from lifeplus.compiler.minimise import minimised


class BitCounter(NamedTuple):
    """A count at every cell, in which each set node of `columns[k]` adds 2^k.

    A column may hold several nodes. Where `overflow` is set, the count is too large for the columns.
    """

    columns: tuple[tuple[Node, ...], ...]
    overflow: Node
    most: int
    """The count is never more than this."""

    @classmethod
    def of(cls, nodes: Iterable[Node], digits: int) -> "BitCounter":
        """Count how many of the nodes are set."""
        return _merged([cls(((node,), *[()] * (digits - 1)), FALSE, 1) for node in nodes])

    @classmethod
    def around(cls, node: Node, offsets: Iterable[Point], digits: int) -> "BitCounter":
        """Count the offsets at which the node is set. The sum runs along x, z and y, so that rows are shared.

        The middle part comes last each time, so that a row's sum without its centre is reused in the whole row's sum.
        """
        sums = {(offset[1], *offset[2:], offset[0]): cls.of([node.at(offset)], digits) for offset in offsets}
        while () not in sums:
            keys = sorted(sums, key=lambda key: (key[:-1], key[-1] == 0, key[-1]))
            lines = groupby(keys, lambda key: key[:-1])
            sums = {rest: _merged([sums[key].tight() for key in line]) for rest, line in lines}
        return sums[()]

    def tight(self) -> "BitCounter":
        """Return the same count as a binary number, with at most one node in each column."""
        return _carried(self, most_left=1)

    @property
    def digits(self) -> list[Node]:
        """The count in binary, least digit first, provided that it does not overflow."""
        return [column[0] if column else FALSE for column in self.tight().columns]

    def satisfies(self, test: Callable[[int, Sequence[int]], bool | None], *others: Node) -> Node:
        """Return a node that computes `test(count, values of others)`.

        The test must give the same answer for all counts that overflow. It returns None for a case that cannot occur.
        """
        terms = [(node, 1 << k) for k, column in enumerate(self.columns) for node in column]
        terms += [] if self.overflow is FALSE else [(self.overflow, 1 << len(self.columns))]

        def wanted(values: Sequence[int]) -> bool | None:
            count = sum(weight for (_, weight), value in zip(terms, values, strict=False) if value)
            return test(count, values[len(terms) :]) if count <= self.most else None

        return minimised([*(node for node, _ in terms), *others], wanted)


def _merged(parts: Sequence[BitCounter]) -> BitCounter:
    columns = tuple(sum(stack, ()) for stack in zip(*(part.columns for part in parts), strict=True))
    whole = BitCounter(columns, any_of(part.overflow for part in parts), sum(part.most for part in parts))
    return _carried(whole, most_left=2)


def _carried(counter: BitCounter, most_left: int) -> BitCounter:
    """Apply adders until no column has more than `most_left` nodes."""
    columns: list[tuple[Node, ...]] = []
    carries: list[Node] = []
    for k, column in enumerate(counter.columns):
        pending, carries = [*column, *carries], []
        while len(pending) > most_left:
            a, b, c, *rest = *pending, FALSE
            pending = [a ^ b ^ c, *rest[:-1]]
            if 2 << k <= counter.most:
                carries.append(a & b | (a ^ b) & c)
        columns.append(tuple(pending))
    return BitCounter(tuple(columns), any_of([counter.overflow, *carries]), counter.most)


def greater(a: Sequence[Node], b: Sequence[Node]) -> Node:
    """Return whether `a` is greater than `b`. Both are binary numbers with the least digit first."""
    is_greater = FALSE
    for p, q in zip_longest(a, b, fillvalue=FALSE):
        is_greater = p & ~q | (p | ~q) & is_greater
    return is_greater


def equal(a: Sequence[Node], b: Sequence[Node]) -> Node:
    return all_of(~(p ^ q) for p, q in zip_longest(a, b, fillvalue=FALSE))


def constant(value: int) -> list[Node]:
    return [TRUE if value >> k & 1 else FALSE for k in range(value.bit_length())]
