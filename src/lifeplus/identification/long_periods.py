"""Oscillators and ships whose periods are too long to play through, such as those that build their own copies.

HashLife takes evenly spaced samples in each doubling of the age, so every jump is a power of two. If two samples have
the same shape, the period divides the gap between them. With n samples in a doubling, that is sure to happen for any
power of two times an odd number up to 4 * n * n. Larger odd factors are found only by luck.
"""

from collections.abc import Iterable, Iterator

from lifeplus.base import clock
from lifeplus.engines import HashLife
from lifeplus.engines.driver import Driver, Snapshot
from lifeplus.objects import Recurrence, divisors, recurrences
from lifeplus.objects.recurrence import corner
from lifeplus.position import Position
from lifeplus.simulation import Outcome
from lifeplus.simulation.cycle_detection import CycleDetector, Ending
from lifeplus.storage import Cells, algebra, fingerprint

_SAMPLES_PER_DOUBLING = 8
_LAST_AGE = 1 << 36
_MOST_CHANGE, _MARGIN = 4, 64
_WORK_TO_GET_GOING = 2
_LEAST_SPEED_UP = 8


def far_ending(start: Position, now: Position) -> Ending | None:
    """Return the ending of a game that repeats, or None if no repeat is found. This needs a budget for its clock.

    `now` is how far the budget's work has brought the game. The search stops if HashLife is not far quicker than that.
    """
    if HashLife.refusal(start.world) or _has_strayed(start.storage, now.storage):
        return None
    first, work_so_far = Snapshot.of(start), clock.now()
    work_per_generation = work_so_far / (now.generation - start.generation) / _LEAST_SPEED_UP
    driver, ages = Driver(start.world, first, 1, HashLife), dict[tuple[int, int], int]()
    for age, cells in _later(driver, _sample_ages()):
        is_slow = clock.now() - work_so_far > max(_WORK_TO_GET_GOING, work_so_far) + age * work_per_generation
        if is_slow or _has_strayed(first.cells, cells):
            return None
        shape = cells.population, fingerprint.moved(cells.fingerprint(), tuple(-at for at in corner(cells)))
        if (earlier := ages.setdefault(shape, age)) < age:
            unlike = [other - earlier for other in ages.values() if other > earlier]
            periods = [period for period in divisors(age - earlier) if all(gap % period for gap in unlike)]
            cycle = next(recurrences(cells, _later(driver, periods)), None)
            return cycle and _dated(driver, first, cycle, Snapshot(first.generation + age, cells), earlier)
    return None


def _dated(driver: Driver, first: Snapshot, cycle: Recurrence, seen: Snapshot, age: int) -> Ending | None:
    """Find when the cycle begins. It has begun by that age, and the generation `seen` lies in it."""
    if not age and any(recurrences(first.cells, [(cycle.period, seen.cells)])):  # this saves playing a period again
        stop = Snapshot(first.generation + cycle.period, algebra.shifted(first.cells, cycle.shift))
        return Ending(Outcome.repeating(first.generation, *cycle), stop)
    return CycleDetector(driver.world, first).dated(driver, cycle, first.generation + age)


def _sample_ages() -> Iterator[int]:
    age = 0
    while age < _LAST_AGE:
        yield age
        age += 1 << (age // (2 * _SAMPLES_PER_DOUBLING)).bit_length()


def _later(driver: Driver, delays: Iterable[int]) -> Iterator[tuple[int, Cells]]:
    """Step on, and yield each delay with the cells at that time."""
    first = driver.generation
    for delay in delays:
        driver.step_to(first + delay)
        yield delay, driver.now().cells


def _has_strayed(first: Cells, later: Cells) -> bool:
    """Whether the size or the population has changed by so much that the pattern is unlikely to come back."""
    if not (first.bounds and later.bounds):
        return True
    pairs = (first.population, later.population), (max(first.bounds.size), max(later.bounds.size))
    return any(max(pair) > _MOST_CHANGE * (min(pair) + _MARGIN) for pair in pairs)
