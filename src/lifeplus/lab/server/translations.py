"""Errors and notes in Russian, for the page.

The core speaks English. `translations.toml` has each message as the source spells it, with `{}` wherever a value goes.
A finished message is matched against those. A value may be a message in turn. What matches nothing stays as it is.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

_VALUE = r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|.*?)"""  # a user's quoted text is taken whole, whatever it holds
_GROUPED_DIGITS = re.compile(r"\d{1,3}(,\d{3})+")
_LONGEST = 2000


@cache
def translations() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def _templates() -> list[tuple[re.Pattern[str], str]]:
    """One that starts with a value goes last, or it would swallow a prefix such as `line 3:`. Longer ones go first."""
    order = sorted(translations(), key=lambda english: (english.startswith("{}"), -len(english)))
    return [
        (re.compile(_VALUE.join(map(re.escape, english.split("{}")))), translations()[english]) for english in order
    ]


def in_russian(message: str) -> str:
    """Any lines after the first show the user's own text."""
    first, *others = message.split("\n")
    return "\n".join([_line_in_russian(first), *others])


def _line_in_russian(message: str) -> str:
    if _GROUPED_DIGITS.fullmatch(message):
        return message.replace(",", "\N{NO-BREAK SPACE}")  # in Russian a comma starts the fraction
    for english, russian in _templates() if len(message) <= _LONGEST else []:
        if match := english.fullmatch(message):
            return russian.format(*map(in_russian, match.groups()))
    listed = [translations().get(item, "") for item in message.split(", ")]
    return ", ".join(listed) if all(listed) else message
