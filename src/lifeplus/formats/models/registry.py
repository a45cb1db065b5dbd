"""The formats of 3D models that can be written."""

from collections.abc import Callable
from typing import NamedTuple

from lifeplus.formats.models import magicavoxel, meshes
from lifeplus.formats.models.cubes import Cubes
from lifeplus.position import Arrangement


class ModelFormat(NamedTuple):
    title: str
    extensions: tuple[str, ...]
    write: Callable[[Cubes, float], bytes]
    is_mesh: bool = True
    """Only a mesh's cubes can overlap."""
    longest_side: int = meshes.LONGEST_SIDE

    def written(self, pattern: Arrangement, overlap: float) -> bytes:
        return self.write(Cubes.of(pattern, self.longest_side, self.title), overlap)


MODEL_FORMATS = (
    ModelFormat("STL", (".stl",), meshes.stl),
    ModelFormat("OBJ", (".obj",), meshes.obj),
    ModelFormat("glTF", (".glb",), meshes.glb),
    ModelFormat("MagicaVoxel", (".vox",), lambda cubes, _: magicavoxel.vox(cubes), False, magicavoxel.LONGEST_SIDE),
)
