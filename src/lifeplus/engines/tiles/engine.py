"""Stepping a grid of tiles by any number of generations."""

from lifeplus.base import clock, memory
from lifeplus.engines.engine import Forecast, NumbaEngine, Workload, circuit_of
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage import Cells, TileSet
from lifeplus.storage.tile_set import SIDE
from lifeplus.world import World

_SECONDS_PER_TILE, _SECONDS_PER_GATE = 8e-9, 0.3e-9
_SECONDS_PER_LOAD, _SECONDS_PER_TILE_LOADED, _SECONDS_PER_CALL = 200e-6, 0.6e-6, 30e-6
_BYTES_PER_TILE = 1000  # with room to grow


class Tiles(NumbaEngine):
    """The grid moves a whole visit at a time, and so is up to three generations behind. A view makes those up."""

    name = "tiles"

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        super().__init__(world, cells, generation, threads)
        with clock.compiling():
            from lifeplus.engines.tiles.tile_grid import TileGrid  # brings in Numba, which small jobs never wait for

        tiles = TileSet.of(cells, world.rule.planes)
        clock.spend(_SECONDS_PER_LOAD + len(tiles.places) * _SECONDS_PER_TILE_LOADED)
        self._grid, self._behind, self._pace = TileGrid(circuit_of(world), tiles), 0, _pace_of_a_tile(world)

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return "it plays on the unbounded plane only" if world.space.sizes != (None, None) else None

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        cells = workload.cells
        tiles = 4 + min((cells.bounds.volume if cells.bounds else 0) // SIDE**2, cells.population // 4)
        if not memory.fits(tiles * workload.world.rule.planes * _BYTES_PER_TILE):
            return None
        awake = tiles if workload.active_area is None else workload.active_area / SIDE**2
        start = _SECONDS_PER_LOAD + tiles * _SECONDS_PER_TILE_LOADED
        return Forecast(start, awake * _pace_of_a_tile(workload.world), 2 * _SECONDS_PER_CALL)

    def advance(self, most: int) -> None:
        grid = self._grid
        visits = (self._behind + most) // grid.GENERATIONS_PER_VISIT
        grid.make_room()
        awake = grid.awake
        with uninterrupted():
            made = grid.visit(visits, self.threads) if visits else 0
            covered = made * grid.GENERATIONS_PER_VISIT - self._behind
            taken = most if made == visits and grid.is_linked else covered
            self.generation, self._behind = self.generation + taken, taken - covered
        clock.spend(_SECONDS_PER_CALL + (covered * (awake + grid.awake) / 2 * self._pace if awake and made else 0))

    def view(self) -> Cells:
        return self._grid.tiles(later=self._behind)


def _pace_of_a_tile(world: World) -> float:
    return _SECONDS_PER_TILE + circuit_of(world).gates * _SECONDS_PER_GATE
