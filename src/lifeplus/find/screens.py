"""Playing many candidates at once on small boards, to choose those that are worth playing alone."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.board_batch import BoardBatch
from lifeplus.engines.small_patterns import each_generation
from lifeplus.storage import Cells, Listing, Points, States
from lifeplus.world import Edge, Rule, Space, World


def game_from(rule: Rule, start: Cells, generations: int) -> Iterator[Cells]:
    """Yield the start, and then so many later generations in unbounded space."""
    return chain([start], islice(each_generation(rule, start), generations))


class Frames(NamedTuple):
    """Several lists of cells, one after another. List k runs from row `starts[k]` up to `starts[k + 1]`."""

    points: Points
    states: States
    starts: NDArray[np.intp]

    @classmethod
    def of(cls, lists: Sequence[Listing]) -> "Frames":
        points, states = map(np.concatenate, zip(*lists, strict=True))
        return cls(points, states, np.cumsum([0, *(len(one.points) for one in lists)]))


class Screen:
    """A batch of boards with absorbing walls, whose coordinates start at 0. It is for one thread."""

    def __init__(self, rule: Rule, size: Sequence[int]) -> None:
        self.batch, self._size = BoardBatch(World(rule, Space(tuple(size), Edge.ABSORB))), np.array(size)
        self.boards = np.zeros(self.batch.shape, np.uint8)
        """The states, indexed [board, y, x] or [board, z, y, x]. `batch.load` and `batch.store` take this array."""

    def paint(self, frames: Frames, chosen: NDArray[np.intp], offsets: Points) -> None:
        """Add the list `chosen[k]` to board k, moved by `offsets[k]`. Cells that fall off the board are dropped."""
        counts = frames.starts[chosen + 1] - frames.starts[chosen]
        board = np.repeat(np.arange(len(chosen)), counts)
        rows = np.arange(len(board)) + np.repeat(frames.starts[chosen + 1] - np.cumsum(counts), counts)
        places, fits = board, np.ones(len(board), np.bool_)
        for axis, side in reversed([*enumerate(self._size.tolist())]):
            along = frames.points[rows, axis] + offsets[board, axis]
            places, fits = places * side + along, fits & (along >= 0) & (along < side)
        self.boards.reshape(-1)[places[fits]] = frames.states[rows[fits]]

    def cells_on(self, board: int) -> Listing:
        places = np.flatnonzero(self.boards[board])
        points = np.column_stack(np.unravel_index(places, self.boards.shape[1:])[::-1])
        return Listing(points, self.boards[board].ravel()[places])
