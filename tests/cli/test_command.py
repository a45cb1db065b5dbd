"""The command, as a person uses it."""

import io
import json
import os
import pty
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus.cli import invoke
from tests.support.games import GLIDER
from tests.support.marks import slow

LIFEPLUS = [sys.executable, "-m", "lifeplus"]


def test_json_result(command, counted_time):
    result = command("run", "glider", "-g", "1e2", "--json").json
    assert result.pop("seconds") >= 0
    assert result.pop("engine") in {"sparse", "integers", "dense", "tiles"}
    assert result == {
        "rule": "B3/S23",
        "world": "B3/S23",
        "generation": 100,
        "population": 5,
        "bounds": {"min": [25, 25], "max": [27, 27]},
        "outcome": None,
    }


def test_json_outcome(command):
    result = command("run", "diehard", "--json").json
    assert result["outcome"] == {"kind": "extinct", "since": 130, "period": None, "shift": None, "reason": None}
    assert result["bounds"] is None


def test_readable_result(command):
    out = command("run", "Bb2 Bc2").out
    assert "chess notation: 2 cells" in out
    assert "Orthogonal (D3:B1/S-), 4x4x4 volume with reflecting walls" in out
    assert "periodic, with period 10, since generation 4" in out


def test_a_saved_run_goes_on_where_it_stopped(command):
    for name, file in ("acorn", "a.rle"), ("duo-chains", "a.rle3"):
        command("run", name, "-g", 7, "-o", file)
        resumed, whole = (command("run", s, "-g", g, "--json").json for s, g in [(file, 6), (name, 13)])
        assert {**resumed, "seconds": 0, "engine": 0} == {**whole, "seconds": 0, "engine": 0}


def test_a_file_beats_a_name_and_stdin_works(command, monkeypatch):
    Path("glider").write_text("3o!")
    assert command("run", "glider", "--json").json["population"] == 3
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GLIDER.encode())))
    assert command("run", "-", "--json").json["outcome"]["kind"] == "moving"


def test_trace_is_a_game_record(command):
    lines = [" ".join(line.split()) for line in command("run", "chain-4", "--trace").out.splitlines()]
    assert "2 12 (16/8) Ba2 Ba4 Bb2 Bb4 Bc2 Bc4 Bd2 Bd4 Da2 Db2 Dc2 Dd2" in lines
    traced = command("run", "chain-4", "--trace", "--json")
    assert [line["generation"] for line in traced.lines] == [*range(11), 10]
    assert command("run", "acorn", "--trace", "--json", "--limit", 2).lines[2] == {"generation": 2, "population": 10}


def test_watch_shows_sheets_with_coordinates(command):
    lines = [" ".join(line.split()) for line in command("run", "duo-chains", "--watch", "-g", 0).out.splitlines()]
    assert {"A B C D", "2 · · · · 2 ● ● · · 2 · · · · 2 · · · ·", "a b c d a b c d a b c d a b c d"} <= set(lines)
    assert {"▀", "▄", "█"} & set(command("run", "glider", "--watch", "-g", 1).out)


@pytest.mark.parametrize(("source", "shown"), [("duo-chains", b"2 O O . ."), ("r-pentomino", b"#")])
def test_watch_needs_no_unicode(source, shown):
    arguments = [sys.executable, "-m", "lifeplus", "run", source, "--watch", "-g", "0"]
    output = subprocess.check_output(arguments, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert shown in output
    assert b"?" not in output


def test_an_exploding_rule_stops_by_itself(command):
    result = command("run", "soup", "-r", "Seeds", "--seed", 1, "--max-population", "1e4", "--json")
    assert (result.status, result.json["outcome"]["reason"]) == (0, "population")


def test_outgrowing_memory_saves_the_last_generation(command):
    result = command("run", "soup", "--seed", 1, "-r", "Seeds", "-g", "1e6", "--memory", "1MB", "-o", "a.rle", "--json")
    assert (result.status, result.json["outcome"]["reason"]) == (1, "memory")
    assert (lp.load("a.rle").generation, lp.load("a.rle").population) == (
        result.json["generation"],
        result.json["population"],
    )


def test_list_and_version(command):
    assert all(word in command("list").out for word in ["gosper-glider-gun", "duo-chains", "B368/S245"])
    assert "glider" not in command("list", "scenarios").out
    assert command("--version").out == f"lifeplus {lp.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["glider", "-r", "B39/S23"], "9 is impossible: neighbour counts range from 0 to 8"),
        (["missing.rle"], "no such file: 'missing.rle'"),
        (["some/where"], "no such file: 'some/where'"),
        (["."], "is a folder"),
        (["glidr"], "did you mean glider?"),
        (["3o"], "no such file, name or pattern"),
        (["glider", "-g", "-5"], "-g must be a whole number, 0 or more"),
        (["999999999999o!"], "over the limit"),
        (["soup", "--size", "1000000x1000000"], "1000000x1000000 board needs"),
        (["glider", "--size", "1000000x1000000", "--engine", "dense"], "of memory"),
        (["glider", "--size", "2x2"], "does not fit"),
        (["glider", "--size", "0x5"], "1 or more"),
        (["glider", "--edge", "wrap"], "needs a size"),
        (["glider", "--engine", "turbo"], "engine must be one of"),
        (["glider", "--size", "9x9", "--engine", "tiles"], "unbounded space only"),
        (["glider", "--threads", "0"], "1 or more"),
        (["glider", "--threads", "many"], "--threads"),
        (["glider", "--fast"], "--fast"),
        (["glider", "-o", "a.doc"], "cannot tell the format"),
        (["glider", "-o", "nowhere/a.rle"], "no folder"),
        (["single", "-o", "a.rle"], "use .rle3"),
        (["fractal-twins", "--watch"], "too large to watch"),
    ],
)
def test_a_mistake_gets_one_line(command, arguments, cause):
    result = command("run", *arguments)
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert cause in result.err


def test_a_name_in_a_file_cannot_drive_the_terminal(command):
    Path("a.rle").write_text("#N \x1b[2Jgone\no!")
    assert "\x1b" not in command("run", "a.rle").out


def test_small_jobs_import_no_compiler():
    script = """
import sys
from lifeplus.cli import invoke
invoke(["--help"])
assert "numpy" not in sys.modules
from lifeplus.base.budget import counting
with counting():
    assert invoke(["run", "glider", "-g", "100"]) == invoke(["run", "single"]) == 0
assert not {"numba", "llvmlite"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.parametrize(
    "world", [["--size", "1024x1024", "--engine", "dense"], slow(["--engine", "tiles", "-r", "B34/S34"])]
)
def test_ctrl_c_after_the_progress_bar_reports_and_saves(tmp_path, world):
    screen, terminal = pty.openpty()
    start = ["run", "soup", "--seed", "1", *world, "--json"]
    arguments = [*LIFEPLUS, *start, "-g", "1e12", "-o", tmp_path / "a.rle"]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as run:
        shown = b""
        while b"Generation" not in shown and select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 4096)
        run.send_signal(signal.SIGINT)
        result = json.loads(run.communicate(timeout=60)[0])
    os.close(screen)
    os.close(terminal)
    assert b"Generation" in shown
    assert (run.returncode, result["outcome"]["reason"]) == (130, "interrupted")
    subprocess.run([*LIFEPLUS, *start, "-g", str(result["generation"]), "-o", tmp_path / "b.rle"], check=True)
    assert lp.load(tmp_path / "a.rle") == lp.load(tmp_path / "b.rle")


def test_sizes_of_tubes_and_of_square_soups(command):
    run = command("run", "soup", "--soup-size", 5, "--density", 1, "--size", "infx8", "-g", 0, "--json")
    assert (run.json["world"], run.json["population"]) == ("B3/S23:T0,8", 25)
    assert "not '8'" in command("run", "soup", "--size", 8).err


@pytest.mark.slow
def test_with_numba_turned_off_what_can_do_without_it_does():
    def run(line):
        environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
        return subprocess.run([*LIFEPLUS, *line.split()], env=environment, capture_output=True, text=True)

    assert json.loads(run("run acorn -g 5206 --json").stdout)["population"] == 633
    for line in "run acorn --engine tiles", "run acorn --engine hashlife", "search --soups 10":
        refused = run(line)
        assert (refused.returncode, "NUMBA_DISABLE_JIT" in refused.stderr, refused.stderr.count("\n")) == (2, True, 1)


@pytest.mark.parametrize("options", [["-g", 10_000], ["--limit", 10_000], ["--limit", 10_000, "--trace"]])
def test_at_the_memory_limit_message_result_and_file_agree(command, options):
    run = command(
        "run", "soup", "--seed", 1, "-r", "D3:B4,5/S2-5/N123", "--memory", "200kB", "-o", "a.rle3", "--json", *options
    )
    lp.set_memory_limit(None)  # the command ran in this process
    generation = lp.load("a.rle3").generation
    assert (run.status, run.json["generation"], f"at generation {generation};" in run.err) == (1, generation, True)


def test_convert_prints_to_standard_output(command):
    assert lp.parse(command("convert", "glider", "-").out) == lp.load("glider")
    assert command("convert", "glider", "-", "--format", "apg").out == "xq4_153\n"
    assert "--format goes with -" in command("convert", "glider", "a.rle", "--format", "mc").err


def test_a_printed_file_keeps_its_words_whatever_the_terminal_can_show(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii", errors="replace", write_through=True)
    monkeypatch.setattr(sys, "stdout", terminal)
    assert invoke(["convert", "#N Ёж\nx = 3, y = 1\n3o!", "-"]) == 0
    assert "#N Ёж" in terminal.buffer.getvalue().decode()


def test_the_library_renders_what_the_command_does(command, tmp_path):
    assert command("render", "acorn", "-g", 20, "--frames", 5, "--step", 2, "-o", tmp_path / "a.gif").status == 0
    lp.load("acorn").render(tmp_path / "b.gif", generations=20, frames=5, step=2)
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()
