"""Life+: the recorded games, scenarios, chess notation and the active game."""

import json

import pytest

import lifeplus as lp
from lifeplus.catalogue import SCENARIOS
from tests.support import DATA
from tests.support.games import cells_of, points_of
from tests.support.oracle import Game

CASES = [json.loads(line) for line in (DATA / "lifeplus-cases.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("engine", ["sparse", "dense"])
@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_recorded_games(command, case, engine):
    world = ["-r", case["rule"], "--size", case["size"], "--edge", case["edge"], "--colours", case["colours"]]
    common = ["run", case["start"], *world, "--engine", engine, "--json"]
    traced = command(*common, "--trace", "-g", len(case["generations"]) - 1).lines[:-1]
    assert [{key: value for key, value in line.items() if key != "colours"} for line in traced] == case["generations"]
    if case["outcome"]:
        assert command(*common).json["outcome"].items() >= case["outcome"].items()


@pytest.mark.parametrize(
    ("name", "since", "period"),
    [
        ("chain-4", 4, 6),
        ("single", 5, 10),
        ("chain-2", 4, 10),
        ("diagonal-2", 2, 2),
        ("cube", 0, 2),
        ("duo-chains", 7, 6),
        ("duo-singles", 8, 2),
        ("duo-chain-2", 4, 10),
        ("duo-diagonal-2", 2, 2),
    ],
)
def test_fixed_scenarios(name, since, period):
    assert lp.Universe(lp.load(name)).run() == lp.Outcome("periodic", since, period)
    absorbed = lp.Universe(lp.load(name), edge="absorb").run()
    assert (absorbed.kind, absorbed.since <= 4) == ("extinct", True)


@pytest.mark.parametrize("name", ["random", "duo-random"])
def test_random_scenarios_repeat_with_their_seed(command, name):
    first = command("run", name, "--json", "--trace")
    assert command("run", name, "--json", "--trace", "--seed", first.json["seed"]).lines[:-1] == first.lines[:-1]
    assert lp.load(name, seed=1) == lp.load(name, seed=1) != lp.load(name, seed=2)


@pytest.mark.parametrize("scenario", [s for s in SCENARIOS if s.name.startswith("fractal")], ids=lambda s: s.name)
def test_fractals_keep_every_colour(scenario):
    universe = lp.Universe(lp.load(scenario.name))
    universe.step(31)
    assert min(universe.populations.values()) > 1000


def test_a_scenario_keeps_its_walls_and_squares_in_another_size():
    universe = lp.Universe(lp.load("single"), size="6x6x6")
    assert (str(universe.world), universe.pattern.to_text("chess")) == ("D3:B1/S-:R6,6,6", "Bb2")


def test_squares_have_their_coordinates():
    assert points_of(lp.parse("a1")) == {(-4, 3)}
    assert points_of(lp.parse("Bb2")) == {(-1, 0, -1)}
    assert (str(lp.parse("a1").world), str(lp.parse("Bb2").world)) == ("B3/S23:R8,8", "D3:B1/S-:R4,4,4")


@pytest.mark.parametrize("text", ["Cc3,Bb2; Ab2", "Сс3 Вb2 Аb2", " cc3\nBB2\tAb2 Ab2 "])
def test_positions_as_people_type_them(text):
    assert lp.parse(text).to_text("chess") == "Ab2 Bb2 Cc3"


@pytest.mark.parametrize("text", ["белые: c1 чёрные: b2", "Черные: b2 Белые:с1"])
def test_colours_in_russian(text):
    assert lp.parse(text).to_text("chess") == "white: c1 black: b2"


def test_colours_are_written_in_order_and_empty_ones_left_out():
    assert lp.parse("blue: b8 b2 White:c1").to_text("chess") == "white: c1 blue: b2 b8"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Be2"], "the square Be2 is off the 4x4x4 board"),
        (["a9"], "the square a9 is off the 8x8 board"),
        (["a0"], "off the board"),
        (["white: Bb2 black: Bb2"], "Bb2 has two colours, white and black"),
        (["green: Bb2"], "'green' is not a colour"),
        (["Bb2 c3"], "sheet letter"),
        (["Bb2 Bc"], "'Bc' is not a square"),
        (["Bb2", "-r", "D3:B7/S-"], "birth on 7 is impossible: neighbour counts range from 0 to 6"),
        (["Bb2", "-r", "D3:B1/S2/D0-6"], "contradicts survival"),
        (["Bb2", "-r", "Life"], "the pattern is 3D, but the rule B3/S23 is 2D"),
        (["Ba2", "--size", "1x4x4"], "at least 2 cells on each axis"),
        (["red: Bb2", "--colours", "2"], "state 3"),
    ],
)
def test_bad_positions(command, arguments, cause):
    result = command("run", *arguments)
    assert result.status == 2
    assert cause in result.err


def test_quadlife_bears_the_fourth_colour():
    universe = lp.Universe(lp.Pattern.from_array([[1, 2, 3]]), "QuadLife")
    universe.step()
    assert universe.populations == {1: 0, 2: 1, 3: 0, 4: 2}


def test_the_active_game_follows_the_oracle():
    oracle = Game(frozenset({1}), frozenset(), (4, 4, 4), "reflect", frozenset({1}), colours=2)
    game = lp.Game(lp.load("duo-singles"))
    cells = cells_of(game.pattern)
    for colour, player in (1, "white"), (2, "black"):
        assert game.turn == player
        move = game.place("Aa1")
        cells, *counts = oracle.step(cells | {(-2, 1, -2): colour})
        assert (cells_of(game.pattern), [move.step.imaginary, move.step.reflected]) == (cells, counts)
    assert [(move.player, move.action, move.square) for move in game.record] == [
        ("white", "place", "Aa1"),
        ("black", "place", "Aa1"),
    ]
    game.undo()
    assert game.turn == "black"


def test_winning_and_drawing():
    game = lp.Game(lp.load("duo-singles"))
    game.remove("Dc3")
    assert (game.winner, game.turn) == ("white", None)
    assert str(game).splitlines()[1:] == ["1. white -Dc3 5 (1/1)", "white wins"]
    with pytest.raises(lp.LifeError, match="white won"):
        game.place("Aa1")
    flat = lp.Game(lp.parse("white: a1 black: h8"))
    flat.place("d4")
    assert flat.winner == "draw"


@pytest.mark.parametrize(
    ("action", "square", "cause"),
    [
        ("place", "Ab2", "taken"),
        ("remove", "Aa1", "empty"),
        ("place", "Ea1", "off the board"),
        ("place", "a1", "sheet"),
    ],
)
def test_an_illegal_move_changes_nothing(action, square, cause):
    game = lp.Game(lp.load("duo-singles"))
    with pytest.raises(lp.LifeError, match=cause):
        getattr(game, action)(square)
    assert (game.turn, game.record, game.pattern) == ("white", (), lp.load("duo-singles"))


def test_a_game_needs_both_colours():
    with pytest.raises(lp.LifeError, match="each colour"):
        lp.Game(lp.load("single"))
