"""Cells as a list. The cost is proportional to the population, however far apart the cells lie."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from lifeplus.base.box import Box, Point
from lifeplus.storage import bits, density, fingerprint
from lifeplus.storage.cells import Cells, Counts, Listing, Points, States, Words
from lifeplus.storage.points import box_around, inside, reading_order, repeats


class CellList(Cells):
    """`points` are distinct and in reading order, and `states` holds a non-zero state for each."""

    def __init__(self, points: Points, states: States, planes: int | None = None) -> None:
        """`planes` must be the number of binary digits in the highest state. Giving it saves looking for that."""
        self.points, self.states = points, states
        self.dimensions = points.shape[1]
        self.planes = planes or int(np.maximum.reduce(states, initial=1)).bit_length()

    @classmethod
    def empty(cls, dimensions: int) -> "CellList":
        return cls(np.empty((0, dimensions), np.int64), np.empty(0, np.uint8))

    @classmethod
    def from_unsorted(cls, points: Points, states: States) -> "CellList":
        """Sort the cells into reading order. A point that occurs more than once keeps its first state."""
        order = reading_order(points)
        points = points.take(order, axis=0)
        is_first = ~repeats(points)
        return cls(points.compress(is_first, axis=0), states[order[is_first]])

    @classmethod
    def union(cls, *parts: Listing) -> "CellList":
        return cls.from_unsorted(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def population(self) -> int:
        return len(self.points)

    @cached_property
    def bounds(self) -> Box | None:
        return box_around(self.points)

    @property
    def nbytes(self) -> int:
        return self.points.nbytes + self.states.nbytes

    def state_counts(self) -> dict[int, int]:
        return {state: int(count) for state, count in enumerate(np.bincount(self.states)) if count}

    def fingerprint(self) -> int:
        return fingerprint.of_pieces(self.states.astype(np.uint64), self.points, self.bounds)

    def batches(self) -> Iterator[Listing]:
        if self.population:
            yield self.listed()

    def listed(self) -> Listing:
        return Listing(self.points, self.states)

    def paint(self, words: Words, box: Box) -> None:
        if common := self.bounds and self.bounds.overlap(box):
            visible = inside(self.points, common)
            for plane in range(self.planes):
                bits.set_at(words[plane], self.points[visible & (self.states >> plane & 1 == 1)], box.min)

    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        points = self.points if state is None else self.points[self.states == state]
        return density.block_totals(points, None, grid, level)

    def shifted(self, offset: Point) -> "CellList":
        return CellList(self.points + offset, self.states, self.planes)
