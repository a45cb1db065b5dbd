"""How the dense engine lays a box of cells out in memory, and steps it."""

import math
from functools import cached_property, lru_cache

import numpy as np

from lifeplus.base.box import Point
from lifeplus.compiler import circuit_for
from lifeplus.compiler.circuit import X
from lifeplus.compiler.llvm.machine import NativeKernel, host
from lifeplus.compiler.llvm.rows import RowLayout, row_kernel
from lifeplus.engines.dense.sweeps import sweep
from lifeplus.engines.engine import circuit_of
from lifeplus.engines.halo import source_layers
from lifeplus.engines.jit.threads import call_together
from lifeplus.storage.bits import words_for
from lifeplus.storage.cells import Words
from lifeplus.world import Edge, World

_PAGE_WORDS = 512
_BAND_BYTES = 12 << 10
_MIN_BAND_ROWS = 16
_SWEEP_BYTES = 640 << 10  # the layers that a sweep is working on should fit in the second-level cache
_FEWEST_IN_A_SWEEP, _MOST_IN_A_SWEEP = 16, 64  # generations
_WORK_PER_CALL = 8e9  # gates times words: about a quarter of a second
_WORK_PER_THREAD = 5e6  # with less work, waking a thread costs more than it saves


class BitBoard:
    """The layout and the kernel for a box of one size in one world. It holds no cells, so games can share it.

    The cells lie in buffers, which are indexed [plane, z, y, word]. A row is whole vectors of cells and then one spare
    vector, which holds the row's eastern ghost and the next row's western ghost. Each sheet has one more row, and a
    volume has one more sheet. These stay empty, and stand for whatever lies beyond a wall or an open side.

    A layer is a row in 2D, and a sheet in 3D.
    """

    def __init__(self, world: World, size: Point) -> None:
        self.world, self.size = world, size
        self.width, self.height, self.depth = (*size, 1)[:3]
        words = words_for(self.width)
        self.lanes = min(host().vector_words, max(2, 1 << (words - 1).bit_length()))
        self._slices = host().vector_words // self.lanes
        row_stride = -(-words // self.lanes) * self.lanes + self.lanes
        self.shape = (world.rule.planes, self.depth + (len(size) == 3), self.height + 1, row_stride)
        self._circuit = circuit_of(world)
        self._inner = circuit_for(
            world.rule, (X,) if world.space.edge is Edge.REFLECT and X in world.space.limits else ()
        )
        self._work = math.prod(self.shape[1:]) * (self._inner.gates + 6)
        layer_bytes = 8 * math.prod(self.shape) // size[-1]
        fitting = _SWEEP_BYTES // (2 * layer_bytes)  # each generation of a sweep keeps a layer of both buffers in use
        self._sweep_generations = min(max(fitting - fitting % 2, _FEWEST_IN_A_SWEEP), _MOST_IN_A_SWEEP)
        band = max(_BAND_BYTES // layer_bytes, _MIN_BAND_ROWS if len(size) == 2 else 1)
        self._band = size[-1] if layer_bytes * size[-1] <= 8 * _BAND_BYTES else band
        """The number of layers that are stepped at a time."""

    def new_buffers(self) -> list[Words]:
        """Allocate two buffers, each with a word before it for its first ghost.

        They start half a page apart, because a processor may delay a read that has the same place in a page as a write.
        """
        size, buffers = math.prod(self.shape), []
        for place in 0, _PAGE_WORDS // 2:
            block = np.zeros(size + _PAGE_WORDS + 1, np.uint64)
            start = 1 + (place - _address(block) // 8 - 1) % _PAGE_WORDS
            buffers.append(block[start : start + size].reshape(self.shape))
        return buffers

    def cells_of(self, buffer: Words) -> Words:
        words = buffer[:, : self.depth, : self.height, : words_for(self.width)]
        return words if len(self.size) == 3 else words[:, 0]

    def add_ghosts(self, buffer: Words) -> None:
        """Write the ghosts at the ends of the rows of a buffer whose cells have just been painted."""
        if self.world.space.wraps(X):
            rows = buffer.reshape(-1, buffer.shape[-1])
            last_word, last_bit = divmod(self.width - 1, 64)
            west = rows[:, last_word] << np.uint64(63 - last_bit)
            rows[:, self.width // 64] |= (rows[:, 0] & np.uint64(1)) << np.uint64(self.width % 64)
            rows[:-1, -1] = west[1:]
            self.with_leading_word(buffer)[0] = west[0]

    @staticmethod
    def with_leading_word(buffer: Words) -> Words:
        """Return a 1D view of a buffer and of the word before it, which holds the first row's western ghost."""
        block = np.asarray(buffer.base)
        start = (_address(buffer) - _address(block)) // 8
        return block[start - 1 : start + buffer.size]

    @cached_property
    def layout_address(self) -> int:
        """The address of the kernel's `RowLayout`."""
        _, sheets, rows, row_stride = self.shape
        tables = []
        for axis, side, stride in (1, self.height, row_stride), (2, self.depth, rows * row_stride):
            sources = source_layers(self.world.space, axis, np.arange(-1, side + 1))
            sources[sources < 0] = side  # the empty layer after the last also serves before the first
            tables.append(sources.astype(np.uint64) * np.uint64(stride))
        masks = np.zeros((2, row_stride), np.uint64)
        for mask, x in zip(masks, (1, max(self.width - 2, 0)), strict=True):
            mask[x // 64] = 1 << x % 64
        layout = RowLayout(
            width=self.width,
            height=self.height,
            depth=self.depth,
            plane_stride=sheets * rows * row_stride,
            row_stride=row_stride,
            wraps_in_x=self.world.space.wraps(X),
            row_offsets=_address(tables[0][1:]),
            sheet_offsets=_address(tables[1][1:]),
            west_mask=_address(masks[0]),
            east_mask=_address(masks[1]),
        )
        words = np.array(layout, np.uint64)
        self._layout_arrays = [words, masks, *tables]  # the addresses are valid only while these exist
        return _address(words)

    def kernel(self) -> NativeKernel:
        """Return the kernel, which is compiled on first use."""
        return row_kernel(self._inner, self._circuit, self.lanes, self._slices)

    def step(self, buffers: tuple[int, int], most: int, threads: int) -> int:
        """Step at most `most` generations, and return how many were taken.

        `buffers` has the addresses of two buffers. The cells start in the first, and change buffer in each generation.
        """
        kernel, layout, layers = self.kernel(), self.layout_address, self.size[-1]
        most = min(most, max(1, int(_WORK_PER_CALL * threads / self._work)))
        together = min(most, self._sweep_generations)
        threads = max(1, min(threads, int(self._work * together / _WORK_PER_THREAD), layers // 2))
        if self._band < layers or threads > 1:
            together = max(1, min(together, layers // threads // 2))
        # Only an even number of generations ends in the buffer that it starts from, and so can be repeated.
        repeats = 1 if together % 2 else most // together
        phases = sweep(layers, together, self._band, threads)
        if len(phases) == threads == 1:
            kernel.call(layout, *buffers, _address(phases[0][0]), len(phases[0][0]), repeats)
        else:
            calls = [[(layout, *buffers, _address(tasks), len(tasks), 1) for tasks in phase] for phase in phases]
            for phase_calls in calls * repeats:
                call_together(kernel.call, phase_calls)
        return together * repeats


board_for = lru_cache(maxsize=8)(BitBoard)


def _address(array: np.ndarray) -> int:
    return int(array.__array_interface__["data"][0])
