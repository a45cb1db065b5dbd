"""The compiled functions that the tiles engine calls from Python."""

from numba import from_dtype, int64, types

from lifeplus.engines.jit.compiling import compiled_as
from lifeplus.engines.jit.intrinsics import longs_at
from lifeplus.engines.jit.records import Record
from lifeplus.engines.tiles.tile_links import LINKS, tile_at, visit, wake

_LINKS = from_dtype(LINKS)


@compiled_as(types.boolean(_LINKS, int64, int64))
def link(links: Record, written: int, reports: int) -> bool:
    """Link the new tiles numbered below `written`, whose places are already set, and return the result of `wake`."""
    for tile in range(links["used"], written):
        place = longs_at(links["places"] + 24 * tile)
        tile_at(links, place[0], place[1], place[2])
    return wake(links, reports)


@compiled_as(int64(_LINKS, int64, int64, int64))
def run(links: Record, most: int, work: int, crowd: int) -> int:
    """Make up to `most` visits, and return how many were made.

    It stops early when `work` tiles have been visited, when no tile or `crowd` tiles are awake, or when the grid is
    full.
    """
    for made in range(1, most + 1):
        work -= links["awake"]
        if not visit(links) or work <= 0 or not 0 < links["awake"] < crowd:
            return made
    return most
