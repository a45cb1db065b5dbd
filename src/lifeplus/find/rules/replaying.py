"""Checking a range of rules, by stepping a list of cells in its least and its greatest rule at once.

This shares no stepping with the search. The engines cannot do the job, since they compile each rule, and a search may
find millions of rules. A cell is one integer, with `AXIS_BITS` bits for each axis from x up. Every generation is moved
so that its corner is at 1 on each axis.
"""

import numpy as np

from lifeplus.engines.jit.compiling import compiled, inlined, inner
from lifeplus.engines.jit.intrinsics import bytes_at, greatest, least, longs_at, records_of, word_at, words_at
from lifeplus.engines.jit.records import Record, integers
from lifeplus.find.rules.transitions import FOUND, SURVIVAL

AXIS_BITS = 6
AXIS = (1 << AXIS_BITS) - 1

REPLAY = integers(
    *("width", "height", "depth", "most_population"),
    "corner_z",  # 1 in 3D, and 0 in 2D
    *("start", "start_population", "is_start"),  # the first phase as a list, and as a byte for each place
    *("moves", "weights", "move_count"),  # to each cell that sees a live cell, and what the live cell weighs there
    "by_weight",
    *("sums", "candidates"),  # `sums` has a word for each place, and is zero between steps
    *("cells", "population", "x", "y", "z"),  # the present generation, and how far its corner has moved
)

_found_at = records_of(FOUND)


@compiled
def all_work(replay: Record, results: int, count: int) -> bool:
    """Whether every result has its period and its shift in both its rules, and keeps within the bounds."""
    for number in range(count):
        result = _found_at(results, number)
        _restart(replay)
        for generation in range(1, result.period + 1):
            if not _step(replay, result) or _is_back(replay) != (generation == result.period):
                return False
        if replay.x != result.x or replay.y != result.y or replay.z != result.z:
            return False
    return True


@compiled
def step(replay: Record, result: Record, generation: int) -> None:
    """Write one generation of a valid result to `cells`. Ask for the generations in order, from 0."""
    if generation:
        _step(replay, result)
    else:
        _restart(replay)


@inner
def _restart(replay: Record) -> None:
    for k in range(replay.start_population):
        longs_at(replay.cells)[k] = longs_at(replay.start)[k]
    replay.population, replay.x, replay.y, replay.z = replay.start_population, 0, 0, 0


@inlined
def _is_back(replay: Record) -> bool:
    shared = 0
    for k in range(replay.population):
        shared += bytes_at(replay.is_start)[longs_at(replay.cells)[k]]
    return bool(shared == replay.population == replay.start_population)


@inner
def _step(replay: Record, result: Record) -> bool:
    """Step once. Return whether the two rules agree on every cell, and the new generation is within the bounds."""
    cells, candidates, sums = longs_at(replay.cells), longs_at(replay.candidates), words_at(replay.sums)
    moves, weights, count = longs_at(replay.moves), longs_at(replay.weights), 0
    for j in range(replay.move_count):
        move, weight = moves[j], weights[j]
        for k in range(replay.population):
            place = candidates[count] = cells[k] + move
            total = np.int64(sums[place])
            count += total == 0
            sums[place] = total + weight
    population, disagreements = 0, result.greatest_birth & 1 | result.least_birth & 1
    for k in range(count):
        place = cells[population] = candidates[k]
        transition = np.int64(bytes_at(replay.by_weight)[word_at(replay.sums, place)])
        is_live, condition = transition >= SURVIVAL, transition & SURVIVAL - 1
        in_least = (result.least_survival if is_live else result.least_birth) >> condition & 1
        in_greatest = (result.greatest_survival if is_live else result.greatest_birth) >> condition & 1
        population += in_least
        disagreements |= in_least ^ in_greatest
        sums[place] = 0
    replay.population = population
    return not disagreements and 0 < population <= replay.most_population and _move_to_corner(replay)


@inlined
def _move_to_corner(replay: Record) -> bool:
    """Move the cells so that their corner is at 1, and return whether they fit the box."""
    cells = longs_at(replay.cells)
    low_x = low_y = low_z = AXIS
    high_x = high_y = high_z = 0
    for k in range(replay.population):
        x, y, z = cells[k] & AXIS, cells[k] >> AXIS_BITS & AXIS, cells[k] >> 2 * AXIS_BITS
        low_x, low_y, low_z = least(low_x, x), least(low_y, y), least(low_z, z)
        high_x, high_y, high_z = greatest(high_x, x), greatest(high_y, y), greatest(high_z, z)
    x, y, z = low_x - 1, low_y - 1, low_z - replay.corner_z
    for k in range(replay.population):
        cells[k] -= x + (y << AXIS_BITS) + (z << 2 * AXIS_BITS)
    replay.x, replay.y, replay.z = replay.x + x, replay.y + y, replay.z + z
    return bool(high_x - low_x < replay.width and high_y - low_y < replay.height and high_z - low_z < replay.depth)
