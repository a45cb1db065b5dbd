"""What posts, chats, wikis and programs put round a pattern: margins, markup, quotation marks and fences."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lifeplus.formats.text import START_LIMIT, line_start

_TAGS = "code|pre|quote|spoiler|viewer|nowiki|textarea"
FENCE = re.compile(
    rf"(?:```+|~~~+)(?:[a-z][\w-]*(?=[ \t]*$))?|\[/?(?:{_TAGS})(?:=[^]\n]*)?\]|</?(?:{_TAGS})\b[^>\n]*>",
    re.MULTILINE | re.IGNORECASE,
)
_STRING = r"""(?:"[^"\n]*+"|(?<!\w)'[^'\n]*+')"""


class Region(NamedTuple):
    text: str
    first_line: int
    is_fenced: bool


def _spelled_out(strings: re.Match[str]) -> str:
    """A program's string of several lines, or its runs in several strings, as the text that the program holds."""
    parts = re.findall(_STRING, strings[0])
    text = "".join(part[1:-1] for part in parts).replace(r"\/", "/")
    is_a_pattern = re.search(r"[.O*#X01]{2}(?:\\r)?\\n[.O*#X01 ]", text) or (
        "$" in text and (len(parts) > 1 or r"\n" in text)
    )
    return '"\n' + text.replace(r"\r", "").replace(r"\n", "\n") + '\n"' if is_a_pattern else strings[0]


_MARKUP: dict[str, Callable[[re.Match[str]], str]] = {
    # A margin: the marks of a quotation, or the time and the speaker in a chat.
    r"^[ \t]*+(?:(?:>|&gt;) ?|\[\d\d?:\d\d[^]\n]{0,9}\] (?:<[^>\n]{1,40}>|[^\s:]{1,40}:) )+": lambda _: "",
    # A comment in C of several lines, with slashes or a star before each.
    r"(?:^[ \t]*+//+(?: .*)?(?:\n|\Z)){2,}+": lambda comment: re.sub(r"(?m)^[ \t]*/+", "", comment[0]),
    r"^[ \t]*+/\*+\n(?: +\*(?: .*)?\n)++ +\*/": lambda comment: re.sub(r"(?m)^[ \t/]*\*+/?", "", comment[0]),
    # A title in a box of `#` or `*`, whose top and bottom would pass for rows of a picture.
    r"^(([#*])\2{0,99})\n((?:\2 (?=.*[a-z]{3}).*\n){1,4})\1$": lambda banner: f"\n{banner[3]}",
    # HTML's line breaks and paragraphs.
    r"(?i:<br ?/?>|</?p>)(?P<last>[ \t]*+$)?": lambda tag: "\n" if tag["last"] is None else "",
    # Markdown's escapes, and a line that is one span of code.
    r"\\([$*!])": lambda escape: escape[1],
    r"^`([^`\n]++)`$": lambda span: span[1],
    # LifeWiki's template, whose end is the end of its runs.
    r"\{\{LV:Viewer\s*\|[^{}!|]*+(?=[}|])": lambda template: template[0] + "!",
    # A program's strings.
    rf"{_STRING}(?:[\s+\\]*+{_STRING})*+": _spelled_out,
}
"""Each kind of markup, and what it becomes."""


def without_markup(text: str) -> str:
    """The text as its author meant it. A pattern's own comments are left as they are."""
    for markup, plain in _MARKUP.items():
        text = _replaced(re.compile(rf"{markup}|(?P<comment>^[ \t]*+[#!].*)", re.MULTILINE), plain, text)
    return text


def _replaced(markup: re.Pattern[str], plain: Callable[[re.Match[str]], str], text: str) -> str:
    """A large file is searched to its end only if the markup is found near its start."""
    is_used = any(not found["comment"] for found in markup.finditer(text, 0, START_LIMIT))
    return markup.sub(lambda found: found["comment"] or plain(found), text) if is_used else text


def regions(text: str) -> list[Region]:
    """The stretches of text between fences. A fence within a pattern's comment is only a comment."""
    found: list[Region] = []
    start, line, is_fenced = 0, 1, False
    for fence in FENCE.finditer(text) if any(sign in text for sign in "`~[<") else ():  # `in` is far quicker
        before = text[max(start, line_start(text, fence.start())) : fence.start()]
        if is_fenced or not before.lstrip().startswith(("#", "!")):
            found.append(Region(text[start : fence.start()], line, is_fenced))
            start, line = fence.end(), line + found[-1].text.count("\n")
            is_fenced = not is_fenced if fence[0][0] in "`~" else fence[0][1] != "/"
    return [*found, Region(text[start:], line, is_fenced)]
