"""The figures of a still life, oscillator or ship."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.identification.rule_ranges import rule_range
from lifeplus.objects import divisors, successors
from lifeplus.objects.copies import canonical
from lifeplus.objects.seams import centred
from lifeplus.pattern import Pattern
from lifeplus.position import Position, engine_list, part_of, pattern_cells
from lifeplus.storage import CellList, Points, algebra, distinct
from lifeplus.world import Rule, Space
from lifeplus.world.rules.rule import MAX_STATES

_MOST_CELLS = 20_000_000
"""The limit on the population times the period."""
_MOST_PERIOD = 20_000


@dataclass(frozen=True)
class Statistics:
    min_population: int
    max_population: int
    box: Point
    """The size of the box round all its phases; for a ship, the most that a phase takes along each axis."""
    heat: float
    """The mean number of cells that change in a generation."""
    volatility: float | None
    """The share of its cells, over all phases, that ever change. None for a ship."""
    strict_volatility: float | None
    """The share that change with the full period."""
    mod: int
    """The least number of generations after which it comes back, perhaps turned or mirrored."""
    min_rule: Rule | None
    max_rule: Rule | None
    """The isotropic rules between which it works."""
    cells_by_period: dict[int, Pattern] = field(repr=False, hash=False)
    """For each period, the cells that have it, in place. Empty for a ship."""

    def as_json(self) -> dict[str, object]:
        """Return the fields as JSON values. Rules become text, and the cells of each period become their number."""
        rules = {"min_rule": self.min_rule and str(self.min_rule), "max_rule": self.max_rule and str(self.max_rule)}
        counts = {period: cells.population for period, cells in self.cells_by_period.items()}
        return vars(self) | rules | {"cells_by_period": counts}


def statistics_of(start: Position, shape: Position, period: int, is_ship: bool) -> Statistics | None:
    """Work out the figures, or return None for a pattern past the limits.

    The box, the mod and the rules are those of `shape`, which is `start` taken off its board if it can be.
    """
    assert start.bounds
    if start.population * period > _MOST_CELLS or period > _MOST_PERIOD or not start.bounds.is_near:
        return None
    generations, rule, space = _generations(start, period), shape.world.rule, shape.world.space
    shapes = _generations(shape, period) if start.space != space else generations
    phases = generations[:-1]
    outlines = shapes[:-1] if is_ship else [CellList.union(*(one.listed() for one in shapes))]
    sizes = [box.size for one in outlines if (box := centred(space, one).bounds)]
    points, periods = (phases[0].points[:0], np.zeros(0, np.int64)) if is_ship else _cell_periods(phases)
    least, most = (None if space.edge else rule_range(rule, shapes)) or (None, None)
    return Statistics(
        min_population=min(phase.population for phase in phases),
        max_population=max(phase.population for phase in phases),
        box=tuple(map(max, zip(*sizes, strict=True))),
        heat=sum(_changes(*pair) for pair in pairwise(generations)) / period,
        volatility=None if is_ship else float(np.mean(periods > 1)),
        strict_volatility=None if is_ship else float(np.mean((periods > 1) & (periods == period))),
        mod=_mod(start, space, shapes[:-1]),
        min_rule=least,
        max_rule=most,
        cells_by_period={
            own: Pattern.of(part_of(start, CellList(points[periods == own], np.ones(np.sum(periods == own), np.uint8))))
            for own in np.unique(periods).tolist()
        },
    )


def _generations(start: Position, period: int) -> list[CellList]:
    """Return the generations from the start until one period later, both included."""
    first = engine_list(start)
    every = first, *successors(start.world, first, period)
    return [CellList(*pattern_cells(cells, start.world.rule).listed()) for cells in every]


def _changes(now: CellList, later: CellList) -> int:
    """Count the cells whose state differs between two generations."""
    points, states = np.concatenate([now.points, later.points]), np.concatenate([now.states, later.states])
    unchanged = len(points) - len(distinct(np.column_stack([points, states]))[0])
    return len(distinct(points)[0]) - unchanged


def _cell_periods(phases: Sequence[CellList]) -> tuple[Points, NDArray[np.int64]]:
    """Return each cell that is ever occupied, and its period: the least delay that leaves its history as it is."""
    points, states = np.concatenate([one.points for one in phases]), np.concatenate([one.states for one in phases])
    times, (first, cells) = np.repeat(np.arange(len(phases)), [one.population for one in phases]), distinct(points)

    def histories(delay: int) -> NDArray[np.int64]:
        return np.sort((cells * len(phases) + (times + delay) % len(phases)) * MAX_STATES + states)

    periods, own, owners = np.full(len(first), len(phases)), histories(0), np.sort(cells)
    for delay in divisors(len(phases))[-2::-1]:
        periods[np.bincount(owners, histories(delay) != own) == 0] = delay
    return points[first], periods


def _mod(start: Position, space: Space, phases: Sequence[CellList]) -> int:
    """Return the first generation that is the start in any orientation, on the same background."""
    step = start.rule.background_period
    alike = [
        time for time in divisors(len(phases))[:-1] if time % step == 0 and phases[time].population == start.population
    ]
    forms = (canonical(centred(space, phases[time]).listed(), start.grid) for time in [0, *alike])
    own = next(forms) if alike else phases[0]
    return next((time for time, form in zip(alike, forms, strict=False) if algebra.equal(form, own)), len(phases))
