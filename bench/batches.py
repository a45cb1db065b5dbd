"""Many small patterns, beside NumPy and lifelib. No input is timed twice, since lifelib remembers its results."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from importlib.util import find_spec
from itertools import product
from random import Random

import numpy as np

import lifeplus as lp
from bench import baseline
from bench.measuring import Row, agree, best_of, timed
from lifeplus.objects.names import names

BOARDS, ROUNDS = 10_000, 5
TURNS = "identity", "rcw", "rot180", "rccw"


def rows() -> Iterator[Row]:
    yield from _arrays(64, at_least=20)
    yield from _arrays(1, at_least=2)
    yield from _small_patterns()


def _arrays(generations: int, at_least: float) -> Iterator[Row]:
    """NumPy is tried on the same array, and with the batch as the last axis, which suits it better.

    Only its steps are timed, in memory that it has already used. Our time includes making the new array.
    """
    boards, populations = np.random.default_rng(generations).integers(0, 2, (BOARDS, 32, 32), dtype=np.uint8), []

    def ours() -> float:
        results = []
        seconds = timed(lambda: results.append(lp.step(boards, generations, threads=1)))
        populations.append(np.count_nonzero(results[0]))
        return seconds

    def numpy(cells: np.ndarray, axes: tuple[int, int]) -> float:
        step, board = baseline.stepper(cells, 3, axes)
        step()
        board[:] = cells
        seconds = timed(lambda: [step() for _ in range(generations)])
        populations.append(np.count_nonzero(board))
        return seconds

    batch_last = np.ascontiguousarray(np.moveaxis(boards, 0, -1))
    our_time, *their_times = best_of(3, ours, lambda: numpy(boards, (1, 2)), lambda: numpy(batch_last, (0, 1)))
    agree("the boards", *populations)
    work = f"`step` on {BOARDS:,} boards of 32x32, {generations} generation{'s' * (generations > 1)}"
    for name, seconds in zip((work, "The same, with the batch as NumPy's last axis"), their_times, strict=True):
        measured = f"{1000 * our_time:.1f} ms; NumPy {1000 * seconds:.1f} ms"
        yield Row(name, measured, seconds / our_time, "times NumPy", at_least=at_least)


def _small_patterns() -> Iterator[Row]:
    tree = None
    if find_spec("lifelib"):
        import lifelib

        tree = lifelib.load_rules("b3s23").lifetree(memory=500, n_layers=1)

    def both(pattern: lp.Pattern) -> tuple[lp.Pattern, object]:
        """The copy is made first, so that it has not yet worked out its bounds or listed its cells."""
        return deepcopy(pattern), tree and tree.pattern(pattern.normalized().to_text())(*pattern.bounds.min)

    random, (glider, their_glider) = Random(30), both(lp.parse("bo$2bo$3o!"))
    places = [(turns, x, y) for turns, x, y in product((1, 2, 3), range(-20, 21), range(6, 21))]
    random.shuffle(places)
    # We turn the glider within its frame, and lifelib turns it about its first corner.
    yield _compared(
        "Two gliders placed and stepped 100 generations",
        [((turns, x, y), (turns, x + 2 * (turns < 3), y + 2 * (turns > 1))) for turns, x, y in places],
        lambda place: (glider | glider.rotated(place[0]).shifted(place[1:])).advanced(100).population,
        tree and (lambda place: (their_glider + their_glider(TURNS[place[0]], *place[1:]))[100].population),
    )
    soups = [both(lp.Pattern.random((8, 8), seed=seed)) for seed in range(1000)]
    yield _compared(
        "An 8x8 soup stepped 100 generations, and compared with two later",
        soups,
        lambda soup: (later := soup.advanced(100)) == later.advanced(2),
        tree and (lambda soup: (later := soup[100]) == later[2]),
    )

    def anywhere(pattern: lp.Pattern) -> tuple[lp.Pattern, object]:
        turned = pattern.advanced(random.randrange(4)).rotated(random.randrange(4))
        return both(turned.shifted(random.randrange(-999, 999), random.randrange(-999, 999)))

    pulsar, objects = lp.load("pulsar"), [lp.load(code) for code in names()]
    random.shuffle(objects)
    their_code = tree and (lambda pattern: pattern.apgcode)
    for work, patterns in {
        "a pulsar, anywhere": [pulsar] * 500,
        "named objects of up to 20 cells": [one for one in objects if one.population <= 20],
        "larger named objects": [one for one in objects if one.population > 20],
    }.items():
        yield _compared(f"`apgcode()` of {work}", [*map(anywhere, patterns)], lp.Pattern.apgcode, their_code)


def _compared(work: str, inputs: Sequence[tuple[object, object]], ours: Callable, theirs: Callable | None) -> Row:
    """Each input is a pair, for us and for lifelib. The first round is not counted, since we compile a kernel in it."""
    functions, totals = [ours, theirs] if theirs else [ours], [0.0, 0.0]
    for number in range(ROUNDS):
        part, answers = inputs[number::ROUNDS], [[] for _ in functions]
        for side, function in enumerate(functions):
            own, found = [pair[side] for pair in part], answers[side]
            totals[side] += timed(lambda: found.extend(map(function, own))) * (number > 0)  # noqa: B023
        if answers[0] != answers[-1]:
            raise RuntimeError(f"{work}: the results differ")
    our_time, their_time = (1e6 * total / (len(inputs) - len(inputs[::ROUNDS])) for total in totals)
    measured = f"{our_time:.0f} µs; " + (
        f"lifelib {their_time:.0f} µs" if theirs else "python-lifelib is not installed"
    )
    return Row(work, measured, our_time / their_time if theirs else None, "times lifelib's time", at_most=2)
