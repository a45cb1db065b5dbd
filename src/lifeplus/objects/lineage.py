"""Which cells of a stretch of a game belong together.

Cells are joined to their children. Families that would not evolve as they do without one another are then joined too.
What remains are parts that each evolve alone exactly as they do on the board, however close they sit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.sparse import stepped
from lifeplus.storage import CellList
from lifeplus.storage.cells import Points, States
from lifeplus.storage.points import reading_keys
from lifeplus.world import World

Labels = NDArray[np.intp]
_ROOM_TO_GROW = 600  # cells


class Lineage(NamedTuple):
    """Every cell of some generations, in order of generation and then in reading order."""

    generations: Labels
    points: Points
    states: States
    families: Labels
    """Numbered from 0."""


def lineage(world: World, cells: CellList, generations: int) -> Lineage | None:
    """`world` has no edges. None if the cells explode, since they could then take any amount of time."""
    history = [cells]
    for _ in range(generations):
        history.append(stepped(world, history[-1]))
        if history[-1].population > 3 * cells.population + _ROOM_TO_GROW:
            return None
    times = np.repeat(np.arange(len(history)), [one.population for one in history])
    points, states = np.concatenate([one.points for one in history]), np.concatenate([one.states for one in history])
    index = _Index(points, times, np.array([*world.rule.neighbourhood.offsets, (0,) * cells.dimensions]))
    children = np.arange(cells.population, len(points))
    parents = index.around(index.keys[children] - index.per_generation)
    families = _joined(
        np.arange(len(points)), np.broadcast_to(children, parents.shape)[parents >= 0], parents[parents >= 0]
    )
    while len(pairs := _dependent(world, Lineage(times, points, states, families), index, generations)):
        families = _joined(families, *pairs.T)
    return Lineage(times, points, states, np.unique(families, return_inverse=True)[1])


class _Index:
    """Finds cells by place and generation. Gaps too wide to matter are closed, so that any board fits a 64-bit key."""

    def __init__(self, points: Points, times: Labels, offsets: Points) -> None:
        columns = []
        for column in points.T:
            values, places = np.unique(column, return_inverse=True)
            columns.append(np.cumsum(np.minimum(np.diff(values, prepend=values[0] - 2), 4))[places])
        self.near: Points = np.stack(columns, axis=1)
        self.sides = self.near.max(axis=0) + 3
        self.strides = np.cumprod([1, *self.sides[:-1]])
        self.per_generation = int(self.strides[-1] * self.sides[-1])
        self.keys = self.near @ self.strides + times * self.per_generation
        self._steps = offsets @ self.strides

    def around(self, keys: NDArray[np.int64]) -> Labels:
        """[offset, key]: the cell there, or -1."""
        wanted = self._steps[:, np.newaxis] + keys
        found = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        return np.where(self.keys[found] == wanted, found, -1)


def _joined(labels: Labels, left: Labels, right: Labels) -> Labels:
    """Each label is the least cell of its family. Join the families of some pairs of cells."""
    labels = labels.copy()
    while (apart := labels[left] != labels[right]).any():
        left, right = labels[left[apart]], labels[right[apart]]
        np.minimum.at(labels, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(above := labels[labels], labels):
            labels = above
    return labels


def _dependent(world: World, cells: Lineage, index: _Index, last: int) -> Labels:
    """Pairs of cells whose families must be joined. Each family's every generation is stepped apart, all at once."""
    times, _, states, families = cells
    room = index.sides[:2]

    def apart(chosen: NDArray[np.bool_], earlier: int) -> Points:
        points = index.near[chosen]
        points[:, :2] += np.stack([families[chosen], times[chosen] - earlier], axis=1) * room
        return points

    alone = stepped(world, CellList.from_unsorted(apart(times < last, 0), states[times < last]))
    both = np.concatenate([alone.points, apart(times > 0, 1)])
    keys = reading_keys(np.column_stack([both, np.concatenate([alone.states, states[times > 0]])]))
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    wrong = both[first[counts == 1]]
    (family, time), wrong[:, :2] = (wrong[:, :2] // room).T, wrong[:, :2] % room
    near = index.around(wrong @ index.strides + time * index.per_generation)
    others = np.where((near >= 0) & (families[near] != family), families[near], -1)
    # Where several neighbours might each be the one that is needed, the certain cases are settled first.
    chosen = others.max(axis=0, initial=-1)
    certain = ((others == chosen) | (others < 0)).all(axis=0) & (chosen >= 0)
    use = certain if certain.any() else chosen >= 0
    return np.stack([family[use], chosen[use]], axis=1)
