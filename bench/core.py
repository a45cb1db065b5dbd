"""Flat Life on boards and on the plane."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import lifeplus as lp
from bench import golly
from bench.measuring import LIFEPLUS, Row, Stepping, agree, best_of, process, timed
from bench.yardstick import check_population, per_cell, rate, seconds_per_cell

SMALL, LARGE = (2048, 2048), (32768, 32768)
PLANE_SOUPS = ("Life", 1024, 4), ("Life", 16384, 6.5), ("Day & Night", 1024, 4)


def rows() -> Iterator[Row]:
    yield from _tori()
    for rule, generations, at_least in PLANE_SOUPS:
        yield beside_golly(SMALL, rule, generations, "QuickLife", at_least)
    yield _playing_to_the_end()


def _tori() -> Iterator[Row]:
    soup, huge = lp.Pattern.random(SMALL, seed=1), lp.Pattern.random(LARGE, seed=1)
    small = Stepping(soup, 1024, size=SMALL)
    ours, numpy = best_of(9, per_cell(small, SMALL), seconds_per_cell(SMALL, 3))
    check_population(soup, 3, small)
    measured = f"{rate(ours)} cells a second; baseline {rate(numpy)}"
    yield Row("2048x2048 torus, 1,024 generations", measured, numpy / ours, "times the baseline", at_least=35)

    alone, paired = (Stepping(huge, 256, threads, size=LARGE) for threads in (1, 2))
    ours, one, two = best_of(4, per_cell(small, SMALL), per_cell(alone, LARGE), per_cell(paired, LARGE))
    agree("threads", alone.population, paired.population)
    work = "32768x32768 torus, 256 generations"
    yield Row(work, f"{rate(one)} cells a second", 100 * ours / one, "% of 2048x2048", at_least=70)
    yield Row("The same on two threads", f"{rate(two)} cells a second", one / two, "times one", at_least=1.7)
    peak = process([*LIFEPLUS, "run", "soup", "--size", "32768x32768", "-g", 256, "--threads", 1]).peak_bytes
    yield Row("The same, whole process", f"{peak / 2**20:.0f} MB", 8 * peak / 32768**2, "bits a cell", at_most=4)


def beside_golly(
    size: tuple[int, int], rule: str, generations: int, algorithm: str, at_least: float, rounds: int = 5
) -> Row:
    work = f"{size[0]}x{size[1]} soup on the plane, {rule}, {generations:,} generations"
    if not golly.INSTALLED:
        return Row(work, golly.MISSING, None, "", at_least)
    soup = lp.Universe(lp.Pattern.random(size, seed=1), rule).pattern
    with tempfile.TemporaryDirectory() as folder:
        soup.save(file := Path(folder, "soup.rle"))
        ours, theirs = Stepping(soup, generations), golly.GollyStepping(file, generations, algorithm)
        our_time, their_time = best_of(rounds, ours, theirs)
    agree(work, ours.population, theirs.population)
    measured = f"{our_time:.3f} s; {algorithm} {their_time:.3f} s"
    return Row(work, measured, their_time / our_time, "times bgolly", at_least)


def _playing_to_the_end() -> Row:
    playing = stepping = 0.0
    for seed in range(10):
        soup = lp.Pattern.random((256, 256), seed=seed)
        played = lp.Universe(soup, size=(256, 256), threads=1)
        played.run()
        steps = Stepping(soup, played.generation, size=(256, 256))
        times = best_of(5, lambda steps=steps: timed(steps.make().run), steps)
        agree("playing", played.population, steps.population)
        playing, stepping = playing + times[0], stepping + times[1]
    measured = f"{1000 * playing:.0f} ms; stepping {1000 * stepping:.0f} ms"
    return Row("Ten 256x256 torus soups played to their end", measured, playing / stepping, "times stepping", at_most=3)
