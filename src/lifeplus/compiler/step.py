"""The circuit for one generation of a rule."""

from functools import lru_cache

from lifeplus.base import clock
from lifeplus.base.errors import Message, RuleError
from lifeplus.compiler import conditions, decision_tree
from lifeplus.compiler.circuit import Circuit, Cost, gate_count
from lifeplus.world import Rule
from lifeplus.world.rules.stepping import Conditions, DecisionTree

CIRCUIT_STEPPINGS = Conditions, DecisionTree
CIRCUIT_REACH = 1
"""How many cells away a circuit may read. Every back end keeps a margin of one cell for each generation."""
_MOST_BITS_IN_A_TREE = 400  # a larger tree is quicker to look up than to compile


def circuit_refusal(rule: Rule) -> str | None:
    """Return why a rule of conditions or of a decision tree has no circuit, or None if it has one."""
    if rule.stepping.fills_space:
        return Message("the rule gives birth in empty space")
    is_large = isinstance(rule.stepping, DecisionTree) and rule.stepping.entries * rule.planes > _MOST_BITS_IN_A_TREE
    return Message("the rule's decision tree is too large for a circuit") if is_large else None


def has_circuit(rule: Rule) -> bool:
    return isinstance(rule.stepping, CIRCUIT_STEPPINGS) and rule.reach <= CIRCUIT_REACH and not circuit_refusal(rule)


def circuit_for(rule: Rule, reflecting_axes: tuple[int, ...] = (), cost: Cost = gate_count) -> Circuit:
    # The defaults are filled in first, so that equal calls share one entry of the cache.
    return _circuit(rule, reflecting_axes, cost)


@lru_cache(maxsize=256)
def _circuit(rule: Rule, reflecting_axes: tuple[int, ...], cost: Cost) -> Circuit:
    with clock.compiling():
        match rule.stepping if has_circuit(rule) else None:
            case Conditions() as own:
                return Circuit(tuple(conditions.outputs(rule, own, reflecting_axes, cost)), rule.dimensions)
            case DecisionTree() as tree:
                return Circuit(tuple(decision_tree.outputs(rule, tree)), rule.dimensions)
    raise RuleError("the rule {} cannot be compiled to a circuit", rule)
