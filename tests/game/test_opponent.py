"""The limit of moves, and the computer's choice of a move."""

from copy import copy

import pytest

import lifeplus as lp

CHESSBOARD = lp.parse("white: b2 c2 b3 c3 black: f6 g6 f7 g7")
pytestmark = pytest.mark.xdist_group("search")


def after(game, move):
    later = copy(game)
    later.play(move)
    return later


def lead(game, player):
    """As the opponent scores a position."""
    white, black = (game.pattern.populations.get(state, 0) for state in (1, 2))
    share = 9 * ((white > black) - (white < black)) if game.winner else (white - black) / (white + black)
    return share if player == "white" else -share


def test_moves_are_every_square_and_each_can_be_played():
    game = lp.Game(CHESSBOARD)
    assert (len(game.moves()), game.moves()[:2], sum(move[0] == "-" for move in game.moves())) == (
        64,
        ["+a1", "+b1"],
        8,
    )
    assert [str(after(game, move).record[0]).split()[1] for move in game.moves()] == game.moves()
    with pytest.raises(lp.LifeError, match="a move is"):
        game.play("a1")


@pytest.mark.parametrize(
    ("moves", "winner"), [(["+h1", "+h1"], "draw"), (["+d4", "+h1"], "white"), (["+h1", "+e6"], "black")]
)
def test_at_the_limit_more_chips_win(moves, winner):
    limited, endless = lp.Game(CHESSBOARD, edge="absorb", max_moves=2), lp.Game(CHESSBOARD, edge="absorb")
    for move in moves:
        limited.play(move)
        endless.play(move)
    assert (limited.winner, limited.turn, limited.moves(), endless.winner) == (winner, None, [], None)
    with pytest.raises(lp.LifeError, match="over"):
        limited.best_move()


@pytest.mark.parametrize(
    "world",
    [
        "Life:R4,4",
        "Life:P5,3",
        "Life:T4,4",
        "Life:K4*,4",
        "Life:S4",
        "B2/S34H:T4,4",
        "Orthogonal:R2,3,2",
        "Orthogonal:T3,2,2",
    ],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_level_2_makes_the_move_that_plain_minimax_would(world, seed):
    size = lp.Universe(lp.parse("o!"), world).space.sizes
    game = lp.Game(lp.Pattern.random(size, 0.5, seed, colours=2), world)

    def worth(move):
        later = after(game, move)
        return (
            lead(later, "white") if later.winner else min(lead(after(later, reply), "white") for reply in later.moves())
        )

    assert worth(game.best_move(2, seed)) == pytest.approx(max(map(worth, game.moves())), abs=1e-4)


def test_a_seed_repeats_its_move_and_another_may_not():
    game = lp.Game()
    assert game.best_move(3, seed=1) == game.best_move(3, seed=1)
    assert len({game.best_move(1, seed) for seed in range(10)}) > 3
    with pytest.raises(lp.LifeError, match="level"):
        game.best_move(4)


def test_it_moves_on_the_largest_board():
    game = lp.Game(lp.Pattern.random((6, 6, 6), 0.2, 1, colours=2), "Orthogonal:R26,26,26")
    assert game.play(game.best_move(3, seed=1)).player == "white"
