"""What users wrote and stored with each release still works. Its folder is named for its commit, and is frozen."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus.lab.workbench import documents
from lifeplus.simulation import advanced

FIRST = Path(__file__).with_name("ca3a96e")
SECOND = Path(__file__).with_name("2bcef41")


@pytest.mark.xdist_group("search")
@pytest.mark.parametrize("release", [FIRST, SECOND], ids=lambda folder: folder.name)
def test_a_users_program_prints_what_it_did(release, tmp_path):
    folder = shutil.copytree(release, tmp_path / "copy")
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    done = subprocess.run([sys.executable, "program.py"], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == json.loads((release / "expected.json").read_text())


@pytest.mark.xdist_group("search")
@pytest.mark.parametrize(
    ("name", "rule"), [("life", "B3/S23"), ("solid", "4555"), ("ageing", "12/34/4"), ("hexagonal", "B2/S34H")]
)
def test_a_census_opens_whole_and_resumes_as_if_never_stopped(command, name, rule):
    shutil.copy(FIRST / f"{name}.db", "kept.db")
    with closing(sqlite3.connect("kept.db")) as database:
        (soups,) = database.execute("SELECT soups FROM search").fetchone()
        objects = dict(database.execute("SELECT name, count FROM counts WHERE kind = 'object'"))

    def census(soups, *options):
        found = command("search", "--soups", soups, "-r", rule, "--json", *options).json
        return {field: found[field] for field in ("soups", "objects", "endings", "longest", "samples")}

    opened = census(soups, "--db", "kept.db")
    assert opened == census(soups, "--seed", "kept")
    assert sum(opened["objects"].values()) == sum(objects.values())
    assert (opened["objects"] == objects) == (name in ("life", "solid"))  # the others' codes have been corrected
    assert census(soups + 50, "--db", "kept.db") == census(soups + 50, "--seed", "kept")


def test_an_autosave_opens_with_its_start_its_edit_and_its_present():
    text = (FIRST / "autosave.json").read_text()
    scene, saved = documents.from_document(text), json.loads(text)
    kept = [*(segment.start for segment in scene.segments), scene.now]
    assert kept == [lp.parse(saved[part]) for part in ("start", "edited", "now")]
    assert [(one.generation, one.name) for one in kept] == [(0, "acorn"), (77, "acorn"), (777, "acorn")]


def test_a_game_opens_with_its_moves():
    game = documents.from_document((FIRST / "game.json").read_text()).game
    assert [(move.player, move.action, move.square) for move in game.record] == [
        ("white", "place", "a8"),
        ("black", "place", "h1"),
        ("white", "place", "d7"),
    ]
    assert str(game.start.world) == "B3/S23:colours=2:R8,8"


def test_an_autosave_of_version_2_opens_with_its_start_its_edit_and_its_present():
    text = (SECOND / "autosave.json").read_text()
    scene, saved = documents.from_document(text), json.loads(text)
    kept = [*(segment.start for segment in scene.segments), scene.now]
    assert kept == [lp.parse(part) for part in (saved["start"], *saved["edits"], saved["now"])]
    assert [(one.generation, one.name) for one in kept] == [(generation, "r-pentomino") for generation in (0, 100, 555)]
    assert (kept[0].population, advanced(kept[1], 455), scene.is_edited) == (5, scene.now, True)


def test_a_machine_opens_with_its_formula_and_its_inputs():
    scene = documents.from_document((SECOND / "machine.json").read_text())
    assert (scene.machine.formula, scene.now.generation) == ("sum = a xor b; carry = a and b", 0)
    reading = scene.machine.read(advanced(scene.now, scene.machine.delay))
    assert reading == {"a": True, "b": False, "sum": True, "carry": False}


def test_an_autosave_that_played_birth_on_0_literally_goes_on_doing_so():
    scene = documents.from_document((SECOND / "birth-on-0.json").read_text())
    assert str(scene.world) == "R1,C0,S0-4,6-8,B0-4,7-8,literal:T20,20"
    start, now = lp.Pattern.of(scene.segments[0].start), lp.Pattern.of(scene.now)
    assert (start.advanced(4).population, now.population, now.advanced(1).population) == (400, 395, 394)
    assert documents.from_document(documents.to_document(scene)).world == scene.world
