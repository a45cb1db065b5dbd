"""Life 1.05 and 1.06, MCell, apgcodes, marked rules, and converting between formats."""

import gzip
import logging
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

import lifeplus as lp
from tests.support.games import GLIDER, cells_of, points_of, random_cells, random_game, randoms, universe_of

SAMPLES = {
    "1.05": "#Life 1.05\n#D Name: Glider\n#R 23/36\n#P 0 0\n.*\n..*\n#P 1 2\n**\n#P 0 2\n*\n",
    "1.06": "#Life 1.06\n#D Name: Glider\n#R B36/S23\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#SPEED 20\n#D Name: Glider\n#L .A$..A$\n#L 3A\n",
    "macrocell": "[M2] (x)\n#R B36/S23\n#N Glider\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "history": "#N Glider\nx = 4, y = 3, rule = B36/S23History\nBCD$2BE$3AB!\n",
}


@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").replace(" ", "\u00a0").encode("utf-8-sig"),
        lambda text: "A post's title\n\n" + text.replace("\n", " \n  "),
        lambda text: f"Look:\n```\n{text}```\nNice!",
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_each_format_however_it_was_saved(text, saved):
    pattern = lp.parse(saved(text))
    assert (pattern, pattern.name, str(pattern.rule)) == (lp.parse(GLIDER), "Glider", "B36/S23")


@pytest.mark.parametrize(
    "text",
    ["x=2,y=1,rule=4555\n2o!", "#Life 1.06\n#R 4555\n0 0\n1 0", "[M2]\n#R 4555\n**$", "#MCell 4\n#RULE 4555\n#L AA"],
)
def test_flat_cells_under_a_rule_for_volumes_are_read_as_a_sheet(text):
    pattern = lp.parse(text)
    assert (pattern.dimensions, pattern.population) == (3, 2)
    assert lp.parse(pattern.to_text()) == pattern


def test_a_picture_under_a_title():
    assert lp.parse("My glider\n\n.O.\n..O\nOOO\n") == lp.parse(GLIDER)


def test_life_106_keeps_its_place(tmp_path):
    lp.parse("#Life 1.06\n100 -7\n").save(tmp_path / "a.lif")
    assert points_of(lp.load(tmp_path / "a.lif")) == {(100, -7)}


def test_mcell_boards_and_states():
    pattern = lp.parse("#MCell 4.20\n#GAME Generations\n#RULE /2/30\n#BOARD 10x6\n#WRAP 1\n#L aAB\n")
    assert (str(pattern.world), cells_of(pattern)) == ("/2/30:T10,6", {(-1, 0): 25, (0, 0): 2})


def test_marks_are_dropped_with_a_note(caplog):
    assert lp.parse("x = 3, y = 1, rule = LifeSuper\nABpA!") == lp.parse("obo!")
    assert ["without them" in message for message in caplog.messages] == [True]


def test_apgcodes():
    assert lp.parse(GLIDER).shifted(10**30, 0).to_text("apgcode") == "xq4_153\n"
    with pytest.raises(lp.FormatError, match="not found to be one"):
        lp.load("duo-chains").to_text("apgcode")
    assert lp.parse("xs6_696") == lp.parse("bo$obo$obo$bo!")
    assert points_of(lp.parse("xs3_1yz1zz1")) == {(0, 0), (40, 0), (0, 10)}
    assert lp.load("pentadecathlon").to_text("apgcode") == "xp15_4r4z4r4\n"
    with pytest.raises(lp.FormatError, match="not found to be one"):
        lp.load("gosper-glider-gun").to_text("apgcode")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#Life 1.06\n1 2\n3\n", "line 3"),
        ("#Life 1.05\n#P x\n*\n", "line 2: #P takes two coordinates"),
        ("#MCell 4.20\n#GAME Margolus\n#L A\n", "'Margolus' rules are not supported"),
        ("#MCell 4.20\n#GAME Larger than Life\n#L A\n", "no #RULE line"),
        ("#MCell 4.20\n#RULE 23/3\n", "cut off"),
        ("xs6_69", "promises 6 cells and holds 4"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(lp.FormatError, match=cause):
        lp.parse(text)


def test_many_comment_lines_cost_no_more_than_their_length():
    assert lp.parse("#C # #\n" * 5000 + GLIDER).population == 5


@settings(max_examples=40)
@given(randoms)
def test_writing_then_reading_is_the_identity(random):
    game = random_game(random, **random.choice([{}, {"colours": [2, 4]}, {"states": [3, 40]}]))
    universe = universe_of(game, random_cells(random, game))
    universe.step(random.randrange(3))
    pattern = replace(universe.pattern, name="Имя", author="A. N. Other", comments=("one", "x = 3"))
    for format in ["mc", "rle"] + ["lif"] * (pattern.rule.top_state == 1):
        again = lp.parse(pattern.to_text(format))
        assert (again, again.name, again.author, again.comments) == (pattern, "Имя", "A. N. Other", pattern.comments)
        assert lp.Universe(again).world == pattern.world
        assert format == "lif" or again.generation == pattern.generation


def test_convert_says_what_a_format_cannot_hold(command, caplog):
    caplog.set_level(logging.WARNING)
    for source, target in ("quadlife-crossroads", "a.mc.gz"), ("a.mc.gz", "a.rle"), ("a.rle", "a.cells"):
        assert command("convert", source, target).status == 0
    assert lp.load("a.rle") == lp.load("quadlife-crossroads")
    assert Path("a.mc.gz").read_bytes().startswith(b"\x1f\x8b")
    assert len(caplog.messages) == 1
    assert "cannot hold the pattern's colours" in caplog.messages[0]


def test_an_mcell_count_ends_with_its_line():
    assert lp.parse("#MCell 4.20\n#L A1\n#L 2A").population == 3
