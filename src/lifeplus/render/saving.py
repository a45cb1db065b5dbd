"""Saving a picture, an animation, a plot or a page that plays, in the format that a file's name asks for."""

from dataclasses import dataclass
from numbers import Real

from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.formats.files import PathLike, as_path, check_writable, replacing
from lifeplus.formats.kinds import FileKind
from lifeplus.position import Position
from lifeplus.render import animation, pictures, player

_KINDS = {".png": FileKind.PICTURE, ".gif": FileKind.ANIMATION, ".html": FileKind.PAGE, ".htm": FileKind.PAGE}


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

    def __post_init__(self) -> None:
        if (suffix := as_path(self.path).suffix.lower()) not in _KINDS:
            shown = quoted(self.path, 200)
            raise LifeError("cannot tell the format of {}: its name should end in .png, .gif or .html", shown)
        self._kind = _KINDS[suffix]
        check_writable(self.path, self._kind)
        if self.view == "plot" and self._kind is not FileKind.PICTURE:
            raise LifeError("a plot is saved as .png")
        self.frames = (
            None if self.frames is None else whole_number(self.frames, Message("the number of frames"), least=None)
        )
        self.stride, self.pixels = (
            whole_number(self.stride, Message("the step")),
            whole_number(self.pixels, Message("a picture's side")),
        )
        if self.view != "plot" and self._kind is FileKind.PICTURE and self.frames not in (None, 1):
            raise LifeError("--frames needs a .gif, or --view plot")
        if not isinstance(self.fps, Real | None):
            raise LifeError("the frames a second must be a number, not {}", quoted(self.fps))
        if self._kind is FileKind.PAGE:
            if (self.frames, self.stride, self.pixels) != (None, 1, pictures.DEFAULT_SIDE):
                raise LifeError("a page plays for as long as you like, at any size: it takes no frames, step or pixels")
            self._options = player.PlayerOptions(None if self.fps is None else float(self.fps), self.view)
            self._options.check(self.dimensions)
            return
        animation.check_timing(self.frames, self.stride, self.fps)
        view = None if self.view in (None, "plot") else str(self.view)
        self._paint = pictures.painter(self.dimensions, view, self.pixels)

    def save(self, start: Position) -> None:
        if self._kind is FileKind.PAGE:
            data = player.page(start, self._options).encode()
        elif self.view == "plot":
            data = animation.plot(start, self.frames, self.stride, self.pixels)
        elif self._kind is FileKind.ANIMATION:
            data = animation.gif(start, self._paint, self.frames, self.stride, self.fps)
        else:
            data = pictures.png(start, self.view, self.pixels)
        with replacing(self.path, self._kind) as stream:
            stream.write(data)
