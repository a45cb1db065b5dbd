"""The tiles engine's memory: its size, its views, and sharing visits among threads."""

import numpy as np

from lifeplus.base import clock, memory
from lifeplus.compiler import Circuit
from lifeplus.compiler.llvm.windows import MARGIN, window_kernel
from lifeplus.engines.jit.compiling import compiling_announced
from lifeplus.engines.jit.threads import call_together
from lifeplus.engines.tiles import tile_links
from lifeplus.engines.tiles.tile_links import BYTES_PER_TILE, Links, Rows
from lifeplus.storage import TileSet
from lifeplus.storage.tile_set import SIDE

_GATES_PER_CALL = 20_000_000  # gates times tiles visited: about a twentieth of a second
_TILES_PER_THREAD = 4000  # fewer do not pay for waking one


class TileGrid:
    GENERATIONS_PER_VISIT = MARGIN

    def __init__(self, circuit: Circuit, start: TileSet) -> None:
        with clock.compiling():
            self._kernel = window_kernel(circuit)
        self._tiles_per_call = _GATES_PER_CALL // (circuit.gates + 10)
        count = len(start.places)
        self._planes, self._origin = circuit.planes, start.origin
        self._rows, self._links = self._allocated(2 * count + 64)
        self._rows[0, 1 : count + 1] = start.rows
        with clock.compiling(), compiling_announced():  # calls with nothing to do compile where Ctrl-C can stop them
            tile_links.rehash(self._links)
            tile_links.start(self._links, np.ascontiguousarray(start.places))
            tile_links.run(self._links, self._rows, self._kernel.address, 0, 0, 0)
        self.make_room()

    def _allocated(self, capacity: int) -> tuple[Rows, Links]:
        memory.require(capacity * (8 * SIDE * self._planes + BYTES_PER_TILE), f"a plane of {capacity:,} tiles")
        return np.zeros((2, capacity, self._planes, SIDE), np.uint32), tile_links.new_links(capacity)

    def _counter(self, name: str) -> int:
        return int(self._links.counters[name][0])

    @property
    def is_linked(self) -> bool:
        return not self._counter("reported")

    @property
    def awake(self) -> int:
        return self._counter("awake")

    def make_room(self) -> None:
        """Finish the last visit's bookkeeping, if it ran out of tiles."""
        while not (self.is_linked or tile_links.relink(self._links)):
            old = self._links
            rows, links = self._allocated(2 * len(old.places))
            rows[:, : len(old.places)] = self._rows
            for name in set(Links._fields) - {"buckets"}:
                part = getattr(old, name)
                getattr(links, name)[tuple(map(slice, part.shape))] = part
            tile_links.rehash(links)
            self._rows, self._links = rows, links

    def visit(self, most: int, threads: int) -> int:
        """Visit the active tiles at least once and at most `most` times. Returns how many times."""
        awake = self.awake
        if not awake:
            return most
        if threads == 1 or awake < 2 * _TILES_PER_THREAD:
            crowd = 2 * _TILES_PER_THREAD if threads > 1 else len(self._links.places)
            most = min(most, self._tiles_per_call)
            return int(tile_links.run(self._links, self._rows, self._kernel.address, most, self._tiles_per_call, crowd))
        now = self._counter("visits") % 2
        self._step(self._links.queues[now, :awake], self._rows[1 - now], MARGIN, self._links.reports, threads)
        tile_links.count_visit(self._links)
        tile_links.relink(self._links)
        return 1

    def _step(self, tiles: np.ndarray, target: np.ndarray, generations: int, reports: np.ndarray, threads: int) -> None:
        source = self._rows[self._counter("visits") % 2]
        shared = source.ctypes.data, target.ctypes.data, self._links.neighbours.ctypes.data
        share = -(-len(tiles) // max(1, min(threads, len(tiles) // _TILES_PER_THREAD)))
        calls = [
            (*shared, tiles[at:].ctypes.data, min(share, len(tiles) - at), generations, reports[at:].ctypes.data)
            for at in range(0, len(tiles), share)
        ]
        call_together(self._kernel.call, calls)

    def tiles(self, later: int) -> TileSet:
        """The cells as they will be in `later` generations, less than a visit. That needs the last visit's links."""
        used = self._counter("used")
        rows = self._rows[self._counter("visits") % 2, :used]
        if later:
            rows = np.zeros((used, self._planes, SIDE), np.uint32)
            self._step(np.arange(used, dtype=np.uint32), rows, later, np.empty(used, np.uint32), threads=1)
        return TileSet(self._links.places[:used], rows, self._origin)
