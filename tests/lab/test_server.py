"""The lab's server, through its socket."""

import base64
import http.client
import json
import os
import subprocess
import time

import numpy as np
import psutil
import pytest
from websockets.exceptions import InvalidStatus

import lifeplus as lp
from bench.labs import Lab
from bench.measuring import LIFEPLUS
from lifeplus.lab.server.autosaving import MAX_MESSAGE_BYTES
from lifeplus.lab.workbench import Scene, editing
from lifeplus.lab.workbench.runner import Runner
from tests.support.games import GLIDER, cells_of
from tests.support.oracle import Game


@pytest.fixture
def client(lab):
    with lab.client() as connected:
        connected.ask("view", corner=(-50, -50), size=(100, 100), level=0)
        yield connected


def board(client):
    client.wait_for(lambda status: not status["goal"])
    return lp.parse(base64.b64decode(client.ask("export", format="rle3").get("answer")["data"]))


def get(lab, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", lab.port, timeout=30)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.text = response.read()
        return response
    finally:
        connection.close()


def test_a_frame_holds_only_what_is_in_view(client):
    client.ask("open_text", text="#CXRLE Pos=45,-1\nx = 1, y = 1\n1000o$bo!")
    client.wait_for()
    assert client.frame["picture"] == {"corner": ["45", "-1"], "size": [5, 2], "level": 0, "planes": 1, "rowBytes": 8}
    assert np.frombuffer(client.picture, np.uint64).tolist() == [0b11111, 0b10]


def test_a_slow_client_gets_no_backlog(client):
    client.ask("library", name="gosper-glider-gun", play=False)
    client.wait_for()
    client.acknowledges, before = False, client.frames
    client.ask("settings", speed=1000, pause_at_end=True)
    client.ask("play")
    while int((status := client.ask("select", corners=None)["status"])["generation"]) < 500:
        time.sleep(0.02)
    assert client.frames - before <= 2
    client.socket.send('{"type":"seen"}')
    assert int(client.wait_for()["generation"]) >= int(status["generation"])


@pytest.mark.parametrize("speed", [60, 1000, "max"])
def test_it_pauses_where_the_game_ends(client, speed):
    client.ask("open_text", text="3o$bo!")
    client.ask("settings", speed=speed, pause_at_end=True)
    client.ask("play")
    status = client.wait_for(lambda status: not status["playing"])
    assert status["outcome"] == {"kind": "periodic", "since": "9", "period": "2", "shift": None}
    assert speed != 60 or status["generation"] == "11"
    client.ask("play")
    assert client.wait_for(lambda later: int(later["generation"]) > int(status["generation"]) + 5)["playing"]


def test_an_ending_is_dated_rightly_after_a_jump(client):
    client.ask("open_text", text="3o$bo!")
    client.ask("go_to", generation="5e4")
    client.wait_for(lambda status: not status["goal"])
    client.ask("step", by=-7)
    client.wait_for(lambda status: not status["goal"])
    client.ask("play")
    assert client.wait_for(lambda status: not status["playing"])["outcome"]["since"] == "9"


def test_stepping_back_and_forth_matches_the_oracle(client):
    client.ask("library", name="r-pentomino", play=False)
    start, generation = cells_of(board(client)), 0
    for steps in [100], [-1], [-1, -1, -1], [5, -2, 1], [-60], [1] * 5, [-1000]:
        for by in steps:
            client.ask("step", by=by)
            generation = max(0, generation + by)
        pattern = board(client)
        assert (pattern.generation, cells_of(pattern)) == (generation, Game().after(start, generation))


def test_stepping_back_past_an_edit_can_be_undone(client):
    client.ask("open_text", text=GLIDER)
    client.ask("step", by=8)
    plain = board(client)
    client.ask("draw", cells=[(20, 20)], state=1)
    client.ask("step", by=-4)
    assert board(client) == lp.parse(GLIDER).shifted(1, 1)
    client.ask("undo")
    assert board(client) == plain | lp.Pattern.from_cells([(20, 20)])


def test_a_moved_selection_does_not_harm_what_it_passes_over(client):
    client.ask("open_text", text="2o3b3o$2o!")
    start = board(client)
    client.ask("select", corners=[(1, 1), (0, 0)])
    for by in (5, 0), (5, 0):
        client.ask("move", by=by, gesture=1)
    assert board(client) == lp.parse("5b3o2b2o$10b2o!")
    client.ask("undo")
    client.ask("select", corners=[(5, 0), (7, 1)])
    for _ in range(4):
        client.ask("rotate", turns=1)
    assert board(client) == start


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"\x00", "not binary"),
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "an object"),
        ('{"type": "dispatch"}', "no command 'dispatch'"),
        ('{"type": "draw", "cells": [[1, 2, 3]], "state": 1}', "2 coordinates"),
        ('{"type": "draw", "cells": [[1, "x"]], "state": 1}', "valid integer"),
        ('{"type": "draw", "cells": [[1, 2]], "state": 9}', "no state 9"),
        ('{"type": "play", "path": "/etc"}', "unexpected"),
        ('{"type": "view", "corner": [0, 0], "size": [100000, 100000], "level": 0}', "4,000,000 blocks"),
        ('{"type": "world", "rule": "B39/S23"}', "9 is impossible"),
        ('{"type": "world", "size": "2x2"}', "does not fit"),
        ('{"type": "go_to", "generation": "-1"}', "0 or more"),
        ('{"type": "fill", "density": NaN}', "from 0 to 1"),
        ('{"type": "restore", "document": "{\\"version\\": 99}"}', "newer lifeplus"),
        ('{"type": "restore", "document": "[]"}', "damaged"),
        pytest.param('"' + " " * MAX_MESSAGE_BYTES + '"', "at most 64 MB", id="too long"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_message_leaves_the_board(client, message, cause):
    client.ask("open_text", text=GLIDER)
    assert cause in client.exchange(message)["error"]
    assert board(client) == lp.parse(GLIDER)


def test_text_is_never_taken_for_a_path(client, tmp_path):
    lp.parse(GLIDER).save(path := tmp_path / "secret.rle")
    for command in {"type": "open_text", "text": str(path)}, {"type": "library", "name": str(path), "play": False}:
        assert client.ask(**command)["error"]
    assert client.ask("paste", centre=(0, 0), name=str(path))["error"]
    assert client.ask("export", format=str(tmp_path / "out.rle"))["error"]
    assert (board(client).population, [*tmp_path.iterdir()]) == (0, [path])


def test_an_autosave_keeps_the_marks_of_history(client):
    client.ask("open_text", text="x = 3, y = 1, rule = LifeHistory\nABD!")
    document = client.ask("document")["answer"]["text"]
    client.ask("open_text", text=GLIDER)
    assert client.ask("restore", document=document)["status"]["population"] == "3"
    assert client.ask("world", rule="Life")["status"]["population"] == "1"


def test_a_version_1_document_opens(client):
    rle = "#CXRLE Pos={}\nx = 3, y = 1, rule = B36/S23:T9,9\n3o!"
    document = {"version": 1, "start": rle.format("0,0"), "edited": rle.format("1,1 Gen=4")}
    status = client.ask("restore", document=json.dumps(document | {"now": rle.format("1,1 Gen=6")}))["status"]
    assert (status["generation"], status["world"]["text"]) == ("6", "B36/S23:T9,9")
    assert client.ask("reset")["status"]["bounds"] == {"min": ["0", "0"], "max": ["2", "0"]}


def test_other_sites_are_refused(lab):
    assert get(lab).status == get(lab, Host=f"localhost:{lab.port}").status == 200
    assert "frame-ancestors 'none'" in get(lab).getheader("Content-Security-Policy")
    assert get(lab, Host="evil.example").status == get(lab, Origin="http://evil.example").status == 403
    assert get(lab, "/../__init__.py").status == get(lab, "/previews/nothing.png").status == 404
    for origin in "http://evil.example", "null", f"http://127.0.0.1:{lab.port + 1}":
        with pytest.raises(InvalidStatus, match="403"), lab.client(origin=origin):
            pass


def test_any_other_address_needs_a_token():
    with Lab("lab", "--host", "0.0.0.0") as lab:
        token = lab.url.partition("?token=")[2]
        assert len(token) > 20
        assert get(lab).status == get(lab, "/?token=wrong").status == 403
        with pytest.raises(InvalidStatus, match="403"), lab.client():
            pass
        cookie = get(lab, f"/?token={token}").getheader("Set-Cookie").split(";")[0]
        assert get(lab, Cookie=cookie).status == 200
        with lab.client(additional_headers={"Cookie": cookie}) as client:
            assert "error" not in client.ask("pause")


def test_a_file_on_the_command_line_opens(tmp_path):
    (tmp_path / "mine.rle").write_text(GLIDER)
    with Lab(tmp_path / "mine.rle") as lab, lab.client() as client:
        status = client.ask("welcome", play=True)["status"]
        assert (status["name"], status["population"]) == ("mine.rle", "5")
        taken = subprocess.run([*LIFEPLUS, "lab", "--port", str(lab.port)], capture_output=True, text=True)
        assert (taken.returncode, "is in use" in taken.stderr) == (2, True)


def test_edits_do_not_hurry_the_game(client):
    client.ask("library", name="gosper-glider-gun", play=False)
    client.ask("settings", speed=0.1, pause_at_end=False)
    client.ask("play")
    client.wait_for(lambda status: status["generation"] != "0")
    for x in range(10):
        client.ask("draw", cells=[(x, 40)], state=1, gesture=1)
        time.sleep(0.02)
    assert client.ask("pause")["status"]["generation"] == "1"


def test_a_stroke_far_off_the_board_changes_nothing():
    scene = Scene.of(lp.parse("b2 c2"))
    assert editing.drawn(scene, [(3, 10**1000)], 1) is scene


@pytest.mark.parametrize(
    "edit",
    [
        {"type": "paste", "centre": (0, 0), "text": "2o$2o!"},
        {"type": "paste", "centre": (0, 0), "text": "x = 1, y = 1, rule = Seeds\no!"},
        {"type": "draw", "cells": [(0, 0)], "state": 1},
        {"type": "fill", "density": 1},
    ],
)
def test_no_edit_ends_the_active_game(client, edit):
    client.ask("begin_game", where="chessboard")
    reply = client.ask(**edit)
    assert ("active game" in reply["error"], reply["status"]["game"]["turn"]) == (True, "white")


def test_the_record_of_a_flashing_rule_is_the_librarys():
    start = lp.Universe(lp.Pattern.random((6, 6), seed=1), "B03/S23:P6,6")
    runner = Runner(Scene.of(start.pattern).segment, 0, lambda: True)
    assert [str(runner.played(1).step) for _ in range(4)] == [str(step) for step in start.trace(4)][1:]


def test_a_token_may_hold_any_characters():
    with Lab("--token", "a+b&c#d") as lab:
        assert get(lab, lab.url[lab.url.index("/?") :]).status < 400


@pytest.mark.slow
def test_a_lab_that_is_terminated_leaves_no_process(tmp_path):
    with Lab(env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}) as lab, lab.client():
        (compiling,) = psutil.Process(lab.process.pid).children()
    assert not compiling.is_running()


def test_doubling_steps_outrun_a_space_filler(client):
    client.ask("library", name="max", play=False)
    client.ask("settings", speed="doubling", pause_at_end=False)
    client.ask("play")
    assert client.wait_for(lambda status: int(status["generation"]) > 10**7)["engine"] == "hashlife"


def test_everything_in_the_library_has_russian_words_and_a_preview(lab):
    library = json.loads(get(lab, "/library.json").text)
    names = {exhibit["name"] for exhibit in library["patterns"]}
    assert {rule["demonstration"] for rule in library["rules"]} <= names
    for item in library["patterns"] + library["rules"]:
        assert not item["about"]["ru"].isascii()
    for name in names:
        assert get(lab, f"/previews/{name}.png").text.startswith(b"\x89PNG")


def test_a_large_soup_flat_out_is_still_seen_to_end(client):
    client.ask("world", size="1500x1500", rule="B3678/S245")
    client.ask("fill", density=0.3, seed=1)
    expected = lp.Universe(board(client)).run()
    client.ask("settings", speed="max", pause_at_end=True)
    client.ask("play")
    outcome = client.wait_for(lambda status: not status["playing"])["outcome"]
    assert (int(outcome["since"]), int(outcome["period"])) == (expected.since, expected.period)


@pytest.mark.parametrize("edit", [{"type": "fill", "density": 1}, {"type": "invert", "state": 1}])
def test_no_edit_leaves_cells_off_the_board(client, edit):
    client.ask("open_text", text=f"x = 3, y = 3, rule = B3/S23:T16,16\n{GLIDER}")
    client.ask("select_all")
    client.ask("move", by=(4, 0))
    assert client.ask(**edit)["status"]["bounds"] == {"min": ["-8", "-8"], "max": ["7", "7"]}
    assert "error" not in client.ask("restore", document=client.ask("document")["answer"]["text"])


def test_a_huge_pattern_is_copied_and_saved_as_a_tree(client):
    client.ask("library", name="gosper-glider-gun", play=False)
    client.ask("go_to", generation="3e9")
    client.wait_for(lambda status: not status["goal"])
    client.ask("select_all")
    assert lp.parse(client.ask("copy")["answer"]["text"]).population == 36 + 5 * 10**8
    assert "macrocell" in client.ask("export", format="rle")["error"]
