"""The searches of `lifeplus find`, on one core."""

import json
from collections.abc import Iterator
from functools import partial
from time import perf_counter

import lifeplus as lp
from bench.measuring import LIFEPLUS, Row, agree, best_of, process, timed
from lifeplus import find

QUEEN_BEE = "4bo$2bobo$bobo$o2bo$bobo$2bobo$4bo!"
GARDEN_OF_EDEN = "bob3obo$2bobobo2bo$ob3o2b2o$bob5obo$o2bo2b4o$4o2bo2bo$ob5obo$b2o2b3obo$o2bobobo$2bob3obo!"
SOUP_SEEDS = range(201, 206)


def rows() -> Iterator[Row]:
    yield from _parents()
    yield from map(_synthesis, ["tub", "long boat"])
    yield _catalysts()


def _parents() -> Iterator[Row]:
    """These time the whole command. A random soup seldom has a parent, so each soup is first stepped once."""
    times = []
    for seed in SOUP_SEEDS:
        child = lp.Pattern.random("32x32", seed=seed).advanced(1)
        seconds, found = _find_parent(child.to_text())
        agree("a parent's child", lp.parse(found["results"][0]["rle"]).advanced(1), child)
        times.append(seconds)
    measured = f"the slowest of {len(times)}; the fastest took {min(times):.1f} s"
    yield Row("`find parent` of a 32x32 soup's generation 1", measured, max(times), "s", at_most=2)
    seconds, found = _find_parent(GARDEN_OF_EDEN, "--orphan")
    agree("the Garden of Eden", found["status"], "none")
    yield Row("`find parent --orphan` of a 10x10 Garden of Eden", "the whole command", seconds, "s", at_most=2)


def _find_parent(*arguments: str) -> tuple[float, dict]:
    run = process([*LIFEPLUS, "find", "parent", *arguments, "--workers", "1", "--json"])
    return run.seconds, json.loads(run.output)


def _synthesis(name: str) -> Row:
    started = perf_counter()
    found = find.synthesis(lp.load(name), 3, workers=1)
    seconds = perf_counter() - started
    agree(name, lp.synthesis(found.patterns[0]).cost, 3)
    return Row(f"`find synthesis` of the {name}", f"{found.tried:,} collisions", seconds, "s", at_most=60)


def _catalysts() -> Row:
    search = partial(find.catalyst, lp.parse(QUEEN_BEE), "block,eater-1", workers=1)
    found = search()  # This loads the compiled code.
    (seconds,) = best_of(3, lambda: timed(search))
    measured = f"{found.tried:,} placements and {len(found.results):,} results in {seconds:.1f} s"
    return Row("`find catalyst` for the queen bee", measured, found.tried / seconds, "a second", at_least=20_000)
