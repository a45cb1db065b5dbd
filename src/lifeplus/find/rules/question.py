"""What a search for rules asks, in the form that its workers need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.find.rules.transitions import Transitions
from lifeplus.storage import Points

WIDEST = 58
"""The longest side of a box, since a row and its margins must fit a word."""


@dataclass(frozen=True, eq=False)
class Question:
    transitions: Transitions
    cells: Points
    """The pattern, with its corner at the origin."""
    size: Point
    most_population: int
    least_period: int
    most_period: int
    shifts: Sequence[Point]
    """The shifts that are wanted. If there are none, any shift but zero is wanted."""
    wants_all: bool

    @cached_property
    def _own_symmetries(self) -> NDArray[np.int64]:
        matrices = np.array(self.transitions.neighbourhood.symmetries, np.int64)
        return matrices[[_in_order(self.cells @ matrix) == _in_order(self.cells) for matrix in matrices]]

    @property
    def symmetry_allows_a_shift(self) -> bool:
        """A pattern keeps its symmetries, so each of them must leave the pattern's shift as it is."""
        if not self.shifts:  # The sum of the matrices maps every vector to one that they all leave as it is.
            return bool(self._own_symmetries.sum(axis=0).any())
        return any((shift @ self._own_symmetries == shift).all() for shift in self.shifts)

    @cached_property
    def new_symmetries(self) -> list[NDArray[np.int64]]:
        """Some symmetries that the pattern lacks, for the search to look for in each phase.

        Every phase has the pattern's own symmetries. So if two symmetries differ only by one of these, one is enough.
        A symmetry is taken only if doing it twice keeps the pattern, since most other symmetries imply such a one.
        """
        own = {matrix.tobytes() for matrix in self._own_symmetries}
        seen, chosen = set(own), []
        for matrix in np.array(self.transitions.neighbourhood.symmetries, np.int64):
            if matrix.tobytes() not in seen and (matrix @ matrix).tobytes() in own:
                seen.update(product.tobytes() for product in self._own_symmetries @ matrix)
                chosen.append(matrix)
        return chosen

    def easiest_first(self) -> Iterator["Question"]:
        """Yield the questions that a search for one result asks in turn. Together they cover this question.

        Small populations come first, since a large tree can hide an easy result. A still life is the last resort.
        """
        allows_still_life = self.least_period == 1 < self.most_period and not all(map(any, self.shifts))
        changing, extra = replace(self, least_period=2) if allows_still_life else self, 2
        while 2 * (len(self.cells) + extra) <= self.most_population:
            yield replace(changing, most_population=len(self.cells) + extra)
            extra *= 2
        yield changing
        if allows_still_life:
            yield replace(self, most_period=1)


def _in_order(points: Points) -> list[list[int]]:
    return sorted((points - points.min(axis=0)).tolist())
