"""The census of objects, in unbounded space."""

from itertools import groupby, islice

import numpy as np
from numpy.typing import NDArray

from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.jobs.workers import CancelFlag
from lifeplus.objects.compiled.ash_detection import NOT_ASH
from lifeplus.objects.compiled.cells import Longs
from lifeplus.search.growing_soups import add_unending, census_of_soup, grew_linearly
from lifeplus.search.tally import EXTINCT, LIMIT, MOST_LONGEST, MOST_SAMPLES, SETTLED, Tally


class AshCensus:
    """Plays the soups of one spec, on one thread. Colours do not affect which cells live, so they are left out."""

    def __init__(self, spec: SoupSpec) -> None:
        from lifeplus.objects.compiled.player import SoupPlayer  # The import compiles, and a board does not need it.

        self._spec, self._player = spec, SoupPlayer(spec.world.in_one_colour.rule, spec.volume, LIMIT)

    def add(self, tally: Tally, numbers: range, least_lifespan: int, cancelled: CancelFlag) -> None:
        soups, done = self._player.soups_of_array(self._spec.soups(numbers)), 0
        while done < len(soups) and not cancelled[0]:
            lifespans = np.full(MOST_LONGEST, max(least_lifespan, tally.least_lifespan), np.int64)
            results = self._player.play(soups[done:], lifespans, cancelled, stops_at_growth=True)
            self._record(tally, numbers.start + done, results)
            done += len(results)
            if not len(results) or results[-1]["groups"] != NOT_ASH:  # The player stops after a soup that is not ash.
                continue
            number, is_unfinished = numbers[done - 1], self._player.saw_growth
            is_growing = is_unfinished or grew_linearly(self._player.populations(results[-1]))
            objects = census_of_soup(self._spec, number, cancelled) if is_growing else None
            if is_unfinished and not objects:  # Something may yet stop the growth, so the soup is played in full.
                results = self._player.play(soups[done - 1 : done], lifespans, cancelled)
                self._record(tally, number, results)
            if len(results) and results[-1]["groups"] == NOT_ASH:
                add_unending(tally, number, objects)

    def _record(self, tally: Tally, first: int, results: NDArray[np.void]) -> None:
        """Count those of the player's results that are ash. The first result is for the soup with that number."""
        numbers, groups_left = first + np.arange(len(results)), results["groups"]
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
            for code, each in self._player.objects_in_group(kind).items():
                tally.objects.add(code, each * int(counts[kind]), samples)


def _first_distinct(soups: Longs) -> list[int]:
    return [int(soup) for soup, _ in islice(groupby(soups), MOST_SAMPLES)]
