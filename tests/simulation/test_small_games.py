"""Small games end the same, whether or not the compiled code has come to be used."""

import pytest

import lifeplus as lp
from lifeplus.simulation import small_games
from tests.support.marks import slow

pytestmark = pytest.mark.xdist_group("search")


def ending(monkeypatch, pattern, rule, compiled, **limits):
    monkeypatch.setattr(small_games, "_is_worth_loading", lambda: compiled)
    universe = lp.Universe(pattern, rule)
    return universe.run(**limits), universe.generation, universe.pattern, universe._driver.engine.name


@pytest.mark.parametrize(
    ("rule", "size", "soups"),
    [
        ("Life", (7, 7), 60),
        ("Life", (16, 16), 10),
        ("B36/S125", (9, 5), 10),
        ("4555", (5, 5, 5), 20),
        ("345/3/4", (6, 6), 1),
        slow("345/3/4", (6, 6), 8),
    ],
)
def test_soups(monkeypatch, rule, size, soups):
    for seed in range(soups):
        soup = lp.Pattern.random(size, seed=seed).shifted(*(-31, 10**12, 5)[: len(size)])
        slow, quick = (ending(monkeypatch, soup, rule, compiled, limit=5000) for compiled in (False, True))
        assert quick[:3] == slow[:3], seed


@pytest.mark.parametrize("name", ["glider", "pulsar", "diehard", "r-pentomino", "copperhead", "queen-bee-shuttle"])
def test_each_kind_of_ending_takes_no_stepping(monkeypatch, name):
    slow, quick = (ending(monkeypatch, lp.load(name), None, compiled) for compiled in (False, True))
    assert quick[:3] == slow[:3]
    assert quick[3] == "sparse"


@pytest.mark.parametrize(
    ("name", "limits"),
    [("diehard", {"limit": 129}), ("gosper-glider-gun", {"limit": 500}), ("r-pentomino", {"max_population": 200})],
)
def test_limits_hold(monkeypatch, name, limits):
    slow, quick = (ending(monkeypatch, lp.load(name), None, compiled, **limits) for compiled in (False, True))
    assert quick[:3] == slow[:3]
    assert quick[0].kind == "limit"
