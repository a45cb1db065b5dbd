"""Noticing that a game has ended, without looking at every generation.

Fingerprints are kept of generations a stride apart; the stride grows as the square root of the game's length.
A period that divides a gap between samples shows as a repeated sample. Any other shows when a copy of the game is
stepped singly for one stride, as in the baby-step giant-step method. A match is only a hint: the period and its first
generation are then found by comparing cells, replaying from a few kept checkpoints.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from lifeplus.base import clock
from lifeplus.base.box import Point, subtracted
from lifeplus.engines.auto.driver import AutoDriver
from lifeplus.engines.driver import Driver, Snapshot, work_to_read
from lifeplus.objects import Ash, Recurrence, divisors, recurrences
from lifeplus.position import counterparts
from lifeplus.simulation.checkpoints import Checkpoints
from lifeplus.simulation.outcome import Outcome
from lifeplus.simulation.settling import Settling
from lifeplus.storage import Cells, algebra, fingerprint
from lifeplus.world import World

_MAX_SAMPLES = 1 << 16
_STEPPING_PER_SCAN = 4  # the game is stepped this many times as long as it is scanned
_FIRST_JUMP = 1024
_SHORT_LAG = 16


class Ending(NamedTuple):
    """An outcome, with the cells that are needed to go to any generation after it."""

    outcome: Outcome
    stop: Snapshot
    """The generation at which `run` stops: `since + period`, or `since` if there is no period."""
    ash: Ash | None = None
    """The objects that a settled game leaves, as they stand at some generation after it settled."""
    with_marks: Checkpoints | None = None
    """If only the live cells were judged, `stop` lacks the marks, and these checkpoints have them."""

    def at(self, generation: int, driver: Driver) -> Snapshot:
        """Return a generation at or after the stop. If there is a period, less than one period is stepped."""
        if self.with_marks:
            return self.with_marks.replayed(generation, driver)
        if self.outcome.kind == "settled":
            return driver.later(self.stop, generation - self.stop.generation)
        periods, rest = divmod(generation - self.stop.generation, self.outcome.period or 1)
        cells = driver.later(self.stop, rest).cells
        if self.outcome.shift and cells.bounds:
            cells = algebra.shifted(cells, tuple(periods * distance for distance in self.outcome.shift))
        return Snapshot(generation, cells)


class CycleDetector:
    """Watches one game for its ending."""

    _marked: Checkpoints | None = None
    """If the game is watched without its marks, these checkpoints still have them."""

    def __init__(self, world: World, start: Snapshot, earlier: Sequence[Snapshot] = ()) -> None:
        """`earlier` holds past generations, oldest first. With them an ending before the start can be dated."""
        self.ending: Ending | None = None
        """The ending, once it is found. The simulation stores it here."""
        self._checkpoints = Checkpoints((*earlier, start))
        self._settling = Settling(world, start.generation)
        self._least_stride = 0
        self._restart(start.generation)

    def __getstate__(self) -> dict[str, object]:
        """A copy shares no mutable state. Its timers start afresh, since it may use another clock."""
        own = {"_samples": dict(self._samples), "_settling": copy(self._settling), "_scanned_at": 0.0}
        return vars(self) | own

    def _restart(self, generation: int) -> None:
        self._samples: dict[tuple[int, int], int] = {}  # (population, fingerprint) to generation, oldest first
        self._first = self._latest = self._looked_at = generation
        self._widest_gap = 1
        self._scanned_at, self._seconds_per_look = clock.now(), 0.0

    def next_stop(self, generation: int) -> int:
        """Return the next generation to sample. Strides are multiples of 12 or 60, which most periods divide."""
        age = generation - self._first
        stride = 12 if age < 60 else 60 << (isqrt(age // 180).bit_length())
        stride = max(stride, self._least_stride)
        return generation + stride - age % stride

    def space_out(self, generations: int) -> None:
        """From now on, leave at least that many generations between stops."""
        self._least_stride = max(self._least_stride, 60 << (generations // 60).bit_length())

    def look(self, driver: Driver) -> Ending | None:
        """Sample the present generation, and return the ending if that reveals it."""
        started, now = clock.now(), driver.now()
        if now.generation == self._looked_at and self._samples:
            return None
        if now.generation > self.next_stop(self._looked_at):  # the game was stepped unwatched
            self._restart(now.generation)
        at_stop, self._looked_at = now.generation == self.next_stop(self._looked_at), now.generation
        if not (now.cells.population or driver.world.rule.stepping.fills_space):
            (stop,) = self._earliest(driver, lambda seen: not seen.cells.population, now.generation)
            return Ending(Outcome("extinct", stop.generation), stop)
        key = self._key(driver, now.cells)
        clock.spend(work_to_read(now.cells))
        self._seconds_per_look = clock.now() - started
        if ending := self._confirmed(driver, now, self._samples.get(key)):
            return ending
        self._record(key, now)
        if ending := self._settled(driver, self._settling.look(now, at_stop)):
            return ending
        scan_cost = self._widest_gap * (self._seconds_per_look + 50e-6)
        return self._scan(driver) if clock.now() - self._scanned_at > _STEPPING_PER_SCAN * scan_cost else None

    def _scan(self, driver: Driver) -> Ending | None:
        """Step a copy of the game through the widest gap between samples, and look up each of its generations.

        This must directly follow `look`. It is sure to find the ending if a whole period lies among the samples.
        """
        populations = {population for population, _ in self._samples} if self._widest_gap > 1 else set()
        ahead = driver.restarted(driver.now()) if populations else driver
        for _ in range(self._widest_gap - 1):
            ahead.step_to(ahead.generation + 1)
            seen = ahead.now()
            if seen.cells.population in populations and (
                ending := self._confirmed(driver, seen, self._samples.get(self._key(driver, seen.cells)))
            ):
                return ending
        self._scanned_at = clock.now()
        return None

    def last_look(self, driver: Driver, tries_settling: bool) -> Ending | None:
        """Search more thoroughly, because the game is about to be stopped. This must directly follow `look`."""
        if (ending := self._scan(driver)) or not tries_settling:
            return ending
        return self._settled(driver, self._settling.last_look(driver.now()))

    def _settled(self, driver: Driver, ash: Ash | None) -> Ending | None:
        """Date the ending of a game that is now `ash`, by the first generation that equals that ash wound back."""
        if ash is None:
            return None
        now = driver.generation

        def is_ash(seen: Snapshot) -> bool:
            back = seen.generation - now
            return seen.cells.population == ash.population_at(back) and algebra.equal(seen.cells, ash.at(back))

        (stop,) = self._earliest(driver, is_ash, now)
        return Ending(Outcome("settled", stop.generation), stop, ash)

    def first_above(self, driver: Driver, population: int, after: int) -> Snapshot:
        """Return a generation, between `after` and now, at which the population rose above the given one."""
        low = ((self._marked or self._checkpoints).replayed(after, driver),)
        return _bisected(driver, lambda seen: seen.cells.population > population, low, driver.generation)[0]

    def _key(self, driver: Driver, cells: Cells) -> tuple[int, int]:
        return cells.population, fingerprint.moved(cells.fingerprint(), tuple(-at for at in _anchor(driver, cells)))

    def _record(self, key: tuple[int, int], now: Snapshot) -> None:
        self._widest_gap = max(self._widest_gap, now.generation - self._latest)
        self._samples[key] = self._latest = now.generation
        if len(self._samples) > _MAX_SAMPLES:
            self._thin_samples()
        self._checkpoints = self._checkpoints.including(now)

    def _thin_samples(self) -> None:
        """Keep the first sample in each of a number of equal spans."""
        span = 2 * (self._latest - self._first) // _MAX_SAMPLES + 1
        firsts = {generation // span: (key, generation) for key, generation in reversed(self._samples.items())}
        self._samples = dict(reversed(firsts.values()))
        kept = [*sorted(self._samples.values()), self._latest + 1]
        self._widest_gap = max(later - earlier for earlier, later in pairwise(kept))
        self._latest = kept[-2]

    def _confirmed(self, driver: Driver, now: Snapshot, sampled: int | None) -> Ending | None:
        """Return the ending, if comparing cells confirms that `now` repeats the generation `sampled`."""
        if sampled is None or sampled >= now.generation:
            return None
        found = _least_period(driver, now, now.generation - sampled)
        return found and self.dated(driver, found, sampled)

    def dated(self, driver: Driver, cycle: Recurrence, sampled: int) -> Ending | None:
        """Return the ending of a game that has entered the cycle by the generation `sampled`, or None if it has not."""
        period, shift = cycle

        def repeats(seen: Snapshot, later: Snapshot) -> bool:
            return algebra.equal(seen.cells.shifted(shift) if any(shift) else seen.cells, later.cells)

        first, stop = self._earliest(driver, repeats, sampled, period)
        return Ending(Outcome.repeating(first.generation, period, shift), stop) if repeats(first, stop) else None

    def _earliest(self, driver: Driver, test: Callable[..., bool], by: int, *lags: int) -> tuple[Snapshot, ...]:
        """Return the first generation that passes the test, followed by the generation each of `lags` later.

        The test takes those same snapshots. Generation `by` must pass it, and so must any successor of one that does.
        """
        oldest, *others = self._checkpoints.snapshots
        for checkpoint in [*(kept for kept in reversed(others) if kept.generation < by), oldest]:
            probe = (checkpoint, *(driver.later(checkpoint, lag) for lag in lags))
            if not test(*probe):
                return _bisected(driver, test, probe, by)
            by = checkpoint.generation
        return probe


class LiveCellDetector(CycleDetector):
    """Judges a game with marks by its live cells alone, since a ship's trail would keep the game from ever ending.

    It watches the same game under a rule that leaves no trails.
    """

    _marked: Checkpoints

    def __init__(self, world: World, start: Snapshot, earlier: Sequence[Snapshot] = ()) -> None:
        self._marked = Checkpoints((*earlier, start))
        first_states = self._marked.snapshots[0].cells.state_counts()
        self._world = replace(world, rule=world.rule.simplest_for(first_states))
        self._changes = counterparts(world.rule, self._world.rule)
        super().__init__(self._world, self._simplified(start), [*map(self._simplified, earlier)])

    def look(self, driver: Driver) -> Ending | None:
        self._marked = self._marked.including(driver.now())
        return self._with_marks(super().look(self._unmarked_driver(driver)))

    def last_look(self, driver: Driver, tries_settling: bool) -> Ending | None:
        return self._with_marks(super().last_look(self._unmarked_driver(driver), tries_settling))

    def _simplified(self, snapshot: Snapshot) -> Snapshot:
        return Snapshot(snapshot.generation, algebra.with_states_changed(snapshot.cells, self._changes))

    def _unmarked_driver(self, driver: Driver) -> Driver:
        return AutoDriver(self._world, self._simplified(driver.now()), driver.threads)

    def _with_marks(self, ending: Ending | None) -> Ending | None:
        """Attach the marked checkpoints to an ending. A game with only boundary cells left counts as extinct."""
        if ending is None:
            return None
        outcome, meanings = ending.outcome, self._world.rule.meanings
        if outcome.kind == "still" and all(meanings[state].is_dead for state in ending.stop.cells.state_counts()):
            stop = Snapshot(ending.stop.generation - 1, ending.stop.cells)
            ending = Ending(Outcome("extinct", stop.generation), stop)
        return ending._replace(with_marks=self._marked)


def _bisected(driver: Driver, test: Callable[..., bool], low: tuple[Snapshot, ...], high: int) -> tuple[Snapshot, ...]:
    """Step the snapshots `low` together, to the first generation at which they pass the test.

    They fail it now, and are known to pass it when the first of them is at generation `high`.
    """
    start, passing = low[0].generation, None
    while (gap := high - low[0].generation) > 1:
        jump = min(gap // 2, _FIRST_JUMP + low[0].generation - start)  # an early answer is found early
        probe = _jumped(driver, low, jump)
        if test(*probe):
            high, passing = probe[0].generation, probe
        else:
            low = probe
    return passing or _jumped(driver, low, 1)


def _jumped(driver: Driver, snapshots: tuple[Snapshot, ...], jump: int) -> tuple[Snapshot, ...]:
    """Return each snapshot `jump` generations later. If they are close, one copy of the game serves for all."""
    if snapshots[-1].generation - snapshots[0].generation > max(jump, _SHORT_LAG):
        return tuple(driver.later(snapshot, jump) for snapshot in snapshots)
    ahead, later = driver.restarted(snapshots[0]), []
    for snapshot in snapshots:
        ahead.step_to(snapshot.generation + jump)
        later.append(ahead.now() if snapshot is snapshots[-1] else ahead.kept())
    return tuple(later)


def _least_period(driver: Driver, now: Snapshot, multiple: int) -> Recurrence | None:
    """Return the least divisor of `multiple` after which the cells of `now` are back, with their shift."""
    ahead = driver.restarted(now)

    def after(delay: int) -> tuple[int, Cells]:
        ahead.step_to(now.generation + delay)
        return delay, ahead.now().cells

    def shifts(_: int, later: Cells) -> list[Point]:
        shift = subtracted(_anchor(driver, later), _anchor(driver, now.cells))
        return [] if driver.world.rule.alternates and sum(shift) % 2 else [shift]

    return next(recurrences(now.cells, map(after, divisors(multiple)), shifts), None)


def _anchor(driver: Driver, cells: Cells) -> Point:
    """Return the least coordinate of the cells along each unbounded axis, and 0 along the other axes."""
    sizes = driver.world.space.sizes
    bounds = cells.bounds if None in sizes else None
    return tuple(bounds.min[axis] if bounds and not size else 0 for axis, size in enumerate(sizes))
