"""The circuit for a decision tree."""

from collections import defaultdict
from collections.abc import Sequence

from lifeplus.compiler.circuit import FALSE, TRUE, Node, any_of, state
from lifeplus.compiler.counting import constant, equal
from lifeplus.world import Rule
from lifeplus.world.rules.stepping import DecisionTree


def outputs(rule: Rule, tree: DecisionTree) -> list[Node]:
    """Return the digits of the next state. From the leaves up, each tree node becomes the digits of its result."""
    digits = [state(plane) for plane in range(rule.planes)]
    is_in = [equal(digits, constant(value)) for value in range(rule.states)]
    results = [[TRUE if value >> plane & 1 else FALSE for plane in range(rule.planes)] for value in range(rule.states)]
    for offset, level in reversed([*zip(tree.offsets, tree.levels, strict=True)]):
        cases = [case.at(offset) for case in is_in]
        results = [
            [_selected(cases, [results[entry][plane] for entry in node]) for plane in range(rule.planes)]
            for node in level.tolist()
        ]
    return results[0]


def _selected(cases: Sequence[Node], values: Sequence[Node]) -> Node:
    """Return the value whose case holds. Exactly one case holds at each cell."""
    cases_of = defaultdict(list)
    for case, value in zip(cases, values, strict=True):
        cases_of[value].append(case)
    return values[0] if len(cases_of) == 1 else any_of(any_of(own) & value for value, own in cases_of.items())
