"""Playing many small patterns to their ends, listing collisions, and laying them out."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import count

import lifeplus as lp
from bench.measuring import LIFEPLUS, Row, agree, best_of, process, timed

SOUPS = 4000

# lifelib cannot say when a game ends, so it steps each pattern past the longest-lived, and is timed for that alone.
LIFELIB = """
import json, sys, time, lifelib
tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
started = time.perf_counter()
cells = sum(tree.pattern(rle)[1024].population for rle in json.loads(sys.argv[1]))
print(json.dumps([time.perf_counter() - started, cells]))
"""


def rows() -> Iterator[Row]:
    yield _soups()
    glider = lp.load("glider")
    found = lp.collisions(glider, glider)
    agree("two gliders", len(found), 71)
    yield _beside_lifelib([one.pattern for one in found])
    places = count(1)  # Each trial moves the target, so that its collisions are listed afresh.
    for name, limit in ("glider", 1), ("bays-4555-glider", None):
        ship = lp.load(name)

        def listing(ship: lp.Pattern = ship) -> list[str]:
            target = ship.shifted([next(places)] * ship.dimensions)
            return [one.description for one in lp.collisions(ship, target, workers=1)]

        (seconds,) = best_of(3, lambda listing=listing: timed(listing))
        yield Row(f"`collisions` of two of `{name}`", f"{len(listing())} collisions", seconds, "s", at_most=limit)
    (seconds,) = best_of(3, lambda: process([*LIFEPLUS, "collide", "glider", "glider"]).seconds)
    yield Row("`collide glider glider`, whole process", "", seconds, "s")
    (seconds,) = best_of(3, lambda: timed(found.as_stamp))
    yield Row("A stamp collection of those 71", "", seconds, "s")
    gun = lp.load("gosper-glider-gun")
    (seconds,) = best_of(3, lambda: timed(lambda: lp.identify(gun).streams))
    yield Row("`identify` and `streams` of the Gosper glider gun", "", seconds, "s")


def _soups() -> Row:
    """The census measures only the longest lifespans, and `outcomes` measures them all."""
    soups, objects = [lp.load(f"soup:lifeplus:{number}@B3/S23") for number in range(SOUPS)], []

    def ours() -> None:
        totals = Counter()
        for outcome in lp.outcomes(soups, workers=1):
            totals.update(outcome.objects)
        objects.append(totals.total())

    def census() -> None:
        objects.append(sum(lp.census(SOUPS, seed="lifeplus", workers=1).objects.values()))

    our_time, their_time = best_of(3, lambda: timed(ours), lambda: timed(census))
    agree("the soups' objects", *objects)
    measured = f"{SOUPS / our_time:,.0f} a second; census {SOUPS / their_time:,.0f}"
    return Row("`outcomes` of 16x16 soups, one worker", measured, their_time / our_time, "times the census", at_least=1)


def _beside_lifelib(patterns: list[lp.Pattern]) -> Row:
    work = "`outcomes` of the 71 collisions of two gliders"
    (seconds,) = best_of(3, lambda: timed(lambda: lp.outcomes(patterns, workers=1)))
    if not find_spec("lifelib"):
        return Row(work, f"{1000 * seconds:.1f} ms; python-lifelib is not installed", None, "")
    texts = json.dumps([pattern.to_text().partition("B3/S23\n")[2] for pattern in patterns])
    theirs, cells = min(
        json.loads(process([sys.executable, "-c", LIFELIB, texts]).output.splitlines()[-1]) for _ in range(3)
    )
    agree("the collisions", cells, sum(pattern.advanced(1024).population for pattern in patterns))
    measured = f"{1000 * seconds:.1f} ms; lifelib {1000 * theirs:.1f} ms, with no endings or objects"
    return Row(work, measured, theirs / seconds, "times lifelib")
