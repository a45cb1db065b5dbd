"""The compiled loop of the bytes engine.

A tile is 64 cells of a row, and a block is 64 tiles. Two buffers take turns to hold the cells, and each has `rows` rows
of `tiles` tiles. The buffer that is about to be written holds the generation before last. It is therefore already right
wherever a cell's neighbourhood is as it was two generations ago, and only the other cells are computed.

Three sets of bits say what changed when each buffer was last written, so that a generation costs only as much as its
activity:

- `due_rows` is indexed [buffer, word]. It has a bit for each row that is within reach of a changed cell.
- `changed` is indexed [buffer, row, block]. It has a bit for each tile that is within `reach % 64` columns of a changed
  cell. A row has `blocks` words, of which the first and the last stay 0. A third layer, with the index TOUCHED, has
  every bit that was ever set for a row of the box.
- `masks` is indexed [buffer, row, tile], and has a bit for each changed cell. Running sums do without it.

A run of ghosts is three words: the offsets in a buffer of its first ghost and of that ghost's source, and its length.
The runs whose sources lie in row y are those from `first_runs[y]` up to `first_runs[y + 1]`.
"""

from typing import Any

import numpy as np
from numba import from_dtype, int64, types

from lifeplus.compiler.tree_lookup import MERGED_LEVELS
from lifeplus.engines.jit.compiling import compiled_as, inlined, inner
from lifeplus.engines.jit.intrinsics import (
    bit_count,
    bytes_at,
    call,
    greatest,
    least,
    longs_at,
    mixed,
    trailing_zeros,
    words_at,
)
from lifeplus.engines.jit.records import Record, integers

BOARD = integers(
    *("cells", "due_rows", "changed", "masks", "ghost_runs", "first_runs"),  # addresses
    *("rows", "row_words", "tiles", "blocks"),
    "band",  # the most rows that are stepped together
    *("left", "top", "width", "height", "reach", "parity", "is_open_in_x", "is_open_in_y"),  # of the box
    *("kernel", "most_tiles"),  # for running sums: the address, and the most tiles in a row of one call
    *("table", "offsets", "levels", "has_corners"),  # for a decision tree or a list of transitions
    *("merged_table", "merged_terms"),  # for a tree that has a `MergedTree`; each term is an offset and a weight
    *("next_states", "states", "words", "sorts_neighbours"),  # for a list of transitions, whose `matches` is the table
    *("steps", "work", "last_work", "is_near_an_open_side"),
)
TOUCHED = 2
MATCH_CACHE_BYTES = 1 << 20
MERGED_INDEX_BYTES = 4 * 64 * MERGED_LEVELS
_CELLS_WORTH_MERGING = 16  # with fewer cells to step, computing the indices of a whole tile costs more than it saves


@inlined
def _cells(board: Record, buffer: int) -> int:
    return int(board["cells"] + buffer * board["rows"] * board["tiles"] * 64)


@inlined
def _due_rows(board: Record, buffer: int) -> Any:
    return longs_at(board["due_rows"] + 8 * buffer * board["row_words"])


@inlined
def _changed(board: Record, buffer: int, y: int) -> Any:
    return longs_at(board["changed"] + 8 * ((buffer * board["rows"] + y) * board["blocks"] + 1))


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
    low, high = greatest(first - 64 * word, 0), stop - 64 * word
    return 0 if low > 63 or high < 1 else -1 << low & (-1 if high > 63 else ~(-1 << high))


@inlined
def _set_bits(words: Any, first: int, stop: int) -> None:
    for word in range(first >> 6, stop + 63 >> 6):
        words[word] |= _within(first, stop, word)


@inlined
def _next_bit(words: Any, start: int, stop: int, is_set: bool) -> int:
    """Return the first position from `start` up to `stop` whose bit is as wanted, or `stop` if there is none."""
    for word in range(start >> 6, stop + 63 >> 6):
        found = (words[word] ^ is_set - 1) & _within(start, stop, word)
        if found:
            return int(64 * word + trailing_zeros(found))
    return stop


@inlined
def _mark_tiles(changed: Any, first: int, marks: int) -> None:
    """Set bits in a row of `changed`. The lowest bit of `marks` is for the tile `first`, and the highest is clear."""
    changed[first >> 6] |= marks << (first & 63)
    changed[(first >> 6) + 1] |= marks >> 1 >> 63 - (first & 63)


@inlined
def _three_rows(words: Any, at: int, stride: int) -> int:
    return int(words[at - stride] | words[at] | words[at + stride])


@inlined
def _look_up(board: Record, levels: int, source: int, target: int, wanted: int) -> int:
    """Step the wanted cells of a tile, and return those that changed."""
    table, offsets = words_at(board["table"]), longs_at(board["offsets"])
    later, changed = bytes_at(target), 0
    while wanted:
        x = trailing_zeros(wanted)
        wanted &= wanted - 1
        cells, at = bytes_at(source + x), 0
        for level in range(levels):
            at = table[at + np.int64(cells[offsets[level]])]
        changed |= np.int64(later[x] != at) << x
        later[x] = at
    return changed


@inlined
def _look_up_merged(board: Record, source: int, target: int, wanted: int, scratch: int) -> int:
    """Do what `_look_up` does, in three lookups for each cell.

    The indices of the whole tile are first written to the scratch, by a loop that the compiler vectorises. The masks
    change no weight. They tell the compiler that the weights are small, so that it uses quicker multiplications.
    """
    for level in range(MERGED_LEVELS):
        terms = longs_at(board["merged_terms"] + 16 * MERGED_LEVELS * level)
        indices = words_at(scratch + 4 * 64 * level)
        first, second, third = bytes_at(source + terms[0]), bytes_at(source + terms[2]), bytes_at(source + terms[4])
        first_weight, second_weight, third_weight = terms[1] & 0x7FFF, terms[3] & 0x7FFF, terms[5] & 1
        for x in range(64):
            indices[x] = first[x] * first_weight + second[x] * second_weight + third[x] * third_weight
    table, later, changed = words_at(board["merged_table"]), bytes_at(target), 0
    while wanted:
        x, at = trailing_zeros(wanted), 0
        wanted &= wanted - 1
        for level in range(MERGED_LEVELS):
            at = table[np.uint32(at + words_at(scratch)[64 * level + x])]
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


@inlined
def _step_row_by_table(board: Record, y: int, scratch: int) -> int:
    """Step the cells of a row that have a changed cell among their inputs, and return the work."""
    now, blocks, tiles, work = board["steps"] & 1, board["blocks"], board["tiles"], 0
    changed, masks, stop = _changed(board, now, y), _masks(board, now), board["left"] + board["width"]
    for block in range(blocks - 2):
        active = _three_rows(changed, block, blocks) & _within(board["left"] >> 6, stop + 63 >> 6, block)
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
            elif board["merged_table"] and bit_count(wanted) >= _CELLS_WORTH_MERGING:
                different = _look_up_merged(board, source, target, wanted, scratch)
            elif board["levels"] == 5:  # the compiler unrolls the lookups of the two common neighbourhoods
                different = _look_up(board, 5, source, target, wanted)
            elif board["levels"] == 9:
                different = _look_up(board, 9, source, target, wanted)
            else:
                different = _look_up(board, board["levels"], source, target, wanted)
            _masks(board, 1 - now)[tile] |= different
            marks = different & 1 | (different != 0) << 1 | (different < 0) << 2
            _mark_tiles(_changed(board, 1 - now, y), 64 * block + bit - 1, marks)
    return work


@inner
def _step_band_by_sums(board: Record, top: int, bottom: int, scratch: int) -> int:
    """Step the tiles of a band of rows that are within reach of a change, and return the work."""
    now, reach, work = board["steps"] & 1, board["reach"], 0
    for block in range(board["blocks"] - 2):
        west = own = east = 0
        first, stop = bottom, top
        for y in range(top - reach, bottom + reach):
            changed = _changed(board, now, y)
            if changed[block - 1] | changed[block] | changed[block + 1]:
                west, own, east = west | changed[block - 1], own | changed[block], east | changed[block + 1]
                first, stop = least(first, greatest(y - reach, top)), least(y + reach + 1, bottom)
        inside = _within(board["left"] >> 6, board["left"] + board["width"] + 63 >> 6, block)
        active = _widened(west, own, east, reach >> 6) & inside
        work += 64 * (stop - first) * bit_count(_widened(0, active, 0, 1) & inside)  # the tiles beside are summed too
        while active:
            bit = trailing_zeros(active)
            count = least(trailing_zeros(~(active >> bit) | 1 << board["most_tiles"]), 64 - bit)
            active &= ~(~(-1 << count) << bit)
            _step_rectangle(board, 64 * block + bit, count, first, stop, scratch)
    return work


@inlined
def _step_rectangle(board: Record, tile: int, count: int, top: int, bottom: int, scratch: int) -> None:
    now, stride, x = board["steps"] & 1, 64 * board["tiles"], 64 * tile
    width, parity = least(64 * count, board["left"] + board["width"] - x), board["parity"] + top - board["top"]
    source, target = _cells(board, now) + top * stride + x, _cells(board, 1 - now) + top * stride + x
    call(board["kernel"], (source, target, stride, width, bottom - top, parity, scratch + 8 * board["band"], scratch))
    for y in range(top, bottom):
        _mark_tiles(_changed(board, 1 - now, y), tile - 1, longs_at(scratch)[y - top])


@compiled_as(int64(from_dtype(BOARD), int64, int64, int64))
def step_share(board: Record, share: int, shares: int, scratch: int) -> int:
    """Write one thread's share of the next generation, and return the work. Bands of due rows are dealt out in turn."""
    due, end = _due_rows(board, board["steps"] & 1), board["top"] + board["height"]
    top, turn, work = _next_bit(due, board["top"], end, True), 0, 0
    while top < end:
        bottom = _next_bit(due, top, least(top + board["band"], end), False)
        if turn == share and board["kernel"]:
            work += _step_band_by_sums(board, top, bottom, scratch)
        elif turn == share:
            for y in range(top, bottom):
                work += _step_row_by_table(board, y, scratch)
        top, turn = _next_bit(due, bottom, end, True), turn + 1 if turn + 1 < shares else 0
    return work


@inlined
def _make_rows_due(board: Record, buffer: int, y: int) -> None:
    """Set the bits of the rows that are within reach of row y."""
    _set_bits(_due_rows(board, buffer), greatest(y - board["reach"], 0), least(y + board["reach"] + 1, board["rows"]))


@inner
def _copy_ghosts(board: Record, buffer: int, first: int, source: int, length: int) -> None:
    """Bring a run of ghosts up to date. If any ghost changes, all of them count as changed."""
    ghosts, sources = bytes_at(_cells(board, buffer) + first), bytes_at(_cells(board, buffer) + source)
    differing = np.uint8(0)
    for k in range(length):
        differing = np.uint8(differing | ghosts[k] ^ sources[k])
        ghosts[k] = sources[k]
    if differing:
        y, x, spill = first // (64 * board["tiles"]), first % (64 * board["tiles"]), board["reach"] & 63
        _make_rows_due(board, buffer, y)
        _set_bits(_changed(board, buffer, y), greatest(x - spill, 0) >> 6, x + length + spill + 63 >> 6)
        if board["table"]:
            _set_bits(_masks(board, buffer), first, first + length)


@inlined
def _note_changed_row(board: Record, buffer: int, y: int) -> None:
    """For a row of the box in which cells changed, see whether they are near an open side, and copy their ghosts."""
    changed, reach = _changed(board, buffer, y), board["reach"]
    for block in range(board["blocks"] - 2):
        _changed(board, TOUCHED, y)[block] |= changed[block]
        safe = _within(board["left"] + reach + 63 >> 6, board["left"] + board["width"] - reach >> 6, block)
        board["is_near_an_open_side"] |= board["is_open_in_x"] & (changed[block] & ~safe != 0)
    is_near_in_y = y < board["top"] + reach or y >= board["top"] + board["height"] - reach
    board["is_near_an_open_side"] |= board["is_open_in_y"] & is_near_in_y
    for index in range(longs_at(board["first_runs"])[y], longs_at(board["first_runs"])[y + 1]):
        run = longs_at(board["ghost_runs"] + 24 * index)
        x = run[1] - 64 * board["tiles"] * y
        stop = x + run[2] + 63 >> 6
        if _next_bit(changed, x >> 6, stop, True) < stop:
            _copy_ghosts(board, buffer, run[0], run[1], run[2])


@compiled_as(types.void(from_dtype(BOARD), int64))
def note_changes(board: Record, buffer: int) -> None:
    """Go through the rows that were due when a buffer was written. Note their changes, and clear the older ones."""
    due = _due_rows(board, 1 - buffer)
    for word in range(board["row_words"]):
        while due[word]:
            y = 64 * word + trailing_zeros(due[word])
            due[word] ^= 1 << (y & 63)
            older, newer = _changed(board, 1 - buffer, y), 0
            for block in range(board["blocks"] - 2):
                while board["table"] and older[block]:
                    bit = trailing_zeros(older[block])
                    _masks(board, 1 - buffer)[y * board["tiles"] + 64 * block + bit] = 0
                    older[block] ^= 1 << bit
                older[block] = 0
                newer |= _changed(board, buffer, y)[block]
            if newer:
                _make_rows_due(board, buffer, y)
            if newer and board["top"] <= y < board["top"] + board["height"]:
                _note_changed_row(board, buffer, y)


@compiled_as(types.void(from_dtype(BOARD), int64))
def finish(board: Record, work: int) -> None:
    """End a generation whose shares are all written."""
    board["steps"] += 1
    board["work"], board["last_work"] = board["work"] + work, work
    note_changes(board, board["steps"] & 1)


@compiled_as(int64(from_dtype(BOARD), int64, int64, int64))
def run(board: Record, most: int, most_work: int, scratch: int) -> int:
    """Step on one thread until `most`, `most_work` or an open side is reached, and return the generations taken."""
    taken = 0
    while taken < most and board["work"] + taken * board["rows"] < most_work and not board["is_near_an_open_side"]:
        finish(board, step_share(board, 0, 1, scratch))
        taken += 1
    return taken
