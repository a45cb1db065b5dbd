"""The memory that one thread needs to play soups until they are ash, and Python's access to the results."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.base.box import Point
from lifeplus.compiler import circuit_for
from lifeplus.engines.jit.records import new_record, point_at
from lifeplus.objects import PlacedObject, bounded_object, census, objects_in, symmetries
from lifeplus.objects.compiled.ash_detection import NOT_ASH, DetectorMemory
from lifeplus.objects.compiled.cells import ORIGIN, STATE, Longs, StepperMemory, moves, unpacked
from lifeplus.objects.compiled.checkpoints import CheckpointMemory
from lifeplus.objects.compiled.distant_ships import ShipMemory
from lifeplus.objects.compiled.grid import SOUP, GridMemory
from lifeplus.objects.compiled.object_cache import CacheMemory
from lifeplus.storage import BitPlanes, CellList
from lifeplus.world.rules import Rule

with clock.compiling():
    from lifeplus.objects.compiled.soups import LAGS, PLAYER, RESULT, play_soups

# These limits are for small soups, and are scaled up for large ones. They are part of what a census means.
MOST_CELLS = 1 << 15
_MOST_TILES, _MOST_AWAKE = 50_000, {2: 2000, 3: 50_000}
_MOST_WORK, _STRIDES = {2: 6_000_000, 3: 3_000_000}, {2: 24, 3: 12}
_LARGE_SOUP = 8192  # cells

Soups = NDArray[np.void]
Results = NDArray[np.void]


class SoupPlayer:
    def __init__(self, rule: Rule, most_volume: int, most_generations: int, work_share: float = 1) -> None:
        self.rule, self._dimensions, self.stride = rule, rule.dimensions, _STRIDES[rule.dimensions]
        self._objects_by_group: dict[int, dict[str, int]] = {}
        self._soup_bits = np.zeros(0, np.uint8)
        scale, cells = 1 + most_volume // _LARGE_SOUP, MOST_CELLS + 2 * most_volume
        player = self._player = new_record(PLAYER)
        self._cache = player["detector"]["cache"]
        self.cache, self._detector = CacheMemory(self._cache), DetectorMemory(player["detector"], cells)
        self._others = (
            StepperMemory(self._cache["stepper"], circuit_for(rule), cells),
            GridMemory(player["grid"], rule, scale * _MOST_TILES, scale * _MOST_AWAKE[rule.dimensions]),
            ShipMemory(player["distant"], self.stride),
            CheckpointMemory(player["checkpoints"]),
        )
        self.cells, self.earlier, self.found = (np.zeros(share * cells, np.int64) for share in (1, 1, 3))
        self.samples, self.streaks = np.full(LAGS + most_generations // self.stride, -1), np.zeros(LAGS, np.int64)
        point_at(player, self)
        player["stride"], player["most_samples"] = self.stride, most_generations // self.stride
        player["most_work"] = int(work_share * scale * _MOST_WORK[rule.dimensions])

    @property
    def saw_growth(self) -> bool:
        """Whether the last soup was given up early because it grew periodically. It might yet become ash."""
        return bool(self._player["saw_growth"])

    def play(
        self, soups: Soups, lifespans: Longs, cancelled: NDArray[np.uint8], stops_at_growth: bool = False
    ) -> Results:
        """Play the first few of the soups, which must be the last that were prepared. `PLAYER` describes `lifespans`.

        The groups are in `found` and the cache until the next call. There is at least one result, unless cancelled.
        """
        player, results, played = self._player, np.zeros(len(soups), RESULT), 0
        player["lifespans_kept"], player["cancelled"] = len(lifespans), cancelled.ctypes.data
        player["stops_at_growth"], player["saw_growth"] = stops_at_growth, False
        while len(soups) and not (played or cancelled[0]):
            if self._cache["overflowed"]:
                self.cache.forget()
                self._objects_by_group.clear()
            was_empty, longest = not self._cache["groups_used"], lifespans.copy()
            player["lifespans"] = longest.ctypes.data
            played = play_soups(player, soups.ctypes.data, len(soups), results.ctypes.data)
            if self._cache["overflowed"] and not (was_empty and played == 1):
                played -= 1  # the last soup gets another try, with all the room
        return results[:played]

    def soups_of_array(self, cells: NDArray[np.uint8]) -> Soups:
        """Prepare soups that are indexed [soup, y, x] or [soup, z, y, x]. Every cell that is not empty gets state 1."""
        size = cells.shape[:0:-1]
        bits = np.packbits(cells.reshape(len(cells), math.prod(size)), axis=1, bitorder="little")
        soups = np.full(len(cells), np.array((0, *(*size, 1)[:3], 1, size[0]), SOUP))
        return self._pointed_at(soups, bits.tobytes(), np.arange(len(cells)) * bits.shape[1])

    def soups_of_planes(self, starts: Sequence[BitPlanes]) -> Soups:
        """Prepare soups that may differ in size and in their number of planes."""
        soups, parts = np.ones(len(starts), SOUP), [start.words.tobytes() for start in starts]
        soups["width"] = [start.box.max[0] - start.box.min[0] + 1 for start in starts]
        shapes = np.array([start.words.shape for start in starts])
        soups["planes"], soups["height"], soups["row_bits"] = shapes[:, 0], shapes[:, -2], 64 * shapes[:, -1]
        if self._dimensions == 3:
            soups["depth"] = shapes[:, 1]
        sizes = 8 * shapes.prod(axis=1)
        return self._pointed_at(soups, b"".join(parts), np.cumsum(sizes) - sizes)

    def _pointed_at(self, soups: Soups, bits: bytes, offsets: Longs) -> Soups:
        self._soup_bits = np.frombuffer(bits + bytes(16), np.uint8)
        soups["bits"] = self._soup_bits.ctypes.data + offsets
        return soups

    def populations(self, result: np.void) -> list[int]:
        """Return the last soup's population at each stride."""
        assert result["groups"] == NOT_ASH
        return list(self.samples[LAGS : LAGS + result["generation"] // self.stride].tolist())

    def shift_of(self, group: int, generations: int) -> Point:
        """Return how far a group moves in a whole number of its periods."""
        velocity = self.cache.paths["velocity"][group, : self._dimensions]
        return tuple([round(generations * speed) for speed in velocity.tolist()])

    def objects_in_group(self, group: int) -> dict[str, int]:
        """Return the count of each apgcode within the group that has this number in the cache."""
        if group not in self._objects_by_group:
            cells = _least_orientation(self.rule, self.cache.first_phase(group).tobytes())
            self._objects_by_group[group] = _objects_among(self.rule, cells, int(self.cache.groups[group]["period"]))
        return self._objects_by_group[group]

    def objects(self, results: Results) -> list[dict[str, int]]:
        """Count the apgcodes in each soup of the last call of `play`, in the order of `commonest_first`."""
        groups_left = np.maximum(results["groups"], 0)
        kinds, kind_of_group = np.unique(self.found[: groups_left.sum()], return_inverse=True)
        by_kind = [list(Counter(self.objects_in_group(kind)).elements()) for kind in kinds.tolist()]
        codes, code_numbers = np.unique(np.array([*chain(*by_kind)], object), return_inverse=True)
        sizes = np.array([len(own) for own in by_kind], np.int64)
        starts, sizes = (np.cumsum(sizes) - sizes)[kind_of_group], sizes[kind_of_group]
        # Each object has a soup and the number of a code. One key holds both, so that equal keys can be counted.
        soups = np.arange(len(results)).repeat(groups_left).repeat(sizes)
        keys, counts = np.unique(soups * len(codes) + code_numbers[_ranges(starts, sizes)], return_counts=True)
        soups, numbers = np.divmod(keys, len(codes))
        order = np.lexsort((-counts, soups))
        pairs = zip(codes[numbers[order]].tolist(), counts[order].tolist(), strict=True)
        return [dict(islice(pairs, size)) for size in np.bincount(soups, minlength=len(results)).tolist()]

    def ash_at(self, result: np.void, generation: int) -> CellList:
        """Return the last soup's ash, wound back or forward to that generation."""
        cache, count = self.cache, result["groups"]
        groups = cache.groups[self._detector.groups[:count]]
        periods, ages = np.divmod(generation - result["generation"], groups["period"])
        starts, stops = (cache.starts[groups["first_phase"] + ages + end] for end in (0, 1))
        moves, sizes = self._detector.places[:count] - ORIGIN + periods * groups["move"], stops - starts
        return unpacked(cache.cells[_ranges(starts, sizes)] + moves.repeat(sizes), self._dimensions)


def _ranges(starts: Longs, sizes: Longs) -> Longs:
    """Return the numbers of several ranges, one range after another."""
    return np.asarray(np.repeat(starts + sizes - np.cumsum(sizes), sizes) + np.arange(sizes.sum()))


@lru_cache(maxsize=1 << 14)
def _least_orientation(rule: Rule, packed: bytes) -> bytes:
    """Return the same cells for every orientation of a group, so that the slow splitting is done only once."""
    points, states = unpacked(np.frombuffer(packed, np.int64), rule.dimensions).listed()
    images = np.sort(moves(points @ symmetries(rule)) + states)
    return min(bytes(image) for image in images - (images[:, :1] & ~STATE) + ORIGIN)


@lru_cache(maxsize=1 << 14)
def _objects_among(rule: Rule, packed: bytes, period: int) -> dict[str, int]:
    whole = bounded_object(rule, unpacked(np.frombuffer(packed, np.int64), rule.dimensions).listed(), period)
    assert whole
    return census(objects_in(PlacedObject(whole, (0,) * rule.dimensions)))
