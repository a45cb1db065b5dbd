"""Still pictures of any pattern."""

import io
from collections.abc import Callable, Collection, Sequence

from PIL import Image

from lifeplus.base.box import Box, hull
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.position import Arrangement
from lifeplus.render.pictures_2d import picture_2d
from lifeplus.render.pictures_3d import cubes_picture, projections_picture, sheets_picture

DEFAULT_SIDE = 640
NOTEBOOK_SIDE = 400
MAX_SIDE = 8192
_LEAST_SIDE = 64
_VIEWS_3D = {"cubes": cubes_picture, "sheets": sheets_picture, "projections": projections_picture}
_SMALL_BOARD = 64  # cells a side

Painter = Callable[[Arrangement, Box], Image.Image]


def check_view(view: str | None, views_3d: Collection[str], dimensions: int) -> None:
    """Raise LifeError if a view is given that is not in `views_3d`, or if one is given for a 2D pattern."""
    if view is not None and view not in views_3d:
        raise LifeError("the view must be one of {}, not {}", ", ".join(views_3d), quoted(view))
    if view is not None and dimensions == 2:
        raise LifeError("the view '{}' is for volumes, and the pattern is 2D", view)


def painter(dimensions: int, view: str | None = None, side: int = DEFAULT_SIDE) -> Painter:
    """Return a function that draws the cells in a box. Its pictures are at most about `side` pixels wide and high."""
    if not _LEAST_SIDE <= whole_number(side, Message("a picture's side")) <= MAX_SIDE:
        raise LifeError("a picture's side must be from {} to {} pixels, not {}", _LEAST_SIDE, MAX_SIDE, side)
    check_view(view, _VIEWS_3D, dimensions)
    paint = picture_2d if dimensions == 2 else _VIEWS_3D[view or "cubes"]
    return lambda pattern, box: paint(pattern, box, side)


def framing(patterns: Sequence[Arrangement]) -> Box:
    """Return a box that shows some generations of one game. It is the board, unless that is much larger than they."""
    bounds, space = hull(*(pattern.bounds for pattern in patterns)), patterns[0].space
    board = space.board if space else None
    if board and (not bounds or max(board.size) <= max(_SMALL_BOARD, 1.25 * max(bounds.size))):
        return board
    bounds = bounds or Box.centred([6] * patterns[0].dimensions)
    around = bounds.grown(1 + max(bounds.size) // 24)
    return (space.spanned(around).overlap(around) if space else None) or around


def png(pattern: Arrangement, view: str | None = None, side: int = DEFAULT_SIDE) -> bytes:
    paint, box = painter(pattern.dimensions, view, side), framing([pattern])
    as_cubes = pattern.dimensions == 3 and view in (None, "cubes")
    return png_bytes(cubes_picture(pattern, box, side, still=True) if as_cubes else paint(pattern, box))


def png_bytes(picture: Image.Image) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    return stream.getvalue()
