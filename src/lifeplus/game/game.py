"""The active game of Life+: two players put chips on the board and take them off while it evolves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.formats import chess
from lifeplus.pattern import Pattern
from lifeplus.position import Arrangement, Position
from lifeplus.sources import load
from lifeplus.universe import Step, Universe
from lifeplus.world import Rule, World, squares
from lifeplus.world.rules.rule import COLOUR_NAMES

PLAYERS = COLOUR_NAMES[:2]


@dataclass(frozen=True)
class Move:
    player: str
    action: str
    """`place` or `remove`."""
    square: str
    step: Step
    """The generation that followed the move."""

    def __str__(self) -> str:
        return f"{self.player} {'+' if self.action == 'place' else '-'}{self.square} {self.step}"


class Game:
    """White and black move in turn, and after each move the board steps once. Whoever is left with no chips loses.

    The start needs chips of both colours, on a board that chess notation covers. The default is `duo-chains`.
    After `max_moves` moves, counting both players', whoever has more chips wins, and equal chips draw.
    """

    def __init__(
        self,
        start: Arrangement | None = None,
        rule: str | Rule | World | None = None,
        size: str | Sequence[int] | None = None,
        edge: str | None = None,
        *,
        max_moves: int | None = None,
    ) -> None:
        self.max_moves = None if max_moves is None else whole_number(max_moves, Message("the limit of moves"), least=1)
        self._start = Universe(load("duo-chains") if start is None else start, rule, size, edge, colours=2).position
        board = chess.board_of(self._start)
        if board is None:
            raise LifeError("the active game needs a board of at most {} cells a side", squares.MAX_SIDE)
        if len(self._start.populations) < len(PLAYERS):
            raise LifeError("the active game starts with at least one chip of each colour")
        self._board: Box = board
        self.start = Pattern.of(self._start)
        self.record: tuple[Move, ...] = ()

    @property
    def pattern(self) -> Pattern:
        return Pattern.of(self._position)

    @property
    def _position(self) -> Position:
        return self.record[-1].step.position if self.record else self._start

    @property
    def winner(self) -> str | None:
        """`white`, `black` or `draw`; None while the game goes on."""
        white, black = (self.pattern.populations.get(state, 0) for state in (1, 2))
        if white and black and len(self.record) != self.max_moves:
            return None
        return "draw" if white == black else PLAYERS[black > white]

    @property
    def turn(self) -> str | None:
        """The player who moves next, or None once the game is over."""
        return None if self.winner else PLAYERS[len(self.record) % 2]

    def place(self, square: str) -> Move:
        """Put a chip of the mover's colour on an empty square."""
        return self._move("place", square)

    def remove(self, square: str) -> Move:
        """Take off a chip of either colour."""
        return self._move("remove", square)

    def moves(self) -> list[str]:
        """Every move that can be made, such as `+a1` to place a chip and `-b2` to remove one."""
        taken = set(map(tuple, self.pattern.cells().tolist()))
        indices = [index[::-1] for index in product(*map(range, self._board.size[::-1]))] if self.turn else []
        return ["+-"[squares.point_at(index, self._board) in taken] + squares.square_name(index) for index in indices]

    def play(self, move: str) -> Move:
        """Make a move that is written as in `moves()`."""
        sign, square = str(move).strip()[:1], str(move).strip()[1:]
        if sign not in ("+", "-"):
            raise LifeError("a move is + or - and a square, as in +b2, not {}", quoted(move))
        return self.place(square) if sign == "+" else self.remove(square)

    def best_move(self, level: int = 3, seed: int | None = None) -> str:
        """Return the computer's choice of a move, at a level from 1 to 3. The same seed gives the same move."""
        from lifeplus.game.opponent import LEVELS, best_square  # This loads Numba, which only the computer needs.

        if (level := whole_number(level, Message("the level"))) not in LEVELS:
            raise LifeError("the level must be from 1 to {}, not {}", max(LEVELS), level)
        seed = None if seed is None else whole_number(seed, Message("the seed"))
        moves_left = self.max_moves and self.max_moves - len(self.record)
        point = best_square(self._position, PLAYERS.index(self._mover()), moves_left, level, seed)
        is_taken = (self.pattern & Pattern.from_cells([point])).population > 0
        return "+-"[is_taken] + squares.square_name(squares.index_of(point, self._board))

    def undo(self) -> Move:
        """Take back the last move."""
        if not self.record:
            raise LifeError("there is no move to take back")
        last, self.record = self.record[-1], self.record[:-1]
        return last

    def _mover(self) -> str:
        if (player := self.turn) is None:
            result = Message("it is a draw") if self.winner == "draw" else Message("{} won", Message(str(self.winner)))
            raise LifeError("the game is over: {}", result)
        return player

    def _move(self, action: str, square: str) -> Move:
        player = self._mover()
        point, name = self._locate(square)
        chip = Pattern.from_cells([point], PLAYERS.index(player) + 1)
        if (taken := (self.pattern & chip).population > 0) == (action == "place"):
            raise LifeError("the square {} is taken" if taken else "the square {} is empty", name)
        _, step = Universe(self.pattern ^ chip).trace(1)
        self.record += (Move(player, action, name, step),)
        return self.record[-1]

    def _locate(self, square: str) -> tuple[Point, str]:
        index = squares.square_index(str(square))
        name = squares.square_name(index)
        if len(index) != len(self._board.size):
            wanted = Message("a sheet letter" if len(index) == 2 else "no sheet letter")
            raise LifeError("the square {} should have {}", name, wanted)
        if any(at >= side for at, side in zip(index, self._board.size, strict=True)):
            raise LifeError("the square {} is off the board", name)
        return squares.point_at(index, self._board), name

    def __str__(self) -> str:
        lines = [f"{self._start.world}  {chess.position(self._start)}"]
        lines += [f"{number}. {move}" for number, move in enumerate(self.record, 1)]
        result = "draw" if self.winner == "draw" else f"{self.winner} wins" if self.winner else f"{self.turn} to move"
        return "\n".join([*lines, result])
