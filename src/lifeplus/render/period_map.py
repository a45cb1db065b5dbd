"""A map of an oscillator in which each cell is coloured by its period."""

from collections.abc import Collection, Mapping
from colorsys import hsv_to_rgb

import numpy as np
from PIL import Image

from lifeplus.base.box import hull
from lifeplus.position import Arrangement
from lifeplus.render.drawing import png_bytes
from lifeplus.world.rules.rule import Colour

_STATOR = 128, 128, 128
_SIDE = 512
_LEAST_SCALE_WITH_GAPS = 5


def period_colours(periods: Collection[int]) -> dict[int, Colour]:
    """Return a colour for each period. Period 1 is grey, the longest is orange, and the others get spaced hues."""
    changing = sorted((period for period in periods if period > 1), reverse=True)
    hues = {period: hsv_to_rgb(0.08 + k / len(changing), 0.75, 0.92) for k, period in enumerate(changing)}
    colours = {
        period: (int(255 * red), int(255 * green), int(255 * blue)) for period, (red, green, blue) in hues.items()
    }
    return {period: colours.get(period, _STATOR) for period in sorted(periods)}


def period_map(cells_by_period: Mapping[int, Arrangement]) -> bytes:
    """Return a PNG of 2D cells on a transparent background. Where cells share a pixel, the longest period shows."""
    box = hull(*(cells.bounds for cells in cells_by_period.values()))
    assert box
    per_pixel, scale = -(-max(box.size) // _SIDE), max(_SIDE // max(box.size), 1)
    pixels = np.zeros([*(-(-side // per_pixel) for side in box.size[::-1]), 4], np.uint8)
    for period, colour in period_colours(cells_by_period).items():
        x, y = ((cells_by_period[period].cells() - box.min) // per_pixel).T
        pixels[y, x] = *colour, 255
    pixels = pixels.repeat(scale, axis=0).repeat(scale, axis=1)
    for gap in range(scale // 12 + 1 if scale >= _LEAST_SCALE_WITH_GAPS else 0):
        pixels[gap::scale] = pixels[:, gap::scale] = 0
    return png_bytes(Image.fromarray(pixels))
