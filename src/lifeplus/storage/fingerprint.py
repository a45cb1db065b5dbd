"""A hash of cells that every storage can work out in its own layout.

The fingerprint is the sum, over all cells, of state * a^x * b^y * c^z modulo 2^64, for fixed odd a, b and c. Being a
sum, it can be taken in any order and piece by piece; and a shift only multiplies it by a known factor.
"""

import math
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box, Point

MODULUS = 1 << 64
BASES = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4B, 0xD6E8FEB86659FD93)  # 3 or 5 modulo 8, for the greatest order
_PLANE_WEIGHTS = np.uint64(1) << np.arange(8, dtype=np.uint64)


def moved(fingerprint: int, offset: Point) -> int:
    """Return the fingerprint of the same cells shifted by `offset`."""
    return fingerprint * _factor(offset) % MODULUS


@lru_cache(maxsize=64)
def _factor(offset: Point) -> int:
    return math.prod(pow(base, distance, MODULUS) for base, distance in zip(BASES, offset, strict=False)) % MODULUS


def of_pieces(fingerprints: NDArray[np.uint64], corners: NDArray[np.int64], bounds: Box | None) -> int:
    """Return the fingerprint of pieces that start at `corners`, given each one's as if it started at the origin.

    `bounds` is the box around the corners, or None if there are no pieces.
    """
    if bounds is None:
        return 0
    for base, column, start in zip(BASES, corners.T, bounds.min, strict=False):
        fingerprints = fingerprints * np.power(np.uint64(base), (column - start).view(np.uint64))
    return moved(int(fingerprints.sum()), bounds.min)


@lru_cache(maxsize=16)
def spaced_weights(axis: int, count: int, spacing: int = 1) -> NDArray[np.uint64]:
    """Return the factors for the distances 0, spacing, 2 * spacing and so on."""
    factors = np.full(count, pow(BASES[axis], spacing, MODULUS), np.uint64)
    factors[0] = 1
    return np.cumprod(factors)


@cache
def _fingerprints_of_16_bits() -> NDArray[np.uint64]:
    """Return the fingerprint of every row of 16 cells, indexed by the row's bits."""
    table = np.zeros(1, np.uint64)
    for weight in spaced_weights(0, 16):
        table = np.concatenate([table, table + weight])
    return table


def of_blocks(blocks: NDArray[np.unsignedinteger]) -> NDArray[np.uint64]:
    """Return the fingerprint of each block of packed bits, as if it started at the origin.

    `blocks` is indexed [block, plane, y, word] or [block, plane, z, y, word].
    """
    pieces = blocks.view(np.uint16) if blocks.itemsize > 1 else blocks.astype(np.uint16)
    sums = _fingerprints_of_16_bits().take(pieces) @ spaced_weights(0, pieces.shape[-1], 16)
    for axis in range(1, blocks.ndim - 2):
        sums = sums @ spaced_weights(axis, sums.shape[-1])
    return sums @ _PLANE_WEIGHTS[: blocks.shape[1]]
