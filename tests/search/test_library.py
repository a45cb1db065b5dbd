"""`lifeplus.census`."""

import copy
import inspect
import json
import multiprocessing
import operator
import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus.identification.words import object_in_words

OPTIONS = {"soups": 60, "rule": "B36/S23", "seed": "a", "symmetry": "D2_+1", "workers": 1}


@pytest.fixture(scope="module")
def census():
    return lp.census(**OPTIONS)


@pytest.mark.parametrize(
    "options",
    [
        OPTIONS,
        {"soups": 20, "seed": 7, "size": "9x9", "edge": "reflect", "colours": 2, "soup_size": 5, "density": 0.4},
        {"soups": 22, "seed": "a", "rule": "Seeds", "keep_going": True},
    ],
)
def test_it_does_what_the_command_does(command, options):
    options = options | {"workers": 1}
    flags = [f"--{name.replace('_', '-')}" + f"={value}" * (value is not True) for name, value in options.items()]
    printed = command("search", *flags, "--json", "--csv", "a.csv", "--html", "a.html").json
    found = lp.census(**options, csv="b.csv", html=Path("b.html"))
    assert json.loads(json.dumps({key: getattr(found, key) for key in printed}, default=str)) == printed
    assert found.as_json() == printed
    assert found.as_csv() == Path("a.csv").read_text() == Path("b.csv").read_text()
    assert found.as_html() == Path("a.html").read_text() == Path("b.html").read_text()


def test_a_database_resumes_with_its_seed(census, tmp_path):
    lp.census(**OPTIONS | {"soups": 25}, db=tmp_path / "a.db")
    assert lp.census(**OPTIONS | {"seed": None}, db=tmp_path / "a.db") == census


def test_a_sample_holds_its_object(census):
    rarest = list(census.objects)[-1]
    assert rarest in lp.identify(lp.load(census.samples[rarest][0])).objects


def test_it_cannot_be_changed(census):
    with pytest.raises(FrozenInstanceError):
        census.soups = 1
    for table in census.objects, census.endings, census.samples, census.longest:
        for change, arguments in (operator.setitem, ("a", 1)), (operator.ior, ({},)), (type(table).clear, ()):
            with pytest.raises(TypeError, match="cannot be changed"):
                change(table, *arguments)


def test_it_pickles_and_copies(census):
    for twin in pickle.loads(pickle.dumps(census)), copy.deepcopy(census):
        assert (twin, hash(twin), twin.as_csv()) == (census, hash(census), census.as_csv())
        assert list(twin.objects) == list(census.objects)


@pytest.mark.slow
def test_it_comes_back_from_another_process(census):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(lp.census, **OPTIONS).result() == census


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ({"soups": 0}, "number of soups"),
        ({"soups": "many"}, "number of soups"),
        ({"soups": 10**16}, "at most 10"),
        ({"seed": b"a"}, "seed"),
        ({"density": "half"}, "density"),
        ({"symmetry": ["C1"]}, "symmetry"),
        ({"soup_size": (4, 4, 4)}, "2 sides"),
        ({"soup_size": (4, None)}, "size"),
        ({"soup_size": 2.5}, "whole number"),
        ({"workers": 0}, "workers"),
        ({"csv": 3}, "not a path"),
        ({"html": "a.db"}, "different files"),
    ],
)
def test_mistakes_leave_no_file(mistake, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(lp.LifeError, match=said):
        lp.census(**{"soups": 1, "db": "a.db"} | mistake)
    assert not list(tmp_path.iterdir())


def test_a_rule_with_marks_is_searched_without_them(caplog):
    assert lp.census(soups=20, rule="LifeHistory", seed="a").objects == lp.census(soups=20, seed="a").objects
    assert "no marks" in caplog.text


@pytest.mark.parametrize(
    ("function", "positional", "keywords"),
    [(lp.census, "soups rule size edge colours", "csv"), (lp.survey, "least greatest soups", "sample patience")],
)
def test_help_shows_every_option(function, positional, keywords):
    shared = "seed symmetry soup_size density keep_going db workers scheduler html output seconds"
    found = inspect.getfullargspec(function)
    assert (found.args, set(found.kwonlyargs)) == (positional.split(), {*shared.split(), *keywords.split()})


@pytest.mark.parametrize(
    ("rule", "code", "kind"),
    [
        ("Life", "xs4_33", "a still life of 4 cells"),
        ("Life", "ov_s2000", "a still life"),
        ("Life", "xq4_6frc", "a period-4 spaceship of 9 cells"),
        ("LifeHistory", "xq4_6frc", "a period-4 spaceship of 9 cells"),
        ("Immigration", "xp2_318c", "a period-2 oscillator of 6 cells"),
        ("Life", "xp15_4r4z4r4", "a period-15 oscillator of 12 cells"),
        ("Life", "ov_p2", "a period-2 oscillator"),
        ("4555", "3xq4_66-996", "a period-4 spaceship of 10 cells"),
        ("Life", "ov_q8", "a period-8 spaceship"),
        ("Life", "yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "a gun or a puffer"),
    ],
)
def test_a_code_tells_the_kind_of_its_object(rule, code, kind):
    assert object_in_words(lp.Universe(lp.parse("o!"), rule).pattern.rule, code) == kind


def test_the_report_names_kinds_and_explains_its_words(census):
    page = census.as_html()
    assert re.search(r"<b>blinker</b> <code>xp2_7</code></p>\s*<p>A period-2 oscillator of 3 cells</p>", page)
    assert all(f"<dt>{ending}</dt>" in page for ending in census.endings)
