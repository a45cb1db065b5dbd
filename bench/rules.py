"""`lifeplus find rule` beside EnumPattEvo, on one core.

Our time is that of the whole call, which checks and stores every result, and of reading the first ten results as the
command does. The peer's time is the one that it prints.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import lifeplus as lp
from bench.measuring import Row, agree, best_of, process, timed
from lifeplus import find


class Task(NamedTuple):
    """The peer lists ships with its oscillators, so an oscillator's pattern is one whose symmetry forbids moving."""

    rle: str
    kind: str
    most_period: int
    size: tuple[int, int]


TASKS = (
    Task("obo!", "oscillator", 10_000, (5, 5)),
    Task("3o!", "oscillator", 8, (5, 5)),
    Task("bo$2bo$3o!", "ship", 4, (4, 3)),
)
SET_ASIDE = (
    Task("3o$bo!", "ship", 4, (5, 5)),
    Task("4o!", "oscillator", 6, (6, 5)),
    Task("bo$obo!", "ship", 8, (3, 5)),
)
"""The search was not tuned on these."""


def rows() -> Iterator[Row]:
    find.rule(lp.load("glider"), "ship", 4).results[0]  # This loads the compiled code.
    yield from map(_beside_the_peer, TASKS + SET_ASIDE)
    found = find.rule(lp.parse("3o$bo!"), "ship", 5, size=(5, 5), all=True)
    seconds = timed(lambda: "".join(found.json_pieces()))
    yield Row("`find rule --json`", f"{len(found.results):,} results", len(found.results) / seconds, "a second")


def _beside_the_peer(task: Task) -> Row:
    counts = []

    def ours() -> None:
        found = find.rule(lp.parse(task.rle), task.kind, task.most_period, size=task.size, all=True, workers=1)
        list(found.results[:10])
        counts.append(len(found.results))

    def peers() -> float:
        question = "-p", task.rle, "-b", *task.size, "-g", task.most_period, *["-m"] * (task.kind == "ship")
        with tempfile.TemporaryDirectory() as folder:
            output = process(["EPE", *question, "-f", Path(folder, "results.txt")]).output
        counts.append(int(re.findall(r"Solutions found: (\d+)", output)[-1]))
        return float(re.findall(r"time: (\S+) seconds", output)[-1])

    width, height = task.size
    work = f"`find rule`: `{task.rle}` as {task.kind}s to period {task.most_period:,} in {width}x{height}"
    if not shutil.which("EPE"):
        return Row(work, f"{timed(ours):.2f} s; EnumPattEvo is not installed", None, "times its time", at_most=2)
    own, other = best_of(3, lambda: timed(ours), peers)
    agree(work, *counts)
    measured = f"{counts[0]:,} results in {own:.2f} s; EnumPattEvo {other:.2f} s"
    return Row(work, measured, own / other, "times its time", at_most=2)
