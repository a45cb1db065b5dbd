"""What an object does when left alone, and its canonical code."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.base.box import Point
from lifeplus.engines.sparse import stepped
from lifeplus.objects import limits
from lifeplus.objects.recurrence import recurrences
from lifeplus.position import counterparts, is_between_flashes
from lifeplus.position.wechsler import STRIP, values_for, wechsler
from lifeplus.storage import CellList, Cells, Listing, Points
from lifeplus.world import Rule, Space, World

_POINTS_AT_ONCE = 1 << 20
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
        if max(np.prod(np.ptp(points, axis=0) + 1.0) for points, _ in phases) > _LARGEST_CODED:
            return f"ov_{letter}{number}"
        return f"{'3' * (len(self.shift) == 3)}x{letter}{number}_{_least_code(self.rule, phases)}"


def periodic_object(rule: Rule, cells: Listing, most_period: int = limits.MOST_PERIOD) -> PeriodicObject | None:
    """Return the object that the cells are in unbounded space, if it is within `most_period` and the limits of ash."""
    most_cells = limits.MOST_GROWTH_FACTOR * len(cells.points) + limits.MOST_GROWTH_MARGIN
    return _watched(rule, cells, most_period, most_cells, limits.MOST_CELLS_IN_PHASES)


def bounded_object(rule: Rule, cells: Listing, most_period: int) -> PeriodicObject | None:
    """Like `periodic_object` with no limit on size, for cells that are known not to grow without end."""
    return _watched(rule, cells, most_period, math.inf, math.inf)


def _watched(rule: Rule, cells: Listing, most_period: int, most_cells: float, room: float) -> PeriodicObject | None:
    """`most_cells` limits each phase, and `room` limits all the phases together."""
    world, start = World(rule, Space.unbounded(rule.dimensions)), CellList(cells.points - cells.points[0], cells.states)
    phases = [start.listed()]

    def later(now: CellList, room: float) -> Iterator[tuple[int, CellList]]:
        """Step until the cells die, pass a limit, or enter a cycle that the start is not in."""
        seen = set()
        while len(phases) <= most_period and 0 < (now := stepped(world, now)).population <= min(most_cells, room):
            yield len(phases), now
            if (shape := shape_key(now.listed())) in seen:
                return
            seen.add(shape)
            phases.append(now.listed())
            room -= now.population

    def shifts(_: int, now: Cells) -> list[Point]:
        return [tuple(now.listed().points[0].tolist())]

    back = next(recurrences(start, later(start, room - start.population), shifts), None)
    return PeriodicObject(rule, tuple(phases), back.shift) if back else None


def shape_key(cells: Listing) -> bytes:
    """Return bytes that are equal for two lists of cells just if one list is the other shifted."""
    return b"".join([(cells.points - cells.points[0]).tobytes(), cells.states.tobytes()])


@cache
def symmetries(rule: Rule) -> NDArray[np.int64]:
    return np.array(rule.symmetries, np.int64)


def _least_code(rule: Rule, phases: Sequence[Listing]) -> str:
    """Return the shortest spelling of any form, and among those the first in order.

    A form is one phase in one orientation. It is spelled only if a lower bound on its length says that it could win.
    """
    matrices, sizes = symmetries(rule), [len(points) for points, _ in phases]
    every, starts = np.concatenate([points for points, _ in phases]), np.cumsum([0, *sizes[:-1]])
    at_once = max(1, _POINTS_AT_ONCE // len(every))
    floors = np.concatenate(
        [_least_lengths(every @ matrices[k : k + at_once], starts, sizes) for k in range(0, len(matrices), at_once)]
    )
    best = math.inf, ""
    for form in np.argsort(floors, kind="stable").tolist():
        if floors[form] > best[0]:
            break
        matrix, phase = divmod(form, len(phases))
        values = values_for(phases[phase].states, rule) if rule.states > 2 else np.ones(sizes[phase], np.uint16)
        image = phases[phase].points @ matrices[matrix]
        code = _spelled(image - image.min(axis=0), values)
        best = min(best, (len(code), code))
    return best[1]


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


def _spelled(points: Points, values: NDArray[np.uint16]) -> str:
    clock.check()
    array = np.zeros(tuple(points.max(axis=0)[::-1] + 1), np.uint16)
    array[tuple(points.T[::-1])] = values
    return "_".join(wechsler((array >> plane & 1).astype(np.uint8)) for plane in range(int(values.max()).bit_length()))
