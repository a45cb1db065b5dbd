"""Where the cells of a box lie among the bits of an integer, and the masks that stepping needs."""

import math
from functools import lru_cache
from typing import NamedTuple

from lifeplus.base.box import Point
from lifeplus.world import Space


class BitLayout(NamedTuple):
    """The box has a layer of ghost cells beyond each side, and its rows are padded to whole bytes.

    `sides` is the padded size, and `strides[axis]` is the distance between neighbours' bits. `everywhere` is the mask
    of the padded box, and `inside` is the mask of the box itself.
    """

    sides: Point
    strides: Point
    everywhere: int
    inside: int
    rim: int
    """The mask of the outermost cells along unbounded axes. If one of them is occupied, the box must grow."""
    walls: dict[tuple[int, int], int]
    """For each axis and side, the mask of the layer to which that wall reflects births."""
    wraps: list[tuple[int, int, int]]
    """For each axis that wraps: the masks of its first and last layers, and the distance from each to its ghost."""


def padded(size: Point) -> Point:
    return -(-(size[0] + 2) // 8) * 8, *(side + 2 for side in size[1:])


@lru_cache(maxsize=256)
def layout_for(space: Space, size: Point) -> BitLayout:
    sides = padded(size)
    strides, volume = tuple(math.prod(sides[:axis]) for axis in range(len(sides))), math.prod(sides)

    def layers(axis: int, first: int, count: int = 1) -> int:
        """Return the mask of `count` layers of an axis. Layer 0 holds ghosts, and the box starts at layer 1."""
        cells, span = (1 << count * strides[axis]) - 1 << first * strides[axis], strides[axis] * sides[axis]
        while span < volume:
            cells, span = cells | cells << span, 2 * span
        return cells & everywhere

    inside = everywhere = (1 << volume) - 1
    rim = 0
    for axis, side in enumerate(size):
        inside &= layers(axis, 1, side)
        rim |= layers(axis, 1) | layers(axis, side) if axis in space.open_axes else 0
    walls = {
        (axis, sign): layers(axis, 1 + space.bounce_layer(axis, sign) - first)
        for axis, (first, _) in space.limits.items()
        for sign in (-1, 1)
    }
    wrapping = filter(space.wraps, space.limits)
    wraps = [(layers(axis, 1), layers(axis, size[axis]), size[axis] * strides[axis]) for axis in wrapping]
    return BitLayout(sides, strides, everywhere, inside, rim, walls, wraps)
