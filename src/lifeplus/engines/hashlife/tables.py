"""HashLife's hash tables, of nodes and of leaves, which several threads may add to at once.

A block's number is 0 if it is empty, whatever its size; LEAF plus its index if it is a leaf; and otherwise its index
among the nodes. So leaves and nodes cannot be confused, and a node's children imply its level.

A node is 32-bit words: its four or eight children in reading order, and two for its result. Under a circuit a leaf is a
tree's, with its planes one after another. Under a decision tree it is 4x4 bytes. An item's key is all but its result.

A table is open-addressed, and a slot holds the top half of a hash above an index, or 0. Each thread has a range of
items of its own. It writes a new one there and then claims a slot, so that whoever sees the slot sees a whole item. An
item that was never claimed is cleared before the slots are rebuilt.
"""

from typing import Any

import numpy as np
from numba import from_dtype, int64, types
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import compiled_as, inlined, inner
from lifeplus.engines.jit.intrinsics import load_acquire, longs_at, prefetch, store_if_zero

LEAF = 1 << 31
REHASH_LEAD = 16
LOW_HALF = 0xFFFFFFFF
_NODE_LONGS = 3  # of a flat one
_FIRST_FACTOR, _SECOND_FACTOR, _THIRD_FACTOR = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85

TABLE = np.dtype(
    [
        ("items", np.int64),  # the address of the nodes or the leaves
        ("longs", np.int64),  # the 64-bit words of each
        ("key", np.int64),  # how many of those are its key
        ("mark", np.int64),  # LEAF, or 0
        ("next", np.int64),  # the thread's own range of unused items
        ("end", np.int64),
        ("slots", np.int64),  # an address
        ("shift", np.int64),  # a hash's top half, shifted right by this, is its first slot
        ("is_shared", np.int64),
    ]
)
Record = Any


@inlined
def _mixed(word: int, factor: int) -> int:
    product = np.uint64(word) * np.uint64(factor)  # Numba takes it that signed products never overflow
    return int(np.int64(product ^ product >> np.uint64(32)))


@inlined
def _hashed(first: int, second: int) -> int:
    return _mixed(_mixed(_mixed(first, _FIRST_FACTOR) ^ second, _SECOND_FACTOR), _THIRD_FACTOR) >> 32 & LOW_HALF


@inlined
def _long_hash(rows: Any, longs: int) -> int:
    tag = 0
    for at in range(0, longs, 4):
        north = _mixed(tag ^ rows[at], _SECOND_FACTOR) ^ rows[at + 1]
        tag = _hashed(north, _mixed(_mixed(rows[at + 3], _THIRD_FACTOR) ^ rows[at + 2], _FIRST_FACTOR))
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
def _claimed(table: Record, at: int, slot: int) -> bool:
    """Of a slot that was seen to be empty. An atomic write would hold up a lone thread's other reads."""
    if table["is_shared"]:
        return bool(store_if_zero(table["slots"] + 8 * at, slot))
    longs_at(table["slots"])[at] = slot
    return True


@inner
def node_of(table: Record, north: int, south: int) -> int:
    """The flat node whose quarters are the halves of two words, western halves low."""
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
            if _claimed(table, at, tag << 32 | node):
                table["next"] += 1
                return int(node)
        elif slot >> 32 & LOW_HALF == tag and nodes[own] == north and nodes[own + 1] == south:
            return int(node)
        else:
            at = at + 1 & LOW_HALF >> table["shift"]


@inner
def entered(table: Record) -> int:
    """The leaf or solid node that has been written in the thread's next item."""
    new = table["next"]
    if not _differ(table, new, 0):
        return 0
    tag = _long_hash(longs_at(item_at(table, new)), table["key"])
    at = tag >> table["shift"]
    while True:
        slot = load_acquire(table["slots"] + 8 * at)
        if not slot:
            if _claimed(table, at, tag << 32 | new):
                table["next"] += 1
                return int(table["mark"] | new)
        elif slot >> 32 & LOW_HALF == tag and not _differ(table, new, slot & LOW_HALF):
            return int(table["mark"] | slot & LOW_HALF)
        else:
            at = at + 1 & LOW_HALF >> table["shift"]


@inlined
def expect(table: Record, north: int, south: int) -> None:
    """Asking for several slots before reading any lets their cache misses overlap."""
    prefetch(table["slots"] + 8 * (_hashed(north, south) >> table["shift"]))


@compiled_as(types.void(from_dtype(TABLE), int64[:, ::1], int64[::1]))
def intern(table: Record, keys: NDArray[np.int64], numbers: NDArray[np.int64]) -> None:
    """Number some items, given by their keys."""
    for k in range(len(keys)):
        if keys.shape[1] == 2:
            numbers[k] = node_of(table, keys[k, 0], keys[k, 1])
        else:
            for word in range(table["longs"]):
                longs_at(item_at(table, table["next"]))[word] = keys[k, word] if word < table["key"] else 0
            numbers[k] = entered(table)


@compiled_as(types.void(from_dtype(TABLE), int64, int64, int64[::1]))
def rehash(table: Record, first: int, stop: int, tags: NDArray[np.int64]) -> None:
    """Give slots to some items. Each is asked for some turns before it is written, while its hash waits in `tags`."""
    longs, mask = table["longs"], LOW_HALF >> table["shift"]
    for index in range(first, stop + REHASH_LEAD):
        tag = tags[index % REHASH_LEAD]
        if index >= first + REHASH_LEAD and tag >= 0:
            at, slot = tag >> table["shift"], tag << 32 | index - REHASH_LEAD
            while load_acquire(table["slots"] + 8 * at) or not _claimed(table, at, slot):
                at = at + 1 & mask
        if index < stop:
            words = longs_at(item_at(table, index))
            if longs == _NODE_LONGS:
                tag = _hashed(words[0], words[1]) if words[0] | words[1] else -1
            else:
                tag = _long_hash(words, table["key"]) if _differ(table, index, 0) else -1
            tags[index % REHASH_LEAD] = tag
            prefetch(table["slots"] + 8 * (tag >> table["shift"]))
