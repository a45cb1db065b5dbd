"""Boards with joined edges. Before each step, a halo of ghost cells beyond the edges is copied from within."""

from functools import cached_property

import numpy as np

from lifeplus.base.box import Point
from lifeplus.storage.cells import Listing, Points, Words
from lifeplus.storage.points import distinct, inside, reading_keys
from lifeplus.world.rules.neighbourhood import MOORE
from lifeplus.world.space import Space


def _sources(space: Space, outside: Points) -> Points:
    assert space.joined_edges
    assert space.board
    corner = np.array(space.board.min, np.int64)
    return space.joined_edges.sources(outside - corner, space.board.size) + corner


def with_halo(space: Space, cells: Listing) -> Listing:
    """The cells and their copies beyond the edges, in no order. Its cost follows the population."""
    board = space.board
    assert board

    def beyond(points: Points) -> Points:
        rim = points[((points == board.min) | (points == board.max)).any(axis=1)]
        around: Points = (rim[:, np.newaxis] + MOORE.offsets).reshape(-1, 2)
        return around[~inside(around, board)]

    # A cell's copies lie beside the cells that it sees across the edge.
    ghosts = beyond(_sources(space, beyond(cells.points)))
    ghosts = ghosts[distinct(ghosts)[0]]
    keys = reading_keys(np.concatenate([cells.points, _sources(space, ghosts)]))
    own, wanted = keys[: len(cells.points)], keys[len(cells.points) :]
    source = np.searchsorted(own, wanted) % max(len(own), 1)
    found = own[source] == wanted
    return Listing(np.concatenate([cells.points, ghosts[found]]), np.r_[cells.states, cells.states[source[found]]])


class Halo:
    """The ring of ghost cells round a board that is held as bits, in a box one cell larger on every side."""

    def __init__(self, space: Space, size: Point) -> None:
        self.space, self.size = space, size

    @cached_property
    def places(self) -> tuple[Points, Points]:
        """Each ghost and its source, as rows (x, y) from the box's corner."""
        width, height = self.size
        rows = np.stack(np.meshgrid(range(width), (0, height - 1)), axis=-1).reshape(-1, 2)
        columns = np.stack(np.meshgrid((0, width - 1), range(1, height - 1)), axis=-1).reshape(-1, 2)
        ghosts = np.concatenate([rows, columns])
        assert self.space.board
        corner = np.array(self.space.board.min) - 1
        return ghosts, _sources(self.space, ghosts + corner) - corner

    @cached_property
    def _bits(self) -> list[tuple[Points, Points, Words]]:
        return [(y, x >> 6, (x & 63).astype(np.uint64)) for x, y in (places.T for places in self.places)]

    def fill(self, words: Words) -> None:
        (row, word, bit), (source_row, source_word, source_bit) = self._bits
        for plane in words:
            np.add.at(plane, (row, word), (plane[source_row, source_word] >> source_bit & np.uint64(1)) << bit)

    def clear(self, words: Words) -> None:
        last_word, last_bit = divmod(self.size[0] - 1, 64)
        words[:, 0] = words[:, -1] = 0
        words[..., 0] &= ~np.uint64(1)
        words[..., last_word] &= ~np.uint64(1 << last_bit)
