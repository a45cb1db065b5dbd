"""Finding a small circuit for a function of a few inputs, when some combinations of the inputs cannot occur.

A set of input combinations is an int: bit i stands for the combination in which input k is digit k of i.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from lifeplus.compiler.circuit import FALSE, GATES, TRUE, Node, choose

_MOST_INPUTS_TO_SEARCH = 5  # with more, only the most promising way to split is followed


def minimised(inputs: Sequence[Node], wanted: Callable[[Sequence[int]], bool | None]) -> Node:
    """Return a node that computes `wanted(values of the inputs)`, which is None where either result will do."""
    results = [wanted(values[::-1]) for values in product((0, 1), repeat=len(inputs))]
    on, off = (sum(1 << i for i, result in enumerate(results) if result is value) for value in (True, False))
    return _Search(inputs).best(on, off)


class _Term(NamedTuple):
    """An input, or one gate on two inputs, and the combinations for which it is true."""

    node: Node
    true_for: int
    gates: int


class _Search:
    """A memoised search for the circuit with the fewest gates.

    `on` is the set of combinations that must give true, and `off` is the set that must give false.
    """

    def __init__(self, inputs: Sequence[Node]) -> None:
        self.inputs = inputs
        size = 1 << len(inputs)
        self.columns = [sum(1 << i for i in range(size) if i >> k & 1) for k in range(len(inputs))]
        """For each input, the set of combinations in which it is 1."""
        self.found: dict[tuple[int, int], Node] = {}
        """The best circuit for each pair (on, off) that has been searched."""
        self.gates_under: dict[Node, frozenset[Node]] = dict.fromkeys(inputs, frozenset())
        self.terms: dict[tuple[int, ...], list[_Term]] = {}
        """For each input and each pair of inputs, the terms that use just those."""
        for k, (node, column) in enumerate(zip(inputs, self.columns, strict=True)):
            self.terms[k,] = [_Term(node, column, 0), _Term(~node, ~column, 0)]
        for j, k in combinations(range(len(inputs)), 2):
            pairs = list(product(self.terms[j,], self.terms[k,]))
            self.terms[j, k] = [
                *(_Term(a.node ^ b.node, a.true_for ^ b.true_for, 1) for a, b in pairs[:2]),
                *(_Term(a.node & b.node, a.true_for & b.true_for, 1) for a, b in pairs),
                *(_Term(a.node | b.node, a.true_for | b.true_for, 1) for a, b in pairs),
            ]

    def best(self, on: int, off: int) -> Node:
        if not on or not off:
            return TRUE if on else FALSE
        if (asked := (on, off)) not in self.found:
            on, off, needed = self._without_needless_inputs(on, off)
            if (on, off) not in self.found:
                candidates = list(self._peeled(on, off, needed))
                if not candidates or len(needed) < _MOST_INPUTS_TO_SEARCH:
                    candidates += self._split(on, off, needed)
                self.found[on, off] = min(candidates, key=lambda node: len(self._gates(node)))
            self.found[asked] = self.found[on, off]
        return self.found[asked]

    def _gates(self, node: Node) -> frozenset[Node]:
        """Return the gates that lie between the inputs and the node."""
        if (gates := self.gates_under.get(node)) is None:
            own = frozenset([node] if node.op in GATES else [])
            gates = self.gates_under[node] = own.union(*map(self._gates, node.operands))
        return gates

    def _given(self, cases: int, k: int, value: int) -> int:
        """Return the cases in which input k has that value, extended to both values of input k."""
        low = (cases >> (value << k)) & ~self.columns[k]
        return low | low << (1 << k)

    def _without_needless_inputs(self, on: int, off: int) -> tuple[int, int, list[int]]:
        """Drop each input that is not needed to tell `on` from `off`. Return both sets, and the remaining inputs."""
        needed = []
        for k in reversed(range(len(self.inputs))):
            apart, clear = 1 << k, ~self.columns[k]
            low_on, low_off = (on | on >> apart) & clear, (off | off >> apart) & clear
            if low_on & low_off:
                needed.append(k)
            else:
                on, off = low_on | low_on << apart, low_off | low_off << apart
        return on, off, needed[::-1]

    def _peeled(self, on: int, off: int, needed: list[int]) -> Iterator[Node]:
        """Yield circuits of the form `term & rest` or `term | rest`, for the terms that decide the most cases."""
        terms = [term for key in (*zip(needed), *combinations(needed, 2)) for term in self.terms[key]]
        for gates in 0, 1:
            sized = [term for term in terms if term.gates == gates]
            if factors := [term for term in sized if not on & ~term.true_for and off & ~term.true_for]:
                factor = min(factors, key=lambda term: (off & term.true_for).bit_count())
                yield factor.node & self.best(on, off & factor.true_for)
            if parts := [term for term in sized if not off & term.true_for and on & term.true_for]:
                part = max(parts, key=lambda term: (on & term.true_for).bit_count())
                yield part.node | self.best(on & ~part.true_for, off)
            if factors or parts:
                return

    def _split(self, on: int, off: int, needed: list[int]) -> Iterator[Node]:
        """Yield circuits that split on one input, by Shannon's or Davio's expansion."""
        halves = {k: [(self._given(on, k, value), self._given(off, k, value)) for value in (0, 1)] for k in needed}
        if len(needed) > _MOST_INPUTS_TO_SEARCH:
            needed = [min(needed, key=lambda k: sum(len(self._without_needless_inputs(*h)[2]) for h in halves[k]))]
        for k in needed:
            (on_0, off_0), (on_1, off_1) = halves[k]
            if_0, if_1 = self.best(on_0, off_0), self.best(on_1, off_1)
            yield choose(self.inputs[k], if_1, if_0)
            if not (on_0 | off_1) & (off_0 | on_1):
                yield self.inputs[k] ^ self.best(on_0 | off_1, off_0 | on_1)
