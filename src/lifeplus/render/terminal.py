"""A pattern as coloured text: a 2D board, or a small volume's sheets side by side."""

from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase

import numpy as np
from rich.text import Text

from lifeplus.base.box import Box, format_size, hull
from lifeplus.base.errors import LifeError
from lifeplus.position import Position
from lifeplus.storage import States
from lifeplus.world import squares
from lifeplus.world.rules.rule import Meaning

# Shapes differ as well as colours, so that the picture reads without colour. Black would not show on a dark screen.
_CHIPS = {1: ("●", "bright_white"), 2: ("○", "bright_yellow"), 3: ("▲", "bright_red"), 4: ("■", "bright_blue")}
_ONLY_CHIP = ("●", "bright_green")
_SPECIAL_CHIPS = {
    Meaning.DYING: ("∘", "green"),
    Meaning.LIVE_MARK: ("●", "bright_white"),
    Meaning.DEAD_MARK: ("+", "blue"),
    Meaning.BOUNDARY: ("▒", "bright_black"),
}
_TABLE_COLOURS = "bright_yellow", "bright_red", "bright_blue", "bright_magenta", "bright_cyan"
_EMPTY = ("·", "dim")
_GAP = 3
_IN_ASCII = str.maketrans("●○▲■∘·▀▄█▒", 'Ox^#o.",#%')
_MOST_OF_OPEN_SPACE = 9  # cells a side


class Screen:
    """A terminal's view of a game. The view holds still until the pattern leaves it, and is then centred again."""

    def __init__(self, columns: int, lines: int) -> None:
        self.columns, self.lines = max(columns, 8), max(lines, 4)
        self._window: Box | None = None

    def check(self, pattern: Position) -> None:
        board = pattern.space.board
        if pattern.dimensions == 3 and board and not squares.covers(board):
            raise LifeError("a {} volume is too large to watch: the limit is 26 cells a side", format_size(board.size))

    def picture(self, pattern: Position) -> Text:
        board = pattern.space.board
        chips = _chips_for(pattern)
        if pattern.dimensions == 3:
            return self._sheets(
                pattern.to_array(board or _middle_of(pattern, [_MOST_OF_OPEN_SPACE] * 3)), chips, lettered=True
            )
        if board and squares.covers(board) and board.size[1] < self.lines and 2 * board.size[0] + 3 <= self.columns:
            return self._sheets(pattern.to_array(board)[np.newaxis], chips, lettered=False)
        return _half_blocks(pattern.to_array(self._window_on(pattern, board)), chips)

    def whole_picture(self, pattern: Position) -> Text | None:
        """Return a picture with a sign for each cell, or None if the pattern is too large for that.

        A small board is shown whole. Otherwise the view widens as the pattern moves, while it fits the screen.
        """
        board, around = pattern.space.board, pattern.bounds and pattern.bounds.grown(pattern.dimensions == 2)
        around = around and around.overlap(pattern.space.spanned(around))
        for box in filter(None, [board if squares.covers(board) else None, hull(self._window, around), around]):
            picture = self._signs(pattern, box) if max(box.size) <= max(self.columns, self.lines) else None
            rows = picture.plain.splitlines() if picture else []
            if 0 < len(rows) <= self.lines and max(map(len, rows)) <= self.columns:
                self._window = box
                return picture
        return None

    def largest_picture(self, pattern: Position) -> tuple[Text, bool]:
        """Return a picture of as much of the pattern as fits, and whether that is all of it."""
        if (whole := self.whole_picture(pattern)) or not pattern.bounds:
            return whole or Text(), True
        if pattern.dimensions == 3:
            box = _middle_of(pattern, [_MOST_OF_OPEN_SPACE] * 3)
            return self._sheets(pattern.to_array(box), _chips_for(pattern), True), box == pattern.bounds
        box = _middle_of(pattern, (self.columns, 2 * self.lines))
        return _half_blocks(pattern.to_array(box), _chips_for(pattern)), box == pattern.bounds

    def _signs(self, pattern: Position, box: Box) -> Text | None:
        chips = _chips_for(pattern)
        if pattern.dimensions == 3:
            return self._sheets(pattern.to_array(box), chips, lettered=True) if squares.covers(box) else None
        if box == pattern.space.board and squares.covers(box) and not pattern.grid.skew:
            return self._sheets(pattern.to_array(box)[np.newaxis], chips, lettered=False)
        rows, slant = pattern.to_array(box).tolist(), round(2 * pattern.grid.skew)
        return Text("\n").join(Text(" " * slant * (len(rows) - 1 - y)) + _row(row, chips) for y, row in enumerate(rows))

    def _window_on(self, pattern: Position, board: Box | None) -> Box:
        size = self.columns, 2 * self.lines
        if board:
            size = min(size[0], board.size[0]), min(size[1], board.size[1])
        bounds = pattern.bounds or self._window or Box.centred(size)
        could_fit = all(side <= room for side, room in zip(bounds.size, size, strict=True))
        if self._window is None or (could_fit and not self._window.holds(bounds)):
            corner = _centred_corner(bounds, size)
            if board:
                corner = [
                    max(low, min(at, high + 1 - side)) for at, low, high, side in zip(corner, *board, size, strict=True)
                ]
            self._window = Box.at(corner, size)
        return self._window

    def _sheets(self, states: States, chips: dict[int, tuple[str, str]], lettered: bool) -> Text:
        depth, height, width = states.shape
        margin = len(str(height))
        across = max(1, (self.columns + _GAP) // (margin + 2 * width + _GAP))
        lines: list[Text] = []
        for first in range(0, depth, across):
            blocks = [
                _sheet(states[z], chips, ascii_uppercase[z] if lettered else None)
                for z in range(first, min(first + across, depth))
            ]
            lines += [Text()] * bool(first) + [Text(" " * _GAP).join(parts) for parts in zip(*blocks, strict=True)]
        return Text("\n").join(lines)


def in_ascii(picture: Text) -> Text:
    """Return the picture in ASCII, for an encoding in which all chips would turn into question marks."""
    return Text(picture.plain.translate(_IN_ASCII), spans=picture.spans)


def _middle_of(pattern: Position, most: Sequence[int]) -> Box:
    """Return the pattern's bounds, or their middle if they are larger than `most`."""
    bounds = pattern.bounds or Box.centred([1] * pattern.dimensions)
    size = [*map(min, bounds.size, most)]
    return Box.at(_centred_corner(bounds, size), size)


def _centred_corner(box: Box, size: Sequence[int]) -> list[int]:
    return [(low + high + 1 - side) // 2 for low, high, side in zip(*box, size, strict=True)]


def _chips_for(pattern: Position) -> dict[int, tuple[str, str]]:
    if pattern.rule.colours > 1:
        return _CHIPS
    return {state: _chip(state, meaning) for state, meaning in enumerate(pattern.rule.meanings) if state}


def _chip(state: int, meaning: Meaning) -> tuple[str, str]:
    """A state that only a rule table understands is shown by its number, in base 36."""
    if meaning is Meaning.LIVE:
        return _ONLY_CHIP
    return _SPECIAL_CHIPS.get(meaning) or (np.base_repr(state, 36)[-1], _TABLE_COLOURS[state % len(_TABLE_COLOURS)])


def _row(states: Sequence[int], chips: dict[int, tuple[str, str]]) -> Text:
    return Text(" ").join(Text.assemble(chips.get(state, _EMPTY)) for state in states)


def _sheet(states: States, chips: dict[int, tuple[str, str]], letter: str | None) -> list[Text]:
    height, width = states.shape
    margin = len(str(height))
    lines = [Text(f"{'':{margin}} {letter:^{2 * width - 1}}", "bold")] if letter else []
    for y, row in enumerate(states.tolist()):
        lines.append(Text.assemble((f"{height - y:{margin}} ", "dim"), _row(row, chips)))
    return [*lines, Text(f"{'':{margin}} {' '.join(ascii_lowercase[:width])}", "dim")]


def _half_blocks(states: States, chips: dict[int, tuple[str, str]]) -> Text:
    """Draw two rows of cells in each line of text, so that the cells look square."""
    rows = np.pad(states, ((0, len(states) % 2), (0, 0))).tolist()
    lines = []
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        line = Text()
        for top, bottom in zip(upper, lower, strict=True):
            if top and bottom and chips[top] != chips[bottom]:
                line.append("▀", f"{chips[top][1]} on {chips[bottom][1]}")
            else:
                line.append(" ▀▄█"[bool(top) + 2 * bool(bottom)], chips[top or bottom][1] if top or bottom else None)
        lines.append(line)
    return Text("\n").join(lines)
