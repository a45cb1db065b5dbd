"""The active game, against another player at the same screen or against the computer."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import LifeError, note
from lifeplus.formats import chess
from lifeplus.game import Game
from lifeplus.lab.workbench.scene import Opponent, Scene
from lifeplus.position import Arrangement, Position, engine_cells
from lifeplus.simulation.walls import wall_births
from lifeplus.world import squares

MAX_MOVES = 40
_MOST_SQUARES_TRIED = 128
_CHESSBOARD_START = "white: b2 c2 b3 c3 black: f6 g6 f7 g7"


def begun(scene: Scene, where: str, opponent: Opponent | None = None) -> Scene:
    """Begin a game. `where` is `here` for the present position, or `volume` or `chessboard` for a standard start.

    Games of the computer against itself show that both standard starts are fair.
    """
    start = {"here": scene.now, "volume": None, "chessboard": chess.read(_CHESSBOARD_START)}[where]
    game = Game(start, max_moves=MAX_MOVES)
    if where == "here" and _is_won_at_once(game):
        note("This start is not fair: white can win with the first move.")
    return showing(game, opponent)


def _is_won_at_once(game: Game) -> bool:
    """Whether the first move can win. On a large board only some moves are tried, with removals first."""
    for move in sorted(game.moves(), key=lambda move: move[0] == "+")[:_MOST_SQUARES_TRIED]:
        later = copy(game)
        later.play(move)
        if later.winner == game.turn:
            return True
    return False


def showing(game: Game, opponent: Opponent | None = None) -> Scene:
    """Return the scene of a game. Its one segment starts at the present position, since moves are not plain steps."""
    return replace(Scene.of(game.pattern), game=game, opponent=opponent, is_edited=bool(game.record))


def against(scene: Scene, opponent: Opponent | None) -> Scene:
    if scene.game is None:
        raise LifeError("no game is being played")
    return scene if opponent == scene.opponent else replace(scene, opponent=opponent)


def left(scene: Scene) -> Scene:
    """Return the game's position as a plain pattern. The game keeps its own drawing."""
    return replace(scene, game=None, opponent=None).as_fork_of(scene, is_copy=True) if scene.game else scene


def after_move(scene: Scene, cell: Sequence[int], seen: int | None = None) -> Scene:
    """Take the chip off that square, or else put one on it.

    `seen` is the number of moves that the player's screen showed. If more have been made, the move is refused.
    """
    board = scene.world.space.board
    if scene.game is None or board is None:
        raise LifeError("no game is being played")
    if seen is not None and seen != len(scene.game.record):
        raise LifeError("that move was meant for an earlier position, and was not made")
    if len(cell) != len(board.min) or not board.holds(Box(tuple(cell), tuple(cell))):
        raise LifeError("that square is off the board")
    game, square = copy(scene.game), squares.square_name(squares.index_of(cell, board))
    taken = (scene.now & Arrangement.from_cells([cell])).population
    move = game.remove(square) if taken else game.place(square)
    after = showing(game, scene.opponent).in_drawing_of(scene)
    if scene.world.space.has_walls:
        stepped_from = scene.now ^ Arrangement.from_cells([cell])
        after.segment.add_to_record(move.step, wall_births(scene.world, engine_cells(stepped_from)))
    return after


def outcome_of(scene: Scene, cell: Sequence[int]) -> tuple[str, Position]:
    """Return the move on that square, and the position that it would leave."""
    after = after_move(scene, cell)
    assert after.game
    move = after.game.record[-1]
    return "+-"[move.action == "remove"] + move.square, after.now


def suggestion(game: Game, level: int, seed: int) -> Point:
    """Return the square on which the computer would move."""
    return _point_of(game.best_move(level, seed)[1:], game)


def squares_played(game: Game) -> list[Point]:
    return [_point_of(move.square, game) for move in game.record]


def _point_of(square: str, game: Game) -> Point:
    board = chess.board_of(game.pattern)
    assert board
    return squares.point_at(squares.square_index(square), board)


def restarted(scene: Scene) -> Scene:
    assert scene.game
    return showing(Game(scene.game.start, max_moves=scene.game.max_moves), scene.opponent).as_fork_of(scene)


def before_last_moves(scene: Scene, count: int) -> Scene:
    earlier = copy(scene.game)
    assert earlier
    for _ in range(max(1, min(count, len(earlier.record)))):
        earlier.undo()
    return showing(earlier, scene.opponent).in_drawing_of(scene)
