"""Playing soups in unbounded space until they are ash. Every limit counts work, never time, so that results repeat."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import compiled, inner
from lifeplus.objects.limits import MOST_PERIOD
from lifeplus.search.compiled import distant_ships as ships
from lifeplus.search.compiled import plane as tiles
from lifeplus.search.compiled import plane_cells
from lifeplus.search.compiled.ash_detection import NOT_ASH, AshDetector, ash_digest, ash_size, find_ash
from lifeplus.search.compiled.cells import (
    ORIGIN,
    TOO_MANY,
    X_STEP,
    Y_STEP,
    Z_STEP,
    Longs,
    Stepper,
    copy,
    digest,
    sort,
    step,
)
from lifeplus.search.compiled.distant_ships import DistantShips
from lifeplus.search.compiled.object_cache import ObjectCache
from lifeplus.search.compiled.plane import Plane

LAGS = 48
"""The population is sampled a stride apart, and the ash test is made when it repeats within so many samples."""
_PATIENCE = 16  # samples of a repeating population, after which the ash test is thorough
_LATE = 1024  # samples, after which the ash test is now and then made unprompted

RESULT = np.dtype(
    [
        ("clumps", np.int64),  # how many the soup left, or NOT_ASH
        ("lifespan", np.int64),  # or -1, if it is too short to matter
        ("generation", np.int64),  # the last whose population is in the samples
    ]
)


class Limits(NamedTuple):
    generations: int
    stride: int
    work: int
    """Visits to tiles, or in a volume cells stepped."""
    awake_tiles: int


class Workspace(NamedTuple):
    """What games are played on: tiles if they are flat, and else the list `cells`."""

    flat: bool
    limits: Limits
    plane: Plane
    distant: DistantShips
    stepper: Stepper
    cells: Longs
    earlier: Longs
    samples: Longs
    """Of the population, after LAGS entries that are -1."""
    streaks: Longs
    """[LAGS - lag]: how many samples in a row have equalled the one so long before."""


@compiled
def play_soups(
    workspace: Workspace,
    detector: AshDetector,
    cache: ObjectCache,
    soups: NDArray[np.uint8],
    lifespans: Longs,
    results: NDArray[np.void],
    found: Longs,
    cancelled: NDArray[np.uint8],
) -> int:
    """Play soups, indexed [soup, z, y, x], and list their clumps in `found`. Returns how many were played.

    `lifespans` holds the longest so far, in rising order; a soup that cannot match the first is not measured.
    It stops early when cancelled, when `found` may be full, or after a soup that overflowed the cache. It also stops
    after one that left no ash, so that the workspace still has its samples.
    """
    listed = 0
    for number in range(len(soups)):
        if cancelled[0] or listed + len(detector.clumps) > len(found) or cache.counters[0]["overflowed"]:
            return number
        count, generation = _play(workspace, detector, cache, soups[number])
        results[number]["clumps"], results[number]["lifespan"] = count, -1
        results[number]["generation"] = generation
        if count == NOT_ASH:
            return number + 1
        copy(detector.clumps[:count], found[listed:])
        listed += count
        if generation >= lifespans[0]:
            lifespan = results[number]["lifespan"] = _lifespan(
                workspace, detector, cache, soups[number], count, generation
            )
            lifespans[0] = max(lifespans[0], lifespan)
            sort(lifespans)
    return len(soups)


@inner
def _list(soup: NDArray[np.uint8], cells: Longs) -> int:
    count = 0
    for z in range(soup.shape[0]):
        for y in range(soup.shape[1]):
            for x in range(soup.shape[2]):
                cells[count] = ORIGIN + x * X_STEP + y * Y_STEP + z * Z_STEP + 1
                count += soup[z, y, x]
    return count


@inner
def _start(workspace: Workspace, soup: NDArray[np.uint8]) -> int:
    if not workspace.flat:
        return _list(soup, workspace.cells)
    tiles.load(workspace.plane, soup[0])
    workspace.distant.in_use[0] = 0
    return 0


@inner
def _stride(workspace: Workspace, cache: ObjectCache, population: int) -> tuple[int, int]:
    """Returns the population a stride later, or TOO_MANY, and the work done."""
    if workspace.flat:
        plane, stride = workspace.plane, workspace.limits.stride
        ships.exchange(workspace.distant, plane, cache, workspace.stepper, stride)
        work = tiles.advance(plane, stride, workspace.limits.awake_tiles)
        population = tiles.population(plane) + ships.move_on(workspace.distant, cache, stride)
        return TOO_MANY if work == TOO_MANY else population, work
    work = 0
    for _ in range(workspace.limits.stride):
        if population > 0:
            work += population
            population = step(workspace.stepper, workspace.cells[:population], workspace.cells)
    return population, work


@inner
def _listed(workspace: Workspace, cache: ObjectCache, population: int) -> int:
    """Bring `cells` up to date, and return how many there are."""
    if not workspace.flat:
        return population
    return ships.gather(workspace.distant, cache, workspace.cells, plane_cells.gather(workspace.plane, workspace.cells))


@inner
def _play(workspace: Workspace, detector: AshDetector, cache: ObjectCache, soup: NDArray[np.uint8]) -> tuple[int, int]:
    """Returns the number of clumps, which `detector` holds, or NOT_ASH; and the generation."""
    limits, samples, streaks = workspace.limits, workspace.samples, workspace.streaks
    population, spent, last = _start(workspace, soup), 0, limits.generations // limits.stride
    streaks[:] = 0
    for age in range(1, last + 1):
        population, work = _stride(workspace, cache, population)
        spent += work
        if population <= 0:
            return (NOT_ASH, (age - 1) * limits.stride) if population else (0, age * limits.stride)
        samples[LAGS + age - 1], recent, lag = population, samples[age - 1 :], LAGS + 1
        for k in range(LAGS):
            streaks[k] = streaks[k] + 1 if recent[k] == population else 0
            lag = min(lag, LAGS - k if streaks[k] >= LAGS - k + 2 else LAGS + 1)
        # Tests that fail come at doubling intervals.
        waited = streaks[LAGS - lag] - lag - 1 if lag <= LAGS else 0
        due, spent_out = waited > 0 and not waited & waited - 1, spent > limits.work or age == last
        late = spent_out or (age >= _LATE and not age & age - 1)
        late = late and 4 * population < 5 * samples[LAGS + age // 2]  # a growing pattern is not worth it
        if due or late:
            count, thorough = _listed(workspace, cache, population), late or waited >= _PATIENCE
            if count == TOO_MANY:
                break
            most_period = MOST_PERIOD if thorough else lag * limits.stride
            count = find_ash(detector, cache, workspace.stepper, workspace.cells[:count], most_period, thorough)
            if count != NOT_ASH:
                return count, age * limits.stride
        if spent_out:
            break
    return NOT_ASH, age * limits.stride


@inner
def _lifespan(
    workspace: Workspace, detector: AshDetector, cache: ObjectCache, soup: NDArray[np.uint8], clumps: int, end: int
) -> int:
    """Play again to the first generation that is just the ash of generation `end`, wound back."""
    stride, earlier = workspace.limits.stride, workspace.earlier
    unlike = end - stride  # the last sample whose population is not the ash's
    while unlike and workspace.samples[LAGS + unlike // stride - 1] == ash_size(
        detector, cache, clumps, unlike - end, workspace.flat
    ):
        unlike -= stride
    population, known, count = _start(workspace, soup), 0, _list(soup, earlier)
    for generation in range(stride, end, stride):
        population, _ = _stride(workspace, cache, population)
        listed = _listed(workspace, cache, population) if generation >= unlike else TOO_MANY
        if listed != TOO_MANY:
            if digest(workspace.cells[:listed], 0) == ash_digest(detector, cache, clumps, generation - end):
                break
            copy(workspace.cells[:listed], earlier)
            known, count = generation, listed
    while known < end and count != TOO_MANY:
        if digest(earlier[:count], 0) == ash_digest(detector, cache, clumps, known - end):
            return known
        known, count = known + 1, step(workspace.stepper, earlier[:count], earlier)
    return end
