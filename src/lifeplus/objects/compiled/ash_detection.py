"""Telling whether a board is ash, and which groups it consists of.

`objects/ash.py` has the definition. The cells are grouped, finely at first, until every group repeats when left alone,
and the groups keep apart. A cluster is a set of groups that are linked by coming within reach of one another.
"""

import numpy as np

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import greatest, least, longs_at, mixed
from lifeplus.engines.jit.records import Record, integers, point_at
from lifeplus.objects.compiled.cells import ORIGIN, STATE, TOO_MANY, along, digest, first_place, sort, step
from lifeplus.objects.compiled.object_cache import (
    CACHE,
    NO_OBJECT,
    ever_within_reach,
    group_at,
    group_population,
    list_group,
    looked_up,
    path_at,
    watch,
)
from lifeplus.objects.limits import MOST_CELLS_IN_PHASES, MOST_PERIOD, WIDEST_GAP

NOT_ASH = -1
NO_PERIOD, UNKNOWN_PERIOD = 0, -1
# Each stage joins groups within some distance, if at least so many of the pair have not yet been found to repeat.
_STAGES = np.array([(1, 0), (2, 2), (2, 1), (4, 1), (2, 0), (4, 0), (8, 0), (WIDEST_GAP, 0)], np.int64)
_ALL_STAGES, _QUICK_STAGES = len(_STAGES), 4
_CLUSTERS_KEPT = 1 << 12
_LONGEST_COMMON_PERIOD = 1 << 40

# The leader of a group is its first cell. The first four arrays are indexed by cell.
DETECTOR = integers(
    "leaders",  # an earlier cell of the same group, or itself
    "digests",
    "numbers",  # its group's number in the cache, or NO_OBJECT if the group does not repeat
    "spare",
    "groups",  # the result: the number of each group of the ash
    "places",  # where the first cell of each of those groups is
    "cluster_ends",  # for the first group of each cluster, the index after its last
    "quiet_clusters",  # a hash table of the digests of some clusters whose groups keep apart
    "ash",  # a generation of those groups, with room for one group beyond the stepper's limit
    "stages",
    cache=CACHE,
)


class DetectorMemory:
    def __init__(self, detector: Record, most_cells: int) -> None:
        self.leaders, self.digests, self.numbers, self.spare = np.zeros((4, most_cells), np.int64)
        self.groups, self.places, self.cluster_ends = np.zeros((3, most_cells), np.int64)
        self.quiet_clusters = np.zeros(_CLUSTERS_KEPT, np.int64)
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
            may_meet, period = _form_clusters(detector, groups)
            if may_meet and not thorough:
                break
            # After a period that is too long, a later stage joins the close groups, and each then has its own period.
            if period <= MOST_PERIOD and _keep_apart(detector, groups, period, may_meet):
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
def _form_clusters(detector: Record, count: int) -> tuple[bool, int]:
    """Order the groups so that each cluster is together.

    Return whether any two groups that come within reach differ in velocity, and the common period of all that do
    come within reach.
    """
    groups, places, cache = longs_at(detector["groups"]), longs_at(detector["places"]), detector["cache"]
    may_meet, period, first, end, table = False, 1, 0, 0, cache["groups"]
    for k in range(count):
        if k == end:
            first, end = k, k + 1
        number, place = groups[k], places[k]
        radius = group_at(table, number)["radius"]
        for j in range(end, count):
            across, down = along(places[j], 0) - along(place, 0), along(places[j], 1) - along(place, 1)
            distance = greatest(greatest(across, -across), greatest(down, -down))
            is_near = distance <= radius + group_at(table, groups[j])["radius"]
            if is_near and ever_within_reach(cache, number, place, groups[j], places[j]):
                may_meet |= not _have_one_velocity(cache, number, groups[j])
                groups[j], groups[end] = groups[end], groups[j]
                places[j], places[end] = places[end], places[j]
                end += 1
        longs_at(detector["cluster_ends"])[first] = end
        if end > first + 1:
            period = _common_period(period, group_at(table, number)["period"])
    return may_meet, period


@inner
def _have_one_velocity(cache: Record, number: int, other: int) -> bool:
    is_same, paths = True, cache["paths"]
    for axis in range(3):
        is_same &= path_at(paths, 3 * number + axis)["velocity"] == path_at(paths, 3 * other + axis)["velocity"]
    return is_same


@inner
def _common_period(earlier: int, period: int) -> int:
    """Return the least common multiple, or any number above _LONGEST_COMMON_PERIOD if the multiple is above it."""
    common = earlier
    while common % period and common <= _LONGEST_COMMON_PERIOD:
        common += earlier
    return common


@inner
def _keep_apart(detector: Record, count: int, period: int, may_meet: bool) -> bool:
    """Whether the groups of each cluster evolve together as they would alone, for that many generations."""
    groups, places, first = longs_at(detector["groups"]), longs_at(detector["places"]), 0
    quiet, stepper, together = longs_at(detector["quiet_clusters"]), detector["cache"]["stepper"], detector["spare"]
    while first < count:
        end, key = longs_at(detector["cluster_ends"])[first], 0
        for k in range(first, end):
            key ^= mixed(group_at(detector["cache"]["groups"], groups[k])["digest"] ^ places[k] - places[first])
        if end > first + 1 and quiet[key % _CLUSTERS_KEPT] != key:
            population = _list_groups(detector, first, end, 0, together)
            for generation in range(1, period + 1):
                population = step(stepper, together, population, together, stepper["most_cells"])
                if not are_groups_at(detector, first, end, generation, together, population):
                    return False
            if not may_meet:
                quiet[key % _CLUSTERS_KEPT] = key
        first = end
    return True


@inner
def _list_groups(detector: Record, first: int, end: int, generation: int, target: int) -> int:
    """Write a range of the groups at a later or earlier generation. Return the number of cells, or TOO_MANY."""
    groups, places, population = longs_at(detector["groups"]), longs_at(detector["places"]), 0
    for k in range(first, end):
        population += list_group(detector["cache"], groups[k], places[k], generation, target + 8 * population)
        if population > detector["cache"]["stepper"]["most_cells"]:
            return TOO_MANY
    return population


@inner
def are_groups_at(detector: Record, first: int, end: int, generation: int, cells: int, population: int) -> bool:
    """Whether the given cells equal a range of the groups at that generation."""
    is_as_large = population == _list_groups(detector, first, end, generation, detector["ash"]) != TOO_MANY
    return is_as_large and digest(cells, population, 0) == digest(detector["ash"], population, 0)


@inner
def ash_population(detector: Record, count: int, generation: int) -> int:
    """Return the population of the ash at a later or earlier generation, counted as the grid counts it."""
    population = 0
    for k in range(count):
        population += group_population(detector["cache"], longs_at(detector["groups"])[k], generation)
    return population


@inner
def ash_period(detector: Record, count: int) -> int:
    """Return the period of the ash as a whole, or NO_PERIOD if its groups differ in velocity.

    Return UNKNOWN_PERIOD if the period is very long, or if the whole repeats early because groups change places.
    """
    groups, cache, common, longest = longs_at(detector["groups"]), detector["cache"], 1, 1
    for k in range(count):
        if not _have_one_velocity(cache, groups[0], groups[k]):
            return NO_PERIOD
        period = group_at(cache["groups"], groups[k])["period"]
        common, longest = _common_period(common, period), greatest(longest, period)
    for factor in range(2, longest + 1):
        if common % factor == 0 and _shape_at(detector, count, common // factor) == _shape_at(detector, count, 0):
            return UNKNOWN_PERIOD
    return common if common <= _LONGEST_COMMON_PERIOD else UNKNOWN_PERIOD


@inner
def _shape_at(detector: Record, count: int, generation: int) -> int:
    """Return a digest of the ash at that generation, which does not depend on where the ash is."""
    cells = detector["ash"]
    population = _list_groups(detector, 0, count, generation, cells)
    return digest(cells, population, ORIGIN - first_place(cells, population))
