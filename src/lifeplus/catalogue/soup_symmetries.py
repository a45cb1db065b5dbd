"""Catagolue's symmetries: how each lays out copies of one random 16x16 square. Where copies overlap, a live cell wins.

A layout is a set of (x, y, source), where the source numbers a cell of the square in reading order. The square starts
with its top right cell at the origin, and the axes of symmetry run through that cell or just beyond it.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.world import HEXAGONS, SQUARES, Grid

SIDE = 16
_MOST_INFLATIONS = 8  # more would fit no board

Layout = frozenset[tuple[int, int, int]]

_LETTERS: dict[str, Callable[[int, int], tuple[int, int]]] = {
    "x": lambda x, y: (-x, y),  # a mirror whose axis runs through cells
    "y": lambda x, y: (x, -y),
    "X": lambda x, y: (1 - x, y),  # a mirror whose axis runs between cells
    "Y": lambda x, y: (x, -1 - y),
    "d": lambda x, y: (-y, -x),  # the diagonal mirror
    "t": lambda x, y: (x - y, x),  # a turn by 60 degrees on a hexagonal grid
    "s": lambda x, y: (x + SIDE // 2, y + SIDE // 2),  # a shift away from the centre
}
"""A move is some of these letters, which are applied in turn. So `xy` is a half turn, and `dy` is a quarter turn."""
_RANDOM_SQUARE = frozenset((x + 1 - SIDE, y, SIDE * y + x) for y in range(SIDE) for x in range(SIDE))


def _image(layout: Layout, move: str) -> Layout:
    for letter in move:
        layout = frozenset((*_LETTERS[letter](x, y), source) for x, y, source in layout)
    return layout


def _closed(layout: Layout, moves: str) -> Layout:
    """The layout together with all its images under the group that the moves generate. Blanks separate the moves."""
    larger = layout.union(*(_image(layout, move) for move in moves.split()))
    return layout if larger == layout else _closed(larger, moves)


def _folded(side: int = -1) -> Layout:
    """The triangle above the diagonal (-1) or below it (1), and its mirror image."""
    return _closed(frozenset(cell for cell in _RANDOM_SQUARE if side * (cell[0] + cell[1]) >= 0), "d")


def _both_diagonals(mirror: str, half_turn: str) -> Layout:
    return _closed(_folded() | _image(_folded(1), mirror), half_turn)


def _across_a_gutter(skew: int) -> Layout:
    return _RANDOM_SQUARE | {(x + skew, -2 - y, source) for x, y, source in _RANDOM_SQUARE}


def _strip(height: int) -> Layout:
    """A strip of that height, in which the square's rows are laid end to end from right to left."""
    rows_in_one = SIDE // height
    return frozenset((x - SIDE * (y % rows_in_one), y // rows_in_one, source) for x, y, source in _RANDOM_SQUARE)


_ON_ANY_GRID: dict[str, Callable[[], Layout]] = {
    "C1": lambda: _RANDOM_SQUARE,
    "C2_1": lambda: _closed(_RANDOM_SQUARE, "xy"),
    "C2_4": lambda: _closed(_RANDOM_SQUARE, "XY"),
    "D2_x": _folded,
    "D4_x1": partial(_both_diagonals, "x", "xy"),
    "D4_x4": partial(_both_diagonals, "X", "XY"),
    **{f"{height}x{SIDE * SIDE // height}": partial(_strip, height) for height in (8, 4, 2, 1)},
}
_ON_SQUARES: dict[str, Callable[[], Layout]] = {
    "C2_2": lambda: _closed(_image(_RANDOM_SQUARE, "d"), "Xy"),
    "C4_1": lambda: _closed(_RANDOM_SQUARE, "dy"),
    "C4_4": lambda: _closed(_RANDOM_SQUARE, "dY"),
    "D2_+1": lambda: _closed(_RANDOM_SQUARE, "y"),
    "D2_+2": lambda: _closed(_RANDOM_SQUARE, "Y"),
    "D4_+1": lambda: _closed(_RANDOM_SQUARE, "x y"),
    "D4_+2": lambda: _closed(_RANDOM_SQUARE, "X y"),
    "D4_+4": lambda: _closed(_RANDOM_SQUARE, "X Y"),
    "D8_1": lambda: _closed(_folded(), "dy"),
    "D8_4": lambda: _closed(_folded(), "dY"),
    **{f"D2_+1_gO1s{skew}": partial(_across_a_gutter, skew) for skew in range(3)},
}
_ON_HEXAGONS: dict[str, Callable[[], Layout]] = {
    "C3_1": lambda: _closed(_image(_RANDOM_SQUARE, "s"), "tt"),
    "C6": lambda: _closed(_RANDOM_SQUARE, "t"),
    "D2_xo": lambda: _image(_folded(), "y"),
    "D6_1": lambda: _closed(_image(_folded(), "s"), "tt"),
    "D6_1o": lambda: _closed(_image(_folded(), "y"), "tt"),
    "D12": lambda: _closed(_image(_folded(), "s"), "t"),
}
_LAYOUTS = _ON_ANY_GRID | _ON_SQUARES | _ON_HEXAGONS
_GPU_NAMES = {
    **{"G" + name[1:]: name for name in ("C1", "C2_1", "C2_2", "C2_4")},
    **{"H" + name[1:]: name for name in ("D2_+1", "D2_+2", "D4_+1", "D4_+2", "D4_+4")},
}
"""Catagolue keeps the censuses of GPUs apart, but their soups are the same."""


class Symmetry(NamedTuple):
    sources: NDArray[np.intp]
    """Indexed [copy, y, x]: the number of the square's cell that lies there, or 256 if none does."""
    scale: int
    """Each `i` before a name inflates every cell to 2x2."""

    @property
    def size(self) -> Point:
        _, height, width = self.sources.shape
        return self.scale * width, self.scale * height

    def soups(self, squares: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Lay out squares indexed [soup, cell] as soups indexed [soup, y, x]."""
        cells: NDArray[np.uint8] = np.pad(squares, ((0, 0), (0, 1))).take(self.sources, axis=1).max(axis=1)
        return cells if self.scale == 1 else cells.repeat(self.scale, axis=1).repeat(self.scale, axis=2)


def names_on(grid: Grid) -> list[str]:
    """The names of the grid's symmetries, leaving out the inflated ones and those for GPUs."""
    return sorted({SQUARES: _ON_ANY_GRID | _ON_SQUARES, HEXAGONS: _ON_ANY_GRID | _ON_HEXAGONS}.get(grid, {}))


def plain_name(name: str) -> str:
    """Return the name of the layout that an inflated symmetry, or a GPU's, is made from."""
    uninflated = name.lstrip("i")
    return _GPU_NAMES.get(uninflated, uninflated)


def symmetry_named(name: str, grid: Grid) -> Symmetry | None:
    """The symmetry of that name, or None if the grid has no such symmetry."""
    inflations, plain = len(name) - len(name.lstrip("i")), plain_name(name)
    if plain not in names_on(grid) or inflations > (_MOST_INFLATIONS if grid == SQUARES else 0):
        return None
    return Symmetry(_sources(plain), 2**inflations)


@cache
def _sources(name: str) -> NDArray[np.intp]:
    copies = defaultdict(list)
    for x, y, source in _LAYOUTS[name]():
        copies[y, x].append(source)
    places = np.array(list(copies))
    places -= places.min(axis=0)
    sources = np.full((max(map(len, copies.values())), *places.max(axis=0) + 1), SIDE * SIDE, np.intp)
    for (y, x), own in zip(places, copies.values(), strict=True):
        sources[: len(own), y, x] = own
    return sources
