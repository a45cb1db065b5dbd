"""Judging how a game grows, from samples that are each twice as old as the last."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lifeplus.analysis.growth.emitters import Emitter, emitter_in
from lifeplus.analysis.growth.replicators import replication_period
from lifeplus.analysis.growth.sawtooths import is_sawtooth
from lifeplus.analysis.growth.slide_guns import slide_gun_period
from lifeplus.analysis.growth.wickstretchers import wickstretcher_motion
from lifeplus.base import clock, work
from lifeplus.base.box import Point
from lifeplus.base.budget import Budget
from lifeplus.base.quantities import MAX_COUNT
from lifeplus.objects import can_be_split
from lifeplus.position import Position
from lifeplus.storage import Cells, distinct, trees

_FIRST_AGE = 8
# These ages are powers of two, as the samples' are. The first two are by dimensions.
_AGE_TO_TRY_REPLICATION = {2: 256, 3: 32}
_AGE_TO_JUDGE_FAST_GROWTH = {2: 512, 3: 32}
_AGE_TO_JUDGE_LINEAR_GROWTH = 512
_AGE_TO_LOOK_FOR_TEETH = 4096
_AGE_OF_LONG_METHUSELAHS = 16384  # from then on two doublings must look linear, since one of a methuselah's can

_WORK_FOR_TEETH = 10
_LEAST_CHAOS = 20_000  # cells
# With each doubling of its age, a pattern's gain in cells grows twofold if it is linear and fourfold if quadratic.
_LINEAR_GAIN, _QUADRATIC_GAIN, _LEAST_FAST_GAIN = (1.4, 2.6), (3.6, 4.4), 2.8
_MOST_VARIETY_OF_A_MACHINE, _LEAST_VARIETY_OF_CHAOS = 2.2, 2.7  # the factors by which `_variety` grows in a doubling


class Growth(NamedTuple):
    """A class of pattern that never ends. Its fields are as in `Report`."""

    kind: str
    period: int | None = None
    shift: Point | None = None
    products: dict[str, int] | None = None
    emitter: Emitter | None = None

    def as_json(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if name != "emitter"}


class GrowthWatch:
    """Collects samples of a game, each twice as old as the last, and judges its growth from them."""

    def __init__(self, start: Position, budget: Budget) -> None:
        self._samples, self._budget = [start], budget
        self.due = start.generation + _FIRST_AGE
        """The generation of the next sample."""

    def look(self, now: Position) -> Growth | None:
        """Take the sample that is due, and return the class of the game if that sample shows it."""
        start = self._samples[0]
        self._samples.append(now)
        self.due = start.generation + min(2 * (now.generation - start.generation), MAX_COUNT)
        return None if start.space.board else _growth_of(self._samples, self._budget)


def _growth_of(samples: Sequence[Position], budget: Budget) -> Growth | None:
    """Return the class of the game, if the latest sample shows it. The first sample is the start."""
    start = samples[0]
    age, gains = samples[-1].generation - start.generation, _gains(samples)
    if age == _AGE_TO_TRY_REPLICATION[start.dimensions] and (period := replication_period(start)):
        return Growth("replicator", period)
    if age >= _AGE_TO_JUDGE_FAST_GROWTH[start.dimensions] and (fast := _fast_growth(samples, gains)):
        return fast
    latest = gains[-1:] if age < _AGE_OF_LONG_METHUSELAHS else gains
    if age >= _AGE_TO_JUDGE_LINEAR_GROWTH and _all_within(latest, _LINEAR_GAIN) and can_be_split(start.rule):
        with budget.sub_budget():
            if linear := _linear_growth(start, samples[-2], samples[-1]):
                return linear
    if age == _AGE_TO_LOOK_FOR_TEETH:
        with budget.sub_budget(_WORK_FOR_TEETH):
            if is_sawtooth(start):
                return Growth("sawtooth")
    return None


def _gains(samples: Sequence[Position]) -> list[float]:
    """Return the factors by which the rise in population grew, in each of the last two doublings of the age."""
    rises = [later.population - earlier.population for earlier, later in pairwise(samples[-4:])]
    return [later / earlier if earlier > 0 else 0 for earlier, later in pairwise(rises)]


def _all_within(gains: Sequence[float], bounds: tuple[float, float]) -> bool:
    return all(bounds[0] < gain < bounds[1] for gain in gains)


def _linear_growth(start: Position, earlier: Position, now: Position) -> Growth | None:
    if emitter := emitter_in(start, now):
        shift = emitter.shift if any(emitter.shift) else None
        return Growth("puffer" if shift else "gun", emitter.period, shift, emitter.products, emitter)
    if motion := wickstretcher_motion(start, earlier, now):
        return Growth("wickstretcher", motion.period, motion.shift)
    period = slide_gun_period(start, earlier, now)
    return Growth("slide-gun", period) if period else None


def _fast_growth(samples: Sequence[Position], gains: Sequence[float]) -> Growth | None:
    """Tell a breeder from chaos, if the pattern is large and grows far faster than linearly."""
    is_large = samples[-1].population >= max(_LEAST_CHAOS, 8 * samples[0].population)
    if len(gains) < 2 or min(gains) < _LEAST_FAST_GAIN or not is_large:
        return None
    if samples[0].rule.has_b1:
        return Growth("chaotic")
    rises = [later / earlier for earlier, later in pairwise(_variety(sample.storage) for sample in samples[-3:])]
    if min(rises) > _LEAST_VARIETY_OF_CHAOS:
        return Growth("chaotic")
    is_breeder = _all_within(gains, _QUADRATIC_GAIN) and max(rises) < _MOST_VARIETY_OF_A_MACHINE
    return Growth("breeder") if is_breeder else None


def _variety(cells: Cells) -> int:
    """Count the different blocks of 16x16 or 4x4x4 cells. A machine repeats itself, and chaos does not."""
    clock.spend(cells.nbytes * work.PER_BYTE_OF_BLOCKS_COMPARED)
    if cells.dimensions == 2:
        return len(trees.tree_of(cells).leaves)
    points = cells.listed().points
    first, block = distinct(points >> 2)
    contents = np.zeros(len(first), np.uint64)
    np.bitwise_or.at(contents, block, np.uint64(1) << ((points & 3) @ (1, 4, 16)).astype(np.uint64))
    return len(np.unique(contents))
