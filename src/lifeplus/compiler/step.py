"""The circuit for one generation of a rule."""

from functools import lru_cache

from lifeplus.base.errors import RuleError
from lifeplus.compiler import conditions, decision_tree
from lifeplus.compiler.circuit import Circuit, Cost, gate_count
from lifeplus.world.rules import Rule
from lifeplus.world.rules.stepping import Conditions, DecisionTree

CIRCUIT_STEPPINGS = Conditions, DecisionTree
CIRCUIT_REACH = 1
"""Every printer keeps a margin of one cell for each generation."""


def circuit_for(rule: Rule, reflecting_axes: tuple[int, ...] = (), cost: Cost = gate_count) -> Circuit:
    return _circuit(rule, reflecting_axes, cost)  # a cache would tell a default from the same value given


@lru_cache(maxsize=256)
def _circuit(rule: Rule, reflecting_axes: tuple[int, ...], cost: Cost) -> Circuit:
    match rule.stepping if rule.reach <= CIRCUIT_REACH else None:
        case Conditions() as own:
            return Circuit(tuple(conditions.outputs(rule, own, reflecting_axes, cost)), rule.dimensions)
        case DecisionTree() as tree:
            return Circuit(tuple(decision_tree.outputs(rule, tree)), rule.dimensions)
    raise RuleError(f"the rule {rule} cannot be compiled to a circuit")
