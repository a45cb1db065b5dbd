"""The soup search."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.measuring import LIFEPLUS, Row, Trial, best_of, process, timed
from bench.yardstick import rate, seconds_per_cell
from lifeplus import census

SOUPS = 40_000


def searching(world: str, soups: int, workers: int, seed: str = "lifeplus") -> Trial:
    """The seconds a soup of a whole search, from starting its workers to the last write to its database."""

    def work() -> None:
        with tempfile.TemporaryDirectory() as folder:
            census(soups, world, seed=seed, db=Path(folder, "census.db"), workers=workers)

    return lambda: timed(work) / soups


def _beside_apgsearch() -> Row:
    """Both programs play the same soups. The time that apgsearch takes to start and end is subtracted from its own."""
    work, seed = f"Life, {SOUPS:,} soups with a full census, beside apgsearch, one thread", "yardstick"
    if not shutil.which("apgluxe"):
        return Row(work, "`apgluxe` is not installed", None, "", at_least=2)

    def apgsearch(soups: int) -> Trial:
        # With `-t 1 -v 0` it neither sends its census to Catagolue nor fetches other people's to verify.
        return lambda: process(["apgluxe", "-n", soups, "-s", seed, "-t", 1, "-v", 0]).seconds

    ours, whole, start = best_of(3, searching("Life", SOUPS, 1, seed), apgsearch(SOUPS + 1), apgsearch(1))
    theirs = (whole - start) / SOUPS
    measured = f"{1 / ours:,.0f} soups a second; apgsearch {1 / theirs:,.0f}"
    return Row(work, measured, theirs / ours, "times apgsearch", at_least=2)


def rows() -> Iterator[Row]:
    yield _beside_apgsearch()
    numpy, one, two = best_of(3, seconds_per_cell((2048, 2048), 3), *(searching("Life", SOUPS, n) for n in (1, 2)))
    measured, unit = f"{1 / one:,.0f} soups a second; baseline {rate(numpy)}", "soups per million cells of the baseline"
    yield Row(f"Life, {SOUPS:,} soups with a full census, one worker", measured, 1e6 * numpy / one, unit, at_least=4.5)
    yield Row("Two workers", f"{1 / two:,.0f} soups a second", one / two, "times one", at_least=1.8)
    numpy, one = best_of(3, seconds_per_cell((256, 256, 256), 5), searching("4555", SOUPS, 1))
    measured = f"{1 / one:,.0f} soups a second; baseline {rate(numpy)}"
    yield Row(f"4555, {SOUPS:,} soups of 16x16x16, one worker", measured, 1e6 * numpy / one, unit, at_least=25)
    (seconds,) = best_of(2, searching("Orthogonal:R4,4,4", 20_000, 1))
    yield Row("Life+, 4x4x4 soups, one worker", "20,000 soups", 1 / seconds, "soups a second")
    few, many = (
        process([*LIFEPLUS, "search", "--seed", "lifeplus", "--json", "--soups", n]) for n in (10_000, 100_000)
    )
    soups = json.loads(many.output)["soups"]
    measured = f"{many.peak_bytes / 1e6:.0f} MB after {soups:,} soups in {many.seconds:.1f} s"
    yield Row(
        "Peak memory, whole process",
        measured,
        many.peak_bytes / few.peak_bytes,
        "times that of 10,000",
        at_most=1.2,
    )
