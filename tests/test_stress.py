"""Damaged input, input at the limits, and a full disk."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from inspect import signature
from pathlib import Path

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.cli.opening import SourceOptions
from lifeplus.lab.server.commands import COMMANDS
from lifeplus.lab.workbench import documents

resource = pytest.importorskip("resource")
from bench import fuzz  # noqa: E402  # it needs `resource` too

LONG = 200_000
BLOCK = lp.parse("2o$2o!")


def tree(level, full=False):
    lines = (f"{k} {k - 3}" + f" {(k - 3) * full}" * 3 for k in range(4, level + 1))
    return "\n".join(["[M2]", "********$" * 8, *lines])


@pytest.mark.parametrize(
    ("target", "cases"), [("files", 400), ("words", 300), ("links", 60), ("messages", 30), ("library", 100)]
)
def test_damaged_input_raises_only_life_errors(target, cases):
    for seed in range(cases):
        fuzz.attempt(target, seed)


def test_the_fuzzer_has_values_for_every_field_of_a_command():
    names = COMMANDS.keys() - fuzz._SLOW_COMMANDS
    fields = {field for name in names for field in signature(COMMANDS[name]).parameters}
    assert fields - fuzz._FIELDS.keys() == {"tab"}


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: lp.Universe(BLOCK, "D3:B1/S-/C3²"), "number of states"),
        (lambda: lp.load("soup:\ud800:1@Life"), "not text"),
        (lambda: lp.load(Path("a\0.rle")), "not a path"),
        (lambda: BLOCK.save("a\0.rle"), "not a path"),
        (lambda: BLOCK.cropped(np.array(2)), "a box is"),
        (lambda: BLOCK.shifted(range(10**30)), "2 coordinates"),
        (lambda: BLOCK.flipped(np.ones(2)), "the axis"),
        (lambda: lp.Universe(BLOCK, engine=np.ones(2)), "the engine must be"),
        (lambda: lp.Universe(BLOCK, engine=10**5000), "the engine must be"),
        (lambda: lp.parse(tree(4000, full=True)).cells(), r"^1\.\d+e2408 cells are too many"),
        (lambda: lp.Pattern.random(np.array(2)), "two or three sides"),
        (lambda: lp.Pattern.random((2, 2), colours=np.ones(2)), "1, 2 or 4"),
        (lambda: lp.parse("x = 1, y = 1, rule = Life:T4,4\nE!").to_text("chess"), "no colour for state 5"),
        (lambda: lp.parse(f"#Life 1.06\n{10**18 + 1} 0"), r"within 10\^18"),
        (lambda: lp.parse("xp2_" + "1" * 2**20), "limit of 1 MB"),
        (lambda: BLOCK.shifted(10**18, 0).to_text("lif"), r"within 10\^18"),
        (lambda: lp.parse(tree(4000)).shifted(-1, 0).to_text("mc"), "level 4000"),
        (lambda: documents.from_document(document(moves=[["place", "a1"]] * 10_001)), "10,000 moves"),
        (lambda: documents.from_document(document(selection=[[0, 0], [2**4000, 0]])), "damaged"),
    ],
)
def test_a_refusal_names_its_cause(work, cause):
    with pytest.raises(lp.LifeError, match=cause):
        work()


def document(**fields):
    return json.dumps({"version": 1, "start": "o!", **fields})


def test_input_at_the_limits_works():
    far = lp.Pattern.from_cells([(10**18, -(10**18))])
    assert lp.parse(far.to_text("lif")) == far
    assert lp.Universe(BLOCK).run(seconds=10**400).kind == "still"
    assert lp.identify(BLOCK, seconds=10**400).kind == "still-life"
    assert lp.parse(BLOCK.cropped([(-(10**50), 0), (9, 9)]).to_text()) == BLOCK
    assert lp.identify(lp.parse(tree(1700, full=True)), seconds=0).kind == "unknown"


def test_zeros_do_not_hide_a_huge_exponent(command):
    assert "over the limit" in command("run", "block", "-g", "9^000000000999999999").err


def test_any_blank_is_a_blank():
    assert lp.parse("#Life 1.06\n\f0 0\n\x85 1\u20280\n") == lp.parse("2o!")


def test_a_vast_coordinate_is_abridged_in_an_error():
    with pytest.raises(lp.LifeError, match=r"from \(-5\.000e999, .* does not fit the 4x4 board"):
        lp.Universe(BLOCK.shifted(-5 * 10**999, 0), size=(4, 4))


def test_names_can_always_be_sent_to_the_page(tmp_path):
    (path := tmp_path / os.fsdecode(b"\xff.rle")).write_text("o!")
    new_scene = SourceOptions().for_lab(str(path))
    assert (new_scene().now.name, lp.parse("#N a\ud800\no!").name) == ("\ufffd.rle", "a\ufffd")


def processor_time_to_refuse(work, length):
    started = time.thread_time()
    with pytest.raises(lp.LifeError):
        work(length)
    return time.thread_time() - started


def is_refused_in_linear_time(work, length):
    """Eight times the length costs 8 times as much if the work is linear, and 64 times if it is quadratic.

    The work is mostly within regular expressions, where nothing can count steps. So it is measured as this thread's
    time on the processor, which other programs do not lengthen.
    """
    processor_time_to_refuse(work, 100)  # so that no imports are counted
    return processor_time_to_refuse(work, length) < 24 * processor_time_to_refuse(work, length // 8) + 0.1


@pytest.mark.parametrize(
    ("work", "length"),
    [
        (lambda n: lp.parse(" " * n + "?"), LONG),
        (lambda n: lp.parse("b" * n + "?$"), 60_000),
        (lambda n: lp.parse("? 1b\n" + " 1b\n" * n + "?!"), 15_000),
        (lambda n: lp.parse("#CXRLE " + "a" * n + "\nx = 1, y = 1\n?"), LONG),
        (lambda n: lp.parse("#r " + "/" * n + " ?\nx = 1, y = 1\n?"), LONG),
        (lambda n: lp.Universe(BLOCK, size="4" + " " * n + "?"), LONG),
        (lambda n: lp.load("/" * n + "!"), LONG),
        (lambda n: lp.Universe(BLOCK, rule="a" + " " * n + "?"), LONG),
        (lambda n: lp.parse("[" + '"O", ' * n + '"?", "!"]'), LONG),
    ],
)
def test_long_junk_takes_no_quadratic_time(work, length):
    assert is_refused_in_linear_time(work, length)


def test_a_quadratic_search_would_be_noticed():
    assert not is_refused_in_linear_time(lambda n: re.search(r"\s+$", " " * n + "?") or lp.parse("?"), 16_000)


@pytest.mark.parametrize(
    "text",
    [
        "#Life 1.05\n" + "9999*" * 1000,
        "[M2]" + "\n" * 2**21,
        "#\n" * 2**21 + "o!",
        ("40000o" + "b" * 2**16 + "999999$") * 20 + "!",
        "xp2_" + "v" * 10_000,
    ],
    ids=["runs", "blank lines", "comments", "many pieces", "apgcode"],
)
def test_a_short_text_cannot_outgrow_the_memory_limit(text):
    lp.set_memory_limit("8MB")
    with pytest.raises(lp.MemoryLimitError, match="the limit is 8 MB"):
        lp.parse(text)


def test_a_long_row_cannot_outgrow_the_memory_limit_as_a_tree():
    row = lp.parse("2000000o!")
    as_tree = lp.parse(row.to_text("mc"))
    lp.set_memory_limit("8MB")
    for work in lambda: row.to_text("mc"), as_tree.to_text:
        with pytest.raises(lp.MemoryLimitError, match="the limit is 8 MB"):
            work()


def lifeplus(arguments, folder, most_bytes=None, redirect=""):
    def limit():
        if most_bytes is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    line = ["sh", "-c", f'"$0" -m lifeplus {arguments} {redirect}', sys.executable]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, preexec_fn=limit)


@pytest.mark.parametrize("arguments", ["run soup -g 1 -o a.rle", "render soup -o a.png"])
def test_a_full_disk_keeps_the_earlier_file(tmp_path, arguments):
    earlier = tmp_path / arguments.split()[-1]
    BLOCK.save(earlier) if earlier.suffix == ".rle" else BLOCK.render(earlier)
    before = earlier.read_bytes()
    result = lifeplus(arguments, tmp_path, most_bytes=100)
    assert (result.returncode, result.stderr) == (1, f"lifeplus: cannot write '{earlier.name}': file too large\n")
    assert ([*tmp_path.iterdir()], earlier.read_bytes()) == ([earlier], before)


needs_a_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@needs_a_full_device
@pytest.mark.parametrize(
    ("arguments", "redirect", "status", "said"),
    [
        ("--version", ">/dev/full", 1, "lifeplus: cannot write the output: no space left on device\n"),
        ("--nonesuch", "2>/dev/full", 2, ""),
        ("--version", ">&- 2>&-", 0, ""),
    ],
)
def test_full_and_closed_streams(tmp_path, arguments, redirect, status, said):
    result = lifeplus(arguments, tmp_path, redirect=redirect)
    assert (result.returncode, result.stderr) == (status, said)


def test_closed_standard_input_is_a_mistake(command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert command("run", "-").err == "lifeplus: standard input is closed\n"


SEARCH = "search", "--soups", 3, "--size", "4x4", "--seed", "a"


@needs_a_full_device
def test_a_census_is_printed_even_if_it_cannot_be_saved(command):
    result = command(*SEARCH, "--csv", "/dev/full", "--json")
    assert (result.status, result.json["soups"]) == (1, 3)


@pytest.mark.parametrize("change", ["kind = 'other'", "count = 'many'", "count = 0"])
def test_a_damaged_census_is_refused(command, change):
    command(*SEARCH, "--db", "a.db")
    with closing(sqlite3.connect("a.db")) as database, database:
        database.execute(f"UPDATE counts SET {change}")
    assert "is damaged" in command(*SEARCH, "--db", "a.db").err


def test_a_loop_of_links_is_a_mistake(command):
    Path("a.db").symlink_to("a.db")
    assert command(*SEARCH, "--db", "a.db").status == 2
