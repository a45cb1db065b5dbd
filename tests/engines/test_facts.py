"""Known values, on every engine."""

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.catalogue import entries
from lifeplus.sources import pattern_of
from lifeplus.world.rules import NAMED_RULES
from tests.support.games import BAYS_GLIDER, GLIDER, points_of

on_the_plane = pytest.mark.parametrize("engine", ["sparse", "dense", "tiles", "auto"])
on_boards = pytest.mark.parametrize("engine", ["sparse", "dense", "auto"])


def after(generations, text, **options):
    universe = lp.Universe(lp.parse(text) if isinstance(text, str) else text, **options)
    universe.step(generations)
    return universe.pattern


@on_the_plane
@pytest.mark.parametrize(
    ("rule", "text", "populations"),
    [
        ("Life without Death", "b2o$2o$bo!", {10: 54, 50: 718}),
        ("HighLife", "2b3o$bo2bo$o3bo$o2bo$3o!", {0: 12, 12: 24, 24: 24, 36: 48, 48: 24}),
        ("Morley", "4o$b2o!", {680: 44, 850: 52}),
        ("Life", "b2o$2o$bo!", {100: 121, 1103: 116}),
    ],
)
def test_populations(engine, rule, text, populations):
    assert {at: after(at, text, rule=rule, engine=engine).population for at in populations} == populations


@on_the_plane
def test_a_glider_moves_at_a_quarter_of_the_speed_of_light(engine):
    assert after(8000, GLIDER, engine=engine) == lp.parse(GLIDER).shifted(2000, 2000)


@on_the_plane
def test_nothing_outruns_light(engine):
    assert after(100, "o!", rule="B12345678/S012345678", engine=engine).bounds == ((-100, -100), (100, 100))


@on_the_plane
def test_seeds(engine):
    assert points_of(after(1, "2o!", rule="B2 / S", engine=engine)) == {(0, -1), (1, -1), (0, 1), (1, 1)}


@on_the_plane
def test_single_steps_equal_one_long_one(engine):
    universe = lp.Universe(lp.parse("b2o$2o$bo!"), engine=engine)
    for _ in range(100):
        universe.step()
    assert universe.pattern == after(100, "b2o$2o$bo!", engine=engine)


def test_morleys_puffer_moves_13_cells_in_170_generations():
    early, late = (after(at, "4o$b2o!", rule="Morley").bounds for at in (680, 850))
    assert sorted(np.abs(np.subtract(late, early)).ravel()) == [0, 0, 0, 13]


@on_boards
def test_day_and_night_commutes_with_inversion(engine):
    board = lp.Pattern.random((70, 33), seed=1).to_array()
    day, night = (
        after(20, lp.Pattern.from_array(b), rule="Day & Night", size="70x33", engine=engine) for b in (board, 1 - board)
    )
    assert np.array_equal(day.to_array(), 1 - night.to_array())


@on_boards
@pytest.mark.parametrize(("edge", "population"), [("absorb", 2), ("wrap", 3)])
def test_a_blinker_in_the_left_column(engine, edge, population):
    blinker = lp.parse("o$o$o!").shifted(-3, -1)
    assert after(1, blinker, size="6x5", edge=edge, engine=engine).population == population


@on_boards
def test_the_bays_gliders(engine):
    cells = BAYS_GLIDER
    assert lp.load("bays-4555-glider") == lp.Pattern.from_cells(cells)
    assert lp.Universe(lp.Pattern.from_cells(cells), "4555", engine=engine).run() == lp.Outcome(
        "moving", 0, 4, (0, 1, 1)
    )
    doubled = lp.load("bays-5766-glider")
    assert lp.Universe(doubled, engine=engine).run() == lp.Outcome("moving", 0, 4, (1, 1, 0))
    assert lp.Universe(doubled, size="8x6x5", engine=engine).run() == lp.Outcome("periodic", 0, 96)
    assert lp.Universe(lp.Pattern.from_array(np.ones((2, 2, 2))), "5766", engine=engine).run().kind == "still"


@pytest.mark.parametrize(
    ("name", "kind", "period"),
    [
        ("block", "still", 1),
        ("beehive", "still", 1),
        ("blinker", "periodic", 2),
        ("pulsar", "periodic", 3),
        ("pentadecathlon", "periodic", 15),
        ("glider", "moving", 4),
        ("lightweight-spaceship", "moving", 4),
        ("seeds-photon", "moving", 1),
        ("day-and-night-rocket", "moving", 40),
    ],
)
def test_catalogue_periods(name, kind, period):
    outcome = lp.Universe(lp.load(name)).run()
    assert (outcome.kind, outcome.since, outcome.period) == (kind, 0, period)


def test_catalogue_growth():
    assert after(5206, lp.load("acorn")).population == 633
    assert after(30, lp.load("gosper-glider-gun")).population == 36 + 5


def test_each_named_rule_has_a_showpiece():
    shown = {pattern_of(entry).rule for entry in entries()} | {lp.load("single").rule}
    assert shown >= {named.rule for named in NAMED_RULES}
