"""The memory of one of HashLife's tables: its size, and which thread may write where."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.hashlife import tables
from lifeplus.engines.jit.records import set_fields
from lifeplus.engines.jit.threads import call_together

_LOAD = 0.625
_LEAST_BITS = 8
_ITEMS_PER_RANGE = 1 << 16
_ITEMS_WORTH_A_THREAD = 1 << 15


class TableMemory:
    """The memory of the table of nodes or of leaves.

    Item 0 is the empty block. Each thread writes new items in a range of its own. All ranges lie below `count`, so the
    items from `count` on are spare. There are 2^`bits` slots.
    """

    def __init__(self, records: Sequence[np.void], key_words: int, queued: int, has_results: bool) -> None:
        """`records` has one `TABLE` record for each thread, and `queued` is the most lookups that a queue holds."""
        self._queues = np.empty((len(records), queued, key_words // 2 + tables.LONGS_AFTER_KEY), np.int64)
        for record, queue in zip(records, self._queues, strict=True):
            set_fields(record, key=key_words // 2, mark=0 if has_results else tables.LEAF, queue=queue.ctypes.data)
        self._records, self.bits, self.count = records, 0, 1
        self.items = np.zeros((1, key_words + 2 * has_results), np.uint32)

    @property
    def spare(self) -> int:
        return len(self.items) - self.count

    def bytes_at(self, bits: int) -> int:
        """Return the table's size with 2^bits slots, including the marks and numbers that a collection needs."""
        return (4 << bits) + int(_LOAD * (1 << bits)) * (4 * len(self.items[0]) + 5)

    def bits_for(self, count: int) -> int:
        return max(_LEAST_BITS, int(count / _LOAD).bit_length())

    def hand_out(self, threads: int, need: int) -> int:
        """Give each thread a range of more than `need` items while they last, and return how many threads have one."""
        for thread, record in enumerate(self._records[:threads]):
            if record["end"] - record["next"] <= need:
                share = (
                    min(max(_ITEMS_PER_RANGE, 16 * need), self.spare // (threads - thread))
                    if threads > 1
                    else self.spare
                )
                if (share := max(share, need + 1)) > self.spare:
                    return thread
                self._release_range(record)
                record["next"], record["end"] = self.count, self.count + share
                self.count += share
        return threads

    def share_among(self, threads: int) -> None:
        for record in self._records[:threads]:
            record["is_shared"] = threads > 1

    def take_back(self) -> None:
        """After a turn, make the unused part of the highest range spare again."""
        for record in self._records:
            if record["end"] == self.count:
                self.count, record["end"] = int(record["next"]), record["next"]

    def _release_range(self, record: np.void) -> None:
        self.items[record["next"] : record["end"]] = 0
        record["next"] = record["end"] = 0

    def end_ranges(self) -> None:
        for record in self._records:
            self._release_range(record)

    def resize(self, bits: int) -> None:
        """Resize the table to 2^bits slots, and rebuild the slots.

        Memory that has not been written costs nothing, so the old slots are freed before the items are copied.
        """
        self.end_ranges()
        self._slots = np.zeros(1 << bits, np.uint32)
        threads = max(1, min(len(self._records), self.count // _ITEMS_WORTH_A_THREAD))
        shares = [
            (self._records[k], self.count * k // threads, self.count * (k + 1) // threads) for k in range(threads)
        ]
        if bits != self.bits:
            items = np.zeros((int(_LOAD * (1 << bits)), self.items.shape[1]), np.uint32)
            call_together(lambda _, first, stop: np.copyto(items[first:stop], self.items[first:stop]), shares)
            self.items, self.bits = items, bits
        for record in self._records:
            record["items"], record["slots"] = self.items.ctypes.data, self._slots.ctypes.data
            record["longs"], record["shift"] = self.items.shape[1] // 2, 32 - bits
        self.share_among(threads)
        call_together(tables.rehash, [(*share, np.zeros(tables.REHASH_LEAD, np.int64)) for share in shares])

    def interned(self, keys: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """Intern some blocks, given by their keys, and return their numbers. There must be room for them all."""
        keys, numbers = np.ascontiguousarray(keys), np.empty(len(keys), np.uint32)
        self.share_among(self.hand_out(1, 0))
        tables.intern(self._records[0], keys.ctypes.data, len(keys), numbers.ctypes.data)
        self.take_back()
        return numbers
