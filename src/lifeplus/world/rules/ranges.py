"""The neighbourhoods of Larger than Life, as a weight for each cell of a square."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.grids import HEXAGONS, SQUARES, Grid

Weights = NDArray[np.int32]
MAX_RANGE = 500
_MOST_GAUSSIAN, _MOST_TRIANGULAR = 50, 250

_MEMBERS: dict[str, Callable[[Any, Any, int], Any]] = {
    "M": lambda x, y, r: abs(x) <= r,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y <= r * r + r,
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),
    "B": lambda x, y, r: (x + y) % 2 == 1,
    "D": lambda x, y, r: (x + y) % 2 == 0,
    "H": lambda x, y, r: abs(x - y) <= r,
    "A": lambda x, y, r: (x * y == 0) | (x == y),
    "3": lambda x, y, r: (x * y == 0) & (x + y < 0) | (x == y) & (x > 0),
}
_LISTED = re.compile(r"([@W])([0-9A-F]+)(?:,([0-9A-F]+))?([HL]?)")


class Weighting(NamedTuple):
    """How the cells around a cell add up to its count."""

    weights: Weights
    values: tuple[int, ...] | None = None
    """What a cell in each state adds, before its weight. None means that only state 1 counts."""
    grid: Grid = SQUARES
    is_triangular: bool = False
    """Whether the weights are upside down for the cells whose x + y is odd."""


@lru_cache(maxsize=8)
def weighting_of(code: str, r: int) -> Weighting:
    """`code` is what follows the N of a rule string, and `r` is the range."""
    most = {"G": _MOST_GAUSSIAN, "L": _MOST_TRIANGULAR}.get(code, MAX_RANGE)
    if not 1 <= r <= most:
        raise RuleError("the range must be from 1 to {}, not {}", most, r)
    if listed := _LISTED.fullmatch(code):
        weights = _read_mask(listed[2], r) if listed[1] == "@" else _read_weights(listed[2], r)
        values = tuple(int(digit, 16) for digit in listed[3]) if listed[3] else None
        return Weighting(weights, values, HEXAGONS if listed[4] == "H" else SQUARES, listed[4] == "L")
    reach = 2 * r if code == "L" else r
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1].astype(np.int32)
    if code == "G":
        return Weighting((r + 1 - abs(x)) * (r + 1 - abs(y)))
    if code != "L" and code not in _MEMBERS:
        raise RuleError("there is no neighbourhood {}", quoted("N" + code))
    members = (abs(y) <= r) & (abs(x) <= 2 * r - abs(y) + (y < 0)) if code == "L" else _MEMBERS[code](x, y, r)
    weights = (members & ((x != 0) | (y != 0))).astype(np.int32)
    return Weighting(weights, None, HEXAGONS if code in ("H", "A", "3") else SQUARES, code == "L")


def _read_mask(digits: str, r: int) -> Weights:
    if len(digits) != r * (r + 1):
        raise RuleError("at range {}, N@ takes {} hex digits, not {}", r, r * (r + 1), len(digits))
    bits = [int(digit, 16) >> bit & 1 for digit in digits for bit in (3, 2, 1, 0)]
    return np.insert(np.array(bits, np.int32), len(bits) // 2, 0).reshape(2 * r + 1, -1)


def _read_weights(digits: str, r: int) -> Weights:
    """Read one or two hex digits for each cell. The highest bit of a weight is its sign."""
    cells = (2 * r + 1) ** 2
    if len(digits) not in (cells, 2 * cells):
        raise RuleError("at range {}, NW takes {} hex digits or twice that, not {}", r, cells, len(digits))
    width = len(digits) // cells
    signs, sizes = np.divmod([int(digits[k : k + width], 16) for k in range(0, len(digits), width)], 16**width // 2)
    return np.asarray(sizes * (1 - 2 * signs), np.int32).reshape(2 * r + 1, -1)


class WeightedOffsets(Sequence[Point]):
    """The offsets that have a weight, in reading order. They are held in an array, since there may be a million."""

    def __init__(self, weights: Weights) -> None:
        points = np.argwhere(weights)[:, ::-1] - len(weights) // 2
        self._points = points[points.any(axis=1)] if points.any() else np.ones((1, 2), np.int64)  # never empty

    def __len__(self) -> int:
        return len(self._points)

    def __getitem__(self, index: Any) -> Any:
        return tuple(self._points[index].tolist())
