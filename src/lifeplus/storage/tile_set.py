"""Flat cells as square tiles of bits: the cost follows the occupied area."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box, Point
from lifeplus.storage import bits, density, fingerprint, strips
from lifeplus.storage.bit_planes import BitPlanes, counts_by_window
from lifeplus.storage.cell_list import CellList
from lifeplus.storage.cells import Cells, Counts, Listing, Points, Words
from lifeplus.storage.points import box_around, distinct, inside

SIDE = 24  # three whole bytes, so that tiles and bit planes convert by reshaping
_OCTETS = SIDE // 8


class TileSet(Cells):
    """`rows[tile, plane, y]` holds cell x in bit x. A tile's top left cell is at `origin + SIDE * places[tile]`.

    Tiles are in no order and may be empty. The places of those that are not empty are distinct.
    """

    dimensions = 2

    def __init__(self, places: Points, rows: NDArray[np.uint32], origin: Point = (0, 0)) -> None:
        self.places, self.rows, self.origin = places, rows, origin
        self.planes = rows.shape[1]

    @classmethod
    def of(cls, cells: Cells, planes: int) -> "TileSet":
        """The same cells in non-empty tiles."""
        if isinstance(cells, TileSet) and cells.planes == planes:
            return cells._occupied
        if cells.bounds and bits.is_compact(cells.bounds.within_limits(), 4 * cells.population):
            return cls._from_bits(cells, planes, _places_covering(cells.bounds))
        points, states = cells.listed()
        places, (x, y) = points // SIDE, (points % SIDE).T
        first, tile = distinct(places)
        rows = np.zeros((len(first), planes, SIDE), np.uint32)
        for plane in range(planes):
            np.bitwise_or.at(rows[:, plane], (tile, y), (states >> plane & 1).astype(np.uint32) << x.astype(np.uint32))
        return cls(places[first], rows)

    @classmethod
    def _from_bits(cls, cells: Cells, planes: int, grid: Box) -> "TileSet":
        octets = _as_grid(BitPlanes.window(cells, _cells_of(grid), planes).words, grid)
        rows = np.zeros((*octets.shape[:-1], 4), np.uint8)
        for octet in range(_OCTETS):
            rows[..., octet] = octets[..., octet]
        tiles = rows.view(np.uint32)[..., 0]
        down, across = np.nonzero(tiles.any(axis=(2, 3)))
        return cls(np.stack([across, down], axis=1) + grid.min, tiles[down, across])

    def merged(self, other: Cells, merge: Callable[[bits.Packed, bits.Packed], bits.Packed]) -> "TileSet":
        """`merge` takes the bit planes of this and of the other, and keeps empty space empty."""
        planes, back = max(self.planes, other.planes), (-self.origin[0], -self.origin[1])
        parts = [cells.shifted(back) for cells in (self, other)]
        off_grid = isinstance(parts[1], TileSet) and any(parts[1].origin)
        sides = TileSet.of(parts[0], planes), TileSet.of(CellList(*parts[1].listed()) if off_grid else parts[1], planes)
        places = np.concatenate([side.places for side in sides])
        first, tile = distinct(places)
        rows = np.zeros((2, len(first), planes, SIDE), np.uint32)
        rows[0, tile[: len(sides[0].places)]], rows[1, tile[len(sides[0].places) :]] = (side.rows for side in sides)
        result = merge(*rows.swapaxes(1, 2)).swapaxes(0, 1)
        return TileSet(places[first], np.ascontiguousarray(result, np.uint32), self.origin)

    @cached_property
    def _occupied(self) -> "TileSet":
        keep = np.flatnonzero(self.rows.reshape(len(self.rows), self.planes * SIDE).view(np.uint64).any(axis=1))
        return TileSet(self.places[keep], self.rows[keep], self.origin)

    @cached_property
    def population(self) -> int:
        return bits.count(bits.occupied(self.rows.view(np.uint64).swapaxes(0, 1)))

    @cached_property
    def bounds(self) -> Box | None:
        tiles = self._occupied
        grid = box_around(tiles.places)
        if grid is None:
            return None
        low, high = (tuple(tiles._extreme(axis, end, grid[end][axis]) for axis in (0, 1)) for end in (0, 1))
        return Box(low, high)

    def _extreme(self, axis: int, end: int, place: int) -> int:
        """The first or last coordinate of any cell in the tiles that are at that place along the axis."""
        rows = np.bitwise_or.reduce(self.rows[self.places[:, axis] == place], axis=(0, 1))
        return self.origin[axis] + SIDE * place + bits.extent(rows, axis)[end]

    @property
    def nbytes(self) -> int:
        return self.places.nbytes + self.rows.nbytes

    def state_counts(self) -> dict[int, int]:
        return bits.count_states(self.rows.swapaxes(0, 1))

    def fingerprint(self) -> int:
        tiles = self._occupied
        grid = box_around(tiles.places)
        if grid is None:
            return 0
        sums = fingerprint.of_rows(tiles.rows[..., np.newaxis]) @ fingerprint.spaced_weights(1, SIDE)
        terms = sums @ (np.uint64(1) << np.arange(self.planes, dtype=np.uint64))
        for axis, start in enumerate(grid.min):
            terms *= fingerprint.weights(axis, SIDE * (tiles.places[:, axis] - start))
        return fingerprint.moved(int(terms.sum()), _cells_of(grid).shifted(self.origin).min)

    def _unsorted(self) -> Listing:
        tile, y = np.nonzero(bits.occupied(self.rows.swapaxes(0, 1)))
        states = bits.unpacked(self.rows[tile, :, y].T[..., np.newaxis], SIDE)
        row, x = np.nonzero(states)
        return Listing(SIDE * self.places[tile[row]] + np.stack([x, y[row]], axis=1) + self.origin, states[row, x])

    def batches(self) -> Iterator[Listing]:
        return strips.batches_of_squares(self.places, np.arange(len(self.places)), self.rows, self.origin)

    def paint(self, words: Words, box: Box) -> None:
        wanted = _places_covering(box.shifted([-start for start in self.origin]))
        keep = np.flatnonzero(inside(self.places, wanted))
        keep = keep[self.rows[keep].any(axis=(1, 2))]  # an empty tile may share its place with another
        if grid := box_around(self.places[keep]):
            area = _cells_of(grid).shifted(self.origin)
            sheet = bits.blank(area, self.planes)
            across, down = (self.places[keep] - grid.min).T
            source, target = self.rows[keep][..., np.newaxis].view(np.uint8), _as_grid(sheet, grid)
            for octet in range(_OCTETS):  # NumPy is slow over an innermost axis so short
                target[..., octet][down, across] = source[..., octet]
            BitPlanes(sheet, area).paint(words, box)

    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        if level < 3:
            return counts_by_window(self, grid, level, state)
        if self.origin[0] % 8 or self.origin[1] % 8:
            return CellList(*self._unsorted()).block_counts(grid, level, state)
        tiles = self._occupied
        squares = density.of_plane(bits.in_state(tiles.rows.swapaxes(0, 1), state).reshape(-1, 1), 3)
        row, across = np.nonzero(squares)
        tile, down = np.divmod(row, _OCTETS)
        places = _OCTETS * tiles.places[tile] + np.stack([across, down], axis=1) + np.floor_divide(self.origin, 8)
        return density.gathered(places, squares[row, across], grid, level - 3)

    def shifted(self, offset: Point) -> "TileSet":
        return TileSet(self.places, self.rows, (self.origin[0] + offset[0], self.origin[1] + offset[1]))

    def detached(self) -> "TileSet":
        return self._occupied


def _places_covering(box: Box) -> Box:
    return Box(tuple(value // SIDE for value in box.min), tuple(value // SIDE for value in box.max))


def _cells_of(grid: Box) -> Box:
    return Box.at([SIDE * place for place in grid.min], [SIDE * side for side in grid.size])


def _as_grid(words: Words, grid: Box) -> NDArray[np.uint8]:
    """A view of bit planes that cover a grid of tiles, indexed [tile down, tile across, plane, y, octet]."""
    across, down = grid.size
    octets = words.view(np.uint8)[..., : across * _OCTETS]
    return octets.reshape(len(words), down, SIDE, across, _OCTETS).transpose(1, 3, 0, 2, 4)
