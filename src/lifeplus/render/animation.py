"""Pictures of a game as it goes on: an animation, or a plot of its population."""

import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise

from PIL import Image, ImageDraw, ImageFont

from lifeplus.base import memory
from lifeplus.base.box import Box
from lifeplus.base.budget import counting
from lifeplus.base.errors import LifeError, Message, note
from lifeplus.base.quantities import abridged
from lifeplus.position import Arrangement, Position, population_without_marks
from lifeplus.render.palette import Palette
from lifeplus.render.pictures import Painter, framing, png_bytes
from lifeplus.simulation import Outcome, Simulation

MAX_FRAMES = 10_000
USUAL_FRAMES = 120
USUAL_PLOTTED = 1000
_LONGEST_LOOP = 600
_LONGEST_DELAY = 65_535  # hundredths of a second
_WORK_TO_FIND_LOOP = 3
_SMOOTHING = 2  # a plot is drawn this many times too large, and then reduced


def check_timing(frames: int | None, stride: int, fps: float | None) -> None:
    """Raise LifeError if `gif` or `plot` cannot take these options. Call it before any stepping."""
    if (frames is not None and not 1 <= frames <= MAX_FRAMES) or stride < 1:
        raise LifeError("there can be from 1 to {:,} frames, each 1 generation or more after the last", MAX_FRAMES)
    if fps is not None and not 0.1 <= fps <= 50:
        raise LifeError("a GIF shows from 0.1 to 50 frames a second, not {:g}", fps)


def _generations(start: Position, count: int, stride: int) -> Iterator[Position]:
    simulation = Simulation(start)
    yield simulation.position
    for _ in range(count - 1):
        simulation.step(stride)
        yield simulation.position


def loop_of(start: Position) -> tuple[Position, Outcome] | None:
    """Return the first position that repeats, and how it repeats. Return None if that takes long to find."""
    simulation = Simulation(start)
    with counting():
        outcome = simulation.run(2 * _LONGEST_LOOP, _WORK_TO_FIND_LOOP, 4 * start.population + 10**6)
    if outcome.since is None or not outcome.period or outcome.period > _LONGEST_LOOP:
        return None
    return (simulation.position, outcome) if outcome.period > 1 or outcome.since == start.generation else None


def frames_of(start: Position, frames: int | None, stride: int) -> tuple[list[Position], Box]:
    """Return the positions to show and their box. If `frames` is None, return one period where there is one."""
    loop = None if frames is not None else loop_of(start)
    if loop is None:
        patterns = list(_generations(start, USUAL_FRAMES if frames is None else frames, stride))
        return (patterns if frames is not None else _until_repeat(patterns)), framing(patterns)
    first, (period, shift) = loop[0], (loop[1].period or 1, loop[1].shift)
    patterns = list(_generations(first, period // math.gcd(period, stride), stride))
    if shift:  # the view keeps up with a ship, so that the last frame leads into the first
        patterns = [
            pattern.shifted([-(k * stride * distance // period) for distance in shift])
            for k, pattern in enumerate(patterns)
        ]
    return patterns, framing(patterns)


def _until_repeat(patterns: list[Position]) -> list[Position]:
    """Return the positions up to the first one that no longer changes."""
    return next((patterns[: k + 1] for k in range(len(patterns) - 1) if patterns[k] == patterns[k + 1]), patterns)


def _pictures_and_delays(pictures: Sequence[Image.Image], fps: float) -> tuple[list[Image.Image], list[int]]:
    """Return each picture that differs from the one before, and the milliseconds for which it is shown.

    A GIF counts in hundredths of a second. Rounding the times at which frames start keeps the total time right.
    """
    changes = [k for k, picture in enumerate(pictures) if not k or picture != pictures[k - 1]]
    delays = [later - earlier for earlier, later in pairwise(round(100 * k / fps) for k in [*changes, len(pictures)])]
    if len(delays) > 1 and max(delays) > _LONGEST_DELAY:
        note("A GIF can hold a picture for 655 seconds at most, so the longest pause is cut to that.")
    return [pictures[k] for k in changes], [10 * min(delay, _LONGEST_DELAY) for delay in delays]


def gif(start: Position, paint: Painter, frames: int | None = None, stride: int = 1, fps: float | None = None) -> bytes:
    patterns, box = frames_of(start, frames, stride)
    fps = (4 if len(patterns) <= 16 or start.dimensions == 3 else 20) if fps is None else fps
    first = paint(patterns[0], box)
    memory.require(
        2 * first.width * first.height * len(patterns), Message("an animation of {:,} frames", len(patterns))
    )
    pictures = [paint(pattern, box).quantize(256, dither=Image.Dither.NONE) for pattern in patterns]
    stream, (shown, delays) = io.BytesIO(), _pictures_and_delays(pictures, fps)
    shown[0].save(stream, "GIF", save_all=True, append_images=shown[1:], duration=delays, loop=0)
    return stream.getvalue()


def plot(start: Position, frames: int | None, stride: int, width: int) -> bytes:
    """Return a PNG that plots the population at `frames` generations, with a line for each colour."""
    return plot_of(_generations(start, USUAL_PLOTTED + 1 if frames is None else frames, stride), width)


def plot_of(patterns: Iterable[Arrangement], width: int) -> bytes:
    rest = iter(patterns)
    start = next(rest)
    palette, generations = Palette.of(start), []
    colours = start.rule.colours if start.rule else 1
    lines: list[list[int]] = [[] for _ in range(colours)]
    for pattern in chain([start], rest):
        generations.append(pattern.generation)
        for state, line in enumerate(lines, 1):
            line.append(pattern.populations.get(state, 0) if colours > 1 else population_without_marks(pattern))
    size = _SMOOTHING * width, _SMOOTHING * width * 9 // 16
    picture = Image.new("RGB", size, palette.background)
    place = _axes(
        picture, palette, range(generations[0], max(generations[-1], generations[0] + 1)), max(map(max, lines))
    )
    for state, line in enumerate(lines, 1):
        colour = tuple(palette.states[state].tolist())
        ImageDraw.Draw(picture).line([*map(place, generations, line)], colour, 2 * _SMOOTHING - 1, "curve")
    return png_bytes(picture.reduce(_SMOOTHING))


def _axes(picture: Image.Image, palette: Palette, span: range, most: int) -> Callable[[int, int], tuple[float, float]]:
    """Draw the axes, and return a function that gives the pixel for a generation and a population."""
    pen, ink, font = ImageDraw.Draw(picture), palette.lightened(0.75), ImageFont.load_default(12 * _SMOOTHING)
    rise, run = _round_step(most), _round_step(span.stop - span.start)
    top = max(1, -(-most // rise)) * rise
    margin = 26 * _SMOOTHING
    left, bottom = margin / 2 + pen.textlength(abridged(top), font), picture.height - margin

    def place(generation: int, population: int) -> tuple[float, float]:
        across = (generation - span.start) / (span.stop - span.start)
        return left + across * (picture.width - margin - left), bottom - population / top * (bottom - margin)

    for population in range(0, top + 1, rise):
        pen.line([place(span.start, population), place(span.stop, population)], palette.lightened(0.14), _SMOOTHING)
        pen.text((left - margin / 4, place(span.start, population)[1]), abridged(population), ink, font, "rm")
    for generation in range(-(-span.start // run) * run, span.stop + 1, run):
        pen.text((place(generation, 0)[0], bottom + margin / 4), abridged(generation), ink, font, "ma")
    pen.text((left, margin / 2), "Population by generation", ink, font, "lm")
    return place


def _round_step(span: int) -> int:
    """Return 1, 2 or 5 times a power of ten, so that this step cuts the span into at most six parts."""
    power: int = 10 ** max(len(str(span)) - 2, 0)
    return next(factor * power for factor in (1, 2, 5, 10, 20) if 6 * factor * power >= span)
