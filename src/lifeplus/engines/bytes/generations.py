"""The compiled loop of the bytes engine.

A tile is 64 cells of a row, and a block is 64 tiles. Two buffers take turns to hold the cells, and each has `rows` rows
of `tiles` tiles. The buffer that is about to be written holds the generation before last. It is therefore already right
wherever a cell's neighbourhood is as it was two generations ago, and only the other cells are computed.

`changed` is indexed [buffer, row, block]. It has a bit for each tile that changed when that buffer was last written. A
row has `blocks` words, of which the first and the last stay 0. A third layer, with the index TOUCHED, marks every tile
that has ever changed. `masks` is indexed [buffer, row, tile] and has a bit for each cell that changed. It is used only
under a decision tree or a list of transitions.
"""

from typing import Any

import numpy as np
from numba import from_dtype, int64, types

from lifeplus.engines.jit.compiling import compiled_as, inlined, inner
from lifeplus.engines.jit.intrinsics import bit_count, bytes_at, call, longs_at, mixed, trailing_zeros, words_at
from lifeplus.engines.jit.records import Record, integers

BOARD = integers(
    *("cells", "changed", "masks", "ghosts"),  # addresses
    *("rows", "tiles", "blocks", "ghost_runs"),
    *("left", "top", "width", "height", "reach", "parity", "is_open_in_x", "is_open_in_y"),  # of the box
    *("kernel", "band", "most_tiles"),  # for running sums: the address, and the most rows and tiles for a call
    *("table", "offsets", "levels", "has_corners"),  # for a decision tree or a list of transitions
    *("next_states", "states", "words", "sorts_neighbours"),  # for a list of transitions, whose `matches` is the table
    *("steps", "work", "last_work", "is_near_an_open_side"),
)
TOUCHED = 2
MATCH_CACHE_BYTES = 1 << 20


@inlined
def _cells(board: Record, buffer: int) -> int:
    return int(board["cells"] + buffer * board["rows"] * board["tiles"] * 64)


@inlined
def _changed(board: Record, buffer: int) -> Any:
    return longs_at(board["changed"] + 8 * (buffer * board["rows"] * board["blocks"] + 1))


@inlined
def _masks(board: Record, buffer: int) -> Any:
    return longs_at(board["masks"] + 8 * buffer * board["rows"] * board["tiles"])


@inlined
def _widened(west: int, own: int, east: int, distance: int) -> int:
    """Return the bits of `own` that lie within `distance` (under 64) of a set bit in it or in the words beside it."""
    near = own
    for k in range(1, distance + 1):
        near |= own << k | east << 64 - k | own >> k & ~(-1 << 64 - k) | west >> 64 - k & ~(-1 << k)
    return near


@inlined
def _within(first: int, stop: int, word: int) -> int:
    """Return one word of a row in which only the bits from `first` up to `stop` are set."""
    low, high = max(first - 64 * word, 0), stop - 64 * word
    return 0 if low > 63 or high < 1 else -1 << low & (-1 if high > 63 else ~(-1 << high))


@inlined
def _three_rows(words: Any, at: int, stride: int) -> int:
    return int(words[at - stride] | words[at] | words[at + stride])


@inlined
def _look_up(board: Record, source: int, target: int, wanted: int) -> int:
    """Step the wanted cells of a tile, and return those that changed."""
    table, offsets, levels = words_at(board["table"]), longs_at(board["offsets"]), board["levels"]
    later, changed = bytes_at(target), 0
    while wanted:
        x = trailing_zeros(wanted)
        wanted ^= 1 << x
        cells, at = bytes_at(source + x), 0
        for level in range(3):  # every tree has at least three levels, and the compiler unrolls this loop
            at = table[at + np.int64(cells[offsets[level]])]
        for level in range(3, levels):
            at = table[at + np.int64(cells[offsets[level]])]
        changed |= np.int64(later[x] != at) << x
        later[x] = at
    return changed


@inlined
def _sorted(around: int, neighbours: int) -> int:
    """Sort the states in the lowest bytes of a word, so that they rise from the lowest byte."""
    rising = 0
    for count in range(neighbours):
        state, shift = around >> 8 * count & 255, 0
        while shift < 8 * count and rising >> shift & 255 <= state:
            shift += 8
        lower = rising & ~(-1 << shift)
        rising = lower | state << shift | (rising ^ lower) << 8
    return rising


@inner
def _first_match(board: Record, own: int, around: int) -> int:
    """Return a cell's next state under a list of transitions. `around` has a byte for each neighbour."""
    matches, states, words = longs_at(board["table"]), board["states"], board["words"]
    if board["sorts_neighbours"]:
        around = _sorted(around, board["levels"] - 1)
    word, matched = -1, 0
    while not matched:
        word += 1
        matched, place = matches[own * words + word], 1
        while matched and place < board["levels"]:
            matched &= matches[(place * states + (around >> 8 * (place - 1) & 255)) * words + word]
            place += 1
    return int(np.int64(bytes_at(board["next_states"])[64 * word + trailing_zeros(matched)]))


@inner
def _match(board: Record, source: int, target: int, wanted: int, scratch: int) -> int:
    """Do what `_look_up` does, under a list of transitions.

    The scratch is a cache of answers. An entry is two words: the neighbours, and `(own state + 1) << 8 | next state`.
    """
    offsets, later, changed = longs_at(board["offsets"]), bytes_at(target), 0
    while wanted:
        x = trailing_zeros(wanted)
        wanted ^= 1 << x
        cells, around = bytes_at(source + x), 0
        own = int(np.int64(cells[0]))
        for count in range(board["levels"] - 1):
            around |= int(np.int64(cells[offsets[count + 1]])) << 8 * count
        entry = longs_at(scratch + (mixed(mixed(around) ^ own) & MATCH_CACHE_BYTES - 16))
        if entry[0] != around or entry[1] >> 8 != own + 1:
            entry[0], entry[1] = around, own + 1 << 8 | _first_match(board, own, around)
        changed |= np.int64(later[x] != entry[1] & 255) << x
        later[x] = entry[1] & 255
    return changed


@inner
def _step_row_by_table(board: Record, y: int, scratch: int) -> int:
    """Step the cells of a row that have a changed cell among their inputs, and return the work."""
    now, blocks, tiles, work = board["steps"] & 1, board["blocks"], board["tiles"], 0
    changed, masks, stop = _changed(board, now), _masks(board, now), board["left"] + board["width"]
    for block in range(blocks - 2):
        at = y * blocks + block
        west, east = _three_rows(changed, at - 1, blocks), _three_rows(changed, at + 1, blocks)
        active = _widened(west, _three_rows(changed, at, blocks), east, 1)
        active &= _within(board["left"] >> 6, stop + 63 >> 6, block)
        while active:
            bit = trailing_zeros(active)
            active ^= 1 << bit
            tile = y * tiles + 64 * block + bit
            column = _three_rows(masks, tile, tiles)
            if board["has_corners"]:
                wanted = _widened(_three_rows(masks, tile - 1, tiles), column, _three_rows(masks, tile + 1, tiles), 1)
            else:
                wanted = column | _widened(masks[tile - 1], masks[tile], masks[tile + 1], 1)
            wanted &= _within(0, stop, 64 * block + bit)
            work += bit_count(wanted) + 2
            source, target = _cells(board, now) + 64 * tile, _cells(board, 1 - now) + 64 * tile
            if board["next_states"]:
                different = _match(board, source, target, wanted, scratch)
                work += bit_count(wanted) * board["words"]  # at worst
            else:
                different = _look_up(board, source, target, wanted)
            _masks(board, 1 - now)[tile] |= different
            _changed(board, 1 - now)[at] |= np.int64(different != 0) << bit
    return work


@inner
def _step_band_by_sums(board: Record, top: int, bottom: int, scratch: int) -> int:
    """Step the tiles of a band of rows that are within reach of a change, and return the work."""
    now, blocks, reach, work = board["steps"] & 1, board["blocks"], board["reach"], 0
    changed = _changed(board, now)
    for block in range(blocks - 2):
        west = own = east = 0
        first, stop = bottom, top
        for y in range(top - reach, bottom + reach):
            at = y * blocks + block
            if changed[at - 1] | changed[at] | changed[at + 1]:
                west, own, east = west | changed[at - 1], own | changed[at], east | changed[at + 1]
                first, stop = min(first, max(y - reach, top)), min(y + reach + 1, bottom)
        active = _widened(west, own, east, reach + 63 >> 6)
        active &= _within(board["left"] >> 6, board["left"] + board["width"] + 63 >> 6, block)
        while active:
            bit = trailing_zeros(active)
            count = min(trailing_zeros(~(active >> bit) | 1 << board["most_tiles"]), 64 - bit)
            active &= ~(~(-1 << count) << bit)
            work += _step_rectangle(board, 64 * block + bit, count, first, stop, scratch)
    return work


@inlined
def _step_rectangle(board: Record, tile: int, count: int, top: int, bottom: int, scratch: int) -> int:
    now, stride, x = board["steps"] & 1, 64 * board["tiles"], 64 * tile
    width, parity = min(64 * count, board["left"] + board["width"] - x), board["parity"] + top - board["top"]
    source, target = _cells(board, now) + top * stride + x, _cells(board, 1 - now) + top * stride + x
    call(board["kernel"], (source, target, stride, width, bottom - top, parity, scratch + 8 * board["band"], scratch))
    for y in range(top, bottom):
        _changed(board, 1 - now)[y * board["blocks"] + (tile >> 6)] |= longs_at(scratch)[y - top] << (tile & 63)
    return int(width * (bottom - top))


@compiled_as(int64(from_dtype(BOARD), int64, int64, int64))
def step_share(board: Record, share: int, shares: int, scratch: int) -> int:
    """Write one thread's share of the next generation, and return the work. The bands of rows are dealt out in turn."""
    band, bottom, work = board["band"] if board["kernel"] else 32, board["top"] + board["height"], 0
    for top in range(board["top"] + share * band, bottom, shares * band):
        if board["kernel"]:
            work += _step_band_by_sums(board, top, min(top + band, bottom), scratch)
        else:
            for y in range(top, min(top + band, bottom)):
                work += _step_row_by_table(board, y, scratch)
    return work


@compiled_as(types.void(from_dtype(BOARD), int64))
def copy_ghosts(board: Record, buffer: int) -> None:
    """Bring a buffer's ghosts up to date. If any cell of a run changes, all the run's tiles count as changed."""
    runs, cells = longs_at(board["ghosts"]), _cells(board, buffer)
    for run in range(board["ghost_runs"]):
        first, length = runs[3 * run], runs[3 * run + 2]
        ghosts, sources, differing = bytes_at(cells + first), bytes_at(cells + runs[3 * run + 1]), np.uint8(0)
        for k in range(length):
            differing = np.uint8(differing | ghosts[k] ^ sources[k])
            ghosts[k] = sources[k]
        if differing:
            y = (first >> 6) // board["tiles"]
            for tile in range(first >> 6, first + length + 63 >> 6):
                place = tile - y * board["tiles"]
                _changed(board, buffer)[y * board["blocks"] + (place >> 6)] |= 1 << (place & 63)
                if board["table"]:
                    _masks(board, buffer)[tile] |= _within(first, first + length, tile)


@compiled_as(types.void(from_dtype(BOARD), int64))
def finish(board: Record, work: int) -> None:
    """End a generation whose shares are all written: clear the older changes, and look for cells near an open side."""
    old, blocks, reach = board["steps"] & 1, board["blocks"], board["reach"]
    board["steps"] += 1
    board["work"], board["last_work"] = board["work"] + work, work
    copy_ghosts(board, 1 - old)
    before, changed, touched = _changed(board, old), _changed(board, 1 - old), _changed(board, TOUCHED)
    for block in range(blocks - 2):
        columns, first, last = 0, board["rows"], 0
        for y in range(board["rows"]):
            at = y * blocks + block
            while board["table"] and before[at]:
                bit = trailing_zeros(before[at])
                _masks(board, old)[y * board["tiles"] + 64 * block + bit] = 0
                before[at] ^= 1 << bit
            before[at] = 0
            if changed[at]:
                touched[at] |= changed[at]
                columns, first, last = columns | changed[at], min(first, y), y
        safe = _within(board["left"] + reach + 63 >> 6, board["left"] + board["width"] - reach >> 6, block)
        is_near_in_y = first < board["top"] + reach or last >= board["top"] + board["height"] - reach
        if columns and ((board["is_open_in_x"] and columns & ~safe) or (board["is_open_in_y"] and is_near_in_y)):
            board["is_near_an_open_side"] = 1


@compiled_as(int64(from_dtype(BOARD), int64, int64, int64))
def run(board: Record, most: int, most_work: int, scratch: int) -> int:
    """Step on one thread until `most`, `most_work` or an open side is reached, and return the generations taken."""
    taken = 0
    while taken < most and board["work"] + taken * board["rows"] < most_work and not board["is_near_an_open_side"]:
        finish(board, step_share(board, 0, 1, scratch))
        taken += 1
    return taken
