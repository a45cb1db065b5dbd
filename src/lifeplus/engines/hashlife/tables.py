"""HashLife's hash tables, of nodes and of leaves, which several threads may add to at once.

The number of an empty block is 0, whatever its size. The number of a leaf is LEAF plus its index, and the number of a
node is its index. Leaves and nodes therefore cannot be confused, and a node's children imply its level.

A node consists of 32-bit words: its four or eight children in reading order, and two words for its result. Under a
circuit, a leaf has the layout of a `Tree`'s leaf, with its planes one after another. Under a decision tree, a leaf is
4x4 bytes. An item is a node or a leaf, and its key is all of it except the result.

A table uses open addressing. A slot is 0 if it is empty, and otherwise holds a 32-bit hash above an item's index. Each
thread has its own range of items. It writes a new item there before it claims a slot, so any thread that sees the slot
sees a complete item. An item that never got a slot is cleared before the slots are rebuilt.
"""

from typing import Any

import numpy as np
from numba import from_dtype, int64, types
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import compiled_as, inlined, inner
from lifeplus.engines.jit.intrinsics import load_acquire, longs_at, prefetch, store_if_zero
from lifeplus.engines.jit.records import Record, integers

LEAF = 1 << 31
REHASH_LEAD = 16
LOW_HALF = 0xFFFFFFFF
_NODE_LONGS = 3  # the 64-bit words of a 2D node
_FIRST_FACTOR, _SECOND_FACTOR, _THIRD_FACTOR = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85

TABLE = integers(
    "items",  # the address of the nodes or the leaves
    "longs",  # the number of 64-bit words in an item
    "key",  # how many of those words are the item's key
    "mark",  # LEAF in the table of leaves, and otherwise 0
    "next",  # the thread's unused items run from `next` up to `end`
    "end",
    "slots",  # the address of the slots
    "shift",  # a hash, shifted right by this, is the first slot to try
    "is_shared",
)
# The record through which each thread sees the tables and the current jump.
STORE = integers(
    "frames",  # the address of this thread's frames
    "leaf_level",
    "kernel",  # an address, or 0 under a decision tree
    "workspace",  # the address of the memory in which leaves are stepped
    *("root", "level", "exponent"),
    "work",  # how many more results this turn may compute
    "thread",
    "stop",  # the address of a flag that all threads share
    "busy",  # the address of the shared list of nodes that threads are working on
    nodes=TABLE,
    leaves=TABLE,
)


@inlined
def _folded(word: int, factor: int) -> int:
    product = np.uint64(word) * np.uint64(factor)  # Numba assumes that signed products never overflow
    return int(np.int64(product ^ product >> np.uint64(32)))


@inlined
def _hashed(first: int, second: int) -> int:
    return _folded(_folded(_folded(first, _FIRST_FACTOR) ^ second, _SECOND_FACTOR), _THIRD_FACTOR) >> 32 & LOW_HALF


@inlined
def _long_hash(rows: Any, longs: int) -> int:
    tag = 0
    for at in range(0, longs, 4):
        north = _folded(tag ^ rows[at], _SECOND_FACTOR) ^ rows[at + 1]
        tag = _hashed(north, _folded(_folded(rows[at + 3], _THIRD_FACTOR) ^ rows[at + 2], _FIRST_FACTOR))
    return tag


@inlined
def item_at(table: Record, index: int) -> int:
    return int(table["items"] + 8 * table["longs"] * (np.int64(index) & ~LEAF))


@inlined
def _differ(table: Record, first: int, second: int) -> bool:
    one, other, differing = longs_at(item_at(table, first)), longs_at(item_at(table, second)), 0
    for at in range(0, table["key"], 4):
        for k in range(4):
            differing |= one[at + k] ^ other[at + k]
    return differing != 0


@inlined
def _claim_slot(table: Record, at: int, slot: int) -> bool:
    """Write to a slot that was seen to be empty, and return whether this thread got it first.

    A thread that works alone uses a plain write, because an atomic one would delay its other reads.
    """
    if table["is_shared"]:
        return bool(store_if_zero(table["slots"] + 8 * at, slot))
    longs_at(table["slots"])[at] = slot
    return True


@inner
def node_of(table: Record, north: int, south: int) -> int:
    """Return the 2D node with these quarters, adding it if it is new. The western quarter is each word's low half."""
    if not north | south:
        return 0
    nodes, tag = longs_at(table["items"]), _hashed(north, south)
    at = tag >> table["shift"]
    while True:
        slot = load_acquire(table["slots"] + 8 * at)
        node = slot & LOW_HALF if slot else table["next"]
        own = _NODE_LONGS * node
        if not slot:
            nodes[own], nodes[own + 1], nodes[own + 2] = north, south, 0
            if _claim_slot(table, at, tag << 32 | node):
                table["next"] += 1
                return int(node)
        elif slot >> 32 & LOW_HALF == tag and nodes[own] == north and nodes[own + 1] == south:
            return int(node)
        else:
            at = at + 1 & LOW_HALF >> table["shift"]


@inner
def intern_next_item(table: Record) -> int:
    """Return the number of the leaf or 3D node that was written in the thread's next item, adding it if it is new."""
    new = table["next"]
    if not _differ(table, new, 0):
        return 0
    tag = _long_hash(longs_at(item_at(table, new)), table["key"])
    at = tag >> table["shift"]
    while True:
        slot = load_acquire(table["slots"] + 8 * at)
        if not slot:
            if _claim_slot(table, at, tag << 32 | new):
                table["next"] += 1
                return int(table["mark"] | new)
        elif slot >> 32 & LOW_HALF == tag and not _differ(table, new, slot & LOW_HALF):
            return int(table["mark"] | slot & LOW_HALF)
        else:
            at = at + 1 & LOW_HALF >> table["shift"]


@inlined
def prefetch_slot(table: Record, north: int, south: int) -> None:
    """Prefetch the slot of a 2D node. Prefetching several slots before reading any lets their cache misses overlap."""
    prefetch(table["slots"] + 8 * (_hashed(north, south) >> table["shift"]))


@compiled_as(types.void(from_dtype(TABLE), int64[:, ::1], int64[::1]))
def intern(table: Record, keys: NDArray[np.int64], numbers: NDArray[np.int64]) -> None:
    """Write to `numbers` the number of the item with each key, adding the items that are new."""
    for k in range(len(keys)):
        if keys.shape[1] == 2:
            numbers[k] = node_of(table, keys[k, 0], keys[k, 1])
        else:
            for word in range(table["longs"]):
                longs_at(item_at(table, table["next"]))[word] = keys[k, word] if word < table["key"] else 0
            numbers[k] = intern_next_item(table)


@compiled_as(types.void(from_dtype(TABLE), int64, int64, int64[::1]))
def rehash(table: Record, first: int, stop: int, tags: NDArray[np.int64]) -> None:
    """Give slots to the items from `first` up to `stop`.

    Each slot is prefetched REHASH_LEAD iterations before it is written, and its hash waits in `tags` meanwhile.
    """
    longs, mask = table["longs"], LOW_HALF >> table["shift"]
    for index in range(first, stop + REHASH_LEAD):
        tag = tags[index % REHASH_LEAD]
        if index >= first + REHASH_LEAD and tag >= 0:
            at, slot = tag >> table["shift"], tag << 32 | index - REHASH_LEAD
            while load_acquire(table["slots"] + 8 * at) or not _claim_slot(table, at, slot):
                at = at + 1 & mask
        if index < stop:
            words = longs_at(item_at(table, index))
            if longs == _NODE_LONGS:
                tag = _hashed(words[0], words[1]) if words[0] | words[1] else -1
            else:
                tag = _long_hash(words, table["key"]) if _differ(table, index, 0) else -1
            tags[index % REHASH_LEAD] = tag
            prefetch(table["slots"] + 8 * (tag >> table["shift"]))


@inlined
def halves(low: int, high: int) -> int:
    """Pack two 32-bit numbers into one 64-bit word."""
    return int(np.int64(low) | np.int64(high) << 32)
