"""Commands of the active game, in which two players make moves."""

from functools import partial
from typing import Literal

import numpy as np

from lifeplus.base.errors import LifeError
from lifeplus.lab.server.commands.tab import BackgroundJob, Cell, Tab, command
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import active_game
from lifeplus.lab.workbench.scene import Opponent


@command
def begin_game(tab: Tab, where: Literal["here", "volume", "chessboard"], opponent: Opponent | None = None) -> None:
    tab.bench.open(active_game.begun(tab.bench.scene, where, opponent))


@command
def choose_opponent(tab: Tab, opponent: Opponent | None) -> None:
    tab.bench.edit(lambda scene: active_game.against(scene, opponent))


@command
def game_move(tab: Tab, cell: Cell, seen: int | None = None, gesture: int | None = None) -> None:
    """The computer's move makes no step of undo, so Undo never stops where the computer would move again."""
    move = partial(active_game.after_move, cell=cell, seen=seen)
    tab.bench.amend(move) if tab.bench.scene.is_computers_turn else tab.bench.edit(move, gesture)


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
    tab.bench.edit(active_game.left)
