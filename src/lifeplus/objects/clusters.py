"""Clusters: cells whose neighbourhoods touch."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from lifeplus.engines.halo import ghosts_of
from lifeplus.objects.graphs import Labels, NeighbourIndex, merged, rows_by_label
from lifeplus.objects.limits import REACH
from lifeplus.storage import CellList
from lifeplus.storage.cells import Points
from lifeplus.storage.points import distinct
from lifeplus.world.space import Space

_LOOKUPS_AT_ONCE = 1 << 21


def cluster_labels(space: Space, points: Points) -> Labels:
    """Label each point with its cluster. Clusters continue across seams."""
    first, place = distinct(points)
    ghosts, copied = ghosts_of(space, points[first])
    steps = [step for step in product(range(-REACH, REACH + 1), repeat=space.dimensions) if step > (0,) * len(step)]
    index = NeighbourIndex(np.concatenate([points[first], ghosts]), 0, np.array(steps))
    labels, at_once = np.r_[: len(first), copied], _LOOKUPS_AT_ONCE // len(steps)
    for start in range(0, len(labels), at_once):
        others = index.around(index.keys[start : start + at_once])
        labels = merged(labels, start + np.nonzero(others >= 0)[1], others[others >= 0])
    return np.take(labels, place)


def clusters_of(space: Space, cells: CellList) -> list[CellList]:
    clusters = rows_by_label(cluster_labels(space, cells.points)) if cells.population else []
    return [CellList(cells.points[rows], cells.states[rows]) for rows in clusters]


def originals_of(space: Space, history: Sequence[CellList]) -> Labels:
    """For each cell of the first generation, return the row of the same cell in the first cluster of that shape.

    Most of a large board's ash is the same few clusters over and over, and only one of each shape needs studying.
    The clusters are those of all the generations together, so none ever comes within reach of another. A cluster
    that comes to an edge is its own original.
    """
    cells, every = history[0], np.concatenate([one.points for one in history])
    labels = cluster_labels(space, every)
    at_edge = set(labels[~(space.holds(every - 1) & space.holds(every + 1))].tolist())
    order = np.argsort(labels[: cells.population], kind="stable")
    points, labels = cells.points[order], labels[order]
    ends = np.flatnonzero(np.diff(labels, prepend=-1, append=-1))
    shapes = np.column_stack([points - np.repeat(points[ends[:-1]], np.diff(ends), axis=0), cells.states[order]])
    originals, first_rows = np.arange(cells.population), dict[bytes, Labels]()
    for start, stop in pairwise(ends.tolist()):
        if labels[start] not in at_edge:
            originals[order[start:stop]] = first_rows.setdefault(shapes[start:stop].tobytes(), order[start:stop])
    return originals
