"""A drawing is a list of shapes. It is made once, and can then become a bitmap or an SVG.

Lengths are in pixels, and y grows downwards. Each kind of shape has `paint` for a bitmap and `svg` for SVG.
"""

import io
import math
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import blake2b
from html import escape
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from lifeplus.base.errors import note
from lifeplus.world.rules.rule import Colour

MAX_VECTOR_SIDE = 256  # cells
_MOST_SMOOTHING = 4  # a symbol is painted up to this many times too large, and then reduced
_LARGEST_SMOOTHED = 2048  # pixels
_FONTS = "Helvetica, Arial, sans-serif"


def _css(colour: Sequence[int] | None) -> str:
    return f"#{bytes(colour).hex()}" if colour else "none"


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


class Path(NamedTuple):
    """Straight lines through points, each of which is x + yj. A path with a fill is closed."""

    points: Sequence[complex]
    fill: Colour | None = None
    stroke: Colour | None = None
    width: float = 1

    def svg(self) -> str:
        points = " ".join(f"{_number(point.real)},{_number(point.imag)}" for point in self.points)
        paint = f'fill="{_css(self.fill)}" stroke="{_css(self.stroke)}" stroke-width="{_number(self.width)}"'
        return f'<{"polygon" if self.fill else "polyline"} points="{points}" {paint}/>'


def polygon(sides: int, radius: float, turn: float = 0) -> list[complex]:
    """Return the corners of a regular polygon, and then the first again. `turn` is its angle, in whole turns."""
    return [radius * 1j ** (4 * (turn + k / sides)) for k in range(sides + 1)]


def circle(radius: float) -> list[complex]:
    return polygon(64, radius)


@dataclass(eq=False)
class Symbol:
    """Some paths that are painted or written once, however often a drawing uses them."""

    paths: Sequence[Path]

    @cached_property
    def _sprite(self) -> tuple[Image.Image, complex]:
        """A smooth picture of the paths, and the place of its top left corner."""
        points = [point for path in self.paths for point in path.points]
        margin = math.ceil(max(path.width for path in self.paths))
        xs, ys = [math.floor(point.real) for point in points], [math.floor(point.imag) for point in points]
        corner = complex(min(xs) - margin, min(ys) - margin)
        width, height = (max(along) - min(along) + 2 * margin + 1 for along in (xs, ys))
        times = max(1, min(_MOST_SMOOTHING, _LARGEST_SMOOTHED // max(width, height)))
        sprite = Image.new("RGBA", (times * width, times * height))
        pen = ImageDraw.Draw(sprite)
        for path in self.paths:
            places = [(at.real, at.imag) for at in ((point - corner) * times for point in path.points)]
            if path.fill:
                pen.polygon(places, path.fill)
            if path.stroke:
                pen.line(places + places[:2] * bool(path.fill), path.stroke, max(1, round(times * path.width)), "curve")
        return sprite.reduce(times), corner

    @cached_property
    def _name(self) -> str:
        """The name depends on the paths alone, so that two SVGs can be pasted into one page."""
        return "s" + blake2b("".join(map(Path.svg, self.paths)).encode(), digest_size=4).hexdigest()

    def paint(self, picture: Image.Image, at: complex) -> None:
        sprite, corner = self._sprite
        picture.paste(sprite, _pixel(at + corner), sprite)

    def definition(self) -> str:
        return f'<g id="{self._name}">{"".join(map(Path.svg, self.paths))}</g>'

    def svg(self, at: complex) -> str:
        return f'<use xlink:href="#{self._name}" {_place(at)}/>'


class Rectangle(NamedTuple):
    width: int
    height: int
    colour: Colour

    def paint(self, picture: Image.Image, at: complex) -> None:
        left, top = _pixel(at)
        picture.paste(self.colour, (left, top, left + self.width, top + self.height))

    def svg(self, at: complex) -> str:
        return f'<rect {_place(at)} width="{self.width}" height="{self.height}" fill="{_css(self.colour)}"/>'


class Text(NamedTuple):
    """One line of text. Its place is half way up its digits, and at its `anchor`: "start", "middle" or "end"."""

    words: str
    size: float
    colour: Colour
    anchor: str = "middle"

    @property
    def width(self) -> float:
        return float(_font(self.size).getlength(self.words))

    def _on_baseline(self, at: complex) -> complex:
        return at + 0.35j * self.size

    def paint(self, picture: Image.Image, at: complex) -> None:
        anchor = {"start": "ls", "middle": "ms", "end": "rs"}[self.anchor]
        ImageDraw.Draw(picture).text(_pixel(self._on_baseline(at)), self.words, self.colour, _font(self.size), anchor)

    def svg(self, at: complex) -> str:
        style = f'font-size="{_number(self.size)}" text-anchor="{self.anchor}" fill="{_css(self.colour)}"'
        return f"<text {_place(self._on_baseline(at))} {style}>{escape(self.words)}</text>"


class Bitmap(NamedTuple):
    """An RGB image in which each pixel stands for a square of `scale` pixels a side."""

    image: Image.Image
    scale: int = 1

    def paint(self, picture: Image.Image, at: complex) -> None:
        size = self.scale * self.image.width, self.scale * self.image.height
        picture.paste(self.image.resize(size, Image.Resampling.NEAREST), _pixel(at))

    @property
    def becomes_vectors(self) -> bool:
        return self.scale > 1 and max(self.image.size) <= MAX_VECTOR_SIDE

    def svg(self, at: complex) -> str:
        if self.becomes_vectors:
            content = "".join(f'<path fill="{colour}" d="{runs}"/>' for colour, runs in self._runs().items())
        else:
            size = f'width="{self.image.width}" height="{self.image.height}" image-rendering="pixelated"'
            content = f'<image {size} xlink:href="data:image/png;base64,{b64encode(png_bytes(self.image)).decode()}"/>'
        return f'<g transform="translate({_number(at.real)} {_number(at.imag)}) scale({self.scale})">{content}</g>'

    def _runs(self) -> dict[str, str]:
        """Return, for each colour, a path that covers its runs of pixels."""
        paths: dict[str, str] = {}
        for y in range(self.image.height):
            row, x = self.image.crop((0, y, self.image.width, y + 1)).tobytes(), 0
            for colour, run in groupby(_css(row[k : k + 3]) for k in range(0, len(row), 3)):
                length = len([*run])
                paths[colour] = paths.get(colour, "") + f"M{x} {y}h{length}v1h-{length}z"
                x += length
        return paths


Shape = Symbol | Rectangle | Text | Bitmap


@dataclass
class Drawing:
    width: int
    height: int
    shapes: list[tuple[Shape, complex]] = field(default_factory=list)
    """Each shape with its place, from the back to the front."""

    def add(self, shape: "Shape | Drawing", at: complex = 0) -> None:
        if isinstance(shape, Drawing):
            self.shapes += [(part, complex(*_pixel(at)) + place) for part, place in shape.shapes]
        else:
            self.shapes.append((shape, at))

    def add_all(self, shape: Shape, places: Iterable[complex]) -> None:
        self.shapes += [(shape, at) for at in places]

    def picture(self, page: Colour) -> Image.Image:
        picture = Image.new("RGB", (self.width, self.height), page)
        for shape, at in self.shapes:
            shape.paint(picture, at)
        return picture

    def svg(self, page: Colour) -> str:
        if any(isinstance(shape, Bitmap) and not shape.becomes_vectors for shape, _ in self.shapes):
            note("The cells are too many or too small to be drawn as shapes, so the SVG holds a bitmap of them.")
        symbols = dict.fromkeys(shape.definition() for shape in self._symbols())
        lines = [
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{self.width}" height="{self.height}" viewBox="0 0 {self.width} {self.height}" '
            f'font-family="{_FONTS}" stroke-linejoin="round">',
            *["<defs>", *symbols, "</defs>"],
            Rectangle(self.width, self.height, page).svg(0),
            *(shape.svg(at) for shape, at in self.shapes),
            "</svg>\n",
        ]
        return "\n".join(lines)

    def _symbols(self) -> Iterable[Symbol]:
        return dict.fromkeys(shape for shape, _ in self.shapes if isinstance(shape, Symbol))


def png_bytes(picture: Image.Image) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    return stream.getvalue()


@cache
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _pixel(at: complex) -> tuple[int, int]:
    return math.floor(at.real + 0.5), math.floor(at.imag + 0.5)


def _place(at: complex) -> str:
    return f'x="{_number(at.real)}" y="{_number(at.imag)}"'
