"""What the command shows and says of a pattern."""

import re
from pathlib import Path

import pytest

import lifeplus as lp

MARKED = "x = 9, y = 3, rule = LifeHistory\n.A6.D$2.A$3A!"


def pictured(text):
    return [line.rstrip() for line in text.splitlines() if set(line) & set("·●∘")]


def test_show_prints_the_cells_of_any_generation(command):
    assert pictured(command("show", "glider").out)[1:4] == ["· · ● · ·", "· · · ● ·", "· ● ● ● ·"]
    assert pictured(command("show", "glider", "-g", "4e30").out) == pictured(command("show", "glider").out)
    assert "0 cells" in command("show", "diehard", "-g", 130).out


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        (["o$o!", "-r", "B2/S34H"], ["   · · ·", "  · ● ·", " · ● ·", "· · ·"]),
        (["x = 2, y = 1, rule = /2/3\nAB!"], ["· · · ·", "· ● ∘ ·", "· · · ·"]),
        (["x = 2, y = 1, rule = LifeHistory\nAB!"], ["· · · ·", "· ● + ·", "· · · ·"]),
        (["x = 3, y = 1, rule = WireWorld\nABC!"], ["· · · · ·", "· ● 2 3 ·", "· · · · ·"]),
        (["x = 2, y = 1, rule = Immigration\nAB!"], ["· · · ·", "· ● ○ ·", "· · · ·"]),
        (["Aa1 Bb2", "--size", "2x2x2"], ["2 · ·   2 · ●", "1 ● ·   1 · ·"]),
        (["o!", "--size", "1000x1000"], ["· · ·", "· ● ·", "· · ·"]),
    ],
)
def test_show_draws_every_kind_of_world(command, arguments, rows):
    assert pictured(command("show", *arguments).out) == rows


def test_show_says_when_it_cuts_a_large_pattern(command, caplog):
    assert "█" in command("show", "soup", "--soup-size", 70, "--seed", 1).out
    assert not caplog.text
    for arguments in ["--soup-size", 300], ["--soup-size", 30, "-r", 4555]:
        assert command("show", "soup", *arguments).out.count("\n") < 110
    assert caplog.text.count("Only the middle") == 2


def test_only_a_terminal_gets_the_cells_of_a_run(command):
    assert pictured(command("run", "blinker", "-g", 1, terminal=True).out)[1:4] == ["· ● ·"] * 3
    assert command("run", "blinker", "--trace", terminal=True).out.count("●") == 9
    assert pictured(command("run", "blinker", "--trace").out + command("run", "blinker").out) == []
    assert pictured(command("run", "r-pentomino", terminal=True).out) == []
    assert command("run", "blinker", "--json", terminal=True).json["population"] == 3


@pytest.mark.parametrize(
    ("name", "growth"),
    [
        ("glider gun", {"kind": "gun", "period": 30, "shift": None, "products": {"xq4_153": 1}}),
        ("blinker-puffer", {"kind": "puffer", "period": 8, "products": {"xp2_7": 1}}),
    ],
)
def test_run_stops_when_a_pattern_grows_for_ever(command, name, growth):
    result = command("run", name, "--json").json
    assert (result["outcome"]["kind"], result["outcome"]["reason"]) == ("limit", "growth")
    assert growth.items() <= result["growth"].items()
    assert result["generation"] <= 2048


def test_a_trace_stops_on_a_gun_but_a_limit_that_is_given_is_played_to(command):
    assert "it grows for ever\nIt is   A gun that fires 1 glider" in command("run", "glider gun", "--trace").out
    result = command("run", "glider gun", "--limit", 3000, "--json").json
    assert (result["generation"], result["outcome"]["reason"], "growth" in result) == (3000, "generations", False)


@pytest.mark.parametrize("source", [["snark"], ["soup", "--soup-size", 16, "--seed", 28], ["diehard"], ["pulsar"]])
def test_watching_for_growth_does_not_move_the_ending(command, source):
    """The first two settle shortly before a pause, and are seen to have settled only after it."""
    watched, plain = (command("run", *source, *limit, "--json").json for limit in ([], ["--limit", 100_000]))
    assert [watched[key] for key in ("generation", "outcome")] == [plain[key] for key in ("generation", "outcome")]


def test_objects_are_named_in_words_beside_their_codes(command):
    for name in "run", "identify":
        words = " ".join(command(name, "r-pentomino").out.split())
        assert "4 blinker a period-2 oscillator of 3 cells xp2_7" in words
    assert "xq4_153 (a period-4 spaceship of 5 cells)" in command("identify", "glider").out


def test_search_names_objects_in_words(command):
    assert "xs4_33 block a still life of 4 cells" in " ".join(command("search", "--soups", 5, "--seed", 1).out.split())


def test_list_takes_a_kind(command):
    names = [line.split()[0] for line in command("list", "patterns", "--kind", "eater").out.splitlines()]
    assert names == ["eater-1", "eater-2", "eater-3"]
    assert re.search(r"plate-gun +3D ", command("list", "patterns").out)
    assert command("list", "--kind", "Guns").out == command("list", "patterns", "--kind", "gun").out


def test_one_bad_source_does_not_lose_the_others(command):
    Path("empty.rle").write_text("x = 0, y = 0\n!")
    run = command("identify", "beacon", "missing.rle", "empty.rle", "glider", "--json", "--no-roles")
    assert [(line["source"], line.get("apgcode"), "error" in line) for line in run.lines] == [
        ("beacon", "xp2_318c", False),
        ("missing.rle", None, True),
        ("empty.rle", None, True),
        ("glider", "xq4_153", False),
    ]
    assert (run.status, "'missing.rle'" in run.err, "'empty.rle': there are no cells" in run.err) == (2, True, True)


@pytest.mark.parametrize("file", ["m.rle", "m.mc", "m.rle.gz"])
def test_a_run_keeps_the_marks_in_its_file_and_reports_the_live_cells(command, file):
    Path("m.rle").write_text(MARKED)
    plain = command("run", "m.rle", "-g", 8, "--trace", "--json").lines
    saving = command("run", "m.rle", "-g", 8, "--trace", "--json", "-o", file).lines
    assert [line | {"seconds": 0, "engine": 0} for line in saving] == [
        line | {"seconds": 0, "engine": 0} for line in plain
    ]
    assert lp.load(file, rule="LifeHistory") == lp.parse(MARKED, rule="LifeHistory").advanced(8)
    assert lp.load(file, rule="LifeHistory").populations[4] == 1


def test_a_file_that_cannot_hold_marks_gets_the_live_cells(command):
    command("run", MARKED, "-g", 8, "-o", "m.cells")
    assert lp.load("m.cells").population == 5
