"""HashLife's hash tables, of nodes and of leaves, which several threads may add to at once.

The number of an empty block is 0, whatever its size. The number of a leaf is LEAF plus its index, and the number of a
node is its index. Leaves and nodes therefore cannot be confused, and a node's children imply its level.

A node consists of 32-bit words: its four or eight children in reading order, and two words for its result. Under a
circuit, a leaf has the layout of a `Tree`'s leaf, with its planes one after another. Under a decision tree, a leaf is
4x4 bytes. An item is a node or a leaf, and its key is all of it except the result.

A table uses open addressing. The high bits of a 32-bit hash choose a bucket of four slots, which are examined without
a branch. A slot is a 32-bit word. It is 0 if empty, and otherwise holds the hash's low bits above an item's index.

Each thread has its own range of items. It writes a new item there before it claims a slot, so any thread that sees the
slot sees a complete item. An item that never got a slot is cleared before the slots are rebuilt.

A lookup misses the cache twice, at the slot and at the item. So each thread collects its lookups in a queue and does
them together, which lets their misses overlap. An entry of the queue has a key, 32 bits each for its hash and its
likely slot, and the address of the word that receives the block's number. `tail` is the address of the next entry.
"""

import numpy as np
from numba import from_dtype, int64, types
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import compiled_as, inlined, inner
from lifeplus.engines.jit.intrinsics import (
    load_word_acquire,
    longs_at,
    prefetch,
    store_if_zero,
    trailing_zeros,
    word_at,
    words_at,
)
from lifeplus.engines.jit.records import Record, integers

LEAF = 1 << 31
REHASH_LEAD = 16
LOW_HALF = 0xFFFFFFFF
LONGS_AFTER_KEY = 2  # in an entry of a queue
_BUCKET = 4
_SQUARE_KEY = 2  # the 64-bit words in the key of a 2D node
_FIRST_FACTOR, _SECOND_FACTOR = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D

TABLE = integers(
    "items",  # the address of the nodes or the leaves
    "longs",  # the number of 64-bit words in an item
    "key",  # how many of those words are the item's key; this is an even number
    "mark",  # LEAF in the table of leaves, and otherwise 0
    "next",  # the thread's unused items run from `next` up to `end`
    "end",
    "slots",  # the address of the slots
    "shift",  # a hash, shifted right by this, is a slot in its bucket
    "queue",  # the address of the thread's queue
    "is_shared",
)
# The record through which each thread sees the tables and the current jump.
STORE = integers(
    "frames",  # the address of this thread's frames
    "batch",  # the most nodes that a frame holds
    "shared_batch",  # the same, at the levels where threads share their claims
    "leaf_level",
    "kernel",  # an address, or 0 under a decision tree
    "workspace",  # the address of the memory in which leaves are stepped
    *("root", "level", "exponent"),
    "work",  # how many more results this turn may compute
    "thread",
    "stop",  # the address of a flag that all threads share
    *("own_claims", "shared_claims"),  # the addresses of two lists of the nodes that threads have begun
    share=np.float64,  # roughly what fraction of the jump was done when the turn ended
    nodes=TABLE,
    leaves=TABLE,
)


@inlined
def halves(low: int, high: int) -> int:
    """Pack two 32-bit numbers into one 64-bit word."""
    return int(np.int64(low) | np.int64(high) << 32)


@inlined
def item_at(table: Record, index: int) -> int:
    return int(table["items"] + 8 * table["longs"] * (np.int64(index) & ~LEAF))


@inlined
def _folded(word: int, factor: int) -> int:
    product = np.uint64(word) * np.uint64(factor)  # Numba assumes that signed products never overflow
    return int(np.int64(product ^ product >> np.uint64(32)))


@inlined
def _hash_of(address: int, key_longs: int) -> int:
    key, tag = longs_at(address), 0
    for at in range(0, key_longs, 2):
        tag = _folded(_folded(tag ^ key[at], _FIRST_FACTOR) ^ key[at + 1], _SECOND_FACTOR)
    return tag >> 32 & LOW_HALF


@inlined
def _differ(first: int, second: int, key_longs: int) -> bool:
    """Return whether the keys at two addresses differ."""
    one, other, differing = longs_at(first), longs_at(second), 0
    for at in range(0, key_longs, 2):
        differing |= one[at] ^ other[at] | one[at + 1] ^ other[at + 1]
    return differing != 0


@inlined
def _first_slot(table: Record, tag: int) -> int:
    return int(tag >> table["shift"] & -_BUCKET)


@inlined
def _slot_mask(table: Record) -> int:
    """Return the greatest position of a slot. An item's index fits in the same bits."""
    return int(LOW_HALF >> table["shift"])


@inlined
def _stamp(table: Record, tag: int) -> int:
    """Return what a slot holds above the index: the bits of the hash that did not choose the slot."""
    return int(tag << 32 - table["shift"] & LOW_HALF)


@inlined
def _likely_slot(table: Record, tag: int) -> int:
    """Return the first slot of a hash's bucket that has its stamp or is empty, or else the bucket's last slot."""
    first, likely = _first_slot(table, tag), 1 << _BUCKET - 1
    for k in range(_BUCKET - 1):
        slot = word_at(table["slots"], first + k)
        likely |= ((slot ^ _stamp(table, tag) <= _slot_mask(table)) | (slot == 0)) << k
    return int(first + trailing_zeros(likely))


@inlined
def _claim_slot(table: Record, at: int, slot: int) -> bool:
    """Write to a slot that was seen to be empty, and return whether this thread got it first.

    A thread that works alone uses a plain write, because an atomic one would delay its other reads.
    """
    if table["is_shared"]:
        return bool(store_if_zero(table["slots"] + 4 * at, slot))
    words_at(table["slots"])[at] = slot
    return True


@inlined
def enqueue(table: Record, tail: int, key_longs: int, target: int) -> int:
    """Queue the key that was written at `tail`, and return the new tail. `look_up` writes its number to `target`.

    The empty block needs no lookup. Its entry is left out by arithmetic, because a branch would often be mispredicted.
    """
    tag, is_occupied = _hash_of(tail, key_longs), _differ(tail, table["items"], key_longs)
    words_at(tail)[2 * key_longs], longs_at(tail)[key_longs + 1], words_at(target)[0] = tag, target, 0
    prefetch(table["slots"] + 4 * _first_slot(table, tag))
    return tail + 8 * (key_longs + LONGS_AFTER_KEY) * is_occupied


@inlined
def _interned(table: Record, key: int, key_longs: int, longs: int) -> int:
    """Return the index of the item whose key is in the entry at the address `key`, adding the item if it is new."""
    tag, at = word_at(key, 2 * key_longs), word_at(key, 2 * key_longs + 1)
    while True:
        slot = load_word_acquire(table["slots"] + 4 * at)
        index = slot & _slot_mask(table) if slot else table["next"]
        item = table["items"] + 8 * longs * index
        if not slot:
            longs_at(item)[longs - 1] = 0  # a new node has no result
            for k in range(0, key_longs, 2):
                longs_at(item)[k], longs_at(item)[k + 1] = longs_at(key)[k], longs_at(key)[k + 1]
            if _claim_slot(table, at, _stamp(table, tag) | index):
                table["next"] += 1
                return int(index)
        elif slot ^ _stamp(table, tag) == index and not _differ(key, item, key_longs):
            return int(index)
        else:
            at = at + 1 & _slot_mask(table)


@inlined
def _look_up(table: Record, tail: int, key_longs: int, longs: int) -> None:
    """The slots have been prefetched. One pass prefetches the items, and a second pass compares or adds them."""
    entry = table["queue"]
    while entry < tail:
        at = words_at(entry)[2 * key_longs + 1] = _likely_slot(table, word_at(entry, 2 * key_longs))
        item = table["items"] + 8 * longs * (word_at(table["slots"], at) & _slot_mask(table))
        prefetch(item)
        prefetch(item + 8 * longs - 1)
        entry += 8 * (key_longs + LONGS_AFTER_KEY)
    entry = table["queue"]
    while entry < tail:
        words_at(longs_at(entry)[key_longs + 1])[0] = table["mark"] | _interned(table, entry, key_longs, longs)
        entry += 8 * (key_longs + LONGS_AFTER_KEY)


@inner
def look_up(table: Record, tail: int) -> bool:
    """Write the number of each queued block to its target. Returns False, and does nothing, if they might not fit."""
    if tail - table["queue"] > 8 * (table["key"] + LONGS_AFTER_KEY) * (table["end"] - table["next"]):
        return False
    if table["key"] == _SQUARE_KEY:  # most lookups are of 2D nodes, so they get code with constant sizes
        _look_up(table, tail, _SQUARE_KEY, _SQUARE_KEY + 1)
    else:
        _look_up(table, tail, table["key"], table["longs"])
    return True


@compiled_as(types.void(from_dtype(TABLE), int64, int64, int64))
def intern(table: Record, keys: int, count: int, numbers: int) -> None:
    """Write the number of the item with each key, adding the items that are new. Both arrays are given as addresses."""
    for k in range(count):
        for word in range(table["key"]):
            longs_at(table["queue"])[word] = longs_at(keys)[k * table["key"] + word]
        look_up(table, enqueue(table, table["queue"], table["key"], numbers + 4 * k))


@compiled_as(types.void(from_dtype(TABLE), int64, int64, int64[::1]))
def rehash(table: Record, first: int, stop: int, tags: NDArray[np.int64]) -> None:
    """Give slots to the items from `first` up to `stop`.

    Each slot is prefetched REHASH_LEAD iterations before it is written, and its hash waits in `tags` meanwhile.
    """
    key_longs = table["key"]
    for index in range(first, stop + REHASH_LEAD):
        tag = tags[index % REHASH_LEAD]
        if index >= first + REHASH_LEAD and tag >= 0:
            at, slot = _likely_slot(table, tag), _stamp(table, tag) | index - REHASH_LEAD
            while load_word_acquire(table["slots"] + 4 * at) or not _claim_slot(table, at, slot):
                at = at + 1 & _slot_mask(table)
        if index < stop:
            item = item_at(table, index)
            tag = _hash_of(item, key_longs) if _differ(item, table["items"], key_longs) else -1
            tags[index % REHASH_LEAD] = tag
            prefetch(table["slots"] + 4 * _first_slot(table, tag))
