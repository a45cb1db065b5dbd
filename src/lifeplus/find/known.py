"""What the user knows of the cells before a search: an array, a grid of text, or a marked pattern."""

import os
import re
import sys
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.formats import parse, read_file
from lifeplus.formats.files import reading
from lifeplus.formats.text import decoded
from lifeplus.position import Arrangement, placed_in
from lifeplus.position.arrangement import as_array
from lifeplus.sources import RandomOptions, resolve
from lifeplus.world import Rule, WorldChoice
from lifeplus.world.rules.rule import Meaning

UNKNOWN, ALIVE, STABLE = -1, -2, -3
"""A known cell is a state or one of these. ALIVE is any colour, and STABLE is unknown but equal in every generation."""

Known: TypeAlias = str | os.PathLike[str] | Arrangement | ArrayLike
KnownCells = NDArray[np.int16]
"""Indexed [generation, y, x] or [generation, z, y, x]."""

MOST_CELLS = 250_000
"""The most cells that a search may look at, in all its generations together."""
_BYTES_READ = 16 * MOST_CELLS
_SIGNS = {".": 0, "?": UNKNOWN, "=": STABLE, **dict.fromkeys("oOX*", ALIVE), **{str(k): k for k in range(10)}}
_COMMENT = re.compile(r"^[ \t]*[!#].*\n?", re.MULTILINE)
_BLUE, _RED = 2, 4  # states of a History or Super rule


def opened(known: Known | None) -> Known | None:
    """Turn a file, text or a name into a pattern, or into the rows of a grid. Anything else stays as it is."""
    if not isinstance(known, str | os.PathLike):
        return known
    text = source = os.fspath(known)
    path = os.path.expanduser(source)  # noqa: PTH111
    if is_file := os.path.isfile(path):  # noqa: PTH113 (`Path` raises on text that is too long to be a path)
        with reading(path) as stream:
            text = decoded(stream.read(_BYTES_READ))
    elif source == "-":
        text = sys.stdin.read(_BYTES_READ)
    rows = _COMMENT.sub("", text).strip()
    has_only_signs = rows and set("".join(rows.split())) <= {*_SIGNS, "/"}
    if ("?" in rows or has_only_signs) and not text.startswith("#Life"):
        return rows
    if is_file:
        return read_file(path)
    return parse(text) if "\n" in text else resolve(text, WorldChoice(), RandomOptions()).pattern


def known_cells(given: Known | None, rule: Rule) -> KnownCells | None:
    """Read what `opened` has returned."""
    if given is None:
        return None
    if isinstance(given, str | os.PathLike):
        cells = _from_grid(str(given), rule.dimensions)
    else:
        cells = _from_pattern(given, rule) if isinstance(given, Arrangement) else as_array(given)
    if cells.ndim - rule.dimensions not in (0, 1) or not cells.size or cells.dtype.kind not in "biu":
        raise LifeError("the known cells must be a {}D grid of whole numbers, or a list of such grids", rule.dimensions)
    if (least := int(cells.min())) < STABLE or cells.max() > rule.top_state:
        raise LifeError("{} has no state {}", rule, least if least < STABLE else int(cells.max()))
    return cells.astype(np.int16).reshape(-1, *cells.shape[-rule.dimensions :])


def _from_grid(text: str, dimensions: int) -> KnownCells:
    """A blank line starts the next generation, and a slash the next sheet. A short row ends in empty cells."""
    if strange := next((sign for sign in text if sign not in _SIGNS and sign != "/" and not sign.isspace()), None):
        raise LifeError("a known cell is one of . o ? = or a digit, not {}", quoted(strange))
    if "*" in text and re.search(r"\d", text):
        raise LifeError("among digits, * could mean a live cell or an unknown one; write o or ?")
    if "/" in text and dimensions == 2:
        raise LifeError("the known cells have several sheets, but the rule is 2D")
    rows = {
        (generation, z, y): [_SIGNS[sign] for sign in "".join(row.split())]
        for generation, grid in enumerate(re.split(r"\n\s*\n", re.sub(r"\s*/\s*", "/", text)))
        for z, sheet in enumerate(grid.split("/"))
        for y, row in enumerate(sheet.splitlines())
    }
    shape = (*(1 + max(along) for along in zip(*rows, (0, 0, 0), strict=True)), max(map(len, rows.values()), default=0))
    _check_size(shape)
    cells = np.zeros(shape, np.int16)
    for at, row in rows.items():
        cells[at][: len(row)] = row
    return cells if dimensions == 3 else cells[:, 0]


def _from_pattern(pattern: Arrangement, rule: Rule) -> KnownCells:
    """Red cells are empty and blue ones are unknown. If no cell is blue, the cells without a mark are unknown."""
    if not (box := pattern.bounds and pattern.bounds.hull(pattern.frame or pattern.bounds)):
        raise LifeError("the pattern of known cells is empty")
    _check_size(box.size)
    if not (pattern.rule and Meaning.DEAD_MARK in pattern.rule.meanings):
        own = placed_in(Arrangement.of(pattern, frame=box).normalized(), WorldChoice(rule, (), colours=rule.colours))
        states = own.to_array().astype(np.int16)
        return np.where(states > 0, states, UNKNOWN)
    states = pattern.to_array(box).astype(np.int16)
    if strange := [state for state in pattern.populations if state % 2 == 0 and state not in (_BLUE, _RED)]:
        raise LifeError("a known cell may be live, empty, blue (state 2) or red (state 4), not in state {}", strange[0])
    is_unknown = states == (_BLUE if _BLUE in pattern.populations else 0)
    return np.select([states % 2 == 1, is_unknown], [ALIVE, UNKNOWN], 0).astype(np.int16)


def _check_size(sides: tuple[int, ...]) -> None:
    check_cell_count(int(np.prod(sides, dtype=object)), Message("the grid of known cells"))


def check_cell_count(count: int, name: Message) -> None:
    if count > MOST_CELLS:
        raise LifeError(
            "{} is too large: it has {:,} cells in all its generations, and the limit is {:,}", name, count, MOST_CELLS
        )
