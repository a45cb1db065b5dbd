"""The definition of ash, and the search's compiled test held to it."""

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.objects import ash_of, census
from lifeplus.position.placing import engine_cells
from lifeplus.search.ash_census import AshCensus
from lifeplus.search.tally import Tally
from lifeplus.world import parse_world
from tests.support.games import GLIDER

BLOCK, PENTADECATHLON, FIGURE_EIGHT = map(lp.parse, ["2o$2o!", "2bo4bo$2ob4ob2o$2bo4bo!", "3o$3o$3o$3b3o$3b3o$3b3o!"])
HASSLER = lp.parse("xp196_yfccy28e1e88gzyeks8y2330311zyqoozwggzw11y6ggzg88c0ccy2132z0117871y233")


def bar(length):
    """Under B36/S125 it oscillates: with period 126 if 24 long, 1,022 if 36, and 4,094 if 44."""
    return lp.parse(f"{length}o${length}o!")


def by_definition(pattern, rule):
    start = lp.Universe(pattern, rule).pattern
    ash = ash_of(start.world, engine_cells(start))
    return ash and census(ash.objects)


def by_search(pattern, rule, monkeypatch):
    """Return the pattern's objects if it is ash from the start, and otherwise None."""
    cells = np.zeros((1, 160, 160), np.uint8)
    cells[0, *pattern.normalized().cells().T[::-1]] = 1
    monkeypatch.setattr(SoupSpec, "soups", lambda *_: cells)
    tally = Tally(1)
    AshCensus(SoupSpec.of(parse_world(rule), "", "160")).add(tally, range(1), 0, np.zeros(1, np.uint8))
    return tally.objects.totals if tally.longest == [(0, 0)] else None


@pytest.mark.xdist_group("search")
@pytest.mark.parametrize(
    ("pattern", "rule", "prefixes"),
    [
        pytest.param(HASSLER, "Life", ["xp196"], id="a long period"),
        pytest.param(bar(24), "B36/S125", ["xp126"], id="many cells"),
        pytest.param(bar(36), "B36/S125", None, id="too many cells in its phases"),
        pytest.param(bar(44), "B36/S125", None, id="too long a period"),
        pytest.param(
            HASSLER | PENTADECATHLON.shifted(90, 0) | FIGURE_EIGHT.shifted(0, 90),
            "Life",
            ["xp15", "xp196", "xp8"],
            id="too long a common period, but far apart",
        ),
        pytest.param(PENTADECATHLON | FIGURE_EIGHT.shifted(17, 0), "Life", ["xp15", "xp8"], id="side by side"),
        pytest.param(lp.parse(GLIDER) | BLOCK.shifted(100, 101), "Life", None, id="a ship that will hit"),
        pytest.param(lp.parse(GLIDER) | BLOCK.shifted(120, 101), "Life", ["xq4", "xs4"], id="a ship that will miss"),
        pytest.param(lp.parse("3o$bo!") | BLOCK.shifted(40, 0), "Life", None, id="something still active"),
        pytest.param(
            lp.load("queen-bee-shuttle") | lp.parse(GLIDER).shifted(60, 60), "Life", ["xp30", "xq4"], id="a shuttle"
        ),
    ],
)
def test_the_search_finds_ash_just_where_the_definition_does(pattern, rule, prefixes, monkeypatch):
    objects = by_definition(pattern, rule)
    assert (objects and sorted(code.partition("_")[0] for code in objects)) == prefixes
    assert by_search(pattern, rule, monkeypatch) == objects


@pytest.mark.xdist_group("search")
@pytest.mark.parametrize("rule", ["Life", "B36/S125", "B2/S34H", "12/34/4", "B3678/S34678"])
def test_the_search_and_the_definition_agree_on_soups(rule):
    spec = SoupSpec.of(parse_world(rule), "ash")
    search = AshCensus(spec)
    for number in range(12):
        search.add(tally := Tally(1), range(number, number + 1), 0, np.zeros(1, np.uint8))
        ((_, lifespan),) = tally.longest
        universe = lp.Universe(spec.pattern(number))
        universe.step(lifespan + 200)  # the last ship to leave is clear of everything by then
        assert by_definition(universe.pattern, rule) == tally.objects.totals


@pytest.mark.parametrize("far", [10**6, 10**15, 10**17])
@pytest.mark.parametrize(("aside", "kind"), [(-2, "limit"), (4, "limit"), (12, "settled"), (-12, "settled")])
def test_whether_a_ship_will_hit_is_exact_at_any_distance(far, aside, kind):
    assert lp.Universe(lp.parse(GLIDER) | BLOCK.shifted(far + aside, far)).run(limit=100).kind == kind


def test_objects_count_apart_however_long_their_common_period():
    report = lp.identify(lp.parse("2bo4bo22b2o18b2o$2ob4ob2o20b2obo16b2o$2bo4bo26bo$31bo$32bob2o$34b2o!"))
    assert (report.period, report.objects) == (120, {"xp15_4r4z4r4": 1, "xp8_gk2gb3z11": 1, "xs4_33": 1})


def test_a_game_settles_around_an_object_of_long_period():
    report = lp.identify(HASSLER | lp.parse(GLIDER).shifted(60, 60))
    assert (report.outcome, sorted(report.objects)) == (lp.Outcome("settled", 0), [HASSLER.apgcode(), "xq4_153"])
