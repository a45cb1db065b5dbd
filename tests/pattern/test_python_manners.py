"""A pattern behaves as Python's own collections do, and can be turned about a point, inverted and traced."""

import numpy as np
import pytest

import lifeplus as lp

GLIDER = lp.parse("bo$2bo$3o!")
VOLUME = lp.Pattern.from_cells([(0, 0, 0), (1, 0, 0), (1, 2, 0), (1, 2, 3)]).shifted(5, -2, 1)


def test_membership_iteration_and_arrays_agree():
    assert list(GLIDER) == [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
    assert {(x, y) for x in range(-1, 4) for y in range(-1, 4) if (x, y) in GLIDER} == set(GLIDER)
    assert np.asarray(GLIDER, float).tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert lp.Pattern.from_cells(VOLUME) == VOLUME
    with pytest.raises(lp.LifeError, match="a cell needs 2 coordinates"):
        assert (1, 0, 0) in GLIDER


def test_membership_does_not_list_a_vast_pattern():
    far = lp.load("gosper-glider-gun").advanced(3 * 10**20)
    assert all(cell in far for cell in lp.load("gosper-glider-gun"))
    assert (10**19, -(10**19)) not in far


@pytest.mark.parametrize("about", [(0, 0), (3, -7), (0.5, 2.5)])
def test_the_point_about_which_it_turns_stays(about):
    cx, cy = about
    assert set(GLIDER.rotated(about=about)) == {(cx - (y - cy), cy + (x - cx)) for x, y in GLIDER}
    assert set(GLIDER.rotated(2, about=about)) == {(2 * cx - x, 2 * cy - y) for x, y in GLIDER}
    assert set(GLIDER.flipped("y", about=about)) == {(x, 2 * cy - y) for x, y in GLIDER}
    assert GLIDER.rotated(about=about).rotated(3, about=about) == GLIDER


def test_a_volume_turns_about_a_point():
    assert set(VOLUME.rotated(1, "x", about=(0, 0, 0))) == {(x, -z, y) for x, y, z in VOLUME}
    assert set(VOLUME.flipped("z", about=(0, 0, 0.5))) == {(x, y, 1 - z) for x, y, z in VOLUME}


@pytest.mark.parametrize(("about", "cause"), [((0.5, 0), "neither"), ((0.3, 0), "or a half"), (3, "2 coordinates")])
def test_a_turn_that_would_leave_the_grid_is_refused(about, cause):
    with pytest.raises(lp.LifeError, match=cause):
        GLIDER.rotated(about=about)


@pytest.mark.parametrize(
    ("rule", "states", "rule_after"),
    [("LifeHistory", [1, 1], "B3/S23"), ("345/2/4", [1], "B2/S345/C4"), ("QuadLife", [1, 2, 3], "B3/S23:colours=4")],
)
def test_live_drops_marks_and_dying_cells_but_keeps_colours(rule, states, rule_after):
    live = lp.parse("ABC!", rule=rule).live()
    assert (live.states().tolist(), live.rule) == (states, lp.parse("o!", rule=rule_after).rule)


def test_inverting_covers_the_board_the_tube_or_the_frame():
    assert list(GLIDER.inverted()) == [(0, 0), (2, 0), (0, 1), (1, 1)]
    assert [GLIDER.advanced(0, f"Life:{board}").inverted().population for board in ("T8,6", "T0,6")] == [43, 13]
    assert lp.parse("ABC!", rule="LifeHistory").inverted().population == 1


def test_day_and_night_plays_an_inverted_torus_alike():
    soup = lp.Pattern.random((20, 20), seed=1).advanced(0, "B3678/S34678:T20,20")
    assert soup.inverted().advanced(9) == soup.advanced(9).inverted()


@pytest.mark.parametrize("rule", ["Life", "Life:T5,5", "LifeHistory", "Brian's Brain", "Immigration", "B2/S34H"])
def test_the_envelope_is_the_union_of_the_live_cells(rule):
    start = lp.load("r-pentomino", rule=rule)
    envelope = start.envelope(12)
    assert set(envelope) == {cell for generation in range(13) for cell in start.advanced(generation).live()}
    assert set(envelope.states()) == {1}


def test_the_envelope_of_a_game_that_repeats_has_no_limit():
    assert lp.load("blinker").envelope(10**30).population == 5
    with pytest.raises(lp.LifeError, match="at most 100,000 generations"):
        GLIDER.envelope(10**6)
