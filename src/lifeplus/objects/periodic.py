"""What an object does when left alone, and its canonical code."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.base.box import Point
from lifeplus.engines.small_patterns import each_generation
from lifeplus.objects import limits
from lifeplus.position import counterparts, is_between_flashes
from lifeplus.position.wechsler import STRIP, spellings, values_for
from lifeplus.storage import CellList, Listing, Points
from lifeplus.world import Rule

_POINTS_AT_ONCE = 1 << 20
_CELLS_SPELLED_AT_ONCE = 1 << 17
_LARGEST_CODED = 1 << 22  # cells in an object's box


@dataclass(frozen=True, eq=False)
class PeriodicObject:
    """An object in one phase and orientation, with its first cell at the origin.

    Its cells are in the states that an engine uses.
    """

    rule: Rule
    phases: tuple[Listing, ...]
    shift: Point
    """How far the object moves in a period."""

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def size(self) -> int:
        """The number of cells in all its phases together."""
        return sum(len(points) for points, _ in self.phases)

    @property
    def envelope(self) -> Points:
        """The cells of all its phases, one phase after another."""
        return np.concatenate([points for points, _ in self.phases])

    @property
    def kind(self) -> str:
        return "spaceship" if any(self.shift) else "still-life" if self.period == 1 else "oscillator"

    def at(self, generation: int) -> Listing:
        """Return the cells that many generations later, or earlier if the number is negative."""
        periods, phase = divmod(generation, self.period)
        return Listing(self.phases[phase].points + np.multiply(periods, self.shift), self.phases[phase].states)

    def in_rule(self, rule: Rule) -> "PeriodicObject":
        """Return the object with its boundary cells numbered as in `rule`, so that its apgcode can be read there."""
        if self.rule.unmarked is self.rule or self.rule == rule:
            return self
        changes = counterparts(self.rule, rule)
        table = np.array([changes.get(state, state) for state in range(self.rule.states)], np.uint8)
        return PeriodicObject(rule, tuple(Listing(points, table[states]) for points, states in self.phases), self.shift)

    @cached_property
    def apgcode(self) -> str:
        """The canonical code. Colours are left out. Under a rule that strobes, only even generations count."""
        if self.rule.colours > 1:  # the colours may take longer to come back than the cells do
            points, states = self.phases[0]
            plain = bounded_object(self.rule.uncoloured, Listing(points, np.ones_like(states)), self.period)
            assert plain
            return plain.apgcode
        letter = {"spaceship": "q", "still-life": "s", "oscillator": "p"}[self.kind]
        number = len(self.phases[0].points) if letter == "s" else self.period
        phases = [phase for phase in self.phases if is_between_flashes(phase.states, self.rule)]
        body = _least_code(self.rule, phases)
        return f"{'3' * (len(self.shift) == 3)}x{letter}{number}_{body}" if body else f"ov_{letter}{number}"


def periodic_object(rule: Rule, cells: Listing, most_period: int = limits.MOST_PERIOD) -> PeriodicObject | None:
    """Return the object that the cells are in unbounded space, if it is within `most_period` and the limits of ash."""
    most_cells = limits.MOST_GROWTH_FACTOR * len(cells.points) + limits.MOST_GROWTH_MARGIN
    return _watched(rule, cells, most_period, most_cells, limits.MOST_CELLS_IN_PHASES)


def bounded_object(rule: Rule, cells: Listing, most_period: int) -> PeriodicObject | None:
    """Like `periodic_object` with no limit on size, for cells that are known not to grow without end."""
    return _watched(rule, cells, most_period, math.inf, math.inf)


def _watched(rule: Rule, cells: Listing, most_period: int, most_cells: float, room: float) -> PeriodicObject | None:
    """`most_cells` limits each phase, and `room` limits all the phases together."""
    start = CellList(cells.points - cells.points[0], cells.states)
    phases, generations = [start.listed()], each_generation(rule, start)
    ages, room = {shape_key(phases[0]): 0}, room - start.population
    while len(phases) <= most_period and 0 < (now := next(generations)).population <= min(most_cells, room):
        phase = now.listed()
        age = ages.setdefault(shape_key(phase), len(phases))
        if age < len(phases):  # the cells are back, or have entered a cycle that the start is not in
            return None if age else PeriodicObject(rule, tuple(phases), tuple(phase.points[0].tolist()))
        phases.append(phase)
        room -= len(phase.points)
    return None


def shape_key(cells: Listing) -> bytes:
    """Return bytes that are equal for two lists of cells just if one list is the other shifted."""
    return b"".join([(cells.points - cells.points[0]).tobytes(), cells.states.tobytes()])


@cache
def symmetries(rule: Rule) -> NDArray[np.int64]:
    return np.array(rule.symmetries, np.int64)


def _least_code(rule: Rule, phases: Sequence[Listing]) -> str | None:
    """Return the shortest spelling of any form, and among those the first in order, or None if a phase is too large.

    A form is one phase in one orientation. A small object's forms are all spelled at once. Otherwise a form is spelled
    only if a lower bound on its length says that it could win.
    """
    matrices, sizes = symmetries(rule), [len(points) for points, _ in phases]
    every = np.concatenate([points for points, _ in phases])
    side = int(np.maximum.reduce(every, None) - np.minimum.reduce(every, None)) + 1
    if len(matrices) * len(phases) * side**rule.dimensions <= _CELLS_SPELLED_AT_ONCE:
        return _least_spelling(rule, matrices, every, phases)[1].decode()
    if max(np.prod(np.ptp(points, axis=0) + 1.0) for points, _ in phases) > _LARGEST_CODED:
        return None
    starts, at_once = np.cumsum([0, *sizes[:-1]]), max(1, _POINTS_AT_ONCE // len(every))
    floors = np.concatenate(
        [_least_lengths(every @ matrices[k : k + at_once], starts, sizes) for k in range(0, len(matrices), at_once)]
    )
    best = math.inf, b""
    for form in np.argsort(floors, kind="stable").tolist():
        if floors[form] > best[0]:
            break
        matrix, phase = divmod(form, len(phases))
        best = min(best, _least_spelling(rule, matrices[matrix : matrix + 1], phases[phase].points, [phases[phase]]))
    return best[1].decode()


def _least_spelling(rule: Rule, matrices: Points, points: Points, phases: Sequence[Listing]) -> tuple[int, bytes]:
    """Spell every phase under every matrix, and return the best with its length. `points` has all the phases' cells."""
    clock.check()
    values = values_for(np.concatenate([states for _, states in phases]), rule) if rule.states > 2 else None
    codes = spellings(matrices.swapaxes(1, 2) @ points.T, [len(states) for _, states in phases], values)
    return min(zip(map(len, codes), codes, strict=True))


def _least_lengths(images: Points, starts: Points, sizes: Sequence[int]) -> NDArray[np.intp]:
    """Return a lower bound on each form's length, by counting its occupied columns, gaps, strips and sheets."""
    clock.check()
    images -= np.repeat(np.minimum.reduceat(images, starts, axis=1), sizes, axis=1)
    forms = np.arange(len(images))[:, np.newaxis] * len(sizes) + np.repeat(np.arange(len(sizes)), sizes)
    sides = images.max(axis=1) + 2  # [matrix, axis]
    sheets = images[..., 2] if images.shape[-1] == 3 else 0
    strips = sheets * sides[:, 1:2] + images[..., 1] // STRIP
    per_form, widest = int(strips.max()) + 1, int(sides[:, 0].max())
    keys = np.sort((forms * per_form + strips) * widest + images[..., 0], axis=None)
    keys = keys[np.diff(keys, prepend=-1) > 0]  # `np.unique` hashes, which is many times slower
    gaps = np.minimum(np.diff(keys, prepend=-1) - 1, keys % widest)
    symbols = 1 + np.maximum(2 * (gaps // 39), (gaps > 0) * 1 + (gaps > 3))
    farthest = np.maximum.reduceat(images, starts, axis=1).reshape(-1, images.shape[-1])
    separators = farthest[:, 1] // STRIP + farthest[:, 2:].sum(axis=1)
    return np.asarray(np.bincount(keys // (per_form * widest), symbols) + separators, np.intp)
