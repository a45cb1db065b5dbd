"""`lifeplus render`."""

from pathlib import Path

from lifeplus.base.errors import LifeError, cause_of, quoted
from lifeplus.cli.exits import EXHAUSTED, failed
from lifeplus.cli.progress import progress_shown
from lifeplus.formats.files import check_writable, replacing
from lifeplus.pattern import Pattern
from lifeplus.render import animation, pictures
from lifeplus.universe import Universe


def render(
    start: Pattern,
    output: str,
    generations: int,
    frames: int | None,
    stride: int,
    fps: float | None,
    view: str | None,
    pixels: int,
) -> int:
    """Returns the exit status."""
    kind = Path(output).suffix.lower()
    if kind not in (".png", ".gif"):
        raise LifeError(f"cannot tell the format of {quoted(output, 200)}: its name should end in .png or .gif")
    if view == "plot" and kind != ".png":
        raise LifeError("a plot is saved as .png")
    if view != "plot" and kind == ".png" and frames not in (None, 1):
        raise LifeError("--frames needs a .gif, or --view plot")
    animation.check_timing(frames, stride, fps)
    paint = pictures.painter(start.dimensions, None if view == "plot" else view, pixels)
    check_writable(output)
    universe = Universe(start)
    try:
        with progress_shown(lambda: universe.progress, generations):
            universe.step(generations)
        if view == "plot":
            data = animation.plot(universe.pattern, frames, stride, pixels)
        elif kind == ".gif":
            data = animation.gif(universe.pattern, paint, frames, stride, fps)
        else:
            data = pictures.png(universe.pattern, view, pixels)
    except MemoryError as error:
        return failed(cause_of(error), EXHAUSTED)
    with replacing(output) as stream:
        stream.write(data)
    return 0
