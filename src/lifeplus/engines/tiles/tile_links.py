"""Which tiles exist, which adjoin, and which are awake. Nothing here depends on the rule.

Tile 0 is always empty, and stands for every tile that does not exist. After `wake` has processed a visit's reports,
every tile whose window holds a cell exists, and every tile whose window has changed is queued for the next visit. Two
buffers alternate in holding the cells, and differ only in the layers that are to be stepped. No tile is ever discarded.

`compiler/llvm/tile_windows.py` describes neighbours, changes and reports.
"""

from typing import Any

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import call, longs_at, mixed, word_at, words_at
from lifeplus.engines.jit.records import Record, integers

LINKS = integers(
    "kernel",
    "block_size",  # the number of tiles in a tile's neighbourhood: 9 or 27
    "margin",  # the margin of a tile's window, which is also the generations in a visit
    *("capacity", "tile_bytes", "buffer_bytes"),
    "rows",  # [parity, tile, plane, row]
    "places",  # [tile, axis], with three axes even in 2D
    "neighbours",  # [tile, k]
    "slots",  # an open-addressed hash table of tiles by place
    "last_slot",  # the number of slots, which is a power of two, minus 1
    "queues",  # [parity, position]; each queue has room for capacity + 1 tiles
    "changes",  # [tile]; it is not 0 exactly for the tiles that are queued
    "reports",  # as the kernel writes them
    "scratch",
    "visits",  # the number of visits so far, whose parity selects the current buffer and queue
    "used",  # how many tiles exist, including tile 0
    "reserved",  # how many of the free tiles `tile_at` must not take
    "awake",  # the length of the current queue
    "visited",  # the length of the other queue, until its tiles' changes are cleared
    "is_full",
)


@inner
def queue_of(links: Record, visits: int) -> int:
    return int(links["queues"] + 4 * (visits & 1) * (links["capacity"] + 1))


@inner
def rows_of(links: Record, tile: int, visits: int) -> int:
    return int(links["rows"] + (visits & 1) * links["buffer_bytes"] + tile * links["tile_bytes"])


@inner
def slot_of(links: Record, x: int, y: int, z: int) -> int:
    """Return the slot that holds the tile at a place, or else the empty slot where that tile would go."""
    places, slot = longs_at(links["places"]), mixed(x ^ y << 21 ^ z << 42)
    while True:
        slot &= links["last_slot"]
        at = 3 * word_at(links["slots"], slot)
        if not at or not (places[at] ^ x | places[at + 1] ^ y | places[at + 2] ^ z):
            return int(slot)
        slot += 1


@inner
def tile_at(links: Record, x: int, y: int, z: int) -> int:
    """Return the tile at a place. A missing tile is created and linked to its neighbours, or is 0 if none is free."""
    slots, slot, tile = words_at(links["slots"]), slot_of(links, x, y, z), links["used"]
    if slots[slot] or tile + links["reserved"] == links["capacity"]:
        return int(word_at(links["slots"], slot))
    places, neighbours, block = longs_at(links["places"]), words_at(links["neighbours"]), links["block_size"]
    places[3 * tile], places[3 * tile + 1], places[3 * tile + 2] = x, y, z
    slots[slot], links["used"] = tile, tile + 1
    for k in range(block):
        other = word_at(links["slots"], slot_of(links, x + k % 3 - 1, y + k // 3 % 3 - 1, z + k // 9 - block // 27))
        neighbours[block * tile + k] = other
        neighbours[block * other + block - 1 - k] = tile if other else 0
    return int(tile)


@inner
def _new_neighbour(links: Record, index: int) -> int:
    block = links["block_size"]
    place, k = longs_at(links["places"] + 24 * (index // block)), index % block
    return tile_at(links, place[0] + k % 3 - 1, place[1] + k // 3 % 3 - 1, place[2] + k // 9 - block // 27)


@inner
def enqueue(changes: Any, queue: Any, awake: int, tile: int, layers: int) -> int:
    """Mark some layers of a tile as changed, queue the tile if it is not queued, and return the queue's new length.

    The tile is written after the end of the queue in either case, because a branch would be unpredictable.
    """
    before = changes[tile]
    queue[awake], changes[tile] = tile, before | layers
    return int(awake + (before == 0))


@inner
def wake(links: Record, reports: int) -> bool:
    """Queue the tiles whose windows the last visit changed.

    Returns False if the grid ran out of tiles. The cells are then still valid, but the links and queues are not.
    """
    changes, awake = longs_at(links["changes"]), links["awake"]
    visited, queue = words_at(queue_of(links, links["visits"] + 1)), words_at(queue_of(links, links["visits"]))
    for turn in range(links["visited"]):
        changes[visited[turn]] = 0
    report, end, links["visited"] = reports + 8, longs_at(reports)[0], 0
    while report < end:
        tile = word_at(links["neighbours"], longs_at(report)[0])
        if not tile:
            tile = _new_neighbour(links, longs_at(report)[0])
            if not tile:
                links["is_full"] = 1
                return False
        awake, report = enqueue(changes, queue, awake, tile, longs_at(report)[1]), report + 16
    links["awake"] = awake
    return True


@inner
def visit(links: Record) -> bool:
    """Step the tiles that are awake, and return the result of `wake`. At least one tile must be awake."""
    visits, awake = links["visits"], links["awake"]
    buffers, tiles = (rows_of(links, 0, visits), rows_of(links, 0, visits + 1)), (queue_of(links, visits), awake)
    after = links["margin"], links["reports"], links["scratch"]
    call(links["kernel"], (*buffers, links["neighbours"], links["changes"], *tiles, *after))
    links["visits"], links["visited"], links["awake"] = visits + 1, awake, 0
    return wake(links, links["reports"])
