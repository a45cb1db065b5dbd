"""The tiles engine's cells: loading them, reading them back, and sharing the work of a visit among threads."""

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.errors import Message
from lifeplus.compiler import circuit_for
from lifeplus.compiler.llvm.tile_windows import WINDOWS, TileWindow
from lifeplus.engines.jit.records import new_record, set_fields
from lifeplus.engines.jit.threads import call_together
from lifeplus.engines.tiles import visits
from lifeplus.engines.tiles.lone_ships import FLEET, SHIP
from lifeplus.engines.tiles.tile_links import LINKS
from lifeplus.engines.tiles.tile_memory import TileMemory, bytes_per_tile
from lifeplus.storage import TileSet, bits
from lifeplus.world import Rule

_GATES_PER_CALL = 2_000_000_000  # gates times rows of windows, which take about a twentieth of a second
_ROWS_PER_THREAD = 200_000  # with fewer rows, waking a thread costs more than it saves
_LEAST_TILES, _FULLEST_START = 128, 0.6
_MOST_SHIPS = 1024  # each ship that is taken off the grid is compared with all the others


class TileGrid:
    """A grid with room for a fixed number of tiles.

    When the grid is full, the engine replaces it with a new one that holds only the tiles that have cells.
    """

    def __init__(self, rule: Rule, start: TileSet) -> None:
        window, count = WINDOWS[rule.dimensions], len(start.places)
        self.generations_per_visit, self._origin = window.margin, start.origin
        self._tiles_per_call = _GATES_PER_CALL // (window.rows * (circuit_for(rule).gates + 10))
        self._tiles_per_thread = _ROWS_PER_THREAD // window.rows
        reports, capacity = _initial_reports(window, start), 2 * count + _LEAST_TILES
        while not self._load(rule, start, reports, capacity):
            capacity *= 2
        most_ships = _MOST_SHIPS if (rule.dimensions, rule.planes) == (2, 1) else 0
        self._fleet, self._ships = new_record(FLEET), np.empty(most_ships, SHIP)
        set_fields(self._fleet, ships=self._ships.ctypes.data, most=most_ships)

    def _load(self, rule: Rule, start: TileSet, reports: NDArray[np.int64], capacity: int) -> bool:
        """Load the cells into new memory of that capacity, and return whether enough room is left to grow."""
        memory.require(capacity * bytes_per_tile(rule), Message("a grid of {:,} tiles", capacity))
        self.links, count = new_record(LINKS), len(start.places)
        own = self._memory = TileMemory(self.links, rule, capacity)
        own.rows[0, 1 : count + 1], own.places[1 : count + 1, : rule.dimensions] = start.rows, start.places
        is_linked = visits.link(self.links, count + 1, reports.ctypes.data)
        return is_linked and bool(self.links["used"] <= _FULLEST_START * capacity)

    @property
    def is_full(self) -> bool:
        return bool(self.links["is_full"])

    @property
    def awake(self) -> int:
        return int(self.links["awake"])

    def count_changed(self) -> int:
        """Return how many tiles the last visit changed. Unlike `awake`, this is known even when the grid is full."""
        used = self.links["used"]
        earlier, later = (buffer[:used].reshape(used, -1).view(np.uint64) for buffer in self._memory.rows)
        return int(np.count_nonzero((earlier != later).any(axis=1)))

    def visit(self, most: int, threads: int) -> int:
        """Visit the tiles that are awake at least once and at most `most` times, and return the number of visits."""
        links, own, awake = self.links, self._memory, self.awake
        if not awake:
            return most
        crowd = 2 * self._tiles_per_thread if threads > 1 else len(own.places)
        if awake < crowd:
            return visits.run(links, self._fleet, min(most, self._tiles_per_call), self._tiles_per_call, crowd)
        now = links["visits"] % 2
        tiles, target = own.queues[now, :awake], own.rows[1 - now]
        shares = self._step(tiles, own.changes, target, self.generations_per_visit, threads)
        links["visits"], links["visited"], links["awake"] = links["visits"] + 1, awake, 0
        all(visits.link(links, 0, own.reports[at].ctypes.data) for at in shares)  # `all` stops once the grid is full
        return 1

    def _step(
        self, tiles: np.ndarray, changes: np.ndarray, target: np.ndarray, generations: int, threads: int
    ) -> range:
        """Step the tiles on threads. Return the index at which each thread's tiles, and so its reports, start."""
        own = self._memory
        shared = [part.ctypes.data for part in (own.rows[self.links["visits"] % 2], target, own.neighbours, changes)]
        share = -(-len(tiles) // max(1, min(threads, len(tiles) // self._tiles_per_thread)))

        def step(at: int) -> None:
            part, scratch = tiles[at : at + share], own.new_scratch() if at else own.scratch
            own.kernel.call(
                *shared, part.ctypes.data, len(part), generations, own.reports[at:].ctypes.data, scratch.ctypes.data
            )

        shares = range(0, len(tiles), share)
        call_together(step, [[at] for at in shares])
        return shares

    def tiles(self, later: int) -> TileSet:
        """Return the cells as they will be in `later` generations.

        `later` must be less than a visit, and must be 0 if the grid is full.
        """
        own, used = self._memory, self.links["used"]
        rows = own.rows[self.links["visits"] % 2, :used]
        if later:
            rows = np.empty_like(rows)
            self._step(np.arange(used, dtype=np.uint32), np.full(used, -1), rows, later, threads=1)
        return TileSet(own.places[1:used, : len(self._origin)], rows[1:], self._origin)


def _initial_reports(window: TileWindow, tiles: TileSet) -> NDArray[np.int64]:
    """Return the reports that the kernel would write if a visit had created these tiles from empty space.

    The tiles are numbered from 1. The reports wake every tile whose window holds a cell.
    """
    rows = bits.occupied(tiles.rows.swapaxes(0, 1))
    sides = slice(window.margin), slice(None), slice(-window.margin, None)
    layers = [np.bitwise_or.reduce(rows[..., side], axis=-1) for side in sides] if tiles.dimensions == 3 else [rows]
    columns = _as_words(np.stack([own & part > 0 for own in layers for part in window.row_parts], axis=1))
    bands = [(columns & seen) << by if by > 0 else columns >> -by for seen, by in window.shifts()]
    changes = np.concatenate(bands, axis=1).view(np.int64).ravel()
    (indices,) = np.nonzero(changes)
    reports = np.append(0, np.stack([indices + 3**tiles.dimensions, changes[indices]], axis=1))
    reports[0] = reports.ctypes.data + reports.nbytes
    return reports


def _as_words(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Pack each row of flags into a word. A row's length must be a multiple of 8.

    All rows are packed in one call, because NumPy is slow with many short rows.
    """
    *shape, length = flags.shape
    octets = np.zeros((*shape, 8), np.uint8)
    octets[..., : length // 8] = np.packbits(flags, bitorder="little").reshape(*shape, length // 8)
    return octets.view(np.uint64)[..., 0]
