"""The command opens the games, machines and drawings that the lab saves."""

import json

import pytest

import lifeplus as lp
from bench.labs import Lab
from lifeplus.lab.workbench import Scene, active_game, documents
from lifeplus.logic import build


@pytest.fixture
def game():
    game = lp.Game(lp.parse("white: b2 c2 b3 c3 black: f5 f6 g5 g6"))
    game.place("a8")
    return active_game.showing(game)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_game_opens_at_its_last_move_however_it_was_saved(command, tmp_path, game, encoding):
    fields = json.loads(documents.to_document(game))
    (tmp_path / "game.json").write_text(json.dumps(fields, indent=2, sort_keys=True), encoding)
    opened = lp.parse(command("convert", "game.json", "-").out)
    assert (opened, opened.world, opened.generation) == (game.now, game.world, 1)


def test_a_machine_opens_with_its_inputs(command, tmp_path):
    scene = Scene.of_machine("formula:a and b", {"a": True, "b": False})
    (tmp_path / "machine.json").write_text(documents.to_recipe(scene))
    assert lp.parse(command("convert", "machine.json", "-").out) == build("a and b").pattern(a=True, b=False)


def test_a_file_that_was_cut_off_says_so(command, tmp_path, game):
    (tmp_path / "game.json").write_text(documents.to_document(game)[:-9])
    done = command("run", "game.json")
    assert (done.status, "damaged or cut off" in done.err) == (2, True)


def test_the_lab_opens_the_whole_game(tmp_path, game):
    (tmp_path / "game.json").write_text(documents.to_document(game))
    with Lab(tmp_path / "game.json") as lab, lab.client() as client:
        client.ask("welcome", play=False)
        assert client.wait_for()["game"] == {"turn": "black", "winner": None, "moves": 1, "maxMoves": None}
