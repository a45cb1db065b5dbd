"""Drawing one board or sheet: its cells, its chess labels, and the marks that explain the coming step."""

import math
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifeplus.base.box import Box, format_size
from lifeplus.base.errors import LifeError
from lifeplus.position import Arrangement, placed_in
from lifeplus.render.drawing import Bitmap, Drawing, Path, Rectangle, Symbol, Text, circle, polygon
from lifeplus.render.layout import Style
from lifeplus.render.palette import ink_on
from lifeplus.simulation.coming_step import ComingStep, Fate
from lifeplus.storage import States
from lifeplus.world import WorldChoice, squares

LEAST_CELL_WITH_LINES = 6
LEAST_CELL_WITH_TEXT = 12
HEXAGON_ROW = math.sqrt(3) / 2
"""The distance between rows of hexagons, in cells."""


class Marks(NamedTuple):
    """Each cell's count of neighbours and its `Fate`, indexed as its state is."""

    counts: NDArray[np.int64]
    fates: NDArray[np.uint8]

    @classmethod
    def of(cls, pattern: Arrangement, box: Box) -> "Marks":
        step = ComingStep(placed_in(pattern, WorldChoice()), box)
        if step.counts is None:
            raise LifeError(
                "the rule {} does not go by a count of live neighbours, so there is none to show", step.rule
            )
        return cls(step.counts, step.fates)

    def of_sheet(self, z: int) -> "Marks":
        return Marks(self.counts[z], self.fates[z])


def check_legible(box: Box, cell: float, style: Style) -> None:
    """Raise LifeError if the figure should have labels or counts, and they cannot be drawn."""
    if style.labels and not squares.covers(box):
        raise LifeError("chess labels reach 26 cells a side, and the picture shows {}", format_size(box.size))
    if (style.labels or style.explain) and cell < LEAST_CELL_WITH_TEXT:
        raise LifeError(
            "labels and counts need {} pixels a cell, which {} pixels do not give for {} cells; ask for more pixels",
            LEAST_CELL_WITH_TEXT,
            style.side,
            format_size(box.size),
        )


def square_board(states: States, cell: int, style: Style, marks: Marks | None = None, frame: int = 0) -> Drawing:
    """Draw square cells. `frame` is the width of the line round them, if it is to stand out from the grid."""
    (height, width), palette = states.shape, style.palette
    line = style.length(1) if cell >= style.length(LEAST_CELL_WITH_LINES) else 0
    board = Drawing(cell * width + line, cell * height + line)
    grounds = _grounds(states, cell, style)
    board.add(Bitmap(Image.fromarray(palette.states[grounds]), cell), complex(line // 2, line // 2))
    if line:
        board.add_all(Rectangle(line, board.height, palette.lines), range(0, board.width, cell))
        board.add_all(Rectangle(board.width, line, palette.lines), (cell * 1j * np.arange(height + 1)).tolist())
    if frame:
        board.add_all(Rectangle(frame, board.height, palette.inked(0.7)), (0, board.width - frame))
        board.add_all(Rectangle(board.width, frame, palette.inked(0.7)), (0, (board.height - frame) * 1j))
    if cell >= LEAST_CELL_WITH_TEXT:
        y, x = np.indices(states.shape)
        centres = np.asarray((x + 1j * y) * cell + (cell + line) * (0.5 + 0.5j))
        _add_contents(board, centres, states, cell, style, marks)
    return board


def hexagon_centres(shape: tuple[int, ...], cell: int) -> NDArray[np.complex128]:
    """Each row lies half a cell to the left of the one above. With an even `cell`, every centre is a whole pixel."""
    y, x = np.indices(shape)
    pitch = round(cell * HEXAGON_ROW)
    return np.asarray(1 + cell * (x + (shape[0] - y) / 2) + 1j * (pitch * y + math.ceil(2 * pitch / 3) + 1))


def hexagon_board(states: States, cell: int, style: Style, marks: Marks | None = None) -> Drawing:
    centres, palette = hexagon_centres(states.shape, cell), style.palette
    board = Drawing(int(centres[0, -1].real) + cell // 2 + 1, int(centres[-1, 0].imag + centres[0, 0].imag))
    third = round(cell * HEXAGON_ROW) / 3
    outline = [complex(x * cell / 2, y * third) for x, y in ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))]
    grounds = _grounds(states, cell, style)
    for state in np.unique(grounds).tolist():
        hexagon = Symbol([Path(outline, palette.colour(state), palette.lines, style.length(1))])
        board.add_all(hexagon, centres[grounds == state].tolist())
    _add_contents(board, centres, states, cell, style, marks)
    return board


def _has_chips(cell: int, style: Style) -> bool:
    return style.palette.has_chips and cell >= LEAST_CELL_WITH_TEXT


def _grounds(states: States, cell: int, style: Style) -> States:
    """Return the state whose colour fills each cell. A chip lies on an empty cell."""
    return np.zeros_like(states) if _has_chips(cell, style) else states


def _add_contents(
    board: Drawing, centres: NDArray[np.complex128], states: States, cell: int, style: Style, marks: Marks | None
) -> None:
    for colour in range(1, 5) if _has_chips(cell, style) else ():
        board.add_all(_chip(colour, cell, style), centres[states == colour].tolist())
    if marks is None:
        return
    for state in np.unique(states).tolist():
        ink = ink_on(style.palette.colour(state))
        for fate, paths in _signs(cell).items():
            sign = Symbol([Path(points, None, ink, cell / 18) for points in paths])
            board.add_all(sign, centres[(states == state) & (marks.fates == fate)].tolist())
        shown = (states == state) & ((marks.counts != 0) | (marks.fates != Fate.STAYS_DEAD))
        for count, centre in zip(map(str, marks.counts[shown].tolist()), centres[shown].tolist(), strict=True):
            board.add(Text(count, cell * min(0.46, 0.8 / len(count)), ink), centre)


def _chip(colour: int, cell: int, style: Style) -> Symbol:
    """Red and blue chips have shapes of their own, so that all four colours differ in black and white."""
    outline = {3: polygon(5, 0.47 * cell, -1 / 4), 4: polygon(4, 0.54 * cell, 1 / 8)}.get(colour) or circle(0.44 * cell)
    return Symbol([Path(outline, style.palette.colour(colour), style.palette.colour(2), cell / 28)])


def _signs(cell: int) -> dict[Fate, list[list[complex]]]:
    """A ring marks a birth, a diamond a reflected birth, and a cross a death. Each leaves room for the count.

    The ring is dashed, so that it is not taken for a white chip.
    """
    ring = circle(0.37 * cell)
    arms = [[0.27 * corner, 0.52 * corner] for corner in polygon(4, cell, 1 / 8)[:4]]
    return {
        Fate.BORN: [ring[k + 1 : k + 7] for k in range(0, 64, 8)],
        Fate.REFLECTED: [polygon(4, 0.45 * cell)],
        Fate.DIES: arms,
    }


def labelled(board: Drawing, shape: tuple[int, ...], cell: int, style: Style, hexagons: bool = False) -> Drawing:
    """Return the board with its ranks to the left and its files below. The same margin is left on the right."""
    y, x = np.indices(shape)
    centres = hexagon_centres(shape, cell) if hexagons else (x + 1j * y + 0.5 + 0.5j) * cell
    whole = Drawing(board.width + 2 * style.line, board.height + style.line)
    whole.add(board, style.line)
    for rank, centre in enumerate(centres[::-1, 0].tolist(), 1):
        whole.add(style.label(rank, "end"), centre - cell / 2 + 0.8 * style.line)
    for file, centre in zip(ascii_lowercase, centres[-1].tolist(), strict=False):
        whole.add(style.label(file), complex(centre.real + style.line, board.height + 0.45 * style.line))
    return whole
