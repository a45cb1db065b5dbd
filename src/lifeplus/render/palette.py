"""The colours of cells, for pictures and the lab's page. People who are colour-blind can tell red from blue."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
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
THEMES = {"dark": DARK, "light": LIGHT._replace(field="#ffffff", board="#d6d3ca")}
"""The themes of saved pictures. The light one is for white paper."""

_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)
_LUMA = np.array([0.299, 0.587, 0.114])  # how much each channel adds to the grey that a printer makes of a colour


class Palette(NamedTuple):
    states: NDArray[np.uint8]
    """The colour of each state, indexed [state, channel]."""
    is_light: bool
    has_chips: bool
    """Whether the states are the colours of Life+."""

    @classmethod
    def of(cls, pattern: Arrangement, theme: str = "dark") -> "Palette":
        states, rule, colours = np.zeros((256, 3), np.uint8), pattern.rule, THEMES[theme]
        if rule and rule.palette:
            states[: rule.states] = _for_paper(rule.palette) if theme == "light" else rule.palette
        elif colours_of(pattern) > 1:
            states[:] = getrgb(colours.white)
            states[:5] = [getrgb(getattr(colours, name)) for name in ("board", *COLOUR_NAMES)]
        else:
            dying = np.linspace(getrgb(colours.young), getrgb(colours.old), rule.states - 2 if rule else 0)
            states[: 2 + len(dying)] = getrgb(colours.field), getrgb(colours.alive), *dying
        return cls(states, theme == "light", colours_of(pattern) > 1)

    def colour(self, state: int) -> Colour:
        return as_colour(self.states[state])

    @property
    def page(self) -> Colour:
        """The colour round the boards."""
        return _WHITE if self.is_light else self.colour(0)

    @property
    def lines(self) -> Colour:
        """The colour of the lines between cells."""
        return _mixed(self.colour(0), 0.28 if self.is_light else 0.1)

    def inked(self, share: float) -> Colour:
        """Return the page's colour mixed with this share of ink, for lines and text."""
        return _mixed(self.page, share)


def as_colour(channels: ArrayLike) -> Colour:
    red, green, blue = np.rint(channels).astype(int).tolist()
    return red, green, blue


def ink_on(colour: Colour) -> Colour:
    """Return black or white, whichever shows better on the colour."""
    return _BLACK if _LUMA @ colour > 127 else _WHITE


def _mixed(colour: Colour, share_of_ink: float) -> Colour:
    return as_colour(np.array(colour) * (1 - share_of_ink) + np.array(ink_on(colour)) * share_of_ink)


def _for_paper(palette: Sequence[Colour]) -> list[Colour]:
    """Adapt a rule's own colours to a white field. Each keeps its hue, and is as dark as it was bright."""
    if ink_on(palette[0]) == _BLACK:
        return [*palette]
    greys = (np.array(palette[1:]) @ _LUMA).tolist()
    shares = [abs(255 - 2 * grey) / max(grey, 255 - grey) for grey in greys]
    return [_WHITE, *map(_mixed, palette[1:], (min(share, 0.8) for share in shares))]
