"""Short runs of small patterns, which need no engine."""

import subprocess
import sys
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

import lifeplus as lp
from lifeplus.base import clock
from lifeplus.base.budget import counting
from lifeplus.engines import small_patterns, sparse
from lifeplus.storage import algebra
from lifeplus.world import parse_world
from tests.support.games import FIXED_RULES, GLIDER, cells_of, pattern_of, random_cells, random_game, rule_text


@pytest.fixture(params=["Python", "a kernel"])
def _either_way(request, monkeypatch):
    monkeypatch.setattr(small_patterns, "_WORTH_COMPILING", -1 if request.param == "a kernel" else 10**18)


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize(("dimensions", "number"), [(2, 0), (2, 1), (2, 4), (2, 5), (3, 1), (3, 4)])
def test_short_runs_follow_the_oracle(dimensions, number):
    random = Random(f"{dimensions} {number}")
    game = replace(random_game(random, dimensions, [None]), **FIXED_RULES[dimensions][number])
    for generations in (1, 4, 13) if dimensions == 2 else (5,):
        cells = random_cells(random, game)
        later = pattern_of(cells, dimensions).advanced(generations, rule_text(game), colours=game.colours)
        assert (cells_of(later), later.generation) == (game.after(cells, generations), generations)


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("rule", ["B3/S23", "B2/S", "B2/S34H", "B013/S23", "B025/S138", "B2n3/S23-q", "LifeHistory"])
def test_longer_runs_agree_with_a_universe(rule):
    """Among them are runs that die, that change box many times, and that stop being small."""
    for seed, generations in enumerate([0, 33, 100, 301]):
        soup = lp.Pattern.random((3 + 3 * seed, 7), seed=seed).shifted(10**17, -5).advanced(1, rule)
        universe = lp.Universe(soup, engine="integers" if "History" not in rule else "sparse")
        universe.step(generations)
        later, expected = soup.advanced(generations), universe.pattern
        assert (later, later.generation, later.bounds) == (expected, expected.generation, expected.bounds)
        assert later.to_text() == expected.to_text()


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("rule", ["B3/S23", "B2/S/3", "B013/S23", "D3:B4/S5/C3"])
def test_runs_that_go_on_in_an_earlier_box_agree_with_one_long_run(rule):
    soup = lp.Pattern.random((5, 5, 5) if "D3" in rule else (7, 7), seed=2)
    universe = lp.Universe(soup, rule, engine="integers")
    universe.step(1)
    later = universe.pattern
    for generations in [1] * 9 + [5, 2, 7]:
        before, later, fresh = later, later.advanced(generations), lp.Universe(later)
        universe.step(generations)
        fresh.step(generations)
        assert later == universe.pattern == fresh.pattern
        assert (later == before) == (cells_of(later) == cells_of(before))


def test_watching_counts_the_same_work_as_the_sparse_engine():
    """A stored census depends on that count."""
    world, cells = parse_world("B3/S23"), lp.load("r-pentomino").storage
    with counting():
        *_, last = islice(small_patterns.each_generation(world.rule, cells), 50)
        counted = clock.now()
    with counting():
        for _ in range(50):
            cells = sparse.stepped(world, cells)
        assert (clock.now(), algebra.equal(cells, last)) == (counted, True)


def test_a_first_small_job_loads_no_compiler():
    program = f"""
import sys, lifeplus as lp
glider = lp.parse("{GLIDER}")
pair = glider | glider.rotated(2).shifted(20, 0)
print(pair.advanced(100).population, glider.apgcode(), "llvmlite" in sys.modules)
for _ in range(500):
    pair.advanced(100)
print("llvmlite" in sys.modules, "numba" in sys.modules)
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output.split() == ["10", "xq4_153", "False", "True", "False"]
