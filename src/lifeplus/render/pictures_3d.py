"""Drawings of a volume's sheets: side by side, along the diagonal, or seen through in projections."""

from string import ascii_lowercase, ascii_uppercase

import numpy as np

from lifeplus.base.box import Box
from lifeplus.position import Arrangement
from lifeplus.render import views
from lifeplus.render.boards import LEAST_CELL_WITH_TEXT, Marks, check_legible, labelled, square_board
from lifeplus.render.cubes import cubes_drawing
from lifeplus.render.drawing import Drawing
from lifeplus.render.layout import Room, Style, in_rows, rows_of
from lifeplus.storage import States
from lifeplus.world import squares


def _sheets(pattern: Arrangement, box: Box, states: States, cell: int, style: Style) -> list[Drawing]:
    check_legible(box, cell if states.shape[::-1] == box.size else 0, style)
    marks = Marks.of(pattern, box) if style.explain else None
    frame = style.length(1) if cell * min(states.shape[1:]) > 8 else 0
    return [square_board(sheet, cell, style, marks and marks.of_sheet(z), frame) for z, sheet in enumerate(states)]


def sheets_drawing(pattern: Arrangement, box: Box, room: Room, style: Style) -> Drawing:
    level = views.level_to_fit(box, max(round((max(room) / 1.5) ** (2 / 3)), 1))
    states = views.cubes(pattern, box, level).to_array()
    (depth, height, width), line = states.shape, style.line
    enough = style.length(LEAST_CELL_WITH_TEXT) if depth <= 4 else style.largest_cell
    across, share = rows_of(depth, (width, height), room, 3 * line + style.length(1), enough)
    cell = max(1, min(style.largest_cell, share[0] // width, share[1] // height))
    sheets = _sheets(pattern, box, states, cell, style)
    if squares.covers(box) and not level and cell >= LEAST_CELL_WITH_TEXT:
        sheets = [labelled(sheet, (height, width), cell, style) for sheet in sheets]
    names = _sheet_names(box, level)[:depth]
    return in_rows(sheets, [*map(style.label, names)], across, line)


def _sheet_names(box: Box, level: int) -> list[str]:
    if squares.covers(box) and not level:
        return [*ascii_uppercase]
    return [str(z) for z in range(box.min[2], box.max[2] + 1, 1 << level)]


def diagonal_drawing(pattern: Arrangement, box: Box, room: Room, style: Style) -> Drawing:
    """Lay the sheets corner to corner, rising to the right, as the pieces of a cut chessboard lie."""
    line = style.line
    inner = max(room[0] - 2 * line, 1), max(room[1] - 2 * line, 1)
    level = views.level_to_fit(box, max(int(min(inner) ** 0.5), 1))
    states = views.cubes(pattern, box, level).to_array()
    depth, height, width = states.shape
    cell = max(1, min(style.largest_cell, inner[0] // (depth * width), inner[1] // (depth * height)))
    whole = Drawing(depth * width * cell + 2 * line, depth * height * cell + 2 * line)
    has_labels = squares.covers(box) and not level and cell >= LEAST_CELL_WITH_TEXT
    names = _sheet_names(box, level)
    for z, sheet in enumerate(_sheets(pattern, box, states, cell, style)):
        corner = complex(line + z * width * cell, line + (depth - 1 - z) * height * cell)
        whole.add(sheet, corner)
        if width * cell >= 2 * line:
            whole.add(style.label(names[z]), corner + complex(width * cell / 2, -line / 2))
        for x, file in enumerate(ascii_lowercase[: width * has_labels]):
            whole.add(style.label(file), corner + complex((x + 0.5) * cell, height * cell + line / 2))
        for y in range(height * has_labels):
            whole.add(style.label(height - y, "end"), corner + complex(-line / 5, (y + 0.5) * cell))
    return whole


def projections_drawing(pattern: Arrangement, box: Box, room: Room, style: Style) -> Drawing:
    half = max(min(room) // 2, 1)
    inner = max(half - 2 * style.line, 1)
    states = views.cubes(pattern, box, views.level_to_fit(box, inner)).to_array()
    whole = Drawing(2 * half, 2 * half)
    whole.add(cubes_drawing(pattern, box, (half, half), style), complex(half, half))
    looks = {"front": states, "side": states.transpose(2, 1, 0)[::-1], "top": states.transpose(1, 0, 2)[:, ::-1]}
    for place, (title, layers) in enumerate(looks.items()):
        first = np.take_along_axis(layers, (layers > 0).argmax(axis=0)[np.newaxis], 0)[0]
        view = square_board(first, inner // max(states.shape), style)
        top = complex(half * (place % 2) + half // 2, half * (place // 2) + (half + style.line - view.height) // 2)
        whole.add(view, top - view.width // 2)
        whole.add(style.label(title), top - 0.5j * style.line)
    return whole
