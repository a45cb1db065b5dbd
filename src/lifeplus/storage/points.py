"""Sorting and matching arrays of points."""

from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box
from lifeplus.storage.cells import Points

FEW = 256
"""With at most this many cells, the time goes on NumPy's calls and not on the cells. A list is then quickest."""
_MAX_KEY = 1 << 62


def reading_keys(points: Points) -> NDArray[np.int64]:
    """Return an integer for each point, such that the integers sort in reading order.

    Equal points get equal keys. Keys from different calls cannot be compared.
    """
    keys, key_range = np.zeros(len(points), np.int64), 1
    if not len(points):
        return keys
    for column in points.T[::-1]:
        digits = column - column.min()
        digit_range = int(digits.max()) + 1
        if key_range * digit_range > _MAX_KEY:  # the coordinates would overflow a key, so use their ranks
            (keys, key_range), (digits, digit_range) = _ranked(keys), _ranked(digits)
        keys, key_range = keys * digit_range + digits, key_range * digit_range
    return keys


def _ranked(values: NDArray[np.int64]) -> tuple[NDArray[np.int64], int]:
    distinct, ranks = np.unique(values, return_inverse=True)
    return ranks.astype(np.int64), len(distinct)


def reading_order(points: Points) -> NDArray[np.intp]:
    """Return the indices that sort the points into reading order. Equal points keep their order."""
    return np.asarray(np.lexsort(points.T)) if len(points) <= FEW else reading_keys(points).argsort(kind="stable")


def repeats(points: Points) -> NDArray[np.bool_]:
    """Return for each point whether it is the same as the one before it."""
    is_repeat, same = np.zeros(len(points), np.bool_), points[1:] == points[:-1]
    is_repeat[1:] = reduce(and_, [same[:, axis] for axis in range(points.shape[1])])
    return is_repeat


def distinct(points: Points) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return two arrays: `first` and `place`.

    `first` has the index of each distinct point's first occurrence, with the points in reading order. `place` has, for
    each given point, its position in `first`.
    """
    _, first, place = np.unique(reading_keys(points), return_index=True, return_inverse=True)
    return first, place


def among(points: Points, others: Points) -> NDArray[np.bool_]:
    keys = reading_keys(np.concatenate([points, others]))
    return np.isin(keys[: len(points)], keys[len(points) :])


def inside(points: Points, box: Box) -> NDArray[np.bool_]:
    return np.asarray(((points >= box.min) & (points <= box.max)).all(axis=1))


def box_around(points: Points) -> Box | None:
    if not len(points):
        return None
    if len(points) <= FEW // 8:
        columns = points.T.tolist()
        return Box(tuple(map(min, columns)), tuple(map(max, columns)))
    if len(points) <= FEW:
        return Box(tuple(np.minimum.reduce(points).tolist()), tuple(np.maximum.reduce(points).tolist()))
    return Box(tuple(int(column.min()) for column in points.T), tuple(int(column.max()) for column in points.T))


class PointIndex:
    """An index for looking up points in an array of distinct points that is in reading order.

    A point's key is made of the ranks of its coordinates, so the points may be any distance apart.
    """

    def __init__(self, points: Points) -> None:
        self._axes = [np.unique(column) for column in points.T]
        self._keys = self._numbered(points)

    def _numbered(self, points: Points) -> NDArray[np.int64]:
        """Return each point's key, or -1 if one of its coordinates does not occur in the index."""
        keys, occurs = np.zeros(len(points), np.int64), np.ones(len(points), np.bool_)
        for values, column in zip(self._axes[::-1], points.T[::-1], strict=True):
            ranks = np.searchsorted(values[:-1], column)
            keys, occurs = keys * len(values) + ranks, occurs & (values[ranks] == column)
        return np.where(occurs, keys, -1)

    def rows_of(self, points: Points) -> NDArray[np.intp]:
        """Return the row of each point in the indexed array, or -1 for a point that is not in it."""
        if not len(self._keys):
            return np.full(len(points), -1)
        keys = self._numbered(points)
        rows = np.searchsorted(self._keys[:-1], keys)
        return np.where(self._keys[rows] == keys, rows, -1)
