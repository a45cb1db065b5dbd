"""The player in HTML: alone on a page, among the words of a report, or as a notebook's output."""

import zlib
from base64 import b64encode
from functools import cache
from hashlib import sha256

from markupsafe import Markup

from lifeplus import web
from lifeplus.base.errors import LifeError
from lifeplus.position import Arrangement, Position, placed_in
from lifeplus.render import pictures
from lifeplus.render.describing import Json
from lifeplus.render.palette import DARK, LIGHT
from lifeplus.render.player.contents import MOST_CELLS, PlayerOptions, check_playable, pattern_data
from lifeplus.render.player.worlds import world_data
from lifeplus.world import World, WorldChoice

MOST_CELLS_IN_A_NOTEBOOK = 500_000
"""This is low because a notebook keeps every output, and saves them all again and again."""
MOST_CELLS_IN_A_REPORT = 50_000
_DEFAULT_OPTIONS = PlayerOptions()


@cache
def script() -> Markup:
    return web.player_script(f'.player {{ {LIGHT.css()} }} .player[data-theme="dark"] {{ {DARK.css()} }}')


def _playable_position(pattern: Arrangement, most_cells: int) -> Position:
    """Return the pattern placed in its world. Raise LifeError if the player cannot hold it."""
    placed = placed_in(pattern, WorldChoice())
    check_playable(placed, most_cells)
    return placed


def contents_of(pattern: Arrangement, options: PlayerOptions = _DEFAULT_OPTIONS, most_cells: int = MOST_CELLS) -> Json:
    """Return what the `element` macro puts in a player's attributes. Raise LifeError if it cannot be played."""
    placed = _playable_position(pattern, most_cells)
    options.check(placed.dimensions)
    return {"world": world_data(placed.world), "pattern": pattern_data(placed, options)}


def page(pattern: Arrangement, options: PlayerOptions = _DEFAULT_OPTIONS) -> str:
    """Return a whole page, which asks for no other file."""
    contents = contents_of(pattern, options)
    return str(web.rendered("player/page.html", title=pattern.name or "lifeplus", contents=contents, script=script()))


class Players:
    """The players of a report. Put what `playable` returns anywhere in the report, and `ending` after them all."""

    def __init__(self) -> None:
        self._worlds: dict[World, tuple[str, Json]] = {}

    def playable(self, pattern: Arrangement, still: str = "") -> Markup:
        """Return a button that shows `still`, and opens a player over the page.

        For a pattern that the player cannot hold, return `still` with the reason as its tooltip.
        """
        try:
            placed = _playable_position(pattern, MOST_CELLS_IN_A_REPORT)
        except LifeError as error:
            return web.rendered("player/folded.html", still=still, refusal=error)
        world = placed.world
        if world not in self._worlds:
            data = world_data(world)
            self._worlds[world] = f"lifeplus-{sha256(ascii(data).encode()).hexdigest()[:12]}", data
        world_id, _ = self._worlds[world]
        return web.rendered(
            "player/folded.html", still=still, world_id=world_id, pattern=pattern_data(placed, _DEFAULT_OPTIONS)
        )

    def ending(self) -> Markup:
        """Return the data of each world once, and the script. It is empty if there are no players."""
        return web.rendered("player/report-ending.html", worlds=self._worlds.values(), script=script())


def still_picture(pattern: Arrangement, side: int, alt: str) -> Markup:
    data = b64encode(pictures.png(pattern, side=side)).decode()
    return web.rendered("player/still.html", alt=alt, data=data)


def notebook_html(pattern: Arrangement) -> str:
    """Return a notebook's output. Each output carries the script, since any other may be cleared."""
    still = still_picture(pattern, pictures.NOTEBOOK_SIDE, repr(pattern))
    try:
        contents = contents_of(pattern, most_cells=MOST_CELLS_IN_A_NOTEBOOK)
    except LifeError as error:
        return str(web.rendered("player/notebook.html", still=still, refusal=error))
    return str(web.rendered("player/notebook.html", still=still, contents=contents, deflated_script=_deflated_script()))


@cache
def _deflated_script() -> str:
    return b64encode(zlib.compress(script().encode(), 9)).decode()
