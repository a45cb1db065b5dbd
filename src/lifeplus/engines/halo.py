"""Ghost cells, which lie just past a board's edges and are copies of the cells that wrap round to there.

With its ghosts in place, a board can be stepped as if it had no edges. `Space` says which cell each ghost copies.
"""

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.storage import distinct
from lifeplus.storage.cells import Listing, Points, Words
from lifeplus.world import Edge, Space, block


def ghosts_of(space: Space, points: Points) -> tuple[Points, NDArray[np.intp]]:
    """Return the ghosts of some cells, and the row of `points` that each ghost copies.

    The cost is proportional to the number of points, however large the board is.
    """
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
    """Return the cells, followed by their ghosts."""
    ghosts, rows = ghosts_of(space, cells.points)
    return Listing(np.concatenate([cells.points, ghosts]), np.concatenate([cells.states, cells.states[rows]]))


def source_layers(space: Space, axis: int, layers: NDArray[np.integer]) -> Points:
    """Return the layer that each given layer of an axis copies, on a plain torus. Elsewhere a layer stands for itself.

    A layer is the cells with one coordinate on that axis. Layers are counted from the first one on the board.
    """
    if not space.wraps(axis):
        return layers.astype(np.int64)
    points, first = np.zeros((len(layers), space.dimensions), np.int64), space.limits[axis][0]
    points[:, axis] = layers + first
    return space.wrapped(points)[:, axis] - first


def ghost_ring(space: Space) -> tuple[Points, Points]:
    """Return the ghosts round a 2D board with joined edges, and the cells that they copy.

    The points are counted from the corner of the ring.
    """
    assert space.board
    box = space.board.grown(1)
    width, height = box.size
    rows = np.stack(np.meshgrid(range(width), (0, height - 1)), axis=-1).reshape(-1, 2)
    columns = np.stack(np.meshgrid((0, width - 1), range(1, height - 1)), axis=-1).reshape(-1, 2)
    ghosts = np.concatenate([rows, columns])
    return ghosts, space.wrapped(ghosts + box.min) - box.min


class Halo:
    """The ring of ghost cells round a 2D board with joined edges.

    The ring is the outermost cells of a box of that `size`, which is one cell larger than the board on every side.
    """

    def __init__(self, space: Space, size: Point) -> None:
        self.size = size
        self._bits = [(y, x >> 6, (x & 63).astype(np.uint64)) for x, y in map(np.transpose, ghost_ring(space))]

    def fill(self, words: Words) -> None:
        """Write the ghosts into bit planes that cover the box. The ring must be empty."""
        (row, word, bit), (source_row, source_word, source_bit) = self._bits
        for plane in words:
            np.add.at(plane, (row, word), (plane[source_row, source_word] >> source_bit & np.uint64(1)) << bit)

    def clear(self, words: Words) -> None:
        """Empty the ring in bit planes that cover the box."""
        last_word, last_bit = divmod(self.size[0] - 1, 64)
        words[:, 0] = words[:, -1] = 0
        words[..., 0] &= ~np.uint64(1)
        words[..., last_word] &= ~np.uint64(1 << last_bit)
