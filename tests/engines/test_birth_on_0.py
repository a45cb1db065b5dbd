"""Larger than Life with birth on 0, where a pattern is the cells that differ from the background."""

from itertools import product
from random import Random

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.world.rules import parse_rule
from tests.engines.test_families import check, soup
from tests.support import family_oracle as oracle
from tests.support.games import GLIDER, cells_of, pattern_of

TWINS = {"R1,C0,S0-4,6-8,B0-4,7-8": "B0123478/S01234678", "R1,C0,S2,B0-1,3": "B013/S2"}


def square(x, y, _):
    return (x, y) != (0, 0)


def signed(x, y, _):
    return [[1, 2, -1], [1, 3, 1], [-2, 2, 1]][y + 1][x + 1]


def triangles(x, y, is_odd):
    return (x, y) != (0, 0) and abs(y) <= 1 and abs(x) <= 2 - (y == (-1 if is_odd else 1))


DEFINITIONS = {  # weight, reach, birth and survival
    "R2,C0,M1,S9..25,B0..11,NM": (square, 2, range(12), range(8, 25)),
    "R2,C0,S3-9,25,B0-5,20-24": (square, 2, {*range(6), *range(20, 25)}, range(3, 10)),
    "R1,C0,S2-4,8,B0-2,7,NW129131a21": (signed, 1, {0, 1, 2, 7}, {2, 3, 4, 8}),
    "R1,C0,S1-4,9-11,B0-2,7-9,NW129131a21": (signed, 1, {0, 1, 2, 7, 8, 9}, {1, 2, 3, 4, 9, 10, 11}),
    "R1,C0,S2-5,B0-3,9,NL": (triangles, 2, {0, 1, 2, 3, 9}, {2, 3, 4, 5}),
}


@pytest.mark.parametrize("rule", DEFINITIONS)
@pytest.mark.parametrize(("size", "edge"), [(None, None), ((67, 5), "wrap"), ((7, 9), "absorb")])
def test_every_engine_gives_the_cells_that_differ_from_the_background(rule, size, edge):
    weight, reach, birth, survival = DEFINITIONS[rule]
    true_rule = oracle.larger_than_life(weight, reach, birth, survival)
    cells = soup(Random(rule), 1, *size or (6, 5))
    universes = [lp.Universe(pattern_of(cells), rule, size, edge, engine=name) for name in ("sparse", "bytes", "auto")]
    for generation in range(4):
        cells = oracle.stepped(cells, oracle.against_background(true_rule, generation), reach, size, edge == "wrap")
        for universe in universes:
            universe.step()
            assert cells_of(universe.pattern) == cells, (universe.engine, generation)


def test_populations_are_those_of_golly_5():
    y, x = np.mgrid[:16, :16]
    start = lp.Pattern.from_array((x * x * y + 3 * y * y + x) // 5 % 2)
    known = {
        "R2,C0,S8-24,B0-11": 98,
        "R3,C0,S2-15,B0-6,20-30,NC": 248,
        "R2,C0,S1-8,B0,2-5,NH": 148,
        "R2,C0,S20-81,B0-40,NG": 59,
        "R1,C0,S2-9,B0-3,NW121212121,02": 270,
    }
    assert {rule: start.advanced(7, rule).population for rule in known} == known


@pytest.mark.parametrize("rule", TWINS)
@pytest.mark.parametrize("board", ["", ":T20,20", ":P12,9", ":K12*,9"])
def test_at_range_1_it_plays_and_ends_as_its_life_like_twin(rule, board):
    start = lp.Pattern.random((6, 6), 0.4, seed=2)
    ours, twin = (lp.Universe(start, own + board) for own in (rule, TWINS[rule]))
    for universe in ours, twin:
        universe.step(3)
    resumed = lp.Universe(lp.parse(ours.pattern.to_text()))
    for universe in resumed, twin:
        universe.step()
    assert cells_of(resumed.pattern) == cells_of(twin.pattern) != {}
    assert str(resumed.run(300)) == str(twin.run(300))


@pytest.mark.parametrize("rule", TWINS)
def test_a_census_is_that_of_its_life_like_twin(rule, command):
    options = "--soups", 6, "--soup-size", 5, "--seed", "a", "--json"
    ours, twin = (command("search", "-r", f"{own}:T12,12", *options).json for own in (rule, TWINS[rule]))
    for part in "objects", "endings":
        assert ours[part] == twin[part]


def test_objects_have_the_names_that_they_have_under_the_twin():
    assert lp.identify(lp.parse(GLIDER, rule="R1,C0,S0-4,6-8,B0-4,7-8")).name == "glider"


def test_the_literal_rule_plays_the_live_cells_themselves():
    rule = "R2,C0,M1,S9..25,B0..11,NM,literal"
    definition = oracle.larger_than_life(*DEFINITIONS[rule.removesuffix(",literal")])
    for cells, edge in product([{}, soup(Random(1), 1, 5, 5)], ["wrap", "absorb"]):
        check(cells, rule, definition, (9, 7), edge)
    saved = lp.parse(GLIDER, rule=f"{rule}:T20,20").to_text()
    assert str(lp.parse(saved).world) == f"{rule}:T20,20"
    with pytest.raises(lp.RuleError, match="needs a board"):
        lp.Universe(lp.parse(GLIDER), rule)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("R2,C0,M1,S9..25,B0..11,NM", "R2,C0,S8-24,B0-11"),
        ("r1,c0,s2,b0,3,nn, Literal", "R1,C0,S2,B0,3,NN,literal"),
        ("R2,C3,M1,S9..25,B0..11,NM,literal", "R2,C3,M1,S9..25,B0..11,NM"),
    ],
)
def test_spellings(text, canonical):
    assert str(parse_rule(text)) == canonical
    assert parse_rule(canonical) == parse_rule(text)
