"""HashLife's memory: growing it, collecting its garbage, and converting it to and from a `Tree`."""

import operator

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, memory
from lifeplus.base.box import Point
from lifeplus.base.errors import Message
from lifeplus.engines.hashlife.leaves import leaf_kind
from lifeplus.engines.hashlife.recursion import CLAIMS, core_for
from lifeplus.engines.hashlife.table_memory import TableMemory
from lifeplus.engines.hashlife.tables import LEAF, STORE
from lifeplus.engines.jit.records import set_fields
from lifeplus.engines.jit.threads import call_together, uninterrupted
from lifeplus.storage.tree import LEAF_LEVELS, Tree
from lifeplus.world import World

_MOST_BITS = 31
_QUADRUPLES_BELOW_BITS = 25  # this saves rehashing, and the items take no memory until they are written
_GROWS_FREELY_TO = 1 << 30  # in bytes; a larger store tries one garbage collection in each jump before it grows
_WORK_PER_TURN = 100_000  # in results, which take a few hundredths of a second
_WORK_WORTH_A_THREAD = 2000  # a turn gets one more thread for each this many results in the turn before
_MOST_BATCH = 64
_SHARED_BATCH = 32  # threads divide this many large nodes among their batches, so that each finds some work
_ROOM_PER_FRAME_WORD = 2  # a small table has small batches, since a garbage collection keeps all that is in the frames
_UNFINISHED = -1
_NO_FRAMES = np.zeros((0, 0, 0), np.uint32)
_CHUNK = 1 << 18
_CACHE_LINE_WORDS = 16


class HashStore:
    """The tables of nodes and of leaves, the root, and each thread's `STORE` record and frames.

    The record of thread 0 holds the current root and its level. A jump is done in turns, each of which computes a
    limited number of results. The tables grow, and garbage is collected, only between turns.
    """

    def __init__(self, world: World, tree: Tree, threads: int) -> None:
        with clock.compiling():
            core = self._core = core_for(tree.dimensions)
        self._kind = leaf_kind(world)
        leaves = self._kind.from_tree(tree.leaves)
        self._stores = list(np.zeros((threads, 3), STORE)[:, 1])  # spaced out so that no two share a cache line
        self._store = self._stores[0]
        queued = _MOST_BATCH * core.parts
        self._nodes = TableMemory([store["nodes"] for store in self._stores], core.children, queued, has_results=True)
        self._leaves = TableMemory(
            [store["leaves"] for store in self._stores], self._kind.words, queued, has_results=False
        )
        self._tables = self._nodes, self._leaves
        self._frames = _NO_FRAMES
        self._batch = self._need = 0
        """`make_room` sets the next turn's batch size, and how many unused items a thread needs in each table."""
        self._stop = np.zeros(2 * _CACHE_LINE_WORDS, np.int64)  # the flag is in the middle, alone in its cache line
        self._claims = np.zeros((threads + 1, CLAIMS), np.int64)
        """Each thread of a turn has one list, and they share the next list."""
        self.results_in_last_turn = 0
        self._centre: Point = tuple(at + (1 << tree.level - 1) for at in tree.origin)
        self._collected_in_this_jump = False
        sizes = {self._nodes: len(leaves) // 3 + sum(map(len, tree.tiers)), self._leaves: len(leaves)}
        bits = {table: table.bits_for(size + core.parts) for table, size in sizes.items()}
        memory.require(sum(table.bytes_at(own) for table, own in bits.items()), Message("the tree of this pattern"))
        for table, own in bits.items():
            table.resize(own)
        numbers = self._leaves.interned(leaves)
        for _ in range(self._kind.level, tree.leaf_level):
            numbers = self._nodes.interned(numbers.reshape(-1, 4))
        for tier in tree.tiers:
            numbers = self._nodes.interned(numbers[tier])
        self._store["root"], self._store["level"] = numbers[tree.root], tree.level
        for thread, store in enumerate(self._stores):
            set_fields(
                store,
                stop=self._stop[_CACHE_LINE_WORDS:].ctypes.data,
                own_claims=self._claims[thread].ctypes.data,
                leaf_level=self._kind.level,
                thread=thread,
                **self._kind.thread_fields(),
            )

    @property
    def is_empty(self) -> bool:
        return not self._store["root"]

    def tree(self) -> Tree:
        level, children, leaf_level = int(self._store["level"]), self._core.children, LEAF_LEVELS[len(self._centre)]
        blocks, tiers = np.unique([0, self._store["root"]]), []
        for _ in range(level - leaf_level):
            blocks, numbers = np.unique(self._nodes.items[blocks, :children], return_inverse=True)
            tiers.append(numbers.reshape(-1, children).astype(np.int64))
        for _ in range(self._kind.level, leaf_level):
            blocks = self._nodes.items[blocks, :4].ravel()
        leaves = self._kind.to_tree(self._leaves.items[blocks & np.uint32(LEAF - 1)])
        return Tree(leaves, tiers[::-1], tuple(at - (1 << level - 1) for at in self._centre))

    def work_on_jump(self, exponent: int) -> bool:
        """Take one turn at stepping 2^exponent generations, and return whether the jump is finished."""
        threads = min(len(self._stores), 1 + self.results_in_last_turn // _WORK_WORTH_A_THREAD)
        for table in self._tables:
            threads = table.hand_out(threads, self._need)
        for table in self._tables:
            table.share_among(threads)
        shape = threads, max(exponent, int(self._store["level"])) + 6, self._batch * self._core.frame_words
        if any(map(operator.gt, shape, self._frames.shape)):
            self._frames = np.zeros(shape, np.uint32)
        self._frames[0, 0] = 0  # no node has level 0, so that frame is free
        self._store["exponent"], self._store["frames"] = exponent, self._frames.ctypes.data
        result = self._turn(self._stores[:threads]) if self._core.widen(self._store) else _UNFINISHED
        for table in self._tables:
            table.take_back()
        if result == _UNFINISHED:
            return False
        self._store["root"], self._store["level"] = result, self._store["level"] - 1
        self._frames, self._collected_in_this_jump = _NO_FRAMES, False
        return True

    def _turn(self, stores: list[np.void]) -> int:
        """Run one turn on a thread for each store. Return the root's result, or _UNFINISHED if no thread found it."""
        threads = len(stores)
        self._stop[_CACHE_LINE_WORDS] = self._claims[: threads + (threads > 1)] = 0
        self._frames[:, 0, 0] = self._store["root"]
        for store, frames in zip(stores, self._frames, strict=False):
            store["frames"], store["batch"], store["work"] = frames.ctypes.data, self._batch, _WORK_PER_TURN
            if threads > 1:
                store["exponent"], store["shared_claims"] = self._store["exponent"], self._claims[threads].ctypes.data
                store["shared_batch"] = min(self._batch, 1 + _SHARED_BATCH // threads)
        results: list[int] = call_together(self._take_turn, [[store] for store in stores])
        self.results_in_last_turn = sum(_WORK_PER_TURN - int(store["work"]) for store in stores)
        return max(results)

    def _take_turn(self, store: np.void) -> int:
        is_done = self._core.find_results(store, store["frames"], 1, self._store["level"])
        self._stop[_CACHE_LINE_WORDS] = 1  # tells the other threads to stop
        return int(self._frames[store["thread"], 0, 1]) if is_done else _UNFINISHED

    @property
    def share_of_jump(self) -> float:
        """Roughly what fraction of an unfinished jump is done. Empty parts take no time."""
        return float(self._store["share"])

    def make_room(self) -> bool:
        """Prepare for a turn, by growing the tables or collecting garbage if they are nearly full.

        Returns False if the current jump cannot fit in memory. That jump is then abandoned.
        """
        level = int(self._store["level"])
        frame_words = self._core.frame_words * level
        self._batch = min(1 + len(self._nodes.items) // (_ROOM_PER_FRAME_WORD * frame_words), _MOST_BATCH)
        need = self._need = (self._batch + level) * self._core.parts
        if all(table.spare > need for table in self._tables):
            return True
        with uninterrupted():
            eager = self._collected_in_this_jump or self._bytes() < _GROWS_FREELY_TO
            if eager and all(table.spare > need or self._grow(table, need) for table in self._tables):
                return True
            self._collected_in_this_jump = True
            for keeping_results, share in (True, 3), (False, 8):
                self._collect(keeping_results)
                wanted = {table: need + len(table.items) // share for table in self._tables}
                if all(table.spare > own or self._grow(table, own) for table, own in wanted.items()):
                    return True
            if self._resized_for({table: (table.count + need) * 8 // 7 for table in self._tables}):
                return True
            self._frames = _NO_FRAMES
            return False

    def _resized_for(self, sizes: dict[TableMemory, int]) -> bool:
        """Give each table the least size that holds that many items, and return whether they fit in memory.

        This is the last resort, for when one table has grown into memory that the other needs.
        """
        bits = {table: table.bits_for(size) for table, size in sizes.items()}
        if max(bits.values()) > _MOST_BITS or not memory.fits(sum(table.bytes_at(own) for table, own in bits.items())):
            return False
        for table in sorted(bits, key=lambda table: bits[table] - table.bits):  # shrinking comes first
            table.resize(bits[table])
        return True

    def _bytes(self) -> int:
        return sum(table.bytes_at(table.bits) for table in self._tables)

    def _grow(self, table: TableMemory, need: int) -> bool:
        """Enlarge a table as far as is useful and fits in memory, and return whether it has `need` spare items."""
        wished = max(table.bits + 1 + (table.bits < _QUADRUPLES_BELOW_BITS), table.bits_for(table.count + need))
        for bits in range(wished, table.bits, -1):
            total = self._bytes() - table.bytes_at(table.bits) + table.bytes_at(bits)
            if bits <= _MOST_BITS and memory.fits(total):
                table.resize(bits)
                return table.spare > need
        return False

    def _collect(self, keeping_results: bool) -> None:
        """Collect garbage, keeping the root, the blocks in the frames, and all their descendants.

        With `keeping_results`, the results of kept nodes are kept too. Otherwise a node forgets its result unless that
        block is kept anyway. The surviving items stay in their order and are renumbered.
        """
        nodes, leaves, result = self._nodes, self._leaves, self._core.children
        nodes.end_ranges()
        leaves.end_ranges()
        marks = np.zeros(nodes.count + leaves.count, np.bool_)

        def places(numbers: NDArray[np.uint32]) -> NDArray[np.uint32]:
            return np.where(numbers >= LEAF, numbers - np.uint32(LEAF - nodes.count), numbers)

        found = np.r_[np.array([0, self._store["root"], LEAF], np.uint32), self._frames.ravel()]
        while len(found):
            fresh = places(found)
            fresh = np.unique(fresh[~marks[fresh]])
            marks[fresh] = True
            found = nodes.items[fresh[fresh < nodes.count], : result + keeping_results].ravel()
        numbers = np.cumsum(marks, dtype=np.uint32) - np.uint32(1)
        numbers[nodes.count :] += np.uint32(LEAF) - numbers[nodes.count]
        self._frames = numbers[places(self._frames)]
        self._store["root"] = numbers[self._store["root"]]
        # The leaves go first, because `places` needs the old count of nodes.
        for table, kept in (leaves, marks[nodes.count :]), (nodes, marks[: nodes.count]):
            count = 0
            for start in range(0, table.count, _CHUNK):
                part = kept[start : start + _CHUNK]
                items = table.items[start : start + len(part)][part]
                if table is nodes:
                    items[~marks[places(items[:, result])], result:] = 0
                    items[:, :-1] = numbers[places(items[:, :-1])]
                table.items[count : (count := count + len(items))] = items
            table.count = count
            table.resize(table.bits)
