"""Listing cells that are held as bits. A strip is one word of a row, in every plane."""

from collections.abc import Iterator

import numpy as np

from lifeplus.base.box import Point
from lifeplus.storage import bits
from lifeplus.storage.cells import Listing, Points

_STRIPS_PER_BATCH = 1 << 12
_SQUARES_PER_GROUP = 1 << 12


def batches(firsts: Points, strips: bits.Packed) -> Iterator[Listing]:
    """`strips[plane, k]` starts at the cell `firsts[k]`. None is empty, and they are in reading order."""
    width = 8 * strips.itemsize
    for start in range(0, len(firsts), _STRIPS_PER_BATCH):
        states = bits.unpacked(strips[:, start : start + _STRIPS_PER_BATCH, np.newaxis], width).ravel()
        live = np.flatnonzero(states)
        points = firsts[start:].take(live // width, axis=0)
        points[:, 0] += live & width - 1
        yield Listing(points, states[live])


def batches_of_squares(places: Points, numbers: np.ndarray, squares: bits.Packed, corner: Point) -> Iterator[Listing]:
    """`squares[numbers[k], plane, y]` is a strip of the square at `places[k]`, on a grid that starts at `corner`."""
    side = squares.shape[-1]
    order = np.lexsort(places.T)
    downs = places[order, 1]
    for group in np.split(order, np.unique(np.searchsorted(downs, downs[_SQUARES_PER_GROUP::_SQUARES_PER_GROUP]))):
        rows = squares[numbers[group]].swapaxes(0, 1)
        square, y = np.nonzero(bits.occupied(rows))
        firsts = side * places[group[square]] + corner
        firsts[:, 1] += y
        by_row = np.argsort(firsts[:, 1], kind="stable")
        yield from batches(firsts[by_row], rows[:, square[by_row], y[by_row]])
