"""Lists of cells: pairs of coordinates, or a table whose heading names its columns."""

import csv
import re
from array import array
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from lifeplus.base import memory
from lifeplus.base.errors import FormatError, Message, note, quoted
from lifeplus.formats.grid import DIVIDER, SEPARATORS
from lifeplus.formats.reading import Reading
from lifeplus.formats.text import START_LIMIT, on_line
from lifeplus.position import Arrangement

PAIR = r"-?[0-9]{1,18}(?:[ \t]*+[,;][ \t]*+|[ \t]++)-?[0-9]{1,18}"
_PAIRS = re.compile(
    rf"""\s*+ (?: (?:{PAIR}[ \t]*+(?:\n\s*+|\Z))++                          # one on each line
                | [\[{{(]?\s* (?:[\[({{]\s*+{PAIR}\s*+[])}}][,\s]*+)++ [])}}]?  # each in brackets
    ) \s*+""",
    re.VERBOSE,
)
_NAMED_PAIRS = re.compile(
    r"""\s*+ \[ (?: \s*+ \{ \s*+["']?x["']?\s*:\s*-?\d{1,18} \s*,
                            \s*+["']?y["']?\s*:\s*-?\d{1,18} \s*\} \s*+,? )++ \s*\]""",
    re.VERBOSE | re.ASCII,
)
_FIELD = r"""(?:^|(?<=[,;\t|]))[ ]*+"?(?:{})"?[ ]*+(?:[,;\t|]|$)"""
HEADING = re.compile(
    rf"""^(?: (?=.{{0,999}}?{_FIELD.format("x|col|column")}) (?=.{{0,999}}?{_FIELD.format("y|row")}) .*
            | (?=.*x)(?=.*y) (?:[ ]*+"?(?:[xyz]|state)\b"?){{2,4}} [ ]*+
          ) \n (?=[-:|,;\s]*+.*\d)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_SYNONYMS = {
    "col": "x",
    "column": "x",
    "row": "y",
    **dict.fromkeys(["alive", "live", "value"], "state"),
    **dict.fromkeys(["gen", "step", "t", "time", "frame"], "generation"),
}
_OTHER_NUMBER = re.compile(
    r"(?ai)(?<![\w.])(?:true|false|[0-9]{1,18}(?:\.0+|(?:\.[0-9]{1,20})?e[-+]?[0-9]{1,2}))(?![\w.])"
)
"""Spreadsheets and NumPy may write a whole number in these ways."""
_TRUTHS = {"true": "1", "false": "0"}
_BYTES_PER_CHARACTER = 25  # the memory for each character of the text, while the cells are sorted


def are_pairs(text: str) -> bool:
    """Whether the text is only pairs. Unless x and y are named, 0 and one other number make a grid instead."""
    numbers = set(re.findall(r"-?\d+", text.lstrip()[:START_LIMIT]))
    could_be_a_grid = len(numbers) < 2 or (len(numbers) == 2 and "0" in numbers)
    return bool(_NAMED_PAIRS.fullmatch(text) or (not could_be_a_grid and _PAIRS.fullmatch(text)))


def read_pairs(text: str, reading: Reading) -> Arrangement:
    memory.require(_BYTES_PER_CHARACTER * len(text), Message("the list of cells"))
    reading.leave_out_prose(PAIR)
    note("Each pair of numbers was read as a cell's x and y, with y growing downwards.")
    return Arrangement.from_cells(np.array(re.findall(r"-?\d+", text), np.int64).reshape(-1, 2))


def read_table(text: str, reading: Reading) -> Arrangement:
    memory.require(_BYTES_PER_CHARACTER * len(text), Message("the list of cells"))
    rows = _rows(text)
    names = [_SYNONYMS.get(name := field.strip().lower(), name) for field in next(rows)[1]]
    used = [name for name in ("x", "y", "z", "state", "generation") if name in names]
    if used[:2] != ["x", "y"] or any(names.count(name) > 1 for name in used):
        raise FormatError("the table's heading must name each of its columns once, and x and y among them")
    columns, numbers = [names.index(name) for name in used], array("q")
    for line, fields in rows:
        if any(fields[len(names) :]):
            raise on_line(line, Message("this row has more fields than the heading"))
        try:
            numbers.extend([int(fields[column]) for column in columns])
        except (ValueError, IndexError, OverflowError):
            raise on_line(line, Message("under this heading a row is {} whole numbers", len(used))) from None
    table = dict(zip(used, np.array(numbers).reshape(-1, len(used)).T, strict=True))
    if len(generations := np.unique(table.pop("generation", 0))) > 1:
        raise FormatError("the table holds several generations; keep the rows of only one")
    if spare := [name for name in names if name and name not in used]:
        note("The table's other columns were left out: {}.", quoted(", ".join(spare)))
    reading.generation, states = int(generations.max(initial=0)), table.pop("state", 1)
    return Arrangement.from_cells(np.column_stack([*table.values()]), states)


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the fields of each line that has any. The heading shows what separates the fields."""
    heading = text.lstrip("\n").partition("\n")[0]
    separator = max(SEPARATORS, key=heading.count) if set(heading) & set(SEPARATORS) else " "
    text = _OTHER_NUMBER.sub(
        lambda number: _TRUTHS.get(number[0].lower()) or f"{Decimal(number[0]).normalize():f}", text
    )
    lines = (line[0].strip(" \n") for line in re.finditer(".*\n?", DIVIDER.sub("", text)))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield from ((reader.line_num, fields) for fields in reader if any(fields))
    except csv.Error as error:
        raise on_line(reader.line_num, Message(str(error))) from None
