"""Whether two rules of one name, such as two versions of a rule file, give the same census."""

import numpy as np

from lifeplus.world import Rule
from lifeplus.world.rules.stepping import DecisionTree


def play_alike(one: Rule, other: Rule) -> bool:
    """Comments, colours and the names of states make no difference. Symmetries do, since apgcodes depend on them."""
    tree, other_tree = one.stepping, other.stepping
    return (
        isinstance(tree, DecisionTree)
        and isinstance(other_tree, DecisionTree)
        and (one.meanings, tree.offsets) == (other.meanings, other_tree.offsets)
        and set(one.symmetries) == set(other.symmetries)
        and _give_the_same_states(tree, other_tree)
    )


def _give_the_same_states(one: DecisionTree, other: DecisionTree) -> bool:
    """Walk down both trees together, keeping each pair of nodes that some neighbourhood reaches."""
    pairs = np.zeros((1, 2), np.int32)
    for level, other_level in zip(one.levels, other.levels, strict=True):
        pairs = np.unique(np.column_stack([level[pairs[:, 0]].ravel(), other_level[pairs[:, 1]].ravel()]), axis=0)
    return bool((pairs[:, 0] == pairs[:, 1]).all())
