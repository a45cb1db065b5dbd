"""Lists of cells, flat or solid, and stepping them.

A cell is one integer: from the lowest bits up, its state, x, y and z. So cells sort into reading order, and move by
addition. A place is a cell in state 0. Games start at ORIGIN, and end before light could leave the range of an axis.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.compiler import Circuit
from lifeplus.compiler.llvm.blocks import LANES, block_kernel
from lifeplus.compiler.llvm.machine import Kernel
from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import call
from lifeplus.storage import CellList
from lifeplus.world.rules.neighbourhood import block

Longs = NDArray[np.int64]

STATE_BITS, AXIS_BITS = 8, 18
STATE, AXIS = (1 << STATE_BITS) - 1, (1 << AXIS_BITS) - 1
MIDDLE = 1 << AXIS_BITS - 1
X_STEP, Y_STEP, Z_STEP = (1 << STATE_BITS + axis * AXIS_BITS for axis in range(3))
ORIGIN = MIDDLE * (X_STEP + Y_STEP + Z_STEP)
TOO_MANY = -1
"""In place of a number of cells."""
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def moves(points: Longs) -> Longs:
    """What to add to a cell to move it by each of some offsets."""
    return points @ np.array([X_STEP, Y_STEP, Z_STEP][: points.shape[-1]], np.int64)


def unpacked(cells: Longs, dimensions: int) -> CellList:
    cells = np.sort(cells)
    points = (cells[:, np.newaxis] >> STATE_BITS + AXIS_BITS * np.arange(dimensions) & AXIS) - MIDDLE
    return CellList(points, (cells & STATE).astype(np.uint8))


class Stepper(NamedTuple):
    """Room for the candidates of one step: the places next to a cell. Between steps `slots` and `blocks` are zero."""

    kernel: int
    around: Longs
    """The move to each cell of a block."""
    slots: NDArray[np.uint32]
    """A hash table of candidates, which count from 1. A step uses only as much of it as it needs."""
    places: Longs
    blocks: NDArray[np.uint32]
    """[plane, candidate]"""
    states: NDArray[np.uint32]


def new_stepper(circuit: Circuit, most_cells: int) -> tuple[Stepper, Kernel]:
    """The kernel must be kept for as long as the stepper."""
    kernel, around = block_kernel(circuit), moves(np.array(block(circuit.dimensions)))
    room = most_cells * len(around) + 2 * LANES
    slots, blocks = np.zeros(4 * room, np.uint32), np.zeros((circuit.planes, room), np.uint32)
    return Stepper(kernel.address, around, slots, np.zeros(room, np.int64), blocks, np.zeros(room, np.uint32)), kernel


@inner
def along(cell: int, axis: int) -> int:
    return (cell >> STATE_BITS + axis * AXIS_BITS & AXIS) - MIDDLE


@inner
def mixed(cell: int) -> int:
    """The sum of these over some cells is their digest."""
    word = np.uint64(cell) * _GOLDEN
    word = (word ^ word >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(word ^ word >> np.uint64(29))  # type: ignore[return-value]


@inner
def digest(cells: Longs, move: int) -> int:
    total = 0
    for k in range(len(cells)):
        total += mixed(cells[k] + move)
    return total


@inner
def copy(source: Longs, target: Longs) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@inner
def sort(cells: Longs) -> None:
    """Shell's method, which needs no memory."""
    gap = len(cells)
    while gap > 1:
        gap = gap // 4 | 1
        for k in range(gap, len(cells)):
            cell, at = cells[k], k
            while at >= gap and cells[np.uint64(at - gap)] > cell:
                cells[np.uint64(at)] = cells[np.uint64(at - gap)]
                at -= gap
            cells[np.uint64(at)] = cell


@inner
def step(stepper: Stepper, cells: Longs, target: Longs) -> int:
    """Write the next generation, in no order, perhaps over this one. Returns its population, or TOO_MANY."""
    around, slots, places = stepper.around, stepper.slots, stepper.places
    blocks, states = stepper.blocks, stepper.states
    size = 16
    while size < 2 * len(cells) * len(around):
        size *= 2
    mask, count = np.uint64(size - 1), np.uint32(1)
    for plane in range(len(blocks)):
        for cell in cells:
            for k in range(len(around) if cell >> plane & 1 else 0):
                place = (cell & ~STATE) - around[k]
                slot = np.uint64(place >> STATE_BITS) * _GOLDEN >> np.uint64(36) & mask
                places[0] = place  # so an empty slot ends the probing as a match does, with no branch of its own
                while places[slots[slot]] != place:
                    slot = slot + np.uint64(1) & mask
                known = slots[slot]
                candidate = known if known else count
                places[count], slots[slot] = place, candidate
                count = np.uint32(count + np.uint32(known == 0))
                blocks[plane, candidate] |= np.uint32(1 << k)
    slots[:size] = 0
    call(stepper.kernel, (np.int64(blocks.ctypes.data), blocks.shape[1], np.int64(count), np.int64(states.ctypes.data)))
    population = 0
    for candidate in range(1, count):
        if population == len(target):
            return TOO_MANY
        target[population] = places[candidate] + states[candidate]
        population += states[candidate] != 0
    return population
