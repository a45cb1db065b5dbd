"""Which tiles exist, which adjoin, and which are awake. Nothing here depends on the rule.

Tile 0 is always empty, and stands for every tile that does not exist. Once a visit's reports have been acted on, every
tile whose window holds a cell exists, and every tile whose window has changed is queued for the next visit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.compiler.llvm.windows import ALL_CHANGED, MARGIN, NEIGHBOURS_STRIDE, SAW_NOTHING
from lifeplus.engines.jit.compiling import compiled, inlined, inner
from lifeplus.engines.jit.intrinsics import call, trailing_zeros

ITSELF = 4
"""In the 3x3 block of neighbours."""
BYTES_PER_TILE = 90

_COUNTERS = np.dtype(
    [
        ("visits", np.int64),  # its parity names the current buffer and queue
        ("used", np.int64),  # no tile from this number on has ever existed
        ("free", np.int64),  # the first of a chain of tiles that can be used again, or 0
        ("awake", np.int64),  # the length of the current queue
        ("reported", np.int64),  # the length of the other queue, while its reports are not yet acted on
    ]
)

Rows = NDArray[np.uint32]
"""[parity, tile, plane, y]: two buffers that take turns. A sleeping tile is the same in both."""


class Links(NamedTuple):
    counters: NDArray[np.void]
    places: NDArray[np.int64]
    """[tile, axis]"""
    neighbours: NDArray[np.uint32]
    """[tile, k]: the 3x3 block around each tile. All 0 for a tile that has been discarded."""
    buckets: NDArray[np.uint32]
    """A hash table by place: the first tile of each chain."""
    chained: NDArray[np.uint32]
    """The next tile in the same bucket, or in the free chain."""
    queues: NDArray[np.uint32]
    """[parity, turn]"""
    queued_for: NDArray[np.int64]
    """The last visit that each tile was queued for."""
    reports: NDArray[np.uint32]
    """[turn]: what the kernel saw of each tile in the last visit."""


def new_links(capacity: int) -> Links:
    counters = np.zeros(1, _COUNTERS)
    counters["used"] = 1
    return Links(
        counters=counters,
        places=np.zeros((capacity, 2), np.int64),
        neighbours=np.zeros((capacity, NEIGHBOURS_STRIDE), np.uint32),
        buckets=np.zeros(1 << capacity.bit_length(), np.uint32),
        chained=np.zeros(capacity, np.uint32),
        queues=np.zeros((2, capacity + 1), np.uint32),
        queued_for=np.zeros(capacity, np.int64),
        reports=np.zeros(capacity, np.uint32),
    )


@inlined
def _bucket(links: Links, x: int, y: int) -> int:
    return int(np.uint64((x * 0x2545F4914F6CDD1D + y) * 0x5851F42D4C957F2D >> 32 & len(links.buckets) - 1))


@inner
def find(links: Links, x: int, y: int) -> np.uint32:
    tile: np.uint32 = links.buckets[_bucket(links, x, y)]
    while tile and (links.places[tile, 0] != x or links.places[tile, 1] != y):
        tile = links.chained[tile]
    return tile


@inner
def _enter(links: Links, tile: np.uint32) -> None:
    bucket = _bucket(links, links.places[tile, 0], links.places[tile, 1])
    links.chained[tile], links.buckets[bucket] = links.buckets[bucket], tile


@inner
def create(links: Links, x: int, y: int) -> np.uint32:
    """A new tile, linked to those around it. 0 if there is no room."""
    counters = links.counters[0]
    tile = np.uint32(counters["free"])
    if tile:
        counters["free"] = links.chained[tile]
    elif counters["used"] < len(links.places):
        tile = np.uint32(counters["used"])
        counters["used"] += 1
    else:
        return tile
    links.places[tile, 0], links.places[tile, 1], links.queued_for[tile] = x, y, -1
    _enter(links, tile)
    for k in range(9):
        other = links.neighbours[tile, k] = find(links, x + k % 3 - 1, y + k // 3 - 1)
        if other:
            links.neighbours[other, 8 - k] = tile
    return tile


@inner
def _discard(links: Links, tile: np.uint32) -> None:
    counters, neighbours, chained = links.counters[0], links.neighbours, links.chained
    for k in range(9):
        neighbours[neighbours[tile, k], 8 - k] = 0
        neighbours[tile, k] = 0
    bucket = _bucket(links, links.places[tile, 0], links.places[tile, 1])
    before = links.buckets[bucket]
    if before == tile:
        links.buckets[bucket] = chained[tile]
    else:
        while chained[before] != tile:
            before = chained[before]
        chained[before] = chained[tile]
    chained[tile], counters["free"] = counters["free"], tile


@inner
def clear(links: Links) -> None:
    """It costs only by the tiles that were used."""
    counters = links.counters[0]
    for tile in range(1, counters["used"]):
        links.buckets[_bucket(links, links.places[tile, 0], links.places[tile, 1])] = 0
    counters["visits"] = counters["free"] = counters["awake"] = counters["reported"] = 0
    counters["used"] = 1


@compiled
def rehash(links: Links) -> None:
    """Fill empty buckets."""
    for tile in range(1, links.counters[0]["used"]):
        if links.neighbours[tile, ITSELF]:
            _enter(links, np.uint32(tile))


@compiled
def start(links: Links, places: NDArray[np.int64]) -> None:
    """Create tiles 1, 2, ... as if a visit had just changed them all."""
    links.counters[0]["reported"] = len(places)
    for turn in range(len(places)):
        links.queues[1, turn] = create(links, places[turn, 0], places[turn, 1])
        links.reports[turn] = ALL_CHANGED


@compiled
def count_visit(links: Links) -> None:
    counters = links.counters[0]
    counters["visits"] += 1
    counters["reported"], counters["awake"] = counters["awake"], 0


@inner
def visit(links: Links, rows: Rows, kernel: int) -> None:
    """Step the active tiles, of which there must be some."""
    counters = links.counters[0]
    now = counters["visits"] & 1
    source, target = np.int64(rows[now].ctypes.data), np.int64(rows[1 - now].ctypes.data)
    neighbours, queue = np.int64(links.neighbours.ctypes.data), np.int64(links.queues[now].ctypes.data)
    reports = np.int64(links.reports.ctypes.data)
    call(kernel, (source, target, neighbours, queue, counters["awake"], np.int64(MARGIN), reports))
    count_visit(links)


@inlined
def enqueue(links: Links, tile: np.uint32, visits: int, awake: np.uint64) -> np.uint64:
    """Returns the queue's new length. The tile is written even if it is not new: a branch would be unpredictable."""
    links.queues[np.uint64(visits & 1), awake] = tile
    is_new, links.queued_for[tile] = links.queued_for[tile] != visits, visits
    return awake + np.uint64(is_new)


@inner
def wake(links: Links) -> bool:
    """Queue the tiles whose windows the last visit changed. False if tiles ran out: call it again with more room."""
    counters = links.counters[0]
    visits, awake = counters["visits"], np.uint64(counters["awake"])
    visited = links.queues[1 - (visits & 1), : counters["reported"]]
    for turn in range(len(visited)):
        tile, changed = visited[turn], links.reports[turn] & np.uint32(ALL_CHANGED)
        while changed:
            k = np.uint32(trailing_zeros(changed))
            changed &= changed - np.uint32(1)
            other = links.neighbours[tile, k]
            if not other:
                other = create(links, links.places[tile, 0] + k % 3 - 1, links.places[tile, 1] + k // 3 - 1)
                if not other:
                    counters["awake"] = awake
                    return False
            awake = enqueue(links, other, visits, awake)
    counters["awake"] = awake
    return True


@compiled
def relink(links: Links) -> bool:
    """As `wake`, and then discard the tiles that have nothing in sight."""
    counters = links.counters[0]
    if not wake(links):
        return False
    visited = links.queues[1 - (counters["visits"] & 1), : counters["reported"]]
    for turn in range(len(visited)):
        if links.reports[turn] & SAW_NOTHING and links.queued_for[visited[turn]] != counters["visits"]:
            _discard(links, visited[turn])
    counters["reported"] = 0
    return True


@compiled
def run(links: Links, rows: Rows, kernel: int, most: int, work: int, crowd: int) -> int:
    """Make up to `most` visits. Stop early once `work` tiles were visited, `crowd` are awake, or tiles run out."""
    counters = links.counters[0]
    for made in range(1, most + 1):
        work -= counters["awake"]
        visit(links, rows, kernel)
        if not relink(links) or work <= 0 or not 0 < counters["awake"] < crowd:
            return made
    return most
