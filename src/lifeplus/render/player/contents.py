"""The JSON that describes a pattern to the player, and the limits on patterns. See `web/player/js/types.js`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lifeplus import catalogue
from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import abridged
from lifeplus.formats.rle_body import write_body
from lifeplus.position import Position
from lifeplus.render.describing import Json, wording
from lifeplus.render.pictures import check_view
from lifeplus.render.player.worlds import FARTHEST, Tiling, check_world, refusal
from lifeplus.storage import distinct

VERSION = 1
MOST_CELLS = 10**7
LAST_GENERATION = 10**15
VIEWS_3D = "cubes", "sheets", "projections", "diagonal"
MOST_SPEED = 10**6
"""Generations a second."""


@dataclass(frozen=True)
class PlayerOptions:
    """How a player starts. An option that is None is chosen to suit the pattern."""

    speed: float | None = None
    """Generations a second."""
    view: str | None = None
    moves: Sequence[Point] | None = None
    """The squares played so far, if the pattern is the start of an active game."""
    max_moves: int | None = None
    labels: Mapping[str, Point] | None = None
    """Texts to show on the board, and the cell of each. Where two would overlap, the earlier is shown."""

    def check(self, dimensions: int) -> None:
        if self.speed is not None and not 0.1 <= self.speed <= MOST_SPEED:
            raise LifeError("a page plays from 0.1 to 1,000,000 generations a second, not {:g}", self.speed)
        check_view(self.view, VIEWS_3D, dimensions)


def check_playable(pattern: Position, most_cells: int = MOST_CELLS) -> None:
    """Raise LifeError with the reason, unless the player can hold the pattern."""
    check_world(pattern.world)
    farthest, bounds, tiling = FARTHEST[pattern.dimensions], pattern.bounds, Tiling.of(pattern.world)
    if pattern.population > most_cells:
        raise refusal(
            Message("its population of {} is over the limit of {:,}", abridged(pattern.population), most_cells)
        )
    if bounds and max(map(abs, bounds.min + bounds.max)) > farthest:
        raise refusal(Message("it has cells more than {:,} from the origin", farthest))
    if pattern.generation > LAST_GENERATION:
        raise refusal(Message("its generation is over the limit of 10^15"))
    tiles = np.empty((0, pattern.dimensions), np.int64)
    for points, _ in pattern.storage.batches() if pattern.population > tiling.most_tiles else ():
        tiles = np.concatenate([tiles, (points - tiling.origin) // tiling.sides])
        tiles = tiles[distinct(tiles)[0]]
        if len(tiles) > tiling.most_tiles:
            raise refusal(Message("it is spread over more than the limit of {:,} tiles", tiling.most_tiles))


def pattern_data(pattern: Position, options: PlayerOptions) -> Json:
    corner = pattern.bounds.min if pattern.bounds else (0,) * pattern.dimensions
    item = _catalogue_item(pattern)
    return {
        "version": VERSION,
        "name": pattern.name,
        "author": pattern.author,
        "comments": "\n".join(pattern.comments),
        "exhibits": [wording(item.name, item.title, item.about)] if item else [],
        "generation": pattern.generation,
        "population": pattern.population,
        "speed": options.speed or _default_speed(pattern, item.group if item else None),
        "view": options.view,
        "game": None if options.moves is None else {"moves": options.moves, "maxMoves": options.max_moves},
        "labels": options.labels,
        "corner": corner,
        "cells": "".join(write_body(pattern.storage, corner, pattern.rule.top_state)).replace("\n", ""),
    }


def _catalogue_item(pattern: Position) -> catalogue.Entry | catalogue.Scenario | None:
    """Return the catalogue's item for a pattern. The description must match too, since a user may reuse a name."""
    item = catalogue.find(pattern.name) if pattern.name else None
    return item if item and item.name == pattern.name and item.about in pattern.comments else None


def _default_speed(pattern: Position, group: str | None) -> int:
    side = max(pattern.bounds.size) if pattern.bounds else 1
    if pattern.dimensions == 3:
        return 2 if pattern.space.board and max(pattern.space.board.size) <= 8 else 5
    if side > 100 or group in ("methuselah", "logic"):
        return 60
    return 30 if side > 24 or pattern.population > 64 else 10
