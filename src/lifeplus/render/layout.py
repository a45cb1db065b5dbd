"""What the parts of one figure share, and how they are set out in rows."""

from collections.abc import Sequence
from typing import NamedTuple

from lifeplus.render.drawing import Drawing, Text
from lifeplus.render.palette import Palette

DEFAULT_SIDE = 640
Room = tuple[int, int]
"""The greatest width and height of a drawing."""


class Style(NamedTuple):
    palette: Palette
    side: int
    """The longer side of the whole figure, at most. Above the default, text, lines and cells grow with it."""
    labels: bool = False
    explain: bool = False

    def length(self, pixels: float) -> int:
        """Return the length that stands for so many pixels in a figure of the default size."""
        return round(pixels * max(1, self.side / DEFAULT_SIDE))

    @property
    def largest_cell(self) -> int:
        return self.length(40)

    @property
    def line(self) -> int:
        """The room that a line of labels takes."""
        return self.length(16)

    def label(self, words: object, anchor: str = "middle") -> Text:
        return Text(str(words), self.length(11), self.palette.inked(0.75), anchor)

    def title(self, words: object) -> Text:
        return Text(str(words), self.length(14), self.palette.inked(0.95))


def rows_of(count: int, cells: Sequence[float], room: Room, margin: int, enough: float) -> tuple[int, Room]:
    """Return how many parts go in a row, and the room for each. A part is `cells` wide and high, plus a `margin`.

    The rows are as few as will give a cell `enough` pixels. If none will, the cells are made as large as can be.
    """

    def share(across: int) -> Room:
        return max(room[0] // across - margin, 1), max(room[1] // -(-count // across) - margin, 1)

    def cell(across: int) -> float:
        return min(enough, *(pixels / side for pixels, side in zip(share(across), cells, strict=True)))

    across = max(sorted({-(-count // rows) for rows in range(1, count + 1)}, reverse=True), key=cell)
    return across, share(across)


def in_rows(parts: Sequence[Drawing], titles: Sequence[Text], across: int, gap: int) -> Drawing:
    """Set out drawings of one size, each under its title. A title takes `gap` pixels, and so does a gap."""
    width, height = parts[0].width + gap, parts[0].height + gap + gap // 2
    whole = Drawing(across * width, -(-len(parts) // across) * height)
    for k, (part, title) in enumerate(zip(parts, titles, strict=True)):
        corner = complex(k % across * width, k // across * height)
        whole.add(part, corner + complex(gap // 2, gap))
        whole.add(title, corner + complex(width / 2, gap / 2))
    return whole
