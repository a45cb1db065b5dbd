"""Timing, and the rows of a result table."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from math import inf
from time import perf_counter
from typing import NamedTuple

import lifeplus as lp

Trial = Callable[[], float]
"""Does the work once, and returns the seconds that count."""

LIFEPLUS = (sys.executable, "-m", "lifeplus")


class Row(NamedTuple):
    work: str
    measured: str
    result: float | None
    """None where a peer is missing."""
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        if self.at_least is None and self.at_most is None:
            target = met = ""
        else:
            target = f"at least {self.at_least:g}" if self.at_most is None else f"at most {self.at_most:g}"
            within = self.result is not None and (self.at_least or -inf) <= self.result <= (self.at_most or inf)
            met = "" if self.result is None else "yes" if within else "**no**"
        result = "not measured" if self.result is None else f"{float(f'{self.result:.3g}'):,g} {self.unit}"
        return f"| {self.work} | {self.measured} | {result} | {target} | {met} |"


def best_of(rounds: int, *trials: Trial) -> list[float]:
    """The trials take turns, so that a slow spell of the machine falls on all of them."""
    return [min(times) for times in zip(*([trial() for trial in trials] for _ in range(rounds)), strict=True)]


def timed(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


class Stepping:
    """A trial that steps a new universe. Afterwards `population` is that of its last generation."""

    def __init__(self, pattern: lp.Pattern, generations: int, threads: int = 1, **world: object) -> None:
        self.make = lambda: lp.Universe(pattern, threads=threads, **world)
        self.generations, self.population = generations, 0

    def __call__(self) -> float:
        universe = self.make()
        seconds = timed(lambda: universe.step(self.generations))
        self.population = universe.population
        return seconds


class Process(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str
    errors: str


def process(arguments: Sequence[object], environment: Mapping[str, str] | None = None) -> Process:
    """Run a whole process. Bytecode may be cached, as it is after any install."""
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = perf_counter()
        child = subprocess.Popen(
            list(map(str, arguments)), stdout=output, stderr=errors, env=inherited | dict(environment or {})
        )
        peak = _peak_bytes(child)
        seconds = perf_counter() - started
        texts = [(stream.seek(0), stream.read())[1] for stream in (output, errors)]
    if child.returncode:
        raise RuntimeError(f"{arguments} failed: {''.join(texts)}")
    return Process(seconds, peak, *texts)


def _peak_bytes(child: subprocess.Popen) -> int:
    """Waits for the child. Linux's own account of a child's peak starts from its parent's, so this polls instead."""
    peak = 0
    while True:
        try:
            with open(f"/proc/{child.pid}/status") as status:  # noqa: PTH123
                peak = next((1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM")), peak)
        except OSError:
            pass
        try:
            child.wait(0.002)
            return peak
        except subprocess.TimeoutExpired:
            pass


def agree(work: str, *populations: int) -> None:
    if len(set(populations)) != 1:
        raise RuntimeError(f"{work}: the populations differ: {populations}")
