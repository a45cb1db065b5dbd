"""Writing pages, with no browser."""

import html
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from markupsafe import Markup

import lifeplus as lp
from lifeplus import web
from lifeplus.catalogue import SCENARIOS, entries
from lifeplus.catalogue.shelves import SHELVES
from lifeplus.gallery import write_gallery
from lifeplus.render.player import Players, page
from lifeplus.render.player.pages import script

GLIDER = lp.load("glider")
LONG_RANGE = "R5,C0,M1,S34..58,B34..45,NM"


def pattern_in(text):
    return json.loads(html.unescape(re.search("data-pattern='(.*?)'", text)[1]))


@pytest.mark.parametrize(
    "rule", ["Life", "B3/S2-i34qSuper", "Hutton32", "D3:B1,3,5,7,9,14/S2,4,5/N123:colours=4:R8,8,8", "Life:C9999,9999"]
)
def test_a_page_is_at_most_200_kilobytes(rule):
    assert len(page(GLIDER.advanced(0, rule)).encode()) <= 200_000


def test_the_script_can_stand_in_html():
    assert not re.search("</script|<!--", script(), re.IGNORECASE)


def test_the_script_has_every_phrase_of_the_player_in_both_languages():
    code = "".join(path.read_text("utf-8") for path in (Path(web.__file__).parent / "player").rglob("*.js"))
    said = {
        *re.findall(r'(?:say\(|Refusal\(|confirmation: )"(\w+)', code),
        *re.findall(r'data-(?:text|label|action)=\\"(\w+)', script()),
    }
    assert said > {"outgrown", "copied", "cutAway", "undo"}
    assert {name for name in said if len(re.findall(rf"""[{{,]{name}:["'`]""", script())) < 2} == set()


def test_the_command_and_the_library_write_the_same_page(command):
    assert command("render", "duo-chains", "-g", 3, "--fps", 1.5, "--view", "sheets", "-o", "a.html").status == 0
    lp.load("duo-chains").render("b.HTML", generations=3, fps=1.5, view="sheets")
    assert Path("a.html").read_bytes() == Path("b.HTML").read_bytes()
    written = pattern_in(Path("a.html").read_text("utf-8"))
    assert (written["generation"], written["speed"], written["view"]) == (3, 1.5, "sheets")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["glider", "-r", LONG_RANGE], "steps by sums over a long range"),
        (["gosper-glider-gun", "-g", "10^12"], "population of"),
        (["glider", "-g", "10^12"], "more than 1,000,000,000 from the origin"),
        (["block", "-g", "10^16"], "generation is over the limit"),
        (["glider", "--size", "3000000000x8"], "a side of this board"),
        (["glider", "-r", "Life:K20000*,9"], "limit of 16,384"),
        (["glider", "--frames", 5], "takes no frames"),
        (["glider", "--fps", 0], "generations a second"),
        (["glider", "--view", "sheets"], "is for volumes"),
        (["single", "--view", "inside"], "must be one of"),
    ],
)
def test_what_it_cannot_hold_is_refused_with_the_reason(command, arguments, cause):
    run = command("render", *arguments, "-o", "a.html")
    assert (run.status, Path("a.html").exists()) == (2, False)
    assert cause in run.err


def test_a_pattern_spread_too_thin_is_refused():
    with pytest.raises(lp.LifeError, match="65,536 tiles"):
        page(lp.Pattern.from_cells([(64 * x, 64 * y) for x in range(257) for y in range(256)]))


def test_a_notebook_keeps_the_picture_of_what_cannot_play_and_says_why():
    large, no_rule = lp.Pattern.random((1100, 1000), seed=1), lp.Pattern.from_cells([(0, 0, 0)])
    for pattern, cause in (large, "limit of 500,000"), (no_rule, "no rule"), (GLIDER.advanced(0, LONG_RANGE), "sums"):
        shown = pattern._repr_html_()
        assert ("<img" in shown, cause in shown, "<script" in shown) == (True, True, False)


def test_a_report_holds_each_world_and_the_script_once():
    players = Players()
    assert players.playable(GLIDER.advanced(0, LONG_RANGE), Markup("<b>still</b>")).endswith('"><b>still</b></span>')
    assert players.ending() == ""
    for pattern in GLIDER, replace(lp.load("acorn"), name="b"), GLIDER.advanced(0, "HighLife"):
        assert len(players.playable(pattern)) < 1000
    assert (players.ending().count("<template"), players.ending().count("<script>")) == (2, 1)


def test_a_gallery_needs_a_folder(tmp_path):
    (tmp_path / "file").touch()
    for folder, cause in ("file", "not a folder"), ("file/within", "cannot make the folder"):
        with pytest.raises(lp.LifeError, match=cause):
            write_gallery(tmp_path / folder)


def test_every_group_of_the_catalogue_has_a_shelf():
    assert {item.group for item in (*entries(), *SCENARIOS)} == SHELVES.keys()
