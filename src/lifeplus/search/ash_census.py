"""The census of objects, in unbounded space."""

from functools import lru_cache
from itertools import groupby, islice

import numpy as np
from numpy.typing import NDArray

from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.compiler import circuit_for
from lifeplus.objects import PlacedObject, bounded_object, census, objects_in
from lifeplus.objects.periodic import symmetries
from lifeplus.search.compiled.ash_detection import NOT_ASH, new_ash_detector
from lifeplus.search.compiled.cells import ORIGIN, STATE, Longs, moves, new_stepper, unpacked
from lifeplus.search.compiled.distant_ships import new_distant_ships
from lifeplus.search.compiled.object_cache import forget, new_object_cache
from lifeplus.search.compiled.plane import new_plane
from lifeplus.search.compiled.soups import LAGS, RESULT, Limits, Workspace, play_soups
from lifeplus.search.growing_soups import count_unending, grew_linearly
from lifeplus.search.tally import EXTINCT, LIMIT, MOST_LONGEST, MOST_SAMPLES, SETTLED, UNSETTLED, Tally
from lifeplus.world import World
from lifeplus.world.rules import LIFE, Rule

# These are for small soups, and grow with large ones.
_MOST_CELLS = 1 << 15
_MOST_TILES, _MOST_AWAKE_TILES = 50_000, 2000
_MOST_TILE_VISITS, _MOST_CELL_STEPS = 6_000_000, 3_000_000
_LARGE_SOUP = 8192  # cells


class AshCensus:
    """One thread's means to play the soups of one spec. Colours change no cell's life, and so are left out."""

    def __init__(self, spec: SoupSpec) -> None:
        self._spec, self._world = spec, spec.world.in_one_colour
        circuit, flat = circuit_for(self._world.rule), len(spec.size) == 2
        scale, cells = 1 + spec.volume // _LARGE_SOUP, _MOST_CELLS + 2 * spec.volume
        work = scale * (_MOST_TILE_VISITS if flat else _MOST_CELL_STEPS)
        limits = Limits(LIMIT, 24 if flat else 12, work, scale * _MOST_AWAKE_TILES)
        stepper, self._block_kernel = new_stepper(circuit, cells)
        # A volume gets a plane that it never uses, so that one compiled loop serves both.
        plane, self._window_kernel = (
            new_plane(circuit, scale * _MOST_TILES) if flat else new_plane(circuit_for(LIFE), 1)
        )
        self._workspace = Workspace(
            flat=flat,
            limits=limits,
            plane=plane,
            distant=new_distant_ships(),
            stepper=stepper,
            cells=np.zeros(cells, np.int64),
            earlier=np.zeros(cells, np.int64),
            samples=np.full(LAGS + LIMIT // limits.stride, -1, np.int64),
            streaks=np.zeros(LAGS, np.int64),
        )
        self._detector, self._cache, self._found = (
            new_ash_detector(cells),
            new_object_cache(),
            np.zeros(3 * cells, np.int64),
        )

    def add(self, tally: Tally, numbers: range, least_lifespan: int, cancelled: NDArray[np.uint8]) -> None:
        width, height, depth = (*self._spec.size, 1)[:3]
        soups = np.minimum(self._spec.soups(numbers), 1).reshape(-1, depth, height, width)
        results, counters, done = np.zeros(len(soups), RESULT), self._cache.counters[0], 0
        while True:
            was_empty = not counters["clumps"]
            tools = self._workspace, self._detector, self._cache
            lifespans = np.full(MOST_LONGEST, max(least_lifespan, tally.least_lifespan), np.int64)
            played = play_soups(*tools, soups[done:], lifespans, results[done:], self._found, cancelled)
            if counters["overflowed"] and not (was_empty and played == 1):
                played -= 1  # the last soup gets another try, with all the room
            self._record(tally, numbers.start + done, results[done : done + played], cancelled)
            done += played
            if counters["overflowed"]:
                forget(self._cache)
            if done == len(soups) or cancelled[0]:
                return

    def _record(self, tally: Tally, first: int, results: NDArray[np.void], cancelled: NDArray[np.uint8]) -> None:
        numbers, left = first + np.arange(len(results)), results["clumps"]
        if len(results) and left[-1] == NOT_ASH:  # only the last can be
            taken = results["generation"][-1] // self._workspace.limits.stride
            if grew_linearly(self._workspace.samples[LAGS : LAGS + taken].tolist()):
                count_unending(tally, self._spec, int(numbers[-1]), cancelled)
            else:
                tally.endings.add(UNSETTLED, 1, [int(numbers[-1])])
        for ending, chosen in (EXTINCT, left == 0), (SETTLED, left > 0):
            tally.endings.add(ending, int(chosen.sum()), numbers[chosen][:MOST_SAMPLES].tolist())
        timed = results["lifespan"] >= 0
        tally.add_lifespans(zip(numbers[timed].tolist(), results["lifespan"][timed].tolist(), strict=True))
        owners = np.repeat(numbers, np.maximum(left, 0))
        found = self._found[: len(owners)]
        counts = np.bincount(found)
        owners, ends = (
            owners[np.argsort(found.astype(np.min_scalar_type(len(counts))), kind="stable")],
            np.cumsum(counts),
        )
        for clump in np.flatnonzero(counts).tolist():
            count, samples = int(counts[clump]), _first_distinct(owners[ends[clump] - counts[clump] : ends[clump]])
            for code, each in self._objects_of(clump).items():
                tally.objects.add(code, each * count, samples)

    def _objects_of(self, number: int) -> dict[str, int]:
        clump, starts = self._cache.clumps[number], self._cache.starts
        cells: Longs = self._cache.cells[starts[clump["first_phase"]] : starts[clump["first_phase"] + 1]]
        return _objects_among(self._world, _turned(self._world.rule, cells.tobytes()), int(clump["period"]))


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
