"""The player in HTML: alone on a page, among the words of a report, or as a notebook's output."""

import json
import zlib
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape

from lifeplus.base.errors import LifeError
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import placed_in
from lifeplus.render import pictures
from lifeplus.render.describing import Json
from lifeplus.render.player import bundle
from lifeplus.render.player.contents import Showing, check_playable, pattern_data
from lifeplus.render.player.worlds import world_data
from lifeplus.world import World, WorldChoice

MOST_CELLS_IN_A_NOTEBOOK = 500_000
"""A notebook keeps every output, and saves them all again and again."""
MOST_CELLS_IN_A_REPORT = 50_000
HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">"""
_USUAL = Showing()


def _attribute(data: Json) -> str:
    """With its quotation marks. Users' words are only ever here, where no browser or tool takes them for markup."""
    text = escape(json.dumps(data, ensure_ascii=False, separators=(",", ":")), quote=False).replace("'", "&#39;")
    return "'" + text.encode(errors="replace").decode() + "'"


def _placed(pattern: Pattern) -> tuple[Pattern, World]:
    placed = placed_in(pattern, WorldChoice())
    assert placed.world
    return placed, placed.world


def element(pattern: Pattern, showing: Showing = _USUAL, attributes: str = "", still: str = "") -> str:
    """One that holds all but the script. `still` is HTML, for viewers that run none."""
    pattern, world = _placed(pattern)
    showing.check(pattern.dimensions)
    check_playable(pattern)
    data = f"data-world={_attribute(world_data(world))} data-pattern={_attribute(pattern_data(pattern, showing))}"
    return f"<lifeplus-player {attributes} {data}>{still}</lifeplus-player>"


def page(pattern: Pattern, showing: Showing = _USUAL) -> str:
    """A whole page, which asks for no other file."""
    title = escape(pattern.name or "lifeplus").encode(errors="replace").decode()
    player = element(pattern, showing, "autoplay alone", "<noscript>This page needs JavaScript to play.</noscript>")
    style = "<style>body { margin: 0 } lifeplus-player { height: 100dvh; border-radius: 0 }</style>"
    return f"{HEAD}\n<title>{title}</title>\n{style}\n{player}\n<script>{bundle.script()}</script>\n</html>\n"


class Players:
    """For a report with many patterns. Put what `playable` gives anywhere in it, and what `ending` gives after all."""

    def __init__(self) -> None:
        self._worlds: dict[World, tuple[str, str]] = {}

    def playable(self, pattern: Pattern, still: str = "") -> str:
        """A button that shows `still`, which is HTML, and opens a player over the page.

        For a pattern that the player cannot hold, it is `still` with the reason as its tooltip.
        """
        try:
            pattern, world = _placed(pattern)
            check_playable(pattern, MOST_CELLS_IN_A_REPORT)
        except LifeError as error:
            return f'<span title="{escape(str(error))}">{still}</span>'
        if world not in self._worlds:
            data = _attribute(world_data(world))
            self._worlds[world] = f"lifeplus-{sha256(data.encode()).hexdigest()[:12]}", data
        data = f'data-world-id="{self._worlds[world][0]}" data-pattern={_attribute(pattern_data(pattern, _USUAL))}'
        return f"<lifeplus-player folded autoplay {data}>{still}</lifeplus-player>"

    def ending(self) -> str:
        """Each world once, and the script."""
        worlds = "".join(f'<template id="{id}" data-world={data}></template>\n' for id, data in self._worlds.values())
        return worlds and f"{worlds}<script>{bundle.script()}</script>"


def still_picture(pattern: Pattern, side: int, alt: str) -> str:
    data = b64encode(pictures.png(pattern, side=side)).decode()
    return f'<img alt="{escape(alt)}" src="data:image/png;base64,{data}">'.encode(errors="replace").decode()


def notebook_html(pattern: Pattern) -> str:
    """Each output carries the script, since any other may be cleared."""
    still = still_picture(pattern, pictures.NOTEBOOK_SIDE, repr(pattern))
    try:
        placed, _ = _placed(pattern)
        check_playable(placed, MOST_CELLS_IN_A_NOTEBOOK)
    except LifeError as error:
        return f"<div>{still}<p><small>Only a picture, since {escape(str(error))}.</small></p></div>"
    player = element(placed, attributes="data-lm-suppress-shortcuts", still=still)  # JupyterLab then leaves it its keys
    return f'<div style="max-width: 760px">{player}<script>{_deflated_script()}</script></div>'


@cache
def _deflated_script() -> str:
    data = b64encode(zlib.compress(bundle.script().encode(), 9)).decode()
    return (
        'if (!customElements.get("lifeplus-player")) new Response('
        f'new Blob([Uint8Array.from(atob("{data}"), (letter) => letter.charCodeAt(0))])'
        '.stream().pipeThrough(new DecompressionStream("deflate"))).text().then((text) => '
        'document.head.append(Object.assign(document.createElement("script"), { text })));'
    )
