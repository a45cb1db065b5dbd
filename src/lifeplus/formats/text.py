"""Turning what people saved or pasted into plain text, with every line keeping its number."""

import re
from collections.abc import Callable

from lifeplus.base import memory
from lifeplus.base.errors import FormatError, LifeError, MemoryLimitError

_CONTROL_BLANKS = "\v\f\x1c\x1d\x1e\x1f"
_ODD_BLANKS = re.compile(r"[^\S \t\n]")
_HALF_CHARACTERS = re.compile("[\ud800-\udfff]")  # JSON and command lines can hold them, but UTF-8 cannot
_INVISIBLE = re.compile("[\ufeff\u200b-\u200d\u2060\u00ad]")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)[\w-]*[ \t]*$|\[code\]", re.MULTILINE | re.IGNORECASE)
_FENCE_END = re.compile(r"```|~~~|\[/code\]", re.IGNORECASE)
_FEW_LINES, _BYTES_PER_LINE = 1 << 20, 200
START_LIMIT = 1 << 16
"""A format's mark must come within so many characters."""


def decoded(data: bytes) -> str:
    import chardet  # it is slow to load, and names and typed patterns do without it

    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True
    )
    return data.decode(found["encoding"] or "utf-8", "replace")


def cleaned(text: str) -> str:
    """Lines end in a line feed, blanks are plain, and only the inside of a code fence is left."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() or any(blank in text for blank in _CONTROL_BLANKS):
        text = encodable(_INVISIBLE.sub("", _ODD_BLANKS.sub(" ", text)))
    text = text.rstrip("\x1a")  # the end-of-file mark of DOS
    if "\0" in text:
        raise FormatError("this is binary data, not a pattern")
    fence = _FENCE.search(text, 0, START_LIMIT)
    if fence and not text[text.rfind("\n", 0, fence.start()) + 1 :].lstrip().startswith(("#", "!")):
        end = _FENCE_END.search(text, fence.end())
        return "\n" * text.count("\n", 0, fence.end()) + text[fence.end() : end.start() if end else None]
    return text


def encodable(text: str) -> str:
    return _HALF_CHARACTERS.sub("\ufffd", text)


def check_lines(text: str) -> None:
    """For readers that keep something of every line, which takes far more memory than a short line does."""
    if (count := text.count("\n")) > _FEW_LINES:
        memory.require(_BYTES_PER_LINE * count, f"reading {count:,} lines")


def read_lines(text: str, take: Callable[[str], object], first_number: int = 1) -> None:
    """Give each line to `take`, without blanks at its ends, and add its number to any complaint."""
    check_lines(text)
    for number, line in enumerate(text.split("\n"), first_number):
        try:
            take(line.strip())
        except MemoryLimitError:
            raise
        except LifeError as error:
            raise FormatError(f"line {number}: {error}") from None


def mistake(text: str, position: int, cause: str) -> FormatError:
    line = text.count("\n", 0, position) + 1
    return FormatError(f"line {line}: {cause}")


def single_lines(text: str) -> list[str]:
    """A name or comment as lines that cannot break out of their place in a file."""
    return text.replace("\0", "").splitlines() or [""]
