"""Stepping a small pattern in unbounded space without an engine, since choosing one would take longer than the steps.

The cells lie in the integers engine's box, and move to a new box when they reach its rim. Python steps them at first. A
kernel takes over once the process has spent about as long on a rule as compiling it takes.
"""

import ctypes
import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from lifeplus.base import clock
from lifeplus.base.box import Box
from lifeplus.compiler import circuit_for
from lifeplus.compiler.python import box_function
from lifeplus.compiler.step import has_circuit
from lifeplus.engines import sparse
from lifeplus.engines.integers import BitLayout, layout_for
from lifeplus.storage import Cells
from lifeplus.storage.integer_planes import IntegerPlanes, occupied
from lifeplus.world import Rule, Space, World

if TYPE_CHECKING:
    from lifeplus.compiler.llvm.machine import NativeKernel

_MOST_GENERATIONS = 2048  # over a longer run, an engine has time to pay for itself
_MOST_VOLUME = 1 << 16  # of the box round the cells
_MOST_VOLUME_KEPT = 1 << 14  # a larger box, which may now be nearly empty, is not used again
_CELLS_PER_OVERHEAD = 2000  # Python steps so many cells in the time that it needs to start a generation
_WORTH_COMPILING = 50_000  # generations of a tiny box in Python
_WORTH_A_CALL = 4  # generations; Python steps fewer than these before a kernel has been called


def is_small(world: World, cells: Cells) -> bool:
    """Whether the functions of this module are quick for these cells. They are in an engine's states."""
    return not world.space.edge and _fit_a_box(cells) and _stepper_for(world.rule) is not None


def _fit_a_box(cells: Cells) -> bool:
    bounds = cells.bounds
    return bounds is not None and bounds.volume <= _MOST_VOLUME and bounds.is_near


def stepped_while_small(world: World, cells: Cells, most: int) -> tuple[Cells, int]:
    """Step at most that many generations, and return the cells and how many were taken.

    None are taken in a long run, or while work is counted, since a count must not depend on what was compiled before.
    """
    if most > _MOST_GENERATIONS or world.space.edge or clock.current().counts_work:
        return cells, 0
    stepper, taken = _stepper_for(world.rule), 0
    while stepper and taken < most and (start := stepper.boxed(cells, most - taken)):
        cells, more = stepper.until_rim(*start, most - taken)
        taken += more
    return cells, taken


def each_generation(rule: Rule, cells: Cells) -> Iterator[Cells]:
    """Yield every later generation of any cells in unbounded space. The work counts as the sparse engine's would."""
    stepper, is_counted = _stepper_for(rule), clock.current().counts_work
    world = stepper.world if stepper else World(rule, Space.unbounded(rule.dimensions))
    while True:
        if not (stepper and (start := stepper.boxed(cells, 3))):
            yield (cells := sparse.stepped(world, cells))
            continue
        layout, planes, box = start[1], start[0].integers, start[0].box
        while not layout.rim & occupied(planes):
            if is_counted:
                clock.spend(sparse.work_to_step(world, cells.population))
            planes = stepper.step(planes, layout.strides, None, layout.everywhere, layout.inside)
            yield (cells := IntegerPlanes(planes, box))


class _Stepper:
    """Steps small boxes under one rule, and knows how much of that Python has done."""

    def __init__(self, rule: Rule) -> None:
        self._circuit, self.world = circuit_for(rule), World(rule, Space.unbounded(rule.dimensions))
        self.step, self._python_work = box_function(self._circuit), 0

    def boxed(self, cells: Cells, generations: int) -> tuple[IntegerPlanes, BitLayout] | None:
        """Return the cells in a box for a run of about that length, or None if they are not small.

        Cells that are still clear of the rim stay in their box. A new box's sides are rounded, to share layouts.
        """
        if isinstance(cells, IntegerPlanes) and cells.planes == self._circuit.planes:
            sides = cells.box.size
            if math.prod(sides) <= _MOST_VOLUME_KEPT and cells.box.is_near:
                layout = layout_for(self.world.space, tuple([side - 2 for side in sides]))
                if not layout.rim & occupied(cells.integers):
                    return cells, layout
        if not (_fit_a_box(cells) and (bounds := cells.bounds)):
            return None
        is_2d = self._circuit.dimensions == 2
        margin = min(max(generations, 3), (32 if self._uses_kernel(generations) else 8) if is_2d else 4)
        unit = 8 if is_2d else 2
        size = tuple([(side + 2 * margin + 1) // unit * unit + unit - 2 for side in bounds.size])
        layout = layout_for(self.world.space, size)
        box = Box.at([at - margin - 1 for at in bounds.min], layout.sides)
        return IntegerPlanes.of(cells, box, self._circuit.planes), layout

    def _uses_kernel(self, generations: int) -> bool:
        return self._python_work > _WORTH_COMPILING and generations >= _WORTH_A_CALL

    def until_rim(self, start: IntegerPlanes, layout: BitLayout, most: int) -> tuple[IntegerPlanes, int]:
        """Step the cells in their box, and return them and the number of generations, which is from 1 to `most`."""
        if self._uses_kernel(most):
            return self._by_kernel(start, layout, most)
        planes, taken = start.integers, 0
        while taken < most and not layout.rim & occupied(planes):
            planes, taken = self.step(planes, layout.strides, None, layout.everywhere, layout.inside), taken + 1
        self._python_work += taken * (1 + layout.everywhere.bit_length() // _CELLS_PER_OVERHEAD)
        return IntegerPlanes(planes, start.box), taken

    @cached_property
    def _kernel(self) -> tuple["NativeKernel", int]:
        from lifeplus.compiler.llvm.small_boxes import OVERREACH, small_box_kernel

        return small_box_kernel(self._circuit), OVERREACH

    def _by_kernel(self, start: IntegerPlanes, layout: BitLayout, most: int) -> tuple[IntegerPlanes, int]:
        kernel, overreach = self._kernel
        size, row, sheet = layout.everywhere.bit_length() // 8, layout.strides[1] // 8, sum(layout.strides[2:]) // 8
        gap = row + sheet + overreach
        blocks = [block.to_bytes(size + gap, "little") for block in (layout.rim, *start.integers)]
        memory = bytearray().join([bytes(gap), *blocks, bytes(start.planes * (size + gap))])
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        kernel.call(address, size, row, sheet, most)
        starts = range(2 * gap + size, gap + len(blocks) * (size + gap), size + gap)
        planes = tuple([int.from_bytes(memory[at : at + size], "little") for at in starts])
        return IntegerPlanes(planes, start.box), int.from_bytes(memory[:8], "little")


@lru_cache(maxsize=64)
def _stepper_for(rule: Rule) -> _Stepper | None:
    return _Stepper(rule) if has_circuit(rule) else None
