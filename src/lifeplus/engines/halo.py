"""Ghost cells: the copies, just past a board's edges, of the cells that wrap round to there."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.storage.cells import Listing, Points, Words
from lifeplus.storage.points import distinct
from lifeplus.world.grids import block
from lifeplus.world.space import Edge, Space


def ghosts_of(space: Space, points: Points) -> tuple[Points, NDArray[np.intp]]:
    """Every ghost of these cells, and the row of `points` that each is a copy of. The cost follows the population."""
    if space.edge is not Edge.WRAP:
        return points[:0], np.empty(0, np.intp)
    rim, steps = np.flatnonzero(~(space.holds(points - 1) & space.holds(points + 1))), np.array(block(space.dimensions))
    cell, step = np.nonzero(~space.holds(points[rim, np.newaxis] + steps))
    rows, beyond = rim[cell], points[rim[cell]] + steps[step]
    # A cell's ghosts lie one step back from the neighbours that it has across the edge.
    ghosts = space.wrapped(beyond) - np.einsum("ki,kij->kj", steps[step], space.orientations(beyond))
    first, _ = distinct(np.column_stack([ghosts, rows]))
    return ghosts[first], rows[first]


def with_halo(space: Space, cells: Listing) -> Listing:
    """The cells, followed by their ghosts."""
    ghosts, rows = ghosts_of(space, cells.points)
    return Listing(np.concatenate([cells.points, ghosts]), np.concatenate([cells.states, cells.states[rows]]))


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
        return ghosts, self.space.wrapped(ghosts + corner) - corner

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
