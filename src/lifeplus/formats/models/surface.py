"""The surface of some cubes, as triangles that run anticlockwise when seen from outside."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.storage.cells import Points, States
from lifeplus.storage.points import among, distinct

_BYTES_PER_CUBE, _BYTES_PER_SQUARE = 200, 1000  # the second includes writing it
_SQUARE = np.array([(0, 0, 0), (0, 1, 0), (0, 1, 1), (0, 0, 1)])  # it faces along x
_HALVES = [0, 1, 2, 0, 2, 3]


class Surface(NamedTuple):
    vertices: NDArray[np.float64]
    states: States
    """The state of each vertex. Cubes of different states share no vertices, so that their colours do not blend."""
    triangles: NDArray[np.intp]
    """Each row holds the indices of three vertices."""


def surface(points: Points, states: States, overlap: float) -> Surface:
    """The surface of a unit cube at each point. Each cube first grows by `overlap` on every side."""
    if not overlap:
        return _exposed(points, states)
    # Each axis is cut just before and just after every whole number. A grown cube is then 3x3x3 parts of that grid.
    memory.require(27 * len(points) * _BYTES_PER_CUBE, f"a mesh of {len(points):,} overlapping cells")
    parts = (2 * points[:, np.newaxis] + np.array(list(product(range(3), repeat=3)))).reshape(-1, 3)
    kept, _ = distinct(parts)
    whole = _exposed(parts[kept], states[kept // 27])
    number, is_after = np.divmod(whole.vertices, 2)
    return whole._replace(vertices=number + overlap * (2 * is_after - 1))


def _exposed(points: Points, states: States) -> Surface:
    memory.require(len(points) * _BYTES_PER_CUBE, f"a mesh of {len(points):,} cells")
    steps = np.eye(3, dtype=np.int64)
    bare = {(axis, way): ~among(points + way * steps[axis], points) for axis in range(3) for way in (1, -1)}
    squares = sum(int(chosen.sum()) for chosen in bare.values())
    memory.require(squares * _BYTES_PER_SQUARE, f"a mesh of {2 * squares:,} triangles")
    cubes, corners = np.column_stack([points, states]), []
    for (axis, way), chosen in bare.items():
        square = np.roll(_SQUARE[::way], axis, axis=1) + (way > 0) * steps[axis]
        corners.append((cubes[chosen, np.newaxis] + np.pad(square, ((0, 0), (0, 1)))).reshape(-1, 4))
    every = np.concatenate(corners)
    first, numbers = distinct(every)
    triangles = numbers.reshape(-1, 4)[:, _HALVES].reshape(-1, 3)
    return Surface(every[first, :3].astype(np.float64), every[first, 3].astype(np.uint8), triangles)
