"""The strip in which a ship flies, and the sequence that the ship's rows make.

Here a ship always flies towards row 0. A *row* is a number, with a bit for each column that the symmetry leaves free.
Under a mirror, bit 0 is nearest to the axis. A *path* is the start of a sequence: an array of rows, of which the first
`Strip.start` are empty, and the next is not.
"""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeplus.storage import Points

MOST_COLUMNS = 12
"""The most bits in a row. `tables.py` takes a row as two numbers of six bits."""
NO_BIT = 30
"""A bit that is 0 in every row."""

Paths = NDArray[np.uint16]


class Symmetry(Enum):
    EVEN = "even"
    """A mirror whose axis runs between cells."""
    ODD = "odd"
    """A mirror whose axis runs through cells."""
    GUTTER = "gutter"
    """An odd mirror whose axis stays empty."""
    GLIDE = "glide"
    """The ship becomes its mirror image after half of its period."""
    NONE = "none"


@dataclass(frozen=True)
class Strip:
    """The ships that lie within `width` columns, and move by `shift` rows in `period` generations.

    Row y of generation t has the place `period * y + shift * t` in the sequence. So the row below any row comes
    `phases` places later, and its own next generation about `shift` places later. If the period and the shift have a
    common factor, several rows share each such place, and they are spread over the places that would be unused.
    """

    period: int
    shift: int
    width: int
    symmetry: Symmetry

    @property
    def columns(self) -> int:
        """The number of bits in a row."""
        if self.symmetry in (Symmetry.NONE, Symmetry.GLIDE):
            return self.width
        return (self.width + (self.symmetry is Symmetry.ODD)) // 2

    @property
    def bits_before(self) -> tuple[int, int]:
        """The bits of a row that columns -1 and -2 copy."""
        mirrors = {Symmetry.EVEN: (0, 1), Symmetry.ODD: (1, 2), Symmetry.GUTTER: (NO_BIT, 0)}
        return mirrors.get(self.symmetry, (NO_BIT, NO_BIT))

    @property
    def phases(self) -> int:
        """The number of generations that the sequence holds. Under a glide the others are their mirror images."""
        return self.period // 2 if self.symmetry is Symmetry.GLIDE else self.period

    @property
    def start(self) -> int:
        """The place of a path's first live row. The search never looks farther back than this from any row."""
        return 3 * self.phases

    @property
    def kinds_of_place(self) -> int:
        """The links between places repeat with this period along the sequence."""
        return 1 if math.gcd(self.period, self.shift) == 1 else self.phases

    @cached_property
    def _steps(self) -> NDArray[np.int64]:
        """For each phase, the number of places from a row to its next generation."""
        phases, shift = self.phases, self.shift * self.phases // self.period
        common = math.gcd(phases, shift)
        steps = np.full(phases, shift)
        # Steps of `shift` alone would visit only every `common`-th phase. These steps join those cycles into one.
        steps[phases - shift : phases - shift + common] += 1
        steps[phases - shift + common - 1] -= common
        return steps

    def later(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the places of the next generations of the rows at those places."""
        return places + self._steps[places % self.phases]

    def flips(self, places: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Return whether the sequence holds the next generation of each of those rows as its mirror image."""
        return np.asarray((places % self.phases == 0) & (self.symmetry is Symmetry.GLIDE))

    @cached_property
    def mirrored(self) -> Paths:
        """For each row, the row with its bits in the opposite order."""
        bits = np.arange(self.columns)
        return ((np.arange(1 << self.columns)[:, None] >> bits & 1) @ (1 << bits[::-1])).astype(np.uint16)

    def first_rows(self) -> NDArray[np.int64]:
        """Return the rows to try at the start. Of a ship and its mirror image, only one needs to be found."""
        rows = np.arange(1, 1 << self.columns)
        return rows[rows <= self.mirrored[1:]] if self.columns == self.width else rows

    @cached_property
    def primes(self) -> list[int]:
        """The primes q for which a ship of period `period / q` could fly at this speed."""
        common = math.gcd(self.period, self.shift)
        return [q for q in range(2, common + 1) if common % q == 0 and all(q % less for less in range(2, q))]

    def full_period_from(self, paths: Paths) -> NDArray[np.int64]:
        """Return, for each path and each of the `primes`, the least length at which the path lacks that shorter period.

        If the whole path has the shorter period, the number is greater than the path's length.
        """
        length = paths.shape[1]
        places, lengths = np.arange(length), np.empty((len(paths), len(self.primes)), np.int64)
        for k, prime in enumerate(self.primes):
            twins, is_flipped = places - self.phases * (self.shift // prime), np.zeros(length, np.bool_)
            for _ in range(self.period // prime):
                twins, is_flipped = self.later(twins), is_flipped ^ self.flips(twins)
            rows = paths[:, np.minimum(twins, length - 1)]
            differs = paths != np.where(is_flipped, self.mirrored[rows], rows)
            seen_at = np.broadcast_to(np.maximum(places, twins) + 1, paths.shape)
            lengths[:, k] = seen_at.min(axis=1, where=differs, initial=length + 1)
        return lengths

    def cells_of(self, path: Paths) -> Points:
        """Return the (x, y) of the live cells in the phase of the path's first live row, which has y = 0."""
        bits = list(range(self.columns))
        if self.symmetry in (Symmetry.EVEN, Symmetry.ODD, Symmetry.GUTTER):
            axis = {Symmetry.EVEN: [0, 0], Symmetry.ODD: [0], Symmetry.GUTTER: [0, NO_BIT, 0]}[self.symmetry]
            bits = [*bits[:0:-1], *axis, *bits[1:]]
        return np.argwhere(path[self.start :: self.phases, None] >> np.array(bits) & 1)[:, ::-1]
