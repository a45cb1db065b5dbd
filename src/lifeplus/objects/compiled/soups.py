"""Playing soups in unbounded space until they are ash. Every limit counts work, never time, so that results repeat."""

from numba import from_dtype, int64

from lifeplus.engines.jit.compiling import compiled_as, inner
from lifeplus.engines.jit.intrinsics import bytes_at, greatest, least, longs_at, records_of
from lifeplus.engines.jit.records import Record, integers
from lifeplus.objects.compiled.ash_detection import (
    DETECTOR,
    NOT_ASH,
    are_groups_at,
    ash_period,
    ash_population,
    find_ash,
)
from lifeplus.objects.compiled.cells import TOO_MANY, copy, sort, step
from lifeplus.objects.compiled.checkpoints import CHECKPOINTS, SAMPLES_APART, forget_all, restore, save
from lifeplus.objects.compiled.distant_ships import (
    DISTANT_SHIPS,
    list_ships,
    move_on,
    put_back,
    ship_population,
    take_off,
)
from lifeplus.objects.compiled.grid import GRID, MARGIN, advance, count_population, load, soup_at, take_stock
from lifeplus.objects.compiled.grid_cells import NOW, list_cells, population_during_visit
from lifeplus.objects.limits import MOST_PERIOD

LAGS = 48
"""The population is sampled a stride apart, and the ash test is made when it repeats within so many samples."""
_PATIENCE = 16  # samples of a repeating population, after which the ash test is thorough
_LATE = 1024  # samples, after which the ash test is now and then made unprompted
_FIRST_LOOK_FOR_GROWTH, _GAINS_COMPARED = 256, 24  # samples

RESULT = integers(
    "groups",  # how many the soup left, or NOT_ASH
    "lifespan",  # this is -1 if it is too short to matter
    "period",  # what `ash_period` gives, if there is a lifespan
    "generation",  # the last generation whose population is in the samples
)
PLAYER = integers(
    *("stride", "most_samples"),
    "most_work",  # visits to 24x24 squares, or in a volume cells stepped
    "cells",
    *("earlier", "earlier_count"),  # while playing, the last sample before the least of the lifespans
    "samples",  # the population at each stride, after LAGS entries that are -1
    "streaks",  # [LAGS - lag]: how many samples in a row have equalled the one that lag earlier
    "found",  # the groups of each soup in turn, with room for three times as many as the stepper has cells
    *("lifespans", "lifespans_kept"),  # the longest so far, in rising order; if none is kept, all are measured
    *("stops_at_growth", "saw_growth"),  # whether to give up on a soup that grows periodically, and whether it did
    "cancelled",  # the address of a byte
    grid=GRID,
    distant=DISTANT_SHIPS,
    detector=DETECTOR,
    checkpoints=CHECKPOINTS,
)
_result_at = records_of(RESULT)


@inner
def _start(player: Record, soup: Record, latest: int) -> int:
    """Go to the last checkpoint that is no later than that sample, or else to the soup itself. Return the sample."""
    sample = restore(player["checkpoints"], player["grid"], player["distant"], latest)
    if not sample:
        load(player["grid"], soup)
        forget_all(player["checkpoints"])
        player["distant"]["count"] = 0
    take_stock(player["grid"])
    count_population(player["grid"])
    return sample


@inner
def _stride(player: Record) -> tuple[int, int]:
    """Step by a stride. Return the population or TOO_MANY, and the work done."""
    grid, cache, is_2d = player["grid"], player["detector"]["cache"], player["grid"]["depth"] == 1
    if is_2d:
        put_back(player["distant"], grid, cache)
        take_off(player["distant"], grid, cache)
    work = advance(grid, player["stride"])
    move_on(player["distant"], cache)
    population = count_population(grid) + ship_population(player["distant"], cache, 0)
    if work == TOO_MANY or (not is_2d and population > cache["stepper"]["most_cells"]):
        return TOO_MANY, 0
    return population, work if is_2d else population * player["stride"]


@inner
def _list(player: Record, generation: int, target: int) -> int:
    """Write all the cells, with those of distant ships. Return their count, or TOO_MANY.

    The generation is NOW, or else counts from the start of a 2D stride and lies within the last visit.
    """
    cache, of_visit = player["detector"]["cache"], NOW if generation == NOW else generation % MARGIN
    count = list_cells(player["grid"], of_visit, target, cache["stepper"]["most_cells"])
    return list_ships(player["distant"], cache, greatest(generation, 0), target, count)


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
def _grows_periodically(player: Record, age: int) -> bool:
    """Whether the latest samples have each gained as much over some lag as over the lag before that."""
    samples, last = longs_at(player["samples"]), LAGS + age - 1
    for lag in range(1, (age - _GAINS_COMPARED) // 2):
        at = last
        while at > last - _GAINS_COMPARED and (
            0 < samples[at] - samples[at - lag] == samples[at - lag] - samples[at - 2 * lag]
        ):
            at -= 1
        if at == last - _GAINS_COMPARED:
            return True
    return False


@inner
def _last_sample_too_early(player: Record) -> int:
    """Return the last sample at which a soup that is already ash cannot be among the longest-lived."""
    return int((longs_at(player["lifespans"])[0] - 1) // player["stride"]) if player["lifespans_kept"] else -1


@inner
def _play(player: Record, soup: Record) -> tuple[int, int]:
    """Play one soup. Return how many groups the detector then holds, or NOT_ASH, and the number of samples."""
    _start(player, soup, 0)
    spent, age, spent_out, player["earlier_count"] = 0, 0, False, TOO_MANY
    while not spent_out:
        population, work = _stride(player)
        if population <= 0:
            return (NOT_ASH, age) if population else (0, age + 1)
        spent, age = spent + work, age + 1
        if age == _last_sample_too_early(player):
            player["earlier_count"] = _list(player, NOW, player["earlier"])
        if age >= _last_sample_too_early(player) and age % SAMPLES_APART == 0:
            save(player["checkpoints"], player["grid"], player["distant"], age)
        spent_out = (spent > player["most_work"]) | (age == player["most_samples"])
        lag = _least_lag(player, age, population)
        if age >= _FIRST_LOOK_FOR_GROWTH and age & age - 1 == 0 and player["stops_at_growth"]:
            player["saw_growth"] = _grows_periodically(player, age)
            if player["saw_growth"]:
                break
        # Tests that fail come at doubling intervals. A growing pattern is not worth a late one.
        waited = longs_at(player["streaks"])[LAGS - lag] - lag - 1 if lag <= LAGS else 0
        is_due, is_late = (waited > 0) & (waited & waited - 1 == 0), spent_out | (age >= _LATE) & (age & age - 1 == 0)
        is_late &= 4 * population < 5 * longs_at(player["samples"])[LAGS + least(age >> 1, age - 1)]
        if is_due | is_late:
            count, thorough = _list(player, NOW, player["cells"]), is_late | (waited >= _PATIENCE)
            if count == TOO_MANY:
                break
            most_period = MOST_PERIOD if thorough else lag * player["stride"]
            groups = find_ash(player["detector"], player["cells"], count, most_period, thorough)
            if groups != NOT_ASH:
                return groups, age
    return NOT_ASH, age


@inner
def _lifespan(player: Record, soup: Record, groups: int, age: int) -> int:
    """Play the end of the game again, and return the first generation that equals the present ash wound back.

    The search begins at the last sample whose population is not that of the ash.
    """
    detector, stride, samples = player["detector"], player["stride"], longs_at(player["samples"])
    unlike = age - 1
    while unlike > 0 and samples[LAGS + unlike - 1] == ash_population(detector, groups, (unlike - age) * stride):
        unlike -= 1
    for _ in range(_start(player, soup, unlike), unlike):
        _stride(player)
    if player["grid"]["depth"] == 1:
        return int(age * stride + _first_like_ash_2d(player, groups, (unlike - age) * stride))
    return int(age * stride + _first_like_ash_3d(player, groups, (unlike - age) * stride))


@inner
def _first_like_ash_2d(player: Record, groups: int, now: int) -> int:
    """Play on from a sample until the cells equal the ash. Generations count from the ash, so `now` is negative."""
    grid, distant, detector = player["grid"], player["distant"], player["detector"]
    while now < 0:
        put_back(distant, grid, detector["cache"])
        for generation in range(player["stride"]):
            if generation % MARGIN == 0:
                advance(grid, MARGIN)
            population = population_during_visit(grid, generation % MARGIN)
            population += ship_population(distant, detector["cache"], generation)
            if population == ash_population(detector, groups, now):
                count = _list(player, generation, player["cells"])
                if are_groups_at(detector, 0, groups, now, player["cells"], count):
                    return now
            now += 1
        move_on(distant, detector["cache"])
        count_population(grid)
    return 0


@inner
def _first_like_ash_3d(player: Record, groups: int, now: int) -> int:
    """Play on in 3D until the cells equal the ash. A 3D visit does not keep its generations."""
    detector, cells, stepper = player["detector"], player["cells"], player["detector"]["cache"]["stepper"]
    count = _list(player, NOW, cells)
    while now < 0 and count != TOO_MANY:
        if are_groups_at(detector, 0, groups, now, cells, count):
            return now
        now, count = now + 1, step(stepper, cells, count, cells, stepper["most_cells"])
    return 0


@compiled_as(int64(from_dtype(PLAYER), int64, int64, int64), is_compact=True)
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
        soup, result = soup_at(soups, number), _result_at(results, number)
        groups, age = _play(player, soup)
        result["groups"], result["lifespan"], result["generation"] = groups, -1, age * player["stride"]
        if groups == NOT_ASH:
            return number + 1
        listed += copy(detector["groups"], groups, 0, player["found"] + 8 * listed)
        back = (_last_sample_too_early(player) - age) * player["stride"]
        if back < 0 and not are_groups_at(detector, 0, groups, back, player["earlier"], player["earlier_count"]):
            result["lifespan"], result["period"] = _lifespan(player, soup, groups, age), ash_period(detector, groups)
            if player["lifespans_kept"]:
                lifespans[0] = greatest(lifespans[0], result["lifespan"])
                sort(player["lifespans"], player["lifespans_kept"])
    return count
