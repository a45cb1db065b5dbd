"""The last few saved states of a game, from which its end can be played again.

A checkpoint holds the distant ships, and then the rows of the game's own tiles, in the order in which the game first
woke them. A large game is neither saved nor restored, since going back wakes all its tiles at once.
"""

import numpy as np

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import longs_at, records_of, words_at
from lifeplus.engines.jit.records import Record, integers, point_at
from lifeplus.engines.tiles.tile_links import enqueue, queue_of, rows_of
from lifeplus.objects.compiled.cells import copy
from lifeplus.objects.compiled.distant_ships import SHIP_WORDS

SAMPLES_APART = 4
_KEPT, _MOST_WORDS = 4, 1 << 13
_HEAD = integers("sample", "ships", "tiles")  # a sample of 0 means that nothing is saved
_head_at = records_of(_HEAD)

CHECKPOINTS = integers("heads", "words")


class CheckpointMemory:
    def __init__(self, checkpoints: Record) -> None:
        self.heads, self.words = np.zeros(_KEPT, _HEAD), np.zeros((_KEPT, _MOST_WORDS), np.int64)
        point_at(checkpoints, self)


@inner
def forget_all(checkpoints: Record) -> None:
    for slot in range(_KEPT):
        _head_at(checkpoints["heads"], slot)["sample"] = 0


@inner
def _is_small(grid: Record, distant: Record) -> bool:
    return int(SHIP_WORDS * distant["count"] + (grid["links"]["tile_bytes"] >> 3) * grid["own_count"]) <= _MOST_WORDS


@inner
def save(checkpoints: Record, grid: Record, distant: Record, sample: int) -> None:
    links, slot, tile_words = grid["links"], sample // SAMPLES_APART % _KEPT, grid["links"]["tile_bytes"] >> 3
    if _is_small(grid, distant):
        head, at = _head_at(checkpoints["heads"], slot), checkpoints["words"] + 8 * _MOST_WORDS * slot
        head["sample"], head["ships"], head["tiles"] = sample, distant["count"], grid["own_count"]
        at += 8 * copy(distant["ships"], SHIP_WORDS * distant["count"], 0, at)
        for k in range(grid["own_count"]):
            at += 8 * copy(rows_of(links, longs_at(grid["own"])[k], links["visits"]), tile_words, 0, at)


@inner
def restore(checkpoints: Record, grid: Record, distant: Record, latest: int) -> int:
    """Go back to the last checkpoint that is no later than that sample. Return its sample, or 0 if there is none."""
    links, slot, sample = grid["links"], 0, 0
    for other in range(_KEPT if _is_small(grid, distant) else 0):
        if sample < _head_at(checkpoints["heads"], other)["sample"] <= latest:
            slot, sample = other, _head_at(checkpoints["heads"], other)["sample"]
    if sample:
        head, at = _head_at(checkpoints["heads"], slot), checkpoints["words"] + 8 * _MOST_WORDS * slot
        distant["count"], queue = head["ships"], words_at(queue_of(links, links["visits"]))
        at += 8 * copy(at, SHIP_WORDS * head["ships"], 0, distant["ships"])
        for k in range(grid["own_count"]):
            tile = longs_at(grid["own"])[k]
            saved = at + k * links["tile_bytes"] if k < head["tiles"] else rows_of(links, 0, 0)  # tile 0 is empty
            copy(saved, links["tile_bytes"] >> 3, 0, rows_of(links, tile, links["visits"]))
            links["awake"] = enqueue(longs_at(links["changes"]), queue, links["awake"], tile, -1)
    return sample
