"""Cells as tiles of bits, in 2D or 3D. The cost is proportional to the number of tiles that the cells occupy."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box, Point, added, subtracted
from lifeplus.storage import bits, block_grids, density, fingerprint
from lifeplus.storage.bit_planes import counts_by_window
from lifeplus.storage.cell_list import CellList
from lifeplus.storage.cells import Cells, Counts, Listing, Points, Words
from lifeplus.storage.points import box_around, distinct, inside

WIDTH = 24  # three whole bytes, so that tiles and bit planes convert by reshaping
SHAPES: dict[int, Point] = {2: (WIDTH, 48), 3: (WIDTH, 12, 24)}
_TILES_AT_ONCE = 1 << 12


class TileSet(Cells):
    """`rows[tile, plane, y]` or `rows[tile, plane, z, y]` holds cell x in bit x.

    A tile's first cell is at `origin + shape * places[tile]`. Tiles are in no order and may be empty. Their places are
    distinct.
    """

    def __init__(self, places: Points, rows: NDArray[np.uint32], origin: Point | None = None) -> None:
        self.dimensions, self.planes = places.shape[1], rows.shape[1]
        self.places, self.rows, self.origin = places, rows, origin or (0,) * self.dimensions
        self.shape = SHAPES[self.dimensions]

    @classmethod
    def of(cls, cells: Cells, planes: int) -> "TileSet":
        """Return the same cells as tiles, none of which is empty."""
        if isinstance(cells, TileSet) and cells.planes == planes:
            return cells._occupied
        is_compact = cells.bounds is not None and bits.is_compact(cells.bounds.within_limits(), 4 * cells.population)
        return cls(*block_grids.cut(cells, SHAPES[cells.dimensions], planes, np.uint32, is_compact))

    def merged(self, other: Cells, merge: Callable[[bits.Packed, bits.Packed], bits.Packed]) -> "TileSet":
        """Combine these cells with `other`. `merge` takes the bit planes of both, and must keep empty space empty."""
        planes = max(self.planes, other.planes)
        parts = [cells.shifted(tuple(-start for start in self.origin)) for cells in (self, other)]
        off_grid = isinstance(parts[1], TileSet) and any(parts[1].origin)
        sides = TileSet.of(parts[0], planes), TileSet.of(CellList(*parts[1].listed()) if off_grid else parts[1], planes)
        places = np.concatenate([side.places for side in sides])
        first, tile = distinct(places)
        rows = np.zeros((2, len(first), *sides[0].rows.shape[1:]), np.uint32)
        rows[0, tile[: len(sides[0].places)]], rows[1, tile[len(sides[0].places) :]] = (side.rows for side in sides)
        result = merge(*rows.swapaxes(1, 2)).swapaxes(0, 1)
        return TileSet(places[first], np.ascontiguousarray(result, np.uint32), self.origin)

    @cached_property
    def _occupied(self) -> "TileSet":
        keep = np.flatnonzero(self.rows.view(np.uint64).any(axis=tuple(range(1, self.rows.ndim))))
        return TileSet(self.places[keep], self.rows[keep], self.origin)

    @cached_property
    def population(self) -> int:
        return bits.count(bits.occupied(self.rows.view(np.uint64).swapaxes(0, 1)))

    @cached_property
    def bounds(self) -> Box | None:
        tiles, axes = self._occupied, range(self.dimensions)
        grid = box_around(tiles.places)
        if grid is None:
            return None
        low, high = (tuple(tiles._extreme(axis, end, grid[end][axis]) for axis in axes) for end in (0, 1))
        return Box(low, high)

    def _extreme(self, axis: int, end: int, place: int) -> int:
        """Return the least (`end` 0) or greatest (1) coordinate of the cells in the tiles at `place` on an axis."""
        there, rows = np.flatnonzero(self.places[:, axis] == place), np.zeros_like(self.rows[0, 0])
        for start in range(0, len(there), _TILES_AT_ONCE):
            rows |= np.bitwise_or.reduce(self.rows[there[start : start + _TILES_AT_ONCE]], axis=(0, 1))
        return self.origin[axis] + self.shape[axis] * place + bits.extent(rows, axis)[end]

    @property
    def nbytes(self) -> int:
        return self.places.nbytes + self.rows.nbytes

    def state_counts(self) -> dict[int, int]:
        return bits.count_states(self.rows.swapaxes(0, 1))

    def fingerprint(self) -> int:
        tiles = self._occupied
        corners, each = tiles.places * self.shape, fingerprint.of_blocks(tiles.rows[..., np.newaxis])
        return fingerprint.moved(fingerprint.of_pieces(each, corners, box_around(corners)), self.origin)

    def batches(self) -> Iterator[Listing]:
        return block_grids.batches(self.places, np.arange(len(self.places)), self.rows, self.shape, self.origin)

    def paint(self, words: Words, box: Box) -> None:
        wanted = block_grids.places_covering(Box(*(subtracted(corner, self.origin) for corner in box)), self.shape)
        keep = np.flatnonzero(inside(self.places, wanted))
        block_grids.paint(self.places[keep], self.rows[keep], self.shape, self.origin, words, box)

    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        if level < 3:
            return counts_by_window(self, grid, level, state)
        if any(start % 8 for start in self.origin):
            return CellList(*self.listed()).block_counts(grid, level, state)
        tiles, across_and_down = self._occupied, np.floor_divide(self.shape, 8)
        squares = density.of_plane(bits.in_state(tiles.rows.swapaxes(0, 1), state).reshape(-1, 1), 3)
        row, across = np.nonzero(squares)
        tile, down = np.divmod(row, across_and_down[1])
        places = across_and_down * tiles.places[tile] + np.stack([across, down], axis=1)
        return density.block_totals(places + np.floor_divide(self.origin, 8), squares[row, across], grid, level - 3)

    def shifted(self, offset: Point) -> "TileSet":
        return TileSet(self.places, self.rows, added(self.origin, offset))

    def detached(self) -> "TileSet":
        return self._occupied
