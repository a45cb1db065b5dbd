"""A decision tree as one array, in which a cell's next state is a chain of lookups."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.world.rules.stepping import DecisionTree

MERGED_LEVELS = 3
"""A merged tree has this many levels, and each stands for at most this many levels of the tree."""
_MOST_MERGED_ENTRIES = 1 << 17


class MergedTree(NamedTuple):
    """A tree whose levels each look at several cells. They are indexed by a weighted sum of those cells' states."""

    table: NDArray[np.uint32]
    terms: NDArray[np.int64]
    """Rows (x, y, weight), indexed [level, term]. A term that is not needed has the weight 0."""


def _joined(levels: Sequence[NDArray[np.int32]]) -> NDArray[np.uint32]:
    starts = np.cumsum([level.size for level in levels[:-1]])
    inner = [start + level * below.shape[1] for start, level, below in zip(starts, levels, levels[1:], strict=False)]
    return np.concatenate([*inner, levels[-1]], axis=None).astype(np.uint32)


@lru_cache(maxsize=16)
def lookup_table(tree: DecisionTree) -> NDArray[np.uint32]:
    """Return the tree as a table, in which `at = table[at + state]` descends one level.

    Start with `at = 0`, and descend once for the cell at each of the tree's offsets. `at` is then the next state.
    """
    return _joined(tree.levels)


@lru_cache(maxsize=16)
def merged_tree(tree: DecisionTree) -> MergedTree | None:
    """Return a 2D tree with its levels merged into three, or None if its table would be too large."""
    states, groups = tree.levels[0].shape[1], np.array_split(np.arange(len(tree.levels)), MERGED_LEVELS)
    if sum(len(tree.levels[group[0]]) * states ** len(group) for group in groups) > _MOST_MERGED_ENTRIES:
        return None
    terms, levels = np.zeros((MERGED_LEVELS, MERGED_LEVELS, 3), np.int64), []
    for own, group in zip(terms, groups, strict=True):
        own[: len(group)] = [(*tree.offsets[k], states ** (group[-1] - k)) for k in group]
        nested = reduce(lambda above, below: below[above], (tree.levels[k] for k in group))
        levels.append(nested.reshape(len(nested), -1))
    return MergedTree(_joined(levels), terms)
