"""STL, OBJ and binary glTF, which hold the surface of the cubes as triangles. The trimesh library writes them."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.errors import Message, note
from lifeplus.formats.models.cubes import Cubes
from lifeplus.storage import Points, States, among, distinct

LONGEST_SIDE = 100_000  # coordinates are 32-bit floats, which at this size still tell hundredths apart
_BYTES_PER_CUBE, _BYTES_PER_SQUARE = 200, 1000  # the bytes for a square include those of the file
_SQUARE = np.array([(0, 0, 0), (0, 1, 0), (0, 1, 1), (0, 0, 1)])  # a face whose normal is the x axis
_TWO_TRIANGLES = [0, 1, 2, 0, 2, 3]


def stl(cubes: Cubes, overlap: float) -> bytes:
    if np.ptp(cubes.states):
        note("The STL format cannot hold the pattern's colours or states. OBJ, glTF and MagicaVoxel can.")
    return bytes(_mesh(cubes, overlap).export(file_type="stl"))


def obj(cubes: Cubes, overlap: float) -> bytes:
    """Write each vertex's colour after its coordinates, so that the model needs no second file of materials."""
    return str(_mesh(cubes, overlap).export(file_type="obj", include_normals=False, digits=3, header=None)).encode()


def glb(cubes: Cubes, overlap: float) -> bytes:
    """glTF's colours are linear, where ours are sRGB. With no normals, its faces are shaded flat.

    Its y runs up and its z towards the viewer, and ours run the other way. So the mesh's node makes a half turn about
    the x axis, and a viewer shows the pattern as pictures do.
    """
    from trimesh import Scene

    shares = cubes.colours / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    mesh = _mesh(cubes._replace(colours=np.rint(255 * linear).astype(np.uint8)), overlap)
    half_turn = np.diag([1.0, -1.0, -1.0, 1.0])
    half_turn[1:3, 3] = cubes.points.max(axis=0)[1:] + 1  # this shift keeps the least corner at the origin
    scene = Scene()
    scene.add_geometry(mesh, transform=half_turn)
    return bytes(scene.export(file_type="glb", include_normals=False, tree_postprocessor=_add_matt_material))


def _add_matt_material(document: dict[str, Any]) -> None:
    """glTF's default material is a metal, which looks dark where there is nothing for it to reflect."""
    document["materials"] = [{"name": "cells", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.8}}]
    document["meshes"][0]["primitives"][0]["material"] = 0


def _mesh(cubes: Cubes, overlap: float) -> Any:
    """Return the surface of the cubes as a `Trimesh`. Each cube first grows by `overlap` on every side."""
    from trimesh import Trimesh  # it is slow to load, and no other format needs it

    points, states, colours = cubes
    if overlap:
        # Each axis is cut just before and just after every whole number. A grown cube is 3x3x3 parts of that grid.
        memory.require(27 * len(points) * _BYTES_PER_CUBE, Message("a mesh of {:,} overlapping cells", len(points)))
        parts = (2 * points[:, np.newaxis] + np.array(list(product(range(3), repeat=3)))).reshape(-1, 3)
        kept, _ = distinct(parts)
        points, states = parts[kept], states[kept // 27]
    corners, triangles = _surface(points, states)
    vertices = corners[:, :3] // 2 + overlap * (corners[:, :3] % 2 * 2 - 1) if overlap else corners[:, :3]
    return Trimesh(vertices, triangles, vertex_colors=colours[corners[:, 3]], process=False)


def _surface(points: Points, states: States) -> tuple[Points, NDArray[np.intp]]:
    """Return the vertices and the triangles of the exposed faces of a unit cube at each point.

    A vertex is a row (x, y, z, state). Cubes of different states share no vertices, so that their colours do not blend.
    A triangle is the indices of three vertices, which run anticlockwise when they are seen from outside.
    """
    memory.require(len(points) * _BYTES_PER_CUBE, Message("a mesh of {:,} cells", len(points)))
    steps = np.eye(3, dtype=np.int64)
    bare = {(axis, way): ~among(points + way * steps[axis], points) for axis in range(3) for way in (1, -1)}
    squares = sum(int(chosen.sum()) for chosen in bare.values())
    memory.require(squares * _BYTES_PER_SQUARE, Message("a mesh of {:,} triangles", 2 * squares))
    cubes, corners = np.column_stack([points, states]), []
    for (axis, way), chosen in bare.items():
        square = np.roll(_SQUARE[::way], axis, axis=1) + (way > 0) * steps[axis]
        corners.append((cubes[chosen, np.newaxis] + np.pad(square, ((0, 0), (0, 1)))).reshape(-1, 4))
    every = np.concatenate(corners)
    first, numbers = distinct(every)
    return every[first], numbers.reshape(-1, 4)[:, _TWO_TRIANGLES].reshape(-1, 3)
