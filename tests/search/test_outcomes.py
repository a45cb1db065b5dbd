"""`lp.outcomes`, held to the oracle and to the slower ways of playing a game."""

import pickle
from dataclasses import replace

import pytest

import lifeplus as lp
from tests.support.oracle import Game

BLOCK, GLIDER = "xs4_33", "xq4_153"


def test_known_endings():
    names = "diehard", "r-pentomino", "glider", "pulsar"
    diehard, pentomino, glider, pulsar = lp.outcomes(lp.load(name) for name in names)
    assert diehard == lp.Outcome("extinct", 130, objects={})
    assert (pentomino.kind, pentomino.since, sum(pentomino.objects.values())) == ("settled", 1103, 25)
    assert list(pentomino.objects.items())[:2] == [(BLOCK, 8), (GLIDER, 6)]
    assert glider == lp.Outcome("moving", 0, 4, (1, 1), objects={GLIDER: 1})
    assert (pulsar.kind, pulsar.period) == ("periodic", 3)
    assert pickle.loads(pickle.dumps(pentomino)) == pentomino


@pytest.mark.parametrize(
    ("rule", "game", "size"),
    [
        ("B3/S23", Game(), (5, 5)),
        ("B3/S23/C4", Game(states=4), (9, 9)),
        ("B3/S23:colours=2", Game(colours=2), (5, 4)),
        ("4555", Game(frozenset({5}), frozenset({4, 5}), (None,) * 3, orders=frozenset({1, 2, 3})), (4, 4, 3)),
    ],
)
def test_endings_are_the_oracles(rule, game, size):
    colours = max(game.colours, 2 * (game.states > 2))  # the second colour serves as a dying state
    soups = [lp.Pattern.random(size, 0.5, seed, colours).shifted([7] * len(size)) for seed in range(20)]
    compared = 0
    for soup, outcome in zip(soups, lp.outcomes(soups, rule), strict=True):
        if ending := game.ending(dict(zip(soup, soup.states().tolist(), strict=True)), 30):
            assert (outcome.kind, outcome.since, outcome.period, outcome.shift) == ending
            compared += 1
    assert compared >= 8


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H", "LifeHistory", "WireWorld", "B3/S23:T12,12"])
def test_outcomes_are_those_of_identify(rule):
    soups = [lp.Pattern.random((5, 5), 0.4, seed) for seed in range(4)]
    for soup, outcome in zip(soups, lp.outcomes(soups, rule, workers=2), strict=True):
        report = lp.identify(soup, rule)
        assert outcome == replace(report.outcome, objects=report.objects)


def test_a_rule_that_strobes_is_played_from_an_odd_generation():
    starts = [lp.Universe(lp.parse(text), "B01234567/S0").pattern.advanced(1) for text in ("o!", "3o!", "2o$bo!")]
    assert [replace(one, objects=None) for one in lp.outcomes(starts)] == [lp.Universe(one).run() for one in starts]


def test_a_start_that_is_late_empty_or_wide_is_played_too():
    late, block = lp.load("diehard").advanced(100), lp.parse("2o$2o!")
    found = lp.outcomes([late, block - block, lp.Pattern.random((8, 8), 0), block | block.shifted(10**6, 0)])
    assert [(one.since, one.objects) for one in found] == [(130, {}), (0, {}), (0, {}), (0, {BLOCK: 2})]
    assert lp.outcomes([]) == []


def test_each_pattern_of_a_mixed_list_ends_as_it_does_alone():
    sizes = (16, 16), (3, 3), (70, 9), (5, 130)
    patterns = [lp.Pattern.random(size, 0.4, seed) for seed in range(3) for size in sizes]
    patterns[2:2] = [lp.load("glider"), lp.parse("b3o$o3bo$2ob2o!", rule="B36/S125")]
    patterns[9:9] = [lp.load("bays-4555-glider"), lp.load("pentadecathlon") | lp.load("pulsar").shifted(5000, 0)]
    for pattern, outcome in zip(patterns, lp.outcomes(patterns, workers=1), strict=True):
        report = lp.identify(pattern)
        assert outcome == replace(report.outcome, objects=report.objects)
        assert list(outcome.objects) == list(report.objects)


def test_a_gun_and_an_explosion_end_at_a_limit():
    gun, chaos = lp.outcomes([lp.load("gosper-glider-gun"), lp.parse("2o$obo$bo!", rule="B2/S")])
    assert (gun.kind, gun.reason, [code[:5] for code in gun.objects]) == ("limit", "growth", ["yl30_"])
    assert chaos == lp.Outcome("limit", reason="growth")


@pytest.mark.parametrize("wrong", [lp.parse("3o!"), "glider", ["glider"], 7])
def test_only_a_list_of_patterns_is_taken(wrong):
    with pytest.raises(lp.LifeError, match="is needed"):
        lp.outcomes(wrong)
