"""A pattern as the player is given it, and what it refuses. See `js/types.js`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lifeplus import catalogue
from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError, quoted
from lifeplus.base.quantities import abridged
from lifeplus.formats.run_writer import write_body
from lifeplus.position import Position
from lifeplus.render.describing import Json, wording
from lifeplus.render.player.worlds import FARTHEST, Tiling, check_world, refusal
from lifeplus.storage.points import distinct

VERSION = 1
MOST_CELLS = 10**7
LAST_GENERATION = 10**15
VOLUME_VIEWS = "cubes", "sheets", "projections", "diagonal"


@dataclass(frozen=True)
class Showing:
    """How a player starts. Where nothing is said, it chooses by the pattern."""

    speed: float | None = None
    """Generations a second."""
    view: str | None = None
    moves: Sequence[Point] | None = None
    """With these, the pattern is the start of an active game, and they are the squares played so far."""
    max_moves: int | None = None

    def check(self, dimensions: int) -> None:
        if self.speed is not None and not 0.1 <= self.speed <= 10**6:
            raise LifeError(f"a page plays from 0.1 to 1,000,000 generations a second, not {self.speed:g}")
        if self.view is not None and self.view not in VOLUME_VIEWS:
            raise LifeError(f"the view must be one of {', '.join(VOLUME_VIEWS)}, not {quoted(self.view)}")
        if self.view is not None and dimensions == 2:
            raise LifeError(f"the view '{self.view}' is for volumes, and the pattern is flat")


def check_playable(pattern: Position, most_cells: int = MOST_CELLS) -> None:
    """Raise LifeError with the reason, unless the player can hold it. It must be placed in its world."""
    check_world(pattern.world)
    farthest, bounds, tiling = FARTHEST[pattern.dimensions], pattern.bounds, Tiling.of(pattern.world)
    if pattern.population > most_cells:
        raise refusal(f"its population of {abridged(pattern.population)} is over the limit of {most_cells:,}")
    if bounds and max(map(abs, bounds.min + bounds.max)) > farthest:
        raise refusal(f"it has cells more than {farthest:,} from the origin")
    if pattern.generation > LAST_GENERATION:
        raise refusal("its generation is over the limit of 10^15")
    tiles = np.empty((0, pattern.dimensions), np.int64)
    for points, _ in pattern.storage.batches() if pattern.population > tiling.most_tiles else ():
        tiles = np.concatenate([tiles, (points - tiling.origin) // tiling.sides])
        tiles = tiles[distinct(tiles)[0]]
        if len(tiles) > tiling.most_tiles:
            raise refusal(f"it is spread over more than the limit of {tiling.most_tiles:,} tiles")


def pattern_data(pattern: Position, showing: Showing) -> Json:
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
        "speed": showing.speed or _usual_speed(pattern, item.group if item else None),
        "view": showing.view,
        "game": None if showing.moves is None else {"moves": showing.moves, "maxMoves": showing.max_moves},
        "corner": corner,
        "cells": "".join(write_body(pattern.storage, corner, pattern.rule.top_state)).replace("\n", ""),
    }


def _catalogue_item(pattern: Position) -> catalogue.Entry | catalogue.Scenario | None:
    """A user's file may share an item's name, but not its description."""
    item = catalogue.find(pattern.name) if pattern.name else None
    return item if item and item.name == pattern.name and item.about in pattern.comments else None


def _usual_speed(pattern: Position, group: str | None) -> int:
    side = max(pattern.bounds.size) if pattern.bounds else 1
    if pattern.dimensions == 3:
        return 2 if pattern.space.board and max(pattern.space.board.size) <= 8 else 5
    if side > 100 or group in ("methuselah", "logic"):
        return 60
    return 30 if side > 24 or pattern.population > 64 else 10
