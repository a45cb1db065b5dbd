"""Cells as bits over a box. The cost is one bit in each plane for every cell of the box, empty or not."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import Box, Point, added, hull, subtracted
from lifeplus.base.errors import Message
from lifeplus.storage import bits, density, fingerprint
from lifeplus.storage.cells import Cells, Counts, Listing, Points, States, Words, blank_blocks
from lifeplus.storage.points import FEW, box_around

_MOST_CELLS_UNPACKED = 1 << 17
_MOST_WORDS_UNPACKED_TO_COUNT = 128
_SLAB_WORDS = 1 << 15
_STRIPS_PER_BATCH = 1 << 12


class BitPlanes(Cells):
    """`words` covers `box`, in the layout that `Words` describes.

    Bits past the box's width must be ignored, because the dense engine keeps a ghost cell there.
    """

    def __init__(self, words: Words, box: Box) -> None:
        self.words, self.box = words, box
        self.dimensions, self.planes = len(box.min), len(words)

    @classmethod
    def window(cls, cells: Cells, box: Box, planes: int | None = None) -> "BitPlanes":
        """Return the part of `cells` that lies within `box`, as bit planes that cover that box."""
        words = bits.blank(box, planes or cells.planes)
        cells.paint(words, box)
        return cls(words, box)

    @classmethod
    def from_array(cls, states: States, corner: Point) -> "BitPlanes":
        planes = int(states.max(initial=1)).bit_length()
        words = np.stack([bits.packed(states >> plane & 1) for plane in range(planes)])
        return cls(words, Box.at(corner, states.shape[::-1]))

    def to_array(self) -> States:
        return bits.unpacked(self.words, self.box.size[0])

    def slabs(self) -> Iterator[tuple[Point, Words]]:
        """Yield a few layers at a time, so that work on them stays in the processor's cache.

        Each slab is its least corner and a copy of its words, in which the bits past the box's width are cleared.
        """
        layers = self.words.shape[1]
        depth = max(1, _SLAB_WORDS * layers // self.words.size)
        *across, start = self.box.min
        width = self.box.max[0] - self.box.min[0] + 1
        for layer in range(0, layers, depth):
            yield (*across, start + layer), bits.bit_range(self.words[:, layer : layer + depth], 0, width)

    def has_same_words(self, other: "BitPlanes") -> bool:
        """Return whether `other`, which must have the same box and number of planes, holds the same cells."""
        return all(np.array_equal(p, q) for (_, p), (_, q) in zip(self.slabs(), other.slabs(), strict=True))

    @cached_property
    def population(self) -> int:
        if self.words.size <= _MOST_WORDS_UNPACKED_TO_COUNT:
            return int(np.count_nonzero(self.to_array()))
        return sum(bits.count(bits.occupied(slab)) for _, slab in self.slabs())

    @cached_property
    def bounds(self) -> Box | None:
        if self._short_list:
            return box_around(self._short_list.points)
        return hull(*(_bounds(bits.occupied(slab), corner) for corner, slab in self.slabs()))

    @property
    def nbytes(self) -> int:
        return self.words.nbytes

    def state_counts(self) -> dict[int, int]:
        counts: Counter[int] = Counter()
        for _, slab in self.slabs():
            counts.update(bits.count_states(slab))
        return dict(sorted(counts.items()))

    def fingerprint(self) -> int:
        parts = (fingerprint.moved(int(fingerprint.of_blocks(slab[np.newaxis])[0]), at) for at, slab in self.slabs())
        return sum(parts) % fingerprint.MODULUS

    @cached_property
    def _short_list(self) -> Listing | None:
        """The cells, if they are so few and the box is so small that unpacking all of it is the quickest way."""
        size = self.box.size
        if math.prod(size) > _MOST_CELLS_UNPACKED or self.population > FEW:
            return None
        states = self._in_reading_order()
        places = (states.view(np.bool_) if self.planes == 1 else states).nonzero()[0]
        points, rest = np.empty((len(places), self.dimensions), np.int64), places
        for axis in range(self.dimensions - 1):
            rest, points[:, axis] = np.divmod(rest, size[axis])
        points[:, -1] = rest
        return Listing(points + self.box.min, states[places])

    def _in_reading_order(self) -> States:
        """Return the state of every cell of the box."""
        return self.to_array().ravel()

    def listed(self) -> Listing:
        return self._short_list or super().listed()

    def batches(self) -> Iterator[Listing]:
        for corner, slab in self.slabs():
            words = slab.reshape(self.planes, -1)
            # A slab has at least one whole layer, and so may have far more than _SLAB_WORDS words.
            for start in range(0, words.shape[1], _SLAB_WORDS):
                kept = start + np.flatnonzero(bits.occupied(words[:, start : start + _SLAB_WORDS]))
                *layers, word = np.unravel_index(kept, slab.shape[1:])
                yield from strip_batches(np.stack([64 * word, *layers[::-1]], axis=1) + corner, words[:, kept])

    def paint(self, words: Words, box: Box) -> None:
        if not (seen := self.box.overlap(box)):
            return
        skipped = (seen.min[0] - self.box.min[0]) // 64
        area = Box((self.box.min[0] + 64 * skipped, *seen.min[1:]), seen.max)
        part = self.words[:, *_layers(seen, self.box), skipped : skipped + bits.words_for(area.size[0])]
        for corner, slab in BitPlanes(part, area).slabs():
            source = Box.at(corner, (*area.size[:-1], slab.shape[1]))
            if common := source.overlap(box):
                first_word = (common.min[0] - box.min[0]) // 64
                left = box.min[0] + 64 * first_word
                rows = bits.bit_range(slab[:, *_layers(common, source)], left - corner[0], common.max[0] - left + 1)
                words[: self.planes, *_layers(common, box), first_word : first_word + rows.shape[-1]] |= rows

    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        if level <= density.WORD_LEVEL:
            return counts_by_window(self, grid, level, state)
        words = density.grid_over(self.box, density.WORD_LEVEL)
        counts = counts_by_window(self, words, density.WORD_LEVEL, state)
        down, across = np.nonzero(counts)
        places = np.stack([across, down], axis=1) + words.min
        return density.block_totals(places, counts[down, across], grid, level - density.WORD_LEVEL)

    def top_states(self, box: Box, level: int) -> States:
        if not bits.is_compact(box, 64 * self.population):
            return super().top_states(box, level)
        words = BitPlanes.window(self, box).words
        tops = blank_blocks(box, level)
        for state in bits.count_states(words):
            plane = bits.in_state(words, state)
            for axis in range(self.dimensions):
                plane = plane if axis < self.dimensions - 1 else bits.unpacked(plane[np.newaxis], box.size[0])
                plane = np.bitwise_or.reduceat(plane, np.arange(0, plane.shape[axis], 1 << level), axis=axis)
            tops[plane > 0] = state
        return tops

    def shifted(self, offset: Point) -> "BitPlanes":
        return BitPlanes(self.words, self.box.shifted(offset))

    def detached(self) -> "BitPlanes":
        memory.require(self.words.nbytes, Message("a copy of the board"))
        return BitPlanes(self.words.copy(), self.box)


def counts_by_window(cells: Cells, grid: Box, level: int, state: int | None) -> Counts:
    """Compute `block_counts` for blocks no wider than a word. The cost is proportional to the area of the grid."""
    planes = BitPlanes.window(cells, density.cells_of(grid, level)).words
    return density.of_plane(bits.in_state(planes, state), level)[:, : grid.size[0]]


def strip_batches(firsts: Points, strips: bits.Packed) -> Iterator[Listing]:
    """Yield the cells of some strips, where `strips[plane, k]` starts at the cell `firsts[k]`.

    A strip is one word of a row, in every plane. The strips must be in reading order, and none may be empty.
    """
    width = 8 * strips.itemsize
    for start in range(0, len(firsts), _STRIPS_PER_BATCH):
        states = bits.unpacked(strips[:, start : start + _STRIPS_PER_BATCH, np.newaxis], width).ravel()
        live = np.flatnonzero(states)
        points = firsts[start:].take(live // width, axis=0)
        points[:, 0] += live & width - 1
        yield Listing(points, states[live])


def _layers(part: Box, whole: Box) -> list[slice]:
    """Return the slices along z and y that select `part` from an array that covers `whole`."""
    starts = subtracted(part.min, whole.min)
    return [slice(start, start + side) for start, side in zip(starts[:0:-1], part.size[:0:-1], strict=True)]


def _bounds(plane: bits.Packed, corner: Point) -> Box | None:
    rows = np.nonzero(plane.any(axis=-1))
    if not len(rows[0]):
        return None
    first, last = bits.span(np.bitwise_or.reduce(plane.reshape(-1, plane.shape[-1])))
    low = (first, *(int(axis.min()) for axis in rows[::-1]))
    high = (last, *(int(axis.max()) for axis in rows[::-1]))
    return Box(added(corner, low), added(corner, high))
