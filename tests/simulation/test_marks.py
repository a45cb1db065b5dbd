"""A game with marks is judged by its live cells, and keeps its marks."""

import pickle

import pytest
from hypothesis import given, settings

import lifeplus as lp
from lifeplus.render import plots
from lifeplus.simulation.live import LiveSimulation
from tests.support import family_oracle as oracle
from tests.support.games import GLIDER, cells_of, pattern_of, randoms

HERSCHEL = "o$3o$obo$2bo!"


def stepped(cells, generations, size=None):
    for _ in range(generations):
        cells = oracle.stepped(cells, oracle.life_super, size=size, wraps=True)
    return cells


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper", "LifeInvestigator"])
def test_a_herschel_settles_at_128(rule):
    start = lp.parse(HERSCHEL, rule=rule)
    universe = lp.Universe(start)
    assert universe.run() == lp.Outcome("settled", 128)
    assert universe.pattern == start.advanced(128)


def test_a_ship_moves_and_goes_on_leaving_its_trail():
    start = lp.parse(GLIDER, rule="LifeHistory")
    universe = lp.Universe(start)
    assert universe.run() == lp.Outcome("moving", 0, 4, (1, 1))
    universe = pickle.loads(pickle.dumps(universe))
    universe.step(1996)
    assert universe.pattern == start.advanced(2000)
    assert universe.populations[2] > 1000


def test_a_game_of_only_boundary_cells_and_marks_is_extinct():
    universe = lp.Universe(lp.parse("x = 3, y = 2, rule = LifeHistory\n2AF$2A!"))
    assert universe.run() == lp.Outcome("extinct", 2)
    assert (universe.generation, universe.pattern.populations) == (2, {2: 4, 6: 1})


def test_ships_escape_from_among_boundary_cells():
    start = lp.parse(HERSCHEL, rule="LifeHistory") | lp.Pattern.from_cells([(200, 0)], 6)
    assert lp.Universe(start).run() == lp.Outcome("settled", 128)


def test_a_far_generation_on_a_torus_is_reached_by_a_repeat_of_the_marks_too():
    start = lp.parse(GLIDER, rule="LifeHistory:T8,8")
    universe = lp.Universe(start)
    assert universe.run() == lp.Outcome("periodic", 0, 32)
    universe.step(32 * 10**12)
    assert universe.pattern == start.advanced(64)


def test_an_ending_that_is_long_past_leaves_the_game_where_it_is():
    universe = lp.Universe(lp.parse(GLIDER, rule="LifeHistory:T8,8"))
    universe.step(10**12)
    before = universe.pattern
    assert universe.run() == lp.Outcome("periodic", 0, 32)
    assert (universe.generation, universe.pattern) == (10**12, before)


@settings(max_examples=25)
@given(randoms)
def test_endings_among_marks_and_boundaries_are_those_of_the_oracle_s_live_cells(random):
    states = [0, 0, 0, 0, 1, 1, 1, 2, 3, 4, 7, 9, 10, 13, *random.choice([[6], [8, 14, 18], []])]
    cells = {(x, y): state for x in range(-3, 3) for y in range(-3, 3) if (state := random.choice(states))}
    universe = lp.Universe(pattern_of(cells, 2), "LifeSuper:T6,6")
    outcome, seen = universe.run(), []
    while (alive := {cell for cell, state in cells.items() if state % 2}) and alive not in seen:
        seen.append(alive)
        cells = stepped(cells, 1, (6, 6))
    since = seen.index(alive) if alive else len(seen)
    assert (outcome.since, outcome.period) == (since, len(seen) - since or None)
    assert cells_of(universe.pattern) == cells


def test_the_lab_stops_at_the_ending():
    start = lp.parse(HERSCHEL, rule="LifeHistory")
    universe = LiveSimulation([lp.Universe(start).position])
    while not universe.outcome:
        universe.play(universe.generation + 500, 60)
    assert (universe.outcome, universe.position) == (lp.Outcome("settled", 128), start.advanced(128))


def test_a_plot_leaves_out_the_marks(monkeypatch, tmp_path):
    tops, axes = [], plots._axes
    monkeypatch.setattr(plots, "_axes", lambda *arguments: tops.append(arguments[-1]) or axes(*arguments))
    lp.parse(GLIDER, rule="LifeHistory").render(tmp_path / "a.png", view="plot", frames=40)
    assert tops == [5]
