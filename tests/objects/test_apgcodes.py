"""An object has one code, however it is turned or coloured."""

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.base.errors import notes_collected
from lifeplus.world import parse_world
from tests.support.games import GLIDER, cells_of


def test_a_hexagonal_object_has_one_code():
    assert {lp.identify(lp.parse(text), "B2/S34H").apgcode for text in ("2o!", "o$bo!", "o$o!")} == {"xp2_3"}


@pytest.mark.parametrize(
    ("rule", "count"), [("Life", 8), ("B2/S013V", 8), ("B2/S34H", 12), ("4555", 48), ("3D4/3E", 48), ("3D3/3H", 48)]
)
def test_a_rules_symmetries_are_all_that_it_cannot_tell_apart(rule, count):
    symmetries = parse_world(rule).rule.symmetries
    soup = lp.Pattern.random([6] * len(symmetries[0]), seed=1)
    later = soup.advanced(3, rule).cells()
    assert (len(set(symmetries)), len(later) > 0) == (count, True)
    assert np.array_equal(symmetries[0], np.eye(len(symmetries[0])))
    for matrix in symmetries:
        assert lp.Pattern.from_cells(soup.cells() @ matrix).advanced(3, rule) == lp.Pattern.from_cells(later @ matrix)


def test_colours_that_take_longer_to_come_back_change_no_code():
    report = lp.identify(lp.Pattern.from_cells(lp.parse(GLIDER).cells(), [1, 1, 2, 2, 3]), "QuadLife")
    assert (report.period, report.apgcode, report.name) == (12, "xq4_153", "glider")


def test_a_wide_volume_has_a_code():
    cube = lp.Pattern.from_array(np.ones((2, 2, 2)), (0, 0, 0))
    assert lp.identify(cube | cube.shifted(10**6, 0, 0), "5766").objects == {"3xs8_33-33": 2}


@pytest.mark.parametrize("states", [3, 4, 5, 70, 256])
def test_a_code_with_dying_states_reads_back_under_its_rule(states):
    ship = lp.Pattern.from_cells([(x, y) for x in range(states - 1) for y in (0, 1)], np.repeat(range(1, states), 2))
    code = lp.identify(ship, f"/2/{states}").apgcode
    again = lp.Universe(lp.parse(code), f"/2/{states}").pattern
    assert (code[:4], again.populations, again.apgcode()) == ("xq1_", ship.populations, code)


@pytest.mark.parametrize(("code", "is_old"), [("xp4_174_2", False), ("xp4_374_2", True)])
def test_the_period_tells_the_first_releases_codes_from_catagolues(code, is_old):
    with notes_collected() as notes:
        pattern = lp.Universe(lp.parse(code), "12/34/4").pattern
    assert (pattern.apgcode(), sorted(cells_of(pattern).values()), len(notes)) == ("xp4_174_2", [1] * 5 + [3], is_old)


def test_a_code_with_more_dying_states_than_the_rule_is_refused():
    with pytest.raises(lp.FormatError, match="lacks"):
        lp.Universe(lp.parse("xq1_11_66_22"), "/2/3")


def test_load_takes_a_code_and_sends_other_text_to_parse():
    assert lp.load("xq4_153").apgcode() == "xq4_153"
    assert lp.load("3xq4_66-996", rule="4555").apgcode() == "3xq4_66-996"
    with pytest.raises(lp.FormatError, match="holds no cells"):
        lp.load("yl144_1_16_afb5f3db909e60548f086e22ee3353ac")
    for text in "bo$2bo$3o!", "Bb2 Bc2":
        with pytest.raises(lp.LifeError, match=r"use lifeplus\.parse"):
            lp.load(text)
    with pytest.raises(lp.LifeError, match="no such file"):
        lp.load("xq4_153.rle")
