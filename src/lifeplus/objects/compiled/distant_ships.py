"""Ships far from everything else are taken off a 2D grid, and moved by addition.

This changes no game. Before each stride, a ship is put back if light from any cell on the grid could reach it during
that stride; and no two that are off the grid can ever meet. Their periods divide the stride, so each keeps its phase.
"""

import numpy as np

from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import (
    bit_count,
    greatest,
    leading_zeros,
    least,
    longs_at,
    records_of,
    trailing_zeros,
    word_at,
)
from lifeplus.engines.jit.records import Record, integers, point_at
from lifeplus.engines.tiles.tile_links import queue_of
from lifeplus.objects.compiled.cells import ORIGIN, STATE, TOO_MANY, along, digest
from lifeplus.objects.compiled.grid_cells import NOW, holds_more, list_rows, toggle
from lifeplus.objects.compiled.object_cache import (
    NO_OBJECT,
    ever_within_reach,
    group_at,
    group_population,
    list_group,
    looked_up,
    path_at,
    watch,
)
from lifeplus.objects.limits import REACH

_MOST_SHIPS, _LARGEST_SHIP = 256, 32
# Taller changes, or more cells in a tile and the two beside it, are so seldom a lone ship that looking does not pay.
_TALLEST_SHIP, _MOST_NEARBY = 12, 14
_NEAR = 16  # A group that has other cells so near is not even looked up.
_GAP = REACH + 1  # 1 is for rounding
_SHIP = integers("group", "place")
SHIP_WORDS = _SHIP.itemsize // 8
_ship_at = records_of(_SHIP)

DISTANT_SHIPS = integers("ships", "count", "stride", "spare")


class ShipMemory:
    def __init__(self, distant: Record, stride: int) -> None:
        self.ships, self.spare = np.zeros(_MOST_SHIPS, _SHIP), np.zeros(_LARGEST_SHIP, np.int64)
        point_at(distant, self)
        distant["stride"] = stride


@inner
def move_on(distant: Record, cache: Record) -> None:
    """Move the ships on by a stride."""
    for k in range(distant["count"]):
        ship = _ship_at(distant["ships"], k)
        group = group_at(cache["groups"], ship["group"])
        ship["place"] += distant["stride"] // group["period"] * group["move"]


@inner
def ship_population(distant: Record, cache: Record, generation: int) -> int:
    """Return the ships' population, so many generations into the stride."""
    population = 0
    for k in range(distant["count"]):
        population += group_population(cache, _ship_at(distant["ships"], k)["group"], generation)
    return population


@inner
def list_ships(distant: Record, cache: Record, generation: int, cells: int, count: int) -> int:
    """Append the ships' cells, so many generations into the stride, to a list. Return its new length, or TOO_MANY."""
    for k in range(distant["count"]):
        ship = _ship_at(distant["ships"], k)
        if not 0 <= count <= cache["stepper"]["most_cells"] - group_population(cache, ship["group"], generation):
            return TOO_MANY
        count += list_group(cache, ship["group"], ship["place"], generation, cells + 8 * count)
    return count


@inner
def put_back(distant: Record, grid: Record, cache: Record) -> None:
    """Put the ships that are no longer alone back on the grid. This follows `count_population`."""
    for k in range(distant["count"] - 1, -1, -1):
        ship, last = _ship_at(distant["ships"], k), _ship_at(distant["ships"], distant["count"] - 1)
        if not _is_alone(distant, grid, cache, ship["group"], ship["place"], 0):
            toggle(grid, distant["spare"], list_group(cache, ship["group"], ship["place"], 0, distant["spare"]))
            ship["group"], ship["place"] = last["group"], last["place"]
            distant["count"] -= 1


@inner
def take_off(distant: Record, grid: Record, cache: Record) -> None:
    """Take ships that are alone off the grid. This follows `count_population`."""
    links, populations = grid["links"], longs_at(grid["populations"])
    for turn in range(links["awake"]):
        tile = word_at(queue_of(links, links["visits"]), turn)
        changes = longs_at(links["changes"])[tile]
        first, stop = trailing_zeros(changes) - links["margin"], 64 - leading_zeros(changes) - links["margin"]
        west, east = word_at(links["neighbours"], 9 * tile + 3), word_at(links["neighbours"], 9 * tile + 5)
        is_sparse = (populations[tile] > 0) & (
            populations[west] + populations[tile] + populations[east] <= _MOST_NEARBY
        )
        if is_sparse & (stop - first <= _TALLEST_SHIP):
            rows = greatest(first - 1, 0), least(stop + 1, grid["height"])
            count = list_rows(grid, tile, NOW, rows[0], rows[1], distant["spare"], _LARGEST_SHIP)
            if 0 < count <= _LARGEST_SHIP and distant["count"] < _MOST_SHIPS:
                _take_off_if_free(distant, grid, cache, count)


@inner
def _take_off_if_free(distant: Record, grid: Record, cache: Record, count: int) -> None:
    """Take the cells in `spare` off the grid, if they are a ship that nothing else can reach."""
    cells, stride, population = distant["spare"], distant["stride"], 0
    for k in range(count):
        population += bit_count(longs_at(cells)[k] & STATE)
    place = longs_at(cells)[0] & ~STATE
    x, y = along(place, 0), along(place, 1)
    if holds_more(grid, x - _NEAR, y - _NEAR, x + _NEAR, y + _NEAR, population):
        return
    number = looked_up(cache, digest(cells, count, ORIGIN - place))
    group = group_at(cache["groups"], number)
    if (number != NO_OBJECT) & (group["period"] == 0) & (group["tried"] < stride):
        watch(cache, number, cells, count, stride)
    if not (group["period"] and group["move"]) or stride % group["period"]:
        return
    is_free = _is_alone(distant, grid, cache, number, place, population)
    for k in range(distant["count"]):
        other = _ship_at(distant["ships"], k)
        is_free &= not ever_within_reach(cache, number, place, other["group"], other["place"])
    if is_free:
        ship = _ship_at(distant["ships"], distant["count"])
        ship["group"], ship["place"] = number, place
        distant["count"] += 1
        toggle(grid, cells, count)


@inner
def _is_alone(distant: Record, grid: Record, cache: Record, number: int, place: int, own_population: int) -> bool:
    """Whether every other cell is more than a stride plus two cells from where the ship will be after a stride.

    No ship is faster than light, so light that could reach the ship sooner could reach it then too.
    """
    across, down = path_at(cache["paths"], 3 * number), path_at(cache["paths"], 3 * number + 1)
    stride = distant["stride"]
    x, y = along(place, 0) + across["velocity"] * stride, along(place, 1) + down["velocity"] * stride
    left, right = np.int64(x + across["low"]) - stride - _GAP, np.int64(x + across["high"]) + stride + _GAP
    top, bottom = np.int64(y + down["low"]) - stride - _GAP, np.int64(y + down["high"]) + stride + _GAP
    return not holds_more(grid, left, top, right, bottom, own_population)
