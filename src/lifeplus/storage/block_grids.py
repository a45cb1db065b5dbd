"""Cells as equal blocks of bits on a grid, as a tree's leaves and a set of tiles hold them.

Blocks are indexed [block, plane, y] or [block, plane, z, y], and each word is a row. A block's size is its `shape`, and
its width is a multiple of 8. The block at a `place` starts `shape * place` cells from the grid's corner.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import Box, Point
from lifeplus.base.errors import Message
from lifeplus.storage import bits
from lifeplus.storage.bit_planes import BitPlanes, strip_batches
from lifeplus.storage.cells import Cells, Listing, Points, Words
from lifeplus.storage.points import box_around, distinct

_COPIES_OF_A_BLOCK = 5  # about this many exist at once while a tree or a grid of tiles is built
_BLOCKS_PER_GROUP = 1 << 12


def batches(places: Points, numbers: np.ndarray, blocks: bits.Packed, shape: Point, corner: Point) -> Iterator[Listing]:
    """Yield the cells of blocks of size `shape`, in reading order.

    `blocks[numbers[k], plane]` has the rows of the block at `places[k]`, on a grid whose first cell is `corner`.
    """
    order = np.lexsort(places.T)
    layers = places[order, -1]
    for group in np.split(order, np.unique(np.searchsorted(layers, layers[_BLOCKS_PER_GROUP::_BLOCKS_PER_GROUP]))):
        own = numbers[group]
        parts = np.array_split(own, 1 + len(own) // _BLOCKS_PER_GROUP)  # one layer may hold all the blocks
        block, *within = np.nonzero(np.concatenate([blocks[part].any(axis=1) for part in parts]))
        firsts = places[group[block]] * np.array(shape) + corner
        firsts[:, 1:] += np.transpose(within[::-1])
        by_row = np.lexsort(firsts.T[1:])
        found = np.moveaxis(blocks, 1, -1)[own[block], *within]
        yield from strip_batches(firsts[by_row], np.ascontiguousarray(found[by_row].T))


def cut(
    cells: Cells, shape: Point, planes: int, word: type[np.unsignedinteger], is_compact: bool
) -> tuple[Points, np.ndarray]:
    """Cut cells into blocks, on a grid whose corner is the origin. Return the occupied blocks' places and rows.

    Compact cells are cut by way of bit planes, and other cells by way of a list.
    """
    if not (cells.bounds and is_compact):
        return _cut_from_list(cells.listed(), shape, planes, word)
    grid = places_covering(cells.bounds, shape)
    octets = _as_grid(BitPlanes.window(cells, _cells_of(grid, shape), planes).words, shape)
    if octets.shape[-1] < word().itemsize:
        narrow, octets = octets, np.zeros((*octets.shape[:-1], word().itemsize), np.uint8)
        for octet in range(narrow.shape[-1]):  # NumPy is slow when the innermost axis is this short
            octets[..., octet] = narrow[..., octet]
    blocks = octets.view(word)[..., 0]
    occupied = np.nonzero(blocks.any(axis=tuple(range(len(shape), blocks.ndim))))
    memory.require(_COPIES_OF_A_BLOCK * blocks[(0,) * len(shape)].nbytes * len(occupied[0]), Message("the pattern"))
    return np.stack(occupied[::-1], axis=1) + grid.min, blocks[occupied]


def _cut_from_list(
    listing: Listing, shape: Point, planes: int, word: type[np.unsignedinteger]
) -> tuple[Points, np.ndarray]:
    places, within = np.divmod(listing.points, shape)
    (first, block), (x, *rest) = distinct(places), within.T
    blocks = np.zeros((len(first), planes, *shape[:0:-1]), word)
    for plane in range(planes):
        digits = (listing.states >> plane & 1).astype(word) << x.astype(word)
        np.bitwise_or.at(blocks[:, plane], (block, *rest[::-1]), digits)
    return places[first], blocks


def paint(places: Points, blocks: bits.Packed, shape: Point, corner: Point, words: Words, box: Box) -> None:
    """Do `Cells.paint` for the blocks at those places, on a grid whose first cell is `corner`."""
    if grid := box_around(places):
        area = _cells_of(grid, shape).shifted(corner)
        sheet, indices = bits.blank(area, blocks.shape[1]), tuple((places - grid.min).T[::-1])
        source, target = blocks[..., np.newaxis].view(np.uint8), _as_grid(sheet, shape)
        if source.shape[-1] == target.shape[-1]:
            target.view(blocks.dtype)[..., 0][indices] = blocks
        else:
            for octet in range(target.shape[-1]):
                target[..., octet][indices] = source[..., octet]
        BitPlanes(sheet, area).paint(words, box)


def places_covering(box: Box, shape: Point) -> Box:
    """Return the places of the blocks that a box of cells overlaps, on a grid whose corner is the origin."""
    return Box(*(tuple(at // side for at, side in zip(corner, shape, strict=True)) for corner in box))


def _cells_of(grid: Box, shape: Point) -> Box:
    return Box.at(*([n * side for n, side in zip(part, shape, strict=True)] for part in (grid.min, grid.size)))


def _as_grid(words: Words, shape: Point) -> np.ndarray:
    """View bit planes as a grid of blocks.

    The view is indexed [block z, block y, block x, plane, z, y, octet], with no z axes in 2D. The planes must be whole
    blocks along y and z. Any part of a block at the end of the rows is left out.
    """
    octets, sides = words.view(np.uint8), (*shape[:0:-1], shape[0] // 8)
    octets = octets[..., : octets.shape[-1] - octets.shape[-1] % sides[-1]]
    pairs = [(length // side, side) for length, side in zip(octets.shape[1:], sides, strict=True)]
    split = octets.reshape(len(words), *chain(*pairs))
    return split.transpose(*range(1, split.ndim, 2), *range(0, split.ndim, 2))
