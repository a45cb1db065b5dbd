"""Pictures of a volume: lit cubes, sheets side by side, or four projections."""

import math
from itertools import combinations, product
from string import ascii_lowercase, ascii_uppercase

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lifeplus.base.box import Box
from lifeplus.position import Arrangement
from lifeplus.render import views
from lifeplus.render.palette import Palette
from lifeplus.render.pictures_2d import LARGEST_CELL, squares_picture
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
_LABEL = 16  # pixels


def _states_to_fit(pattern: Arrangement, box: Box, most: int) -> States:
    return views.cubes(pattern, box, views.level_to_fit(box, most)).to_array()


def cubes_picture(pattern: Arrangement, box: Box, side: int, still: bool = False) -> Image.Image:
    """Draw cubes in an outlined box that fills the picture. In a `still` of a large box, the cells alone fill it."""
    states, palette = _states_to_fit(pattern, box, max(side // 3, 1)), Palette.of(pattern)
    spaced = max(states.shape) <= squares.MAX_SIDE
    cells = np.argwhere(states if spaced else _exposed(states))[:, ::-1]
    cells = cells[np.argsort(cells @ _NEARNESS, kind="stable")]
    close_up = still and not spaced and len(cells) > 0
    outline = _extent(cells) if close_up else _CORNERS * states.shape[::-1] @ _AXES
    scale = min(0.94 * side / np.ptp(outline, axis=0).max(), side / 8 if close_up else side)
    origin = side / 2 - scale * (outline.min(axis=0) + outline.max(axis=0)) / 2
    picture = Image.new("RGB", (side, side), palette.background)
    for a, b in combinations(range(8), 2):
        if (a ^ b).bit_count() == 1 and not close_up:
            line = origin + scale * outline[[a, b]]
            ImageDraw.Draw(picture).line(line.ravel().tolist(), palette.lightened(0.25))
    nearest = _stamped(np.rint(origin + scale * cells @ _AXES).astype(int), _cube_sprite(scale, spaced), side)
    cell, face = np.divmod(nearest[nearest >= 0], len(_LIGHT))
    reach = _CORNERS * states.shape[::-1] @ _NEARNESS
    haze = np.round(12 * (cells[cell] @ _NEARNESS - reach.min()) / np.ptp(reach)) / 12
    colours = palette.states[states[tuple(cells[cell].T[::-1])]] * 0.85 + 38  # so that black has lit faces too
    light = _LIGHT[face] * (0.72 + 0.28 * haze if spaced else _relief(states, cells)[cell])
    pixels = np.array(picture)
    pixels[nearest >= 0] = colours * light[:, np.newaxis]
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


def _cube_sprite(scale: float, spaced: bool) -> NDArray[np.intp]:
    """Return a row (x, y, index into _LIGHT) for each pixel of the cube at the origin."""
    margin = math.ceil(2 * scale)
    sprite = Image.new("L", (2 * margin, 2 * margin), 255)
    for light, (axis, end) in enumerate(_FACES, 1):
        corners = _CORNERS[_CORNERS[:, axis] == end][[0, 1, 3, 2]]
        polygon = margin + scale * (0.14 + 0.72 * corners if spaced else corners) @ _AXES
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


def sheets_picture(pattern: Arrangement, box: Box, side: int) -> Image.Image:
    level = views.level_to_fit(box, max(round((side / 1.5) ** (2 / 3)), 1))
    states, palette = views.cubes(pattern, box, level).to_array(), Palette.of(pattern)
    depth, height, width = states.shape
    across = depth if depth <= 4 else math.ceil(math.sqrt(depth))
    down = -(-depth // across)
    cell = max(1, min(LARGEST_CELL, (side // across - 2 * _LABEL) // width, (side // down - 2 * _LABEL) // height))
    named = squares.covers(box) and not level and cell >= 12
    pitch = cell * width + _LABEL * (1 + named), cell * height + _LABEL * (1 + named) + 4
    picture = Image.new("RGB", (across * pitch[0] + _LABEL, down * pitch[1] + 8), palette.background)
    pen, ink = ImageDraw.Draw(picture), palette.lightened(0.75)
    for z, sheet in enumerate(states):
        left, top = z % across * pitch[0] + _LABEL * (1 + named), z // across * pitch[1] + _LABEL + 4
        picture.paste(squares_picture(sheet, cell, palette), (left, top))
        pen.rectangle((left - 1, top - 1, left + cell * width, top + cell * height), outline=palette.lightened(0.3))
        title = ascii_uppercase[z] if named else str(box.min[2] + (z << level))
        pen.text((left + cell * width / 2, top - 3), title, ink, anchor="md")
        for x in range(width * named):
            pen.text((left + cell * (x + 0.5), top + cell * height + 2), ascii_lowercase[x], ink, anchor="ma")
        for y in range(height * named):
            pen.text((left - 4, top + cell * (y + 0.5)), str(height - y), ink, anchor="rm")
    return picture


def projections_picture(pattern: Arrangement, box: Box, side: int) -> Image.Image:
    half, palette = side // 2, Palette.of(pattern)
    room = max(half - 2 * _LABEL, 1)
    states = _states_to_fit(pattern, box, room)
    picture = Image.new("RGB", (2 * half, 2 * half), palette.background)
    picture.paste(cubes_picture(pattern, box, half), (half, half))
    looks = {"front": states, "side": states.transpose(2, 1, 0)[::-1], "top": states.transpose(1, 0, 2)[:, ::-1]}
    for place, (title, layers) in enumerate(looks.items()):
        first = np.take_along_axis(layers, (layers > 0).argmax(axis=0)[np.newaxis], 0)[0]
        view = squares_picture(first, room // max(states.shape), palette)
        x, y = half * (place % 2) + half // 2, half * (place // 2) + (half + _LABEL) // 2
        picture.paste(view, (x - view.width // 2, y - view.height // 2))
        ImageDraw.Draw(picture).text((x, y - view.height // 2 - 3), title, palette.lightened(0.75), anchor="md")
    return picture
