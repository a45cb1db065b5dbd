"""Wickstretchers: a head that comes back farther on, drawing out a wick that is all of a piece."""

from collections.abc import Sequence

import numpy as np

from lifeplus.base.box import Box, Point
from lifeplus.identification.emitters import keeps_pace
from lifeplus.identification.growth import Growth
from lifeplus.objects.clusters import cluster_labels
from lifeplus.objects.components import components_of
from lifeplus.objects.history import history
from lifeplus.position import Position
from lifeplus.position.placing import engine_cells
from lifeplus.simulation import Simulation, advanced
from lifeplus.storage import CellList
from lifeplus.storage.cells import Points

_MOST_CELLS = 20_000
_GENERATIONS_TO_JOIN = 12
_LEAST_SHARE_OF_GROWTH = 0.9
_LEAST_HEAD = 16  # cells across
_PERIODS_CHECKED = 4


def wickstretcher(start: Position, earlier: Position, now: Position) -> Growth | None:
    """`earlier` is half as old as `now`."""
    if now.population > _MOST_CELLS or not start.bounds:
        return None
    least_growth = _LEAST_SHARE_OF_GROWTH * (now.population - earlier.population)
    wick = _largest_piece(now, least_growth)
    shorter = _largest_piece(earlier, 0) if len(wick) else wick
    if len(wick) - len(shorter) < least_growth or not len(shorter):
        return None
    reach = max(_LEAST_HEAD, *start.bounds.size)
    if np.ptp(wick, axis=0).max() < 3 * reach:
        return None  # the head is not yet clear of the other end
    found = _head_motion(now, wick, _heading(shorter, wick), reach, (now.generation - start.generation) // 4)
    return Growth("wickstretcher", *found) if found and keeps_pace(Simulation(now), found[0]) else None


def _largest_piece(pattern: Position, least: float) -> Points:
    """Of cells that need one another. Debris that merely lies close together is many pieces.

    It may be left empty if it has fewer cells than `least`: a piece lies within a cluster, which is quick to find.
    """
    generations = history(pattern.world, CellList(*engine_cells(pattern).listed()), _GENERATIONS_TO_JOIN)
    if not generations:
        return pattern.cells()[:0]
    clusters = cluster_labels(pattern.world.space, np.concatenate([one.points for one in generations]))
    if np.bincount(clusters[: pattern.population]).max() < least:
        return pattern.cells()[:0]
    cells = components_of(pattern.world, generations)
    pieces = cells.components[: pattern.population]
    return np.compress(pieces == np.bincount(pieces).argmax(), generations[0].points, axis=0)


def _heading(shorter: Points, wick: Points) -> Points:
    """Towards the end that has moved the most."""
    ends = [wick[np.argmax(sign * wick[:, np.argmax(np.ptp(wick, axis=0))])] for sign in (1, -1)]
    head, tail = sorted(ends, key=lambda end: -np.abs(shorter - end).max(axis=1).min())
    return np.asarray(head - tail)


def _head_motion(now: Position, wick: Points, heading: Points, reach: int, longest: int) -> tuple[int, Point] | None:
    """The period and shift with which all within reach of the wick's foremost cell comes back."""
    tip = wick[np.argmax(wick @ heading)]
    box = Box(*[tuple(tip.tolist())] * 2).grown(reach)
    simulation, head = Simulation(now), now.cropped(box)
    for period in range(1, longest + 1):
        simulation.step()
        if not len(cells := simulation.position.cropped(box.grown(period)).cells()):
            return None
        shift = tuple((cells[np.argmax(cells @ heading)] - tip).tolist())
        if any(shift) and _is_at(simulation.position, head, box, shift):
            later = advanced(now, _PERIODS_CHECKED * period)
            if _is_at(later, head, box, [_PERIODS_CHECKED * distance for distance in shift]):
                return period, shift
    return None


def _is_at(pattern: Position, head: Position, box: Box, shift: Sequence[int]) -> bool:
    return pattern.cropped(box.shifted(shift)) == head.shifted(shift)
