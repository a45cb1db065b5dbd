"""Help, and what the command says to a line that it cannot read."""

import shlex
from pathlib import Path

import pytest


def test_help_is_a_command(command):
    assert command("help").out == command("--help").out
    assert command("help", "run").out == command("run", "--help").out == command("run", "glider", 100, "-h").out
    assert "--trace" in command("help", "run").out


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("run glider 100", "run glider -g 100"),
        ("run glider gun 1e2 out.rle", "run 'glider gun' -g 1e2 -o out.rle"),
        ("run eater 1", "run 'eater 1'"),
        ("run Bb2 Bc2 -g 1", "run 'Bb2 Bc2' -g 1"),
        ("show glider -r Life without Death", "show glider -r 'Life without Death'"),
        ("show glider B36/S23 8x8 absorb", "show glider -r B36/S23 --size 8x8 --edge absorb"),
        ("show ружьё Госпера", "show 'ружьё Госпера'"),
        ("render glider a.png", "render glider -o a.png"),
        ("convert long boat a.rle", "convert 'long boat' a.rle"),
        ("identify long boat", "identify 'long boat'"),
        ("list guns", "list patterns --kind gun"),
        ("list rule", "list rules"),
        ("run B3/S2", "run soup -r B3/S2"),
    ],
)
def test_a_suggested_line_works(command, caplog, typed, meant):
    refused = command(*shlex.split(typed))
    assert refused.status == 2
    assert (refused.err + caplog.text).endswith(f": lifeplus {meant}\n")
    assert command(*shlex.split(meant)).status == 0


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("idnetify glider", "did you mean 'identify'?"),
        ("find syntesis tub", "did you mean 'synthesis'?"),
        ("find play", "see 'lifeplus find --help'"),
        ("play glider", "did you mean 'run'?"),
        ("help rnu", "did you mean 'run'?"),
        ("version", "did you mean '--version'?"),
        ("run gun", "did you mean gosper-glider-gun? 'lifeplus list patterns --kind gun'"),
        ("run Oscillators", "--kind oscillator'"),
        ("run glider --gen 5", "did you mean --generations?"),
        ("run glider --engnie=auto", "'--engnie'; did you mean --engine?"),
        ("run glider -json", "did you mean --json?"),
        ("run glider -g", "-g needs a value"),
        ("run glider --json=1", "--json takes no value"),
        ("run glider -g 1 2", "'2' was not expected; see 'lifeplus run --help'"),
        ("run white: Bb2 black: Bc2", "did you mean: lifeplus run 'white: Bb2 black: Bc2'"),
        ("run", "SOURCE is missing"),
        ("search 1000", "lifeplus search --soups 1000"),
        ("list patterns --kind rifle", "the kind must be one of"),
        ("list rules --kind gun", "--kind goes with the list of patterns"),
        ("run immigration-duel -r LifeHistory", "--colours 1"),
        ("run immigration-duel -r WireWorld", "--colours 1"),
    ],
)
def test_a_mistake_gets_one_line_of_advice(command, typed, advice):
    refused = command(*typed.split())
    assert (refused.status, refused.out, refused.err.count("\n")) == (2, "", 1)
    assert advice in refused.err


def test_a_file_that_exists_is_never_offered_as_the_output(command):
    Path("b.rle").write_text("3o!")
    assert command("run", "glider", "b.rle").err.endswith("'b.rle' was not expected; see 'lifeplus run --help'\n")


def test_the_advice_about_colours_works(command):
    run = command("run", "immigration-duel", "-r", "LifeHistory", "--colours", 1, "-g", 0, "--json")
    assert (run.json["world"], run.json["population"]) == ("LifeHistory", 10)
