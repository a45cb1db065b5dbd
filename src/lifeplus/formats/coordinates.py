"""Lists of cells, written as pairs of coordinates, or as a table with a heading."""

import re
from collections.abc import Sequence

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import hull
from lifeplus.formats.reading import Reading
from lifeplus.formats.text import START_LIMIT, Span, mistake
from lifeplus.pattern import Pattern
from lifeplus.storage import BitPlanes, CellList, Cells, bits
from lifeplus.storage.cells import Points
from lifeplus.storage.points import box_around

NUMBER = r"[-+]?(?:[0-9]{1,18}|10{18})"
_BYTES_PER_SORTED_CELL = 100
_GAP, _WHOLE = r"(?:[ \t]*+[,;][ \t]*+|[ \t]++)", "-?[0-9]{1,18}"
_PAIR = _WHOLE + _GAP + _WHOLE
_HEADING = re.compile(
    rf'\s*+"?x"?{_GAP}"?y"?(?P<z>{_GAP}"?z"?)?(?P<state>{_GAP}"?state"?)?[ \t]*+\n(?=\s*+{_WHOLE})', re.IGNORECASE
)
_BARE = re.compile(
    rf"""\A\s*+ (?:[ \t]*+{_PAIR}[ \t]*+(?:\n|\Z))++ \s*+\Z
      | \A\s*+(?:\w+\s*=\s*)?[\[{{]?\s*+ (?:[\[(]\s*+{_PAIR}\s*+[])][,\s]*+)++ []}}]?\s*+\Z""",
    re.VERBOSE | re.IGNORECASE,
)


def find(text: str) -> Span | None:
    """A table, or nothing but pairs, with more different numbers than a grid two cells wide would have."""
    if _HEADING.match(text):
        return Span(0, len(text))
    if not _BARE.match(text):
        return None
    numbers = set(re.findall(r"(?<!\w)-?\d+", text[:START_LIMIT]))
    return Span(0, len(text)) if len(numbers) > 2 else None


def read(text: str, reading: Reading) -> Pattern:
    memory.require(_BYTES_PER_SORTED_CELL * len(text) // 4, "the list of cells")
    if heading := _HEADING.match(text):
        return _table(text, heading)
    reading.note("Each pair of numbers was read as a cell's x and y, with y growing downwards.")
    return Pattern(cells_at([_numbers(text).reshape(-1, 2)]))


def _table(text: str, heading: re.Match[str]) -> Pattern:
    dimensions = 3 if heading["z"] else 2
    columns = dimensions + bool(heading["state"])
    rows = re.compile(rf"(?:\s*+{_GAP.join([_WHOLE] * columns)}[ \t]*+(?:\n|\Z))*+\s*+").match(text, heading.end())
    assert rows
    if rows.end() < len(text):
        raise mistake(text, rows.end(), f"under this heading a row is {columns} whole numbers")
    table = _numbers(text).reshape(-1, columns)
    return Pattern.from_cells(table[:, :dimensions], table[:, -1] if heading["state"] else 1)


def _numbers(text: str) -> Points:
    return np.array(re.findall(r"(?<!\w)-?\d+", text), np.int64)


def pairs_in(text: str) -> Points | None:
    """None unless each line is empty, or plainly two whole numbers."""
    data = text.encode("ascii", "replace")
    if data.translate(None, b"0123456789- \t\n"):
        return None
    codes = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    edges = np.flatnonzero(np.diff(codes > ord(" ")))
    starts, ends = edges[::2] + 1, edges[1::2] + 1
    on_each_line = np.diff(np.searchsorted(starts, np.flatnonzero(codes == ord("\n"))))
    is_negative = codes[starts] == ord("-")
    digits = ends - starts - is_negative
    if (on_each_line & ~2).any() or is_negative.sum() != data.count(b"-") or ((digits < 1) | (digits > 18)).any():
        return None
    numbers = np.zeros(len(starts), np.int64)
    for place in range(digits.max(initial=0)):
        numbers += (codes[ends - 1 - place] - ord("0")) * (digits > place) * np.int64(10**place)
    return np.where(is_negative, -numbers, numbers).reshape(-1, 2)


def cells_at(pieces: Sequence[Points]) -> Cells:
    """From points in any order, which may repeat."""
    box, count = hull(*map(box_around, pieces)), sum(map(len, pieces))
    if box is None:
        return CellList.empty(2)
    if not bits.is_compact(box.within_limits(), count):
        memory.require(_BYTES_PER_SORTED_CELL * count, f"a list of {count:,} cells")
        return CellList.from_unsorted(np.concatenate(pieces), np.ones(count, np.uint8))
    words = bits.blank(box, 1)
    for x, y in (np.subtract(piece, box.min).T for piece in pieces):
        np.bitwise_or.at(words[0], (y, x >> 6), np.uint64(1) << (x & 63).astype(np.uint64))
    return BitPlanes(words, box)
