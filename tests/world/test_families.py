"""The other families of rule and Golly's grids, against the oracle and against Golly itself."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings

import lifeplus as lp
from bench import compare
from lifeplus.engines import ENGINES
from lifeplus.world import parse_world
from tests.support.games import cells_of, check_against_oracle, random_game, randoms
from tests.support.oracle import Game
from tests.support.programs import program

MAP_HEX, MAP_V = "MAPFgFoF2gXgH5oF4B+gH4A6A", "MAPBNcXdw"
GRIDS = [
    "T12+3,9",
    "T12,9-2",
    "K12*,9",
    "K12,9*",
    "K12*+1,9",
    "K11,10*+1",
    "C12,9",
    "S10",
    "T12,9",
    "P12,9",
    "T0,9",
    "P12,0",
]
RULES = [
    "B3/S23",
    "B2/S34H",
    "B13/S01V",
    "B2-a3j/S12ik",
    "345/2/4",
    "12/2-c/5",
    "/2/3H",
    MAP_HEX,
    f"{MAP_HEX}/3",
    MAP_V,
]
RULES_WITH_B0 = ["B0123478/S01234678", "B013/S2", "B01/S4V", "B02-a3/S1e5"]


def on_a_random_board(random, game):
    """Each new rule costs the engines a compilation, so a test keeps its rule and varies the board and the cells."""
    board = random_game(random)
    return replace(game, size=board.size, edge=board.edge)


@pytest.mark.parametrize(
    ("birth", "survival", "orders", "states"),
    [({1, 3}, {0, 2, 4}, {1}, 2), ({2, 4}, {1, 2}, {1}, 3), ({2, 3, 7}, {0, 3, 4, 8}, {1, 2}, 6)],
)
@settings(max_examples=7)
@given(randoms)
def test_von_neumann_and_generations(birth, survival, orders, states, random):
    game = Game(frozenset(birth), frozenset(survival), orders=frozenset(orders), states=states)
    check_against_oracle(random, on_a_random_board(random, game), 7)


@pytest.mark.parametrize(("states", "colours"), [(2, 1), (3, 1), (2, 2)])
@settings(max_examples=4)
@given(randoms)
def test_rules_that_go_by_shape(states, colours, random):
    shapes = [frozenset(shape) for count in range(9) for shape in combinations(Game().offsets, count)]
    chance = Random(10 * states + colours)
    birth, survival = (frozenset(shape for shape in shapes[least:] if chance.random() < 0.3) for least in (1, 0))
    game = Game(birth, survival, states=states, colours=colours, by_shape=True)
    check_against_oracle(random, on_a_random_board(random, game), 6)


def test_a_flashing_background_is_stored_as_golly_stores_it():
    universe = lp.Universe(lp.parse("o!"), "B0/S", size="5x5")
    universe.step()
    assert cells_of(universe.pattern) == {(x, y): 1 for x in (-1, 0, 1) for y in (-1, 0, 1)}
    resumed = lp.Universe(lp.parse(universe.pattern.to_text()))
    resumed.step()
    assert cells_of(resumed.pattern) == {(0, 0): 1}


def worlds():
    yield from RULES + RULES_WITH_B0
    yield from (f"{rule}:{grid}" for grid in GRIDS for rule in ("B35/S234", "B2/S34H"))
    yield from ("345/2/4:K12*,9", "B013/S2:T12,9", "B013/S2:P12,9", f"{MAP_V}:S10")


@pytest.mark.parametrize("world", list(worlds()))
def test_golly_agrees_on_every_engine(world, tmp_path, monkeypatch):
    program("bgolly")
    size = [side or 9 for side in parse_world(world).space.sizes]
    start = lp.Universe(lp.Pattern.random(size, 0.4, seed=3), world).pattern
    start.save(file := tmp_path / "start.rle")
    theirs = {later: compare.golly_cells(file, lp.Universe(start), later) for later in (0, 1, 2, 13)}
    monkeypatch.setattr(compare, "golly_cells", lambda file, universe, later: theirs[later])  # one run for all engines
    for engine in (name for name, engine in ENGINES.items() if name != "cuda" and not engine.refusal(start.world)):
        assert compare.agrees(file, lp.Universe(start, engine=engine), (*theirs,)), engine


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.mc.gz", "a.rle.gz", "a.lif", "a.cells"])
def test_golly_reads_what_we_write(name, tmp_path):
    program("bgolly")
    soup = lp.Pattern.random((70, 40), seed=1)
    start = lp.Universe(
        soup if name == "a.cells" else soup.shifted(-33, 900), "Life" if name == "a.cells" else "HighLife"
    )
    replace(start.pattern, name="Soup", author="A. Cook", comments=("Hot",)).save(tmp_path / name)
    assert compare.agrees(tmp_path / name, start, (0, 30))


def test_the_comparison_notices_a_difference(tmp_path):
    program("bgolly")
    lp.load("acorn").save(file := tmp_path / "a.rle")
    assert compare.verdict(file) == "agrees"
    assert not compare.agrees(file, lp.Universe(lp.load("acorn").shifted(1, 0)), (0,))
    assert not compare.agrees(file, lp.Universe(lp.load("acorn"), "HighLife"), (0, 100))


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("b2cekin/s", "B2-a/S"),
        ("B2ceaikn_S12", "B2/S12"),
        ("B3/S4q2-i3", "B3/S2-i34q"),
        ("B2/S345/C4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("B2/S345/4h", "345/2/4H"),
        ("34/2H", "B2/S34H"),
        ("MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==", "B3/S23"),
        (MAP_V, MAP_V),
        ("Life:k10,20", "B3/S23:K10,20*"),
        ("Life:K9*+1,5", "B3/S23:K9*,5"),
        ("Life:T10+0,8", "B3/S23:T10,8"),
    ],
)
def test_spellings(text, canonical):
    assert str(parse_world(text)) == canonical
    assert parse_world(canonical) == parse_world(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B1a/S", "1 has no letter 'a'"),
        ("B2a/SH", "cannot go with V or H"),
        ("B5/SV", "range from 0 to 4"),
        ("/0/3", "B0"),
        ("B0/S:R8,8", "without birth on 0"),
        ("MAPabc", "86, 22 or 6"),
        ("W31", "an odd one fills empty space"),
        ("NoSuchTable", "put its rule file beside the pattern"),
        ("Life:S4,5", "sphere is square"),
        ("Life:T4+1,0", "bounded both ways"),
        ("Life:T4+1,4+1", "only one side"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(lp.RuleError, match=cause):
        parse_world(text)
