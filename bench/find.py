"""The searches of `lifeplus find`, on one core."""

from collections.abc import Iterator
from functools import partial
from time import perf_counter

import lifeplus as lp
from bench.measuring import Row, agree
from lifeplus import find

QUEEN_BEE = "4bo$2bobo$bobo$o2bo$bobo$2bobo$4bo!"


def rows() -> Iterator[Row]:
    yield from map(_synthesis, ["tub", "long boat"])
    yield _catalysts()


def _synthesis(name: str) -> Row:
    started = perf_counter()
    found = find.synthesis(lp.load(name), 3, workers=1)
    seconds = perf_counter() - started
    agree(name, lp.synthesis(found.patterns[0]).cost, 3)
    return Row(f"`find synthesis` of the {name}", f"{found.tried:,} collisions", seconds, "s", at_most=60)


def _catalysts() -> Row:
    search = partial(find.catalyst, lp.parse(QUEEN_BEE), "block,eater-1", workers=1)
    search(most=1)  # This loads the compiled code.
    started = perf_counter()
    found = search()
    seconds = perf_counter() - started
    measured = f"{found.tried:,} placements and {len(found.results):,} results in {seconds:.1f} s"
    return Row("`find catalyst` for the queen bee", measured, found.tried / seconds, "a second", at_least=20_000)
