"""Cells as runs along rows, which is how most file formats hold them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import Box
from lifeplus.base.errors import Message
from lifeplus.storage import bits
from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cell_list import CellList
from lifeplus.storage.cells import Cells, Listing, States, Words

Integers = NDArray[np.int64]


class Runs(NamedTuple):
    """Runs of cells in one state along x. They are in reading order and do not overlap. No length or state is 0."""

    starts: list[Integers]
    """The coordinates of each run's first cell, as one array for each axis."""
    lengths: Integers
    states: States

    @classmethod
    def batches(cls, cells: Cells) -> Iterator["Runs"]:
        """Yield the runs of the cells, a batch at a time. A run is never split between batches, however long it is."""
        held = None
        for runs in map(cls._of, cells.batches()):
            if held and held.end == [axis[0] for axis in runs.starts] and held.states[-1] == runs.states[0]:
                runs.starts[0][0] -= held.lengths[-1]
                runs.lengths[0] += held.lengths[-1]
                held = cls([axis[:-1] for axis in held.starts], held.lengths[:-1], held.states[:-1])
            if held and len(held.lengths):
                yield held
            held = runs
        if held:
            yield held

    @property
    def end(self) -> list[int]:
        """The cell just after the last run."""
        return [int(self.starts[0][-1] + self.lengths[-1]), *(int(axis[-1]) for axis in self.starts[1:])]

    @classmethod
    def _of(cls, listing: Listing) -> "Runs":
        points, states = listing
        x, *rest = points.T
        continues = (x[1:] == x[:-1] + 1) & (states[1:] == states[:-1])
        for axis in rest:
            continues &= axis[1:] == axis[:-1]
        ends = np.concatenate([[True], ~continues, [True]]).nonzero()[0]
        firsts = ends[:-1]
        return cls([axis[firsts] for axis in points.T], ends[1:] - firsts, states[firsts])

    def cells(self) -> Cells:
        if not len(self.lengths):
            return CellList.empty(len(self.starts))
        lasts = [self.starts[0] + self.lengths - 1, *self.starts[1:]]
        box = Box(tuple(int(axis.min()) for axis in self.starts), tuple(int(axis.max()) for axis in lasts))
        population = int(self.lengths.sum())
        if bits.is_compact(box, population):
            return BitPlanes(self._painted(box), box)
        memory.require(64 * population, Message("a list of {:,} cells", population))
        points = np.repeat(np.stack(self.starts, axis=1), self.lengths, axis=0)
        points[:, 0] += np.arange(population) - np.repeat(np.cumsum(self.lengths) - self.lengths, self.lengths)
        return CellList(points, np.repeat(self.states, self.lengths))

    def _painted(self, box: Box) -> Words:
        words = bits.blank(box, int(self.states.max()).bit_length())
        firsts = self.starts[0] - box.min[0]
        for axis in range(1, len(self.starts)):
            firsts += (self.starts[axis] - box.min[axis]) * (8 * words.strides[-1 - axis])
        ends = np.stack([firsts, firsts + self.lengths], axis=1)
        for plane, end_to_end in enumerate(words.reshape(len(words), -1)):
            _fill_between(end_to_end, (ends if len(words) == 1 else ends[self.states >> plane & 1 == 1]).ravel())
        return words


def _fill_between(words: Words, ends: Integers) -> None:
    """Set each bit that has an odd number of the sorted `ends` at or before it.

    Each end flips the rest of its own word. A word whose top bit is then set flips all the later words too.
    """
    ends = ends[: np.searchsorted(ends, 64 * len(words))]
    if len(ends):
        word = ends >> 6
        groups = np.flatnonzero(np.r_[True, word[1:] != word[:-1]])
        touched = np.bitwise_xor.reduceat(~np.uint64(0) << (ends & 63).astype(np.uint64), groups)
        carries = np.zeros(len(words) + 1, np.int8)
        carries[word[groups] + 1] = touched.view(np.int64) >> 63
        words.view(np.int64)[:] = np.bitwise_xor.accumulate(carries[:-1])
        words[word[groups]] ^= touched
