"""Plaintext (`.cells`): a picture in `.` and `O`, after comments that start with `!`."""

import re
from collections.abc import Iterator

import numpy as np

from lifeplus.box import Box, format_size
from lifeplus.errors import FormatError, quoted
from lifeplus.formats.remarks import Remarks, remark_lines
from lifeplus.formats.rle import written_box
from lifeplus.pattern import Pattern, Placement
from lifeplus.storage import BitPlanes, algebra
from lifeplus.storage.runs import Runs

MAX_AREA = 10**8
_LIVE = "Oo*"
_STRAY = re.compile(rf"[^.{_LIVE}]")
_TAGS = {"name": "N", "author": "O"}


def recognises(text: str) -> bool:
    return bool(re.match(rf"\s*(!.*\s*\S|[.{_LIVE}]+[ \t]*(\n[^$]*)?\Z)", text))


def read(text: str) -> Pattern:
    remarks = Remarks()
    rows: list[str] = []
    skipped = text.count("\n", 0, len(text) - len(text.lstrip()))
    for number, line in enumerate(map(str.strip, text.strip().split("\n")), skipped + 1):
        if line.startswith("!"):
            key, colon, value = line[1:].partition(":")
            tag = colon and _TAGS.get(key.strip().lower())
            remarks.add(tag or "C", value if tag else line[1:])
        elif stray := _STRAY.search(line):
            raise FormatError(f"line {number}: {quoted(stray[0])} cannot stand in a plaintext picture of '.' and 'O'")
        else:
            rows.append(line)
    if not any(rows):
        raise FormatError("there are only comments: the picture is missing or cut off")
    lengths = np.array([len(row) for row in rows])
    live = np.flatnonzero(np.frombuffer("".join(rows).encode(), np.uint8) != ord("."))
    ends = np.cumsum(lengths)
    y = np.searchsorted(ends, live, side="right")
    cells = Runs([live - (ends - lengths)[y], y], np.ones_like(live), np.ones(len(live), np.uint8)).cells()
    return Pattern(cells, Box.at((0, 0), (int(lengths.max()), len(rows))), Placement.CENTRED, **remarks.fields())


def write(pattern: Pattern) -> Iterator[str]:
    box = written_box(pattern)
    if box.volume > MAX_AREA:
        raise FormatError(f"a {format_size(box.size)} picture is over plaintext's limit of 10^8 cells; use RLE")
    yield "".join(line + "\n" for line in remark_lines(pattern, "!Name: ", "!Author: ", "!"))
    if not box.volume:
        yield ".\n"
        return
    cells = BitPlanes.window(algebra.one_state(pattern.storage), box).to_array()
    picture = np.frombuffer(b".O", np.uint8)[cells]
    yield np.pad(picture, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()
