"""The cells that are marked as unknown, for the Find tab."""

import json

import pytest

import lifeplus as lp
from lifeplus.lab.workbench import documents
from tests.lab.commanding import Commands

MARKED = {(0, 0), (1, 0), (5, 5)}


@pytest.fixture
def ask():
    ask = Commands()
    ask("draw", cells=[[0, 0], [0, 1], [0, 2]], state=1)
    ask("draw_unknown", cells=[*MARKED], on=True)
    return ask


def test_a_mark_leaves_its_cell_and_a_stroke_of_marks_is_one_step_of_undo(ask):
    for cell in (0, 0), (1, 0):
        ask("draw_unknown", cells=[cell], on=False, gesture=1)
    assert (ask.status["unknown"], ask.scene.now) == ("5,5", lp.parse("o$o$o!"))
    ask("undo")
    assert ask.scene.unknown == MARKED


def test_drawing_and_erasing_make_cells_known(ask):
    ask("draw", cells=[[0, 0]], state=1)
    ask("draw", cells=[[1, 0]], state=0)
    assert (ask.scene.unknown, ask.scene.now.population) == ({(5, 5)}, 3)
    ask("select", corners=[[0, 0], [0, 2]])
    ask("fill_unknown")
    ask("select", corners=[[4, 4], [5, 5]])
    ask("fill_unknown")
    assert ask.scene.unknown == {(4, 4), (4, 5), (5, 4), (5, 5)}
    ask("select", corners=[[4, 0], [4, 9]])
    ask("erase")
    ask("select", corners=[[0, 0], [9, 4]])
    ask("erase_outside")
    assert ask.scene.unknown == {(5, 4)}
    ask("clear_unknown")
    assert (ask.status["unknown"], ask.status["unknownBounds"], ask.scene.now.population) == ("", None, 3)


def test_a_board_that_has_only_marks_can_be_cleared():
    ask = Commands()
    ask("draw_unknown", cells=[[0, 0]], on=True)
    assert ask.scene.is_edited
    ask("erase")
    assert not ask.scene.unknown


def test_marks_outlast_play_a_new_rule_a_reset_and_a_reload(ask):
    ask.advance(3)
    ask("world", rule="B2/S34H")
    ask("reset")
    ask("restore", document=ask("document")["text"])
    assert (ask.scene.unknown, ask.scene.now.generation) == (MARKED, 0)


def test_marks_count_as_work_in_a_saved_drawing(ask):
    marked = ask("document")["text"]
    ask("clear_unknown")
    plain = ask("document")["text"]
    assert "unknown" not in plain
    assert documents.fingerprint(marked) != documents.fingerprint(plain)


def test_marks_move_with_the_pattern_onto_a_board_and_into_a_volume():
    ask = Commands()
    ask("draw", cells=[[100, 100]], state=1)
    ask("draw_unknown", cells=[[101, 100], [200, 100]], on=True)
    drawing = ask.scene.drawing
    ask("world", size="8x8")
    assert (ask.scene.now.cells().tolist(), ask.scene.unknown) == ([[0, 0]], {(1, 0)})
    assert ask.scene.drawing != drawing  # so the drawing that has both marks is kept
    ask("world", rule="4555", size="8x8x8")
    assert ask.scene.unknown == {(1, 0, 0)}


def test_marks_wrap_round_a_torus_and_stop_at_a_wall():
    ask = Commands()
    for edge, expected in ("absorb", {(3, 0)}), ("wrap", {(3, 0), (-4, 0)}):
        ask("world", size="8x8", edge=edge)
        ask("draw_unknown", cells=[[3, 0], [4, 0]], on=True)
        assert ask.scene.unknown == expected


def test_too_many_marks_and_misplaced_marks_are_refused(ask):
    ask("select", corners=[[0, 0], [10**9, 10**9]])
    scene, document = ask.scene, json.loads(ask("document")["text"])
    for command, fields, cause in [
        ("fill_unknown", {}, "at most 4,096"),
        ("draw_unknown", {"cells": [[x, 9] for x in range(4094)], "on": True}, "at most 4,096"),
        ("draw_unknown", {"cells": [[2**80, 0]], "on": True}, "so far"),
        ("restore", {"document": json.dumps(document | {"unknown": [[1, 2, 3]]})}, "2 coordinates"),
    ]:
        with pytest.raises(lp.LifeError, match=cause):
            ask(command, **fields)
    assert ask.scene is scene
