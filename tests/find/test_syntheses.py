"""The search for syntheses."""

from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus import find
from lifeplus.find.job import FindJob
from tests.support.games import cells_of
from tests.support.oracle import Game


def made_by(result):
    return lp.Pattern.from_cells(list(Game().after(cells_of(result.pattern), result.details["generations"])))


@pytest.mark.parametrize(
    ("name", "cost"),
    [("glider", 1), ("pond", 2), ("tub", 3), ("long boat", 3), pytest.param("lwss", 3, marks=pytest.mark.slow)],
)
def test_known_costs(name, cost):
    found = find.synthesis(lp.load(name))
    (result,) = found.results
    synthesis = lp.synthesis(result.pattern)
    assert (found.status, synthesis.cost, synthesis.from_infinity) == ("found", cost, True)
    assert made_by(result).apgcode() == lp.load(name).apgcode()


def test_all_syntheses_from_two_gliders_are_the_collisions_that_leave_the_target():
    glider = lp.load("glider")
    left = [one.outcome.objects for one in lp.collisions(glider, glider)]
    assert len(find.synthesis(lp.load("block"), 2, all=True).patterns) == left.count({"xs4_33": 1}) == 6
    assert find.synthesis(lp.load("tub"), 2).status == "none"


def test_a_rule_without_the_glider_uses_a_ship_of_its_own():
    cube = lp.parse("3xs8_33-33", rule="5766")
    (pattern,) = find.synthesis(cube, 2).patterns
    assert lp.synthesis(pattern).cost == 2
    assert pattern.advanced(150).apgcode() == "3xs8_33-33"


def test_a_rule_that_explodes_gets_a_ship_from_young_soups():
    photon = lp.parse("b2o$o2bo!", rule="Seeds")
    assert find.synthesis(photon, 1).bounds.startswith("at most 1 xq1_")


def test_the_time_limit_stops_a_long_search():
    assert find.synthesis(lp.load("pulsar"), generations=500, all=True, seconds=0.1).status == "unfinished"


def test_the_command_writes_its_reports(command):
    done = command("find", "synthesis", "block", "--ships", 2, "--all", "-o", "a.rle", "--html", "a.html", "--json")
    assert all(lp.parse(one["rle"]).advanced(100).apgcode() == "xs4_33" for one in done.json["results"])
    assert lp.synthesis(lp.load("a.rle")).cost == 12
    assert Path("a.html").read_text().count("<figure>") == 6
    nothing = command("find", "synthesis", "tub", "--ships", 2, "-o", "b.rle")
    assert (nothing.status, "none" in nothing.out, Path("b.rle").exists()) == (0, True, False)


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("r-pentomino", {}, "must be a still life"),
        ("block", {"ships": 4}, "at most 3"),
        ("block", {"ship": lp.load("blinker")}, "no spaceship"),
        ("block", {"seconds": -1}, "time limit"),
        ("block", {"rule": "B/S3"}, "give one with --ship"),
    ],
)
def test_bad_requests_are_refused(target, options, cause):
    with pytest.raises(lp.LifeError, match=cause):
        find.synthesis(lp.load(target), **options)


def test_three_ships_in_3d_come_with_a_warning(caplog):
    cube = lp.parse("3xs8_33-33", rule="5766")
    find.synthesis(cube, 2)
    assert "days" not in caplog.text
    assert find.synthesis(cube, 3).status == "found"
    assert "can take days" in caplog.text


def test_a_search_that_resumes_in_a_later_stage_says_so(command, monkeypatch, caplog):
    search, store = ("find", "synthesis", "block", "--ships", 2, "--all", "--db", "a.db"), FindJob._store

    def store_until_a_pair_is_done(job, series, found):
        store(job, series, found)
        if series.subject == 1:
            job.cancel()

    with monkeypatch.context() as patch:
        patch.setattr(FindJob, "_store", store_until_a_pair_is_done)
        assert command(*search, "--json").json["status"] == "unfinished"
    assert "Resuming" not in caplog.text
    assert (command(*search, "--json").json["status"], "Resuming after 2 parts" in caplog.text) == ("found", True)
