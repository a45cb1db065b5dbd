"""The memory of a fixed number of tiles, and the kernel that steps them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.compiler import Circuit, circuit_for
from lifeplus.compiler.llvm.machine import NativeKernel
from lifeplus.compiler.llvm.runs import Axes, axes_for, scratch_rows
from lifeplus.compiler.llvm.tile_windows import WINDOWS
from lifeplus.compiler.llvm.tiles import tile_kernel
from lifeplus.engines.jit.records import Record, aligned_zeros, point_at, set_fields
from lifeplus.world import Rule

_KernelMaker = Callable[[Circuit, Axes], NativeKernel]


class TileMemory:
    """Allocates the arrays that `tile_links.LINKS` describes, and writes their addresses into `links`.

    That record is valid only while this object exists.
    """

    def __init__(self, links: Record, rule: Rule, capacity: int, kernel_for: _KernelMaker = tile_kernel) -> None:
        circuit, dimensions = circuit_for(rule), rule.dimensions
        self.window, self._scratch_rows = WINDOWS[dimensions], scratch_rows(circuit)
        with clock.compiling():
            self.kernel = kernel_for(circuit, axes_for(rule))
        block, tile = 3**dimensions, (rule.planes, *self.window.shape[:0:-1])
        self.rows = aligned_zeros((2, capacity + 3, *tile), np.uint32)[:, 1:]
        self.places, self.queues = np.zeros((capacity, 3), np.int64), np.zeros((2, capacity + 1), np.uint32)
        self.changes, self.reports = np.zeros(capacity, np.int64), np.zeros((capacity, 2 * block + 4), np.int64)
        self.neighbours = np.zeros((capacity, block), np.uint32)
        self.slots, self.scratch = np.zeros(2 << capacity.bit_length(), np.uint32), self.new_scratch()
        point_at(links, self)
        set_fields(
            links,
            kernel=self.kernel.address,
            block_size=block,
            margin=self.window.margin,
            capacity=capacity,
            tile_bytes=self.rows.strides[1],
            buffer_bytes=self.rows.strides[0],
            last_slot=len(self.slots) - 1,
            used=1,
        )

    def new_scratch(self) -> NDArray[np.uint32]:
        """Allocate scratch memory for the kernel. Each thread that calls the kernel needs its own."""
        return aligned_zeros((self._scratch_rows,), np.uint32)


def bytes_per_tile(rule: Rule) -> int:
    return int(8 * rule.planes * WINDOWS[rule.dimensions].tile_rows + 88 + 20 * 3**rule.dimensions)
