"""A drawing of a 2D pattern, at any scale."""

import numpy as np
from PIL import Image

from lifeplus.base.box import Box
from lifeplus.position import Arrangement
from lifeplus.render import boards, views
from lifeplus.render.drawing import Bitmap, Drawing
from lifeplus.render.layout import Room, Style
from lifeplus.render.palette import Palette
from lifeplus.storage import BitPlanes, States, density
from lifeplus.world import HEXAGONS

_LEAST_HEXAGON_AS_SYMBOL = 10  # pixels
_MOST_HEXAGONS_AS_SYMBOLS = 10_000


def drawing_2d(pattern: Arrangement, box: Box, room: Room, style: Style) -> Drawing:
    """Draw the cells in `box` as large as the room allows."""
    width, height = box.size
    margin = style.line * style.labels
    across, down = max(room[0] - 2 * margin, 1), max(room[1] - margin, 1)
    if level := (max((width - 1) // across, (height - 1) // down)).bit_length():
        boards.check_legible(box, 0, style)
        return _as_drawing(_shaded_picture(pattern, density.grid_over(box, level), level, style.palette))
    hexagons = pattern.grid == HEXAGONS
    scale = min(across / (width + height * pattern.grid.skew), down / (height + 0.2 * hexagons), style.largest_cell)
    cell = int(scale) // 2 * 2 if hexagons else int(scale)
    boards.check_legible(box, cell, style)
    states = BitPlanes.window(pattern.storage, box).to_array()
    marks = boards.Marks.of(pattern, box) if style.explain else None
    if not hexagons:
        has_walls = pattern.space is not None and pattern.space.has_walls and pattern.space.board == box
        board = boards.square_board(states, cell, style, marks, style.length(2) if has_walls and cell > 8 else 0)
    elif marks or (cell >= _LEAST_HEXAGON_AS_SYMBOL and box.volume <= _MOST_HEXAGONS_AS_SYMBOLS):
        board = boards.hexagon_board(states, cell, style, marks)
    else:
        board = _as_drawing(_small_hexagons(states, scale, style.palette))
    return boards.labelled(board, states.shape, cell, style, hexagons) if style.labels else board


def _as_drawing(picture: Image.Image) -> Drawing:
    return Drawing(*picture.size, [(Bitmap(picture), 0)])


def _small_hexagons(states: States, cell: float, palette: Palette) -> Image.Image:
    """Draw each row half a cell to the left of the one above. A pixel takes the colour of the nearest cell."""
    height, width = states.shape
    pitch = boards.HEXAGON_ROW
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
    if cell >= boards.LEAST_CELL_WITH_LINES:
        cells = row * (width + height + 4) + column
        pixels[(cells != np.roll(cells, 1, 0)) | (cells != np.roll(cells, 1, 1))] = palette.lines
    return Image.fromarray(pixels)


def _shaded_picture(pattern: Arrangement, grid: Box, level: int, palette: Palette) -> Image.Image:
    """Draw one pixel for each block of cells, whose colour is stronger where the block has more cells."""
    colour, shade = np.divmod(np.arange(256), views.SHADES)
    background = palette.states[0].astype(float)
    table = background + (palette.states[colour + 1] - background) * (shade / (views.SHADES - 1))[:, np.newaxis]
    table = palette.states if pattern.rule and pattern.rule.palette else table
    picture = Image.new("RGB", (grid.size[0], grid.size[1]), palette.colour(0))
    if part := views.visible_grid(pattern, grid, level):
        pixels = table.astype(np.uint8)[views.shades(pattern, part, level)]
        picture.paste(Image.fromarray(pixels), (part.min[0] - grid.min[0], part.min[1] - grid.min[1]))
    return picture
