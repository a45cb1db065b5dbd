"""A plane of tiles for one short game after another.

Unlike the tiles engine it never discards a tile or grows, so a visit costs little beyond the kernel.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.compiler import Circuit
from lifeplus.compiler.llvm.machine import Kernel
from lifeplus.compiler.llvm.windows import MARGIN, window_kernel
from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import bit_count, longs_at
from lifeplus.engines.tiles.tile_links import Links, Rows, clear, create, enqueue, new_links, visit, wake
from lifeplus.search.compiled.cells import TOO_MANY, Longs
from lifeplus.storage.tile_set import SIDE

INSET = 4  # puts a 16x16 soup in the middle of one tile


class Plane(NamedTuple):
    kernel: int
    links: Links
    rows: Rows
    populations: NDArray[np.uint32]
    counted_at: Longs
    """One number: the visit at which `populations` was last brought up to date."""


def new_plane(circuit: Circuit, tiles: int) -> tuple[Plane, Kernel]:
    """The kernel must be kept for as long as the plane."""
    kernel, rows = window_kernel(circuit), np.zeros((2, tiles, circuit.planes, SIDE), np.uint32)
    return Plane(kernel.address, new_links(tiles), rows, np.zeros(tiles, np.uint32), np.zeros(1, np.int64)), kernel


@inner
def wake_tile(plane: Plane, tile: np.uint32) -> None:
    counters = plane.links.counters[0]
    counters["awake"] = enqueue(plane.links, tile, counters["visits"], np.uint64(counters["awake"]))


@inner
def load(plane: Plane, soup: NDArray[np.uint8]) -> None:
    """Start again from cells in state 1, indexed [y, x]. All tiles within a visit's reach of them are awake."""
    for used in range(1, plane.links.counters[0]["used"]):
        plane.populations[used] = 0
        for layer in range(plane.rows.shape[2]):
            for y in range(SIDE):
                plane.rows[0, used, layer, y] = plane.rows[1, used, layer, y] = 0
    clear(plane.links)
    plane.counted_at[0], (height, width) = 0, soup.shape
    for tile_y in range((height - 1 + INSET + MARGIN) // SIDE + 1):
        for tile_x in range((width - 1 + INSET + MARGIN) // SIDE + 1):
            tile, left, top = create(plane.links, tile_x, tile_y), tile_x * SIDE - INSET, tile_y * SIDE - INSET
            wake_tile(plane, tile)
            for y in range(max(top, 0), min(top + SIDE, height)):
                row = 0
                for x in range(max(left, 0), min(left + SIDE, width)):
                    row |= soup[y, x] << x - left
                plane.rows[0, tile, 0, y - top] = row


@inner
def advance(plane: Plane, generations: int, most_awake: int) -> int:
    """By a multiple of MARGIN. Returns how many tiles were visited, or TOO_MANY."""
    counters, work = plane.links.counters[0], 0
    for _ in range(generations // MARGIN):
        awake = counters["awake"]
        if awake > most_awake or counters["used"] + 8 * awake + 10 > len(plane.populations):
            return TOO_MANY
        if not awake:
            break
        visit(plane.links, plane.rows, plane.kernel)
        wake(plane.links)
        work += awake
    return work


@inner
def population(plane: Plane) -> int:
    """A cell counts once for each bit of its state. Only tiles that may have changed are counted again."""
    counters, total = plane.links.counters[0], 0
    rows, since = plane.rows[counters["visits"] & 1], plane.counted_at[0]
    for tile in range(np.uint64(1), np.uint64(counters["used"])):
        if plane.links.queued_for[tile] >= since:
            count = 0
            for layer in range(rows.shape[1]):
                words = longs_at(np.int64(rows[tile, layer].ctypes.data))
                for k in range(SIDE // 2):
                    count += bit_count(words[k])
            plane.populations[tile] = count
        total += plane.populations[tile]
    plane.counted_at[0] = counters["visits"]
    return total
