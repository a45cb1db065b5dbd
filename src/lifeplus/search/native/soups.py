"""Playing soups in unbounded space until they are ash. Every limit counts work, never time, so that results repeat."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.native import compiled, inner
from lifeplus.search.native import escapees as ships
from lifeplus.search.native import plane as tiles
from lifeplus.search.native import plane_cells
from lifeplus.search.native.bestiary import MOST_PERIOD, Bestiary
from lifeplus.search.native.cells import (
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
from lifeplus.search.native.escapees import Escapees
from lifeplus.search.native.plane import Plane
from lifeplus.search.native.sieve import NOT_ASH, Sieve, ash_digest, ash_size, sift

LAGS = 48
"""The population is sampled a stride apart, and the board is sifted when it repeats within so many samples."""
_PATIENCE = 16  # samples of a repeating population, after which sifting is thorough
_LATE = 1024  # samples, after which the board is now and then sifted unprompted

RESULT = np.dtype(
    [
        ("clumps", np.int64),  # how many the soup left, or NOT_ASH
        ("lifespan", np.int64),  # or -1, if it is too short to matter
    ]
)


class Limits(NamedTuple):
    generations: int
    stride: int
    work: int
    """Visits to tiles, or in a volume cells stepped."""
    awake_tiles: int


class Arena(NamedTuple):
    """What games are played on: tiles if they are flat, and else the list `cells`."""

    flat: bool
    limits: Limits
    plane: Plane
    escapees: Escapees
    stepper: Stepper
    cells: Longs
    earlier: Longs
    samples: Longs
    """Of the population, after LAGS entries that are -1."""
    streaks: Longs
    """[LAGS - lag]: how many samples in a row have equalled the one so long before."""


@compiled
def play_soups(
    arena: Arena,
    sieve: Sieve,
    bestiary: Bestiary,
    soups: NDArray[np.uint8],
    lifespans: Longs,
    results: NDArray[np.void],
    found: Longs,
    cancelled: NDArray[np.uint8],
) -> int:
    """Play soups, indexed [soup, z, y, x], and list their clumps in `found`. Returns how many were played.

    `lifespans` holds the longest so far, in rising order; a soup that cannot match the first is not measured.
    It stops early when cancelled, when `found` may be full, or after a soup that overflowed the bestiary.
    """
    listed = 0
    for number in range(len(soups)):
        if cancelled[0] or listed + len(sieve.clumps) > len(found) or bestiary.counters[0]["overflowed"]:
            return number
        count, generation = _play(arena, sieve, bestiary, soups[number])
        results[number]["clumps"], results[number]["lifespan"] = count, -1
        if count != NOT_ASH:
            copy(sieve.clumps[:count], found[listed:])
            listed += count
            if generation >= lifespans[0]:
                lifespan = results[number]["lifespan"] = _lifespan(
                    arena, sieve, bestiary, soups[number], count, generation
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
def _start(arena: Arena, soup: NDArray[np.uint8]) -> int:
    if not arena.flat:
        return _list(soup, arena.cells)
    tiles.load(arena.plane, soup[0])
    arena.escapees.in_use[0] = 0
    return 0


@inner
def _stride(arena: Arena, bestiary: Bestiary, population: int) -> tuple[int, int]:
    """Returns the population a stride later, or TOO_MANY, and the work done."""
    if arena.flat:
        plane, stride = arena.plane, arena.limits.stride
        ships.exchange(arena.escapees, plane, bestiary, arena.stepper, stride)
        work = tiles.advance(plane, stride, arena.limits.awake_tiles)
        population = tiles.population(plane) + ships.move_on(arena.escapees, bestiary, stride)
        return TOO_MANY if work == TOO_MANY else population, work
    work = 0
    for _ in range(arena.limits.stride):
        if population > 0:
            work += population
            population = step(arena.stepper, arena.cells[:population], arena.cells)
    return population, work


@inner
def _listed(arena: Arena, bestiary: Bestiary, population: int) -> int:
    """Bring `cells` up to date, and return how many there are."""
    if not arena.flat:
        return population
    return ships.gather(arena.escapees, bestiary, arena.cells, plane_cells.gather(arena.plane, arena.cells))


@inner
def _play(arena: Arena, sieve: Sieve, bestiary: Bestiary, soup: NDArray[np.uint8]) -> tuple[int, int]:
    """Returns the number of clumps, which are in the sieve, or NOT_ASH; and the generation."""
    limits, samples, streaks = arena.limits, arena.samples, arena.streaks
    population, spent, last = _start(arena, soup), 0, limits.generations // limits.stride
    streaks[:] = 0
    for age in range(1, last + 1):
        population, work = _stride(arena, bestiary, population)
        spent += work
        if population <= 0:
            return NOT_ASH if population else 0, age * limits.stride
        samples[LAGS + age - 1], recent, lag = population, samples[age - 1 :], LAGS + 1
        for k in range(LAGS):
            streaks[k] = streaks[k] + 1 if recent[k] == population else 0
            lag = min(lag, LAGS - k if streaks[k] >= LAGS - k + 2 else LAGS + 1)
        # Siftings that fail come at doubling intervals.
        waited = streaks[LAGS - lag] - lag - 1 if lag <= LAGS else 0
        due, spent_out = waited > 0 and not waited & waited - 1, spent > limits.work or age == last
        late = spent_out or (age >= _LATE and not age & age - 1)
        late = late and 4 * population < 5 * samples[LAGS + age // 2]  # a growing pattern is not worth it
        if due or late:
            count, thorough = _listed(arena, bestiary, population), late or waited >= _PATIENCE
            if count == TOO_MANY:
                break
            most_period = MOST_PERIOD if thorough else lag * limits.stride
            count = sift(sieve, bestiary, arena.stepper, arena.cells[:count], most_period, thorough)
            if count != NOT_ASH:
                return count, age * limits.stride
        if spent_out:
            break
    return NOT_ASH, 0


@inner
def _lifespan(arena: Arena, sieve: Sieve, bestiary: Bestiary, soup: NDArray[np.uint8], clumps: int, end: int) -> int:
    """Play again to the first generation that is just the ash of generation `end`, wound back."""
    stride, earlier = arena.limits.stride, arena.earlier
    unlike = end - stride  # the last sample whose population is not the ash's
    while unlike and arena.samples[LAGS + unlike // stride - 1] == ash_size(
        sieve, bestiary, clumps, unlike - end, arena.flat
    ):
        unlike -= stride
    population, known, count = _start(arena, soup), 0, _list(soup, earlier)
    for generation in range(stride, end, stride):
        population, _ = _stride(arena, bestiary, population)
        listed = _listed(arena, bestiary, population) if generation >= unlike else TOO_MANY
        if listed != TOO_MANY:
            if digest(arena.cells[:listed], 0) == ash_digest(sieve, bestiary, clumps, generation - end):
                break
            copy(arena.cells[:listed], earlier)
            known, count = generation, listed
    while known < end and count != TOO_MANY:
        if digest(earlier[:count], 0) == ash_digest(sieve, bestiary, clumps, known - end):
            return known
        known, count = known + 1, step(arena.stepper, earlier[:count], earlier)
    return end
