"""What the next step will do to the cells in a box. Figures and the lab's explanations are both made from this.

Each cell's fate comes from really stepping the cells near the box, so it cannot disagree with the game.
"""

from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError
from lifeplus.engines.sparse import stepped
from lifeplus.position import Position, part_of
from lifeplus.simulation.simulation import advanced
from lifeplus.storage import BitPlanes, CellList, PointIndex, Points, States, algebra
from lifeplus.world import Edge
from lifeplus.world.rules.rule import Meaning

MAX_REACH = 20


class Fate(IntEnum):
    """Bit 1 says whether a cell is alive now, and bit 0 whether it will be. Under a table, only state 0 is dead."""

    STAYS_DEAD = 0
    BORN = 1
    DIES = 2
    SURVIVES = 3
    REFLECTED = 4
    """The cell is born only because a birth beyond a wall bounces to it."""


class ComingStep:
    """The arrays cover the box, and are indexed [y, x] or [z, y, x]. The box must lie on the board."""

    def __init__(self, position: Position, box: Box) -> None:
        self.rule, self.space, self.box = position.rule, position.space, box
        if self.rule.reach > MAX_REACH:
            raise LifeError("a step can be explained only if the rule looks at most {} cells far", MAX_REACH)
        # A reflected birth can have a parent that is one cell farther than a neighbour.
        around = self.space.boxes_under(box.grown(self.rule.reach + 1).within_limits())
        points, states = zip(*(algebra.cropped(position.storage, part).listed() for part in around), strict=True)
        self._near = CellList.from_unsorted(np.concatenate(points), np.concatenate(states))
        self.before = BitPlanes.window(self._near, box).to_array()
        self.after = BitPlanes.window(advanced(part_of(position, self._near), 1).storage, box).to_array()
        self._world = position.world

    @cached_property
    def fates(self) -> NDArray[np.uint8]:
        is_table = self.rule.counting is None
        is_alive = np.array([not one.is_dead if is_table else one.is_live for one in self.rule.meanings], np.uint8)
        fates = np.asarray(2 * is_alive[self.before] + is_alive[self.after], np.uint8)
        if self.space.edge is Edge.REFLECT:
            unaided = BitPlanes.window(self.without_walls, self.box).to_array()
            fates[(fates == Fate.BORN) & (unaided == 0)] = Fate.REFLECTED
        return fates

    @cached_property
    def without_walls(self) -> CellList:
        """The next generation near the box if there were no walls. Its cells off the board are imaginary births."""
        return stepped(self._world.without_edges, self._near)

    def states_at(self, points: Points) -> States:
        """Return the present states of points near the box. A point past a seam has the state of the cell there."""
        rows = PointIndex(self._near.points).rows_of(self.space.wrapped(points))
        return np.append(self._near.states, np.uint8(0))[rows]

    @cached_property
    def counts(self) -> NDArray[np.int64] | None:
        """Each cell's count of neighbours, or None if the rule does not go by a count here.

        Under birth on 0, the cells that are counted are those of the pattern, which differ from the background.
        """
        counting, reach = self.rule.counting, self.rule.reach
        points = _points_of(self.box.grown(reach))
        states = self.states_at(points.reshape(-1, points.shape[-1])).reshape(points.shape[:-1])
        if counting is None or any(self.rule.meanings[state] is Meaning.DEVICE for state in np.unique(states)):
            return None
        values = np.take(counting.values, states)
        counts = _weighted_sums(values, counting.weights)
        if self.rule.alternates:
            counts = np.where(self.is_odd(_points_of(self.box)), _weighted_sums(values, counting.weights[::-1]), counts)
        return counts

    def is_odd(self, points: Points) -> NDArray[np.bool_]:
        """Which points have their neighbours upside down, under a rule that alternates."""
        return np.asarray((points.sum(axis=-1) + self.space.parity) % 2 == 1)


def _points_of(box: Box) -> Points:
    """Return the coordinates of the box's cells, indexed [y, x, axis] or [z, y, x, axis]."""
    return np.asarray(np.stack(np.indices(box.size[::-1])[::-1], axis=-1) + box.min)  # type: ignore[call-overload]


def _weighted_sums(values: NDArray[np.int64], weights: NDArray[np.int32]) -> NDArray[np.int64]:
    windows = np.lib.stride_tricks.sliding_window_view(values, weights.shape)
    axes = "ijk"[: weights.ndim]
    return np.asarray(np.einsum(f"...{axes},{axes}->...", windows, weights))
