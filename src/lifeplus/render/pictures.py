"""Figures of any pattern: choosing the view, the part to show and the style."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from PIL import Image

from lifeplus.base.box import Box, hull
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.base.quantities import abridged, whole_number
from lifeplus.position import Arrangement
from lifeplus.render.cubes import cubes_drawing
from lifeplus.render.drawing import Drawing, png_bytes
from lifeplus.render.layout import DEFAULT_SIDE, Style, in_rows, rows_of
from lifeplus.render.palette import THEMES, Palette
from lifeplus.render.pictures_2d import drawing_2d
from lifeplus.render.pictures_3d import diagonal_drawing, projections_drawing, sheets_drawing

NOTEBOOK_SIDE = 400
MAX_SIDE = 8192
_LEAST_SIDE = 64
_VIEWS_3D = {
    "cubes": cubes_drawing,
    "sheets": sheets_drawing,
    "diagonal": diagonal_drawing,
    "projections": projections_drawing,
}
_SMALL_BOARD = 64  # cells a side


def check_view(view: str | None, views_3d: Collection[str], dimensions: int) -> None:
    """Raise LifeError if a view is given that is not in `views_3d`, or if one is given for a 2D pattern."""
    if view is not None and view not in views_3d:
        raise LifeError("the view must be one of {}, not {}", ", ".join(views_3d), quoted(view))
    if view is not None and dimensions == 2:
        raise LifeError("the view '{}' is for volumes, and the pattern is 2D", view)


@dataclass
class Figure:
    """How to draw the generations of one game. `view` is a view of a volume, and `side` is in pixels."""

    dimensions: int
    view: str | None = None
    side: int = DEFAULT_SIDE
    theme: str = "dark"
    labels: bool = False
    explain: bool = False

    def __post_init__(self) -> None:
        if not _LEAST_SIDE <= whole_number(self.side, Message("a picture's side")) <= MAX_SIDE:
            raise LifeError("a picture's side must be from {} to {} pixels, not {}", _LEAST_SIDE, MAX_SIDE, self.side)
        if self.theme not in [*THEMES]:
            raise LifeError("the theme must be dark or light, not {}", quoted(self.theme))
        check_view(self.view, _VIEWS_3D, self.dimensions)
        if self.dimensions == 3 and self.view is None:
            self.view = "sheets" if self.explain else "cubes"
        if self.explain and self.view in ("cubes", "projections"):
            raise LifeError("the view '{}' hides cells, so it cannot show counts; use sheets or diagonal", self.view)
        if self.labels and self.view == "projections":
            raise LifeError("the view 'projections' has no chess labels")

    def style(self, pattern: Arrangement) -> Style:
        return Style(Palette.of(pattern, self.theme), self.side, self.labels, self.explain)

    def framing(self, patterns: Sequence[Arrangement]) -> Box:
        """Return the box that shows some generations. It is the board, unless that is much larger than they are."""
        bounds, space, rule = hull(*(pattern.bounds for pattern in patterns)), patterns[0].space, patterns[0].rule
        board = space.board if space else None
        if board and (not bounds or max(board.size) <= max(_SMALL_BOARD, 1.25 * max(bounds.size))):
            return board
        bounds = bounds or Box.centred([6] * self.dimensions)
        around = bounds.grown(max(1 + max(bounds.size) // 24, rule.reach if rule and self.explain else 0))
        return (space.spanned(around).overlap(around) if space else None) or around

    def still(self, pattern: Arrangement) -> Drawing:
        box, room, style = self.framing([pattern]), (self.side, self.side), self.style(pattern)
        if self.view == "cubes":
            return cubes_drawing(pattern, box, room, style, close_up=True)
        return self._drawing(pattern, box, room, style)

    def frame(self, pattern: Arrangement, box: Box) -> Image.Image:
        style = self.style(pattern)
        return self._drawing(pattern, box, (self.side, self.side), style).picture(style.palette.page)

    def strip(self, patterns: Sequence[Arrangement]) -> Drawing:
        """Draw generations side by side under their numbers. They go on in further rows if one row is too tight."""
        box, style = self.framing(patterns), self.style(patterns[0])
        (width, height, *depth), gap = box.size, style.length(22)
        cells = {
            "sheets": ((width + 2) * sum(depth), height + 2),
            "diagonal": (width * sum(depth), height * sum(depth)),
            "projections": (3 * max(box.size),) * 2,
            "cubes": (max(box.size),) * 2,
            None: (width + height * patterns[0].grid.skew, height),
        }[self.view]
        enough = style.length(24 if self.explain else 18 if self.labels or depth else 6)
        across, room = rows_of(len(patterns), cells, (self.side, self.side), gap + gap // 2, enough)
        parts = [self._drawing(pattern, box, room, style) for pattern in patterns]
        return in_rows(parts, [style.title(abridged(pattern.generation)) for pattern in patterns], across, gap)

    def _drawing(self, pattern: Arrangement, box: Box, room: tuple[int, int], style: Style) -> Drawing:
        return (_VIEWS_3D[self.view] if self.view else drawing_2d)(pattern, box, room, style)


def png(pattern: Arrangement, view: str | None = None, side: int = DEFAULT_SIDE) -> bytes:
    return png_bytes(Figure(pattern.dimensions, view, side).still(pattern).picture(Palette.of(pattern).page))
