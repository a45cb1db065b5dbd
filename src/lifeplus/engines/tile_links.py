"""Which tiles exist, which adjoin, and which are awake. Nothing here depends on the rule.

Tile 0 is always empty, and stands for every tile that does not exist. Once a visit is settled, every tile whose window
holds a cell exists, and every tile whose window has changed is queued for the next visit.

Numba's cache notices changes to this file only, so it repeats the three numbers that it takes from the kernel.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from lifeplus.engines.native import call, compiled, inlined

GENERATIONS_PER_VISIT = 4
SAW_NOTHING = 1 << 9
ALL_CHANGED = SAW_NOTHING - 1
_ITSELF = 4  # in the 3x3 block of neighbours

COUNTERS = np.dtype(
    [
        ("visits", np.int64),  # its parity names the current buffer and queue
        ("used", np.int64),  # no tile from this number on has ever existed
        ("free", np.int64),  # the first of a chain of tiles that can be used again, or 0
        ("awake", np.int64),  # the length of the current queue
        ("reported", np.int64),  # the length of the other queue, while its reports are not yet settled
    ]
)


class Links(NamedTuple):
    counters: NDArray[np.void]
    places: NDArray[np.int64]
    """[tile, axis]"""
    neighbours: NDArray[np.uint32]
    """[tile, k]: the 3x3 block around each tile. All 0 for a tile that does not exist."""
    buckets: NDArray[np.uint32]
    """A hash table by place: the first tile of each chain."""
    chained: NDArray[np.uint32]
    """The next tile in the same bucket, or in the free chain."""
    queues: NDArray[np.uint32]
    """[parity, turn]"""
    queued: NDArray[np.uint8]
    """Whether a tile is in the queue being built."""
    reports: NDArray[np.uint32]
    """[turn]: what the kernel saw of each tile in the last visit."""


@inlined
def _bucket(buckets: NDArray[np.uint32], x: int, y: int) -> int:
    return ((x * 0x2545F4914F6CDD1D + y) * 0x5851F42D4C957F2D >> 32) & (len(buckets) - 1)


@compiled
def _create(links: Links, x: int, y: int) -> int:
    """A new empty tile, linked to those around it. 0 if there is no room."""
    counters, places, neighbours, buckets, chained = links.counters[0], *links[1:5]
    tile = counters["free"]
    if tile:
        counters["free"] = chained[tile]
    elif counters["used"] < len(places):
        tile = counters["used"]
        counters["used"] += 1
    else:
        return 0
    places[tile, 0], places[tile, 1] = x, y
    bucket = _bucket(buckets, x, y)
    chained[tile], buckets[bucket] = buckets[bucket], tile
    for k in range(9):
        other_x, other_y = x + k % 3 - 1, y + k // 3 - 1
        other = buckets[_bucket(buckets, other_x, other_y)]
        while other and (places[other, 0] != other_x or places[other, 1] != other_y):
            other = chained[other]
        neighbours[tile, k] = other
        if other:
            neighbours[other, 8 - k] = tile
    return int(tile)


@compiled
def _discard(links: Links, tile: np.uint32) -> None:
    counters, places, neighbours, buckets, chained = links.counters[0], *links[1:5]
    for k in range(9):
        neighbours[neighbours[tile, k], 8 - k] = 0
        neighbours[tile, k] = 0
    bucket = _bucket(buckets, places[tile, 0], places[tile, 1])
    before = buckets[bucket]
    if before == tile:
        buckets[bucket] = chained[tile]
    else:
        while chained[before] != tile:
            before = chained[before]
        chained[before] = chained[tile]
    chained[tile], counters["free"] = counters["free"], tile


@compiled
def rehash(links: Links) -> None:
    """Fill empty buckets."""
    for tile in range(1, links.counters[0]["used"]):
        if links.neighbours[tile, _ITSELF]:
            bucket = _bucket(links.buckets, links.places[tile, 0], links.places[tile, 1])
            links.chained[tile], links.buckets[bucket] = links.buckets[bucket], tile


@compiled
def start(links: Links, places: NDArray[np.int64]) -> None:
    """Create tiles 1, 2, ... as if a visit had just changed them all."""
    links.counters[0]["used"], links.counters[0]["reported"] = 1, len(places)
    for turn in range(len(places)):
        links.queues[1, turn] = _create(links, places[turn, 0], places[turn, 1])
        links.reports[turn] = ALL_CHANGED


@compiled
def count_visit(links: Links) -> None:
    counters = links.counters[0]
    counters["visits"] += 1
    counters["reported"], counters["awake"] = counters["awake"], 0


@compiled
def settle(links: Links) -> bool:
    """Act on the last visit's reports. False if tiles ran out: it can then be called again with more room."""
    counters, neighbours, queued, reports = links.counters[0], links.neighbours, links.queued, links.reports
    if not counters["reported"]:
        return True
    now = counters["visits"] % 2
    visited, queue = links.queues[1 - now, : counters["reported"]], links.queues[now]
    awake = np.uint64(counters["awake"])
    for turn in range(len(visited)):
        tile, changed = visited[turn], reports[turn] & np.uint32(ALL_CHANGED)
        while changed:
            k = np.uint32(trailing_zeros(changed))
            changed &= changed - np.uint32(1)
            other = neighbours[tile, k]
            if not other:
                other = np.uint32(_create(links, links.places[tile, 0] + k % 3 - 1, links.places[tile, 1] + k // 3 - 1))
                if not other:
                    counters["awake"] = awake
                    return False
            queue[awake] = other  # kept only if it is new: a branch here would be unpredictable
            awake += np.uint64(queued[other] ^ 1)
            queued[other] = 1
    for turn in range(len(visited)):
        if reports[turn] & SAW_NOTHING and not queued[visited[turn]]:
            _discard(links, visited[turn])
    for turn in range(awake):
        queued[queue[turn]] = 0
    counters["awake"], counters["reported"] = awake, 0
    return True


@compiled
def run(links: Links, rows: NDArray[np.uint32], kernel: int, most: int, work: int, crowd: int) -> int:
    """Make up to `most` visits. Stop early once `work` tiles were visited, `crowd` are awake, or tiles run out."""
    counters = links.counters[0]
    for made in range(1, most + 1):
        now, awake = counters["visits"] % 2, counters["awake"]
        source, target = np.int64(rows[now].ctypes.data), np.int64(rows[1 - now].ctypes.data)
        neighbours, queue = np.int64(links.neighbours.ctypes.data), np.int64(links.queues[now].ctypes.data)
        reports = np.int64(links.reports.ctypes.data)
        call(kernel, (source, target, neighbours, queue, awake, np.int64(GENERATIONS_PER_VISIT), reports))
        count_visit(links)
        work -= awake
        if not settle(links) or work <= 0 or not 0 < counters["awake"] < crowd:
            return made
    return most
