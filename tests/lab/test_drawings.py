"""A command changes only the drawing that it is about, it can be undone, and a drawing's document holds all of it."""

import base64
import json
from dataclasses import replace
from random import Random

import pytest

import lifeplus as lp
from lifeplus.cli.opening import SourceOptions
from lifeplus.lab.server.app import lab_app
from lifeplus.lab.workbench import documents
from tests.lab.commanding import AGE_PATTERN, AGE_RULE, Commands, encoded
from tests.support.games import GLIDER

RULE_FILES = [["Age.rule", encoded(AGE_RULE)]]


def edits(random):
    cell = [random.randint(-2, 1) for _ in range(random.choice([2, 2, 3]))]
    return [
        *[("draw", {"cells": [cell], "state": 1}), ("game_move", {"cell": cell})] * 4,
        ("paste", {"text": GLIDER, "centre": [9, 9]}),
        ("world", {"rule": random.choice(["Life", "HighLife", "Immigration", "WireWorld", "LifeHistory"])}),
        ("world", {"size": random.choice(["40x40", "unbounded"])}),
        ("rotate", {"turns": 1}),
        ("switch", {"name": "a", "on": 1}),
        ("choose_opponent", {"opponent": random.choice([None, [1, "black"], [2, "white"]])}),
    ]


LEAVINGS = [
    ("library", {"name": "glider", "play": False}),
    ("open_text", {"text": "2o$2o!"}),
    ("open_text", {"text": AGE_RULE}),
    ("open_file", {"name": "age.rle", "data": encoded(AGE_PATTERN), "rule_files": RULE_FILES}),
    ("open_file", {"name": "junk.rle", "data": encoded("Dear reader"), "rule_files": RULE_FILES}),
    ("formula", {"text": "x = not a", "play": False}),
    ("begin_game", {"where": "chessboard"}),
    ("begin_game", {"where": "volume", "opponent": [1, "black"]}),
    ("leave_game", {}),
    ("reset", {}),
    ("erase", {}),
]
"""These commands edit no drawing. At most they go to another."""


def work_in(scene):
    return documents.fingerprint(documents.to_document(scene)), str(scene.world), scene.opponent


def state_of(scene):
    return work_in(scene), scene.now, scene.now.name, scene.now.generation, scene.library_name


@pytest.mark.parametrize("seed", range(6))
def test_random_commands_keep_other_drawings_and_undo_returns_through_them_all(seed):
    random, ask = Random(seed), Commands()
    work, undone = {ask.scene.drawing: work_in(ask.scene)}, []
    for _ in range(60):
        if random.random() < 0.3:
            ask.advance(random.randint(1, 3))
        before, is_leaving = ask.scene, random.random() < 0.3
        name, fields = random.choice(LEAVINGS if is_leaving else edits(random))
        try:
            ask(name, **fields)
        except lp.LifeError:
            assert ask.scene is before
        after = ask.scene
        if (is_leaving and not (name == "erase" and before.selection)) or after.drawing != before.drawing:
            assert work.get(after.drawing, work_in(after)) == work_in(after), name
        work[after.drawing] = work_in(after)
        if len(ask.bench.history.past) > len(undone):
            undone.append(state_of(before))
        else:
            assert state_of(after) == state_of(before) or (name == "game_move" and before.is_computers_turn)
        assert state_of(documents.from_document(ask("document")["text"])) == state_of(after)
    assert len(undone) > 15
    for state in reversed(undone):
        ask("undo")
        assert state_of(ask.scene) == state


@pytest.fixture
def ask():
    return Commands()


def test_rule_files_that_come_with_a_pattern_are_known_later_and_on_another_connection(ask):
    ask("open_file", name="glider.rle", data=encoded(GLIDER), rule_files=RULE_FILES)
    other = Commands()
    other("know_rules", texts=ask.tab.rule_files)
    other("open_text", text=AGE_PATTERN)
    assert other.scene.now.populations == {2: 1, 3: 1}


def test_a_rule_without_colours_takes_over_from_one_with_them(ask):
    ask("world", rule="Immigration")
    ask("world", rule="HighLife")
    assert ask.scene.world.rule.colours == 2
    ask("world", rule="WireWorld")
    assert str(ask.scene.world) == "WireWorld"


def test_an_edit_after_the_pattern_has_died_begins_a_drawing_without_its_name(ask):
    ask("library", name="diehard", play=False)
    ask.advance(130)
    ask("paste", text="b2o$2o$bo!", centre=[0, 0])
    pasted = ask.scene
    ask.advance(5)
    ask("reset")
    ask.advance(pasted.now.generation - ask.scene.now.generation)
    assert (ask.scene.drawing, ask.scene.now.name, ask.scene.first_generation) == (pasted.drawing, None, 130)


def test_an_edit_after_a_lessons_cells_have_died_stays_in_the_lesson(ask):
    ask("open_text", text="o!")
    ask.bench.adjust(lambda scene: replace(scene, guide_step="cells"))
    ask.advance(1)
    ask("draw", cells=[[0, 0]], state=1)
    assert (ask.status["guideStep"], ask.status["isEdited"]) == ("cells", False)


def test_a_small_drawing_is_kept_once_the_lessons_are_left(ask):
    ask("guide_step", step="cells")
    ask("leave_guide")
    ask("draw", cells=[[5, 5]], state=1)
    assert (ask.status["guideStep"], ask.status["isEdited"]) == (None, True)


@pytest.mark.parametrize(
    ("selected", "command", "fields", "is_spared"),
    [
        (None, "fill", {"density": 0.4}, True),
        (299, "fill", {"density": 0.4}, True),
        (9, "fill", {"density": 0.4}, False),
        (299, "erase", {}, True),
        (9, "erase", {}, False),
        (9, "erase_outside", {}, True),
        (299, "erase_outside", {}, False),
    ],
)
def test_a_command_that_drops_much_of_a_drawing_goes_on_in_a_copy(ask, selected, command, fields, is_spared):
    ask("draw", cells=[[x, 0] for x in range(400)], state=1)
    ask("select", corners=selected and [[0, 0], [selected, 0]])
    drawing = ask.scene.drawing
    ask(command, **fields)
    assert ask.scene.forked_from == (drawing if is_spared else None)


def test_changes_of_rule_in_play_stay_in_a_drawing_unless_they_would_drop_an_edit(ask):
    ask("open_text", text=GLIDER)
    drawing = ask.scene.drawing
    for rule in "HighLife", "Life":
        ask.advance(4)
        ask("world", rule=rule)
    ask("draw", cells=[[20, 20]], state=1)
    assert ask.scene.drawing == drawing
    ask.advance(4)
    ask("world", rule="HighLife")
    assert ask.scene.forked_from == drawing


def test_reset_brings_back_the_start_after_more_edits_than_are_kept(ask, monkeypatch):
    monkeypatch.setattr("lifeplus.lab.workbench.segment.MAX_SEGMENTS", 3)
    ask("open_text", text=GLIDER)
    start = ask.scene.now
    for x in range(5):
        ask.advance(1)
        ask("draw", cells=[[20 + 3 * x, 0]], state=1)
    assert ask.scene.first_generation == 3
    ask("restore", document=ask("document")["text"])
    ask("reset")
    assert ask.scene.now == start


def test_a_2d_drawing_is_centred_in_a_volume_if_it_fits_only_so(ask):
    ask("draw", cells=[[x, 0] for x in range(21)], state=1)
    ask("world", rule="4555", size="33x33x33")
    assert (ask.scene.now.population, ask.scene.now.bounds.min) == (21, (-10, 0, 0))


def test_winding_back_spares_the_start_from_before_a_change_of_rule(ask):
    ask("open_text", text=GLIDER)
    ask("draw", cells=[[20, 20]], state=1)
    ask.advance(4)
    ask("world", rule="HighLife")
    drawing = ask.scene.drawing
    ask.bench.step(-1)
    assert (ask.scene.origin, ask.scene.forked_from) == (None, drawing)


def test_going_back_past_an_edit_gives_a_copy_until_that_is_edited(ask):
    ask("draw", cells=[[0, 0], [1, 0], [2, 0]], state=1)
    ask.advance(1)
    ask("draw", cells=[[9, 9]], state=1)
    drawing = ask.scene.drawing
    ask("reset")
    assert (ask.scene.forked_from, ask.scene.is_copy) == (drawing, True)
    assert documents.from_document(documents.to_document(ask.scene)).is_copy
    ask("draw", cells=[[5, 5]], state=1)
    assert not ask.scene.is_copy


def test_undo_never_stops_where_the_computer_would_move(ask):
    ask("begin_game", where="volume")
    for _ in range(3):
        ask("game_move", **ask("suggest", level=1, seed=1))
    ask("choose_opponent", opponent=[1, "black"])
    for _ in range(3):
        ask("game_move", **ask("suggest", level=1, seed=1))
    moves = []
    while ask.scene.game:
        assert not ask.scene.is_computers_turn
        moves.append(len(ask.scene.game.record))
        ask("undo")
    assert moves == [6, 4, 3, 2, 1, 0]


@pytest.mark.parametrize(("version", "opponent"), [(2, {"level": 2, "plays": "white"}), (3, None)])
def test_only_a_released_game_takes_its_opponent_from_the_viewpoint(ask, version, opponent):
    ask("begin_game", where="volume")
    document = json.dumps(json.loads(ask("document")["text"]) | {"version": version})
    ask("open_link", document=document, viewpoint={"level": 2, "computerPlays": "white"})
    assert ask.status["opponent"] == opponent


def test_a_saved_file_on_the_command_line_is_handed_to_the_page_whole(ask, tmp_path):
    ask("open_text", text=GLIDER)
    document = ask("document")["text"]
    fields = json.loads(document) | {"title": "Mine", "view": {"speed": 5}}
    (tmp_path / "mine.json").write_text(json.dumps(fields))
    routes = lab_app(SourceOptions().for_lab(str(tmp_path / "mine.json"))).routes
    served = next(route for route in routes if route.path == "/saved-file.json").endpoint()
    assert (json.loads(served["text"]), served["fingerprint"]) == (fields, documents.fingerprint(document))


def test_files_and_pages_have_the_name_that_the_user_gave_and_a_page_takes_any_speed(ask):
    ask("library", name="glider", play=False)
    for format in "rle", "mc", "cells":
        assert lp.parse(base64.b64decode(ask("export", format=format, title="Мой")["data"])).name == "Мой"
    assert "<title>Мой" in base64.b64decode(ask("page", title="Мой", speed=4e6)["data"]).decode()
