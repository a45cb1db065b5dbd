"""A decision tree as one array, in which a cell's next state is a chain of lookups."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeplus.world.rules.stepping import DecisionTree


@lru_cache(maxsize=16)
def lookup_table(tree: DecisionTree) -> NDArray[np.uint32]:
    """Return the tree as a table, in which `at = table[at + state]` descends one level.

    Start with `at = 0`, and descend once for the cell at each of the tree's offsets. `at` is then the next state.
    """
    starts = np.cumsum([level.size for level in tree.levels[:-1]])
    inner = [start + level * level.shape[1] for start, level in zip(starts, tree.levels, strict=False)]
    return np.concatenate([*inner, tree.levels[-1]], axis=None).astype(np.uint32)
