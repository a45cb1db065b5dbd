"""2D soups on boards and on the plane.

python-lifelib does not offer lifelib's tile engine, `upattern`. That peer is therefore a program on PATH:
`lifelib-tiles FILE GENERATIONS` steps a file in Life, and prints the seconds of stepping and the population.
"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import lifeplus as lp
from bench import golly
from bench.measuring import LIFEPLUS, Row, Stepping, agree, best_of, process, timed
from bench.yardstick import check_population, per_cell, rate, seconds_per_cell

SMALL, LARGE = (2048, 2048), (32768, 32768)
PLANE_SOUPS = ("Life", 1024, 4), ("Life", 16384, 8), ("Day & Night", 1024, 4)
PLANE_SEED = 7
LIFELIB_TILES = "lifelib-tiles"
EXPLOSIONS = (  # the rule, the side of the soup, and the generations
    ("B2/S0", 768, 1800),
    ("B13/S012", 48, 2000),
    ("B245/S3", 200, 2500),
    ("B23/S23/C5", 400, 1200),
    ("B345/S34", 2048, 2000),
)


def rows() -> Iterator[Row]:
    yield from _tori()
    for rule, generations, at_least in PLANE_SOUPS:
        yield beside_golly(SMALL, rule, generations, "QuickLife", at_least)
    yield _beside_lifelib_tiles(16384)
    yield from (_auto_on_an_explosion(*explosion) for explosion in EXPLOSIONS)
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
    soup = lp.Universe(lp.Pattern.random(size, seed=PLANE_SEED), rule).pattern
    with tempfile.TemporaryDirectory() as folder:
        soup.save(file := Path(folder, "soup.rle"))
        ours, theirs = Stepping(soup, generations), golly.GollyStepping(file, generations, algorithm)
        our_time, their_time = best_of(rounds, ours, theirs)
    agree(work, ours.population, theirs.population)
    measured = f"{our_time:.3f} s; {algorithm} {their_time:.3f} s"
    return Row(work, measured, their_time / our_time, "times bgolly", at_least)


def _beside_lifelib_tiles(generations: int) -> Row:
    work, at_least = f"2048x2048 soup on the plane, Life, {generations:,} generations", 2.2
    if not shutil.which(LIFELIB_TILES):
        return Row(work, f"{LIFELIB_TILES} is not on PATH", None, "", at_least)
    soup = lp.Pattern.random(SMALL, seed=PLANE_SEED)
    ours = Stepping(soup, generations)

    def theirs() -> float:
        seconds, population = process([LIFELIB_TILES, file, generations]).output.split()
        agree(work, ours.population, int(population))
        return float(seconds)

    with tempfile.TemporaryDirectory() as folder:
        soup.save(file := Path(folder, "soup.rle"))
        our_time, their_time = best_of(5, ours, theirs)
    return Row(
        work, f"{our_time:.3f} s; lifelib {their_time:.3f} s", their_time / our_time, "times its tiles", at_least
    )


def _auto_on_an_explosion(rule: str, side: int, generations: int) -> Row:
    work = f"`auto` on a {side}x{side} soup that explodes in {rule}, {generations:,} generations"
    soup = lp.Pattern.random((side, side), seed=PLANE_SEED)
    auto, dense = (Stepping(soup, generations, rule=rule, engine=engine) for engine in ("auto", "dense"))
    auto_time, dense_time = best_of(5, auto, dense)
    agree(work, auto.population, dense.population)
    measured = f"{auto_time:.3f} s; dense {dense_time:.3f} s"
    return Row(work, measured, auto_time / dense_time, "times `dense`", at_most=1.15)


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
