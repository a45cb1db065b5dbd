"""The search for the rules in which a pattern is a ship or an oscillator, held to brute force with the oracle."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import lifeplus as lp
from lifeplus import find
from lifeplus.find.rules import task
from lifeplus.find.rules.job import RuleJob
from lifeplus.search.surveys.rule_range import RuleRange
from tests.support.games import BAYS_GLIDER, GLIDER, cells_of, game_under

BLINKERS = "find", "rule", "3o!", "--kind", "oscillator", "--max-period", 6, "--size", "5x5", "--all"
SHIP_3D = lp.Pattern.from_cells(BAYS_GLIDER)
ROD_3D = lp.Pattern.from_cells([(0, 0, 0), (1, 0, 0), (1, 1, 1)])


def behaviour(rule, cells, most_period, size, most_cells):
    """The period and the shift with which the oracle sees the cells come back within the bounds, or None."""
    game, now = game_under(rule), cells
    for period in range(1, most_period + 1):
        now = game.after(now, 1)
        axes = list(zip(*now, strict=True))
        if not 0 < len(now) <= most_cells or any(max(a) - min(a) >= side for a, side in zip(axes, size, strict=True)):
            return None
        shift = [min(axis) for axis in axes]
        if {tuple(at - by for at, by in zip(cell, shift, strict=True)) for cell in now} == cells.keys():
            return period, shift
    return None


def rules_between(least, greatest):
    rules = RuleRange(least, greatest)
    return map(rules.rule, range(rules.size))


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("source", "least", "greatest", "most_period", "size", "most_cells"),
    [
        (GLIDER, "B/S", "B12345/S0123", 6, (5, 4), 8),
        ("3o!", "B/SV", "B1234/S01234V", 9, (7, 7), 49),
        ("2o$2bo!", "B2/SH", "B23456/S0124H", 30, (5, 6), 30),
        (GLIDER, "B3-nq/S2-cn3-r", "B2k34t/S234w", 8, (5, 5), 25),
        ("obo!", "B2i/S", "B2aci3ei/S01e2i3e", 40, (5, 5), 25),
        ("2o$o!", "B2o/SH", "B2om3op/S012om3o4oH", 20, (5, 5), 25),
        (ROD_3D, "D3:B-/S-", "D3:B234/S0123/N1", 5, (4, 4, 4), 64),
        (SHIP_3D, "D3:B5/S4/N123", "D3:B5,7/S3-6/N123", 4, (4, 4, 4), 14),
        slow("2o$2bo!", "B/SH", "B123456/S0123456H", 12, (6, 6), 36),
        slow(ROD_3D, "D3:B-/S-/N123", "D3:B2-6/S0-4/N123", 6, (4, 5, 4), 30),
        slow("b2o$o2bo!", "B/S", "B123456/S0123456", 3, (5, 4), 6),  # six cells never give a count over 6
    ],
)
def test_the_ranges_are_disjoint_and_hold_just_the_rules_that_work(
    source, least, greatest, most_period, size, most_cells, monkeypatch
):
    monkeypatch.setattr(task, "PART_WORK", 300)  # The search is then split into many parts.
    source = (lp.parse(source) if isinstance(source, str) else source).normalized()
    cells, bounds = cells_of(source), (most_period, size, most_cells)
    expected = {rule: seen for rule in rules_between(least, greatest) if (seen := behaviour(rule, cells, *bounds))}
    assert expected
    options = {"least": least, "greatest": greatest, "size": size, "max_population": most_cells, "all": True}
    periods = {period for period, _ in expected.values()}
    for kind in "ship", "oscillator":
        for low, high in {(1, most_period), *((period, period) for period in sorted(periods)[-2:])}:
            found = find.rule(source, kind, high, min_period=low, **options)
            listed = [
                (rule, (one.details["period"], one.details["shift"]))
                for one in found.results
                for rule in rules_between(one.details["min_rule"], one.details["max_rule"])
            ]
            wanted = {
                rule: (period, shift)
                for rule, (period, shift) in expected.items()
                if low <= period <= high and any(shift) == (kind == "ship")
            }
            assert (dict(listed), len(listed)) == (wanted, len(wanted))
            assert found.status == find.rule(source, kind, high, min_period=low, **options | {"all": False}).status
            assert found.status == ("found" if wanted else "none")


def test_the_published_count_of_oscillators():
    found = find.rule(lp.parse("obo!"), "oscillator", 10_000, size="5x5", all=True)
    assert (found.status, len(found.results), found.results[0].details["period"]) == ("found", 527, 42)
    assert found.results[-1].description.startswith("a still life; from B/S0 to ")


def test_a_result_agrees_with_identify():
    found = find.rule(lp.parse(GLIDER), "ship", period=4, shift="-1,1", size="3x3", all=True)
    for one in [*found.results[:2], *(one for one in found.results if one.details["min_rule"] == "B3aijn/S2ae3jnr")]:
        pattern = lp.parse(one.as_json()["rle"])
        report = lp.identify(pattern)
        assert (pattern.rule, report.apgcode) == (one.pattern.rule, one.details["apgcode"])
        rules = report.statistics.min_rule, report.statistics.max_rule
        assert tuple(map(str, rules)) == (one.details["min_rule"], one.details["max_rule"])
    assert one.description.startswith("glider, period 4, c/4 diagonal; from B3aijn/S2ae3jnr to ")


def test_a_shift_keeps_just_the_ships_that_have_it_in_some_direction():
    def ships(**options):
        found = find.rule(lp.parse("3o$bo!"), "ship", 4, size="5x5", all=True, **options)
        return {one.details["min_rule"]: tuple(one.details["shift"]) for one in found.results}

    every = ships()
    assert {(0, 2), (0, -2), (0, -4)} <= set(every.values())
    for steps in 2, 4:
        assert ships(shift=(steps, 0)) == {rule: shift for rule, shift in every.items() if abs(shift[1]) == steps}


def test_a_3d_ship_is_named_and_its_rle_has_its_rule():
    (found,) = find.rule(SHIP_3D, "ship", 4, least="4555", greatest="4555").results
    assert found.details["name"] == lp.identify(found.pattern).name is not None
    assert lp.parse(found.as_json()["rle"]).apgcode() == found.details["apgcode"]


def test_a_search_for_one_result_takes_a_still_life_last():
    assert find.rule(lp.load("tub"), "oscillator", 20).results[0].details["period"] > 1
    assert find.rule(lp.load("block"), "oscillator", 20).results[0].details["name"] == "block"


def test_a_symmetry_that_forbids_moving_settles_the_question_at_once(caplog):
    found = find.rule(lp.parse("3o!"), "ship", 1000, size="50x50")
    assert (found.status, found.tried, "symmetry" in caplog.text) == ("none", 0, True)


def test_the_widest_box_is_used_to_its_edges():
    pair = lp.parse("3o$o$bo!") | lp.parse("3o$o$bo!").shifted((55, 55))
    (found,) = find.rule(pair, "ship", 4, size="58x58", least="Life", greatest="Life").results
    assert found.details["shift"] == [-1, -1]


@pytest.mark.parametrize(("field", "change"), [("period", 1), ("x", 1), ("greatest_birth", 2), ("least_survival", 16)])
def test_the_check_refuses_a_wrong_result(field, change):
    results = find.rule(lp.parse(GLIDER), "ship", 4, least="Life", greatest="Life").results
    replayer, records = task.Replayer(results.question), results.records.copy()
    assert replayer.all_work(records)
    records[field] ^= change
    assert not replayer.all_work(records)


def test_stopping_and_resuming_change_nothing(command, monkeypatch, caplog):
    monkeypatch.setattr(task, "PART_WORK", 4000)
    whole, store = command(*BLINKERS, "--json", "--workers", 1).json, RuleJob._store

    def store_until_the_second_stage_is_under_way(job, series, found):
        store(job, series, found)
        if series.subject == 1 and series.done > 2:
            job.cancel()

    with monkeypatch.context() as patch:
        patch.setattr(RuleJob, "_store", store_until_the_second_stage_is_under_way)
        stopped = command(*BLINKERS, "--json", "--db", "a.db").json
    assert (stopped["status"], 0 < len(stopped["results"]) < len(whole["results"])) == ("unfinished", True)
    resumed = command(*BLINKERS, "--json", "--db", "a.db", "--workers", 3)
    assert (resumed.json, "Resuming after" in caplog.text) == (whole, True)
    assert "holds another search" in command(*BLINKERS, "--db", "a.db", "--max-population", 9).err


def test_the_memory_limit_stops_the_search_and_keeps_its_results(monkeypatch, caplog):
    monkeypatch.setattr("lifeplus.find.rules.job._COPIES_OF_A_RESULT", 10**6)
    lp.set_memory_limit("10MB")
    found = find.rule(lp.parse("obo!"), "oscillator", 100, size="7x7", all=True, workers=1)
    assert (found.status, len(found.results) > 0, "the list of results" in caplog.text) == ("unfinished", True, True)


@pytest.mark.parametrize("damage", ["x'00'", "zeroblob(64)", "7"])
def test_a_damaged_database_is_named_as_that(command, damage):
    command(*BLINKERS, "--db", "a.db")
    with closing(sqlite3.connect("a.db", isolation_level=None)) as database:
        database.execute(f"UPDATE found_ranges SET records = {damage}")
    result = command(*BLINKERS, "--db", "a.db")
    assert (result.status, "damaged" in result.err) == (2, True)


def test_the_summary_and_the_files(command):
    search = "find", "rule", "glider", "--kind", "ship", "--max-period", 4, "--size", "4x4", "--all"
    assert len(command(*search).out.splitlines()) < 50
    result = command(*search, "--family", "totalistic", "-o", "a.rle", "--html", "a.html")
    assert "from B3/S23 to B3678/S0235678" in result.out
    ranges = re.findall(r"\d\. .*; from (\S+) to (\S+)", result.out)
    assert re.findall(r"rule = (\S+)", Path("a.rle").read_text()) == [least for least, _ in ranges]
    assert "in totalistic rules" in Path("a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": "gun"}, "ship or oscillator"),
        ({"max_period": None}, "give a period"),
        ({"max_period": 10**9}, "at most 100,000"),
        ({"period": 5}, "no period"),
        ({"kind": "oscillator", "shift": "1,1"}, "takes no shift"),
        ({"shift": "5,0"}, "at most the period"),
        ({"size": "2x9"}, "does not fit"),
        ({"size": "59x9"}, "at most 58"),
        ({"size": "9x9x9"}, "such as 8x8"),
        ({"size": "9xinf"}, "such as 8x8"),
        ({"max_population": 4}, "already has 5 cells"),
        ({"family": "outer"}, "totalistic or isotropic"),
        ({"family": "isotropic", "rule": "B2/S1V"}, "only on squares"),
        ({"family": "totalistic", "least": "B3a/S", "greatest": "B3ai/S"}, "no rule of this family"),
        ({"least": "B03/S"}, "birth on 0"),
        ({"least": "HighLife", "greatest": "Life"}, "has birth on 6"),
        ({"least": "B2/SH", "rule": "Life"}, "same neighbours"),
        ({"rule": "345/2/4"}, "two states"),
        ({"rule": "B3/S23:colours=2"}, "one colour"),
        ({"rule": "WireWorld"}, "WireWorld"),
        ({"rule": "B3/S23:T20,20"}, "unbounded"),
        ({"output": "a.mc"}, ".rle"),
        ({"source": lp.Pattern.from_cells(np.zeros((0, 2), int))}, "no cells"),
        ({"source": SHIP_3D, "rule": "4555", "size": "58x58x58", "max_period": 100_000, "workers": 200}, "memory"),
    ],
)
def test_bad_requests_are_refused(options, cause):
    with pytest.raises(lp.LifeError, match=cause):
        find.rule(**{"source": lp.parse(GLIDER), "kind": "ship", "max_period": 4} | options)
