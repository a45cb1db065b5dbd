"""Saving a picture, an animation, a plot or a page that plays, in the format that a file's name asks for."""

from dataclasses import dataclass
from numbers import Real
from pathlib import Path

from lifeplus.base.errors import LifeError, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.formats.files import PathLike, check_writable, replacing
from lifeplus.pattern import Pattern
from lifeplus.render import animation, pictures, player


@dataclass
class Rendering:
    """Making one refuses what is sure to fail, so that a long run is not wasted."""

    dimensions: int
    path: PathLike
    frames: int | None
    stride: int
    fps: float | None
    view: str | None
    pixels: int

    def __post_init__(self) -> None:
        check_writable(self.path)
        self._kind = Path(self.path).suffix.lower()
        if self._kind not in (".png", ".gif", ".html", ".htm"):
            shown = quoted(self.path, 200)
            raise LifeError(f"cannot tell the format of {shown}: its name should end in .png, .gif or .html")
        self._is_page = self._kind.startswith(".htm")
        if self.view == "plot" and self._kind != ".png":
            raise LifeError("a plot is saved as .png")
        self.frames = None if self.frames is None else whole_number(self.frames, "the number of frames", least=None)
        self.stride, self.pixels = whole_number(self.stride, "the step"), whole_number(self.pixels, "a picture's side")
        if self.view != "plot" and self._kind == ".png" and self.frames not in (None, 1):
            raise LifeError("--frames needs a .gif, or --view plot")
        if not isinstance(self.fps, Real | None):
            raise LifeError(f"the frames a second must be a number, not {quoted(self.fps)}")
        if self._is_page:
            if (self.frames, self.stride, self.pixels) != (None, 1, pictures.DEFAULT_SIDE):
                raise LifeError("a page plays for as long as you like, at any size: it takes no frames, step or pixels")
            self._showing = player.Showing(None if self.fps is None else float(self.fps), self.view)
            self._showing.check(self.dimensions)
            return
        animation.check_timing(self.frames, self.stride, self.fps)
        view = None if self.view in (None, "plot") else str(self.view)
        self._paint = pictures.painter(self.dimensions, view, self.pixels)

    def save(self, start: Pattern) -> None:
        if self._is_page:
            data = player.page(start, self._showing).encode()
        elif self.view == "plot":
            data = animation.plot(start, self.frames, self.stride, self.pixels)
        elif self._kind == ".gif":
            data = animation.gif(start, self._paint, self.frames, self.stride, self.fps)
        else:
            data = pictures.png(start, self.view, self.pixels)
        with replacing(self.path) as stream:
            stream.write(data)
