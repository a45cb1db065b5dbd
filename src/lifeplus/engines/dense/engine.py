"""Stepping a board, or along unbounded axes a box that follows the pattern."""

import math
import sys

from lifeplus.base import clock, memory, work
from lifeplus.base.box import Box, format_size
from lifeplus.base.errors import Message
from lifeplus.base.quantities import MAX_COUNT
from lifeplus.compiler import circuit_for
from lifeplus.engines.engine import Engine, Forecast, Workload
from lifeplus.engines.halo import Halo
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage import BitPlanes, Cells
from lifeplus.storage.bits import word_shape
from lifeplus.world import World

_SECONDS_TO_LOAD_LLVM = 0.12
_JOINED_CELLS_PER_CALL = 10**9  # cells times generations, on a board with joined edges
_FOREVER: int = 10 * MAX_COUNT


class Dense(Engine):
    """Holds a box of cells in the two buffers of a `BitBoard`. The first of `_buffers` has the current generation.

    No cell can reach an open side of the box before generation `_safe_until`. A board with joined edges is stepped as a
    box with no edges, one generation at a time, within a `Halo`.
    """

    name = "dense"

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        words = _words(workload.world, _box_for(workload.world, workload.cells))
        if not memory.fits(16 * words):
            return None
        prices = workload.prices
        return Forecast(words * prices.dense_word_loaded, _pace(workload.world, words, prices), 2 * prices.dense_call)

    @classmethod
    def loading(cls) -> float:
        return clock.current().seconds_to_load(cls.name, 0 if "llvmlite" in sys.modules else _SECONDS_TO_LOAD_LLVM)

    def _load(self, cells: Cells) -> None:
        box = _box_for(self.world, cells)
        words = _words(self.world, box)
        memory.require(16 * words, Message("stepping all of a {} board", format_size(box.size)))
        clock.spend(work.ENGINES.dense_start + words * work.ENGINES.dense_word_loaded)
        joined = self.world.space.joined_edges
        with clock.compiling():
            from lifeplus.engines.dense.board import board_for  # imported late, so that small jobs never load LLVM

            board = board_for(self.world.without_edges if joined else self.world, box.size)
        self._halo = Halo(self.world.space, box.size) if joined else None
        buffers = board.new_buffers()
        cells.paint(board.cells_of(buffers[0]), box)
        board.add_ghosts(buffers[0])
        with uninterrupted():
            self._board, self._box, self._buffers, self._pace = board, box, buffers, _pace(self.world, words)
            self._safe_until = self.generation + _room(self.world, box, cells)

    def advance(self, most: int) -> None:
        if self.generation >= self._safe_until:
            self._make_room()
        most = min(most, self._safe_until - self.generation)
        with clock.compiling():
            self._board.kernel()  # compiles the kernel now, while Ctrl-C can still stop it
        before = self.generation
        with uninterrupted():
            if self._halo:
                self._step_with_halo(self._halo, most)
            else:
                self._step(most)
        taken = self.generation - before
        clock.spend(work.ENGINES.dense_call * (taken if self._halo else 1) + taken * self._pace)

    def _step_with_halo(self, halo: Halo, most: int) -> None:
        for _ in range(min(most, 1 + _JOINED_CELLS_PER_CALL // (self._box.volume + 10**6))):
            halo.fill(self._board.cells_of(self._buffers[0]))
            self._step(1)
            halo.clear(self._board.cells_of(self._buffers[0]))

    def _step(self, most: int) -> None:
        now, spare = self._buffers
        taken = self._board.step((now.ctypes.data, spare.ctypes.data), most, self.threads)
        self._buffers = [spare, now] if taken % 2 else [now, spare]
        self.generation += taken

    def _make_room(self) -> None:
        """Move the cells to a new box if this one is much too tight or too large, and renew `_safe_until`."""
        cells = self.view()
        room, fitting = _room(self.world, self._box, cells), _box_for(self.world, cells)
        if 2 * room < _room(self.world, fitting, cells) or self._box.volume > 2 * fitting.volume:
            self._load(cells)
        else:
            self._safe_until = self.generation + room

    def view(self) -> Cells:
        return BitPlanes(self._board.cells_of(self._buffers[0]), self._box)


def _box_for(world: World, cells: Cells) -> Box:
    if board := world.space.board:
        return board.grown(1) if world.space.joined_edges else board
    bounds = cells.bounds or Box.centred([1] * cells.dimensions)
    sides = [bounds.size[axis] for axis in world.space.open_axes]
    margin = (32 if cells.dimensions == 2 else 6) + min(sides) // 32
    return world.space.spanned(bounds.grown(margin))


def _room(world: World, box: Box, cells: Cells) -> int:
    """Return how many generations the cells need, at the speed of light, to reach an open side of the box."""
    if world.space.board or not (bounds := cells.bounds):
        return _FOREVER
    return min(
        min(bounds.min[axis] - box.min[axis], box.max[axis] - bounds.max[axis]) for axis in world.space.open_axes
    )


def _words(world: World, box: Box) -> int:
    """Estimate the number of words in one buffer."""
    *layers, row = word_shape(box)
    return world.rule.planes * math.prod(side + 1 for side in layers) * (row + min(row + 2, 6))


def _pace(world: World, words: int, prices: work.EnginePrices = work.ENGINES) -> float:
    gates = circuit_for(world.rule).gates
    weight = gates + 3 * max(gates - prices.dense_cheap_gates, 0)
    return words // world.rule.planes * (prices.dense_word + weight * prices.dense_gate)
