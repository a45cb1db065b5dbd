"""What every way of holding cells can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import Box, Point

Points = NDArray[np.int64]
"""One row (x, y) or (x, y, z) for each point."""
States = NDArray[np.uint8]
Words = NDArray[np.uint64]
"""Bit planes, indexed [plane, y, word] or [plane, z, y, word]. Plane p holds binary digit p of each cell's state.
Cell x of a row is bit x % 64 of word x // 64."""
Counts = NDArray[np.number]

_BYTES_PER_LISTED_CELL = 64  # the list, and a copy while it is joined or sorted


class Listing(NamedTuple):
    points: Points
    states: States


class Cells(ABC):
    """A finite set of non-empty cells and their states.

    Only `batches` and `listed` cost by population in every storage, so all else works on more cells than memory could
    list. Cells never change, except an engine's view of its own memory, which lasts until its next step.
    """

    dimensions: int
    planes: int
    """No state has more bits than this."""

    @property
    @abstractmethod
    def population(self) -> int: ...

    @property
    @abstractmethod
    def bounds(self) -> Box | None:
        """The least box around the cells, or None if there are none."""

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The memory that a detached copy takes."""

    @abstractmethod
    def state_counts(self) -> dict[int, int]:
        """The population of each non-zero state that occurs."""

    @abstractmethod
    def fingerprint(self) -> int:
        """The sum that `storage.fingerprint` defines. It does not depend on the storage."""

    @abstractmethod
    def batches(self) -> Iterator[Listing]:
        """The cells in reading order (least z, then y, then x). No batch is empty."""

    @abstractmethod
    def paint(self, words: Words, box: Box) -> None:
        """Set the bits of the cells within `box` in `words`, which covers that box and has enough planes."""

    @abstractmethod
    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        """Flat cells, or those in one state, as `storage.density` counts them. The grid is within that of `bounds`."""

    def top_states(self, box: Box, level: int) -> States:
        """The highest state in each block of side 2^level, counted from the corner of a box. Indexed [z, y, x]."""
        tops = np.zeros([(side - 1 >> level) + 1 for side in box.size[::-1]], np.uint8)
        for points, states in self.batches():
            keep = ((points >= box.min) & (points <= box.max)).all(axis=1)
            np.maximum.at(tops, tuple((points[keep] - box.min >> level).T[::-1]), states[keep])
        return tops

    @abstractmethod
    def shifted(self, offset: Point) -> "Cells": ...

    @abstractmethod
    def detached(self) -> "Cells":
        """The same cells in memory that no engine will write to."""

    def listed(self) -> Listing:
        memory.require(self.population * _BYTES_PER_LISTED_CELL, f"a list of {self.population:,} cells")
        empty = Listing(np.empty((0, self.dimensions), np.int64), np.empty(0, np.uint8))
        points, states = zip(empty, *self.batches(), strict=True)
        return Listing(np.concatenate(points), np.concatenate(states))
