"""Commands of the active game, in which two players make moves."""

from dataclasses import replace
from typing import Literal

import numpy as np

from lifeplus.base.errors import LifeError
from lifeplus.lab.server.commands.tab import BackgroundJob, Cell, Tab, command
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import active_game


@command
def begin_game(tab: Tab, where: Literal["here", "volume", "chessboard"]) -> None:
    tab.bench.open(active_game.begun(tab.bench.scene, where))


@command
def game_move(tab: Tab, cell: Cell, seen: int | None = None, gesture: int | None = None) -> None:
    tab.bench.edit(lambda scene: active_game.after_move(scene, cell, seen), gesture)


@command
def suggest(tab: Tab, level: int, seed: int) -> BackgroundJob:
    if (game := tab.bench.scene.game) is None:
        raise LifeError("no game is being played")
    return lambda: {"cell": active_game.suggestion(game, level, seed)}


@command
def try_move(tab: Tab, cell: Cell) -> Json:
    move, after = active_game.outcome_of(tab.bench.scene, cell)
    chips = np.column_stack(after.storage.listed()).tolist()
    white, black = (after.populations.get(state, 0) for state in (1, 2))
    return {"move": move, "cell": cell, "chips": chips, "white": white, "black": black}


@command
def leave_game(tab: Tab) -> None:
    tab.bench.edit(lambda scene: replace(scene, game=None).as_another_drawing() if scene.game else scene)
