"""Reading and changing the cells of a grid.

The functions that concern the present cells must directly follow `count_population`.
"""

import numpy as np

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import bit_count, greatest, least, longs_at, trailing_zeros, word_at, words_at
from lifeplus.engines.jit.records import Record
from lifeplus.engines.tiles.tile_links import rows_of, slot_of
from lifeplus.objects.compiled.cells import ORIGIN, TOO_MANY, X_STEP, Y_STEP, Z_STEP, along
from lifeplus.objects.compiled.grid import HEIGHT, MARGIN, count_population, take_stock, wake_tile, window_of
from lifeplus.storage.tile_set import WIDTH

NOW = -1
"""This stands for the grid's present cells, where a generation of the last visit could be asked for."""
_ROW = (1 << WIDTH) - 1
_TWO_WINDOW_ROWS = (_ROW << 32 | _ROW) << MARGIN


@inner
def population_during_visit(grid: Record, generation: int) -> int:
    """Return the population of a 2D grid, so many generations after the start of the last visit."""
    population = 0
    for k in range(grid["own_count"]):
        words = longs_at(window_of(grid, longs_at(grid["own"])[k], generation))
        for word in range(grid["links"]["tile_bytes"] >> 3):
            population += bit_count(words[word] & _TWO_WINDOW_ROWS)
    return population


@inner
def list_cells(grid: Record, generation: int, cells: int, room: int) -> int:
    """Write all the grid's cells, NOW or at a generation of the last 2D visit. Return their count, or TOO_MANY."""
    count, rows = 0, grid["height"] * grid["depth"]
    for k in range(grid["own_count"]):
        tile = longs_at(grid["own"])[k]
        if longs_at(grid["populations"])[tile] or generation != NOW:
            count += list_rows(grid, tile, generation, 0, rows, cells + 8 * count, room - count)
            if count > room:
                return TOO_MANY
    return count


@inner
def list_rows(grid: Record, tile: int, generation: int, first: int, stop: int, cells: int, room: int) -> int:
    """Write the cells in some of a tile's rows, in reading order. Return their count, or `room + 1`."""
    links, plane_rows, count = grid["links"], grid["height"] * grid["depth"], 0
    rows = words_at(rows_of(links, tile, links["visits"]) if generation == NOW else window_of(grid, tile, generation))
    place, margin = longs_at(links["places"] + 24 * tile), 0 if generation == NOW else MARGIN
    corner = ORIGIN + (place[0] * WIDTH - grid["inset_x"] - margin) * X_STEP
    corner += (place[1] * grid["height"] - grid["inset_y"]) * Y_STEP
    corner += (place[2] * grid["depth"] - grid["inset_z"]) * Z_STEP
    # The processor could not predict a loop over each row's cells. So the rows that have cells are listed first, each
    # as its number above its cells, and then one loop takes all the cells.
    pending, end, planes, moves = longs_at(grid["occupied_rows"]), 0, grid["planes"], longs_at(grid["row_moves"])
    for row in range(first, stop):
        occupied = np.int64(rows[row])
        for plane in range(1, planes):
            occupied |= rows[plane * plane_rows + row]
        occupied &= _ROW << margin
        pending[end], end = row << 32 | occupied, end + (occupied != 0)
    turn = 0
    while turn < end:
        if count == room:
            return count + 1
        row, x = pending[turn] >> 32, trailing_zeros(pending[turn])
        cell = corner + moves[row] + x * X_STEP
        for plane in range(planes):
            cell += (rows[plane * plane_rows + row] >> x & 1) << plane
        longs_at(cells)[count], count, pending[turn] = cell, count + 1, pending[turn] & pending[turn] - 1
        turn += pending[turn] == row << 32
    return count


@inner
def holds_more(grid: Record, left: int, top: int, right: int, bottom: int, population: int) -> bool:
    """Whether a box on a 2D grid holds more cells than `population`."""
    links, left, right = grid["links"], left + grid["inset_x"], right + grid["inset_x"]
    top, bottom = top + grid["inset_y"], bottom + grid["inset_y"]
    for y in range(greatest(top // HEIGHT, grid["top"]), least(bottom // HEIGHT, grid["bottom"]) + 1):
        for x in range(greatest(left // WIDTH, grid["left"]), least(right // WIDTH, grid["right"]) + 1):
            tile = word_at(links["slots"], slot_of(links, x, y, 0))
            rows = words_at(rows_of(links, tile, links["visits"]))
            mask = (2 << least(right - x * WIDTH, WIDTH)) - (1 << greatest(left - x * WIDTH, 0))
            for plane in range(grid["planes"] if longs_at(grid["populations"])[tile] else 0):
                for row in range(greatest(top - y * HEIGHT, 0), least(bottom - y * HEIGHT + 1, HEIGHT)):
                    population -= bit_count(rows[plane * HEIGHT + row] & mask)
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
        for down in range((y - margin) // HEIGHT, (y + margin) // HEIGHT + 1):
            for across in range((x - margin) // WIDTH, (x + margin) // WIDTH + 1):
                tile = wake_tile(grid, across, down, 0, 1 << y - down * HEIGHT + margin)
                rows = words_at(rows_of(links, tile, links["visits"]))
                for plane in range(grid["planes"] * (across == x // WIDTH) * (down == y // HEIGHT)):
                    rows[plane * HEIGHT + y % HEIGHT] ^= (cell >> plane & 1) << x % WIDTH
    take_stock(grid)
    count_population(grid)
