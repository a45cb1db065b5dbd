"""The census of objects, in unbounded space."""

from functools import lru_cache
from itertools import groupby, islice

import numpy as np
from numpy.typing import NDArray

from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.objects import PlacedObject, bounded_object, census, objects_in
from lifeplus.objects.compiled.ash_detection import NOT_ASH
from lifeplus.objects.compiled.cells import ORIGIN, STATE, Longs, moves, unpacked
from lifeplus.objects.periodic import symmetries
from lifeplus.search.growing_soups import count_unending, grew_linearly
from lifeplus.search.tally import EXTINCT, LIMIT, MOST_LONGEST, MOST_SAMPLES, SETTLED, UNSETTLED, Tally
from lifeplus.world import World
from lifeplus.world.rules import Rule


class AshCensus:
    """One thread's means to play the soups of one spec. Colours change no cell's life, and so are left out."""

    def __init__(self, spec: SoupSpec) -> None:
        from lifeplus.objects.compiled.player import SoupPlayer  # compiles, which a search on a board does not need

        self._spec, self._world = spec, spec.world.in_one_colour
        self._player = SoupPlayer(self._world.rule, spec.volume, LIMIT)

    def add(self, tally: Tally, numbers: range, least_lifespan: int, cancelled: NDArray[np.uint8]) -> None:
        soups, done = self._player.packed(self._spec.soups(numbers)), 0
        while done < len(soups) and not cancelled[0]:
            lifespans = np.full(MOST_LONGEST, max(least_lifespan, tally.least_lifespan), np.int64)
            results = self._player.play(soups[done:], lifespans, cancelled)
            self._record(tally, numbers.start + done, results, cancelled)
            done += len(results)

    def _record(self, tally: Tally, first: int, results: NDArray[np.void], cancelled: NDArray[np.uint8]) -> None:
        numbers, left = first + np.arange(len(results)), results["groups"]
        if len(results) and left[-1] == NOT_ASH:  # only the last can be
            if grew_linearly(self._player.populations(results[-1])):
                count_unending(tally, self._spec, int(numbers[-1]), cancelled)
            else:
                tally.endings.add(UNSETTLED, 1, [int(numbers[-1])])
        for ending, chosen in (EXTINCT, left == 0), (SETTLED, left > 0):
            tally.endings.add(ending, int(chosen.sum()), numbers[chosen][:MOST_SAMPLES].tolist())
        timed = results["lifespan"] >= 0
        tally.add_lifespans(zip(numbers[timed].tolist(), results["lifespan"][timed].tolist(), strict=True))
        owners = np.repeat(numbers, np.maximum(left, 0))
        found = self._player.found[: len(owners)]
        counts = np.bincount(found)
        owners, ends = (
            owners[np.argsort(found.astype(np.min_scalar_type(len(counts))), kind="stable")],
            np.cumsum(counts),
        )
        for group in np.flatnonzero(counts).tolist():
            count, samples = int(counts[group]), _first_distinct(owners[ends[group] - counts[group] : ends[group]])
            for code, each in self._objects_of(group).items():
                tally.objects.add(code, each * count, samples)

    def _objects_of(self, number: int) -> dict[str, int]:
        cache = self._player.cache
        turned = _turned(self._world.rule, cache.first_phase(number).tobytes())
        return _objects_among(self._world, turned, int(cache.groups[number]["period"]))


def _first_distinct(soups: Longs) -> list[int]:
    return [int(soup) for soup, _ in islice(groupby(soups), MOST_SAMPLES)]


@lru_cache(maxsize=1 << 14)
def _turned(rule: Rule, packed: bytes) -> bytes:
    """The same for all orientations of some cells, so that splitting, which is slow, is done for one of them only."""
    points, states = unpacked(np.frombuffer(packed, np.int64), rule.dimensions).listed()
    images = np.sort(moves(points @ symmetries(rule)) + states)
    return min(bytes(image) for image in images - (images[:, :1] & ~STATE) + ORIGIN)


@lru_cache(maxsize=1 << 14)
def _objects_among(world: World, packed: bytes, period: int) -> dict[str, int]:
    whole = bounded_object(
        world.rule, unpacked(np.frombuffer(packed, np.int64), world.rule.dimensions).listed(), period
    )
    assert whole
    return census(objects_in(PlacedObject(whole, (0,) * world.rule.dimensions)))
