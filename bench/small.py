"""Small jobs, whose time goes on calls and not on cells."""

from collections import Counter
from collections.abc import Iterator

import lifeplus as lp
from bench.measuring import Row, Stepping, agree, best_of, timed

STEPS, SOUPS = 20_000, 500


def rows() -> Iterator[Row]:
    yield _single_steps()
    yield _soups()
    yield _exploding()


def _next_set(cells: set[tuple[int, int]]) -> set[tuple[int, int]]:
    around = (-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)
    counts = Counter([(x + i, y + j) for x, y in cells for i, j in around])
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells)}


def _single_steps() -> Row:
    pulsar, totals = lp.load("pulsar"), []

    def ours() -> None:
        universe, total = lp.Universe(pulsar), 0
        for _ in range(STEPS):
            universe.step(1)
            total += universe.population
        totals.append(total)

    def sets() -> None:
        cells, total = {(x, y) for x, y in pulsar.cells().tolist()}, 0
        for _ in range(STEPS):
            cells = _next_set(cells)
            total += len(cells)
        totals.append(total)

    our_time, their_time = (1e6 * seconds / STEPS for seconds in best_of(3, lambda: timed(ours), lambda: timed(sets)))
    agree("the pulsar", *totals)
    measured = f"{our_time:.1f} µs; sets {their_time:.1f} µs"
    return Row("`step(1)` and `population` on a pulsar", measured, their_time / our_time, "times sets", at_least=5)


def _soups() -> Row:
    soups = [lp.Pattern.random((16, 16), seed=seed) for seed in range(SOUPS)]
    (seconds,) = best_of(2, lambda: timed(lambda: [lp.Universe(soup).run() for soup in soups]))
    return Row("`Universe(soup).run()` on 16x16 soups", f"the mean of {SOUPS}", 1000 * seconds / SOUPS, "ms", at_most=3)


def _exploding() -> Row:
    soup = lp.Pattern.random((16, 16), seed=1)
    steppings = [Stepping(soup, 4000, rule="Seeds", engine=engine) for engine in ("auto", "dense")]
    auto, dense = best_of(3, *steppings)
    agree("Seeds", *(stepping.population for stepping in steppings))
    measured = f"{auto:.3f} s; dense {dense:.3f} s"
    return Row("`auto` on a soup in Seeds, 4,000 generations", measured, auto / dense, "times `dense`", at_most=1.3)
