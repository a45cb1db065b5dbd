"""Turning what people saved or pasted into plain text, and finding lines in it."""

import re
from collections.abc import Callable

from lifeplus.base import memory
from lifeplus.base.errors import FormatError, LifeError, MemoryLimitError, Message

START_LIMIT = 1 << 16
"""A pattern must start within this many characters of the comments that open a text."""
_CONTROLS = "\v\f\x1a\x1b\x1c\x1d\x1e\x1f"
_INVISIBLE = re.compile(r"[\ufeff\u200b-\u200d\u2060\u00ad\ufe0f]|\x1b\[[\d;]*[mK]|\x1a(?<!\x1a.)\x1a*+\Z")
"""Characters with no width, a terminal's colour codes, and the end-of-file mark of DOS."""
_FEW_LINES, _BYTES_PER_LINE = 1 << 20, 200


def decoded(data: bytes) -> str:
    import chardet  # it is slow to load, and names and typed patterns do not need it

    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True
    )
    return data.decode(found["encoding"] or "utf-8", "replace")


def cleaned(text: str) -> str:
    """The text with a line feed at the end of each line, and with no blanks but spaces and tabs."""
    if "\0" in text:
        raise FormatError("this is binary data, not a pattern")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() and not any(control in text for control in _CONTROLS):
        return text
    return encodable(_INVISIBLE.sub("", re.sub(r"[^\S \t\n]", " ", text)))


def encodable(text: str) -> str:
    """The text without lone surrogates, which JSON and command lines can hold but UTF-8 cannot."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def check_lines(text: str) -> None:
    """Refuse a text with more lines than fit in memory. Each line costs far more to keep than its few characters."""
    if (count := text.count("\n")) > _FEW_LINES:
        memory.require(_BYTES_PER_LINE * count, Message("reading {:,} lines", count))


def read_lines(text: str, take: Callable[[str, int], object], first_number: int = 1) -> None:
    """Give each line and its number to `take`, and add that number to any error that it raises."""
    check_lines(text)
    for number, line in enumerate(text.split("\n"), first_number):
        try:
            take(line, number)
        except LifeError as error:
            raise on_line(number, error) from None


def on_line(number: int, cause: Message | LifeError) -> LifeError:
    """An error that names a line. A lack of memory is not the line's fault, so that error stays as it is."""
    return cause if isinstance(cause, MemoryLimitError) else FormatError("line {}: {}", number, cause)


def error_at(text: str, position: int, cause: Message | LifeError) -> LifeError:
    return on_line(line_at(text, position), cause)


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int) -> int:
    """The position of the next line feed, or else the text's length."""
    return text.find("\n", position) % (len(text) + 1)
