"""Reading and changing the cells of a plane, straight after its population was counted."""

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import inlined, inner
from lifeplus.engines.jit.intrinsics import trailing_zeros
from lifeplus.engines.tiles.tile_links import ITSELF, create, find
from lifeplus.search.compiled.cells import ORIGIN, TOO_MANY, X_STEP, Y_STEP, Longs, along
from lifeplus.search.compiled.plane import INSET, Plane, wake_tile
from lifeplus.storage.tile_set import SIDE


@inner
def gather(plane: Plane, cells: Longs) -> int:
    """List the cells. Returns how many there are, or TOO_MANY."""
    count = 0
    for tile in range(1, plane.links.counters[0]["used"]):
        if plane.populations[tile]:
            if count + plane.populations[tile] > len(cells):
                return TOO_MANY
            count = gather_tile(plane, tile, cells, count)
    return count


@inner
def gather_tile(plane: Plane, tile: int, cells: Longs, count: int) -> int:
    """Add its cells, in reading order, to a list of so many."""
    rows, occupied_rows = plane.rows[plane.links.counters[0]["visits"] & 1, tile], 0
    corner = (
        ORIGIN
        + (plane.links.places[tile, 0] * SIDE - INSET) * X_STEP
        + (plane.links.places[tile, 1] * SIDE - INSET) * Y_STEP
    )
    for layer in range(len(rows)):
        for y in range(SIDE):
            occupied_rows |= (rows[layer, y] != 0) << y
    while occupied_rows:
        y, occupied = trailing_zeros(occupied_rows), 0
        occupied_rows &= occupied_rows - 1
        for layer in range(len(rows)):
            occupied |= rows[layer, y]
        while occupied:
            x = trailing_zeros(occupied)
            occupied &= occupied - 1
            cell = corner + x * X_STEP + y * Y_STEP
            for layer in range(len(rows)):
                cell += (rows[layer, y] >> x & 1) << layer
            cells[count], count = cell, count + 1
    return count


@inlined
def awake_tiles(plane: Plane) -> NDArray[np.uint32]:
    return plane.links.queues[plane.links.counters[0]["visits"] & 1, : plane.links.counters[0]["awake"]]


@inner
def has_neighbours(plane: Plane, tile: int) -> bool:
    total = 0
    for k in range(9):
        total += plane.populations[plane.links.neighbours[tile, k]]
    return bool(total > plane.populations[tile])


@inner
def is_clear(plane: Plane, left: int, top: int, width: int, height: int, margin: int, but_for: int) -> bool:
    """Whether all tiles that reach within a margin of a box are empty, but for one."""
    for y in range((top + INSET - margin) // SIDE, (top + height + INSET + margin) // SIDE + 1):
        for x in range((left + INSET - margin) // SIDE, (left + width + INSET + margin) // SIDE + 1):
            tile = find(plane.links, x, y)
            if plane.populations[tile] and tile != but_for:
                return False
    return True


@inner
def erase(plane: Plane, tile: int) -> None:
    """It must be awake, and have empty neighbours."""
    plane.rows[plane.links.counters[0]["visits"] & 1, tile] = 0
    plane.populations[tile] = 0


@inner
def paint(plane: Plane, cells: Longs, move: int) -> None:
    """Add cells where there are none, and wake all tiles around them. If tiles run out, `advance` will say so."""
    counters = plane.links.counters[0]
    visits = counters["visits"]
    for cell in cells:
        (tile_x, x), (tile_y, y) = (
            divmod(along(cell + move, 0) + INSET, SIDE),
            divmod(along(cell + move, 1) + INSET, SIDE),
        )
        for k in range(9 if counters["used"] + 10 <= len(plane.populations) else 0):
            tile = find(plane.links, tile_x + k % 3 - 1, tile_y + k // 3 - 1)
            if not tile:
                tile = create(plane.links, tile_x + k % 3 - 1, tile_y + k // 3 - 1)
            wake_tile(plane, tile)
            for layer in range(plane.rows.shape[2] if k == ITSELF else 0):
                plane.rows[visits & 1, tile, layer, y] |= (cell >> layer & 1) << x
                plane.populations[tile] += cell >> layer & 1
