"""A plot of a game's population."""

from collections.abc import Callable, Iterable
from itertools import chain

from lifeplus.base.quantities import abridged
from lifeplus.position import Arrangement, population_without_marks
from lifeplus.render.drawing import Drawing, Path, Rectangle, Symbol, circle, png_bytes, polygon
from lifeplus.render.layout import Style
from lifeplus.render.palette import Palette
from lifeplus.world.rules.rule import COLOUR_NAMES

USUAL_PLOTTED = 1000
_MARKERS = circle(4), polygon(4, 5, 1 / 8), polygon(3, 5.5, -1 / 4), polygon(4, 5.5)
_MARKERS_ON_A_LINE = 8


def plot(patterns: Iterable[Arrangement], style: Style) -> Drawing:
    """Plot the population of some generations, with a line for each colour."""
    rest = iter(patterns)
    start = next(rest)
    colours, generations = start.rule.colours if start.rule else 1, []
    lines: list[list[int]] = [[] for _ in range(colours)]
    for pattern in chain([start], rest):
        generations.append(pattern.generation)
        for state, line in enumerate(lines, 1):
            line.append(pattern.populations.get(state, 0) if colours > 1 else population_without_marks(pattern))
    drawing = Drawing(style.side, style.side * 9 // 16)
    span = range(generations[0], max(generations[-1], generations[0] + 1))
    place = _axes(drawing, style, span, max(map(max, lines)))
    paths, width = [], 1.5 * style.length(1)
    curves = [[*map(place, generations, line)] for line in lines]
    for state, points in enumerate(curves, 1):
        if style.palette.is_light and style.palette.has_chips and state == 1:  # a white line needs an outline
            paths.append(Path(points, None, style.palette.colour(2), 2 * width))
        paths.append(Path(points, None, style.palette.colour(state), width))
    drawing.add(Symbol(paths))
    if colours > 1:
        _add_markers(drawing, style, curves)
    return drawing


def _add_markers(drawing: Drawing, style: Style, curves: list[list[complex]]) -> None:
    """Give each colour's line a shape of its own, and add a key, so that the plot can be read in greyscale.

    The lines take turns to have a marker, since they often lie on one another.
    """
    count = _MARKERS_ON_A_LINE * len(curves)
    for index, points in enumerate(curves):
        corners = [style.length(10) / 10 * corner for corner in _MARKERS[index]]
        marker = Symbol([Path(corners, style.palette.colour(index + 1), style.palette.inked(1), style.length(1))])
        drawing.add_all(marker, [points[len(points) * turn // count] for turn in range(index, count, len(curves))])
        key = complex(drawing.width - style.length(20 + 64 * (len(curves) - index)), style.length(13))
        drawing.add(marker, key)
        drawing.add(style.label(COLOUR_NAMES[index], "start"), key + style.length(10))


def plot_png(start: Arrangement, patterns: Iterable[Arrangement], width: int) -> bytes:
    """Return a PNG of the plot, in the dark theme's colours for the game that begins at `start`."""
    palette = Palette.of(start)
    return png_bytes(plot(patterns, Style(palette, width)).picture(palette.page))


def _axes(drawing: Drawing, style: Style, span: range, most: int) -> Callable[[int, int], complex]:
    """Draw the axes, and return a function that gives the place of a generation and a population."""
    rise, run = _round_step(most), _round_step(span.stop - span.start)
    top, margin = max(1, -(-most // rise)) * rise, style.length(26)
    left, bottom = round(margin / 2 + style.label(abridged(top)).width), drawing.height - margin
    right = max(margin, round(style.label(abridged(span.stop)).width / 2 + margin / 4))
    width = max(drawing.width - right - left, 1)

    def place(generation: int, population: int) -> complex:
        across = (generation - span.start) / (span.stop - span.start)
        return complex(left + across * width, bottom - population / top * (bottom - margin))

    for population in range(0, top + 1, rise):
        drawing.add(Rectangle(width, style.length(1), style.palette.inked(0.14)), place(span.start, population))
        drawing.add(style.label(abridged(population), "end"), place(span.start, population) - margin / 4)
    for generation in range(-(-span.start // run) * run, span.stop + 1, run):
        drawing.add(style.label(abridged(generation)), place(generation, 0) + 0.5j * margin)
    drawing.add(style.label("Population by generation", "start"), complex(left, margin / 2))
    return place


def _round_step(span: int) -> int:
    """Return 1, 2 or 5 times a power of ten, so that this step cuts the span into at most six parts."""
    power: int = 10 ** max(len(str(span)) - 2, 0)
    return next(factor * power for factor in (1, 2, 5, 10, 20) if 6 * factor * power >= span)
