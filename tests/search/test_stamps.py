"""Stamp collections: their parts evolve on the sheet exactly as they do alone."""

import ast
import re

import pytest

import lifeplus as lp
from tests.support.oracle import Game


def placed(sheet, parts):
    """Each part where the sheet's comments say that it is."""
    places = [ast.literal_eval(found[1]) for text in sheet.comments if (found := re.match(r"\d+ at (\(.*?\))", text))]
    return [
        part.shifted([p - q for p, q in zip(place, part.bounds.min, strict=True)])
        for part, place in zip(parts, places, strict=True)
    ]


def check_undisturbed(sheet, parts, generations):
    """Return the cells of the numbers."""
    parts, numbers = placed(sheet, parts), sheet
    for part in parts:
        assert part & sheet == part
        numbers -= part
    alone = [one.advanced(generations, sheet.rule).live() for one in [numbers, *parts]]
    assert sorted(cell for one in alone for cell in one) == sorted(sheet.advanced(generations).live())
    return numbers


def test_the_collisions_of_two_gliders_never_disturb_each_other():
    found = lp.collisions(lp.load("glider"), lp.load("glider"))
    sheet = lp.parse(found.as_stamp().to_text())
    numbers = check_undisturbed(sheet, [one.pattern for one in found], 20_000)
    assert numbers.advanced() == numbers
    assert sum("honey farm" in text for text in sheet.comments) == 5


def test_ships_of_every_heading_and_speed_miss_everything():
    parts = [lp.load(name).rotated(turns) for name in ("glider", "lwss", "loafer", "block") for turns in range(4)] * 2
    check_undisturbed(lp.stamp(parts), parts, 20_000)


def test_numbers_are_drawn_in_blocks_and_labels_are_comments():
    sheet = lp.stamp([lp.load("blinker")] * 10, [f"part\n{k}" for k in range(10)])
    assert re.fullmatch(r"10 at \(\d+, \d+\): part 9", sheet.comments[-1])
    cells = dict.fromkeys(sheet, 1)
    assert Game().after(cells, 2) == cells
    one = lp.stamp([lp.load("tub")]).to_array()[:20:4, :12:4]
    assert one.tolist() == [[0, 1, 0], [1, 1, 0], [0, 1, 0], [0, 1, 0], [1, 1, 1]]


@pytest.mark.parametrize(
    ("rule", "name"),
    [("4555", "bays-4555-glider"), ("5766", "bays-5766-glider"), ("LifeHistory", "glider"), ("B2/S/C3", None)],
)
def test_other_rules_have_stamp_collections(rule, name):
    ship = lp.load(name, rule=rule) if name else lp.parse("2A$2B!", rule=rule)
    parts = [ship.rotated(turns) for turns in range(4)]
    check_undisturbed(lp.stamp(parts), parts, 600)


def test_a_gun_is_said_to_have_room_only_for_a_while():
    parts = [lp.load("block"), lp.load("gosper-glider-gun")]
    sheet = lp.stamp(parts)
    assert sheet.comments[0] == "These parts never settle, and have room for 100 generations: 2."
    check_undisturbed(sheet, parts, 100)


def test_a_census_saves_one_of_each_object(tmp_path):
    census = lp.census(100, seed="a", output=tmp_path / "a.rle")
    sheet = lp.load(tmp_path / "a.rle")
    assert lp.outcomes([sheet])[0].objects.keys() == census.objects.keys()
    assert re.search(r": xs4_33, block, \d+ found, soup:a:", sheet.comments[0])
    with pytest.raises(lp.LifeError, match="no objects"):
        lp.census(1, size="8x8", output=tmp_path / "b.rle")


def test_a_survey_saves_each_ship_once_in_a_rule_that_has_it(tmp_path):
    survey = lp.survey("B3/S23", "B38/S23", 300, output=tmp_path / "a.rle")
    sheets = [lp.parse(text) for text in (tmp_path / "a.rle").read_text().split("\n\n")[:-1]]
    ships = [code for one in lp.outcomes(sheets) for code in one.objects if code.startswith("xq")]
    assert sorted(ships) == sorted({code for one in survey.rules for code in one.ships}) != []
    with pytest.raises(lp.LifeError, match=r"\.rle"):
        lp.survey("B3/S23", "B38/S23", 1, output=tmp_path / "a.mc")


@pytest.mark.parametrize(("count", "labels"), [(0, None), (1001, None), (2, ["one"])])
def test_a_wrong_number_of_parts_or_labels_is_refused(count, labels):
    with pytest.raises(lp.LifeError, match=r"holds from 1|one label"):
        lp.stamp([lp.load("block")] * count, labels)
