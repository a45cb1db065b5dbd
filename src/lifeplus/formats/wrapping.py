"""What posts and mail put round a pattern: quotation marks at the start of each line, and code fences."""

import re
from typing import NamedTuple

from lifeplus.formats.text import line_start

_QUOTATION = re.compile(r"^[ \t]*(?:> ?)+", re.MULTILINE)
_TAGS = "code|pre|quote|spoiler|viewer"
_FENCE = re.compile(
    rf"(?:```+|~~~+)(?:[a-z][\w-]*(?=[ \t]*$))?|\[/?(?:{_TAGS})(?:=[^]\n]*)?\]|</?(?:{_TAGS})\b[^>\n]*>",
    re.MULTILINE | re.IGNORECASE,
)
_SIGNS_OF_A_FENCE = "`~[<"  # a large text is searched for one character far sooner than for an expression


class Region(NamedTuple):
    text: str
    first_line: int
    is_fenced: bool


def regions(text: str) -> list[Region]:
    """The text between fences, without its quotation marks. A fence within a pattern's comment is only a comment."""
    if ">" in text:
        text = _QUOTATION.sub("", text)
    found: list[Region] = []
    start, line, is_fenced = 0, 1, False
    for fence in _FENCE.finditer(text) if any(sign in text for sign in _SIGNS_OF_A_FENCE) else ():
        before = text[max(start, line_start(text, fence.start())) : fence.start()]
        if is_fenced or not before.lstrip().startswith(("#", "!")):
            found.append(Region(text[start : fence.start()], line, is_fenced))
            start, line = fence.end(), line + found[-1].text.count("\n")
            is_fenced = not is_fenced if fence[0][0] in "`~" else fence[0][1] != "/"
    return [*found, Region(text[start:], line, is_fenced)]
