"""Golly's ways of joining a 2D board's edges, other than the plain torus.

Each tiles the plane with copies of the board, which are shifted, mirrored or turned. A point's *laps* say in which
copy it lies: how many boards it is from the real one, along each axis.
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.errors import Message, RuleError

_NAMES = {"T": Message("shifted torus"), "K": Message("Klein bottle"), "C": "cross-surface", "S": "sphere"}
_SIDE = r"([0-9]{1,40})(\*?)([-+][0-9]{1,40})?"
_SAME, _HALF_TURN = ((1, 0), (0, 1)), ((-1, 0), (0, -1))
_X_MIRRORED, _Y_MIRRORED = ((-1, 0), (0, 1)), ((1, 0), (0, -1))
_LEFT_TURN, _RIGHT_TURN = ((0, -1), (1, 0)), ((0, 1), (-1, 0))


@dataclass(frozen=True)
class JoinedEdges:
    letter: str
    axis: int = 0
    """The coordinate that is shifted or mirrored when the other one passes an edge."""
    shift: int = 0

    @property
    def name(self) -> str:
        return _NAMES[self.letter]

    def check(self, sizes: tuple[int | None, ...]) -> None:
        if len(sizes) != 2 or None in sizes:
            raise RuleError("a {} must be 2D, and bounded both ways", Message(self.name))
        if self.letter == "S" and sizes[0] != sizes[1]:
            raise RuleError("a sphere is square")

    def suffix(self, sizes: tuple[int | None, ...]) -> str:
        sides = [str(side) for side in sizes]
        sides[self.axis] += "*" * (self.letter == "K") + (f"{self.shift:+}" if self.shift else "")
        return self.letter + ",".join(sides[: 1 if self.letter == "S" else 2])

    def orientations(self, laps: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each copy of the board, the matrix that turns a step in that copy into a step on the board."""
        by_odd_laps = {  # along neither axis, x, y and both
            "T": [_SAME] * 4,
            "K": [_SAME, _Y_MIRRORED] * 2 if self.axis else [_SAME, _SAME, _X_MIRRORED, _X_MIRRORED],
            "C": [_SAME, _Y_MIRRORED, _X_MIRRORED, _HALF_TURN],
            "S": [_SAME, _LEFT_TURN, _RIGHT_TURN, _HALF_TURN],
        }
        return np.array(by_odd_laps[self.letter], np.int64).take(laps % 2 @ (1, 2), axis=0)

    def wrapped(self, points: NDArray[np.int64], sizes: tuple[int, ...]) -> NDArray[np.int64]:
        """The cell that each point stands for. Points and cells are counted from the board's corner."""
        laps, within = np.divmod(points, sizes)
        matrices = self.orientations(laps)
        cells = np.einsum("...i,...ij->...j", within, matrices) + matrices.sum(axis=-2).clip(max=0)
        crossings, side = laps[..., 1 - self.axis], sizes[self.axis]
        if self.letter == "K":
            cells[..., self.axis] -= crossings % 2 * self.shift
        elif self.shift:  # the product may pass 64 bits
            cells[..., self.axis] += np.asarray(crossings.astype(object) * self.shift % side, np.int64)
        return np.asarray(cells % sizes)


def parse_joined_edges(suffix: str) -> tuple[list[int | None], JoinedEdges | None] | None:
    """Read the sides and the way of joining from `T30+5,20`, `K30*,20`, `C30,20` or `S30`. A plain torus has none."""
    match = re.fullmatch(rf"([TKCS]){_SIDE}(?:,{_SIDE})?", suffix)
    if not match:
        return None
    letter, sides = match[1], (int(match[2]), int(match[5] or match[2]))
    stars, shifts = [match[3], match[6]], [int(match[4] or 0), int(match[7] or 0)]
    if all(stars) or (any(stars) and letter != "K"):
        raise RuleError("a star marks the one twisted side of a Klein bottle")
    axis = int(not stars[0]) if letter == "K" else int(not shifts[0] and letter == "T")
    if shifts[1 - axis] or (any(shifts) and letter in "CS"):
        raise RuleError("only one side of a torus, or the twisted side of a Klein bottle, can be shifted")
    shift = shifts[axis] if letter == "T" else int(shifts[axis] != 0 and sides[axis] % 2 == 0)
    return [side or None for side in sides], JoinedEdges(letter, axis, shift) if letter != "T" or shift else None
