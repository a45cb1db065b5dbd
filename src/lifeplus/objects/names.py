"""The names that objects have in Conway's Life."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from lifeplus.world import LIFE, Rule

_LONGEST_CODE = 40
_MOST_LISTED = 8
_PLURALS = {"loaf$": "loaves", "(?<=[^aeiou])y$": "ies", "(ch|sh|x|mango)$": r"\1es", "$": "s"}


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def names() -> dict[str, str]:
    """Return the name of each apgcode that has one."""
    return {code: name for name, code in _tables()["apgcodes"].items()}


def aliases() -> dict[str, str]:
    """Return the name that each alias stands for."""
    return _tables()["aliases"]


def lookup_key(name: str) -> str:
    """Return the name in lower case, without blanks, hyphens and apostrophes, and with raised digits lowered."""
    return re.sub(r"[-\s_'\N{RIGHT SINGLE QUOTATION MARK}^]", "", unicodedata.normalize("NFKC", name).casefold())


@cache
def apgcodes_by_key() -> dict[str, str]:
    """Return the apgcode for the lookup key of every name and alias."""
    codes = _tables()["apgcodes"]
    others = {alias: codes[name] for alias, name in aliases().items()}
    return {lookup_key(name): code for name, code in (others | codes).items()}


def name_of_object(rule: Rule, apgcode: str) -> str | None:
    """Return the name, if there is one. Life's names apply under any 2D rule of two states and eight neighbours."""
    is_like_life = rule.reach == 1 and rule.neighbourhood == LIFE.neighbourhood and rule.unmarked.states == 2
    return names().get(apgcode) if is_like_life else None


def census_text(rule: Rule, census: Mapping[str, int]) -> str:
    """Return a phrase such as `8 blocks, 1 loaf and 2 xs9_178ko`."""
    phrases = [
        f"{count:,} {_plural(name_of_object(rule, code), count) or _shortened(code)}" for code, count in census.items()
    ]
    if len(phrases) > _MOST_LISTED:
        phrases[_MOST_LISTED - 1 :] = [f"{sum(list(census.values())[_MOST_LISTED - 1 :]):,} others"]
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]])) or "nothing"


def _shortened(code: str) -> str:
    """Cut a long code and end it with dots. Without them it would be a valid code for other cells."""
    return code if len(code) <= _LONGEST_CODE else f"{code[: _LONGEST_CODE - 3]}..."


def _plural(name: str | None, count: int) -> str | None:
    """Put the word before any preposition in the plural. If it is not a singular noun, write `copies of`."""
    if name is None or count == 1:
        return name
    noun, *rest = re.split("(?= (?:with|on|at|siamese|bridge|tie) )", name, maxsplit=1)
    if not re.search("[a-z]{2}[a-rt-z]$", noun) or " and " in noun:
        return f"copies of {name}"
    ending = next(ending for ending in _PLURALS if re.search(ending, noun))
    return re.sub(ending, _PLURALS[ending], noun) + "".join(rest)
