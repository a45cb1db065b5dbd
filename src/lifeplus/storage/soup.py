"""Random cells, made as bits."""

import numpy as np

from lifeplus.base.box import Box
from lifeplus.storage import bits
from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cells import Words

_DENSITY_DIGITS = 32
_CHUNK_WORDS = 1 << 15


def soup(box: Box, density: float, colours: int, seed: int) -> BitPlanes:
    """Return a random soup that fills the box.

    A seed must give the same soup for ever, so only PCG64's raw stream is used: NumPy promises to keep that. Colours
    come from a stream of their own, so that they do not change which cells live.
    """
    life, paint = np.random.PCG64(seed), np.random.PCG64(seed).jumped()
    words = bits.blank(box, colours.bit_length())
    end_to_end = words.reshape(len(words), -1)
    for start in range(0, end_to_end.shape[1], _CHUNK_WORDS):
        chunk = end_to_end[:, start : start + _CHUNK_WORDS]
        count = chunk.shape[1]
        carry = alive = _biased(life, count, density)
        for plane in chunk[:-1]:  # add 1 to a random colour index, digit by digit
            digit: Words = np.bitwise_and(paint.random_raw(count), alive)
            plane[:], carry = digit ^ carry, digit & carry
        chunk[-1] = carry
    return BitPlanes(words, box)


def _biased(stream: np.random.PCG64, count: int, density: float) -> Words:
    """Return words in which each bit is 1 with probability `density`.

    Each binary digit of the density, from the least, mixes in a uniformly random word: by OR for a 1, and AND for a 0.
    """
    scaled = round(density * 2**_DENSITY_DIGITS)
    if scaled >> _DENSITY_DIGITS:
        return ~np.zeros(count, np.uint64)
    words = np.zeros(count, np.uint64)
    for digit in f"{scaled:0{_DENSITY_DIGITS}b}".rstrip("0")[::-1]:
        words = words | stream.random_raw(count) if digit == "1" else words & stream.random_raw(count)
    return words
