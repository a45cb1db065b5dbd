"""What every model is made from: a pattern's cells as cubes, and their colours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import format_size
from lifeplus.base.errors import FormatError
from lifeplus.position import Arrangement
from lifeplus.storage import Points, States
from lifeplus.world.rules.rule import colours_from

# These are the colours of our pictures.
_ALIVE, _YOUNG, _OLD = colours_from("5ee2b2 f6be54 583e8c")
_CHIPS = colours_from("fafaf7 16171b f47030 54b8fa")


class Cubes(NamedTuple):
    points: Points
    """One row (x, y, z) for each cube. The least coordinate on each axis is 0. A 2D pattern is one sheet."""
    states: States
    colours: NDArray[np.uint8]
    """The red, green, blue and opacity of each state."""

    @classmethod
    def of(cls, pattern: Arrangement, longest_side: int, title: str) -> "Cubes":
        if not (bounds := pattern.bounds):
            raise FormatError("there are no cells to make a model of")
        if max(bounds.size) > longest_side:
            raise FormatError(
                "a model in {} is at most {:,} cells long, not {}", title, longest_side, format_size(bounds.size)
            )
        points, states = pattern.storage.listed()
        return cls(np.pad(points - bounds.min, ((0, 0), (0, 3 - pattern.dimensions))), states, _colours(pattern))


def _colours(pattern: Arrangement) -> NDArray[np.uint8]:
    colours, rule = np.full((256, 4), 255, np.uint8), pattern.rule
    top = rule.top_state if rule else max(pattern.populations)
    if rule and rule.palette:
        colours[: rule.states, :3] = rule.palette
    elif rule.colours > 1 if rule else 1 < top <= len(_CHIPS):
        colours[1 : 1 + len(_CHIPS), :3] = _CHIPS
    else:
        colours[1 : 1 + top, :3] = _ALIVE, *np.linspace(_YOUNG, _OLD, top - 1)
    return colours
