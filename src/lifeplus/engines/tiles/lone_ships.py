"""Taking lone ships off a 2D grid of one plane, so that they move by arithmetic and wake no tiles.

The two buffers hold generations that are one visit apart. If a tile has the same cells in both, but shifted, and no
other cell is near, then those cells are a ship. It is taken off unless it is going to meet a ship that is off already.
Before each stride of visits, a ship is put back if light from a cell on the grid could reach it during that stride.

Ships are off the grid only within one call of `visits.run`, and `now` counts the visits of that call. Up to half of
the free tiles are reserved for putting ships back.
"""

from lifeplus.compiler.llvm.tile_windows import WINDOWS
from lifeplus.engines.jit.compiling import inner
from lifeplus.engines.jit.intrinsics import greatest, least, longs_at, records_of, trailing_zeros, word_at, words_at
from lifeplus.engines.jit.records import Record, integers
from lifeplus.engines.tiles.tile_links import enqueue, queue_of, rows_of, slot_of, tile_at

STRIDE = 4  # visits
_WIDTH, _HEIGHT = WINDOWS[2].shape
_MARGIN = WINDOWS[2].margin
_SIDE = 8  # a ship must fit in a square of this side
_LIGHT = _MARGIN * (STRIDE + 1)  # cells that are this far from a ship's track may affect it within a stride
_MEETING = 2 * (_SIDE + 2 * _MARGIN) ** 2  # ships cannot interact while the square of their distance is at least this
_TILES_PER_SHIP = 4  # the most tiles whose windows a ship overlaps

SHIP = integers(
    "cells",  # a byte for each row of its square
    *("x", "y"),  # the corner of its square when `now` is 0
    *("dx", "dy"),  # how far it moves in a visit
)
FLEET = integers("ships", "count", "most")
_ship_at = records_of(SHIP)


@inner
def take_off(fleet: Record, links: Record, now: int, end: int) -> None:
    """Take off the ships that are alone, and meet no other before visit `end`. This must directly follow a visit."""
    for turn in range(links["awake"]):
        free_tiles = links["capacity"] - links["used"]
        if fleet["count"] == fleet["most"] or 2 * (links["reserved"] + _TILES_PER_SHIP) > free_tiles:
            return
        tile = word_at(queue_of(links, links["visits"]), turn)
        changes = longs_at(links["changes"])[tile]
        if changes >> trailing_zeros(changes) >> _SIDE:  # this quickly rejects most tiles
            continue
        cells, x, y = _square_in(links, tile, links["visits"])
        if not cells:
            continue
        earlier, earlier_x, earlier_y = _square_in(links, tile, links["visits"] + 1)
        dx, dy = x - earlier_x, y - earlier_y
        if cells != earlier or not dx | dy:
            continue
        ship = _ship_at(fleet["ships"], fleet["count"])
        ship["cells"], ship["x"], ship["y"], ship["dx"], ship["dy"] = cells, x - now * dx, y - now * dy, dx, dy
        is_free = _is_alone(links, ship, now, links["visits"], tile)
        if is_free and _is_alone(links, ship, now, links["visits"] + 1, tile) and _meets_none(fleet, ship, now, end):
            _toggle(links, ship, now)
            fleet["count"] += 1
            links["reserved"] += _TILES_PER_SHIP


@inner
def put_back(fleet: Record, links: Record, now: int, everything: bool) -> None:
    """Put back the ships that are no longer alone, or else all the ships."""
    for k in range(fleet["count"] - 1, -1, -1):
        ship = _ship_at(fleet["ships"], k)
        if everything or not _is_alone(links, ship, now, links["visits"], 0):
            fleet["count"] -= 1
            links["reserved"] -= _TILES_PER_SHIP
            _toggle(links, ship, now)
            last = _ship_at(fleet["ships"], fleet["count"])
            ship["cells"], ship["x"], ship["y"] = last["cells"], last["x"], last["y"]
            ship["dx"], ship["dy"] = last["dx"], last["dy"]


@inner
def _square_in(links: Record, tile: int, visits: int) -> tuple[int, int, int]:
    """Return a tile's cells as a ship's square, and the square's corner. The square is 0 if they do not fit."""
    rows, columns, occupied, cells = rows_of(links, tile, visits), 0, 0, 0
    for y in range(_HEIGHT):
        columns |= word_at(rows, y)
        occupied |= (word_at(rows, y) != 0) << y
    if not columns:
        return 0, 0, 0
    left, top, place = trailing_zeros(columns), trailing_zeros(occupied), longs_at(links["places"] + 24 * tile)
    if not (columns >> left | occupied >> top) >> _SIDE:
        for y in range(top, least(top + _SIDE, _HEIGHT)):
            cells |= word_at(rows, y) >> left << _SIDE * (y - top)
    return cells, place[0] * _WIDTH + left, place[1] * _HEIGHT + top


@inner
def _is_alone(links: Record, ship: Record, now: int, visits: int, own_tile: int) -> bool:
    """Return whether no cell outside `own_tile` is near the ship's track in the next stride."""
    x, y = ship["x"] + now * ship["dx"], ship["y"] + now * ship["dy"]
    last_x, last_y = x + (STRIDE - 1) * ship["dx"], y + (STRIDE - 1) * ship["dy"]
    left, right = least(x, last_x) - _LIGHT, greatest(x, last_x) + _SIDE - 1 + _LIGHT
    top, bottom = least(y, last_y) - _LIGHT, greatest(y, last_y) + _SIDE - 1 + _LIGHT
    for down in range(top // _HEIGHT, bottom // _HEIGHT + 1):
        for across in range(left // _WIDTH, right // _WIDTH + 1):
            tile, columns = word_at(links["slots"], slot_of(links, across, down, 0)), 0
            if tile and tile != own_tile:
                for row in range(greatest(top - down * _HEIGHT, 0), least(bottom - down * _HEIGHT + 1, _HEIGHT)):
                    columns |= word_at(rows_of(links, tile, visits), row)
                if columns & (2 << least(right - across * _WIDTH, _WIDTH)) - (1 << greatest(left - across * _WIDTH, 0)):
                    return False
    return True


@inner
def _meets_none(fleet: Record, ship: Record, now: int, end: int) -> bool:
    """Return whether a ship keeps clear of the whole fleet, even when they come closest between `now` and `end`."""
    for k in range(fleet["count"]):
        other = _ship_at(fleet["ships"], k)
        x, y = float(other["x"] - ship["x"]), float(other["y"] - ship["y"])
        dx, dy = other["dx"] - ship["dx"], other["dy"] - ship["dy"]
        closest = least(greatest(-(x * dx + y * dy) / greatest(dx * dx + dy * dy, 1), now), end)
        x, y = x + closest * dx, y + closest * dy
        if x * x + y * y < _MEETING:
            return False
    return True


@inner
def _toggle(links: Record, ship: Record, now: int) -> None:
    """Add a ship's cells to the grid or remove them, and wake the tiles whose windows hold them."""
    left, top = ship["x"] + now * ship["dx"], ship["y"] + now * ship["dy"]
    queue, cells = words_at(queue_of(links, links["visits"])), ship["cells"]
    while cells:
        x, y = left + trailing_zeros(cells) % _SIDE, top + trailing_zeros(cells) // _SIDE
        for down in range((y - _MARGIN) // _HEIGHT, (y + _MARGIN) // _HEIGHT + 1):
            for across in range((x - _MARGIN) // _WIDTH, (x + _MARGIN) // _WIDTH + 1):
                tile, layer = tile_at(links, across, down, 0), y - down * _HEIGHT + _MARGIN
                links["awake"] = enqueue(longs_at(links["changes"]), queue, links["awake"], tile, 1 << layer)
        tile = tile_at(links, x // _WIDTH, y // _HEIGHT, 0)
        words_at(rows_of(links, tile, links["visits"]))[y % _HEIGHT] ^= 1 << x % _WIDTH
        cells ^= 1 << trailing_zeros(cells)
