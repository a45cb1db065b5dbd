"""Turning what people saved or pasted into plain text, with every line keeping its number."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lifeplus.base import memory
from lifeplus.base.errors import FormatError, LifeError, MemoryLimitError

_CONTROL_BLANKS = "\v\f\x1c\x1d\x1e\x1f"
_ODD_BLANKS = re.compile(r"[^\S \t\n]")
_HALF_CHARACTERS = re.compile("[\ud800-\udfff]")  # JSON and command lines can hold them, but UTF-8 cannot
_INVISIBLE = re.compile("[\ufeff\u200b-\u200d\u2060\u00ad\ufe0f]")
_TERMINAL_COLOURS = re.compile(r"\x1b\[[\d;]*[mK]")
_FEW_LINES, _BYTES_PER_LINE = 1 << 20, 200
START_LIMIT = 1 << 16
"""A pattern must start within so many characters of the comments that open a text."""


class Span(NamedTuple):
    """Where a pattern lies in a text."""

    start: int
    end: int


def decoded(data: bytes) -> str:
    import chardet  # it is slow to load, and names and typed patterns do without it

    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True
    )
    return data.decode(found["encoding"] or "utf-8", "replace")


def cleaned(text: str) -> str:
    """Lines end in a line feed, and blanks are plain."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() or any(blank in text for blank in _CONTROL_BLANKS):
        text = encodable(_INVISIBLE.sub("", _ODD_BLANKS.sub(" ", text)))
    if "\x1b" in text:
        text = _TERMINAL_COLOURS.sub("", text)
    text = text.rstrip("\x1a")  # the end-of-file mark of DOS
    if "\0" in text:
        raise FormatError("this is binary data, not a pattern")
    return text


def encodable(text: str) -> str:
    return _HALF_CHARACTERS.sub("\ufffd", text)


def check_lines(text: str) -> None:
    """For readers that keep something of every line, which takes far more memory than a short line does."""
    if (count := text.count("\n")) > _FEW_LINES:
        memory.require(_BYTES_PER_LINE * count, f"reading {count:,} lines")


def read_lines(text: str, take: Callable[[str, int], object], first_number: int = 1) -> None:
    """Give each line and its number to `take`, and add that number to any complaint."""
    check_lines(text)
    for number, line in enumerate(text.split("\n"), first_number):
        try:
            take(line, number)
        except MemoryLimitError:
            raise
        except LifeError as error:
            raise FormatError(f"line {number}: {error}") from None


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int) -> int:
    return text.find("\n", position) % (len(text) + 1)


def line_above(text: str, start: int) -> str:
    """The line before the one that starts at `start`, or nothing at the top of the text."""
    return text[line_start(text, start - 1) : start - 1] if start else ""


def mistake(text: str, position: int, cause: str) -> FormatError:
    return FormatError(f"line {line_at(text, position)}: {cause}")


def single_lines(text: str) -> list[str]:
    """A name or comment as lines that cannot break out of their place in a file."""
    return text.replace("\0", "").splitlines() or [""]
