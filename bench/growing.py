"""Soups that make a puffer, each counted as a census counts it: from the soup's number to its tally.

The soups were collected from censuses of the seed `growth`. A checksum of each one's name chose half of them for this
table, and the code was tuned on the others.
"""

from collections.abc import Iterator
from functools import partial
from statistics import mean

import numpy as np

from bench.measuring import Row, best_of, timed
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.search.playing import play_soups
from lifeplus.search.tally import GROWING, LIMIT
from lifeplus.world import parse_world

SOUPS = {
    ("B3/S23", "C1"): (33151, 384912),
    ("B368/S245", "C1"): (223, 599, 623, 766, 800),
    ("B368/S245", "C2_4"): (766,),
    ("B368/S245", "D2_+1"): (48, 96),
    ("B368/S245", "D4_+2"): (4, 6),
    ("B37e/S23", "C1"): (6, 38, 45),
    ("B3-e5j/S237e", "D2_+1"): (988, 1047, 1763),
    ("B36i7c/S2-n3-y5i", "D2_+1"): (6, 7),
}


def _count(spec: SoupSpec, number: int) -> None:
    tally = play_soups(spec, LIMIT, range(number, number + 1), np.zeros(1, np.uint8))
    if not tally.endings.totals[GROWING]:
        raise RuntimeError(f"{spec.soup_id(number)} was not counted as growing")


def rows() -> Iterator[Row]:
    milliseconds = {}
    for (rule, symmetry), numbers in SOUPS.items():
        spec = SoupSpec.of(parse_world(rule), "growth", symmetry=symmetry)
        for number in numbers:
            (seconds,) = best_of(3, partial(timed, partial(_count, spec, number)))
            milliseconds[f"{rule}, {symmetry}, soup {number}"] = 1000 * seconds
    measured = f"{len(milliseconds)} soups in {len({rule for rule, _ in SOUPS})} rules, once their kernels are compiled"
    yield Row(
        "A soup that makes a puffer, in a census: the mean", measured, mean(milliseconds.values()), "ms", at_most=50
    )
    slowest = max(milliseconds, key=milliseconds.get)
    yield Row("The slowest of those soups", slowest, milliseconds[slowest], "ms")
