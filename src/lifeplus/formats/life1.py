"""Life 1.05, which is pictures at positions; Life 1.06, which is coordinates; and XLife, which has both."""

import re
from collections.abc import Iterator

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import MAX_COORDINATE, TOO_FAR
from lifeplus.base.errors import FormatError, note, quoted
from lifeplus.formats.coordinates import NUMBER, cells_at, pairs_in
from lifeplus.formats.embedded_rules import tagged_lines
from lifeplus.formats.metadata import Comment, metadata_lines, stated_world
from lifeplus.formats.reading import Reading
from lifeplus.formats.rule_mentions import statement_in
from lifeplus.formats.text import line_end, read_lines
from lifeplus.position import Arrangement
from lifeplus.storage.cells import Points
from lifeplus.world import World
from lifeplus.world.rules import LIFE
from lifeplus.world.space import Space

_MARK = re.compile(r"#Life[ \t]*1\.0[56]", re.IGNORECASE)
_PAIR = re.compile(rf"({NUMBER})[ \t,]+({NUMBER})")
_RUN = re.compile(r"([0-9]{0,4})([.*oO])")
_BYTES_PER_CELL = 100  # while they are sorted
_CHUNK = 1 << 18


class _Block:
    """The whole file, or a part that XLife's `#B` names and `#I` includes. Its cells may overlap."""

    def __init__(self) -> None:
        self.runs: list[int] = []
        """The x, y and length of each, one after another."""
        self.pieces: list[Points] = []
        self.is_included = False

    def points(self) -> list[Points]:
        x, y, lengths = np.array(self.runs, np.int64).reshape(-1, 3).T
        count = int(lengths.sum()) + sum(map(len, self.pieces))
        memory.require(_BYTES_PER_CELL * (count - sum(map(len, self.pieces))), f"a list of {count:,} cells")
        offsets = np.repeat(x + lengths - np.cumsum(lengths), lengths)
        return [*self.pieces, np.column_stack([offsets + np.arange(len(offsets)), np.repeat(y, lengths)])]


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.whole = self.block = _Block()
        self.named: dict[str, _Block] = {}
        self.left = self.y = 0
        self.origin = 0, 0
        """What is added to each pair of coordinates."""
        self.indents: set[int] = set()
        """How far the rows of the pictures are indented."""

    def take_chunk(self, text: str, first_line: int) -> None:
        """Read whole lines. Nearly all of a large file is pairs and nothing else, which are read at once."""
        if (pairs := pairs_in(text)) is None:
            read_lines(text, self._take, first_line)
        else:
            memory.require(pairs.nbytes * (len(self.block.pieces) + 1), "the picture")
            self.block.pieces.append(pairs + self.origin if any(self.origin) else pairs)

    def _take(self, whole: str, number: int) -> None:
        line = whole.strip().replace("−", "-")
        if line.startswith("#"):
            self._take_tag(whole.strip(), number)
        elif pair := _PAIR.fullmatch(line):
            self.block.runs += int(pair[1]) + self.origin[0], int(pair[2]) + self.origin[1], 1
        elif re.fullmatch(r"[-+0-9 \t,]*", line) and re.search("[0-9]{19}", line):
            raise FormatError(TOO_FAR)
        elif _RUN.sub("", line):
            raise FormatError(f"{quoted(line, 40)} is neither two coordinates nor a row of '.' and '*'")
        elif line:
            self.indents.add(len(whole) - len(whole.lstrip()))
            if len(self.indents) > 1:
                raise FormatError("the rows are not indented alike; draw a dead cell as '.', and not as a blank")
            memory.require(_BYTES_PER_CELL * (len(self.block.runs) // 3 + len(line)), "the picture")
            x = self.left
            for run in _RUN.finditer(line):
                length = int(run[1] or 1)
                if run[2] != ".":
                    self.block.runs += x, self.y, length
                x += length
            self.y += 1

    def _take_tag(self, line: str, number: int) -> None:
        is_a_word = line[2:3].isalpha() and line[1:2] not in "DCR"
        tag, value = "" if is_a_word else line[1:2].upper(), line[2:].strip()
        if tag == "P":
            self.left, self.y = _corner(tag, value)
        elif tag == "A" and not value:
            self.origin = 0, 0
        elif tag == "R" and (not value or _PAIR.fullmatch(value)):
            self.origin = _corner(tag, value)
        elif tag in ("R", "U") or (tag == "N" and not value):
            self._take_rule(value)
        elif tag == "B":
            self.block = self.named[value] = _Block()
        elif tag == "E" and not value:
            self.block = self.whole
        elif tag == "I":
            self._include(*value.split() or [""])
        elif tag in ("D", "C") and not line.startswith("#CXRLE"):
            self.reading.comments.append(Comment(number, value))
        elif not _MARK.match(line):
            self.reading.take(line, number)

    def _take_rule(self, text: str) -> None:
        """`#N` alone means Life, unless the file also names a rule."""
        if text:
            self.reading.state_rule(text)
        self.reading.default_world = World(LIFE, Space.unbounded(2))

    def _include(self, name: str, x: str = "0", y: str = "0", *changes: str) -> None:
        block = self.named.get(name.removeprefix(":"))
        if block is None or block is self.block:
            raise FormatError(f"#I includes {quoted(name)}, which is no block above it; other files are not opened")
        if changes != ("0", "1", "0")[: len(changes)]:
            raise FormatError("an #I that turns, mirrors or delays its block is not supported")
        block.is_included, points = True, np.concatenate(block.points())
        memory.require(_BYTES_PER_CELL * (len(points) + sum(map(len, self.block.pieces))), "the picture")
        self.block.pieces.append(points + _corner("I", f"{x} {y}"))
        if np.abs(self.block.pieces[-1]).max(initial=0) > MAX_COORDINATE:
            raise FormatError(TOO_FAR)


def _corner(tag: str, value: str) -> tuple[int, int]:
    if not (corner := _PAIR.fullmatch(value or "0 0")):
        raise FormatError(f"#{tag} takes two coordinates, not {quoted(value)}")
    return int(corner[1]), int(corner[2])


def read(text: str, reading: Reading) -> Arrangement:
    reader, start, line = _Reader(reading), 0, 1
    while start < len(text):
        end = line_end(text, min(start + _CHUNK, len(text)))
        reader.take_chunk(text[start:end], line)
        start, line = end + 1, line + text.count("\n", start, end) + 1
    for name in (name for name, block in reader.named.items() if not block.is_included):
        note(f"The block {quoted(name)} is never included, and was left out.")
    return Arrangement(cells_at(reader.whole.points()))


def write(pattern: Arrangement) -> Iterator[str]:
    if pattern.bounds and not pattern.bounds.is_near:
        raise FormatError("Life 1.06 holds cells within 10^18 of the origin only; macrocell (.mc) can hold these")
    world = stated_world(pattern).in_one_colour
    comments = [*metadata_lines(pattern, "Name: ", "Author: ", "")]
    lines = ["#Life 1.06", *(f"#D {comment}".rstrip() for comment in comments)]
    if str(world) != str(LIFE) or any(map(statement_in, comments)):  # such a comment would be taken for the rule
        lines.append(f"#R {world}")
    if pattern.generation:
        lines.append(f"#CXRLE Gen={pattern.generation}")
    if world.rule.strobes and pattern.generation % 2:
        note("Golly reads no generation from Life 1.06, and this rule needs it. For Golly, save the pattern as RLE.")
    yield "\n".join([*lines, *tagged_lines(pattern), ""])
    for points, _ in pattern.storage.batches():
        yield "%d %d\n" * len(points) % tuple(points.ravel().tolist())
