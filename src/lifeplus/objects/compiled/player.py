"""The memory that one thread needs to play soups until they are ash, and Python's access to the results."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.compiler import circuit_for
from lifeplus.engines.jit.records import new_record, point_at
from lifeplus.objects import PlacedObject, bounded_object, census, objects_in, symmetries
from lifeplus.objects.compiled.ash_detection import NOT_ASH, DetectorMemory
from lifeplus.objects.compiled.cells import ORIGIN, STATE, Longs, StepperMemory, moves, unpacked
from lifeplus.objects.compiled.distant_ships import ShipMemory
from lifeplus.objects.compiled.grid import GridMemory
from lifeplus.objects.compiled.object_cache import CacheMemory
from lifeplus.storage import CellList
from lifeplus.world.rules import Rule

with clock.compiling():
    from lifeplus.objects.compiled.soups import LAGS, PLAYER, RESULT, play_soups

# These limits are for small soups, and are scaled up for large ones. They are part of what a census means.
MOST_CELLS = 1 << 15
_MOST_TILES, _MOST_AWAKE = 50_000, 2000
_MOST_WORK, _STRIDES = {2: 6_000_000, 3: 3_000_000}, {2: 24, 3: 12}
_LARGE_SOUP = 8192  # cells

Results = NDArray[np.void]


class SoupPlayer:
    def __init__(self, rule: Rule, most_volume: int, most_generations: int, work_share: float = 1) -> None:
        self._rule, self._dimensions, self.stride = rule, rule.dimensions, _STRIDES[rule.dimensions]
        self._objects_by_group: dict[int, dict[str, int]] = {}
        self._motions: dict[int, tuple[int, tuple[float, ...]]] = {}
        scale, cells = 1 + most_volume // _LARGE_SOUP, MOST_CELLS + 2 * most_volume
        player = self._player = new_record(PLAYER)
        self._cache = player["detector"]["cache"]
        self.cache, self._detector = CacheMemory(self._cache), DetectorMemory(player["detector"], cells)
        self._others = (
            StepperMemory(self._cache["stepper"], circuit_for(rule), cells),
            GridMemory(player["grid"], rule, scale * _MOST_TILES),
            ShipMemory(player["distant"], self.stride),
        )
        self.cells, self.earlier, self.found = (np.zeros(share * cells, np.int64) for share in (1, 1, 3))
        self.samples, self.streaks = np.full(LAGS + most_generations // self.stride, -1), np.zeros(LAGS, np.int64)
        point_at(player, self)
        player["stride"], player["most_samples"] = self.stride, most_generations // self.stride
        player["most_work"] = int(work_share * scale * _MOST_WORK[rule.dimensions])
        player["most_awake"] = scale * (_MOST_AWAKE if rule.dimensions == 2 else _MOST_TILES)

    def play(self, soups: NDArray[np.uint8], lifespans: Longs, cancelled: NDArray[np.uint8]) -> Results:
        """Play some soups from the start of an array that `packed` made. `lifespans` is as in `soups.PLAYER`.

        The groups are in `found` and the cache until the next call. There is at least one result, unless cancelled.
        """
        player, results, played = self._player, np.zeros(len(soups), RESULT), 0
        player["lifespans_kept"], player["cancelled"] = len(lifespans), cancelled.ctypes.data
        while len(soups) and not (played or cancelled[0]):
            if self._cache["overflowed"]:
                self.cache.forget()
                self._objects_by_group.clear()
                self._motions.clear()
            was_empty, longest = not self._cache["groups_used"], lifespans.copy()
            player["lifespans"] = longest.ctypes.data
            played = play_soups(player, soups.ctypes.data, len(soups), results.ctypes.data)
            if self._cache["overflowed"] and not (was_empty and played == 1):
                played -= 1  # the last soup gets another try, with all the room
        return results[:played]

    def packed(self, soups: NDArray[np.uint8], planes: int = 1) -> NDArray[np.uint8]:
        """Pack states, indexed [soup, y, x] or [soup, z, y, x], as bits. This also sets the soups' size.

        With one plane, every cell that is not empty gets state 1.
        """
        rows = soups.reshape(len(soups), math.prod(soups.shape[1:]))
        if planes > 1:
            rows = np.hstack([rows >> plane & 1 for plane in range(planes)])
        bits = np.zeros((len(soups), rows.shape[1] // 8 + 16), np.uint8)
        bits[:, : -(-rows.shape[1] // 8)] = np.packbits(rows, axis=1, bitorder="little")
        player = self._player
        player["width"], player["height"], player["depth"] = (*soups.shape[:0:-1], 1)[:3]
        player["planes"], player["soup_bytes"] = planes, bits.shape[1]
        return bits

    def populations(self, result: np.void) -> list[int]:
        """Return the last soup's population at each stride."""
        assert result["groups"] == NOT_ASH
        return list(self.samples[LAGS : LAGS + result["generation"] // self.stride].tolist())

    def periods_and_velocities(self, result: np.void) -> tuple[set[int], set[tuple[float, ...]]]:
        """Return the distinct periods and velocities in the last soup's ash."""
        known = [self._motion_of(group) for group in set(self._groups_left(result))]
        return {period for period, _ in known}, {velocity for _, velocity in known}

    def _groups_left(self, result: np.void) -> list[int]:
        return list(self._detector.groups[: result["groups"]].tolist())

    def _motion_of(self, group: int) -> tuple[int, tuple[float, ...]]:
        if group not in self._motions:
            velocity = self.cache.paths["velocity"][group, : self._dimensions]
            self._motions[group] = int(self.cache.groups["period"][group]), tuple(velocity.tolist())
        return self._motions[group]

    def objects_in_group(self, group: int) -> dict[str, int]:
        """Return the count of each apgcode within the group that has this number in the cache."""
        if group not in self._objects_by_group:
            cells = _least_orientation(self._rule, self.cache.first_phase(group).tobytes())
            self._objects_by_group[group] = _objects_among(self._rule, cells, int(self.cache.groups[group]["period"]))
        return self._objects_by_group[group]

    def objects(self, result: np.void) -> Counter[str]:
        """Return the count of each apgcode in the last soup's ash."""
        totals = Counter[str]()
        for group in self._groups_left(result):
            for code, count in self.objects_in_group(group).items():
                totals[code] += count
        return totals

    def ash_at(self, result: np.void, generation: int) -> CellList:
        """Return the last soup's ash, wound back or forward to that generation."""
        return unpacked(self._packed_ash_at(result, generation), self._dimensions)

    def has_same_shape_at(self, result: np.void, generations: Iterable[int]) -> bool:
        """Whether the last soup's ash, at any of those generations, is a shifted copy of itself at generation 0."""
        first, *others = (np.sort(self._packed_ash_at(result, generation)) for generation in (0, *generations))
        return any(np.array_equal(one - (one[0] & ~STATE), first - (first[0] & ~STATE)) for one in others)

    def _packed_ash_at(self, result: np.void, generation: int) -> Longs:
        cache, count = self.cache, result["groups"]
        groups = cache.groups[self._detector.groups[:count]]
        periods, ages = np.divmod(generation - result["generation"], groups["period"])
        starts, stops = (cache.starts[groups["first_phase"] + ages + end] for end in (0, 1))
        moves, sizes = self._detector.places[:count] - ORIGIN + periods * groups["move"], stops - starts
        cells = cache.cells[np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())]
        return np.asarray(cells + np.repeat(moves, sizes))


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
