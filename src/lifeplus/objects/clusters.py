"""Most of a large board's ash is the same few clusters over and over, and only one of each kind needs studying."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from lifeplus.objects.graphs import Index, Labels, joined
from lifeplus.objects.limits import REACH
from lifeplus.storage import CellList, Listing
from lifeplus.storage.cells import Points
from lifeplus.storage.points import distinct


class Kind(NamedTuple):
    original: Listing
    offsets: Points
    """From the original to each cluster like it, itself included."""


def _labels(points: Points) -> Labels:
    """Equal for points that are joined by steps within reach."""
    first, place = distinct(points)
    steps = product(range(-REACH, REACH + 1), repeat=points.shape[1])
    index = Index(points[first], 0, np.array([step for step in steps if step > (0,) * points.shape[1]]))
    others = index.around(index.keys)
    return joined(np.arange(len(first)), np.nonzero(others >= 0)[1], others[others >= 0])[place]


def clusters_of(cells: CellList) -> list[CellList]:
    if not cells.population:
        return []
    labels = _labels(cells.points)
    order = np.argsort(labels, kind="stable")
    return [
        CellList(cells.points[rows], cells.states[rows])
        for rows in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    ]


def kinds_of_cluster(history: Sequence[CellList]) -> Iterator[Kind]:
    """The first generation, as clusters of which none comes within reach of another in any of the generations."""
    cells = history[0]
    labels = _labels(np.concatenate([one.points for one in history]))[: cells.population]
    order = np.argsort(labels, kind="stable")
    points, states = cells.points[order], cells.states[order]
    edges = np.flatnonzero(np.diff(labels[order], prepend=-1, append=-1))
    shapes = np.column_stack([points - np.repeat(points[edges[:-1]], np.diff(edges), axis=0), states])
    starts = defaultdict(list)
    for start, stop in pairwise(edges.tolist()):
        starts[stop - start, shapes[start:stop].tobytes()].append(start)
    for (size, _), own in starts.items():
        original = slice(own[0], own[0] + size)
        yield Kind(Listing(points[original], states[original]), points[own] - points[own[0]])
