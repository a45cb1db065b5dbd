"""The colours of cells, for pictures and the lab's page. People who are colour-blind can tell red from blue."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.ImageColor import getrgb

from lifeplus.position import Arrangement
from lifeplus.render.views import colours_of
from lifeplus.world.rules.rule import COLOUR_NAMES, Colour


class Theme(NamedTuple):
    field: str
    alive: str
    young: str
    """The colour of the first dying state. Later dying states shade from this to `old`."""
    old: str
    board: str
    """The background under a rule with colours. It is grey, so that both white and black chips show."""
    white: str
    black: str
    red: str
    blue: str

    def css(self) -> str:
        return " ".join(f"--{name}: {colour};" for name, colour in self._asdict().items())


LIGHT = Theme("#f4f2ec", "#143c46", "#d98a1c", "#c9bde0", "#a9a597", "#ffffff", "#15161a", "#d55e00", "#0062a8")
DARK = Theme("#10161e", "#5ee2b2", "#f6be54", "#583e8c", "#606772", "#fafaf7", "#16171b", "#f47030", "#54b8fa")
"""Saved pictures always use the dark theme."""


class Palette(NamedTuple):
    states: NDArray[np.uint8]
    """The colour of each state, indexed [state, channel]. State 0 is the background."""

    @classmethod
    def of(cls, pattern: Arrangement) -> "Palette":
        states, rule = np.zeros((256, 3), np.uint8), pattern.rule
        if rule and rule.palette:
            states[: rule.states] = rule.palette
        elif colours_of(pattern) > 1:
            states[:] = getrgb(DARK.white)
            states[:5] = [getrgb(getattr(DARK, name)) for name in ("board", *COLOUR_NAMES)]
        else:
            dying = np.linspace(getrgb(DARK.young), getrgb(DARK.old), rule.states - 2 if rule else 0)
            states[: 2 + len(dying)] = getrgb(DARK.field), getrgb(DARK.alive), *dying
        return cls(states)

    @property
    def background(self) -> Colour:
        return self.lightened(0)

    def lightened(self, share: float) -> Colour:
        """Return the background mixed with this share of white, for lines and text."""
        red, green, blue = (round(value + share * (255 - value)) for value in self.states[0].tolist())
        return red, green, blue
