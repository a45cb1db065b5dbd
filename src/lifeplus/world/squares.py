"""The names of squares: `b2` on a board, `Bb2` in a volume. Sheets run along z, files along x, ranks against y."""

import re
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import FormatError, quoted

MAX_SIDE = 26
_LATIN_TWINS = str.maketrans("АВСЕНКМОРТХасеорху", "ABCEHKMOPTXaceopxy")


def latin(text: str) -> str:
    """Replace the Cyrillic letters that look Latin with the Latin ones."""
    return text.translate(_LATIN_TWINS)


def covers(board: Box | None) -> bool:
    """Whether there are enough letters to name every square of the board."""
    return board is not None and max(board.size) <= MAX_SIDE


def square_index(name: str) -> Point:
    """Return (file, rank) or (file, rank, sheet), each counted from 0. The case of the letters does not matter."""
    match = re.fullmatch("([a-z]?)([a-z])([0-9]{1,9})", latin(name).strip().lower())
    if not match:
        raise FormatError("{} is not a square such as b2 or Bb2", quoted(name))
    if not 1 <= int(match[3]) <= MAX_SIDE:
        raise FormatError("the square {} is off the board: ranks run from 1 to at most {}", name.strip(), MAX_SIDE)
    return ascii_lowercase.index(match[2]), int(match[3]) - 1, *map(ascii_lowercase.index, match[1])


def point_at(index: Point, board: Box) -> Point:
    file, rank, *sheet = index
    return board.min[0] + file, board.max[1] - rank, *(board.min[2] + z for z in sheet)


def index_of(point: Sequence[int], board: Box) -> Point:
    x, y, *rest = point
    return x - board.min[0], board.max[1] - y, *(z - board.min[2] for z in rest)


def square_name(index: Point) -> str:
    file, rank, *sheet = index
    return "".join(ascii_uppercase[z] for z in sheet) + f"{ascii_lowercase[file]}{rank + 1}"
