"""How long one waits before anything happens."""

import sys
import tempfile
from collections.abc import Iterator
from random import Random

import lifeplus as lp
from bench.measuring import LIFEPLUS, Row, best_of, process, timed


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as empty:
        no_cache = {"NUMBA_CACHE_DIR": empty}
        commands = ["--help"], ["run", "glider", "-g", 100], ["run", "single"]
        numpy, usage, glider, single = best_of(
            15,
            lambda: process([sys.executable, "-c", "import numpy"]).seconds,
            *(lambda command=command: process([*LIFEPLUS, *command], no_cache).seconds for command in commands),
        )
        unit = "times importing NumPy"
        yield Row("`--help`", f"{usage:.3f} s; importing NumPy {numpy:.3f} s", usage / numpy, unit, at_most=2)
        yield Row("`run glider -g 100`, no cache", f"{glider:.3f} s", glider / numpy, unit, at_most=4)
        yield Row("`run single`, no cache", f"{single:.3f} s", single / numpy, unit, at_most=4)
        for engine in "tiles", "hashlife":
            run = process([*LIFEPLUS, "run", "glider", "-g", 100, "--engine", engine], no_cache)
            said = "it says so" if "Compiling" in run.errors else "**it does not say so**"
            yield Row(f"The one-time compile of `{engine}`", said, run.seconds, "s", at_most=20)
    with tempfile.TemporaryDirectory() as empty:
        run = process([*LIFEPLUS, "search", "--soups", 20, "--seed", "lifeplus"], {"NUMBA_CACHE_DIR": empty})
        yield Row("The first search, no cache", "to the census of 20 soups", run.seconds, "s", at_most=10)
    yield _new_rules()


def _new_rules() -> Row:
    random, soup = Random(1), lp.Pattern.random((512, 512), seed=1)

    def first_step(rule: str, engine: str) -> float:
        return timed(lambda: lp.Universe(soup, rule, engine=engine).step(4))

    def counts(least: int) -> str:
        return "".join(str(count) for count in range(least, 9) if random.random() < 0.5)

    for engine in "dense", "tiles":
        first_step("Life", engine)
    times = sorted(first_step(f"B{counts(1)}/S{counts(0)}", engine) for engine in ("dense", "tiles") * 20)
    return Row("The slowest of 40 rules never seen before", f"median {times[20]:.3f} s", times[-1], "s", at_most=0.3)
