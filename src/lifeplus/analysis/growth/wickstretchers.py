"""Wickstretchers: a head that comes back farther on, and draws out a wick that is all one piece."""

import numpy as np

from lifeplus.analysis.growth.emitters import keeps_pace
from lifeplus.base.box import Box, Point
from lifeplus.objects import Recurrence, recurrences
from lifeplus.objects.components import components_of
from lifeplus.objects.graphs import cluster_labels
from lifeplus.objects.history import history
from lifeplus.position import Position, engine_list
from lifeplus.simulation import advanced, each_generation
from lifeplus.storage import Cells, Points, algebra

_MOST_CELLS = 20_000
_GENERATIONS_TO_JOIN = 12
_LEAST_SHARE_OF_GROWTH = 0.9
_LEAST_HEAD = 16  # cells across
_PERIODS_CHECKED = 4


def wickstretcher_motion(start: Position, earlier: Position, now: Position) -> Recurrence | None:
    """Return the period and shift of the head, if the game is a wickstretcher. `earlier` is half as old as `now`."""
    if now.population > _MOST_CELLS or not start.bounds:
        return None
    least_growth = _LEAST_SHARE_OF_GROWTH * (now.population - earlier.population)
    if (wick := _largest_component(now, least_growth)) is None or (shorter := _largest_component(earlier, 0)) is None:
        return None
    reach = max(_LEAST_HEAD, *start.bounds.size)
    is_clear_of_tail = np.ptp(wick, axis=0).max() >= 3 * reach
    if len(wick) - len(shorter) < least_growth or not is_clear_of_tail:
        return None
    motion = _head_motion(now, wick, _heading(shorter, wick), reach, (now.generation - start.generation) // 4)
    return motion if motion and keeps_pace(now, motion.period) else None


def _largest_component(position: Position, least: float) -> Points | None:
    """Return the largest group of cells that need one another. Debris that merely lies close together is many groups.

    A component lies within a cluster of touching cells, which is quick to find. So the result is None at once if no
    cluster has `least` cells. It is also None if the cells explode.
    """
    generations = history(position.world, engine_list(position), _GENERATIONS_TO_JOIN)
    if not generations:
        return None
    clusters = cluster_labels(position.space, np.concatenate([one.points for one in generations]))
    if np.bincount(clusters[: position.population]).max() < least:
        return None
    components = components_of(position.world, generations).components[: position.population]
    return np.compress(components == np.bincount(components).argmax(), generations[0].points, axis=0)


def _heading(shorter: Points, wick: Points) -> Points:
    """Return a vector along the wick, towards the end that has moved the most since the wick was `shorter`."""
    ends = [wick[np.argmax(sign * wick[:, np.argmax(np.ptp(wick, axis=0))])] for sign in (1, -1)]
    head, tail = sorted(ends, key=lambda end: -np.abs(shorter - end).max(axis=1).min())
    return np.asarray(head - tail)


def _head_motion(now: Position, wick: Points, heading: Points, reach: int, longest: int) -> Recurrence | None:
    """Return the period and shift with which all the cells within `reach` of the wick's foremost cell come back."""
    tip = wick[np.argmax(wick @ heading)]
    box = Box.at(tip.tolist(), [1] * len(tip)).grown(reach)
    head = now.cropped(box)

    def shift_of_tip(period: int, later: Cells) -> list[Point]:
        points = algebra.cropped(later, box.grown(period)).listed().points
        shift = tuple((points[np.argmax(points @ heading)] - tip).tolist()) if len(points) else ()
        return [shift] if any(shift) else []

    for motion in recurrences(head.storage, each_generation(now, longest), shift_of_tip, box):
        far = [_PERIODS_CHECKED * distance for distance in motion.shift]
        if advanced(now, _PERIODS_CHECKED * motion.period).cropped(box.shifted(far)) == head.shifted(far):
            return motion
    return None
