"""The census of objects, in unbounded space."""

from functools import lru_cache
from itertools import groupby, islice

import numpy as np
from numpy.typing import NDArray

from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.jobs.workers import CancelFlag
from lifeplus.objects import PlacedObject, bounded_object, census, objects_in, symmetries
from lifeplus.objects.compiled.ash_detection import NOT_ASH
from lifeplus.objects.compiled.cells import ORIGIN, STATE, Longs, moves, unpacked
from lifeplus.search.growing_soups import count_unending, grew_linearly
from lifeplus.search.tally import EXTINCT, LIMIT, MOST_LONGEST, MOST_SAMPLES, SETTLED, UNSETTLED, Tally
from lifeplus.world import Rule, World


class AshCensus:
    """Plays the soups of one spec, on one thread. Colours do not affect which cells live, so they are left out."""

    def __init__(self, spec: SoupSpec) -> None:
        from lifeplus.objects.compiled.player import SoupPlayer  # The import compiles, and a board does not need it.

        self._spec, self._world = spec, spec.world.in_one_colour
        self._player = SoupPlayer(self._world.rule, spec.volume, LIMIT)

    def add(self, tally: Tally, numbers: range, least_lifespan: int, cancelled: CancelFlag) -> None:
        soups, done = self._player.packed(self._spec.soups(numbers)), 0
        while done < len(soups) and not cancelled[0]:
            lifespans = np.full(MOST_LONGEST, max(least_lifespan, tally.least_lifespan), np.int64)
            results = self._player.play(soups[done:], lifespans, cancelled)
            self._record(tally, numbers.start + done, results, cancelled)
            done += len(results)

    def _record(self, tally: Tally, first: int, results: NDArray[np.void], cancelled: CancelFlag) -> None:
        """Count the player's results, of which the first is for the soup with that number."""
        numbers, groups_left = first + np.arange(len(results)), results["groups"]
        if len(results) and groups_left[-1] == NOT_ASH:  # The player stops after a soup that does not become ash.
            if grew_linearly(self._player.populations(results[-1])):
                count_unending(tally, self._spec, int(numbers[-1]), cancelled)
            else:
                tally.endings.add(UNSETTLED, 1, [int(numbers[-1])])
        for ending, chosen in (EXTINCT, groups_left == 0), (SETTLED, groups_left > 0):
            tally.endings.add(ending, int(chosen.sum()), numbers[chosen][:MOST_SAMPLES].tolist())
        measured = results["lifespan"] >= 0
        tally.add_lifespans(zip(numbers[measured].tolist(), results["lifespan"][measured].tolist(), strict=True))

        # Each group of cells that was left has a soup, and a kind, which is its number in the player's cache.
        soups = np.repeat(numbers, np.maximum(groups_left, 0))
        kinds = self._player.found[: len(soups)]
        counts = np.bincount(kinds)
        by_kind = np.argsort(kinds.astype(np.min_scalar_type(len(counts))), kind="stable")  # Small types sort faster.
        soups, ends = soups[by_kind], np.cumsum(counts)
        for kind in np.flatnonzero(counts).tolist():
            samples = _first_distinct(soups[ends[kind] - counts[kind] : ends[kind]])
            for code, each in self._objects_of(kind).items():
                tally.objects.add(code, each * int(counts[kind]), samples)

    def _objects_of(self, kind: int) -> dict[str, int]:
        """Return the count of each apgcode within one kind of group."""
        cache = self._player.cache
        cells = _least_orientation(self._world.rule, cache.first_phase(kind).tobytes())
        return _objects_among(self._world, cells, int(cache.groups[kind]["period"]))


def _first_distinct(soups: Longs) -> list[int]:
    return [int(soup) for soup, _ in islice(groupby(soups), MOST_SAMPLES)]


@lru_cache(maxsize=1 << 14)
def _least_orientation(rule: Rule, packed: bytes) -> bytes:
    """Return the same cells for every orientation of a group, so that the slow splitting is done only once."""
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
