"""Drawing a volume as lit cubes.

In a small volume the cubes stand apart, and each is a symbol. In a large one they touch, and are shaded in a bitmap.
"""

import math
from itertools import combinations, product
from string import ascii_lowercase, ascii_uppercase

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lifeplus.base.box import Box
from lifeplus.position import Arrangement
from lifeplus.render import views
from lifeplus.render.boards import check_legible
from lifeplus.render.drawing import Bitmap, Drawing, Path, Symbol
from lifeplus.render.layout import Room, Style
from lifeplus.render.palette import Palette, as_colour
from lifeplus.storage import States
from lifeplus.world import squares

# The move on the picture for one step along x, y and z. The viewer is in front of sheet A, above it and to its right.
_AXES = np.array([(0.79, 0.29), (0, 0.88), (0.62, -0.37)])
_NEARNESS = np.array([0.54, -0.47, -0.7])
_FACES = (0, 1), (1, 0), (2, 0)  # the three visible faces, as (axis, end)
_LIGHT = np.array([0.5, 0.62, 1.0, 0.82])  # the brightness of a cube's edges, then of each visible face
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_TO_THE_LAMP = np.array(list(product((-3, -2, -1, 0), (-4, -3, -2, -1), (-3, -2, -1, 0))))
_PIXELS_AT_A_TIME = 1 << 22
_EDGES = [[a, b] for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1]
_HAZES = 12  # a GIF's palette has room for only a few shades


def cubes_drawing(pattern: Arrangement, box: Box, room: Room, style: Style, close_up: bool = False) -> Drawing:
    """Draw cubes in an outlined box that fills the room. In a `close_up` of a large box, the cells alone fill it."""
    side = min(room)
    states = views.cubes(pattern, box, views.level_to_fit(box, max(side // 3, 1))).to_array()
    spaced = max(states.shape) <= squares.MAX_SIDE
    cells = np.argwhere(states if spaced else _exposed(states))[:, ::-1]
    cells = cells[np.argsort(cells @ _NEARNESS, kind="stable")]
    close_up = close_up and not spaced and len(cells) > 0
    outline = _extent(cells) if close_up else _CORNERS * states.shape[::-1] @ _AXES
    inner = max(0.94 * side - 2 * style.line * style.labels, 1)
    scale = min(inner / np.ptp(outline, axis=0).max(), side / 8 if close_up else side)
    check_legible(box, scale, style)
    origin = side / 2 - scale * (outline.min(axis=0) + outline.max(axis=0)) / 2
    edges = [] if close_up else origin + scale * outline[_EDGES]
    places, ink = origin + scale * cells @ _AXES, style.palette.inked(0.4 if style.palette.is_light else 0.25)
    drawing = Drawing(side, side)
    if not spaced:
        picture = Image.new("RGB", (side, side), style.palette.page)
        for edge in edges:
            ImageDraw.Draw(picture).line(edge.ravel().tolist(), ink)
        drawing.add(Bitmap(_with_cubes(picture, states, cells, places, scale, style.palette)))
        return drawing
    for edge in edges:
        drawing.add(Symbol([Path(_as_points(edge), None, ink, style.length(1))]))
    reach = _CORNERS * states.shape[::-1] @ _NEARNESS
    hazes = np.round(_HAZES * (cells @ _NEARNESS - reach.min()) / np.ptp(reach)) / _HAZES
    kinds = [*zip(states[tuple(cells.T[::-1])].tolist(), hazes.tolist(), strict=True)]
    lit = _lit(style.palette)
    symbols = {(state, haze): _cube(lit[state] * (0.72 + 0.28 * haze), scale, style) for state, haze in set(kinds)}
    drawing.shapes += zip(map(symbols.__getitem__, kinds), _as_points(places), strict=True)
    if style.labels:
        _add_labels(drawing, box, complex(*origin), scale, style)
    return drawing


def _as_points(places: NDArray[np.float64]) -> list[complex]:
    return [complex(x, y) for x, y in places.tolist()]


def _lit(palette: Palette) -> NDArray[np.float64]:
    """Return each state's colour in full light. It is paler than in 2D, so that the faces of a black cube differ."""
    white = 0.5 if palette.is_light and not palette.has_chips else 0.2 if palette.is_light else 0.15
    return np.asarray(palette.states * (1 - white) + 255 * white)


def _faces() -> list[NDArray[np.intp]]:
    return [_CORNERS[_CORNERS[:, axis] == end][[0, 1, 3, 2]] for axis, end in _FACES]


def _cube(colour: NDArray[np.float64], scale: float, style: Style) -> Symbol:
    edge = as_colour(colour * _LIGHT[0] / (2 if style.palette.is_light else 1)) if scale > 8 else None
    paths = [
        Path(_as_points(scale * (0.14 + 0.72 * face) @ _AXES), as_colour(colour * light), edge, style.length(1))
        for face, light in zip(_faces(), _LIGHT[1:], strict=True)
    ]
    return Symbol(paths)


def _add_labels(drawing: Drawing, box: Box, origin: complex, scale: float, style: Style) -> None:
    """Write the files and ranks along the front of the box, and the sheets along the bottom of its right side."""
    (width, height, depth), (across, down, back), away = box.size, _as_points(scale * _AXES), 0.6 * style.line
    for x, file in enumerate(ascii_lowercase[:width]):
        drawing.add(style.label(file), origin + (x + 0.5) * across + height * down + away * (-0.3 + 1j))
    for y in range(height):
        drawing.add(style.label(height - y), origin + (y + 0.5) * down - away)
    for z, sheet in enumerate(ascii_uppercase[:depth]):
        place = origin + width * across + height * down + (z + 0.5) * back
        drawing.add(style.label(sheet), place + away * (0.5 + 1j))


def _with_cubes(
    picture: Image.Image,
    states: States,
    cells: NDArray[np.intp],
    places: NDArray[np.float64],
    scale: float,
    palette: Palette,
) -> Image.Image:
    """Return the picture with a cube at each place. `cells` and `places` go from the back to the front."""
    nearest = _stamped(np.rint(places).astype(int), _cube_sprite(scale), picture.width)
    cell, face = np.divmod(nearest[nearest >= 0], len(_LIGHT))
    light = _LIGHT[face] * _relief(states, cells)[cell]
    pixels = np.array(picture)
    pixels[nearest >= 0] = _lit(palette)[states[tuple(cells[cell].T[::-1])]] * light[:, np.newaxis]
    return Image.fromarray(pixels)


def _extent(cells: NDArray[np.intp]) -> NDArray[np.float64]:
    """Return two opposite corners of the rectangle that the cells' cubes cover, at a scale of 1."""
    places, cube = cells @ _AXES, _CORNERS @ _AXES
    return np.array([places.min(axis=0) + cube.min(axis=0), places.max(axis=0) + cube.max(axis=0)])


def _relief(states: States, cells: NDArray[np.intp]) -> NDArray[np.float64]:
    """Return each cell's brightness, less the shadows of cells nearer the lamp. Tiny cubes need this to show shape."""
    margin = int(np.abs(_TO_THE_LAMP).max())
    full, at = np.pad(states > 0, margin), cells + margin
    shadows = np.sum([full[tuple((at + step).T[::-1])] for step in _TO_THE_LAMP], axis=0)
    darkness = np.minimum(shadows / max(np.percentile(shadows, 95), 4), 1) if len(cells) else shadows
    return np.asarray(1 - 0.6 * np.round(8 * darkness) / 8)  # a GIF's palette has room for only a few shades


def _exposed(states: States) -> NDArray[np.bool_]:
    """Return which cells have a visible face that no neighbour covers."""
    full = np.pad(states > 0, 1)
    return np.asarray(full[1:-1, 1:-1, 1:-1] & ~(full[:-2, 1:-1, 1:-1] & full[1:-1, :-2, 1:-1] & full[1:-1, 1:-1, 2:]))


def _cube_sprite(scale: float) -> NDArray[np.intp]:
    """Return a row (x, y, index into _LIGHT) for each pixel of the cube at the origin."""
    margin = math.ceil(2 * scale)
    sprite = Image.new("L", (2 * margin, 2 * margin), 255)
    for light, face in enumerate(_faces(), 1):
        polygon = margin + scale * face @ _AXES
        ImageDraw.Draw(sprite).polygon(polygon.ravel().tolist(), light, 0 if scale > 8 else light)
    lights = np.array(sprite)
    y, x = np.nonzero(lights < 255)
    return np.stack([x - margin, y - margin, lights[y, x]], axis=1)


def _stamped(places: NDArray[np.intp], sprite: NDArray[np.intp], side: int) -> NDArray[np.intp]:
    """Stamp the sprite at each place in turn, and return what shows at each pixel.

    A pixel holds `place * len(_LIGHT) + light`, where both are indices, or -1 if no sprite covers it.
    """
    nearest = np.full(side * side, -1)
    starts, offsets = places @ (1, side), sprite[:, :2] @ (1, side)
    for part in np.array_split(np.arange(len(places)), len(places) * len(sprite) // _PIXELS_AT_A_TIME + 1):
        pixels = np.clip(starts[part, np.newaxis] + offsets, 0, len(nearest) - 1)
        np.maximum.at(nearest, pixels.ravel(), (part[:, np.newaxis] * len(_LIGHT) + sprite[:, 2]).ravel())
    return nearest.reshape(side, side)
