"""STL, OBJ and binary glTF, which trimesh writes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from lifeplus.base.errors import note
from lifeplus.formats.models.cubes import Cubes
from lifeplus.formats.models.surface import surface

if TYPE_CHECKING:
    from trimesh import Trimesh

LONGEST_SIDE = 100_000  # coordinates are 32-bit floats, which at this size still tell hundredths apart


def stl(cubes: Cubes, overlap: float) -> bytes:
    from trimesh.exchange.stl import export_stl

    if np.ptp(cubes.states):
        note("The STL format cannot hold the pattern's colours or states. OBJ, glTF and MagicaVoxel can.")
    return bytes(export_stl(_mesh(cubes, overlap)))


def obj(cubes: Cubes, overlap: float) -> bytes:
    """Colours follow each vertex's coordinates, so that the model is one file."""
    from trimesh.exchange.obj import export_obj

    return str(export_obj(_mesh(cubes, overlap), include_normals=False, digits=3, header=None)).encode()


def glb(cubes: Cubes, overlap: float) -> bytes:
    """glTF's colours are linear, where ours are sRGB. With no normals, its faces are shaded flat.

    Its y runs up and its z towards the viewer, and ours run the other way. So the mesh's node makes a half turn about
    the x axis, and a viewer shows the pattern as pictures do.
    """
    from trimesh import Scene
    from trimesh.exchange.gltf import export_glb

    shares = cubes.colours / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    mesh = _mesh(cubes._replace(colours=np.rint(255 * linear).astype(np.uint8)), overlap)
    half_turn = np.diag([1.0, -1.0, -1.0, 1.0])
    half_turn[1:3, 3] = cubes.points.max(axis=0)[1:] + 1  # which keeps the least corner at the origin
    scene = Scene()
    scene.add_geometry(mesh, transform=half_turn)
    return bytes(export_glb(scene, include_normals=False, tree_postprocessor=_add_matt_material))


def _add_matt_material(document: dict[str, Any]) -> None:
    """glTF's default material is a metal, which looks dark where there is nothing for it to reflect."""
    document["materials"] = [{"name": "cells", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.8}}]
    for mesh in document["meshes"]:
        for primitive in mesh["primitives"]:
            primitive["material"] = 0


def _mesh(cubes: Cubes, overlap: float) -> "Trimesh":
    from trimesh import Trimesh

    vertices, states, triangles = surface(cubes.points, cubes.states, overlap)
    return Trimesh(vertices, triangles, vertex_colors=cubes.colours[states], process=False)
