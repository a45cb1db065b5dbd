"""`lifeplus survey`: which rules it takes, what it says of them, and that nothing but its options changes that."""

import json
import pickle
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus.search.surveys.rule_range import RuleRange
from lifeplus.world.rules import parse_rule
from tests.support.pausing import paused_job

SMALL = ("survey", "--json", "--from", "B3/S", "--to", "B34/S23", "--soup-size", 8, "--soups")
GLIDER = "xq4_153"


def rules_in(least, greatest, sample=None, seed=b"a"):
    rules = RuleRange(least, greatest)
    return [str(rules.rule(number)) for number in rules.numbers(rules.how_many(sample), seed)]


@pytest.mark.parametrize(
    ("least", "greatest", "rules"),
    [
        ("Life", "Life", "B3/S23"),
        ("B3/S23", "B36/S238", "B3/S23 B36/S23 B3/S238 B36/S238"),
        ("B2/S3H", "B2/S34H", "B2/S3H B2/S34H"),
        ("34/2/4", "345/2/4", "34/2/4 345/2/4"),
        ("4555", "4655", "D3:B5/S4,5/N123 D3:B5/S4-6/N123"),
        ("D3:B1/S-", "D3:B13/S-", "D3:B1/S- D3:B13/S-"),
        ("B3/S2-in3", "Life", "B3/S2-in3 B3/S2-n3 B3/S2-i3 B3/S23"),
        ("B2o/S2H", "B2/S2H", "B2o/S2H B2-p/S2H B2-m/S2H B2/S2H"),
    ],
)
def test_the_rules_of_a_range(least, greatest, rules):
    assert sorted(rules_in(least, greatest)) == sorted(str(parse_rule(rule)) for rule in rules.split())


@pytest.mark.parametrize(
    ("least", "greatest"), [("B3/S2-in3", "B34q/S23"), ("B2o/S2H", "B2/S23H"), ("34/2/4", "345/23/4")]
)
def test_a_rule_of_a_range_is_the_one_that_its_samples_name(least, greatest):
    rules = RuleRange(least, greatest)
    assert all(parse_rule(str(rule)) == rule for rule in map(rules.rule, range(rules.size)))


def test_the_glider_works_throughout_the_range_that_identify_gives_it():
    glider = lp.load("glider")
    figures = lp.identify(glider).statistics
    for rule in rules_in(figures.min_rule, figures.max_rule, sample=8):
        assert glider.advanced(4, rule) == glider.advanced(4)


def test_a_sample_is_even_repeatable_and_part_of_a_larger_one():
    whole = "D3:B-/S-/N123", "D3:B1-26/S0-26/N123"
    few, many = rules_in(*whole, 20), rules_in(*whole, 400)
    assert (len(set(many)), set(few) < set(many), few == rules_in(*whole, 20, b"b")) == (400, True, False)
    for count in 1, 26:
        assert 160 < sum(count in parse_rule(rule).birth for rule in many) < 240
    assert rules_in("Life", "HighLife", 99) == ["B3/S23", "B36/S23"]


def test_characters_and_what_each_is_given(command):
    found = {line["rule"]: line for line in command(*SMALL, 200).lines}
    assert len(found) == 8
    for rule, character, soups in ("B3/S", "dying", 64), ("B3/S23", "stable", 200), ("B34/S23", "explosive", 4):
        assert (found[rule]["character"], found[rule]["soups"]) == (character, soups)
    assert lp.identify(lp.load(found["B3/S23"]["ships"][GLIDER])).objects[GLIDER]
    assert lp.load(found["B34/S23"]["unsettled"]).advanced(500).population > 5000


def test_it_finds_what_a_search_of_the_same_soups_does():
    options = {"seed": "a", "symmetry": "mixed", "soup_size": 6}
    (found,), census = lp.survey("4555", "4555", 3000, **options).rules, lp.census(3000, "4555", **options)
    assert found.counts == {code: count for code, count in census.objects.items() if "xq" in code}
    assert found.ships == {code: census.samples[code][0] for code in found.counts}
    assert (found.character, found.endings, "3xq4_66-996" in found.ships) == ("stable", census.endings, True)
    assert pickle.loads(pickle.dumps(found)) == found


def test_patience_and_keeping_going():
    def soups(rule, **options):
        return lp.survey(rule, rule, 300, soup_size=6, **options).rules[0].soups

    assert (soups("B3/S2"), soups("B3/S2", patience=16), soups("B3/S2", patience=17)) == (300, 16, 64)
    assert (soups("B3/S"), soups("B3/S", keep_going=True)) == (64, 300)
    assert lp.survey("B1/S", "B1/S", 6, keep_going=True).rules[0].endings == {"unsettled": 6}


@pytest.fixture
def surveyed(command, cache=[]):  # noqa: B006
    if not cache:
        cache += command(*SMALL, 1000, "--workers", 1).lines
    return cache


def test_workers_extending_and_sharing_a_file_change_nothing(command, surveyed):
    assert command("survey", "--from", "Life", "--to", "HighLife", "--soup-size", 8, "--soups", 50, "--db", "a.db").out
    for soups in 3, 100:
        assert command(*SMALL, soups, "--db", "a.db", "--workers", 3).status == 0
    assert command(*SMALL, 1000, "--db", "a.db", "--workers", 2).lines == surveyed
    assert command(*SMALL, 10, "--db", "a.db").lines == surveyed


def soups_in(path):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as connection:
        return connection.execute("SELECT total(soups) FROM rules").fetchone()[0]
    return 0


@pytest.mark.slow
def test_it_resumes_after_being_killed(command, surveyed):
    with paused_job(*SMALL, 1000, "--db", "a.db", "--workers", 1) as process:
        process.kill()
    assert 100 < soups_in("a.db") < sum(line["soups"] for line in surveyed)
    assert command(*SMALL, 1000, "--db", "a.db").lines == surveyed


def test_the_summary_and_the_report(command):
    result = command(
        "survey", "--from", "B3/S23", "--to", "B34/S23", "--soups", 40, "--seed", "<i>", "--html", "a.html"
    )
    assert "2 rules: 1 stable, 1 explosive" in result.out
    assert re.search(r"xq4_153 +c/4 diagonal, glider +soup:%3Ci%3E:\d+@B3/S23", result.out)
    page = Path("a.html").read_text("utf-8")
    assert ("&lt;i&gt;" in page, "<td>explosive</td>" in page, "c/4 diagonal" in page) == (True, True, True)
    assert re.search(r"\d+ made in 40 soups", page)
    assert 'src="data:image/png' in page
    assert not re.search('(src|href)="(?!data:|#)', page)


def test_finds_past_the_limit_of_pictures_are_listed(monkeypatch):
    monkeypatch.setattr("lifeplus.search.surveys.results._MOST_PICTURES", 1)
    found = lp.survey("B3/S23", "B3/S238", 20)
    (code, sample), page = next(iter(found.richest_first()[1].ships.items())), found.as_html()
    assert (page.count("<figure>"), f"<code>{code} {sample}</code>" in page) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--from", "HighLife"], "birth on 6 neighbours where the greatest"),
        (["--from", "B3/S234q"], "survival on 4 neighbours"),
        (["--to", "4555"], "same neighbours"),
        (["--to", "23/3/3"], "number of states"),
        (["--to", "WireWorld"], "birth and survival"),
        (["--to", "B3/S23:T8,8"], "no board"),
        (["--from", "Immigration"], "one colour"),
        (["--from", "B2a/S", "--to", "B2345678/S012345678"], "--sample"),
        (["--sample", 0], "1 or more"),
        (["--patience", 0], "1 or more"),
        (["--soups", 0], "from 1"),
        (["--symmetry", "C3"], "mixed"),
        (["--html", "a.db"], "different files"),
        (["--workers", 1, "--scheduler", "tcp://127.0.0.1:1"], "not both"),
    ],
)
def test_mistakes_leave_no_file(arguments, said, command):
    result = command("survey", "--from", "Life", "--to", "Life", "--soups", 1, "--db", "a.db", *arguments)
    assert (result.status, said in result.err, list(Path().iterdir())) == (2, True, []), result.err


def test_another_file_is_refused_and_left_as_it_is(command):
    one = "survey", "--json", "--from", "Life", "--to", "Life", "--soups", 5
    first = command(*one, "--db", "survey.db", "--seed", "mine")
    assert command(*one, "--db", "survey.db").out == first.out == json.dumps(first.json) + "\n"
    command("search", "--soups", 1, "--db", "census.db")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "other soups" in command(*one, "--db", "survey.db", "--density", 0.3).err
    assert "not a lifeplus survey" in command(*one, "--db", "census.db").err
    assert "not a lifeplus census" in command("search", "--soups", 1, "--db", "survey.db").err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("change", ["UPDATE rules SET soups = 9", "UPDATE counts SET soup = 'a'", "DELETE FROM survey"])
def test_a_damaged_file_is_refused(change, tmp_path):
    lp.survey("Life", "Life", 5, db=tmp_path / "a.db")
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection, connection:
        connection.execute(change)
    with pytest.raises(lp.LifeError, match="damaged"):
        lp.survey("Life", "Life", 5, db=tmp_path / "a.db")
