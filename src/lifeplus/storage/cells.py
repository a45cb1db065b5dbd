"""`Cells`, the interface that every way of storing cells implements."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import Box, Point
from lifeplus.base.errors import Message

Points = NDArray[np.int64]
"""One row (x, y) or (x, y, z) for each point."""
States = NDArray[np.uint8]
Words = NDArray[np.uint64]
"""Bit planes, indexed [plane, y, word] or [plane, z, y, word]. Plane p holds binary digit p of each cell's state.
Cell x of a row is bit x % 64 of word x // 64."""
Counts = NDArray[np.number]

_BYTES_PER_LISTED_CELL = 64  # for the list, and for a copy while it is concatenated or sorted


class Listing(NamedTuple):
    points: Points
    states: States


class Cells(ABC):
    """A finite set of non-empty cells and their states.

    Only `batches` and `listed` have a cost proportional to the population in every storage. The other methods therefore
    work on more cells than memory could list. Cells never change. The exception is an engine's view of its own memory,
    which is valid only until the engine's next step.
    """

    dimensions: int
    planes: int
    """The number of bit planes. No state has more binary digits than this."""

    @property
    @abstractmethod
    def population(self) -> int: ...

    @property
    @abstractmethod
    def bounds(self) -> Box | None:
        """The smallest box that holds the cells, or None if there are no cells."""

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The number of bytes that a detached copy takes."""

    @abstractmethod
    def state_counts(self) -> dict[int, int]:
        """Return the population of each non-zero state that occurs."""

    @abstractmethod
    def fingerprint(self) -> int:
        """Return the hash that `storage.fingerprint` defines. It does not depend on how the cells are stored."""

    @abstractmethod
    def batches(self) -> Iterator[Listing]:
        """Yield the cells in reading order: by z, then y, then x. No batch is empty."""

    @abstractmethod
    def paint(self, words: Words, box: Box) -> None:
        """Set the bits of the cells within `box` in `words`, which covers that box and has enough planes."""

    @abstractmethod
    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        """Count the 2D cells in each block of a grid, or only the cells in `state`.

        `storage.density` defines blocks and grids. The grid must lie within the grid that covers `bounds`.
        """

    def top_states(self, box: Box, level: int) -> States:
        """Return the highest state in each block of side 2^level, indexed [z, y, x]. Blocks start at `box.min`."""
        tops = blank_blocks(box, level)
        for points, states in self.batches():
            keep = ((points >= box.min) & (points <= box.max)).all(axis=1)
            np.maximum.at(tops, tuple((points[keep] - box.min >> level).T[::-1]), states[keep])
        return tops

    @abstractmethod
    def shifted(self, offset: Point) -> "Cells": ...

    def detached(self) -> "Cells":
        """Return the same cells in memory that no engine will write to.

        A storage that can be a view of an engine's memory must override this.
        """
        return self

    def listed(self) -> Listing:
        memory.require(self.population * _BYTES_PER_LISTED_CELL, Message("a list of {:,} cells", self.population))
        empty = Listing(np.empty((0, self.dimensions), np.int64), np.empty(0, np.uint8))
        points, states = zip(empty, *self.batches(), strict=True)
        return Listing(np.concatenate(points), np.concatenate(states))


def blank_blocks(box: Box, level: int) -> States:
    """Return an array of zeros in the shape that `top_states` returns."""
    return np.zeros([(side - 1 >> level) + 1 for side in box.size[::-1]], np.uint8)
