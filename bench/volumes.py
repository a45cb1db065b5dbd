"""Life+: volumes, walls and colours."""

from collections.abc import Iterator

import lifeplus as lp
from bench.measuring import LIFEPLUS, Row, Stepping, agree, best_of, process
from bench.yardstick import check_population, per_cell, rate, seconds_per_cell

SIZE = (256, 256, 256)
GENERATIONS = 64


def rows() -> Iterator[Row]:
    plain, coloured = (lp.Pattern.random(SIZE, seed=1, colours=colours) for colours in (1, 2))
    worlds = {"4555": "wrap", "Orthogonal": "reflect"}
    # Named outright: most of a 4555 soup soon dies, and `auto` would then have less to do than the baseline.
    steppings = [
        Stepping(soup, GENERATIONS, rule=rule, size=SIZE, edge=edge, colours=colours, engine="dense")
        for colours, soup in ((1, plain), (2, coloured))
        for rule, edge in worlds.items()
    ]
    numpy, *times = best_of(7, seconds_per_cell(SIZE, 5), *(per_cell(stepping, SIZE) for stepping in steppings))
    check_population(plain, 5, steppings[0])
    bays, orthogonal = times[:2]
    measured = f"{rate(bays)} cells a second; baseline {rate(numpy)}"
    yield Row("256x256x256 torus, 4555, 64 generations", measured, numpy / bays, "times the baseline", at_least=25)
    measured = f"{rate(orthogonal)} cells a second"
    yield Row("The orthogonal algorithm, reflecting", measured, bays / orthogonal, "times 4555", at_least=1)
    for k, rule in enumerate(worlds):
        agree(rule, steppings[k].population, steppings[k + 2].population)
        measured = f"{rate(times[k + 2])} cells a second"
        yield Row(f"{rule} in two colours", measured, times[k + 2] / times[k], "times the cost of one", at_most=3)
    run = process([*LIFEPLUS, "run", "soup", "-r", "4555", "--size", "1024x1024x1024", "-g", 8, "--threads", 1])
    measured = f"{run.seconds:.1f} s"
    yield Row("1024x1024x1024, 8 generations, whole process", measured, run.peak_bytes / 1e9, "GB", at_most=1)
    yield _unbounded_soup()
    yield _fractal()


def _unbounded_soup() -> Row:
    soup = lp.Pattern.random(SIZE, density=0.2, seed=1)
    steppings = [Stepping(soup, 10_000, rule="5766", engine=engine) for engine in ("auto", "tiles")]
    auto, _ = best_of(3, *steppings)
    agree("5766", *(stepping.population for stepping in steppings))
    work = "256x256x256 soup of density 0.2 in 5766, unbounded, 10,000 generations"
    return Row(work, f"{steppings[0].population:,} cells left", auto, "s", at_most=2)


def _fractal() -> Row:
    command = [*LIFEPLUS, "run", "fractal-twins", "--size", "unbounded", "-g", "10^6"]
    run = min((process(command) for _ in range(2)), key=lambda run: run.seconds)
    measured = f"{run.peak_bytes / 1e6:.0f} MB"
    return Row("`run fractal-twins --size unbounded -g 10^6`, whole process", measured, run.seconds, "s", at_most=10)
