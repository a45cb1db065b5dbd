"""Soups of any size that are kept the same by a group of the square's or the cube's turns and mirrorings.

A group is given by moves that generate it. A move is some letters: x, y and z reverse an axis, d exchanges x and y, and
r takes each axis to the next. All keep the centre of the soup's box, which is a cell where a side is odd.
Soups' ids depend on everything here, the order of `_CUBE` and `_SQUARE` included.
"""

import math
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point

MIXED = "mixed"
"""In place of a group's name: each soup has another group and size."""

_IN_WORDS = {
    "none": "",
    "mirror": "x",
    "mirrors": "x y z",
    "diagonal": "d",
    "half-turn": "xy",
    "quarter-turn": "dx",
    "all": "x y z d",
}
_CUBE = {
    "C1": "",
    "Ci": "xyz",
    "Cs": "x",
    "Cs_d": "d",
    "C2": "xy",
    "C2_d": "dz",
    "C3": "r",
    "C4": "dx",
    "S4": "dxz",
    "C2h": "xy z",
    "C2h_d": "dz xyz",
    "C2v": "x y",
    "C2v_d": "d xy",
    "C2v_e": "d z",
    "D2": "xy yz",
    "D2_d": "xy dz",
    "S6": "r xyz",
    "C3v": "r d",
    "D3": "r dxyz",
    "C4h": "dx z",
    "C4v": "x d",
    "D4": "dx yz",
    "D2d": "xy yz d",
    "D2d_d": "x dz",
    "D2h": "x y z",
    "D2h_d": "d xy z",
    "D3d": "r d xyz",
    "T": "r xy",
    "D4h": "x z d",
    "Th": "r x",
    "Td": "r xy d",
    "O": "r dx",
    "Oh": "r x d",
}
"""Every subgroup of the cube's, but for those that are another turned about. The names are Schoenflies's."""
_SQUARE = "", "x", "d", "xy", "dx", "x y", "d xy", "x d"
"""Likewise. Catagolue has their names."""


@cache
def groups(dimensions: int) -> dict[str, str]:
    """The moves for each name, with blanks between them."""
    return _IN_WORDS | _CUBE if dimensions == 3 else _IN_WORDS


def equal_sides(moves: str) -> int:
    """How many sides, from the first, must be of one length."""
    return 3 if "r" in moves else 2 if "d" in moves else 1


@lru_cache(maxsize=4096)
def originals(moves: str, size: Point) -> NDArray[np.int32]:
    """For each cell, indexed as a soup is, the first in reading order of those that the group makes equal to it."""
    firsts = np.arange(math.prod(size), dtype=np.int32).reshape(-1, size[1], size[0])
    while True:
        before = firsts
        for move in moves.split():
            firsts = np.minimum(firsts, _moved(firsts, move))
        if np.array_equal(firsts, before):
            return firsts.reshape(size[::-1])


def _moved(cells: NDArray[np.int32], move: str) -> NDArray[np.int32]:
    for letter in move:
        order = {"d": (0, 2, 1), "r": (1, 2, 0)}.get(letter)
        cells = cells.transpose(order) if order else np.flip(cells, "zyx".index(letter))
    return cells


def mixed_soups(cells: NDArray[np.uint8], numbers: range, size: Point) -> NDArray[np.uint8]:
    """From states indexed [soup, cell]. Each soup lies in the first corner of a box of the whole size."""
    soups, in_turn = np.zeros((len(numbers), *size[::-1]), np.uint8), [*_CUBE.values()] if len(size) == 3 else _SQUARE
    for soup, own, number in zip(soups, cells, numbers, strict=True):
        turn, group = divmod(number, len(in_turn))
        sources = originals(in_turn[group], _shrunk(size, equal_sides(in_turn[group]), turn))
        soup[tuple(map(slice, sources.shape))] = own.take(sources)
    return soups


def _shrunk(size: Point, equal: int, turn: int) -> Point:
    """As the turns go by, each side counts down from the whole to a half, as a digit does. The first is quickest."""
    sides = []
    for whole in min(size[:equal]), *size[equal:]:
        turn, less = divmod(turn, whole - max(whole // 2, 1) + 1)
        sides.append(whole - less)
    return (sides[0],) * equal + tuple(sides[1:])
