"""What posts, mail and wikis put round a pattern: quotation marks at the start of each line, fences and banners."""

import re
from typing import NamedTuple

from lifeplus.formats.text import START_LIMIT, line_start

_QUOTATION = re.compile(r"^[ \t]*(?:> ?)+", re.MULTILINE)
_TAGS = "code|pre|quote|spoiler|viewer|nowiki|textarea"
FENCE = re.compile(
    rf"(?:```+|~~~+)(?:[a-z][\w-]*(?=[ \t]*$))?|\[/?(?:{_TAGS})(?:=[^]\n]*)?\]|</?(?:{_TAGS})\b[^>\n]*>",
    re.MULTILINE | re.IGNORECASE,
)
_SIGNS_OF_A_FENCE = "`~[<"  # a large text is searched for one character far sooner than for an expression
_BANNER = re.compile(r"^(([#*])\2{0,99})\n((?:\2 (?=.*[a-z]{3}).*\n){1,4})\1$", re.MULTILINE)
_TEMPLATE_WITHOUT_AN_END_MARK = re.compile(r"\{\{LV:Viewer\s*\|[^{}!|]*+(?=[}|])")


class Region(NamedTuple):
    text: str
    first_line: int
    is_fenced: bool


def unquoted(text: str) -> str:
    return _QUOTATION.sub("", text) if ">" in text else text


def regions(text: str) -> list[Region]:
    """The stretches of text between fences. A fence within a pattern's comment is only a comment."""
    if banner := _BANNER.search(text, 0, START_LIMIT):  # its lines of `#` or `*` would pass for rows of a picture
        text = text.replace(banner[0], f"\n{banner[3]}")
    if "{" in text:  # the end of LifeWiki's template is the end of its runs
        text = _TEMPLATE_WITHOUT_AN_END_MARK.sub(r"\g<0>!", text)
    found: list[Region] = []
    start, line, is_fenced = 0, 1, False
    for fence in FENCE.finditer(text) if any(sign in text for sign in _SIGNS_OF_A_FENCE) else ():
        before = text[max(start, line_start(text, fence.start())) : fence.start()]
        if is_fenced or not before.lstrip().startswith(("#", "!")):
            found.append(Region(text[start : fence.start()], line, is_fenced))
            start, line = fence.end(), line + found[-1].text.count("\n")
            is_fenced = not is_fenced if fence[0][0] in "`~" else fence[0][1] != "/"
    return [*found, Region(text[start:], line, is_fenced)]
