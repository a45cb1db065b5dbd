"""Many boards of one size, stepped together. Each board has one bit of every vector, so the circuit needs no shifts.

Importing this module loads LLVM, and a new rule is compiled in about a tenth of a second. Numba is not needed.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, memory, work
from lifeplus.base.box import Box
from lifeplus.base.errors import Message
from lifeplus.compiler.llvm import batches as kernels
from lifeplus.compiler.llvm.machine import NativeKernel, host
from lifeplus.engines.engine import circuit_of
from lifeplus.storage import Points, States
from lifeplus.world import Edge, Space, World

_WORK_PER_CALL = 0.05
_BYTES_IN_TABLES = 160  # for each place, while the tables are made


class BoardBatch:
    """Holds `count` boards of a bounded world whose rule has a circuit. They start empty.

    The states are an engine's: see `Rule.planes`. A batch is for one thread at a time, and its kernels release the GIL.
    """

    count = 64 * host().vector_words

    def __init__(self, world: World) -> None:
        memory.require(self.bytes_for(world), Message("stepping {} boards at once", self.count))
        lanes, planes = self.count // 8, world.rule.planes
        with clock.compiling():
            self._step = kernels.step_kernel(circuit_of(world), lanes)
            self._pack, self._unpack = kernels.pack_kernel(planes, lanes), kernels.unpack_kernel(planes, lanes)
        self._tables, self._pace = _tables_for(world.space), self.pace(world)
        self.shape = (self.count, *self._tables.size[::-1])
        """The shape of the arrays that `load` and `store` take."""
        self._buffers = [_aligned_zeros((planes, *self._tables.padded, lanes)) for _ in range(2)]
        self._scratch = np.empty(lanes * math.prod(self._tables.size) + kernels.BLOCK, np.uint8)
        # NumPy takes microseconds to give an address, which is as long as a generation takes.
        self._addresses, self._scratch_address = [one.ctypes.data for one in self._buffers], self._scratch.ctypes.data

    @classmethod
    def bytes_for(cls, world: World) -> int:
        places = math.prod(_board(world.space).grown(1).size)
        return places * ((2 * world.rule.planes + 1) * cls.count // 8 + _BYTES_IN_TABLES)

    @staticmethod
    def pace(world: World) -> float:
        """Return the work of one generation of the whole batch."""
        return _board(world.space).volume * (circuit_of(world).gates + 10) * work.ENGINES.batch_gate

    @property
    def bits(self) -> NDArray[np.uint8]:
        """The cells, indexed [plane, y, x, byte] or [plane, z, y, x, byte]. Each bit of the last axis is one board.

        This is a view, which may be written to, and which is valid until the next step. Bitwise operations on it
        treat all the boards at once, and `flags` reads their result.
        """
        inner = self._buffers[0][:, *[slice(1, -1)] * len(self._tables.size)]
        return inner.swapaxes(-2, -3)

    @staticmethod
    def flags(bits: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Turn a last axis of bytes, like that of `bits`, into an axis with one flag for each board."""
        unpacked = np.unpackbits(bits[..., np.newaxis, :], axis=-2, bitorder="little")
        return unpacked.reshape(*bits.shape[:-1], -1).view(np.bool_)

    def load(self, boards: States) -> None:
        """Take the states of at most `count` boards. Any further boards become empty."""
        if len(boards) < self.count:
            given, boards = boards, np.zeros(self.shape, np.uint8)
            boards[: len(given)] = given
        self._convert(self._pack, np.ascontiguousarray(boards))

    def store(self, boards: NDArray[Any]) -> None:
        """Write the states of the first boards into an array that has room for at most `count` of them."""
        is_ready = len(boards) == self.count and boards.dtype == np.uint8 and boards.flags.c_contiguous
        whole = boards if is_ready else np.empty(self.shape, np.uint8)
        self._convert(self._unpack, whole)
        if whole is not boards:
            boards[:] = whole[: len(boards)]

    def _convert(self, kernel: NativeKernel, boards: States) -> None:
        if boards.shape != self.shape or boards.dtype != np.uint8:
            raise ValueError(f"a batch takes bytes of shape {self.shape}, not {boards.dtype} of shape {boards.shape}")
        kernel.call(self._tables.address, boards.ctypes.data, self._scratch_address, self._addresses[0])

    def advance(self, most: int) -> int:
        """Work for a fraction of a second on stepping at most `most` generations, and return how many were taken."""
        taken = min(most, 1 + int(_WORK_PER_CALL / self._pace))
        if taken > 0:
            self._step.call(self._tables.address, *self._addresses, taken)
            if taken % 2:
                self._buffers, self._addresses = self._buffers[::-1], self._addresses[::-1]
            clock.spend(taken * self._pace)
        return taken

    def step(self, generations: int = 1) -> None:
        while generations > 0:
            generations -= self.advance(generations)


class _Tables:
    """The `BatchLayout` of a space. A plane is indexed [x, y] or [z, x, y], with a ring of ghosts round the board."""

    def __init__(self, space: Space) -> None:
        board = _board(space)
        self.size, self._ring = board.size, board.grown(1)
        self._order = (0, 1) if space.dimensions == 2 else (2, 0, 1)
        self.padded = tuple(self._ring.size[axis] for axis in self._order)
        points = np.indices(self._ring.size[::-1]).reshape(space.dimensions, -1)[::-1].T + self._ring.min
        is_cell = space.holds(points)
        cells, beyond = points[is_cell], points[~is_cell & (space.edge is Edge.WRAP)]
        places = self._places(cells)
        columns = np.sort(self._places(cells[cells[:, 1] == board.min[1]]))
        ghosts = np.column_stack([self._places(beyond), self._places(space.wrapped(beyond))])
        walls = np.zeros((len(points), 8), np.uint8)
        for axis in space.limits if space.edge is Edge.REFLECT else ():
            for sign in -1, 1:
                targets = cells[cells[:, axis] == space.bounce_layer(axis, sign)]
                walls[self._places(targets), kernels.wall_number(axis, sign)] = 255
        layout = kernels.BatchLayout(
            cells=len(cells),
            height=self.size[1],
            x_stride=self.padded[-1],
            z_stride=self.padded[-1] * self.padded[-2],
            plane_stride=len(points),
            column_count=len(columns),
            ghost_count=len(ghosts),
            places=places.ctypes.data,
            columns=columns.ctypes.data,
            ghosts=ghosts.ctypes.data,
            walls=walls.ctypes.data,
        )
        words = np.array(layout, np.uint64)
        self._arrays = [words, places, columns, ghosts, walls]  # the addresses are valid only while these exist
        self.address = words.ctypes.data

    def _places(self, points: Points) -> NDArray[np.intp]:
        return np.asarray(np.ravel_multi_index(tuple((points - self._ring.min).T[list(self._order)]), self.padded))


_tables_for = lru_cache(maxsize=4)(_Tables)


def _board(space: Space) -> Box:
    assert space.board
    return space.board


def _aligned_zeros(shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Return zeros that start at a multiple of the last axis, so that no vector lies across two cache lines."""
    block = np.zeros(math.prod(shape) + shape[-1], np.uint8)
    return block[-block.ctypes.data % shape[-1] :][: math.prod(shape)].reshape(shape)
