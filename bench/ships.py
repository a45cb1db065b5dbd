"""`lifeplus find ship --width` beside qfind, each on one thread."""

import json
import shutil
import tracemalloc
from collections.abc import Iterator, Sequence
from statistics import geometric_mean
from typing import NamedTuple

from bench.measuring import LIFEPLUS, Process, Row, agree, best_of, process, timed
from lifeplus import find
from lifeplus.find.rows.tables import tables_for

MEGABYTE = 1 << 20


class Task(NamedTuple):
    rule: str
    period: int
    shift: int
    width: int
    symmetry: str

    def __str__(self) -> str:
        return (
            f"{self.shift if self.shift > 1 else ''}c/{self.period} in {self.rule}, {self.symmetry}, {self.width} wide"
        )

    def search(self) -> find.Findings:
        tables_for.cache_clear()
        shift = 0, self.shift
        return find.ship(self.period, shift, width=self.width, symmetry=self.symmetry, rule=self.rule, workers=1)

    def command(self) -> Process:
        ship = "--period", self.period, "--shift", f"0,{self.shift}", "--width", self.width, "--symmetry", self.symmetry
        return process([*LIFEPLUS, "find", "ship", *ship, "--rule", self.rule, "--workers", 1, "--json"])

    def qfind(self) -> Process:
        columns = self.width if self.symmetry == "asymmetric" else (self.width + 1) // 2
        ship = "-r", self.rule, "-v", f"{self.shift}c/{self.period}", "-w", columns, "-s", self.symmetry
        return process(["qfind", *ship, "-t", 1, "-f", 1, "--dump-mode", "disabled"])


COPPERHEAD = Task("B3/S23", 10, 1, 10, "even")
IN_LIFE = [
    Task("B3/S23", 3, 1, 12, "even"),
    Task("B3/S23", 4, 1, 13, "odd"),
    Task("B3/S23", 5, 2, 15, "odd"),
    Task("B3/S23", 7, 2, 14, "even"),
    COPPERHEAD,
]
IN_OTHER_RULES = [
    Task("B36/S238", 5, 2, 16, "even"),
    Task("B38/S23", 6, 1, 11, "odd"),
    Task("B3/S245", 4, 1, 15, "odd"),
    Task("B37/S23", 7, 2, 13, "odd"),
    Task("B2n3/S23-q", 5, 1, 12, "even"),
    Task("B35/S236", 4, 1, 12, "even"),
    Task("B368/S245", 4, 1, 8, "asymmetric"),
]
"""The search was not tuned on these."""
TRIVIAL = Task("B3/S23", 4, 2, 5, "asymmetric")


class Ratios(NamedTuple):
    speed: float
    command_speed: float
    memory: float
    search_memory: float


def rows() -> Iterator[Row]:
    TRIVIAL.search()  # This loads the compiled code.
    for title, tasks in ("in Life", IN_LIFE), ("in other rules", IN_OTHER_RULES):
        measured = [*map(_measured, tasks)]
        yield from (row for row, _ in measured)
        yield from _means(title, [ratios for _, ratios in measured if ratios])


def _traced(task: Task) -> tuple[float, int]:
    """Return a search's time, and the most memory that Python and NumPy held for it. Tracing slows a short search."""
    tracemalloc.start()
    seconds = timed(task.search)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak


def _cost(seconds: float, size: int) -> str:
    return f"{seconds:.3g} s and {size / MEGABYTE:.0f} MB"


def _measured(task: Task) -> tuple[Row, Ratios | None]:
    """The search's time includes its tables, and checking and naming the ship. qfind's is that of its whole process."""
    command, work = task.command(), f"`find ship`: {task}"
    findings = json.loads(command.output)
    if task == COPPERHEAD:
        agree(work, findings["results"][0]["name"], "copperhead")
    whole = f"{findings['status']}; the whole command {_cost(command.seconds, command.peak_bytes)}"
    if shutil.which("qfind") is None:
        return Row(work, f"{whole}; qfind is not installed", None, "times qfind"), None
    (ours, held), peer = _traced(task), task.qfind()
    agree(work, findings["status"], "none" if "0 spaceships found" in peer.output else "found")
    theirs, peak = peer.seconds, max(peer.peak_bytes, MEGABYTE)  # A very short process may end before it is measured.
    if theirs < 1:
        ours, theirs = best_of(3, lambda: timed(task.search), lambda: task.qfind().seconds)
    ratios = Ratios(theirs / ours, theirs / command.seconds, command.peak_bytes / peak, held / peak)
    measured = f"{whole}; its search {_cost(ours, held)}; qfind {_cost(theirs, peak)}"
    return Row(work, measured, ratios.speed, "times qfind"), ratios


def _means(title: str, ratios: Sequence[Ratios]) -> Iterator[Row]:
    means = map(geometric_mean, zip(*ratios, strict=True)) if ratios else [None] * len(Ratios._fields)
    speed, command_speed, memory, search_memory = means
    yield Row(f"Speed of the searches {title}", "geometric mean", speed, "times qfind", at_least=1)
    yield Row(f"Speed of the whole commands {title}", "geometric mean", command_speed, "times qfind")
    yield Row(f"Memory of the searches {title}", "geometric mean", search_memory, "times qfind", at_most=2)
    yield Row(f"Memory of the whole commands {title}", "geometric mean", memory, "times qfind", at_most=2)
