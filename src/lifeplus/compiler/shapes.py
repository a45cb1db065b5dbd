"""Circuits for rules that depend on the shape of a cell's live neighbours, and not only on their number."""

from collections.abc import Collection, Sequence
from functools import cache

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import FALSE, TRUE, Node, any_of, choose, gate_count
from lifeplus.compiler.counting import BitCounter
from lifeplus.compiler.minimise import minimised
from lifeplus.world.rules import Neighbourhood
from lifeplus.world.rules.shapes import with_count
from lifeplus.world.rules.stepping import Conditions

_MOST_PARTIAL_COUNTS = 6  # With more counts than this, the circuit of `_by_counts` is slow to find and is no smaller.


def lives_by_shape(conditions: Conditions, neighbourhood: Neighbourhood, alive: Node) -> Node:
    """Return whether a cell is alive in the next generation, as the smallest of several circuits."""
    inputs = [*(alive.at(offset) for offset in neighbourhood.offsets), alive]
    size = len(inputs) - 1
    lives = {*conditions.birth, *(1 << size | shape for shape in conditions.survival)}
    rows = sorted(range(size + 1), key=lambda k: (*neighbourhood.offsets, (0, 0))[k][::-1])
    ways = [_decision_diagram(inputs, lives, order) for order in (rows, range(size + 1), [size, *range(size)])]
    return min([*ways, *_by_counts(conditions, neighbourhood, inputs)], key=lambda node: gate_count([node]))


def among_shapes(alive: Node, offsets: Sequence[Point], shapes: Collection[int], bits: Sequence[int]) -> Node:
    """Return whether the live cells at a few offsets form one of the shapes, with all other neighbours dead.

    The cell at `offsets[k]` stands for bit `bits[k]` of a shape.
    """
    return minimised(
        [alive.at(offset) for offset in offsets],
        lambda values: sum(value << bit for value, bit in zip(values, bits, strict=True)) in shapes,
    )


def _by_counts(conditions: Conditions, neighbourhood: Neighbourhood, inputs: Sequence[Node]) -> list[Node]:
    """Return a circuit that counts the neighbours first, and tells apart only shapes that have the same count.

    The list is empty if the rule depends on the shape at too many counts.
    """
    *neighbours, alive = inputs
    parts = {
        (count, own): (shapes & with_count(count, neighbourhood))
        for own, shapes in enumerate((conditions.birth, conditions.survival))
        for count in range(len(neighbours) + 1)
    }
    whole = {case for case, shapes in parts.items() if shapes == with_count(case[0], neighbourhood)}
    partial = {case: shapes for case, shapes in parts.items() if shapes and case not in whole}
    if len(partial) > _MOST_PARTIAL_COUNTS:
        return []
    total = BitCounter.around(alive, neighbourhood.offsets, len(neighbours).bit_length()).tight()

    def in_case(cases: Collection[tuple[int, int]]) -> Node:
        return total.satisfies(lambda count, values: (count, values[0]) in cases, alive)

    def of_shape(count: int, shapes: Collection[int]) -> Node:
        return minimised(neighbours, lambda values: _shape(values) in shapes if sum(values) == count else None)

    return [in_case(whole) | any_of(in_case({case}) & of_shape(case[0], shapes) for case, shapes in partial.items())]


def _shape(values: Sequence[int]) -> int:
    return sum(value << k for k, value in enumerate(values))


def _decision_diagram(inputs: Sequence[Node], true_for: Collection[int], order: Sequence[int]) -> Node:
    """Build a binary decision diagram that tests the inputs from the last of `order` to the first.

    Sub-diagrams that are equal, or are each other's negation, are shared.
    """

    @cache
    def decided(table: int, undecided: int) -> Node:
        everything, half = (1 << (1 << undecided)) - 1, 1 << undecided >> 1
        if table in (0, everything):
            return TRUE if table else FALSE
        if table & 1:
            return ~decided(table ^ everything, undecided)
        node, low, high = inputs[order[undecided - 1]], table & (1 << half) - 1, table >> half
        if_clear, if_set = decided(low, undecided - 1), decided(high, undecided - 1)
        if low ^ high == (1 << half) - 1:
            return node ^ if_clear
        if not low & ~high:
            return if_clear if low == high else if_clear | node & if_set
        return choose(node, if_set, if_clear) if high & ~low else if_set | ~node & if_clear

    reordered = (_shape([case >> k & 1 for k in order]) for case in true_for)
    return decided(sum(1 << case for case in reordered), len(inputs))
