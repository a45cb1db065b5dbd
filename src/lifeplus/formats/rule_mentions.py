"""Rules in the words around a pattern: lines that state one, and lines that only speak of one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import unquote

from lifeplus.base.errors import LifeError, notes_collected
from lifeplus.world import USUAL_SOURCES, RuleSources, World, parse_world
from lifeplus.world.rules import NAMED_RULES, named_rule
from lifeplus.world.rules.named import OTHER_NAMES

_LONGEST_LINE = 1000
_SPELLINGS = (
    r"(?:D3:)?(?:B[-\d][-\w,]*(?:[/_]| ?/ | )?S[-\w,]*|B/S\d*|S\d[-\w]*/B[-\w]*)(?:/[CN]?\d+)*",
    r"g\d+b[-\w]+",
    r"R\d+,C\d+,[-\w,.@+*#]*[\w+*#]",
    r"(?-i:MAP)(?=[A-Za-z]*[\d+/]|\w{22})[\w+/]{6,}=*",
    r"(?-i:W)\d{1,3}\b",
    r"(?-i:3D)[\d,.]*/[\d,.]*\w",
)
_RULE_STRING = rf"\b(?:{'|'.join(_SPELLINGS)})(?::\w[\w,*+=]*)*"
_LABEL = r"rule(?:s|set|[ _]?string)?"
_STATEMENT = re.compile(
    rf"{_LABEL}(?:[ \t]*[=:,][ \t]*(\S.*?)|[ \t]+({_RULE_STRING}))[.;,]*|({_RULE_STRING})", re.IGNORECASE
)
_DECORATION = re.compile(r"""\*\*|^[-*•][ \t]+|[`"“”]|(?<!\w)'|'(?!\w)""")
_ONE_WORD = re.compile(r"[A-Z][a-z]\w*[-A-Z\d][-\w]*")  # the name of a rule file, but no ordinary word
_COUNTS = "0?1?2?3?4?5?6?7?8?"
_NAMES = "|".join(
    re.escape(name).replace("'", "['’]?").replace(r"\&", "(?:&|and)")
    for name in sorted([*OTHER_NAMES, *(named.name for named in NAMED_RULES)], key=len, reverse=True)
)
_MENTION = re.compile(
    rf"""(?i: (?-x:{_RULE_STRING}) | \b\w+Life\b(?!\.\w) | \b\w+[- ]Life\b | ^[\d/]*\d/[\d/]*$
              | \b{_LABEL} \W{{1,4}} (?:is[ ]|to[ ])? (?!B\d)(?P<labelled>[\w/]\S*\w) )
      | (?<![\w/.]) (?=\d\d|\d?/\d\d|/\d/\d) {_COUNTS}/{_COUNTS} (?:/\d\d?)? (?![\w/])
      | \b(?:in|under|for|with|is|to)[ ](?P<named>{_NAMES})\b""",
    re.VERBOSE,
)
_LISTED = r"\b[^\d\n]{0,16}((?:\d\b\W*(?:or|and)?\W*)+|\d+)"
_BIRTH = re.compile(rf"\b(?:(?i:birth|born)|B(?= ?=)){_LISTED}")
_SURVIVAL = re.compile(rf"\b(?:(?i:surviv[a-z]+)|S(?= ?=)){_LISTED}")

Line = tuple[int, str]
"""A line's number, and its text."""


def world_or_none(text: str, sources: RuleSources) -> World | None:
    with suppress(LifeError), notes_collected():
        return parse_world(text, sources)
    return None


def statement_in(line: str, sources: RuleSources = USUAL_SOURCES) -> str | None:
    """Return the rule if the line does nothing but state a rule. The rule need not be one that can be played."""
    if key := re.search(r'"rule" *: *"([^"]+)"|[?&]rule=([^&\s]+)', line[:_LONGEST_LINE]):  # in JSON or an address
        return key[1] or unquote(key[2])
    if len(line) > _LONGEST_LINE or not (found := _STATEMENT.fullmatch(_DECORATION.sub("", line.strip()))):
        return None
    text = found[1] or found[2] or found[3]
    aside = re.fullmatch(r"(.+?)[ \t]*\((.+)\)", text)  # as in "B36/S23 (HighLife)"
    if aside and (world := world_or_none(aside[1], sources)) and world_or_none(aside[2], sources) in (None, world):
        return aside[1]
    return _tidied(text)


def _tidied(text: str) -> str:
    """The rule string without a comma at its end, and with a slash alone between birth and survival."""
    return re.sub(r"(?<=\d)(?: ?/ | )(?=[Ss]\d)", "/", text.rstrip(","))


def mentions_in(lines: Sequence[Line], sources: RuleSources) -> Iterator[Line]:
    """The known rules that some words speak of, each with its line's number."""
    lines = [(number, line[:_LONGEST_LINE].strip()) for number, line in lines]
    for number, line in lines:
        is_a_name = len(line) < 30 and (named_rule(line) or line in OTHER_NAMES or _ONE_WORD.fullmatch(line))
        found = [line] if is_a_name else [one["labelled"] or one["named"] or one[0] for one in _MENTION.finditer(line)]
        yield from ((number, text) for text in map(_tidied, found) if world_or_none(text, sources))
    birth, survival = (
        next(((number, re.sub(r"\D", "", counts[1])) for number, line in lines if (counts := words.search(line))), None)
        for words in (_BIRTH, _SURVIVAL)
    )
    if birth and survival and world_or_none(spelled := f"B{birth[1]}/S{survival[1]}", sources):
        yield birth[0], spelled
