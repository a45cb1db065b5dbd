"""Stepping a grid of tiles by any number of generations."""

import math

from lifeplus.base import clock, memory, work
from lifeplus.engines.engine import Forecast, NumbaEngine, Workload, circuit_of
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage import Cells, TileSet
from lifeplus.storage.tile_set import SHAPES
from lifeplus.world import World

_BYTES_PER_TILE = {2: 1400, 3: 7000}  # with room to grow
_CELLS_PER_OBJECT = {2: 4, 3: 8}


class Tiles(NumbaEngine):
    """Steps a `TileGrid`, which moves only by whole visits of 4 generations in 2D and 2 in 3D.

    The grid may therefore be behind `generation`. `view` steps a copy by the generations that are missing.
    """

    name = "tiles"
    needs_unbounded_space = True
    _behind = 0

    def _load(self, cells: Cells) -> None:
        with clock.compiling():
            from lifeplus.engines.tiles.tile_grid import TileGrid

        tiles = TileSet.of(cells, self.world.rule.planes)
        clock.spend(_price_to_load(len(tiles.places), cells.dimensions))
        self._grid, self._pace = TileGrid(self.world.rule, tiles), _pace_of_a_tile(self.world)

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        cells, dimensions = workload.cells, workload.cells.dimensions
        shape, box = SHAPES[dimensions], cells.bounds
        filled = math.prod(side // own + 2 for side, own in zip(box.size, shape, strict=True)) if box else 0
        tiles, volume = 2 + min(filled, cells.population // _CELLS_PER_OBJECT[dimensions]), math.prod(shape)
        if not memory.fits(tiles * workload.world.rule.planes * _BYTES_PER_TILE[dimensions]):
            return None
        awake = tiles if workload.active_area is None else workload.active_area / volume
        prices = workload.prices
        pace = awake * _pace_of_a_tile(workload.world, prices) * (prices.tiles_growing if workload.is_growing else 1)
        return Forecast(_price_to_load(tiles, dimensions, prices), pace, 2 * prices.tiles_call)

    def advance(self, most: int) -> None:
        if self._grid.is_full:
            self._load(self._grid.tiles(later=0))
        grid = self._grid
        visits, awake = (self._behind + most) // grid.generations_per_visit, grid.awake
        with uninterrupted():
            made = grid.visit(visits, self.threads) if visits else 0
            covered = made * grid.generations_per_visit - self._behind
            taken = most if made == visits and not grid.is_full else covered
            self.generation, self._behind = self.generation + taken, taken - covered
        tiles_stepped = covered * (awake + grid.awake) / 2 if awake and made else 0
        clock.spend(work.ENGINES.tiles_call + tiles_stepped * self._pace)

    def active_area(self) -> int:
        """Return the area of the tiles that the last visit changed."""
        return self._grid.count_changed() * math.prod(SHAPES[self.world.rule.dimensions])

    def view(self) -> Cells:
        tiles = self._grid.tiles(later=self._behind)
        if self._behind:  # every tile is stepped, awake or not
            clock.spend(len(tiles.places) * self._grid.generations_per_visit * self._pace)
        return tiles


def _price_to_load(tiles: int, dimensions: int, prices: work.EnginePrices = work.ENGINES) -> float:
    return prices.tiles_start + tiles * (prices.tile_loaded_2d if dimensions == 2 else prices.tile_loaded_3d)


def _pace_of_a_tile(world: World, prices: work.EnginePrices = work.ENGINES) -> float:
    if world.rule.dimensions == 2:
        further_planes = (world.rule.planes - 1) * prices.tile_further_plane_2d
        return prices.tile_2d + further_planes + circuit_of(world).gates * prices.tile_gate_2d
    return prices.tile_3d + circuit_of(world).gates * prices.tile_gate_3d
