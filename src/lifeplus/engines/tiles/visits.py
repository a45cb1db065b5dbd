"""The compiled functions that the tiles engine calls from Python."""

from numba import from_dtype, int64, types

from lifeplus.engines.jit.compiling import compiled_as
from lifeplus.engines.jit.intrinsics import longs_at
from lifeplus.engines.jit.records import Record
from lifeplus.engines.tiles.lone_ships import FLEET, STRIDE, put_back, take_off
from lifeplus.engines.tiles.tile_links import LINKS, tile_at, visit, wake

_LINKS = from_dtype(LINKS)
_VISITS_PER_SEARCH = 4 * STRIDE  # how often to look for lone ships


@compiled_as(types.boolean(_LINKS, int64, int64))
def link(links: Record, written: int, reports: int) -> bool:
    """Link the new tiles numbered below `written`, whose places are already set, and return the result of `wake`."""
    for tile in range(links["used"], written):
        place = longs_at(links["places"] + 24 * tile)
        tile_at(links, place[0], place[1], place[2])
    return wake(links, reports)


@compiled_as(int64(_LINKS, from_dtype(FLEET), int64, int64, int64))
def run(links: Record, fleet: Record, most: int, work: int, crowd: int) -> int:
    """Make up to `most` visits, and return how many were made.

    It stops early when `work` tiles have been visited, when nothing moves or `crowd` tiles are awake, or when the grid
    is full. A ship that is off the grid counts as the two tiles that it would keep awake.
    """
    made, busy = 0, links["awake"]
    while made < most and work > 0 and 0 < busy < crowd:
        made, work = made + 1, work - busy
        if links["awake"] and not visit(links):
            break
        if made % _VISITS_PER_SEARCH == 0 and most - made >= _VISITS_PER_SEARCH:
            take_off(fleet, links, made, most)
        if made % STRIDE == 0:
            put_back(fleet, links, made, False)
        busy = links["awake"] + 2 * fleet["count"]
    put_back(fleet, links, made, True)
    return made
