"""Symmetric soups of any size, for each group of the rotations and reflections of a square or a cube.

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
"""The name of a series in which each soup has another group and size."""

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
"""The subgroups of the cube's symmetries, one from each conjugacy class, under their Schoenflies names."""
_SQUARE = "", "x", "d", "xy", "dx", "x y", "d xy", "x d"
"""The subgroups of the square's symmetries. They need no names here, since Catagolue's symmetries cover them."""


@cache
def groups(dimensions: int) -> dict[str, str]:
    """The name of each group, and its moves with blanks between them."""
    return _IN_WORDS | _CUBE if dimensions == 3 else _IN_WORDS


def equal_sides(moves: str) -> int:
    """How many of the first sides of a soup must be equal for the group to fit it."""
    return 3 if "r" in moves else 2 if "d" in moves else 1


@lru_cache(maxsize=4096)
def originals(moves: str, size: Point) -> NDArray[np.int32]:
    """For each cell of a soup, the index of the cell that it copies: the first of its orbit in reading order."""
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
    """Make soups from random states indexed [soup, cell]. Each lies in the first corner of a box of the whole size."""
    soups, in_turn = np.zeros((len(numbers), *size[::-1]), np.uint8), [*_CUBE.values()] if len(size) == 3 else _SQUARE
    for soup, own, number in zip(soups, cells, numbers, strict=True):
        turn, group = divmod(number, len(in_turn))
        sources = originals(in_turn[group], _shrunk(size, equal_sides(in_turn[group]), turn))
        soup[tuple(map(slice, sources.shape))] = own.take(sources)
    return soups


def _shrunk(size: Point, equal: int, turn: int) -> Point:
    """The size of the soups in one turn through the groups.

    The sides count down from their whole length to a half, like the digits of a number. The first changes most often.
    """
    sides = []
    for whole in min(size[:equal]), *size[equal:]:
        turn, less = divmod(turn, whole - max(whole // 2, 1) + 1)
        sides.append(whole - less)
    return (sides[0],) * equal + tuple(sides[1:])
