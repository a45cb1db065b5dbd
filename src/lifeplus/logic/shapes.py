"""Shapes: the few live cells of a part or a machine, as sets."""

from collections.abc import Iterable, Sequence

import numpy as np

from lifeplus.base.box import Box, Point, hull
from lifeplus.formats import parse
from lifeplus.position import Arrangement
from lifeplus.simulation import Simulation
from lifeplus.storage import inside
from lifeplus.universe import Universe

Shape = frozenset[Point]


def shape_of(pattern: Arrangement) -> Shape:
    return frozenset(map(tuple, pattern.cells().tolist()))


def shape_within(pattern: Arrangement, windows: Sequence[Box]) -> Shape:
    """Return the live cells within the windows. A large pattern is slow to crop and list, so that is done once."""
    around = hull(*windows)
    if around is None:
        return frozenset()
    cells = pattern.cropped(around).cells()
    rows = np.ascontiguousarray(cells[:, 1])
    bands = (cells[slice(*rows.searchsorted([window.min[1], window.max[1] + 1]))] for window in windows)
    found = [band[inside(band, window)] for band, window in zip(bands, windows, strict=True)]
    return frozenset(map(tuple, np.concatenate(found).tolist()))


def drawn(rle: str, corner: Point = (0, 0)) -> Shape:
    return shape_of(parse(rle).shifted(corner))


def union_of(shapes: Iterable[Shape]) -> Shape:
    return frozenset().union(*shapes)


def box_of(shape: Shape) -> Box:
    xs, ys = zip(*shape, strict=True)
    return Box((min(xs), min(ys)), (max(xs), max(ys)))


def advanced(shape: Shape, generations: int) -> Shape:
    simulation = Simulation(Arrangement.from_cells(shape), engine="integers")
    simulation.step(generations)
    return shape_of(simulation.position)


def evolution(shape: Shape, generations: int) -> list[Shape]:
    """Return the shape and each of that many generations after it."""
    universe = Universe(Arrangement.from_cells(shape), engine="sparse")
    return [shape_of(step.pattern) for step in universe.trace(generations)]
