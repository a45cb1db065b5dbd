"""Bit planes held as Python's integers, which are quicker than arrays for a small box."""

from functools import cached_property, reduce
from operator import or_

import numpy as np

from lifeplus.base.box import Box
from lifeplus.storage import bits
from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cells import Cells, Words


class IntegerPlanes(BitPlanes):
    """Each integer is a plane, with one bit for each cell of the box in reading order.

    The width of the box must be a multiple of 8.
    """

    def __init__(self, integers: tuple[int, ...], box: Box) -> None:
        self.integers, self.box = integers, box
        self.dimensions, self.planes = len(box.min), len(integers)

    @classmethod
    def of(cls, cells: Cells, box: Box, planes: int) -> "IntegerPlanes":
        octets = BitPlanes.window(cells, box, planes).words.view(np.uint8)[..., : box.size[0] // 8]
        return cls(tuple(int.from_bytes(plane.tobytes(), "little") for plane in octets), box)

    @cached_property
    def words(self) -> Words:  # type: ignore[override]
        words, size = np.zeros((self.planes, *bits.word_shape(self.box)), np.uint64), self.box.volume // 8
        octets = words.view(np.uint8)[..., : self.box.size[0] // 8]
        data = b"".join(plane.to_bytes(size, "little") for plane in self.integers)
        octets[:] = np.frombuffer(data, np.uint8).reshape(octets.shape)
        return words

    @property
    def population(self) -> int:
        return occupied(self.integers).bit_count()

    @property
    def nbytes(self) -> int:
        return self.planes * occupied(self.integers).bit_length() // 8

    def detached(self) -> "IntegerPlanes":
        return self


def occupied(integers: tuple[int, ...]) -> int:
    return reduce(or_, integers)
