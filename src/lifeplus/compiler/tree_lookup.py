"""A decision tree as one array, in which a cell's next state is a chain of lookups."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeplus.world.rules.stepping import DecisionTree


@lru_cache(maxsize=16)
def lookup_table(tree: DecisionTree) -> NDArray[np.uint32]:
    """Start with `at = 0`, and for the cell at each of the tree's offsets take `at = table[at + state]`."""
    starts = np.cumsum([level.size for level in tree.levels[:-1]])
    inner = [start + level * level.shape[1] for start, level in zip(starts, tree.levels, strict=False)]
    return np.concatenate([*inner, tree.levels[-1]], axis=None).astype(np.uint32)
