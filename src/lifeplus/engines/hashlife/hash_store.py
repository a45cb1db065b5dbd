"""HashLife's memory: growing it, collecting its garbage, and taking trees in and out."""

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import Point
from lifeplus.engines.jit.compiling import compiling_announced
from lifeplus.engines.jit.threads import call_together, uninterrupted
from lifeplus.storage.quadtree import LEAF_LEVEL, Quadtree
from lifeplus.world import World

with compiling_announced():
    from lifeplus.engines.hashlife import hash_nodes
from lifeplus.engines.hashlife.hash_nodes import (
    BUSY_NODES,
    DONE,
    FRAME_WORDS,
    RESULT,
    ROOM_PER_LEVEL,
    SPAN,
    STAGES,
    UNFINISHED,
)
from lifeplus.engines.hashlife.leaves import leaf_kind
from lifeplus.engines.hashlife.table_memory import Table
from lifeplus.engines.hashlife.tables import LEAF, NODE_WORDS

_MOST_BITS = 31
_GROWS_FREELY_TO = 1 << 30  # bytes; beyond this it grows only if one jump fills it twice
_WORK_PER_TURN = 100_000  # results: a few hundredths of a second
_WORK_WORTH_A_THREAD = 2000  # results in the last turn
_CHUNK = 1 << 18
_CACHE_LINE_WORDS = 16


class HashStore:
    def __init__(self, world: World, tree: Quadtree, threads: int) -> None:
        self._kind = leaf_kind(world)
        leaves = self._kind.cut(tree.leaves)
        self._stores = list(np.zeros((threads, 3), hash_nodes.STORE)[:, 1])  # apart, so that they share no cache line
        self._store = self._stores[0]
        self._nodes = Table([store["nodes"] for store in self._stores], NODE_WORDS)
        self._leaves = Table([store["leaves"] for store in self._stores], self._kind.words)
        self._frames = np.zeros((threads, 0, FRAME_WORDS), np.uint32)
        self._signals = np.zeros(2 * _CACHE_LINE_WORDS + BUSY_NODES, np.int64)
        self.results_in_last_turn = 0
        self._centre: Point = tuple(at + (1 << tree.level - 1) for at in tree.origin)
        self._collected_in_this_jump = False
        sizes = {self._nodes: len(leaves) // 3 + sum(map(len, tree.tiers)), self._leaves: len(leaves)}
        bits = {table: table.bits_for(size + 2 * ROOM_PER_LEVEL) for table, size in sizes.items()}
        memory.require(sum(table.bytes_at(own) for table, own in bits.items()), "the tree of this pattern")
        for table, own in bits.items():
            table.resize(own)
        numbers = self._leaves.interned(leaves)
        for _ in range(self._kind.level, LEAF_LEVEL):
            numbers = self._nodes.interned(numbers.reshape(-1, 4).astype(np.uint32))
        for tier in tree.tiers:
            numbers = self._nodes.interned(numbers[tier].astype(np.uint32))
        self._store["root"], self._store["level"] = numbers[tree.root], tree.level
        shared = {
            "stop": self._signals[_CACHE_LINE_WORDS:].ctypes.data,
            "busy": self._signals[-BUSY_NODES:].ctypes.data,
        }
        for thread, store in enumerate(self._stores):
            for name, value in (
                shared | self._kind.fields() | {"leaf_level": self._kind.level, "thread": thread}
            ).items():
                store[name] = value

    @property
    def is_empty(self) -> bool:
        return not self._store["root"]

    def tree(self) -> Quadtree:
        level = int(self._store["level"])
        squares, tiers = np.unique([0, self._store["root"]]), []
        for _ in range(level - LEAF_LEVEL):
            squares, numbers = np.unique(self._nodes.items[squares, :4], return_inverse=True)
            tiers.append(numbers.reshape(-1, 4).astype(np.int64))
        for _ in range(self._kind.level, LEAF_LEVEL):
            squares = self._nodes.items[squares, :4].ravel()
        leaves = self._kind.joined(self._leaves.items[squares & np.uint32(LEAF - 1)])
        return Quadtree(leaves, tiers[::-1], tuple(at - (1 << level - 1) for at in self._centre))

    def work_on_jump(self, exponent: int) -> bool:
        """Take a turn at stepping 2^exponent generations, and say whether that is done."""
        if self._frames.shape[1] < (levels := max(exponent, int(self._store["level"])) + 6):
            self._frames = np.pad(self._frames, ((0, 0), (0, 2 * levels - self._frames.shape[1]), (0, 0)))
        threads = min(len(self._stores), 1 + self.results_in_last_turn // _WORK_WORTH_A_THREAD)
        for table, need in self._needs().items():
            threads = table.hand_out(threads, need)
        for table in self._nodes, self._leaves:
            table.share_among(threads)
        self._store["exponent"] = exponent
        result = self._turn(self._stores[:threads]) if hash_nodes.widen(self._store) else UNFINISHED
        for table in self._nodes, self._leaves:
            table.take_back()
        if result == UNFINISHED:
            return False
        self._store["root"], self._store["level"] = result, self._store["level"] - 1
        self._collected_in_this_jump = False
        return True

    def _turn(self, stores: list[np.void]) -> int:
        """The root's result, if any thread came to it."""
        self._signals[:] = self._frames[..., DONE] = 0
        for store, frames in zip(stores, self._frames, strict=False):
            store["frames"], store["work"] = frames.ctypes.data, _WORK_PER_TURN
            for name in "root", "level", "exponent":
                store[name] = self._store[name]
        results: list[int] = []
        call_together(lambda k: results.append(hash_nodes.take_turn(stores[k])), [[k] for k in range(len(stores))])
        self.results_in_last_turn = sum(_WORK_PER_TURN - int(store["work"]) for store in stores)
        return max(results)

    def _needs(self) -> dict[Table, int]:
        """The items that a thread must have, to get anywhere."""
        return {self._nodes: ROOM_PER_LEVEL * (int(self._store["level"]) + 2), self._leaves: 3 * ROOM_PER_LEVEL}

    @property
    def share_of_jump(self) -> float:
        """Roughly how much of an unfinished jump is done. The outer parts of the topmost squares are empty."""
        stages = self._frames[0, :, DONE][: int(self._store["level"]) + 1][::-1][:8].tolist()
        return float(sum(stage / STAGES ** (depth + 1) for depth, stage in enumerate(stages)))

    def make_room(self) -> bool:
        """Grow or collect, if there is need. False if the jump in hand does not fit; it is then given up."""
        needs = self._needs()
        if all(table.spare > need for table, need in needs.items()):
            return True
        with uninterrupted():
            eager = self._collected_in_this_jump or self._bytes() < _GROWS_FREELY_TO
            if eager and all(table.spare > need or self._grow(table, need) for table, need in needs.items()):
                return True
            self._collected_in_this_jump = True
            for keeping_results, share in (True, 3), (False, 8):
                self._collect(keeping_results)
                wanted = {table: need + len(table.items) // share for table, need in needs.items()}
                if all(table.spare > need or self._grow(table, need) for table, need in wanted.items()):
                    return True
            self._frames[:] = 0
            return False

    def _bytes(self) -> int:
        return sum(table.bytes_at(table.bits) for table in (self._nodes, self._leaves))

    def _grow(self, table: Table, need: int) -> bool:
        wished = max(table.bits + 1 + (table.bits < 18), table.bits_for(table.count + need))
        for bits in range(wished, table.bits, -1):
            total = self._bytes() - table.bytes_at(table.bits) + table.bytes_at(bits)
            if bits <= _MOST_BITS and memory.fits(total):
                table.resize(bits)
                return table.spare > need
        return False

    def _collect(self, keeping_results: bool) -> None:
        """Keep the root, the frames and all that they are made of, in their order, with the results among those."""
        nodes, leaves = self._nodes, self._leaves
        nodes.end_ranges()
        leaves.end_ranges()
        marks = np.zeros(nodes.count + leaves.count, np.bool_)

        def places(numbers: NDArray[np.uint32]) -> NDArray[np.uint32]:
            return np.where(numbers >= LEAF, numbers - np.uint32(LEAF - nodes.count), numbers)

        found = np.r_[np.array([0, self._store["root"], LEAF], np.uint32), self._frames[..., :DONE].ravel()]
        while len(found):
            fresh = places(found)
            fresh = np.unique(fresh[~marks[fresh]])
            marks[fresh] = True
            found = nodes.items[fresh[fresh < nodes.count], : RESULT + keeping_results].ravel()
        numbers = np.cumsum(marks, dtype=np.uint32) - np.uint32(1)
        numbers[nodes.count :] += np.uint32(LEAF) - numbers[nodes.count]
        self._frames[..., :DONE] = numbers[places(self._frames[..., :DONE])]
        self._store["root"] = numbers[self._store["root"]]
        counts = []
        for table, kept in (nodes, marks[: nodes.count]), (leaves, marks[nodes.count :]):
            count = 0
            for start in range(0, table.count, _CHUNK):
                part = kept[start : start + _CHUNK]
                items = table.items[start : start + len(part)][part]
                if table is nodes:
                    items[~marks[places(items[:, RESULT])], RESULT : SPAN + 1] = 0
                    items[:, :SPAN] = numbers[places(items[:, :SPAN])]
                table.items[count : (count := count + len(items))] = items
            counts.append(count)
        for table, count in zip((nodes, leaves), counts, strict=True):
            table.count = count
            table.resize(table.bits)
