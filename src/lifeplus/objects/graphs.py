"""Finding cells' neighbours in a list, and joining cells or boxes into groups, such as clusters."""

from collections.abc import Sequence
from itertools import count, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, work
from lifeplus.base.box import Point
from lifeplus.engines.halo import ghosts_of
from lifeplus.objects.limits import REACH
from lifeplus.storage import Points, distinct
from lifeplus.world import Space

Labels = NDArray[np.intp]
"""Row numbers in some array. The label of a group is the least row number in that group."""

_FEW_BOXES = 4000
_LOOKUPS_AT_ONCE = 1 << 21


class NeighbourIndex:
    """Finds cells by place and generation. Each cell has a key, and moving by offset k adds `steps[k]` to it.

    Gaps that are too wide to matter are narrowed, so that any board fits a 64-bit key. So an offset may reach at most
    two cells far.
    """

    def __init__(self, points: Points, times: Labels | int, offsets: Points) -> None:
        columns = []
        for column in points.T:
            values, places = np.unique(column, return_inverse=True)
            columns.append(np.cumsum(np.minimum(np.diff(values, prepend=values[0] - 2), 4))[places])
        near = np.stack(columns, axis=1)
        sides = near.max(axis=0) + 3
        strides = np.cumprod([1, *sides[:-1]])
        self.per_generation = int(strides[-1] * sides[-1])
        self.keys = near @ strides + times * self.per_generation
        self.steps = offsets @ strides
        self._order = np.argsort(self.keys, kind="stable")
        self._sorted = self.keys[self._order]

    def rows_of(self, keys: NDArray[np.int64]) -> Labels:
        """Return the row of the cell that has each key, or -1 where there is none."""
        found = np.searchsorted(self._sorted[:-1], keys)
        return np.where(self._sorted[found] == keys, self._order[found], -1)

    def around(self, keys: NDArray[np.int64]) -> Labels:
        """Return the row of the cell at each offset from each key, or -1. The result is indexed [offset, key]."""
        clock.spend(work.PER_GRAPH_PASS + len(self.steps) * len(keys) * work.PER_GRAPH_EDGE)
        return self.rows_of(self.steps[:, np.newaxis] + keys)


def merged(labels: Labels, left: Labels, right: Labels) -> Labels:
    """Return the labels after merging the group of each row in `left` with that of its partner in `right`."""
    labels = labels.copy()
    while (apart := labels[left] != labels[right]).any():
        clock.spend(work.PER_GRAPH_PASS + (len(left) + len(labels)) * work.PER_GRAPH_EDGE)
        left, right = labels[left[apart]], labels[right[apart]]
        np.minimum.at(labels, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(above := labels[labels], labels):
            labels = above
    return labels


def rows_by_label(labels: Labels) -> list[Labels]:
    """Return the rows of each group, in rising order of label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order], prepend=-1)))[1:]


def groups_of_boxes(low: NDArray[Any], high: NDArray[Any], gap: int) -> Labels:
    """Label the boxes, given as rows of their corners. Two at most `gap` apart on every axis get the same label."""
    axis = int(np.argmax(low.max(axis=0) - low.min(axis=0)))
    if len(low) > _FEW_BOXES:
        # Two boxes that are close enough are both in the first half, or both in the second.
        middle = np.sort(low[:, axis])[len(low) // 2]
        halves = np.flatnonzero(low[:, axis] < middle), np.flatnonzero(high[:, axis] + gap >= middle)
        if 4 * len(halves[1]) < 3 * len(low):
            groups = [half[groups_of_boxes(low[half], high[half], gap)] for half in halves]
            return merged(np.arange(len(low)), np.concatenate(halves), np.concatenate(groups))
    order = np.argsort(low[:, axis], kind="stable")
    labels, low, high = np.arange(len(low)), low[order], high[order] + gap
    # Along that axis, each box is within the gap of a run of those after it.
    ends, left = np.searchsorted(low[:, axis], high[:, axis], side="right"), labels
    for ahead in count(1):
        if not len(left := left[left + ahead < ends[left]]):
            break
        clock.spend(work.PER_GRAPH_PASS + len(left) * work.PER_GRAPH_EDGE)
        close = left[((low[left + ahead] <= high[left]) & (low[left] <= high[left + ahead])).all(axis=1)]
        labels = merged(labels, order[close], order[close + ahead])
    return labels


def runs_of(points: Points, gap: int) -> tuple[Points, Points, Labels]:
    """Join the cells of a row that are within the gap of one another, so that `groups_of_boxes` gets few boxes.

    The points must be in reading order. Return each run's first cell, its last cell, and the run of each point.
    """
    steps = np.diff(points, axis=0, prepend=points[:1] - 1)
    starts = steps[:, 1:].any(axis=1) | (steps[:, 0] > gap)
    return points[starts], points[np.roll(starts, -1)], np.cumsum(starts) - 1


def cluster_labels(space: Space, points: Points, near: Sequence[Point] | None = None) -> Labels:
    """Label each point with its cluster. Clusters continue across seams.

    `near` replaces the offsets at which two cells belong together. By default those are all within `REACH`.
    """
    first, place = distinct(points)
    ghosts, copied = ghosts_of(space, points[first])
    within_reach = product(range(-REACH, REACH + 1), repeat=space.dimensions)
    steps = [step for step in near or within_reach if step > (0,) * len(step)]
    index = NeighbourIndex(np.concatenate([points[first], ghosts]), 0, np.array(steps))
    labels, at_once = np.r_[: len(first), copied], _LOOKUPS_AT_ONCE // len(steps)
    for start in range(0, len(labels), at_once):
        others = index.around(index.keys[start : start + at_once])
        labels = merged(labels, start + np.nonzero(others >= 0)[1], others[others >= 0])
    return np.take(labels, place)
