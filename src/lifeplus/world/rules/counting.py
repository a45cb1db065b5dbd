"""How a rule of birth and survival counts a cell's neighbours. Explanations of a step use this, and engines do not."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.world.rules.sums import Sums


class Counting(NamedTuple):
    birth: Sums
    survival: Sums
    """Under a rule that goes by shapes, these are the counts for which some shape gives birth or survival."""
    values: Sequence[int]
    """What a neighbour in each state adds to the count, before its weight."""
    weights: NDArray[np.int32]
    """The weight of each cell of the square or cube round a cell, indexed [y, x] or [z, y, x].

    Under a rule that alternates, the weights are upside down for the cells whose x + y is odd.
    """
    hides_background: bool = False
    """Whether a pattern is the cells that differ from the background, as it is under birth on 0."""
    shape_name: Callable[[int], str] | None = None
    """If the rule goes by where the live neighbours are, this spells their shape, as in `3a`, or returns ""."""

    @property
    def is_weighted(self) -> bool:
        """Whether the count is anything but the number of live neighbours."""
        counts_itself = self.weights.flat[self.weights.size // 2]
        return bool(counts_itself or self.values[0] or {*self.values, *np.unique(self.weights).tolist()} - {0, 1})
