"""The colours of pictures. The chips' red and blue stay apart for colour-blind eyes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.pattern import Pattern
from lifeplus.render.views import colours_of

Colour = tuple[int, int, int]

_NIGHT, _SLATE = (16, 22, 30), (96, 103, 114)
_ALIVE, _YOUNG, _OLD = (94, 226, 178), (246, 190, 84), (88, 62, 140)
_CHIPS = (250, 250, 247), (22, 23, 27), (244, 112, 48), (84, 184, 250)


class Palette(NamedTuple):
    states: NDArray[np.uint8]
    """[state, channel]. State 0 is the background."""

    @classmethod
    def of(cls, pattern: Pattern) -> "Palette":
        """White and black chips both need a background in between."""
        states = np.zeros((256, 3), np.uint8)
        if colours_of(pattern) > 1:
            states[:] = _CHIPS[0]
            states[:5] = _SLATE, *_CHIPS
        else:
            dying = pattern.rule.states - 2 if pattern.rule else 0
            states[: 2 + dying] = _NIGHT, _ALIVE, *np.linspace(_YOUNG, _OLD, dying)
        return cls(states)

    @property
    def background(self) -> Colour:
        return self.lightened(0)

    def lightened(self, share: float) -> Colour:
        """The background mixed with white, for lines and text."""
        red, green, blue = (round(value + share * (255 - value)) for value in self.states[0].tolist())
        return red, green, blue
