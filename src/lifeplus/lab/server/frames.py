"""What is in view, as one binary message.

A frame is the length of a header as four bytes, little-endian; the header, in JSON; and a picture, which the header
describes. A picture covers `size` blocks from `corner`, and a block is 2^`level` cells a side. It holds either

- `planes` bit planes, one after another, whose rows are `rowBytes` long with cell x in bit x % 8 of byte x // 8; or
- where `planes` is 0, a byte for each block, as `render.views.shades` gives it.

The corner of a 2D picture is counted in blocks, and that of a 3D picture in cells.
"""

import json
from typing import NamedTuple

from lifeplus.base.box import Box
from lifeplus.lab.server.status import Json, decimals
from lifeplus.position import Arrangement
from lifeplus.render import views
from lifeplus.storage import BitPlanes

MAX_BLOCKS = 4_000_000
MAX_CUBES_A_SIDE = 160
LEAST_STAGE = 16


class Window(NamedTuple):
    grid: Box
    level: int


def frame(pattern: Arrangement, window: Window | None, cube: Box | None, header: Json) -> bytes:
    picture, data = _picture_in_2d(pattern, window) if pattern.dimensions == 2 else _picture_in_3d(pattern, cube)
    text = json.dumps(header | {"picture": picture}).encode()
    return b"".join([len(text).to_bytes(4, "little"), text, data])


def _picture_in_2d(pattern: Arrangement, window: Window | None) -> tuple[Json | None, bytes]:
    grid = window and views.visible_grid(pattern, *window)
    if not window or not grid:
        return None, b""
    if not window.level:
        return _planes(BitPlanes.window(pattern.storage, grid), 0)
    picture: Json = {"corner": decimals(grid.min), "size": grid.size, "level": window.level, "planes": 0}
    return picture, views.shades(pattern, grid, window.level).tobytes()


def shown_volume(pattern: Arrangement, cube: Box | None) -> Box:
    """Return the part of the volume that is within the cube, or all of it if there is no cube."""
    shown = cube and pattern.space and pattern.space.spanned(cube).overlap(cube)
    return shown or views.stage(pattern, LEAST_STAGE)


def _picture_in_3d(pattern: Arrangement, cube: Box | None) -> tuple[Json, bytes]:
    box = shown_volume(pattern, cube)
    level = views.level_to_fit(box, MAX_CUBES_A_SIDE)
    return _planes(views.cubes(pattern, box, level), level)


def _planes(cells: BitPlanes, level: int) -> tuple[Json, bytes]:
    picture: Json = {"corner": decimals(cells.box.min), "size": cells.box.size, "level": level, "planes": cells.planes}
    return picture | {"rowBytes": 8 * cells.words.shape[-1]}, cells.words.tobytes()
