"""The active game, for two players at one screen."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError
from lifeplus.formats import chess
from lifeplus.game import Game
from lifeplus.lab.workbench.scene import Scene
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import engine_cells
from lifeplus.universe.walls import wall_births
from lifeplus.world import squares

_CHESSBOARD_START = "white: b2 c2 b3 c3 black: f6 g6 f7 g7"


def begun(scene: Scene, where: str) -> Scene:
    """`where` is `here`, from the present position; or `volume` or `chessboard`, from the usual one."""
    start = {"here": scene.now, "volume": None, "chessboard": chess.read(_CHESSBOARD_START)}[where]
    return showing(Game(start))


def showing(game: Game) -> Scene:
    """The scene's only segment starts at the present position, since the moves before it were no plain steps."""
    return replace(Scene.of(game.pattern), game=game)


def after_move(scene: Scene, cell: Sequence[int]) -> Scene:
    """Take the chip off that square, or else put one on it."""
    board = scene.world.space.board
    if scene.game is None or board is None:
        raise LifeError("no game is being played")
    if len(cell) != len(board.min) or not board.holds(Box(tuple(cell), tuple(cell))):
        raise LifeError("that square is off the board")
    game, square = copy(scene.game), squares.square_name(squares.index_of(cell, board))
    taken = (scene.now & Pattern.from_cells([cell])).population
    move = game.remove(square) if taken else game.place(square)
    after = showing(game)
    if scene.world.space.has_walls:
        stepped_from = scene.now ^ Pattern.from_cells([cell])
        after.segment.add_to_record(move.step, wall_births(scene.world, engine_cells(stepped_from)))
    return after


def before_last_move(game: Game) -> Scene:
    earlier = copy(game)
    earlier.undo()
    return showing(earlier)
