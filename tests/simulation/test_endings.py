"""How games end."""

from random import Random

import pytest

import lifeplus as lp
from lifeplus.objects import splitting
from lifeplus.simulation import cycle_detection
from lifeplus.simulation.live import LiveSimulation
from lifeplus.storage import BitPlanes, CellList
from tests.support.games import GLIDER, cells_of, engines_for, random_cells, random_game, universe_of

DIEHARD = "6bo$2o$bo3b3o!"
ON_THE_PLANE = ["sparse", "dense", "tiles", "auto"]
ON_BOARDS = ["sparse", "dense", "auto"]


@pytest.mark.parametrize("seed", range(60))
def test_endings_equal_the_oracles(seed):
    random = Random(seed)
    game = random_game(random, random.choice([2, 2, 3]), ["wrap", "absorb", "reflect"], colours=[1, 1, 2], wide=False)
    cells, limit = random_cells(random, game), random.choice([3, 20, 70])
    expected = game.ending(cells, limit)
    stop = expected[1] + (expected[2] or 0) if expected else limit
    last = game.after(cells, stop)
    for engine in engines_for(game):
        universe = universe_of(game, cells, engine=engine)
        outcome = universe.run(limit)
        assert outcome == (lp.Outcome(*expected) if expected else lp.Outcome("limit", reason="generations"))
        assert universe.generation == stop
        assert cells_of(universe.pattern) == last


def test_a_fractal_does_not_slip_past_the_population_limit(monkeypatch):
    """At generations 60, 120, 240 and so on it has the same population."""
    monkeypatch.setattr("lifeplus.simulation.simulation._SECONDS_BETWEEN_COUNTS", 0)
    universe = lp.Universe(lp.load("duo-chains"), size="unbounded", engine="sparse")
    assert universe.run(200, max_population=2200).reason == "population"


@pytest.mark.parametrize("engine", ON_THE_PLANE)
@pytest.mark.parametrize("step", [1, 7, 64, 129])
def test_diehard_dies_at_130_whatever_the_step(engine, step):
    universe = lp.Universe(lp.parse(DIEHARD), engine=engine)
    while universe.generation < 129:
        universe.step(min(step, 129 - universe.generation))
    assert universe.population == 2
    assert (universe.run(), universe.generation) == (lp.Outcome("extinct", 130), 130)


@pytest.mark.parametrize("engine", ON_THE_PLANE)
@pytest.mark.parametrize(
    ("text", "rule", "outcome", "population"),
    [
        (DIEHARD, None, lp.Outcome("extinct", 130), 0),
        ("3o$bo!", None, lp.Outcome("periodic", 9, 2), 12),
        ("2o$2o!", None, lp.Outcome("still", 0, 1), 4),
        ("10o!", None, lp.Outcome("periodic", 2, 15), 18),
        (GLIDER, None, lp.Outcome("moving", 0, 4, (1, 1)), 5),
        ("b2o$o2bo!", "Seeds", lp.Outcome("moving", 0, 1, (0, -1)), 4),
        ("b!", None, lp.Outcome("extinct", 0), 0),
    ],
)
def test_endings_on_the_plane(engine, text, rule, outcome, population):
    universe = lp.Universe(lp.parse(text), rule, engine=engine)
    assert universe.run() == outcome
    assert (universe.generation, universe.population) == (outcome.since + (outcome.period or 0), population)


@pytest.mark.parametrize("engine", ON_BOARDS)
@pytest.mark.parametrize(("size", "period"), [("16x16", 64), ("8x6", 96), ("23x17", 4 * 23 * 17)])
def test_a_glider_on_a_torus(engine, size, period):
    assert lp.Universe(lp.parse(GLIDER), size=size, engine=engine).run() == lp.Outcome("periodic", 0, period)


@pytest.mark.parametrize("engine", ON_BOARDS)
def test_a_glider_becomes_a_block_in_the_far_corner(engine):
    universe = lp.Universe(lp.parse(GLIDER).shifted(-4, -4), size="8x8", edge="absorb", engine=engine)
    assert universe.run() == lp.Outcome("still", 23, 1)
    assert universe.pattern == lp.parse("2o$2o!").shifted(2, 2)


def test_moving_along_a_tube():
    assert lp.Universe(lp.parse(GLIDER), "B3/S23:T0,8").run() == lp.Outcome("moving", 0, 32, (8, 0))


@pytest.mark.parametrize(("limit", "kind"), [(95, "limit"), (96, "periodic"), (97, "periodic")])
def test_the_limit_is_exact(limit, kind):
    universe = lp.Universe(lp.parse(GLIDER), size="8x6")
    assert (universe.run(limit).kind, universe.generation) == (kind, min(limit, 96))
    assert (universe.run().period, universe.generation) == (96, 96)


def test_since_is_absolute_and_run_never_goes_back():
    universe = lp.Universe(lp.parse("#CXRLE Gen=1000\nx = 3, y = 2\n3o$bo!"))
    universe.step(5001)
    there = universe.pattern
    assert universe.run() == lp.Outcome("periodic", 1009, 2)
    assert (universe.generation, universe.pattern) == (6001, there)


def test_a_known_ending_reaches_far_generations():
    universe = lp.Universe(lp.parse(GLIDER), size="8x6")
    start = universe.pattern
    universe.run()
    universe.step(96 * 10**30)
    assert universe.pattern == start


def test_an_empty_universe_steps_at_once():
    universe = lp.Universe(lp.parse(DIEHARD))
    universe.step(10**100)
    assert (universe.generation, universe.population) == (10**100, 0)


def test_a_matching_hash_is_confirmed_on_the_cells(monkeypatch):
    for storage in CellList, BitPlanes:
        monkeypatch.setattr(storage, "fingerprint", lambda _: 0)
    assert lp.Universe(lp.parse(GLIDER), size="9x7").run(100).kind == "limit"


def test_memory_is_bounded_and_the_ending_still_exact(monkeypatch):
    monkeypatch.setattr(cycle_detection, "_MAX_SAMPLES", 16)
    universe = lp.Universe(lp.parse(GLIDER), size="9x7")
    while (outcome := universe.run(1)).kind == "limit":
        assert len(universe._repeats._samples) <= 16
    assert (outcome, universe.generation) == (lp.Outcome("periodic", 0, 252), 252)


@pytest.mark.parametrize("engine", ON_THE_PLANE)
def test_the_population_budget(engine):
    universe = lp.Universe(lp.parse("b2o$2o$bo!"), "Life without Death", engine=engine)
    assert universe.run(max_population=717) == lp.Outcome("limit", reason="population")
    assert (universe.generation, universe.population) == (50, 718)


def test_the_time_budget(counted_time):
    assert lp.Universe(lp.load("gosper-glider-gun")).run(None, seconds=0.05) == lp.Outcome("limit", reason="seconds")


def test_a_live_game_stops_at_its_ending_however_short_of_time():
    universe = LiveSimulation([lp.Universe(lp.parse("3o$bo!")).position])
    while not universe.outcome:
        universe.play(universe.generation + 1, seconds=0)
    assert (universe.outcome, universe.generation) == (lp.Outcome("periodic", 9, 2), 11)


@pytest.mark.parametrize(
    ("rule", "colours", "size"), [("Life", 2, (300, 300)), ("345/2/4", 1, (40, 40)), ("4555", 1, (50, 50, 50))]
)
def test_splitting_one_cluster_of_each_shape_equals_splitting_them_all(rule, colours, size, monkeypatch):
    universe = lp.Universe(lp.Pattern.random(size, 0.3, seed=1, colours=colours), rule, colours=colours)
    universe.step(300 if rule == "Life" else 60)
    cells, results = (universe.pattern | universe.pattern.shifted([1000] * len(size))).storage, []
    for little_work in 0, 10**9:
        monkeypatch.setattr(splitting, "_LITTLE_WORK", little_work)
        objects, rest = splitting.split(universe.world, cells, (4,))
        results.append((sorted((one.place, one.periodic.apgcode) for one in objects), lp.Pattern(rest)))
    assert results[0] == results[1]
    assert len(results[0][0]) > 1
