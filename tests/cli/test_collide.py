"""`lifeplus collide`, and the streams that `lifeplus identify` prints."""

import json
from pathlib import Path

import lifeplus as lp


def test_each_result_in_json_replays(command):
    found = json.loads(command("collide", "glider", "blinker", "-r", "HighLife", "--json").out)
    assert (found["status"], found["world"], len(found["results"])) == ("found", "B36/S23", 12)
    ended = [one for one in found["results"] if one["outcome"]["since"]]
    assert ended
    for one in ended:
        assert lp.Universe(lp.parse(one["rle"])).run().since == one["outcome"]["since"]


def test_the_reports_hold_every_collision(command):
    assert command("collide", "glider", "block", "-o", "a.rle", "--html", "a.html").status == 0
    assert len(lp.load("a.rle").comments) == Path("a.html").read_text("utf-8").count("<lifeplus-player ") == 6


def test_the_rle_that_is_printed_gives_its_result(command):
    row = next(line for line in command("collide", "glider", "block").out.splitlines() if "honey farm" in line)
    assert lp.identify(lp.parse(row.split()[-1])).objects == {"xs6_696": 4}


def test_a_target_with_no_rule_takes_the_ships(command):
    assert "21 collisions" in command("collide", "bays-5766-glider", "3xs8_33-33").out


def test_results_are_named_in_russian(command, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ru")
    out = command("collide", "планер", "блок").out
    assert "6 столкновений, 4 результата" in out
    assert "1 пасека" in out


def test_a_mistake_is_refused_before_any_file_is_made(command):
    for arguments in ("block", "glider"), ("glider", "block", "-o", "a.txt2"):
        assert command("collide", *arguments, "--db", "a.db").status == 2
    assert not Path("a.db").exists()


def test_identify_gives_a_guns_streams(command):
    (stream,) = json.loads(command("identify", "gosper-glider-gun", "--json").out)["streams"]
    assert (stream["ship"], stream["direction"], stream["period"]) == ("xq4_153", [1, 1], 30)
    assert lp.parse(stream["pattern"]).advanced(120) in lp.load("gosper-glider-gun").advanced(120).find(
        lp.parse(stream["pattern"])
    )


def test_a_list_that_ran_out_of_time_says_so_and_resumes(command):
    arguments = "collide", "glider", "pulsar", "--db", "a.db"
    assert "unfinished" in command(*arguments, "--seconds", "0").out
    assert command(*arguments).out == command(*arguments[:3]).out
