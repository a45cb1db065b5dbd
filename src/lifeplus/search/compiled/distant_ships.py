"""Ships far from everything else are taken off the plane, and moved by addition. In Life they are half of the work.

This changes no game. Before each stride, a ship is put back if light from any cell on the plane could reach it during
that stride; and no two that are off the plane can ever meet. Their periods divide the stride, so each keeps its phase.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import inner
from lifeplus.search.compiled import plane_cells
from lifeplus.search.compiled.cells import ORIGIN, STATE, TOO_MANY, Longs, Stepper, along, digest
from lifeplus.search.compiled.object_cache import NO_OBJECT, ObjectCache, cells_of, ever_within_reach, looked_up, watch
from lifeplus.search.compiled.plane import Plane

_MOST_SHIPS, _LARGEST_SHIP = 256, 32
_SHIP = np.dtype([("clump", np.int64), ("place", np.int64), ("population", np.int64)])


class DistantShips(NamedTuple):
    in_use: Longs
    """One number: how many of `ships` there are."""
    ships: NDArray[np.void]
    spare: Longs


def new_distant_ships() -> DistantShips:
    return DistantShips(np.zeros(1, np.int64), np.zeros(_MOST_SHIPS, _SHIP), np.zeros(_LARGEST_SHIP, np.int64))


@inner
def move_on(distant: DistantShips, cache: ObjectCache, stride: int) -> int:
    """Returns their population, counted as the plane does."""
    population = 0
    for k in range(distant.in_use[0]):
        ship = distant.ships[k]
        clump = cache.clumps[ship["clump"]]
        ship["place"] += stride // clump["period"] * clump["move"]
        population += ship["population"]
    return population


@inner
def gather(distant: DistantShips, cache: ObjectCache, cells: Longs, count: int) -> int:
    """Add their cells to a list of so many. Returns its new length, or TOO_MANY."""
    for k in range(distant.in_use[0]):
        for cell in cells_of(cache, distant.ships[k]["clump"], 0):
            if not 0 <= count < len(cells):
                return TOO_MANY
            cells[count], count = cell + distant.ships[k]["place"] - ORIGIN, count + 1
    return count


@inner
def exchange(distant: DistantShips, plane: Plane, cache: ObjectCache, stepper: Stepper, stride: int) -> None:
    """Put back and take off what should be, straight after the plane's population was counted."""
    ships, count = distant.ships, distant.in_use[0]
    for k in range(count - 1, -1, -1):
        number, place = ships[k]["clump"], ships[k]["place"]
        if not _is_alone(plane, cache, number, place, stride, 0):
            plane_cells.paint(plane, cells_of(cache, number, 0), place - ORIGIN)
            count -= 1
            ships[k] = ships[count]
    for tile in plane_cells.awake_tiles(plane):
        population = plane.populations[tile]
        if not 0 < population <= _LARGEST_SHIP or count == len(ships) or plane_cells.has_neighbours(plane, tile):
            continue
        cells = distant.spare[: plane_cells.gather_tile(plane, tile, distant.spare, 0)]
        place = cells[0] & ~STATE
        if not plane_cells.is_clear(plane, along(place, 0), along(place, 1), 0, 0, stride, tile):
            continue
        number = looked_up(cache, digest(cells, ORIGIN - place))
        clump = cache.clumps[number]
        if number != NO_OBJECT and not clump["period"] and clump["tried"] < stride:
            watch(cache, stepper, number, cells, stride)
        free = clump["period"] > 0 and clump["move"] != 0 and stride % clump["period"] == 0
        free = free and _is_alone(plane, cache, number, place, stride, tile)
        for k in range(count):
            free = free and not ever_within_reach(clump, place, cache.clumps[ships[k]["clump"]], ships[k]["place"])
        if free:
            ships[count]["clump"], ships[count]["place"], ships[count]["population"] = number, place, population
            count += 1
            plane_cells.erase(plane, tile)
    distant.in_use[0] = count


@inner
def _is_alone(plane: Plane, cache: ObjectCache, number: int, place: int, stride: int, own_tile: int) -> bool:
    """Whether no cell is within a stride, and two cells more, of all that the ship will cover in the next stride."""
    clump = cache.clumps[number]
    low, high, velocity = clump["low"], clump["high"], clump["velocity"]
    across, down = velocity[0] * stride, velocity[1] * stride
    left, top = along(place, 0) + low[0] + min(across, 0), along(place, 1) + low[1] + min(down, 0)
    width, height = high[0] - low[0] + abs(across), high[1] - low[1] + abs(down)
    margin = stride + 4  # 2 of them for rounding
    return plane_cells.is_clear(plane, int(left), int(top), int(width), int(height), margin, own_tile)
