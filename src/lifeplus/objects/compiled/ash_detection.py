"""Telling whether a board is ash, and which groups it consists of.

`objects/ash.py` has the definition. The cells are grouped, finely at first, until every group repeats when left alone,
and the groups keep apart.
"""

import numpy as np

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import greatest, least, longs_at, mixed
from lifeplus.engines.jit.records import Record, integers, point_at
from lifeplus.objects.compiled.cells import ORIGIN, STATE, TOO_MANY, along, digest, sort, step
from lifeplus.objects.compiled.object_cache import (
    CACHE,
    NO_OBJECT,
    ever_within_reach,
    group_at,
    list_group,
    looked_up,
    path_at,
    watch,
)
from lifeplus.objects.limits import MOST_CELLS_IN_PHASES, MOST_PERIOD, WIDEST_GAP

NOT_ASH = -1
# Each stage joins groups within some distance, if at least so many of the pair have not yet been found to repeat.
_STAGES = np.array([(1, 0), (2, 2), (2, 1), (4, 1), (2, 0), (4, 0), (8, 0), (WIDEST_GAP, 0)], np.int64)
_ALL_STAGES, _QUICK_STAGES = len(_STAGES), 4

# The leader of a group is its first cell. The first four arrays are indexed by cell.
DETECTOR = integers(
    "leaders",  # an earlier cell of the same group, or itself
    "digests",
    "numbers",  # its group's number in the cache, or NO_OBJECT if the group does not repeat
    "spare",
    "groups",  # the result: the number of each group of the ash
    "places",  # where the first cell of each of those groups is
    "ash",  # a generation of those groups, with room for one group beyond the stepper's limit
    "stages",
    cache=CACHE,
)


class DetectorMemory:
    def __init__(self, detector: Record, most_cells: int) -> None:
        self.leaders, self.digests, self.numbers, self.spare = np.zeros((4, most_cells), np.int64)
        self.groups, self.places = np.zeros((2, most_cells), np.int64)
        self.ash, self.stages = np.zeros(most_cells + MOST_CELLS_IN_PHASES, np.int64), _STAGES
        point_at(detector, self)


@inner
def find_ash(detector: Record, cells: int, count: int, most_period: int, thorough: bool) -> int:
    """Return how many groups the ash has, or NOT_ASH."""
    sort(cells, count)
    for k in range(count):
        longs_at(detector["leaders"])[k] = k
    for stage in range(_ALL_STAGES if thorough else _QUICK_STAGES):
        joining = longs_at(detector["stages"] + 16 * stage)
        if not _join(detector, cells, count, joining[0], joining[1]) and stage:
            continue
        groups = _identify(detector, cells, count, most_period)
        if groups != NOT_ASH:
            crowded, may_meet = _crowded_first(detector, groups)
            if may_meet and not thorough:
                break
            if _keep_apart(detector, crowded):
                return NOT_ASH if may_meet else groups
    return NOT_ASH


@inner
def _leader(detector: Record, cell: int) -> int:
    leaders = longs_at(detector["leaders"])
    while leaders[cell] != cell:
        leaders[cell] = leaders[leaders[cell]]
        cell = leaders[cell]
    return cell


@inner
def _join(detector: Record, address: int, count: int, distance: int, unresolved: int) -> bool:
    """Run one of the stages of joining. Return whether any groups were joined."""
    stepper, cells, joined = detector["cache"]["stepper"], longs_at(address), False
    numbers = longs_at(detector["numbers"])
    diagonal = distance * longs_at(stepper["around"])[stepper["block_size"] - 1]
    for k in range(count):
        for later in range(k + 1, count):
            if cells[later] > (cells[k] | STATE) + diagonal:
                break
            across, down = along(cells[later], 0) - along(cells[k], 0), along(cells[later], 1) - along(cells[k], 1)
            is_near = greatest(greatest(across, -across), greatest(down, -down)) <= distance
            if is_near and (numbers[k] == NO_OBJECT) + (numbers[later] == NO_OBJECT) >= unresolved:
                one, two = _leader(detector, k), _leader(detector, later)
                longs_at(detector["leaders"])[greatest(one, two)] = least(one, two)
                joined |= one != two
    return joined


@inner
def _identify(detector: Record, address: int, count: int, most_period: int) -> int:
    """Look up every group. Return how many there are, or NOT_ASH if any does not repeat."""
    leaders, digests = longs_at(detector["leaders"]), longs_at(detector["digests"])
    cache, cells, numbers = detector["cache"], longs_at(address), longs_at(detector["numbers"])
    groups, all_repeat = 0, True
    for k in range(count):
        first = leaders[k] = leaders[leaders[k]]
        digests[k] = 0
        digests[first] = np.uint64(digests[first]) + np.uint64(mixed(cells[k] - (cells[first] & ~STATE) + ORIGIN))
    for k in range(count):
        if leaders[k] != k:
            numbers[k] = numbers[leaders[k]]
            continue
        number = looked_up(cache, digests[k])
        group = group_at(cache["groups"], number)
        if (number != NO_OBJECT) & (group["period"] == 0) & (group["tried"] < most_period):
            size = 0
            for member in range(k, count):
                longs_at(detector["spare"])[size] = cells[member]
                size += leaders[member] == k
            watch(cache, number, detector["spare"], size, most_period)
        numbers[k] = number if 0 < group["period"] <= most_period else NO_OBJECT
        all_repeat &= numbers[k] != NO_OBJECT
        longs_at(detector["groups"])[groups], longs_at(detector["places"])[groups] = number, cells[k] & ~STATE
        groups += 1
    return groups if all_repeat else NOT_ASH


@inner
def _crowded_first(detector: Record, count: int) -> tuple[int, bool]:
    """Put first the groups that ever come within reach of another.

    Return how many they are, and whether any two that come within reach differ in velocity.
    """
    groups, places, is_crowded = longs_at(detector["groups"]), longs_at(detector["places"]), longs_at(detector["spare"])
    cache, may_meet, crowded = detector["cache"], False, 0
    for k in range(count):
        is_crowded[k] = 0
        for j in range(k):
            if ever_within_reach(cache, groups[k], places[k], groups[j], places[j]):
                is_crowded[k] = is_crowded[j] = 1
                for axis in range(3):
                    velocity = path_at(cache["paths"], 3 * groups[k] + axis)["velocity"]
                    may_meet |= velocity != path_at(cache["paths"], 3 * groups[j] + axis)["velocity"]
    for k in range(count):
        if is_crowded[k]:
            groups[k], groups[crowded] = groups[crowded], groups[k]
            places[k], places[crowded] = places[crowded], places[k]
            crowded += 1
    return crowded, may_meet


@inner
def _keep_apart(detector: Record, count: int) -> bool:
    """Whether the first `count` groups evolve together as they would alone, for their common period."""
    stepper, together, common = detector["cache"]["stepper"], detector["spare"], 1
    for k in range(count):
        earlier = common
        while common % group_at(detector["cache"]["groups"], longs_at(detector["groups"])[k])["period"]:
            common += earlier
        if common > MOST_PERIOD:  # a later stage joins those that are close, and each group then has its own period
            return False
    population = list_ash(detector, count, 0, together)
    for generation in range(1, common + 1):
        population = step(stepper, together, population, together, stepper["most_cells"])
        if not is_ash_at(detector, count, generation, together, population):
            return False
    return True


@inner
def list_ash(detector: Record, count: int, generation: int, target: int) -> int:
    """Write the first `count` groups at a later or earlier generation. Return their population, or TOO_MANY."""
    groups, places, population = longs_at(detector["groups"]), longs_at(detector["places"]), 0
    for k in range(count):
        population += list_group(detector["cache"], groups[k], places[k], generation, target + 8 * population)
        if population > detector["cache"]["stepper"]["most_cells"]:
            return TOO_MANY
    return population


@inner
def is_ash_at(detector: Record, count: int, generation: int, cells: int, population: int) -> bool:
    """Whether the given cells equal the first `count` groups at that generation."""
    is_as_large = population == list_ash(detector, count, generation, detector["ash"]) != TOO_MANY
    return is_as_large and digest(cells, population, 0) == digest(detector["ash"], population, 0)
