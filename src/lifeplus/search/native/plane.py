"""A plane of tiles for one short game after another.

Unlike the tiles engine it never frees a tile or grows, so a visit costs little beyond the kernel, and clearing costs
only what was used. Tile 0 stays empty, and stands for every tile that does not exist.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from lifeplus.compiler import Circuit
from lifeplus.compiler.llvm.machine import Kernel
from lifeplus.compiler.llvm.window_groups import window_group_kernel
from lifeplus.compiler.llvm.windows import MARGIN, NEIGHBOURS_STRIDE
from lifeplus.engines.native import call, longs_at
from lifeplus.search.native.cells import TOO_MANY, Longs
from lifeplus.search.native.compiling import bit_count, inner
from lifeplus.storage.tile_set import SIDE

_BUCKETS_A_SIDE = 128
INSET = 4  # puts a 16x16 soup in the middle of one tile

_COUNTERS = np.dtype(
    [
        ("visits", np.int64),  # its parity names the current buffer and queue
        ("used", np.int64),  # the number of the last tile
        ("awake", np.int64),  # the length of the current queue
        ("counted_at", np.int64),  # `visits` when `populations` was last brought up to date
    ]
)


class Plane(NamedTuple):
    kernel: int
    counters: NDArray[np.void]
    rows: NDArray[np.uint32]
    """[parity, tile, plane, y]"""
    places: Longs
    """[tile, axis]"""
    neighbours: NDArray[np.uint32]
    """[tile, k]: the 3x3 block around each tile."""
    buckets: NDArray[np.uint32]
    """[y, x], both wrapped round: the first tile of a chain."""
    chained: NDArray[np.uint32]
    queues: NDArray[np.uint32]
    """[parity, turn]"""
    queued_for: NDArray[np.uint32]
    """The last visit that each tile was queued for."""
    reports: NDArray[np.uint32]
    populations: NDArray[np.uint32]


def new_plane(circuit: Circuit, tiles: int) -> tuple[Plane, Kernel]:
    """The kernel must be kept for as long as the plane."""

    def words(*shape: int) -> NDArray[np.uint32]:
        return np.zeros(shape, np.uint32)

    kernel = window_group_kernel(circuit)
    plane = Plane(
        kernel=kernel.address,
        counters=np.zeros(1, _COUNTERS),
        rows=words(2, tiles, circuit.planes, SIDE),
        places=np.zeros((tiles, 2), np.int64),
        neighbours=words(tiles, NEIGHBOURS_STRIDE),
        buckets=words(_BUCKETS_A_SIDE, _BUCKETS_A_SIDE),
        chained=words(tiles),
        queues=words(2, tiles),
        queued_for=words(tiles),
        reports=words(tiles),
        populations=words(tiles),
    )
    return plane, kernel


@inner
def find_tile(buckets: NDArray[np.uint32], chained: NDArray[np.uint32], places: Longs, x: int, y: int) -> np.uint32:
    tile: np.uint32 = buckets[y & _BUCKETS_A_SIDE - 1, x & _BUCKETS_A_SIDE - 1]
    while tile and (places[tile, 0] != x or places[tile, 1] != y):
        tile = chained[tile]
    return tile


@inner
def create_tile(plane: Plane, x: int, y: int) -> np.uint32:
    counters, buckets = plane.counters[0], plane.buckets
    counters["used"] += 1
    tile, bucket = np.uint32(counters["used"]), (y & _BUCKETS_A_SIDE - 1, x & _BUCKETS_A_SIDE - 1)
    plane.places[tile, 0], plane.places[tile, 1] = x, y
    plane.chained[tile], buckets[bucket] = buckets[bucket], tile
    plane.queued_for[tile] = plane.populations[tile] = 0
    for layer in range(plane.rows.shape[2]):
        for row in range(SIDE):
            plane.rows[0, tile, layer, row] = plane.rows[1, tile, layer, row] = 0
    for k in range(9):
        other = find_tile(buckets, plane.chained, plane.places, x + k % 3 - 1, y + k // 3 - 1)
        plane.neighbours[tile, k], plane.neighbours[other, 8 - k] = other, tile  # tile 0's own are never read
    return tile


@inner
def load(plane: Plane, soup: NDArray[np.uint8]) -> None:
    """Start again from cells in state 1, indexed [y, x]. All tiles within a visit's reach of them are awake."""
    counters, (height, width) = plane.counters[0], soup.shape
    for used in range(1, counters["used"] + 1):
        plane.buckets[plane.places[used, 1] & _BUCKETS_A_SIDE - 1, plane.places[used, 0] & _BUCKETS_A_SIDE - 1] = 0
    counters["used"] = counters["visits"] = counters["counted_at"] = 0
    for tile_y in range((height - 1 + INSET + MARGIN) // SIDE + 1):
        for tile_x in range((width - 1 + INSET + MARGIN) // SIDE + 1):
            tile, left, top = create_tile(plane, tile_x, tile_y), tile_x * SIDE - INSET, tile_y * SIDE - INSET
            plane.queues[0, tile - 1] = tile
            for y in range(max(top, 0), min(top + SIDE, height)):
                row = 0
                for x in range(max(left, 0), min(left + SIDE, width)):
                    row |= soup[y, x] << x - left
                plane.rows[0, tile, 0, y - top] = row
    counters["awake"] = counters["used"]


@inner
def advance(plane: Plane, generations: int, most_awake: int) -> int:
    """By a multiple of MARGIN. Returns how many tiles were visited, or TOO_MANY."""
    counters, neighbours, queued_for, reports = plane.counters[0], plane.neighbours, plane.queued_for, plane.reports
    visits, awake, work = counters["visits"], counters["awake"], 0
    links, seen = np.int64(neighbours.ctypes.data), np.int64(reports.ctypes.data)
    for _ in range(generations // MARGIN):
        if awake > most_awake or counters["used"] + 8 * awake + 10 >= len(reports):
            return TOO_MANY
        if not awake:
            break
        now = visits & 1
        source, target = np.int64(plane.rows[now].ctypes.data), np.int64(plane.rows[1 - now].ctypes.data)
        visited, queue = plane.queues[now], plane.queues[1 - now]
        call(plane.kernel, (source, target, links, np.int64(visited.ctypes.data), awake, np.int64(MARGIN), seen))
        visits, work, queued = visits + 1, work + awake, np.uint64(0)
        for turn in range(awake):
            tile, changed = visited[turn], reports[turn]
            while changed:
                k = np.uint32(trailing_zeros(changed))
                changed &= changed - np.uint32(1)
                other = neighbours[tile, k]
                if not other:
                    other = create_tile(plane, plane.places[tile, 0] + k % 3 - 1, plane.places[tile, 1] + k // 3 - 1)
                queue[queued] = other  # kept only if it is new: a branch here would be unpredictable
                queued += np.uint64(queued_for[other] != visits)
                queued_for[other] = visits
        awake = np.int64(queued)
    counters["visits"], counters["awake"] = visits, awake
    return work


@inner
def population(plane: Plane) -> int:
    """A cell counts once for each bit of its state. Only tiles that may have changed are counted again."""
    counters, total = plane.counters[0], 0
    rows, since = plane.rows[counters["visits"] & 1], counters["counted_at"]
    for tile in range(np.uint64(1), np.uint64(counters["used"] + 1)):
        if plane.queued_for[tile] >= since:
            count = 0
            for layer in range(rows.shape[1]):
                words = longs_at(np.int64(rows[tile, layer].ctypes.data))
                for k in range(SIDE // 2):
                    count += bit_count(words[k])
            plane.populations[tile] = count
        total += plane.populations[tile]
    counters["counted_at"] = counters["visits"]
    return total
