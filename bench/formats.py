"""Reading and writing large files, and the other families of rule."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import lifeplus as lp
from bench import core, golly
from bench.measuring import Row, agree, best_of, timed

FAMILIES = {
    "B3/S2-i34q": "QuickLife",
    "B2-a/S12": "QuickLife",
    "B34ek5ak/S2-c34iz": "QuickLife",
    "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e": "QuickLife",
    "345/2/4": "Generations",
    "/2/3": "Generations",
}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _files(Path(folder))
    for rule, algorithm in FAMILIES.items():
        yield core.beside_golly(
            (1024, 1024), rule, 1024, algorithm, at_least=2, rounds=1 if algorithm == "Generations" else 3
        )


def _read_and_write(soup: lp.Pattern, file: Path) -> list[float]:
    writing, reading = best_of(3, lambda: timed(lambda: soup.save(file)), lambda: timed(lambda: lp.load(file)))
    agree(file.name, soup.population, lp.load(file).population)
    return [reading, writing]


def _files(folder: Path) -> Iterator[Row]:
    file, copy = folder / "soup.rle", folder / "copy.rle"
    ours = _read_and_write(lp.Pattern.random((4096, 4096), seed=1), file)
    tenfold = _read_and_write(lp.Pattern.random((4096, 40960), seed=1), folder / "tenfold.rle")
    theirs = [None, None]
    if golly.INSTALLED:
        runs = [(), ("-o", copy)]
        reading, both = best_of(
            3, *(lambda more=more: golly.bgolly(file, 0, "QuickLife", *more).seconds for more in runs)
        )
        theirs = [reading, both - reading]
    for verb, own, large, peer in zip(("Reading", "Writing"), ours, tenfold, theirs, strict=True):
        measured = f"{own:.3f} s; bgolly {peer:.3f} s" if peer else golly.MISSING
        yield Row(f"{verb} a 4096x4096 soup's RLE", measured, peer and own / peer, "times bgolly's time", at_most=2)
        yield Row(f"{verb} ten times as much", f"{large:.2f} s", large / own, "times as long")
    wide = "x = 4000000, y = 4000000\n" + "o3999998bo4000$" * 1000 + "!"
    yield Row("Reading 2,000 cells spread over 4,000,000 squared", "", 1000 * timed(lambda: lp.parse(wide)), "ms")
