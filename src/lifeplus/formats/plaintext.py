"""Plaintext (`.cells`): a picture in `.` and `O`, after comments that start with `!`."""

import re
from collections.abc import Iterator

import numpy as np

from lifeplus.base.box import Box, format_size
from lifeplus.base.errors import FormatError, quoted
from lifeplus.formats.remarks import Remarks, remark_lines
from lifeplus.formats.rle import written_box
from lifeplus.formats.run_reader import read_body
from lifeplus.formats.text import START_LIMIT, read_lines
from lifeplus.pattern import Pattern, Placement
from lifeplus.storage import BitPlanes, algebra

MAX_AREA = 10**8
_LIVE = "Oo*"
_STRAY = re.compile(rf"[^.{_LIVE}]")
_AS_RLE = str.maketrans(_LIVE, "o" * len(_LIVE))
_ROW = rf"[ \t]*+[.{_LIVE}]++[ \t]*+"
_TITLE = re.compile(rf"\s*+(?:(?!{_ROW}$)[^!\s#][^$\n]*+\n\s*+){{1,3}}(?=!\s*+\S|{_ROW}\n{_ROW}$)", re.MULTILINE)


def recognises(text: str) -> bool:
    text = _untitled(text)
    return bool(re.match(rf"\s*+(!\s*+\S|{_ROW}(\n[^$]*+)?\Z)", text))


def _untitled(text: str) -> str:
    """Without the few lines of a post that may come first. The header of RLE is no such line."""
    title = _TITLE.match(text, 0, START_LIMIT)
    return "\n" * title[0].count("\n") + text[title.end() :] if title and "=" not in title[0] else text


def read(text: str) -> Pattern:
    remarks, text = Remarks(), _untitled(text)
    rows: list[str] = []

    def take(line: str) -> None:
        if line.startswith("!"):
            remarks.add_labelled(line[1:])
        elif stray := _STRAY.search(line):
            raise FormatError(f"{quoted(stray[0])} cannot stand in a plaintext picture of '.' and 'O'")
        else:
            rows.append(line)

    read_lines(text.strip(), take, 1 + text.count("\n", 0, len(text) - len(text.lstrip())))
    if not any(rows):
        raise FormatError("there are only comments: the picture is missing or cut off")
    cells = read_body("$".join(rows).translate(_AS_RLE) + "!", 0, 2, None).cells
    return Pattern(cells, Box.at((0, 0), (max(map(len, rows)), len(rows))), Placement.CENTRED, **remarks.fields())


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
