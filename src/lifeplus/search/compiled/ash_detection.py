"""Telling whether a board is ash, and of which clumps.

`objects/ash.py` has the definition. The cells are grouped, finely at first, until every group repeats when left alone,
and the groups keep apart.
"""

from math import gcd
from typing import NamedTuple

import numpy as np

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import bit_count
from lifeplus.objects.limits import MOST_PERIOD, WIDEST_GAP
from lifeplus.search.compiled.cells import ORIGIN, STATE, Longs, Stepper, along, digest, mixed, sort, step
from lifeplus.search.compiled.object_cache import (
    NO_OBJECT,
    ObjectCache,
    cells_of,
    ever_within_reach,
    looked_up,
    watch,
)

NOT_ASH = -1
# Each stage joins groups within some distance, if at least so many of the pair have not yet been found to repeat.
_STAGES = ((1, 0), (2, 2), (2, 1), (4, 1), (2, 0), (4, 0), (8, 0), (WIDEST_GAP, 0))
_QUICK_STAGES = 4


class AshDetector(NamedTuple):
    """A group goes by its first cell. The first four arrays are indexed by cell."""

    groups: Longs
    """An earlier cell of the same group, or itself."""
    digests: Longs
    kinds: Longs
    """The clump that its group is, or NO_OBJECT."""
    spare: Longs
    clumps: Longs
    """The result: which clumps the ash consists of, ..."""
    places: Longs
    """... and where the first cell of each is."""


def new_ash_detector(most_cells: int) -> AshDetector:
    return AshDetector(*np.zeros((len(AshDetector._fields), most_cells), np.int64))


@inner
def find_ash(
    detector: AshDetector, cache: ObjectCache, stepper: Stepper, cells: Longs, most_period: int, thorough: bool
) -> int:
    """Returns the number of clumps, or NOT_ASH."""
    sort(cells)
    for k in range(len(cells)):
        detector.groups[k] = k
    for stage in range(len(_STAGES) if thorough else _QUICK_STAGES):
        distance, unresolved = _STAGES[stage]
        if not _join(detector, cells, distance, unresolved, stepper.around[-1]) and stage:
            continue
        count = _identify(detector, cache, stepper, cells, most_period)
        if count != NOT_ASH:
            crowded, may_meet = _crowded_first(detector, cache, count)
            if may_meet and not thorough:
                break
            if _keep_apart(detector, cache, stepper, crowded):
                return NOT_ASH if may_meet else count
    return NOT_ASH


@inner
def _first(groups: Longs, cell: int) -> int:
    while groups[cell] != cell:
        groups[cell] = groups[groups[cell]]
        cell = groups[cell]
    return cell


@inner
def _join(detector: AshDetector, cells: Longs, distance: int, unresolved: int, diagonal: int) -> bool:
    """Returns whether any groups were joined."""
    groups, kinds, joined = detector.groups, detector.kinds, False
    for k in range(len(cells)):
        cell = cells[k]
        last = (cell | STATE) + distance * diagonal
        for later in range(k + 1, len(cells)):
            other = cells[later]
            if other > last:
                break
            near = max(abs(along(other, 0) - along(cell, 0)), abs(along(other, 1) - along(cell, 1))) <= distance
            if near and (kinds[k] == NO_OBJECT) + (kinds[later] == NO_OBJECT) >= unresolved:
                one, two = _first(groups, k), _first(groups, later)
                groups[max(one, two)] = min(one, two)
                joined |= one != two
    return joined


@inner
def _identify(detector: AshDetector, cache: ObjectCache, stepper: Stepper, cells: Longs, most_period: int) -> int:
    """Look up every group. Returns how many there are, or NOT_ASH if any does not repeat."""
    groups, digests, kinds, count, all_repeat = detector.groups, detector.digests, detector.kinds, 0, True
    for k in range(len(cells)):
        first = groups[k] = groups[groups[k]]
        digests[k] = 0
        digests[first] += mixed(cells[k] - (cells[first] & ~STATE) + ORIGIN)
    for k in range(len(cells)):
        if groups[k] != k:
            kinds[k] = kinds[groups[k]]
            continue
        number = looked_up(cache, digests[k])
        clump = cache.clumps[number]
        if number != NO_OBJECT and not clump["period"] and clump["tried"] < most_period:
            size = 0
            for member in range(k, len(cells)):
                if groups[member] == k:
                    detector.spare[size], size = cells[member], size + 1
            watch(cache, stepper, number, detector.spare[:size], most_period)
        kinds[k] = number if 0 < clump["period"] <= most_period else NO_OBJECT
        all_repeat &= kinds[k] != NO_OBJECT
        detector.clumps[count], detector.places[count], count = number, cells[k] & ~STATE, count + 1
    return count if all_repeat else NOT_ASH


@inner
def _crowded_first(detector: AshDetector, cache: ObjectCache, count: int) -> tuple[int, bool]:
    """Put first the clumps that ever come within reach of another.

    Returns how many they are, and whether any such two differ in velocity.
    """
    clumps, places, is_crowded, may_meet, crowded = detector.clumps, detector.places, detector.spare, False, 0
    for k in range(count):
        one, is_crowded[k] = cache.clumps[clumps[k]], 0
        for j in range(k):
            other = cache.clumps[clumps[j]]
            if ever_within_reach(one, places[k], other, places[j]):
                is_crowded[k] = is_crowded[j] = 1
                for axis in range(3):
                    may_meet |= one["velocity"][axis] != other["velocity"][axis]
    for k in range(count):
        if is_crowded[k]:
            clumps[k], clumps[crowded] = clumps[crowded], clumps[k]
            places[k], places[crowded] = places[crowded], places[k]
            crowded += 1
    return crowded, may_meet


@inner
def _keep_apart(detector: AshDetector, cache: ObjectCache, stepper: Stepper, count: int) -> bool:
    """Whether the first few clumps evolve together as they would alone, for their common period."""
    common, population = 1, 0
    for k in range(count):
        period = cache.clumps[detector.clumps[k]]["period"]
        if common % period:
            common = common * period // gcd(common, period)
        if (
            common > MOST_PERIOD
        ):  # a later stage joins those that are close, and each group then has a period of its own
            return False
        for cell in cells_of(cache, detector.clumps[k], 0):
            detector.spare[population], population = cell + detector.places[k] - ORIGIN, population + 1
    for generation in range(1, common + 1):
        population = step(stepper, detector.spare[:population], detector.spare)
        if population < 0 or digest(detector.spare[:population], 0) != ash_digest(detector, cache, count, generation):
            return False
    return True


@inner
def ash_digest(detector: AshDetector, cache: ObjectCache, count: int, generations: int) -> int:
    """Of the clumps, so many generations later or earlier."""
    total = 0
    for k in range(count):
        clump = cache.clumps[detector.clumps[k]]
        periods, age = divmod(generations, clump["period"])
        total += digest(cells_of(cache, detector.clumps[k], age), detector.places[k] - ORIGIN + periods * clump["move"])
    return total


@inner
def ash_size(detector: AshDetector, cache: ObjectCache, count: int, generations: int, in_bits: bool) -> int:
    """Likewise their population, in which a cell may count once for each bit of its state."""
    total = 0
    for number in detector.clumps[:count]:
        for cell in cells_of(cache, number, generations % cache.clumps[number]["period"]):
            total += bit_count(cell & STATE) if in_bits else 1
    return total
