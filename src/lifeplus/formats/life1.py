"""Life 1.05, which is pictures at positions; Life 1.06, which is coordinates; and XLife, which has both."""

import re
from array import array
from collections.abc import Iterator

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import MAX_COORDINATE, TOO_FAR
from lifeplus.base.errors import FormatError, LifeError, Message, note, quoted
from lifeplus.formats.grid import read_counted
from lifeplus.formats.metadata import metadata_lines, stated_world, tagged_lines
from lifeplus.formats.reading import Reading
from lifeplus.formats.rule_mentions import statement_in
from lifeplus.formats.text import on_line
from lifeplus.position import Arrangement
from lifeplus.storage import BitPlanes, CellList, Cells, Points, bits, box_around

_PAIR = r"[-+−]?+1?[0-9]{1,18}+[ \t,]++[-+−]?+1?[0-9]{1,18}+"
_LINES = re.compile(
    rf"""(?P<pairs> (?: -?+[0-9]{{1,18}}+ [ ] -?+[0-9]{{1,18}}+ \n ){{1,9999}}+  # the usual spelling is found sooner
                 | (?: [ \t]*+ {_PAIR} [ \t]*+ \n ){{1,9999}}+ )
       | (?P<rows> (?: [ \t]*+ (?:[0-9]{{0,4}}+[.*oO]++)++ [ \t]*+ \n ){{1,2000}}+ )
       | \s*\n | .+\n""",
    re.VERBOSE,
)
"""Pairs and the rows of pictures are read many lines at a time, and any other line by itself."""
_BYTES_PER_SORTED_CELL, _CELLS_AT_ONCE = 100, 1 << 14
_SMALL_PICTURE = 1000  # characters


class _BlockReader:
    """A block is the whole file, or a part that XLife's `#B` names and `#I` includes.

    A block holds the x and y of each cell as 64-bit integers, end to end.
    """

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.blocks: dict[str | None, bytearray] = {None: bytearray()}
        self.block = self.blocks[None]
        self.included: set[str | None] = {None}
        self.next_row = self.origin = 0, 0
        """Where the next row of a picture starts, and what is added to each pair of coordinates."""
        self.indents: set[int] = set()
        self.nbytes = 0

    def take(self, lines: re.Match[str], number: int) -> None:
        text = lines[0].strip()
        if lines["pairs"]:
            self._add_points(np.fromstring(_plain(text), np.int64, sep=" ").reshape(-1, 2), self.origin)
        elif lines["rows"]:
            self._take_rows(lines["rows"])
        elif text.startswith("#"):
            self._take_tagged(text, number)
        elif text:
            raise FormatError("{} is neither two coordinates within 10^18 nor a row of '.' and '*'", quoted(text, 40))

    def _add_points(self, points: Points, offset: tuple[int, int]) -> None:
        moved = points + offset if any(offset) else points
        self._add(moved.tobytes(), np.abs(moved).max(initial=0))

    def _add(self, coordinates: bytes, farthest: int) -> None:
        if farthest > MAX_COORDINATE:
            raise FormatError(TOO_FAR)
        self.nbytes += len(coordinates)
        memory.require(self.nbytes, Message("the list of cells"))
        self.block += coordinates

    def _take_rows(self, lines: str) -> None:
        rows = lines.splitlines()
        self.indents |= {len(row) - len(row.lstrip()) for row in rows}
        if len(self.indents) > 1:
            raise FormatError("the rows are not indented alike; draw a dead cell as '.', and not as a blank")
        left, top = self.next_row
        if len(lines) > _SMALL_PICTURE or re.search("[0-9]", lines):
            self._add_points(read_counted(rows).cells.listed().points, self.next_row)
        else:  # without NumPy, a file of many small pictures is read far more quickly
            cells = [
                at
                for y, row in enumerate(lines.split(), top)
                for x, cell in enumerate(row, left)
                if cell != "."
                for at in (x, y)
            ]
            self._add(array("q", cells).tobytes(), max(map(abs, cells), default=0))
        self.next_row = left, top + len(rows)

    def _take_tagged(self, line: str, number: int) -> None:
        is_a_word = line[2:3].isalpha() and line[1:2] not in "DCR"
        tag, value = "" if is_a_word else line[1:2].upper(), line[2:].strip()
        if tag == "P":
            self.next_row = _point(tag, value)
        elif (tag in ("A", "R") and not value) or (tag == "R" and re.fullmatch(_PAIR, value)):
            self.origin = _point(tag, value)
        elif tag in ("R", "U") and value:
            self.reading.state_rule(value)
        elif tag == "B":
            self.block = self.blocks[value] = bytearray()
        elif tag == "E" and not value:
            self.block = self.blocks[None]
        elif tag == "I":
            self._include(*value.split() or [""])
        elif tag in ("D", "C") and not line.startswith("#CXRLE"):
            self.reading.add_comment(value, number)
        elif not re.match(r"(?i)#Life[ \t]*1\.0[56]|#[NU]$", line):
            self.reading.take(line, number)

    def _include(self, name: str, x: str = "0", y: str = "0", *changes: str) -> None:
        block = self.blocks.get(name.removeprefix(":"))
        if block is None or block is self.block:
            raise FormatError("#I includes {}, which is no block above it; other files are not opened", quoted(name))
        if changes != ("0", "1", "0")[: len(changes)]:
            raise FormatError("an #I that turns, mirrors or delays its block is not supported")
        self.included.add(name.removeprefix(":"))
        self._add_points(_points_of(block), _point("I", f"{x} {y}"))


def _point(tag: str, value: str) -> tuple[int, int]:
    if not re.fullmatch(_PAIR, value or "0 0"):
        raise FormatError("#{} takes two coordinates, not {}", tag, quoted(value))
    x, y = map(int, _plain(value or "0 0").split())
    return x, y


def _points_of(block: bytearray) -> Points:
    return np.frombuffer(block, np.int64).reshape(-1, 2)


def _plain(pairs: str) -> str:
    """Return pairs of coordinates with only blanks between the numbers, and with ASCII's minus sign."""
    return pairs.replace(",", " ").replace("−", "-")


def read(text: str, reading: Reading) -> Arrangement:
    reader, number = _BlockReader(reading), 1
    for lines in _LINES.finditer(text + "\n"):
        try:
            reader.take(lines, number)
        except LifeError as error:
            raise on_line(number, error) from None
        number += lines[0].count("\n")
    for name in (name for name in reader.blocks if name not in reader.included):
        note("The block {} is never included, and was left out.", quoted(name))
    reading.rule()
    if not reading.world and re.search(r"(?m)#N(?<!\S#N)[ \t]*$", text):  # alone, this tag means the normal rules
        reading.state_rule("B3/S23")
    return Arrangement(_cells_at(_points_of(reader.blocks[None])))


def _cells_at(points: Points) -> Cells:
    """The live cells at some points, which may be in any order and may repeat. A dense picture needs no sorting."""
    box, count = box_around(points), len(points)
    if box is None or not bits.is_compact(box, count):
        memory.require(_BYTES_PER_SORTED_CELL * count, Message("a list of {:,} cells", count))
        return CellList.from_unsorted(points, np.ones(count, np.uint8))
    words = bits.blank(box, 1)
    for start in range(0, count, _CELLS_AT_ONCE):
        bits.set_at(words[0], points[start : start + _CELLS_AT_ONCE], box.min)
    return BitPlanes(words, box)


def write(pattern: Arrangement) -> Iterator[str]:
    if pattern.bounds and not pattern.bounds.is_near:
        raise FormatError("Life 1.06 holds cells within 10^18 of the origin only; macrocell (.mc) can hold these")
    world, comments = stated_world(pattern).in_one_colour, metadata_lines(pattern, "Name: ", "Author: ", "")
    lines = ["#Life 1.06", *(f"#D {comment}".rstrip() for comment in comments)]
    if str(world) != "B3/S23" or any(map(statement_in, comments)):  # such a comment would be taken for the rule
        lines.append(f"#R {world}")
    if pattern.generation:
        lines.append(f"#CXRLE Gen={pattern.generation}")
    if world.rule.strobes and pattern.generation % 2:
        note("Golly reads no generation from Life 1.06, and this rule needs it. For Golly, save the pattern as RLE.")
    yield "\n".join([*lines, *tagged_lines(pattern), ""])
    for points, _ in pattern.storage.batches():
        yield "%d %d\n" * len(points) % tuple(points.ravel().tolist())
