"""Unbounded 2D or 3D space, in which one short game is played after another.

The tiles are kept between games, so most games create none. A game's own tiles are those that it has woken. In 2D
the tiles are stepped by the kernel in `compiler/llvm/bands.py`, which describes `windows` and `scratch`.
"""

import numpy as np

from lifeplus.compiler.llvm.bands import SCRATCH_BYTES, SQUARES, TOTALS, band_kernel
from lifeplus.compiler.llvm.tile_windows import WINDOWS
from lifeplus.compiler.llvm.tiles import tile_kernel
from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import (
    bit_count,
    call,
    greatest,
    least,
    longs_at,
    records_of,
    unaligned_long,
    words_at,
)
from lifeplus.engines.jit.records import Record, aligned_zeros, integers, point_at
from lifeplus.engines.tiles.tile_links import LINKS, enqueue, queue_of, rows_of, slot_of, tile_at, visit, wake
from lifeplus.engines.tiles.tile_memory import TileMemory
from lifeplus.objects.compiled.cells import TOO_MANY, moves
from lifeplus.storage.tile_set import SHAPES, WIDTH
from lifeplus.world.rules import Rule

HEIGHT, MARGIN = SHAPES[2][1], WINDOWS[2].margin
"""These sizes are those of a 2D tile."""
_TILES_KEPT = 1024
_SOUP_SIDE = 16
_UNUSED, _COUNTED, _STALE = range(3)
_UPPER, _LOWER = SQUARES

GRID = integers(
    *("height", "depth", "planes"),  # of a tile; a 2D tile has a depth of 1
    *("inset_x", "inset_y", "inset_z"),  # the origin's place in its tile, which centres the usual soup in few tiles
    "row_moves",  # from a tile's first cell to each of its rows
    "occupied_rows",  # scratch memory, with a word for each row of a tile
    "stages",  # [tile]: whether it is the game's, and if so whether its population is up to date
    "populations",  # [tile]; a cell counts once for each bit of its state
    *("own", "own_count", "most_own"),
    *("stale", "stale_count"),
    "most_awake",  # in 24x24 squares
    "population",
    *("left", "right", "top", "bottom"),  # the places of the outermost tiles that have had cells
    *("windows", "scratch"),
    links=LINKS,
)
SOUP = integers(
    "bits",  # the address of each plane of the box in reading order, followed by one spare word
    *("width", "height", "depth", "planes"),
    "row_bits",  # from the start of one row to the start of the next
)
soup_at, _totals_at = records_of(SOUP), records_of(integers(*TOTALS))


class GridMemory:
    def __init__(self, grid: Record, rule: Rule, most_tiles: int, most_awake: int) -> None:
        capacity, shape = most_tiles + _TILES_KEPT, (*SHAPES[rule.dimensions], 1)[:3]
        is_2d = rule.dimensions == 2
        self._tiles = TileMemory(grid["links"], rule, capacity, band_kernel if is_2d else tile_kernel)
        if is_2d:
            grid["links"]["buffer_bytes"] = 0  # The band kernel steps in place, and `visits` stays 0.
            self.windows = aligned_zeros((capacity + 1, MARGIN, rule.planes, HEIGHT), np.uint32)[1:]
            self.scratch = aligned_zeros((most_awake + 2, SCRATCH_BYTES), np.uint8)
        self.stages, self.populations, self.own, self.stale = np.zeros((4, capacity), np.int64)
        self.row_moves = moves(np.array([(0, y, z) for z in range(shape[2]) for y in range(shape[1])]))
        self.occupied_rows = np.zeros_like(self.row_moves)
        point_at(grid, self)
        grid["most_awake"] = most_awake
        grid["height"], grid["depth"], grid["planes"], grid["most_own"] = *shape[1:], rule.planes, most_tiles
        for name, side in zip(("inset_x", "inset_y", "inset_z"), shape, strict=True):
            grid[name] = -_SOUP_SIDE % side // 2


@inner
def window_of(grid: Record, tile: int, generation: int) -> int:
    """Return the address of a 2D tile's window, so many generations after the start of the last visit."""
    return int(grid["windows"] + (tile * MARGIN + generation) * grid["links"]["tile_bytes"])


@inner
def _erase(address: int, size: int) -> None:
    for word in range(size >> 3):
        longs_at(address)[word] = 0


@inner
def clear(grid: Record) -> None:
    links = grid["links"]
    take_stock(grid)
    for k in range(grid["own_count"]):
        tile = longs_at(grid["own"])[k]
        longs_at(grid["stages"])[tile] = longs_at(grid["populations"])[tile] = longs_at(links["changes"])[tile] = 0
        _erase(rows_of(links, tile, 0), links["tile_bytes"])
        if grid["depth"] == 1:
            _erase(window_of(grid, tile, 0), MARGIN * links["tile_bytes"])
        else:
            _erase(rows_of(links, tile, 1), links["tile_bytes"])
    if links["used"] > _TILES_KEPT:
        for tile in range(links["used"] - 1, 0, -1):  # the latest first, so that no probe meets a gap
            place = longs_at(links["places"] + 24 * tile)
            words_at(links["slots"])[slot_of(links, place[0], place[1], place[2])] = 0
        links["used"] = 1
    grid["own_count"] = grid["stale_count"] = grid["population"] = links["awake"] = 0
    grid["left"] = grid["right"] = grid["top"] = grid["bottom"] = 0


@inner
def wake_tile(grid: Record, x: int, y: int, z: int, layers: int) -> int:
    """Queue some layers of the tile at that place for the next visit, and return the tile."""
    links = grid["links"]
    tile, queue = tile_at(links, x, y, z), words_at(queue_of(links, links["visits"]))
    links["awake"] = enqueue(longs_at(links["changes"]), queue, links["awake"], tile, layers)
    return tile


@inner
def load(grid: Record, soup: Record) -> None:
    """Start a game."""
    clear(grid)
    width, height, depth = soup["width"], soup["height"], soup["depth"]
    links, tall, deep, margin = grid["links"], grid["height"], grid["depth"], grid["links"]["margin"]
    for z in range((depth - 1 + grid["inset_z"] + margin * (deep > 1)) // deep + 1):
        for y in range((height - 1 + grid["inset_y"] + margin) // tall + 1):
            for x in range((width - 1 + grid["inset_x"] + margin) // WIDTH + 1):
                left, top, front = x * WIDTH - grid["inset_x"], y * tall - grid["inset_y"], z * deep - grid["inset_z"]
                rows = words_at(rows_of(links, wake_tile(grid, x, y, z, -1), links["visits"]))
                first = greatest(left, 0)
                mask = (1 << greatest(least(left + WIDTH, width) - first, 0)) - 1
                for sheet in range(greatest(front, 0), least(front + deep, depth)):
                    for row in range(greatest(top, 0), least(top + tall, height)):
                        for plane in range(soup["planes"]):
                            at = ((plane * depth + sheet) * height + row) * soup["row_bits"] + first
                            cells = unaligned_long(soup["bits"] + (at >> 3)) >> (at & 7) & mask
                            rows[(plane * deep + sheet - front) * tall + row - top] = cells << first - left


@inner
def _mark(grid: Record, tiles: int, count: int) -> int:
    """Mark some tiles as the game's own and as stale. Return how many of their 24x24 squares are awake."""
    stages, changes, squares = longs_at(grid["stages"]), longs_at(grid["links"]["changes"]), 0
    own_tiles, stale_tiles = longs_at(grid["own"]), longs_at(grid["stale"])
    own, stale = grid["own_count"], grid["stale_count"]
    for turn in range(count):
        tile = words_at(tiles)[turn]
        stage, layers = stages[tile], changes[tile]
        own_tiles[own], stale_tiles[stale], stages[tile] = tile, tile, _STALE
        own, stale = own + (stage == _UNUSED), stale + (stage != _STALE)
        squares += (layers & _UPPER != 0) + (layers & _LOWER != 0)
    grid["own_count"], grid["stale_count"] = own, stale
    return squares


@inner
def take_stock(grid: Record) -> int:
    """Mark the tiles that are awake. Return how many 24x24 squares are awake."""
    return _mark(grid, queue_of(grid["links"], grid["links"]["visits"]), grid["links"]["awake"])


@inner
def _visit_bands(grid: Record, most_visits: int) -> tuple[int, int]:
    """Make some visits in 2D, and return their number and their squares. The kernel stops well short of the limits."""
    links, totals = grid["links"], _totals_at(grid["scratch"], 0)
    most_woken = least(grid["most_awake"] >> 1, (grid["most_own"] - grid["own_count"]) // (links["block_size"] + 1) - 1)
    tables, woken = (links["rows"], grid["windows"], links["neighbours"], links["changes"]), queue_of(links, 1)
    lists = queue_of(links, 0), links["awake"], most_visits, woken, most_woken
    call(links["kernel"], (*tables, *lists, links["reports"], grid["scratch"]))
    links["awake"] = totals["awake"]
    _mark(grid, woken, totals["woken"])
    wake(links, links["reports"])  # This only creates the tiles that were missing.
    return totals["visits"], totals["squares"]


@inner
def advance(grid: Record, generations: int) -> int:
    """Step by a whole number of visits. Return how many squares were visited, or TOO_MANY."""
    links, visits_left, work = grid["links"], generations // grid["links"]["margin"], 0
    while visits_left and links["awake"]:
        visits, squares = 1, take_stock(grid)
        may_need = grid["own_count"] + links["block_size"] * (links["awake"] + 1)
        if squares > grid["most_awake"] or may_need > grid["most_own"]:
            return TOO_MANY
        if grid["depth"] == 1:
            visits, squares = _visit_bands(grid, visits_left)
        else:
            visit(links)
        visits_left, work = visits_left - visits, work + squares
    return work


@inner
def count_population(grid: Record) -> int:
    links, populations, stages = grid["links"], longs_at(grid["populations"]), longs_at(grid["stages"])
    rows, size, places, stale = rows_of(links, 0, links["visits"]), links["tile_bytes"], links["places"], grid["stale"]
    population, left, right, top, bottom = grid["population"], grid["left"], grid["right"], grid["top"], grid["bottom"]
    for k in range(grid["stale_count"]):
        tile, count = longs_at(stale)[k], 0
        for word in range(size >> 3):
            count += bit_count(longs_at(rows + tile * size)[word])
        population += count - populations[tile]
        populations[tile], stages[tile], has_cells = count, _COUNTED, -count >> 63  # all ones or 0, without a branch
        x, y = longs_at(places)[3 * tile] & has_cells, longs_at(places)[3 * tile + 1] & has_cells
        left, right, top, bottom = least(left, x), greatest(right, x), least(top, y), greatest(bottom, y)
    grid["population"], grid["left"], grid["right"], grid["top"], grid["bottom"] = population, left, right, top, bottom
    grid["stale_count"] = 0
    return int(grid["population"])
