"""HashLife's memory: growing it, collecting its garbage, and taking trees in and out."""

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import Point
from lifeplus.engines.jit.compiling import compiling_announced
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage.quadtree import LEAF_LEVEL, Quadtree
from lifeplus.world import World

with compiling_announced():
    from lifeplus.engines.hashlife import hash_nodes
from lifeplus.engines.hashlife.hash_nodes import (
    DONE,
    FRAME_WORDS,
    LEAF,
    NODE_WORDS,
    RESULT,
    ROOM_PER_LEVEL,
    SPAN,
    STAGES,
)
from lifeplus.engines.hashlife.leaves import leaf_kind

_LOAD = 0.625
_LEAST_BITS, _MOST_BITS = 8, 31
_GROWS_FREELY_TO = 1 << 30  # bytes; beyond this it grows only if one jump fills it twice
_WORK_PER_TURN = 100_000  # results: a few hundredths of a second
_CHUNK = 1 << 18


class _Table:
    """The nodes or the leaves. Item 0 is the empty square."""

    def __init__(self, record: np.void, words: int) -> None:
        self.record, self.are_leaves, self.bits = record, words != NODE_WORDS, 0
        self.items = np.zeros((1, words), np.uint32)
        self.record["count"], self.record["longs"] = 1, words // 2

    @property
    def count(self) -> int:
        return int(self.record["count"])

    @property
    def spare(self) -> int:
        return len(self.items) - self.count

    def bytes_at(self, bits: int) -> int:
        """With the marks and numbers that a collection needs."""
        return (8 << bits) + int(_LOAD * (1 << bits)) * (4 * len(self.items[0]) + 5)

    def bits_for(self, count: int) -> int:
        return max(_LEAST_BITS, int(count / _LOAD).bit_length())

    def resize(self, bits: int) -> None:
        """Also rebuilds the slots. Room that is never written takes no memory, so the old slots go first."""
        items = (
            self.items if bits == self.bits else np.zeros((int(_LOAD * (1 << bits)), self.items.shape[1]), np.uint32)
        )
        self._slots = np.zeros(1 << bits, np.int64)
        items[: self.count] = self.items[: self.count]
        self.items, self.bits = items, bits
        self.record["items"], self.record["slots"] = items.ctypes.data, self._slots.ctypes.data
        self.record["room"], self.record["shift"] = len(items), 32 - bits
        hash_nodes.rehash(self.record, self.are_leaves, np.zeros(hash_nodes.REHASH_LEAD, np.int64))

    def interned(self, squares: NDArray[np.generic]) -> NDArray[np.int64]:
        numbers = np.empty(len(squares), np.int64)
        hash_nodes.intern(self.record, np.ascontiguousarray(squares).view(np.int64), numbers)
        return numbers


class HashStore:
    def __init__(self, world: World, tree: Quadtree) -> None:
        self._kind = leaf_kind(world)
        leaves = self._kind.cut(tree.leaves)
        self._store = np.zeros(1, hash_nodes.STORE)[0]
        self._nodes = _Table(self._store["nodes"], NODE_WORDS)
        self._leaves = _Table(self._store["leaves"], self._kind.words)
        self._frames = np.zeros((0, FRAME_WORDS), np.uint32)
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
        for name, value in {"leaf_level": self._kind.level, **self._kind.fields}.items():
            self._store[name] = value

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
        if len(self._frames) < (levels := max(exponent, int(self._store["level"])) + 6):
            self._frames = np.pad(self._frames, ((0, 2 * levels - len(self._frames)), (0, 0)))
        self._store["frames"], self._store["exponent"] = self._frames.ctypes.data, exponent
        self._store["work"], self._frames[:, DONE] = _WORK_PER_TURN, 0
        done = hash_nodes.jump(self._store)
        self._collected_in_this_jump &= not done
        return done

    @property
    def results_in_last_turn(self) -> int:
        return _WORK_PER_TURN - int(self._store["work"])

    @property
    def share_of_jump(self) -> float:
        """Roughly how much of an unfinished jump is done. The outer parts of the topmost squares are empty."""
        stages = self._frames[:, DONE][: int(self._store["level"]) + 1][::-1][:8].tolist()
        return float(sum(stage / STAGES ** (depth + 1) for depth, stage in enumerate(stages)))

    def make_room(self) -> bool:
        """Grow or collect, if there is need. False if the jump in hand does not fit; it is then given up."""
        needs = {self._nodes: ROOM_PER_LEVEL * (int(self._store["level"]) + 2), self._leaves: 3 * ROOM_PER_LEVEL}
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

    def _grow(self, table: _Table, need: int) -> bool:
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
        marks = np.zeros(nodes.count + leaves.count, np.bool_)

        def places(numbers: NDArray[np.uint32]) -> NDArray[np.uint32]:
            return np.where(numbers >= LEAF, numbers - np.uint32(LEAF - nodes.count), numbers)

        found = np.r_[np.array([0, self._store["root"], LEAF], np.uint32), self._frames[:, :DONE].ravel()]
        while len(found):
            fresh = places(found)
            fresh = np.unique(fresh[~marks[fresh]])
            marks[fresh] = True
            found = nodes.items[fresh[fresh < nodes.count], : RESULT + keeping_results].ravel()
        numbers = np.cumsum(marks, dtype=np.uint32) - np.uint32(1)
        numbers[nodes.count :] += np.uint32(LEAF) - numbers[nodes.count]
        self._frames[:, :DONE] = numbers[places(self._frames[:, :DONE])]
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
            table.record["count"] = count
            table.resize(table.bits)
