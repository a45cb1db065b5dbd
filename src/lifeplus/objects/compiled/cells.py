"""Lists of cells in 2D or 3D, and stepping them.

A cell is one integer: from the lowest bits up, its state, x, y and z. So cells sort into reading order, and move by
addition. A place is a cell in state 0. Games start at ORIGIN, and end before light could leave the range of an axis.
"""

import numpy as np
from numpy.typing import NDArray

from lifeplus.compiler import Circuit
from lifeplus.compiler.llvm.blocks import LANES, block_kernel
from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import call, greatest, least, longs_at, mixed, words_at
from lifeplus.engines.jit.records import Record, integers, point_at, seldom_used_zeros
from lifeplus.storage import CellList
from lifeplus.world.grids import block

Longs = NDArray[np.int64]

STATE_BITS, AXIS_BITS = 8, 18
STATE, AXIS = (1 << STATE_BITS) - 1, (1 << AXIS_BITS) - 1
MIDDLE = 1 << AXIS_BITS - 1
X_STEP, Y_STEP, Z_STEP = (1 << STATE_BITS + axis * AXIS_BITS for axis in range(3))
ORIGIN = MIDDLE * (X_STEP + Y_STEP + Z_STEP)
TOO_MANY = -1
"""This is returned in place of a number of cells if they do not fit."""

# Room for the candidates of one step: the places next to a cell. Between steps `slots` and `blocks` are zero.
STEPPER = integers(
    *("kernel", "planes", "most_cells", "most_candidates"),
    "block_size",
    "around",  # the move to each cell of a block
    "slots",  # a hash table of candidates, which count from 1; a step uses only as much of it as it needs
    "places",
    "blocks",  # [plane, candidate]
    "states",
)


class StepperMemory:
    def __init__(self, stepper: Record, circuit: Circuit, most_cells: int) -> None:
        self._kernel, self.around = block_kernel(circuit), moves(np.array(block(circuit.dimensions)))
        room = most_cells * len(self.around) + 2 * LANES
        self.slots, self.blocks = seldom_used_zeros((4 * room,), np.uint32), np.zeros((circuit.planes, room), np.uint32)
        self.places, self.states = np.zeros(room, np.int64), np.zeros(room, np.uint32)
        point_at(stepper, self)
        stepper["kernel"], stepper["planes"] = self._kernel.address, circuit.planes
        stepper["most_cells"], stepper["most_candidates"], stepper["block_size"] = most_cells, room, len(self.around)


def moves(points: Longs) -> Longs:
    """Return the number to add to a cell to move it by each of the offsets."""
    return points @ np.array([X_STEP, Y_STEP, Z_STEP][: points.shape[-1]], np.int64)


def unpacked(cells: Longs, dimensions: int) -> CellList:
    cells = np.sort(cells)
    points = (cells[:, np.newaxis] >> STATE_BITS + AXIS_BITS * np.arange(dimensions) & AXIS) - MIDDLE
    return CellList(points, (cells & STATE).astype(np.uint8))


@inner
def along(cell: int, axis: int) -> int:
    return (cell >> STATE_BITS + axis * AXIS_BITS & AXIS) - MIDDLE


@inner
def digest(cells: int, count: int, move: int) -> int:
    """Return a hash of the cells after a move. It does not depend on their order."""
    total = np.uint64(0)
    for k in range(count):
        total += np.uint64(mixed(longs_at(cells)[k] + move))
    return int(np.int64(total))


@inner
def first_place(cells: int, count: int) -> int:
    """Return the place of the first cell in reading order."""
    first = longs_at(cells)[0]
    for k in range(count):
        first = least(first, longs_at(cells)[k])
    return int(first & ~STATE)


@inner
def copy(source: int, count: int, move: int, target: int) -> int:
    """Write the cells after a move, and return their count."""
    for k in range(count):
        longs_at(target)[k] = longs_at(source)[k] + move
    return count


@inner
def sort(address: int, count: int) -> None:
    """Sort in place. A comb sort, which has no branches to mispredict, leaves little for an insertion sort to do."""
    cells, gap = longs_at(address), count * 3 >> 2
    while gap > 1:
        for k in range(count - gap):
            one, other = cells[k], cells[k + gap]
            cells[k], cells[k + gap] = least(one, other), greatest(one, other)
        gap = gap * 3 >> 2
    for k in range(count):
        cell, at = cells[k], k
        while at and cells[at - 1] > cell:
            cells[at] = cells[at - 1]
            at -= 1
        cells[at] = cell


@inner
def step(stepper: Record, cells: int, count: int, target: int, room: int) -> int:
    """Write the next generation, unsorted, perhaps over this one. Return its population, or TOO_MANY."""
    around, slots, places = longs_at(stepper["around"]), words_at(stepper["slots"]), longs_at(stepper["places"])
    block_size, last_slot, candidates = stepper["block_size"], 15, 1
    while last_slot < 2 * count * block_size:
        last_slot += last_slot + 1
    for plane in range(stepper["planes"]):
        blocks = words_at(stepper["blocks"] + 4 * plane * stepper["most_candidates"])
        for turn in range(count):
            cell = longs_at(cells)[turn]
            for k in range(block_size * (cell >> plane & 1)):
                place = (cell & ~STATE) - around[k]
                slot = mixed(place) & last_slot
                places[0] = place  # so an empty slot ends the probing as a match does, with no branch of its own
                while places[slots[slot]] != place:
                    slot = slot + 1 & last_slot
                is_new = slots[slot] == 0
                candidate = slots[slot] + is_new * candidates
                places[candidates], slots[slot] = place, candidate
                blocks[candidate] |= 1 << k
                candidates += is_new
    for slot in range(last_slot + 1):
        slots[slot] = 0
    call(stepper["kernel"], (stepper["blocks"], stepper["most_candidates"], candidates, stepper["states"]))
    states, population = words_at(stepper["states"]), 0
    for candidate in range(1, candidates):
        if population == room:
            return TOO_MANY
        longs_at(target)[population] = places[candidate] + states[candidate]
        population += states[candidate] != 0
    return population
