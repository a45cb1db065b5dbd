"""What each clump of cells met so far does when left alone.

It only remembers: an answer is the same whether it was looked up or worked out, so no census depends on what a worker
has seen before. A clump is known by the digest of its cells, moved so that the first is at the origin.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import inlined, inner
from lifeplus.objects.limits import MOST_CELLS_IN_PHASES, MOST_GROWTH_FACTOR, MOST_GROWTH_MARGIN, MOST_PERIOD, REACH
from lifeplus.search.compiled.cells import ORIGIN, STATE, Longs, Stepper, along, digest, step

NO_OBJECT = 0
_MOST_CLUMPS = 1 << 16
_REACH = REACH + 0.001  # boxes are measured in floating point, and never far from the origin
_MOST_PHASES, _MOST_CELLS = 1 << 18, 1 << 20

_COUNTERS = np.dtype([("clumps", np.int64), ("phases", np.int64), ("overflowed", np.int64)])
_CLUMP = np.dtype(
    [
        ("digest", np.int64),
        ("tried", np.int64),  # for how many generations it was watched
        ("period", np.int64),  # 0 if it did not come back
        ("move", np.int64),  # in a period
        ("first_phase", np.int64),
        ("velocity", np.float64, 3),
        ("low", np.float64, 3),  # the corners of a box that holds it always, if the box moves at that velocity
        ("high", np.float64, 3),
    ]
)


class ObjectCache(NamedTuple):
    counters: NDArray[np.void]
    slots: NDArray[np.uint32]
    """A hash table of clumps, which count from 1."""
    clumps: NDArray[np.void]
    starts: Longs
    """[phase]: where its cells start, and those of the phase before end."""
    cells: Longs


def new_object_cache() -> ObjectCache:
    tables = np.zeros(1, _COUNTERS), np.zeros(2 * _MOST_CLUMPS, np.uint32), np.zeros(_MOST_CLUMPS, _CLUMP)
    return ObjectCache(*tables, np.zeros(_MOST_PHASES, np.int64), np.zeros(_MOST_CELLS, np.int64))


def forget(cache: ObjectCache) -> None:
    cache.counters.fill(0)
    cache.slots.fill(0)


@inner
def looked_up(cache: ObjectCache, key: int) -> int:
    """The clump with that digest, which is entered as untried if it is new."""
    counters, slots, clumps = cache.counters[0], cache.slots, cache.clumps
    slot = key & len(slots) - 1
    while slots[slot] and clumps[slots[slot]]["digest"] != key:
        slot = slot + 1 & len(slots) - 1
    if not slots[slot]:
        if counters["clumps"] + 1 == len(clumps):
            counters["overflowed"] = 1
            return NO_OBJECT
        counters["clumps"] += 1
        slots[slot], clump = counters["clumps"], clumps[counters["clumps"]]
        clump["digest"], clump["tried"], clump["period"] = key, 0, 0
    return np.int64(slots[slot])  # type: ignore[return-value]


@inner
def watch(cache: ObjectCache, stepper: Stepper, number: int, cells: Longs, most_period: int) -> None:
    """Play a clump, given in reading order, until it comes back, dies or grows too large."""
    counters, clump, starts, kept = cache.counters[0], cache.clumps[number], cache.starts, cache.cells
    first = counters["phases"]
    start, end = starts[first], starts[first] + MOST_CELLS_IN_PHASES
    if end > len(kept) or first + MOST_PERIOD + 2 > len(starts):
        counters["overflowed"] = 1
        return
    clump["tried"], count = most_period, len(cells)
    if 2 * count > MOST_CELLS_IN_PHASES:
        return
    for k in range(count):
        kept[start + k] = cells[k] - (cells[0] & ~STATE) + ORIGIN
    most_cells = min(MOST_GROWTH_FACTOR * count + MOST_GROWTH_MARGIN, len(stepper.places) // len(stepper.around) - 4)
    for period in range(1, most_period + 1):
        before, start = start, start + count
        starts[first + period] = start
        count = step(stepper, kept[before:start], kept[start : min(start + most_cells, end)])
        if count <= 0:
            return
        if count == len(cells):
            least = kept[start]
            for cell in kept[start : start + count]:
                least = min(least, cell)
            move = (least & ~STATE) - ORIGIN
            if digest(kept[start : start + count], -move) == clump["digest"]:
                clump["period"], clump["move"], clump["first_phase"] = period, move, first
                counters["phases"] += period
                _measure(cache, number)
                return


@inner
def _measure(cache: ObjectCache, number: int) -> None:
    clump = cache.clumps[number]
    for axis in range(3):
        velocity, low, high = along(ORIGIN + clump["move"], axis) / clump["period"], np.inf, -np.inf
        for generation in range(clump["period"]):
            for cell in cells_of(cache, number, generation):
                steady = along(cell, axis) - generation * velocity
                low, high = min(low, steady), max(high, steady)
        clump["velocity"][axis], clump["low"][axis], clump["high"][axis] = velocity, low, high


@inlined
def cells_of(cache: ObjectCache, number: int, generation: int) -> Longs:
    """Within its first period."""
    phase = cache.clumps[number]["first_phase"] + generation
    return cache.cells[cache.starts[phase] : cache.starts[phase + 1]]


@inner
def _times_within_reach(least: float, most: float, closing: float) -> tuple[float, float]:
    """From when to when two boxes are within reach on one axis, where they overlap after closing by `least` to `most`.

    Boxes that keep their distance get infinite times: from -inf to inf if they are within reach, and else two of one
    sign, which no other axis's finite times can overlap.
    """
    one, other = (least - _REACH) / closing, (most + _REACH) / closing
    return np.fmin(one, other), np.fmax(one, other)


@inner
def ever_within_reach(one: np.void, place: int, other: np.void, other_place: int) -> bool:
    """Each clump stays within a box that moves evenly. Two boxes meet if they overlap on every axis at once."""
    first, last = 0.0, np.inf
    for axis in range(3):
        apart = along(other_place, axis) - along(place, axis)
        least, most = apart + other["low"][axis] - one["high"][axis], apart + other["high"][axis] - one["low"][axis]
        start, end = _times_within_reach(least, most, one["velocity"][axis] - other["velocity"][axis])
        first, last = max(first, start), min(last, end)
    return first <= last and first < np.inf
