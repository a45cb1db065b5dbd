"""MagicaVoxel's `.vox`: a list of chunks. A chunk has a name, two lengths, its content and its children.

A model has at most 256 cells a side, so a larger pattern is several models, and a graph of nodes places them.
A cell's colour index is its state.
"""

import struct
from collections.abc import Iterator

import numpy as np

from lifeplus.formats.models.cubes import Cubes
from lifeplus.storage import Points, distinct

_REACH = 1000  # positions in MagicaVoxel's world run from -1000 to 999 along each axis
LONGEST_SIDE = 2 * _REACH
_VERSION, _MODEL_SIDE = 150, 256
_NO_ATTRIBUTES, _NONE = 0, -1


def vox(cubes: Cubes) -> bytes:
    children = b"".join(_chunks(cubes))
    return b"VOX " + _integers(_VERSION) + b"MAIN" + _integers(0, len(children)) + children


def _chunks(cubes: Cubes) -> Iterator[bytes]:
    extent = cubes.points.max(axis=0) + 1
    counts = -(-extent // _MODEL_SIDE)
    size = -(-extent // counts)  # the models are all of one size, since some readers assume so
    places, within = np.divmod(cubes.points, size)
    first, models = distinct(places)
    voxels = np.column_stack([within, cubes.states]).astype(np.uint8)[np.argsort(models, kind="stable")]
    for own in np.split(voxels, np.cumsum(np.bincount(models))[:-1]):
        yield _chunk(b"SIZE", _integers(*size))
        yield _chunk(b"XYZI", _integers(len(own)) + own.tobytes())
    if len(first) > 1:  # the scene stands on the middle of the ground, and sinks into it if it is too tall
        width, depth, height = counts * size
        yield from _graph(places[first] * size + size // 2 - (width // 2, depth // 2, max(height - _REACH, 0)))
    yield _chunk(b"RGBA", np.roll(cubes.colours, -1, axis=0).tobytes())  # the palette starts at index 1


def _graph(centres: Points) -> Iterator[bytes]:
    """Yield the scene's nodes. Node 0 places the group, which is node 1. Each model has a transform and a shape."""
    transforms = range(2, 2 + 2 * len(centres), 2)
    yield _chunk(b"nTRN", _integers(0, _NO_ATTRIBUTES, 1, _NONE, _NONE, 1, _NO_ATTRIBUTES))
    yield _chunk(b"nGRP", _integers(1, _NO_ATTRIBUTES, len(transforms), *transforms))
    for model, (node, centre) in enumerate(zip(transforms, centres.tolist(), strict=True)):
        frame = _integers(1) + _string("_t") + _string(" ".join(map(str, centre)))
        yield _chunk(b"nTRN", _integers(node, _NO_ATTRIBUTES, node + 1, _NONE, 0, 1) + frame)
        yield _chunk(b"nSHP", _integers(node + 1, _NO_ATTRIBUTES, 1, model, _NO_ATTRIBUTES))


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + _integers(len(content), 0) + content


def _integers(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def _string(text: str) -> bytes:
    return _integers(len(text)) + text.encode()
