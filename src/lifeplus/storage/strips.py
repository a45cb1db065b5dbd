"""Converting between lists of cells and blocks of bits. A strip is one word of a row, in every plane."""

from collections.abc import Iterator

import numpy as np

from lifeplus.base.box import Point
from lifeplus.storage import bits
from lifeplus.storage.cells import Listing, Points
from lifeplus.storage.points import distinct

_STRIPS_PER_BATCH = 1 << 12
_BLOCKS_PER_GROUP = 1 << 12


def batches(firsts: Points, strips: bits.Packed) -> Iterator[Listing]:
    """Yield the cells of some strips, where `strips[plane, k]` starts at the cell `firsts[k]`.

    The strips must be in reading order, and none may be empty.
    """
    width = 8 * strips.itemsize
    for start in range(0, len(firsts), _STRIPS_PER_BATCH):
        states = bits.unpacked(strips[:, start : start + _STRIPS_PER_BATCH, np.newaxis], width).ravel()
        live = np.flatnonzero(states)
        points = firsts[start:].take(live // width, axis=0)
        points[:, 0] += live & width - 1
        yield Listing(points, states[live])


def batches_of_blocks(
    places: Points, numbers: np.ndarray, blocks: bits.Packed, shape: Point, corner: Point
) -> Iterator[Listing]:
    """Yield the cells of blocks of size `shape`, in reading order.

    `blocks[numbers[k], plane]` has the strips of the block at `places[k]`, on a grid whose first cell is `corner`.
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
        yield from batches(firsts[by_row], np.ascontiguousarray(found[by_row].T))


def blocks_of(listing: Listing, shape: Point, planes: int, word: type[np.unsignedinteger]) -> tuple[Points, np.ndarray]:
    """Cut cells into blocks of size `shape`, and return the place and the strips of each block that is not empty."""
    places, within = np.divmod(listing.points, shape)
    (first, block), (x, *rest) = distinct(places), within.T
    blocks = np.zeros((len(first), planes, *shape[:0:-1]), word)
    for plane in range(planes):
        digits = (listing.states >> plane & 1).astype(word) << x.astype(word)
        np.bitwise_or.at(blocks[:, plane], (block, *rest[::-1]), digits)
    return places[first], blocks
