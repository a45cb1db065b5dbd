"""Copies, pickles and edits in mid-game."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

import lifeplus as lp

SOUP = lp.Pattern.random((40, 40), seed=2)
RULE_FILE = "@RULE Blink\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n200001"
TABLE = f"x = 1, y = 1, rule = Blink\nA!\n{RULE_FILE}"
WAYS_TO_COPY = [lp.Universe.copy, copy.copy, copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))]
GAMES = [
    *({"engine": engine} for engine in ("auto", "sparse", "dense", "tiles", "hashlife")),
    {"rule": "R2,C0,S4-8,B6-7", "engine": "bytes"},
    {"rule": "B013/S2", "size": (50, 50)},
    {"rule": "LifeHistory", "engine": "hashlife"},
    {"rule": "B3/S23:K50*,50"},
]


def under_way(keywords):
    universe = lp.Universe(SOUP, **keywords)
    universe.step(301)
    return universe


def played_on(universe):
    universe.step(50)
    return universe


def figures(report):
    return str(report), report.statistics, report.roles


@pytest.mark.parametrize("keywords", GAMES)
@pytest.mark.parametrize("copied", WAYS_TO_COPY)
def test_a_copy_goes_on_by_itself(keywords, copied):
    universe = under_way(keywords)
    before, twin = universe.pattern, copied(universe)
    assert twin.engine == universe.engine
    played_on(twin)
    assert (universe.generation, universe.pattern, twin.generation) == (301, before, 351)
    assert played_on(universe).pattern == twin.pattern != before
    assert keywords.get("engine", "auto") in ("auto", twin.engine)


@pytest.mark.parametrize("copied", WAYS_TO_COPY)
def test_a_copy_under_auto_shares_no_memory_with_a_compiled_engine(copied, counted_time):
    universe = lp.Universe(SOUP)
    universe.step(3001)
    twin, expected = copied(universe), lp.Universe(SOUP, engine="tiles")
    assert twin.engine == universe.engine == "tiles"
    universe.step(500)
    expected.step(3051)
    assert played_on(twin).pattern == expected.pattern != universe.pattern


@pytest.mark.parametrize("copied", WAYS_TO_COPY)
def test_a_copy_under_auto_still_changes_engine(copied, counted_time):
    twin = copied(lp.Universe(lp.load("gosper-glider-gun")))
    assert twin.engine == "sparse"
    twin.step(30 * 10**9)
    assert (twin.engine, twin.population) == ("hashlife", 36 + 5 * 10**9)


def test_a_copy_dates_an_ending_that_came_before_it():
    universe = lp.Universe(lp.parse("3o$bo!"))
    universe.run(5)
    universe.step(100)
    assert universe.copy().run() == universe.run() == lp.Outcome("periodic", 9, 2)
    assert pickle.loads(pickle.dumps(universe)).run().since == 9


@pytest.mark.slow
def test_every_public_value_crosses_a_process_pool():
    settled, game = lp.Universe(lp.load("r-pentomino")), lp.Game()
    game.play(game.best_move(level=1, seed=1))
    report, table = lp.identify(lp.load("eater-1")), lp.parse(TABLE)
    values = [
        *(SOUP, table, table.rule, lp.parse("xp4_174_2"), settled.run(), settled.world, settled.bounds),
        *(*settled.pattern.objects(), *lp.Universe(lp.load("chain-4")).trace(1), lp.identify(lp.load("acorn"))),
        *(under_way(keywords).pattern for keywords in GAMES),
    ]
    universes = [settled, lp.Universe(table), *map(under_way, GAMES)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(copy.deepcopy, values).result() == values
        assert pool.submit(figures, report).result() == figures(report) == figures(copy.deepcopy(report))
        assert pool.submit(copy.deepcopy, game).result().moves() == game.moves()
        later = list(pool.map(played_on, universes))
        with pytest.raises(lp.RuleError, match="B9"):
            pool.submit(lp.Universe, SOUP, "B9/S").result()
    assert [one.pattern for one in later] == [played_on(one).pattern for one in universes]


@pytest.mark.parametrize("keywords", GAMES)
def test_assigning_the_pattern_edits_the_game(keywords):
    universe = under_way(keywords)
    edited = universe.pattern ^ lp.parse("5o!")
    universe.pattern = edited
    assert (universe.generation, universe.pattern) == (301, edited)
    assert played_on(universe).pattern == edited.advanced(50)


def test_an_edit_forgets_the_ending_and_keeps_the_world():
    universe = lp.Universe(lp.load("block"), "HighLife", (8, 8))
    assert universe.run().kind == "still"
    universe.pattern = lp.load("glider")
    assert (str(universe.world), universe.run()) == ("B36/S23:T8,8", lp.Outcome("periodic", 1, 32))
    with pytest.raises(lp.LifeError, match="does not fit"):
        universe.pattern = lp.load("pulsar")
    assert universe.population == 5


def test_a_float_that_is_whole_is_taken_as_written():
    universe = lp.Universe(lp.load("block"))
    universe.step(1e30)
    assert universe.generation == 10**30
    with pytest.raises(lp.LifeError, match="whole number"):
        universe.step(0.5)
