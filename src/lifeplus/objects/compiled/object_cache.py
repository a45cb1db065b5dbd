"""A cache of what each group of cells does when it is left alone.

An answer is the same whether it was looked up or worked out, so no census depends on what a worker has seen before.
A group's key is the digest of its cells, after they are moved so that the first cell is at the origin.
"""

import numpy as np

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import bit_count, greatest, least, longs_at, records_of, word_at, words_at
from lifeplus.engines.jit.records import Record, integers, point_at, seldom_used_zeros
from lifeplus.objects.compiled.cells import AXIS, ORIGIN, STATE, STEPPER, Longs, along, copy, digest, first_place, step
from lifeplus.objects.limits import MOST_CELLS_IN_PHASES, MOST_GROWTH_FACTOR, MOST_GROWTH_MARGIN, MOST_PERIOD, REACH

NO_OBJECT = 0
_MOST_GROUPS = 1 << 16
_LAST_SLOT = 2 * _MOST_GROUPS - 1
_REACH = REACH + 0.001  # boxes are measured in floating point, and never far from the origin
_MOST_PHASES, _MOST_CELLS = 1 << 18, 1 << 20

CACHE = integers(
    "slots",  # a hash table of groups, which count from 1
    "groups",
    "paths",  # [group, axis]
    "starts",  # [phase]: where its cells start, which is where those of the previous phase end
    "populations",  # [phase]; a cell counts once for each bit of its state, as on the grid
    "cells",
    *("most_groups", "groups_used", "phases_used", "overflowed"),
    stepper=STEPPER,
)
_GROUP = integers(
    "digest",
    "tried",  # for how many generations it was watched
    "period",  # 0 if it did not come back
    "move",  # what a period adds to each cell
    "first_phase",
    "radius",  # two groups never come within reach if their first cells are farther apart than both radii together
)
# A group always stays in a box that moves at its velocity. A path is that box along one axis.
_PATH = np.dtype([("velocity", np.float64), ("low", np.float64), ("high", np.float64)])
group_at, path_at = records_of(_GROUP), records_of(_PATH)


class CacheMemory:
    def __init__(self, cache: Record) -> None:
        self._cache, self.slots = cache, np.zeros(_LAST_SLOT + 1, np.uint32)
        self.groups, self.paths = np.zeros(_MOST_GROUPS, _GROUP), seldom_used_zeros((_MOST_GROUPS, 3), _PATH)
        self.starts, self.cells = np.zeros(_MOST_PHASES, np.int64), seldom_used_zeros((_MOST_CELLS,), np.int64)
        self.populations = np.zeros(_MOST_PHASES, np.uint32)
        point_at(cache, self)
        cache["most_groups"] = _MOST_GROUPS

    def forget(self) -> None:
        self._cache["groups_used"] = self._cache["phases_used"] = self._cache["overflowed"] = self.slots[:] = 0

    def first_phase(self, number: int) -> Longs:
        phase = self.groups[number]["first_phase"]
        return self.cells[self.starts[phase] : self.starts[phase + 1]]


@inner
def looked_up(cache: Record, key: int) -> int:
    """Return the number of the group with that digest. A new group is entered as untried."""
    slots, slot = words_at(cache["slots"]), key & _LAST_SLOT
    while slots[slot] and group_at(cache["groups"], slots[slot])["digest"] != key:
        slot = slot + 1 & _LAST_SLOT
    if not slots[slot]:
        if cache["groups_used"] + 1 == cache["most_groups"]:
            cache["overflowed"] = 1
            return NO_OBJECT
        cache["groups_used"] += 1
        slots[slot], group = cache["groups_used"], group_at(cache["groups"], cache["groups_used"])
        group["digest"], group["tried"], group["period"] = key, 0, 0
    return int(word_at(cache["slots"], slot))


@inner
def watch(cache: Record, number: int, cells: int, count: int, most_period: int) -> None:
    """Play a group, given in reading order, until it comes back, dies or grows too large."""
    group, first = group_at(cache["groups"], number), cache["phases_used"]
    starts = longs_at(cache["starts"] + 8 * first)
    end = starts[0] + MOST_CELLS_IN_PHASES
    if end > _MOST_CELLS or first + MOST_PERIOD + 2 > _MOST_PHASES:
        cache["overflowed"] = 1
        return
    group["tried"] = most_period
    if 2 * count > MOST_CELLS_IN_PHASES:
        return
    now = cache["cells"] + 8 * starts[0]
    population = copy(cells, count, ORIGIN - (longs_at(cells)[0] & ~STATE), now)
    most_cells = least(MOST_GROWTH_FACTOR * count + MOST_GROWTH_MARGIN, cache["stepper"]["most_cells"])
    for period in range(1, most_period + 1):
        before, now, starts[period] = now, now + 8 * population, starts[period - 1] + population
        population = step(cache["stepper"], before, population, now, least(most_cells, end - starts[period]))
        if population <= 0:
            return
        if population == count:
            move = first_place(now, count) - ORIGIN
            if digest(now, count, -move) == group["digest"]:
                group["period"], group["move"], group["first_phase"] = period, move, first
                cache["phases_used"] += period
                _measure(cache, number)
                return


@inner
def _measure(cache: Record, number: int) -> None:
    group = group_at(cache["groups"], number)
    starts = longs_at(cache["starts"] + 8 * group["first_phase"])
    populations, cells = words_at(cache["populations"] + 4 * group["first_phase"]), longs_at(cache["cells"])
    for generation in range(group["period"]):
        populations[generation] = 0
        for k in range(starts[generation], starts[generation + 1]):
            populations[generation] += bit_count(cells[k] & STATE)
    group["radius"] = AXIS if group["move"] else 0
    for axis in range(3):
        velocity, low, high = along(ORIGIN + group["move"], axis) / group["period"], np.inf, -np.inf
        for generation in range(group["period"]):
            for k in range(starts[generation], starts[generation + 1]):
                steady = along(cells[k], axis) - generation * velocity
                low, high = least(low, steady), greatest(high, steady)
        path = path_at(cache["paths"], 3 * number + axis)
        path["velocity"], path["low"], path["high"] = velocity, low, high
        group["radius"] = greatest(group["radius"], np.int64(greatest(-low, high) + REACH / 2))


@inner
def group_population(cache: Record, number: int, generation: int) -> int:
    """Return a group's population some generations after or before its first phase."""
    group = group_at(cache["groups"], number)
    return int(word_at(cache["populations"], group["first_phase"] + generation % group["period"]))


@inner
def list_group(cache: Record, number: int, place: int, generation: int, target: int) -> int:
    """Write a group's cells some generations after or before it stood at `place`. Return their count."""
    group = group_at(cache["groups"], number)
    periods = generation // group["period"]
    starts = longs_at(cache["starts"] + 8 * (group["first_phase"] + generation - periods * group["period"]))
    return copy(cache["cells"] + 8 * starts[0], starts[1] - starts[0], place - ORIGIN + periods * group["move"], target)


@inner
def ever_within_reach(cache: Record, number: int, place: int, other_number: int, other_place: int) -> bool:
    """Each group stays within a box that moves evenly. Two boxes meet if they overlap on every axis at once."""
    first, last = 0.0, np.inf
    for axis in range(3):
        one, other = path_at(cache["paths"], 3 * number + axis), path_at(cache["paths"], 3 * other_number + axis)
        apart, closing = along(other_place, axis) - along(place, axis), one["velocity"] - other["velocity"]
        near, far = apart + other["low"] - one["high"] - _REACH, apart + other["high"] - one["low"] + _REACH
        if closing:
            first = greatest(first, least(near / closing, far / closing))
            last = least(last, greatest(near / closing, far / closing))
        elif near * far > 0:
            return False
    return first <= last
