"""Reading and changing the cells of a grid. These functions must directly follow `count_population`."""

import numpy as np

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import bit_count, greatest, least, longs_at, trailing_zeros, word_at, words_at
from lifeplus.engines.jit.records import Record
from lifeplus.engines.tiles.tile_links import rows_of, slot_of
from lifeplus.objects.compiled.cells import ORIGIN, TOO_MANY, X_STEP, Y_STEP, Z_STEP, along
from lifeplus.objects.compiled.grid import count_population, take_stock, wake_tile
from lifeplus.storage.tile_set import SHAPES, WIDTH

_HEIGHT = SHAPES[2][1]


@inner
def list_cells(grid: Record, cells: int, room: int) -> int:
    """Write all the grid's cells. Return their count, or TOO_MANY."""
    count = 0
    for k in range(grid["own_count"]):
        tile = longs_at(grid["own"])[k]
        if longs_at(grid["populations"])[tile]:
            count += list_rows(grid, tile, 0, grid["height"] * grid["depth"], cells + 8 * count, room - count)
            if count > room:
                return TOO_MANY
    return count


@inner
def list_rows(grid: Record, tile: int, first: int, stop: int, cells: int, room: int) -> int:
    """Write the cells in some of a tile's rows, in reading order. Return their count, or `room + 1`."""
    links, plane_rows, count = grid["links"], grid["height"] * grid["depth"], 0
    rows, place = words_at(rows_of(links, tile, links["visits"])), longs_at(links["places"] + 24 * tile)
    corner = ORIGIN + (place[0] * WIDTH - grid["inset_x"]) * X_STEP
    corner += (place[1] * grid["height"] - grid["inset_y"]) * Y_STEP
    corner += (place[2] * grid["depth"] - grid["inset_z"]) * Z_STEP
    for row in range(first, stop):
        occupied = np.int64(rows[row])
        for plane in range(1, grid["planes"]):
            occupied |= rows[plane * plane_rows + row]
        while occupied:
            if count == room:
                return count + 1
            x = trailing_zeros(occupied)
            cell, occupied = corner + longs_at(grid["row_moves"])[row] + x * X_STEP, occupied & occupied - 1
            for plane in range(grid["planes"]):
                cell += (rows[plane * plane_rows + row] >> x & 1) << plane
            longs_at(cells)[count], count = cell, count + 1
    return count


@inner
def holds_more(grid: Record, left: int, top: int, right: int, bottom: int, population: int) -> bool:
    """Whether a box on a 2D grid holds more cells than `population`."""
    links, left, right = grid["links"], left + grid["inset_x"], right + grid["inset_x"]
    top, bottom = top + grid["inset_y"], bottom + grid["inset_y"]
    for y in range(greatest(top // _HEIGHT, grid["top"]), least(bottom // _HEIGHT, grid["bottom"]) + 1):
        for x in range(greatest(left // WIDTH, grid["left"]), least(right // WIDTH, grid["right"]) + 1):
            tile = word_at(links["slots"], slot_of(links, x, y, 0))
            rows = words_at(rows_of(links, tile, links["visits"]))
            mask = (2 << least(right - x * WIDTH, WIDTH)) - (1 << greatest(left - x * WIDTH, 0))
            for plane in range(grid["planes"] if longs_at(grid["populations"])[tile] else 0):
                for row in range(greatest(top - y * _HEIGHT, 0), least(bottom - y * _HEIGHT + 1, _HEIGHT)):
                    population -= bit_count(rows[plane * _HEIGHT + row] & mask)
            if population < 0:
                return True
    return False


@inner
def toggle(grid: Record, cells: int, count: int) -> None:
    """Add some cells to a 2D grid, or take them off. If tiles run out, `advance` will say so."""
    links, margin = grid["links"], grid["links"]["margin"]
    for k in range(count if grid["own_count"] + 4 * count < grid["most_own"] else 0):
        cell = longs_at(cells)[k]
        x, y = along(cell, 0) + grid["inset_x"], along(cell, 1) + grid["inset_y"]
        for down in range((y - margin) // _HEIGHT, (y + margin) // _HEIGHT + 1):
            for across in range((x - margin) // WIDTH, (x + margin) // WIDTH + 1):
                tile = wake_tile(grid, across, down, 0, 1 << y - down * _HEIGHT + margin)
                rows = words_at(rows_of(links, tile, links["visits"]))
                for plane in range(grid["planes"] * (across == x // WIDTH) * (down == y // _HEIGHT)):
                    rows[plane * _HEIGHT + y % _HEIGHT] ^= (cell >> plane & 1) << x % WIDTH
    take_stock(grid)
    count_population(grid)
