"""Reading every generation of a game in unbounded space. An engine would spend most of that time in Python."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numba import from_dtype, int64
from numpy.typing import NDArray

from lifeplus.base import clock, work
from lifeplus.engines.jit.compiling import compiled_as, inner
from lifeplus.engines.jit.intrinsics import bit_count, longs_at, word_at
from lifeplus.engines.jit.records import Record
from lifeplus.engines.tiles.tile_grid import TileGrid
from lifeplus.engines.tiles.tile_links import LINKS, queue_of, rows_of, visit
from lifeplus.storage import CellList, Cells, TileSet
from lifeplus.world import Rule

_TILES_PER_CALL = 1 << 19  # these are stepped in about a twentieth of a second
_TILES_LISTED_AT_ONCE = 1 << 12


@inner
def _population(links: Record, tile: int, visits: int, planes: int) -> int:
    words, plane_words, count = longs_at(rows_of(links, tile, visits)), links["tile_bytes"] // (8 * planes), 0
    if planes == 1:  # this loop is vectorised
        for word in range(plane_words):
            count += bit_count(words[word])
        return count
    for word in range(plane_words):
        occupied = 0
        for plane in range(planes):
            occupied |= words[plane * plane_words + word]
        count += bit_count(occupied)
    return count


@compiled_as(int64(from_dtype(LINKS), int64, int64, int64))
def _visit_and_count(links: Record, planes: int, gains: int, most: int) -> int:
    """Make up to `most` visits, and write the cells that each one gains. Return how many were made."""
    for made in range(most):
        visits, awake, gain = links["visits"], links["awake"], 0
        has_room = not awake or visit(links)
        for turn in range(awake):
            tile = word_at(queue_of(links, visits), turn)
            gain += _population(links, tile, visits + 1, planes) - _population(links, tile, visits, planes)
        longs_at(gains)[made] = gain
        if not has_room:
            return made + 1
    return most


class SingleSteps:
    """A grid of tiles whose visits are one generation long."""

    def __init__(self, rule: Rule, cells: Cells) -> None:
        self._rule, self._population = rule, cells.population
        self._load(cells)

    def _load(self, cells: Cells) -> None:
        tiles = TileSet.of(cells, self._rule.planes)
        clock.spend(work.ENGINES.tiles_start + len(tiles.places) * work.ENGINES.tile_loaded_2d)
        self._grid = TileGrid(self._rule, tiles)
        self._grid.links["margin"] = 1

    def populations(self, generations: int) -> NDArray[np.int64]:
        """Step that many generations, and return the population of each."""
        gains, done = np.zeros(generations, np.int64), 0
        while done < generations:
            done += self._step(gains[done:])
        populations = self._population + np.cumsum(gains)
        self._population += int(gains.sum())
        return populations

    def _step(self, gains: NDArray[np.int64]) -> int:
        """Step at least one generation and at most one for each of the `gains`, and return how many."""
        if self._grid.is_full:
            self._load(self._grid.tiles(later=0))
        awake = self._grid.awake
        most = min(len(gains), 1 + _TILES_PER_CALL // (1 + int(self._grid.links["used"])))
        made = _visit_and_count(self._grid.links, self._rule.planes, gains.ctypes.data, most)
        clock.spend(work.PER_SINGLE_STEPS + made * awake * work.PER_TILE_COUNTED[self._rule.dimensions])
        return made

    def successors(self, generations: int) -> Iterator[CellList]:
        """Step that many generations, and yield the cells of each. They are listed in batches that double in length."""
        batch, gain, yielded = list[TileSet](), np.zeros(1, np.int64), 0
        for generation in range(1, generations + 1):
            self._step(gain)
            self._population += int(gain[0])
            tiles = self._grid.tiles(later=0)
            batch.append(TileSet(tiles.places, tiles.rows.copy(), tiles.origin))
            is_full = len(batch) >= 64 + yielded or len(batch) * len(tiles.places) >= _TILES_LISTED_AT_ONCE
            if is_full or generation == generations:
                yield from _listed_together(batch)
                batch, yielded = [], generation


def _listed_together(generations: list[TileSet]) -> Iterator[CellList]:
    """Yield each generation as a list. They are stacked along the last axis, so that one call lists them all."""
    first = generations[0]
    places = np.concatenate([tiles.places for tiles in generations])
    if not len(places):
        yield from (CellList.empty(first.dimensions) for _ in generations)
        return
    low, pitch = places[:, -1].min(), np.ptp(places[:, -1]) + 1
    places[:, -1] += pitch * np.repeat(np.arange(len(generations)), [len(tiles.places) for tiles in generations])
    points, states = TileSet(places, np.concatenate([tiles.rows for tiles in generations]), first.origin).listed()
    clock.spend(len(points) * work.PER_CELL_SORTED)
    offsets = np.arange(len(generations) + 1) * pitch * first.shape[-1]
    ends = np.searchsorted(points[:, -1], first.origin[-1] + low * first.shape[-1] + offsets)
    points[:, -1] -= np.repeat(offsets[:-1], np.diff(ends))
    for start, stop in pairwise(ends.tolist()):
        yield CellList(points[start:stop], states[start:stop], 1 if first.planes == 1 else None)
