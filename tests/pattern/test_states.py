"""What becomes of cells when their rule changes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifeplus as lp
from lifeplus.base.errors import notes_collected
from lifeplus.lab.workbench import Scene, worlds
from lifeplus.world import WorldChoice, parse_world
from tests.support.games import cells_of, randoms

LIVE_STATES = {  # for a table, all that may be alive
    "B3/S23": {1},
    "B2/S34H": {1},
    "B013/S2": {1},
    "B3/S23:colours=2": {1, 2},
    "B36/S23:colours=4": {1, 2, 3, 4},
    "/2/3": {1},
    "345/2/9": {1},
    "R2,C4,S2-3,B3": {1},
    "LifeHistory": {1, 3, 5},
    "B36/S23Super": set(range(1, 26, 2)),
    "LifeInvestigator": {1},
    "WireWorld": {1, 2, 3},
    "Langtons-Ant": set(range(1, 10)),
}
TABLES = "WireWorld", "Langtons-Ant"
MARKS = "2A$2A3$3B!"


def in_library(pattern, rule):
    return lp.Universe(pattern, parse_world(rule)).pattern


def by_assignment(pattern, rule):
    universe = lp.Universe(lp.Pattern.from_cells([]), rule)
    universe.pattern = pattern
    return universe.pattern


def in_lab(pattern, rule):
    return worlds.in_world(Scene.of(pattern), WorldChoice.of(parse_world(rule)), clip=False).now


def live(pattern, rule):
    return {cell for cell, state in cells_of(pattern).items() if state in LIVE_STATES[rule]}


@settings(max_examples=400)
@given(*[st.sampled_from(list(LIVE_STATES))] * 2, st.sampled_from([in_library, by_assignment, in_lab]), randoms)
def test_changing_the_rule_never_adds_a_live_cell(old, new, change, random):
    states = random.sample(range(parse_world(old).rule.top_state + 1), 2)
    drawn = lp.Pattern.from_array([[1, *random.choices(states, k=5)] for _ in range(4)], origin=(0, 0))
    before = in_library(drawn, old)
    try:
        with notes_collected() as notes:
            after = change(before, new)
    except lp.LifeError:
        assert old in TABLES or (old, new) == ("B36/S23:colours=4", "B3/S23:colours=2")
        assert change is not in_lab
        return
    assert live(after, new) <= live(before, old)
    if old not in TABLES:
        assert live(after, new) == live(before, old)
    is_only_renumbered = after.population == before.population and len(after.populations) == len(before.populations)
    assert after == before or notes or is_only_renumbered


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("LifeHistory", "Life", "ABCDEF", "A.A.A"),
        ("LifeHistory", "HighLifeSuper", "ABCDEF", "ABCDEF"),
        ("LifeSuper", "LifeHistory", "ABFGH", "ABFA"),
        ("LifeHistory", "LifeInvestigator", "ABCF", "A.AC"),
        ("LifeHistory", "Immigration", "ABCD", "A.A"),
        ("Immigration", "Brian's Brain", "AB", "AA"),
        ("Brian's Brain", "Immigration", "AB", "A"),
        ("345/2/5", "/2/3", "ABCD", "AB"),
        ("Immigration", "QuadLife", "AB", "AB"),
        ("WireWorld", "JvN29", "ABC", "ABC"),
    ],
)
def test_each_state_becomes_its_counterpart(old, new, before, after):
    assert in_library(lp.parse(f"{before}!", rule=old), new) == lp.parse(f"{after}!")


def test_a_change_of_rule_needs_no_advice_about_colours():
    marked = lp.parse(MARKS, rule="LifeHistory")
    assert marked.advanced(1, rule="Life") == marked.advanced(1, rule="Life", colours=1) == lp.parse("2o$2o!")


def test_the_states_of_a_table_are_not_guessed_at():
    with pytest.raises(lp.LifeError, match="state 2 of WireWorld"):
        lp.parse("ABC!", rule="WireWorld").advanced(0, rule="Life", colours=4)


def test_a_union_takes_the_right_side_in_the_left_side_s_rule():
    duo, marked = lp.parse("B!", rule="Immigration").shifted(9, 9), lp.parse(MARKS, rule="LifeHistory")
    assert (duo | marked).populations == {1: 4, 2: 1}
    assert (marked | duo).populations == {1: 5, 2: 3}
    assert (lp.load("block") | duo).advanced(0, colours=2).populations == {1: 4, 2: 1}


@pytest.mark.parametrize("rule", ["LifeHistory", "345/2/4"])
def test_dead_states_stay_dead_in_a_pattern_that_had_no_rule(rule):
    cell, marked = lp.parse("o!").shifted(9, 9), lp.parse(MARKS, rule=f"{rule}:T30,30")
    for joined, alive in (cell | marked, 5), (cell ^ marked, 5), (cell.replaced(cell, marked), 4):
        assert (joined.world, joined.populations) == (parse_world(rule), {1: alive, 2: 3})
        assert joined.advanced(0, "Immigration").populations == {1: alive}
    assert (cell | lp.load("block")).rule is (cell - marked).rule is None


@pytest.mark.parametrize("rule", ["Life", "R2,C0,S5-9,B7-8", "Immigration"])
def test_the_marks_of_a_rule_that_cannot_be_played_stay_dead(rule):
    pattern = lp.parse(f"x = 3, y = 5, rule = R2,C2,S5-9,B7-8,NMHistory:T30,30\n{MARKS}", rule=rule)
    assert (pattern.populations, pattern.world) == ({1: 4}, parse_world(f"{rule}:T30,30"))


def test_boundary_cells_are_kept_by_default():
    pattern = lp.parse("x = 3, y = 2, rule = LifeHistory\n2AF$2A!")
    assert str(pattern.rule) == "LifeHistory"
    assert pattern.advanced(2).populations.keys().isdisjoint({1, 3, 5})


def test_converting_keeps_marks_wherever_the_format_holds_them(command, tmp_path):
    (tmp_path / "in.rle").write_text(f"x = 3, y = 5, rule = LifeHistory\n{MARKS}\n")
    for target in "out.mc", "out.rle3", "in.rle":
        assert command("convert", "in.rle", target).err == ""
        assert lp.load(tmp_path / target, rule="LifeHistory").populations == {1: 4, 2: 3}
    command("convert", "in.rle", "marks.stl")
    command("convert", "2o$2o!", "block.stl")
    assert (tmp_path / "marks.stl").read_bytes() == (tmp_path / "block.stl").read_bytes()


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_an_array_with_a_spare_axis_plays_under_a_2d_rule(axis):
    board = lp.Pattern.random((7, 5), seed=3).to_array()
    expected = lp.Pattern.from_array(board).advanced(3, size=(7, 5))
    assert lp.Pattern.from_array(np.expand_dims(board, axis)).advanced(3, "Life", (7, 5)) == expected
