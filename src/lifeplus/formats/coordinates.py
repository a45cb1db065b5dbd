"""Lists of cells: pairs of coordinates, or a table whose heading names its columns."""

import csv
import re
from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import MAX_COORDINATE, hull
from lifeplus.base.errors import FormatError, note, quoted
from lifeplus.formats.grid import MARKDOWN_DIVIDER, SEPARATORS
from lifeplus.formats.reading import Reading
from lifeplus.formats.text import START_LIMIT
from lifeplus.position import Arrangement
from lifeplus.storage import BitPlanes, CellList, Cells, bits
from lifeplus.storage.cells import Points
from lifeplus.storage.points import box_around

NUMBER = r"[-+]?(?:[0-9]{1,18}|10{18})"
_BYTES_PER_SORTED_CELL = 100
_PAIR = r"-?[0-9]{1,18}(?:[ \t]*+[,;][ \t]*+|[ \t]++)-?[0-9]{1,18}"
_PAIRS = re.compile(
    rf"""\s*+ (?: (?:{_PAIR}[ \t]*+(?:\n\s*+|\Z))++                          # one on each line
                | [\[{{(]?\s* (?:[\[({{]\s*+{_PAIR}\s*+[])}}][,\s]*+)++ [])}}]?  # each in brackets
    ) \s*+""",
    re.VERBOSE,
)
_FIELD = r"""(?:^|(?<=[,;\t|]))[ ]*+"?(?:{})"?[ ]*+(?:[,;\t|]|$)"""
HEADING = re.compile(
    rf"""^(?: (?=.{{0,999}}?{_FIELD.format("x|col|column")}) (?=.{{0,999}}?{_FIELD.format("y|row")}) .*
            | (?=.*x)(?=.*y) (?:[ ]*+"?(?:[xyz]|state)\b"?){{2,4}} [ ]*+
          ) \n (?=[-:|,;\s]*+.*\d)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_SYNONYMS = {"col": "x", "column": "x", "row": "y", "alive": "state", "live": "state", "value": "state"}
_SYNONYMS |= dict.fromkeys(["gen", "step", "t", "time", "frame"], "generation")


def are_pairs(text: str) -> bool:
    """Whether the text is only pairs, with more different numbers than a grid two cells wide would have."""
    return bool(_PAIRS.fullmatch(text)) and len(set(re.findall(r"-?\d+", text.lstrip()[:START_LIMIT]))) > 2


def read_pairs(text: str, reading: Reading) -> Arrangement:
    memory.require(_BYTES_PER_SORTED_CELL * len(text) // 4, "the list of cells")
    note("Each pair of numbers was read as a cell's x and y, with y growing downwards.")
    return Arrangement(cells_at([np.array(re.findall(r"-?\d+", text), np.int64).reshape(-1, 2)]))


def read_table(text: str, reading: Reading) -> Arrangement:
    memory.require(_BYTES_PER_SORTED_CELL * len(text) // 4, "the list of cells")
    rows = _rows(text)
    names = [_SYNONYMS.get(name := field.strip().lower(), name) for field in next(rows)[1]]
    used = [name for name in ("x", "y", "z", "state", "generation") if name in names]
    if used[:2] != ["x", "y"] or any(names.count(name) > 1 for name in used):
        raise FormatError("the table's heading must name each of its columns once, and x and y among them")
    columns, numbers = [names.index(name) for name in used], array("q")
    for line, fields in rows:
        try:
            if len(fields) > len(names) and any(fields[len(names) :]):
                raise ValueError
            numbers.extend([int(fields[column]) for column in columns])
        except (ValueError, IndexError, OverflowError):
            raise FormatError(f"line {line}: under this heading a row is {len(used)} whole numbers") from None
    table = dict(zip(used, np.array(numbers).reshape(-1, len(used)).T, strict=True))
    if len(generations := np.unique(table.pop("generation", 0))) > 1:
        raise FormatError("the table holds several generations; keep the rows of only one")
    if spare := [name for name in names if name and name not in used]:
        note(f"The table's other columns were left out: {quoted(', '.join(spare))}.")
    reading.generation, states = int(generations.max(initial=0)), table.pop("state", 1)
    return Arrangement.from_cells(np.column_stack([*table.values()]), states)


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the fields of each line that has any. The heading shows what separates them."""
    heading = text.lstrip("\n").partition("\n")[0]
    separator = max(SEPARATORS, key=heading.count) if set(heading) & set(SEPARATORS) else " "
    plain = re.sub(r"\.0\b", "", MARKDOWN_DIVIDER.sub("", text) if "|" in heading else text)
    lines = (line[0].strip(" \n") for line in re.finditer(".*\n?", plain))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield from ((reader.line_num, fields) for fields in reader if any(fields))
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None


def pairs_in(text: str) -> Points | None:
    """The pairs, if each line is either empty or two whole numbers, and otherwise None."""
    try:
        pairs = np.loadtxt(["0 0", *text.split("\n")], np.int64, comments=None, ndmin=2)  # the first sets the width
    except ValueError:
        return None
    return pairs[1:] if -MAX_COORDINATE <= pairs.min() <= pairs.max() <= MAX_COORDINATE else None


def cells_at(pieces: Sequence[Points]) -> Cells:
    """The live cells at some points, which may be in any order and may repeat."""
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
