"""An animation of a game."""

import io
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image

from lifeplus.base import memory
from lifeplus.base.budget import counting
from lifeplus.base.errors import LifeError, Message, note
from lifeplus.position import Position
from lifeplus.render.pictures import Figure
from lifeplus.simulation import Outcome, Simulation

MAX_FRAMES = 10_000
USUAL_FRAMES = 120
_LONGEST_LOOP = 600
_LONGEST_DELAY = 65_535  # hundredths of a second
_WORK_TO_FIND_LOOP = 3


def check_timing(frames: int | None, stride: int, fps: float | None) -> None:
    """Raise LifeError if these options cannot be met. Call it before any stepping."""
    if (frames is not None and not 1 <= frames <= MAX_FRAMES) or stride < 1:
        raise LifeError("there can be from 1 to {:,} frames, each 1 generation or more after the last", MAX_FRAMES)
    if fps is not None and not 0.1 <= fps <= 50:
        raise LifeError("a GIF shows from 0.1 to 50 frames a second, not {:g}", fps)


def generations_from(start: Position, count: int, stride: int) -> Iterator[Position]:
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


def _frames_of(start: Position, frames: int | None, stride: int, follows_ships: bool) -> list[Position]:
    """Return the positions to show. If `frames` is None, return one period where there is one."""
    loop = None if frames is not None else loop_of(start)
    if loop is None:
        patterns = list(generations_from(start, USUAL_FRAMES if frames is None else frames, stride))
        return patterns if frames is not None else _until_repeat(patterns)
    first, (period, shift) = loop[0], (loop[1].period or 1, loop[1].shift)
    patterns = list(generations_from(first, period // math.gcd(period, stride), stride))
    if shift and follows_ships:  # the view keeps up with the ship, so that the last frame leads into the first
        patterns = [
            pattern.shifted([-(k * stride * distance // period) for distance in shift])
            for k, pattern in enumerate(patterns)
        ]
    return patterns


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


def gif(start: Position, figure: Figure, frames: int | None = None, stride: int = 1, fps: float | None = None) -> bytes:
    patterns = _frames_of(start, frames, stride, follows_ships=not (figure.labels or figure.explain))
    box = figure.framing(patterns)
    fps = (4 if len(patterns) <= 16 or start.dimensions == 3 else 20) if fps is None else fps
    first = figure.frame(patterns[0], box)
    memory.require(
        2 * first.width * first.height * len(patterns), Message("an animation of {:,} frames", len(patterns))
    )
    pictures = [figure.frame(pattern, box).quantize(256, dither=Image.Dither.NONE) for pattern in patterns]
    stream, (shown, delays) = io.BytesIO(), _pictures_and_delays(pictures, fps)
    shown[0].save(stream, "GIF", save_all=True, append_images=shown[1:], duration=delays, loop=0)
    return stream.getvalue()
