"""Playing soups in unbounded space until they are ash. Every limit counts work, never time, so that results repeat."""

from numba import from_dtype, int64

from lifeplus.engines.jit.compiling import compiled_as, inner
from lifeplus.engines.jit.intrinsics import bit_count, bytes_at, greatest, least, longs_at, records_of
from lifeplus.engines.jit.records import Record, integers
from lifeplus.objects.compiled.ash_detection import DETECTOR, NOT_ASH, find_ash, is_ash_at, list_ash
from lifeplus.objects.compiled.cells import STATE, TOO_MANY, copy, sort, step
from lifeplus.objects.compiled.distant_ships import DISTANT_SHIPS, exchange, list_ships, move_on
from lifeplus.objects.compiled.grid import GRID, advance, count_population, load, take_stock
from lifeplus.objects.compiled.grid_cells import list_cells
from lifeplus.objects.limits import MOST_PERIOD

LAGS = 48
"""The population is sampled a stride apart, and the ash test is made when it repeats within so many samples."""
_PATIENCE = 16  # samples of a repeating population, after which the ash test is thorough
_LATE = 1024  # samples, after which the ash test is now and then made unprompted

RESULT = integers(
    "groups",  # how many the soup left, or NOT_ASH
    "lifespan",  # this is -1 if it is too short to matter
    "generation",  # the last generation whose population is in the samples
)
PLAYER = integers(
    *("width", "height", "depth", "planes", "soup_bytes"),  # the size of each soup
    *("stride", "most_samples", "most_awake"),
    "most_work",  # visits to 24x24 squares, or in a volume cells stepped
    "cells",
    *("earlier", "earlier_count"),  # while playing, the last sample before the least of the lifespans
    "samples",  # the population at each stride, after LAGS entries that are -1
    "streaks",  # [LAGS - lag]: how many samples in a row have equalled the one that lag earlier
    "found",  # the groups of each soup in turn, with room for three times as many as the stepper has cells
    *("lifespans", "lifespans_kept"),  # the longest so far, in rising order
    "cancelled",  # the address of a byte
    grid=GRID,
    distant=DISTANT_SHIPS,
    detector=DETECTOR,
)
_result_at = records_of(RESULT)


@inner
def _start(player: Record, soup: int) -> None:
    load(player["grid"], soup, player["width"], player["height"], player["depth"], player["planes"])
    take_stock(player["grid"])
    count_population(player["grid"])
    player["distant"]["count"] = 0


@inner
def _stride(player: Record) -> tuple[int, int]:
    """Step by a stride. Return the population or TOO_MANY, and the work done."""
    grid, cache, is_2d = player["grid"], player["detector"]["cache"], player["grid"]["depth"] == 1
    if is_2d:
        exchange(player["distant"], grid, cache)
    work = advance(grid, player["stride"], player["most_awake"])
    population = count_population(grid) + move_on(player["distant"], cache)
    if work == TOO_MANY or (not is_2d and population > cache["stepper"]["most_cells"]):
        return TOO_MANY, 0
    return population, work if is_2d else population * player["stride"]


@inner
def _list(player: Record, target: int) -> int:
    """Write all the cells, with those of distant ships. Return their count, or TOO_MANY."""
    cache = player["detector"]["cache"]
    count = list_cells(player["grid"], target, cache["stepper"]["most_cells"])
    return list_ships(player["distant"], cache, target, count)


@inner
def _least_lag(player: Record, age: int, population: int) -> int:
    """Add a sample. Return the least lag with which the samples have repeated for a little longer than the lag."""
    recent, streaks, lag = longs_at(player["samples"] + 8 * (age - 1)), longs_at(player["streaks"]), LAGS + 1
    recent[LAGS] = population
    for k in range(LAGS):
        streaks[k] = (streaks[k] + 1) * (recent[k] == population)
        lag = least(lag, LAGS - k if streaks[k] >= LAGS - k + 2 else LAGS + 1)
    return lag


@inner
def _last_sample_too_early(player: Record) -> int:
    """Return the last sample at which a soup that is already ash cannot be among the longest-lived."""
    return int((longs_at(player["lifespans"])[0] - 1) // player["stride"])


@inner
def _play(player: Record, soup: int) -> tuple[int, int]:
    """Play one soup. Return how many groups the detector then holds, or NOT_ASH, and the number of samples."""
    _start(player, soup)
    spent, age, spent_out, player["earlier_count"] = 0, 0, False, TOO_MANY
    while not spent_out:
        population, work = _stride(player)
        if population <= 0:
            return (NOT_ASH, age) if population else (0, age + 1)
        spent, age = spent + work, age + 1
        if age == _last_sample_too_early(player):
            player["earlier_count"] = _list(player, player["earlier"])
        spent_out = (spent > player["most_work"]) | (age == player["most_samples"])
        lag = _least_lag(player, age, population)
        # Tests that fail come at doubling intervals. A growing pattern is not worth a late one.
        waited = longs_at(player["streaks"])[LAGS - lag] - lag - 1 if lag <= LAGS else 0
        is_due, is_late = (waited > 0) & (waited & waited - 1 == 0), spent_out | (age >= _LATE) & (age & age - 1 == 0)
        is_late &= 4 * population < 5 * longs_at(player["samples"])[LAGS + least(age >> 1, age - 1)]
        if is_due | is_late:
            count, thorough = _list(player, player["cells"]), is_late | (waited >= _PATIENCE)
            if count == TOO_MANY:
                break
            most_period = MOST_PERIOD if thorough else lag * player["stride"]
            groups = find_ash(player["detector"], player["cells"], count, most_period, thorough)
            if groups != NOT_ASH:
                return groups, age
    return NOT_ASH, age


@inner
def _last_sample_unlike_ash(player: Record, groups: int, age: int) -> int:
    detector = player["detector"]
    for sample in range(age - 1, 0, -1):
        population = 0
        for k in range(list_ash(detector, groups, (sample - age) * player["stride"], detector["ash"])):
            population += bit_count(longs_at(detector["ash"])[k] & STATE)
        if population != longs_at(player["samples"])[LAGS + sample - 1]:
            return sample
    return 0


@inner
def _lifespan(player: Record, soup: int, groups: int, age: int) -> int:
    """Play the soup again, and return the first generation that equals the present ash wound back."""
    detector, stride, earlier = player["detector"], player["stride"], player["earlier"]
    unlike, end, stepper = _last_sample_unlike_ash(player, groups, age), age * stride, detector["cache"]["stepper"]
    _start(player, soup)
    known, count = 0, _list(player, earlier)
    for sample in range(1, age):
        _stride(player)
        listed = _list(player, player["cells"]) if sample >= unlike else TOO_MANY
        if listed != TOO_MANY:
            if is_ash_at(detector, groups, sample * stride - end, player["cells"], listed):
                break
            known, count = sample * stride, copy(player["cells"], listed, 0, earlier)
    while known < end and count != TOO_MANY:
        if is_ash_at(detector, groups, known - end, earlier, count):
            return known
        known, count = known + 1, step(stepper, earlier, count, earlier, stepper["most_cells"])
    return int(end)


@compiled_as(int64(from_dtype(PLAYER), int64, int64, int64))
def play_soups(player: Record, soups: int, count: int, results: int) -> int:
    """Play soups, and return how many were played. A lifespan is measured only if it may be among the longest.

    It stops early when cancelled, when `found` may be full, or after a soup that overflowed the cache. It also stops
    after one that left no ash, so that its samples are still there.
    """
    detector, lifespans, listed = player["detector"], longs_at(player["lifespans"]), 0
    for number in range(count):
        is_full = listed > 2 * detector["cache"]["stepper"]["most_cells"]
        if bytes_at(player["cancelled"])[0] | is_full | detector["cache"]["overflowed"]:
            return number
        for k in range(LAGS):
            longs_at(player["streaks"])[k] = 0
        soup, result = soups + number * player["soup_bytes"], _result_at(results, number)
        groups, age = _play(player, soup)
        result["groups"], result["lifespan"], result["generation"] = groups, -1, age * player["stride"]
        if groups == NOT_ASH:
            return number + 1
        listed += copy(detector["groups"], groups, 0, player["found"] + 8 * listed)
        back = (_last_sample_too_early(player) - age) * player["stride"]
        if back < 0 and not is_ash_at(detector, groups, back, player["earlier"], player["earlier_count"]):
            result["lifespan"] = _lifespan(player, soup, groups, age)
            lifespans[0] = greatest(lifespans[0], result["lifespan"])
            sort(player["lifespans"], player["lifespans_kept"])
    return count
