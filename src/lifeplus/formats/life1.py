"""Life 1.05, which is pictures at positions, and Life 1.06, which is a list of coordinates."""

import re
from collections.abc import Iterator

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import TOO_FAR
from lifeplus.base.errors import FormatError, LifeError, quoted
from lifeplus.formats.remarks import Remarks, remark_lines, stated_world
from lifeplus.formats.text import START_LIMIT, check_lines, mistake
from lifeplus.pattern import Pattern
from lifeplus.storage.cells import Points
from lifeplus.world import World, parse_world
from lifeplus.world.rules import LIFE

_MARK = re.compile(r"^[ \t]*#Life[ \t]*1\.0[56]", re.MULTILINE | re.IGNORECASE)
_UNMARKED = re.compile(r"^#P.*\n[.*]+[ \t]*$", re.MULTILINE)
_NUMBER = r"[-+]?(?:[0-9]{1,18}|10{18})"
_PAIR = re.compile(rf"({_NUMBER})[ \t,]+({_NUMBER})")
_RUN = re.compile(r"([0-9]{0,4})([.*oO])")
_BYTES_PER_CELL = 100  # while they are sorted
_NO_PAIR = re.compile(rf"^(?![ \t]*{_NUMBER}[ \t]+{_NUMBER}[ \t]*$)[ \t]*\S.*", re.MULTILINE)


def recognises(text: str) -> bool:
    return bool(_MARK.search(text, 0, START_LIMIT) or _UNMARKED.search(text, 0, START_LIMIT)) and not re.search(
        r"^[ \t]*x[ \t]*=", text[:START_LIMIT], re.MULTILINE
    )


class _Reader:
    def __init__(self) -> None:
        self.remarks = Remarks()
        self.runs: list[int] = []
        """The x, y and length of each, one after another. They may overlap."""
        self.world: World | None = None
        self.left = self.y = 0

    def take(self, line: str) -> None:
        if line.startswith("#"):
            self._take_tag(line[1:2].upper(), line[2:].strip())
        elif pair := _PAIR.fullmatch(line):
            self.runs += int(pair[1]), int(pair[2]), 1
        elif re.fullmatch(r"[-+0-9 \t,]*", line) and re.search("[0-9]{19}", line):
            raise FormatError(TOO_FAR)
        elif _RUN.sub("", line):
            raise FormatError(f"{quoted(line, 40)} is neither two coordinates nor a row of '.' and '*'")
        else:
            memory.require(_BYTES_PER_CELL * (len(self.runs) // 3 + len(line)), "the picture")
            x = self.left
            for run in _RUN.finditer(line):
                length = int(run[1] or 1)
                if run[2] != ".":
                    self.runs += x, self.y, length
                x += length
            self.y += 1

    def points(self) -> Points:
        x, y, lengths = np.array(self.runs, np.int64).reshape(-1, 3).T
        count = int(lengths.sum())
        memory.require(_BYTES_PER_CELL * count, f"a list of {count:,} cells")
        offsets = np.repeat(x + lengths - np.cumsum(lengths), lengths)
        return np.column_stack([offsets + np.arange(count), np.repeat(y, lengths)])

    def _take_tag(self, tag: str, value: str) -> None:
        if tag == "P":
            if not (corner := _PAIR.fullmatch(value or "0 0")):
                raise FormatError(f"#P takes two coordinates, not {quoted(value)}")
            self.left, self.y = int(corner[1]), int(corner[2])
        elif tag == "R":
            self.world = parse_world(value)
        elif tag == "N" and not value:
            self.world = parse_world(str(LIFE))
        elif tag in "NO":
            self.remarks.add(tag, value)
        elif tag != "L":
            self.remarks.add_labelled(value)


def read(text: str) -> Pattern:
    reader, mark = _Reader(), _MARK.search(text, 0, START_LIMIT)
    start = mark.start() if mark else 0
    check_lines(text)
    for line in _NO_PAIR.finditer(text, start):  # the pairs, which may be millions, are read at once below
        try:
            reader.take(line[0].strip())
        except LifeError as error:
            raise mistake(text, line.start(), str(error)) from None
    pairs = np.fromstring(_NO_PAIR.sub("", text[start:]).strip(), np.int64, sep=" ").reshape(-1, 2)
    cells = Pattern.from_cells(np.concatenate([pairs, reader.points()]))
    return Pattern(cells.storage, world=reader.world, **reader.remarks.fields())


def write(pattern: Pattern) -> Iterator[str]:
    if pattern.bounds and not pattern.bounds.is_near:
        raise FormatError("Life 1.06 holds cells within 10^18 of the origin only; macrocell (.mc) can hold these")
    world = stated_world(pattern).in_one_colour
    rule = [] if str(world) == str(LIFE) else [f"#R {world}"]
    yield "\n".join(["#Life 1.06", *remark_lines(pattern, "#D Name: ", "#D Author: ", "#D "), *rule, ""])
    for points, _ in pattern.storage.batches():
        yield "%d %d\n" * len(points) % tuple(points.ravel().tolist())
