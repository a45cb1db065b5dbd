"""Every engine equals the oracle, positions included.

The compiler is checked on many rules, through the engines that need no machine code. The compiled engines are checked
on many spaces under a few fixed rules, and on a few random rules, because each rule costs them a kernel.
"""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

import lifeplus as lp
from bench.baseline import stepper
from lifeplus.compiler import circuit_for
from lifeplus.compiler.llvm import machine, rows, tiles
from lifeplus.engines.dense import board
from lifeplus.storage import BitPlanes
from lifeplus.world.rules import LIFE
from tests.support.games import (
    BAYS_GLIDER,
    FIXED_RULES,
    GLIDER,
    UNCOMPILED_ENGINES,
    cells_of,
    check_against_oracle,
    points_of,
    random_cells,
    random_game,
    randoms,
    universe_of,
)
from tests.support.oracle import Game

KINDS_OF_RULE = {
    "2D": {"dimensions": 2},
    "2D colours": {"dimensions": 2, "colours": [2, 4]},
    "3D": {"dimensions": 3},
    "3D colours": {"dimensions": 3, "colours": [2, 4]},
    "3D dying states": {"dimensions": 3, "states": [3, 4, 5, 9]},
}
LONGEST_STEPS = {2: 9, 3: 2}


@pytest.mark.parametrize("kind", KINDS_OF_RULE)
def test_random_rules(kind):
    for seed in range(30):
        random = Random(f"{kind} {seed}")
        game = random_game(random, **KINDS_OF_RULE[kind])
        check_against_oracle(random, game, LONGEST_STEPS[len(game.size)], UNCOMPILED_ENGINES if seed >= 2 else None)


@pytest.mark.parametrize("edge", [None, "wrap", "absorb", "reflect"])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_every_engine_in_random_spaces(dimensions, edge):
    longest_step = LONGEST_STEPS[dimensions] if edge else {2: 13, 3: 3}[dimensions]
    for rule, seed in product(FIXED_RULES[dimensions], range(5 if dimensions == 2 and edge else 2)):
        random = Random(f"{rule} {edge} {seed}")
        check_against_oracle(random, replace(random_game(random, dimensions, [edge]), **rule), longest_step)


@settings(max_examples=30)
@given(randoms)
def test_colour_never_changes_which_cells_live(random):
    game = random_game(random, random.choice([2, 3]), colours=[2, 4])
    cells = random_cells(random, game)
    for engine in UNCOMPILED_ENGINES:
        coloured = universe_of(game, cells, engine=engine)
        plain = universe_of(replace(game, colours=1), dict.fromkeys(cells, 1), engine=engine)
        coloured.step(6)
        plain.step(6)
        assert points_of(coloured.pattern) == points_of(plain.pattern)


@settings(max_examples=40)
@given(randoms)
def test_wall_births(random):
    game = random_game(random, random.choice([2, 3]), edges=["absorb", "reflect"], colours=[1, 2])
    cells = random_cells(random, game)
    for step in list(universe_of(game, cells, engine="sparse").trace(2))[1:]:
        cells, *counts = game.step(cells)
        assert [step.imaginary, step.reflected] == counts


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize(("shape", "rule", "birth"), [((999, 1000), "Life", 3), ((70, 50, 130), "4555", 5)])
def test_large_tori_equal_the_baseline(shape, rule, birth, threads, monkeypatch):
    monkeypatch.setattr(board, "_WORK_PER_THREAD", 1)
    cells = np.random.default_rng(1).random(shape) < 0.2
    step, expected = stepper(cells, birth)
    universe = lp.Universe(lp.Pattern.from_array(cells), rule, shape[::-1], engine="dense", threads=threads)
    for generations in (1, 2, 7) if birth == 5 else (1, 133, 66):
        universe.step(generations)
        for _ in range(generations):
            step()
        assert expected.any()
        assert np.array_equal(universe.pattern.to_array(), expected)


@pytest.mark.parametrize("edge", ["absorb", "reflect"])
@pytest.mark.parametrize(("size", "rule"), [((2000, 300), "Life"), ((70, 60, 50), "Orthogonal")])
def test_bands_and_threads_respect_walls(size, rule, edge, monkeypatch):
    monkeypatch.setattr(board, "_WORK_PER_THREAD", 1)
    soup = lp.Pattern.random(size, 0.12 if rule == "Life" else 0.01, seed=1, colours=2)
    dense, sparse = (lp.Universe(soup, rule, size, edge, 2, engine, threads=3) for engine in ("dense", "sparse"))
    dense.step(13)
    sparse.step(13)
    assert dense.pattern == sparse.pattern


def test_a_large_soup_on_the_plane_is_the_same_on_every_fast_engine():
    soup = lp.Pattern.random((2400, 2200), seed=2)
    results = set()
    for engine, threads in ("dense", 2), ("tiles", 1), ("tiles", 2), ("auto", 1):
        universe = lp.Universe(soup, engine=engine, threads=threads)
        for generations in 3, 2, 1500:
            universe.step(generations)
        results.add(universe.pattern)
    assert len(results) == 1


def test_a_large_soup_in_space_is_the_same_on_every_fast_engine():
    soup, results = lp.Pattern.random((250, 250, 200), density=0.2, seed=2), set()
    for engine, threads in ("dense", 2), ("tiles", 1), ("tiles", 2), ("hashlife", 2), ("auto", 1):
        universe = lp.Universe(soup, "5766", engine=engine, threads=threads)
        for generations in 3, 2, 30:
            universe.step(generations)
        results.add(universe.pattern)
    assert len(results) == 1


@pytest.mark.parametrize(("engine", "periods"), [("tiles", 20_000), ("hashlife", 10**25), ("auto", 10**25)])
def test_ships_in_space_fly_apart_for_ever(engine, periods):
    ship = lp.Pattern.from_cells(BAYS_GLIDER)
    shift = lp.identify(lp.Universe(ship, "4555").pattern).shift
    one = ship.shifted(*(10 * distance for distance in shift))
    universe = lp.Universe(one | lp.Pattern.from_cells(-one.cells()), "4555", engine=engine)
    universe.step(4 * periods)
    far = one.shifted(*(periods * distance for distance in shift))
    assert (universe.population, universe.pattern & far) == (20, far)


def test_tiles_grow_from_a_few_cells_and_are_reused():
    gun = lp.Universe(lp.load("gosper-glider-gun"), engine="tiles")
    gun.step(30_000)
    assert gun.population == 36 + 5 * 1000
    glider = lp.Universe(lp.parse(GLIDER), engine="tiles")
    lp.set_memory_limit("100kB")
    glider.step(400_000)
    assert glider.pattern == lp.parse(GLIDER).shifted(100_000, 100_000)


@pytest.mark.parametrize("engine", ["sparse", "tiles", "hashlife", "auto"])
def test_cells_far_apart(engine):
    far = 10**15
    glider = lp.parse(GLIDER)
    pattern = glider.shifted(-far, far) | glider.shifted(far, -far) | glider.shifted(far, far)
    universe = lp.Universe(pattern, engine=engine)
    universe.step(40)
    assert universe.pattern == pattern.shifted(10, 10)


@pytest.mark.parametrize("engine", ["sparse", "auto"])
def test_a_huge_torus_wraps_at_the_cost_of_its_population(engine):
    start = lp.parse(GLIDER).shifted(499_990, 499_990)
    universe = lp.Universe(start, size="1000000x1000000", engine=engine)
    universe.step(80)
    assert universe.pattern == lp.parse(GLIDER).shifted(-499_990, -499_990)


@pytest.mark.parametrize("edge", ["wrap", "absorb", "reflect"])
def test_auto_heeds_an_edge_that_it_ignored_while_far_away(edge, counted_time):
    game = Game(size=(10**6, 10**6), edge=edge)
    cells = cells_of(lp.parse(GLIDER).shifted(499_000, 499_010))
    universe = universe_of(game, cells)
    universe.step(2000)
    assert universe.engine != "sparse"
    universe.step(2200)
    near_the_edge = {(x + 950, y + 950): state for (x, y), state in cells.items()}  # where it is in generation 3,800
    assert cells_of(universe.pattern) == game.after(near_the_edge, 400)


@pytest.mark.parametrize("engine", ["sparse", "dense", "tiles", "hashlife", "auto"])
def test_outgrowing_memory_leaves_a_whole_generation(engine):
    start = lp.Pattern.random((8, 8), seed=1)
    universe = lp.Universe(start, "B12/S", engine=engine)
    lp.set_memory_limit("300kB")
    with pytest.raises(lp.MemoryLimitError, match="limit is 300 KB") as raised:
        universe.step(10**6)
    assert f"at generation {universe.generation:,}:" in str(raised.value)
    assert universe.run().reason == "memory"
    reached = universe.pattern
    lp.set_memory_limit(None)
    again = lp.Universe(start, "B12/S", engine="dense")
    again.step(reached.generation)
    assert reached.generation > 0
    assert reached == again.pattern


def test_a_pattern_is_not_changed_by_later_steps():
    for engine in "dense", "tiles":
        universe = lp.Universe(lp.load("acorn"), engine=engine)
        universe.step(8)
        taken = universe.pattern
        universe.step(8)
        assert cells_of(taken) == Game().after(cells_of(lp.load("acorn")), 8)


@pytest.mark.parametrize("engine", ["sparse", "dense", "tiles", "hashlife"])
def test_a_pattern_that_has_lost_its_other_colours_plays_in_one(engine):
    white = lp.Pattern.from_array(np.array([[1, 1, 1, 0, 2]])) - lp.Pattern.from_cells([(4, 0)])
    universe = lp.Universe(white, "Life", engine=engine)
    universe.step(9)
    assert cells_of(universe.pattern) == {(1, -1): 1, (1, 0): 1, (1, 1): 1}


def test_life_takes_nineteen_gates():
    assert circuit_for(LIFE).gates == 19
    assert circuit_for(LIFE) is circuit_for(LIFE, ())


@pytest.fixture
def widest_vectors(monkeypatch):
    caches = board.board_for, rows.row_kernel, tiles.tile_kernel
    monkeypatch.setattr(machine.Processor, "vector_words", 8)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


def test_kernels_for_the_widest_vectors(widest_vectors):
    check_against_oracle(Random(1), Game(), 9)
    check_against_oracle(Random(2), Game(size=(577, 7), edge="reflect"), 9)


@pytest.mark.parametrize("edge", ["wrap", "absorb", "reflect"])
@pytest.mark.parametrize(("width", "depth"), [(9, ()), (130, ()), (5, (3,))])
def test_narrow_rows_share_a_vector_at_any_height(widest_vectors, width, depth, edge):
    random = Random(3)
    for height in 2, 3, 5, 8, 19:
        game = Game(birth={3, 6}, size=(width, height, *depth), edge=edge)
        board_cells = product(*(range(-(side // 2), side - side // 2) for side in game.size))
        cells = {cell: 1 for cell in board_cells if random.random() < 0.3}
        universe = universe_of(game, cells, engine="dense")
        universe.step(2)
        assert cells_of(universe.pattern) == game.after(cells, 2)


def test_tiles_that_are_empty_hide_no_cells():
    universe = lp.Universe(lp.load("r-pentomino"), engine="tiles")
    for _ in range(40):
        universe.step(30)
        view = universe._driver.now().cells
        assert BitPlanes.window(view, view.bounds).population == universe.population
