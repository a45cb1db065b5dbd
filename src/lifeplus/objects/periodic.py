"""What an object does when left alone, and its canonical code."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.engines.sparse import stepped
from lifeplus.formats.apgcode import STRIP, wechsler
from lifeplus.storage import CellList, Listing
from lifeplus.storage.cells import Points
from lifeplus.world import World
from lifeplus.world.rules import Rule
from lifeplus.world.space import Space

_LARGEST_CODED = 1 << 22  # cells in an object's box
_MOST_SWELLING = 20  # anything that swells more is taken to explode


@dataclass(frozen=True, eq=False)
class PeriodicObject:
    """An object in one phase and orientation. Its cells are in an engine's states, and its first is at the origin."""

    rule: Rule
    phases: tuple[Listing, ...]
    shift: Point
    """How far it goes in a period."""

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def kind(self) -> str:
        return "spaceship" if any(self.shift) else "still-life" if self.period == 1 else "oscillator"

    def at(self, generation: int) -> Listing:
        """Any number of generations later, or earlier."""
        periods, phase = divmod(generation, self.period)
        return Listing(self.phases[phase].points + np.multiply(periods, self.shift), self.phases[phase].states)

    @cached_property
    def apgcode(self) -> str:
        """Colours are left out. Under a rule that strobes, only even generations count."""
        letter = {"spaceship": "q", "still-life": "s", "oscillator": "p"}[self.kind]
        number = len(self.phases[0].points) if letter == "s" else self.period
        phases = [phase for phase in self.phases if not self.rule.strobes or phase.states[0] == 1]
        if max(np.prod(np.ptp(points, axis=0) + 1.0) for points, _ in phases) > _LARGEST_CODED:
            return f"ov_{letter}{number}"
        return f"{'3' * (len(self.shift) == 3)}x{letter}{number}_{_least_code(self.rule, phases)}"


def periodic_object(rule: Rule, cells: Listing, most_period: int) -> PeriodicObject | None:
    """None unless the cells, alone in unbounded space, come back within so many generations."""
    world = World(rule, Space.unbounded(rule.dimensions))
    first = Listing(cells.points - cells.points[0], cells.states)
    phases, now = [first], CellList(*first)
    most_cells = _MOST_SWELLING * (len(first.points) + 100)
    while len(phases) <= most_period and 0 < (now := stepped(world, now)).population <= most_cells:
        same = np.array_equal(now.states, first.states) and np.array_equal(now.points - now.points[0], first.points)
        if same:
            return PeriodicObject(rule, tuple(phases), tuple(now.points[0].tolist()))
        phases.append(now.listed())
    return None


@cache
def symmetries(rule: Rule) -> NDArray[np.int64]:
    return np.array(rule.symmetries, np.int64)


def _least_code(rule: Rule, phases: Sequence[Listing]) -> str:
    """The shortest, then the first in order. Forms are spelled only while they could still be that short."""
    matrices, sizes = symmetries(rule), [len(points) for points, _ in phases]
    starts = np.cumsum([0, *sizes[:-1]])
    images = np.concatenate([points for points, _ in phases]) @ matrices
    images -= np.repeat(np.minimum.reduceat(images, starts, axis=1), sizes, axis=1)
    floors = _least_lengths(images, sizes)
    best: tuple[int, str] | None = None
    for form in np.argsort(floors, kind="stable").tolist():
        if best and floors[form] > best[0]:
            break
        matrix, phase = divmod(form, len(phases))
        states = phases[phase].states if rule.states > 2 else np.ones(sizes[phase], np.uint8)
        code = _spelled(images[matrix, starts[phase] : starts[phase] + sizes[phase]], states)
        best = min(best or (len(code), code), (len(code), code))
    assert best
    return best[1]


def _least_lengths(images: Points, sizes: Sequence[int]) -> NDArray[np.intp]:
    """For each form: a symbol for each column of a strip that has cells, and one or two for what comes before it."""
    forms = np.arange(len(images))[:, np.newaxis] * len(sizes) + np.repeat(np.arange(len(sizes)), sizes)
    side = int(images.max()) + 2
    strips = forms * (side if images.shape[-1] == 3 else 1) + (images[..., 2] if images.shape[-1] == 3 else 0)
    keys = np.unique((strips * side + images[..., 1] // STRIP) * side + images[..., 0])
    gaps = np.minimum(np.diff(keys, prepend=-1) - 1, keys % side)
    return np.bincount(np.repeat(keys // side ** images.shape[-1], 1 + (gaps > 0) + (gaps > 3)))


def _spelled(points: Points, states: NDArray[np.uint8]) -> str:
    array = np.zeros(tuple(points.max(axis=0)[::-1] + 1), np.uint8)
    array[tuple(points.T[::-1])] = states
    return "_".join(wechsler((array >> plane & 1).astype(np.uint8)) for plane in range(int(states.max()).bit_length()))
