"""The HashLife engine class, which chooses the jumps that lead to a generation."""

from lifeplus.base import clock, memory, work
from lifeplus.base.errors import MemoryLimitError
from lifeplus.compiler.step import circuit_refusal
from lifeplus.engines.engine import Forecast, NumbaEngine, Workload
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage import Cells, Tree, trees
from lifeplus.storage.tree import LEAF_LEVELS, MAX_LEVEL
from lifeplus.world import World

_FIRST_EXPONENT = 3  # a leaf's kernel steps up to 2^3 generations in one call
_BYTES_PER_LEAF = 200


class HashLife(NumbaEngine):
    """Jumps by powers of two. It starts with small jumps and at most doubles them, so progress shows from the start."""

    name = "hashlife"
    jumps, needs_circuit, needs_unbounded_space = True, False, True

    def _load(self, cells: Cells) -> None:
        with clock.compiling():
            from lifeplus.engines.hashlife.hash_store import HashStore

        tree = trees.tree_of(cells)
        clock.spend(work.ENGINES.hashlife_start + len(tree.leaves) * work.ENGINES.hashlife_leaf_loaded)
        self._store = HashStore(self.world, tree, self.threads)
        self._next_exponent, self._most_exponent = _FIRST_EXPONENT, MAX_LEVEL

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return circuit_refusal(world.rule) if world.rule.dimensions == 3 else None  # only 2D trees are looked up

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        """Forecast only the cost of starting, because the pace depends on how much the game repeats itself."""
        cells = workload.cells
        area = cells.bounds.volume if cells.bounds else 0
        leaves = (
            len(cells.leaves)
            if isinstance(cells, Tree)
            else min(area >> cells.dimensions * LEAF_LEVELS[cells.dimensions], cells.population // 4)
        )
        if not memory.fits(leaves * _BYTES_PER_LEAF * (cells.dimensions - 1) * workload.world.rule.planes):
            return None
        prices = workload.prices
        return Forecast(prices.hashlife_start + leaves * prices.hashlife_leaf_loaded, None, 10 * prices.hashlife_call)

    def advance(self, most: int) -> None:
        if self._store.is_empty:
            self.generation += most
            return
        exponent = min((most & -most).bit_length() - 1, self._next_exponent, self._most_exponent)
        if not self._store.make_room():
            if not exponent:
                raise MemoryLimitError("one more generation does not fit in memory, and {}", memory.limit_text())
            self._most_exponent = exponent - 1
            return
        with uninterrupted():
            done = self._store.work_on_jump(exponent)
            self.generation += done << exponent
            self.unfinished_jump = 0 if done else 1 << exponent
            self._next_exponent = max(self._next_exponent, exponent + done)
        per_result = work.PER_HASHLIFE_RESULT[self.world.rule.dimensions]
        clock.spend(work.ENGINES.hashlife_call + self._store.results_in_last_turn * per_result)

    @property
    def progress(self) -> int:
        return self.generation + (int(self._store.share_of_jump * 1024) * self.unfinished_jump >> 10)

    def view(self) -> Cells:
        tree = self._store.tree()
        clock.spend(sum(work.PER_TREE_TIER_READ + tier.size * work.PER_TREE_CHILD_READ for tier in tree.tiers))
        return tree
