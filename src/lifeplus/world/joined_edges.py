"""Golly's ways of joining a flat board's edges, other than the plain torus."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lifeplus.base.errors import LifeError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_NAMES = {"T": "shifted torus", "K": "Klein bottle", "C": "cross-surface", "S": "sphere"}
_SIDE = r"([0-9]{1,40})(\*?)([-+][0-9]{1,40})?"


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
            raise LifeError(f"a {self.name} is flat, and bounded both ways")
        if self.letter == "S" and sizes[0] != sizes[1]:
            raise LifeError("a sphere is square")

    def suffix(self, sizes: tuple[int | None, ...]) -> str:
        sides = [str(side) for side in sizes]
        sides[self.axis] += "*" * (self.letter == "K") + (f"{self.shift:+}" if self.shift else "")
        return self.letter + ",".join(sides[: 1 if self.letter == "S" else 2])

    def sources(self, outside: "NDArray[np.int64]", sizes: tuple[int, ...]) -> "NDArray[np.int64]":
        """The cells that points just outside the board stand for. All are counted from the board's corner."""
        beyond = (outside >= sizes).astype(int) - (outside < 0)
        points, nearest = outside.copy(), outside - beyond
        if self.letter == "S":
            points = nearest[:, ::-1].copy()
        for axis in {"T": [self.axis], "K": [self.axis], "C": [0, 1], "S": []}[self.letter]:
            crossing = beyond[:, 1 - axis]
            if self.letter == "T":
                points[:, axis] += crossing * (self.shift % sizes[axis])
            else:
                points[crossing != 0, axis] = sizes[axis] - 1 - self.shift - points[crossing != 0, axis]
        if self.letter in "CS":
            points[beyond.all(axis=1)] = nearest[beyond.all(axis=1)]
        return points % sizes


def parse_joined_edges(suffix: str) -> tuple[list[int], JoinedEdges] | None:
    """The sides and the joining of `T30+5,20`, `K30*,20`, `C30,20` or `S30`."""
    match = re.fullmatch(rf"([TKCS]){_SIDE}(?:,{_SIDE})?", suffix)
    if not match:
        return None
    letter, sides = match[1], [int(match[2]), int(match[5] or match[2])]
    stars, shifts = [match[3], match[6]], [int(match[4] or 0), int(match[7] or 0)]
    if all(stars) or (any(stars) and letter != "K"):
        raise LifeError("a star marks the one twisted side of a Klein bottle")
    axis = int(not stars[0]) if letter == "K" else int(not shifts[0] and letter == "T")
    if shifts[1 - axis] or (any(shifts) and letter in "CS"):
        raise LifeError("only one side of a torus, or the twisted side of a Klein bottle, can be shifted")
    shift = shifts[axis] if letter == "T" else int(shifts[axis] != 0 and sides[axis] % 2 == 0)
    return sides, JoinedEdges(letter, axis, shift)
