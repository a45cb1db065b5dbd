"""A picture of a 2D pattern."""

import numpy as np
from PIL import Image

from lifeplus.base.box import Box
from lifeplus.position import Arrangement
from lifeplus.render import views
from lifeplus.render.palette import Palette
from lifeplus.storage import BitPlanes, States, density
from lifeplus.world import HEXAGONS

LARGEST_CELL = 40
_LEAST_CELL_WITH_LINES = 6


def picture_2d(pattern: Arrangement, box: Box, side: int) -> Image.Image:
    """Return a picture of the cells in `box`, at most `side` pixels wide and high."""
    palette = Palette.of(pattern)
    if level := views.level_to_fit(box, side):
        return _shaded_picture(pattern, density.grid_over(box, level), level, palette)
    states = BitPlanes.window(pattern.storage, box).to_array()
    if pattern.grid == HEXAGONS:
        return _hexagons_picture(
            states, min(side / max(box.size[0] + box.size[1] / 2, box.size[1]), LARGEST_CELL), palette
        )
    return squares_picture(states, min(side // max(box.size), LARGEST_CELL), palette)


def squares_picture(states: States, cell: int, palette: Palette) -> Image.Image:
    pixels = palette.states[states].repeat(cell, axis=0).repeat(cell, axis=1)
    if cell >= _LEAST_CELL_WITH_LINES:
        pixels = np.pad(pixels, ((0, 1), (0, 1), (0, 0)))
        pixels[::cell] = pixels[:, ::cell] = palette.lightened(0.1)
    return Image.fromarray(pixels)


def _hexagons_picture(states: States, cell: float, palette: Palette) -> Image.Image:
    """Draw each row half a cell to the left of the one above. A pixel takes the colour of the nearest cell."""
    height, width = states.shape
    pitch = np.sqrt(3) / 2
    down, across = np.ogrid[
        : max(1, int(cell * pitch * (height + 0.4))), : max(1, int(cell * (width + height / 2 - 0.5)))
    ]
    y = (down / cell / pitch - 0.7) + np.zeros_like(across)
    rows = np.floor(y).astype(int) + np.arange(2).reshape(2, 1, 1)
    x = across / cell - height / 2 + rows / 2
    columns = np.rint(x).astype(int)
    distances = (x - columns) ** 2 + (pitch * (y - rows)) ** 2
    row, column = (np.where(distances[0] < distances[1], *pair) for pair in (rows, columns))
    nearest = np.pad(states, 1)[np.clip(row + 1, 0, height + 1), np.clip(column + 1, 0, width + 1)]
    pixels = palette.states[nearest]
    if cell >= _LEAST_CELL_WITH_LINES:
        cells = row * (width + height + 4) + column
        pixels[(cells != np.roll(cells, 1, 0)) | (cells != np.roll(cells, 1, 1))] = palette.lightened(0.1)
    return Image.fromarray(pixels)


def _shaded_picture(pattern: Arrangement, grid: Box, level: int, palette: Palette) -> Image.Image:
    """Draw one pixel for each block of cells, which is brighter where the block has more cells."""
    colour, shade = np.divmod(np.arange(256), views.SHADES)
    background = palette.states[0].astype(float)
    table = background + (palette.states[colour + 1] - background) * (shade / (views.SHADES - 1))[:, np.newaxis]
    table = palette.states if pattern.rule and pattern.rule.palette else table
    picture = Image.new("RGB", (grid.size[0], grid.size[1]), palette.background)
    if part := views.visible_grid(pattern, grid, level):
        pixels = table.astype(np.uint8)[views.shades(pattern, part, level)]
        picture.paste(Image.fromarray(pixels), (part.min[0] - grid.min[0], part.min[1] - grid.min[1]))
    return picture
