"""Saving a picture, an animation, a plot or a page that plays, in the format that a file's name asks for."""

from dataclasses import dataclass
from numbers import Real

from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.formats.files import PathLike, as_path, check_writable, replacing
from lifeplus.formats.kinds import FileKind
from lifeplus.position import Position
from lifeplus.render import animation, player, plots
from lifeplus.render.drawing import Drawing, png_bytes
from lifeplus.render.layout import DEFAULT_SIDE
from lifeplus.render.pictures import Figure

_KINDS = {
    ".png": FileKind.PICTURE,
    ".svg": FileKind.SVG,
    ".gif": FileKind.ANIMATION,
    ".html": FileKind.PAGE,
    ".htm": FileKind.PAGE,
}
_USUAL_STRIP, _LONGEST_STRIP = 5, 100  # frames


@dataclass
class Rendering:
    """A request to save a file. The options are checked when it is made, so that a long run is not wasted."""

    dimensions: int
    path: PathLike
    frames: int | None
    stride: int
    fps: float | None
    view: str | None
    pixels: int
    theme: str | None = None
    labels: bool = False
    explain: bool = False

    def __post_init__(self) -> None:
        if (suffix := as_path(self.path).suffix.lower()) not in _KINDS:
            shown = quoted(self.path, 200)
            raise LifeError("cannot tell the format of {}: its name should end in .png, .svg, .gif or .html", shown)
        self._kind = _KINDS[suffix]
        check_writable(self.path, self._kind)
        if self.frames is not None:
            self.frames = whole_number(self.frames, Message("the number of frames"), least=None)
        self.stride = whole_number(self.stride, Message("the step"))
        self.pixels = whole_number(self.pixels, Message("a picture's side"))
        if not isinstance(self.fps, Real | None):
            raise LifeError("the frames a second must be a number, not {}", quoted(self.fps))
        self._is_strip = str(self.view).partition(":")[0] == "strip"
        if (self._is_strip or self.view == "plot") and self._kind in (FileKind.ANIMATION, FileKind.PAGE):
            raise LifeError("a plot or a strip is saved as .png or .svg")
        if self._kind is FileKind.PAGE:
            self._options = self._player_options()
        else:
            self._figure = self._checked_figure()

    def _player_options(self) -> player.PlayerOptions:
        if (self.frames, self.stride, self.pixels) != (None, 1, DEFAULT_SIDE):
            raise LifeError("a page plays for as long as you like, at any size: it takes no frames, step or pixels")
        if self.theme or self.labels or self.explain:
            raise LifeError("a theme, labels and counts are for pictures, and a page takes none of them")
        options = player.PlayerOptions(None if self.fps is None else float(self.fps), self.view)
        options.check(self.dimensions)
        return options

    def _checked_figure(self) -> Figure:
        view = None if self.view is None else str(self.view)
        if self._is_strip:
            view = str(view).partition(":")[2] or None
            if self.frames is not None and not 1 <= self.frames <= _LONGEST_STRIP:
                raise LifeError("a strip has from 1 to {} frames", _LONGEST_STRIP)
        elif view == "plot":
            view = None
            if self.labels or self.explain:
                raise LifeError("a plot shows no cells, so it has no labels or counts")
        elif self._kind is not FileKind.ANIMATION and self.frames not in (None, 1):
            raise LifeError("--frames needs a .gif, --view strip or --view plot")
        animation.check_timing(self.frames, self.stride, self.fps)
        return Figure(self.dimensions, view, self.pixels, self.theme or "dark", bool(self.labels), bool(self.explain))

    def save(self, start: Position) -> None:
        if self._kind is FileKind.PAGE:
            data = player.page(start, self._options).encode()
        elif self._kind is FileKind.ANIMATION:
            data = animation.gif(start, self._figure, self.frames, self.stride, self.fps)
        else:
            drawing, page = self._drawing(start), self._figure.style(start).palette.page
            data = drawing.svg(page).encode() if self._kind is FileKind.SVG else png_bytes(drawing.picture(page))
        with replacing(self.path, self._kind) as stream:
            stream.write(data)

    def _drawing(self, start: Position) -> Drawing:
        if self.view == "plot":
            patterns = animation.generations_from(start, self.frames or plots.USUAL_PLOTTED + 1, self.stride)
            return plots.plot(patterns, self._figure.style(start))
        if self._is_strip:
            return self._figure.strip([*animation.generations_from(start, self.frames or _USUAL_STRIP, self.stride)])
        return self._figure.still(start)
