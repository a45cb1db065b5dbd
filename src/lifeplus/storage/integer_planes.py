"""Bit planes held as Python's integers, which are quicker than arrays for a small box."""

import math
from functools import cached_property, reduce
from operator import or_

import numpy as np

from lifeplus.base.box import Box
from lifeplus.storage import bits
from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cells import Cells, States, Words
from lifeplus.storage.points import FEW


class IntegerPlanes(BitPlanes):
    """Each integer is a plane, with one bit for each cell of the box in reading order.

    The width of the box must be a multiple of 8.
    """

    def __init__(self, integers: tuple[int, ...], box: Box) -> None:
        self.integers, self.box = integers, box
        self.dimensions, self.planes = len(box.min), len(integers)

    @classmethod
    def of(cls, cells: Cells, box: Box, planes: int) -> "IntegerPlanes":
        """Return the cells as planes over a box, which must hold them all."""
        if cells.population <= FEW:
            (points, states), size = cells.listed(), box.size
            flat = np.zeros(math.prod(size), np.uint8)
            flat[np.ravel_multi_index((points - box.min).T, size, order="F")] = states
            digits = [flat] if planes == 1 else [flat & 1 << plane for plane in range(planes)]
            return cls(tuple([int.from_bytes(np.packbits(one, bitorder="little"), "little") for one in digits]), box)
        octets = BitPlanes.window(cells, box, planes).words.view(np.uint8)[..., : box.size[0] // 8]
        return cls(tuple(int.from_bytes(plane.tobytes(), "little") for plane in octets), box)

    @cached_property
    def words(self) -> Words:  # type: ignore[override]
        words, size = np.zeros((self.planes, *bits.word_shape(self.box)), np.uint64), self.box.volume // 8
        octets = words.view(np.uint8)[..., : self.box.size[0] // 8]
        data = b"".join(plane.to_bytes(size, "little") for plane in self.integers)
        octets[:] = np.frombuffer(data, np.uint8).reshape(octets.shape)
        return words

    def _in_reading_order(self) -> States:
        size = -(-max(self.integers).bit_length() // 8)
        states = _unpacked(self.integers[0], size)
        for plane in range(1, self.planes):
            states |= _unpacked(self.integers[plane], size) << plane
        return states

    def has_same_words(self, other: BitPlanes) -> bool:
        return self.integers == other.integers if isinstance(other, IntegerPlanes) else super().has_same_words(other)

    @property
    def population(self) -> int:
        return occupied(self.integers).bit_count()

    @property
    def nbytes(self) -> int:
        return self.planes * occupied(self.integers).bit_length() // 8

    def detached(self) -> "IntegerPlanes":
        return self


def _unpacked(plane: int, size: int) -> States:
    return np.unpackbits(np.frombuffer(plane.to_bytes(size, "little"), np.uint8), bitorder="little")


def occupied(integers: tuple[int, ...]) -> int:
    return integers[0] if len(integers) == 1 else reduce(or_, integers)
