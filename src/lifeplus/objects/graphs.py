"""Finding cells' neighbours in a list, and joining cells into groups."""

import numpy as np
from numpy.typing import NDArray

from lifeplus.storage.cells import Points

Labels = NDArray[np.intp]


class Index:
    """Finds cells by place and generation. Gaps too wide to matter are closed, so that any board fits a 64-bit key.

    The cells are in order of generation and then in reading order. No offset reaches farther than two cells.
    """

    def __init__(self, points: Points, times: Labels | int, offsets: Points) -> None:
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


def joined(labels: Labels, left: Labels, right: Labels) -> Labels:
    """Each label is the least cell of its group. Join the groups of some pairs of cells."""
    labels = labels.copy()
    while (apart := labels[left] != labels[right]).any():
        left, right = labels[left[apart]], labels[right[apart]]
        np.minimum.at(labels, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(above := labels[labels], labels):
            labels = above
    return labels
