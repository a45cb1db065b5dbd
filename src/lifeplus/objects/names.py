"""The names that objects have in Conway's Life."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from lifeplus.world.rules import LIFE, Rule

_LONGEST_CODE = 40
_MOST_LISTED = 8
_PLURALS = {"loaf$": "loaves", "(?<=[^aeiou])y$": "ies", "(ch|sh|x|mango)$": r"\1es", "$": "s"}


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def names() -> dict[str, str]:
    """By apgcode."""
    return {code: name for name, code in _tables()["apgcodes"].items()}


def lookup_key(name: str) -> str:
    """Case, blanks, hyphens and apostrophes do not matter, and a raised digit is a digit."""
    return re.sub(r"[-\s_'\N{RIGHT SINGLE QUOTATION MARK}^]", "", unicodedata.normalize("NFKC", name).casefold())


@cache
def apgcodes_by_key() -> dict[str, str]:
    """Of names and their aliases."""
    codes = _tables()["apgcodes"]
    others = {alias: codes[name] for alias, name in _tables()["aliases"].items()}
    return {lookup_key(name): code for name, code in (others | codes).items()}


def name_of_object(rule: Rule, apgcode: str) -> str | None:
    """An object that does the same under a 2D rule of eight neighbours has the same name there."""
    is_like_life = rule.reach == 1 and rule.neighbourhood == LIFE.neighbourhood and rule.unmarked.states == 2
    return names().get(apgcode) if is_like_life else None


def census_text(rule: Rule, census: Mapping[str, int]) -> str:
    """Such as `8 blocks, 1 loaf and 2 xs9_178ko`."""
    parts = [
        f"{count:,} {_plural(name_of_object(rule, code), count) or _shortened(code)}" for code, count in census.items()
    ]
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED - 1 :] = [f"{sum(list(census.values())[_MOST_LISTED - 1 :]):,} others"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]])) or "nothing"


def _shortened(code: str) -> str:
    """The start of a code is the code of other cells, so a cut must show."""
    return code if len(code) <= _LONGEST_CODE else f"{code[: _LONGEST_CODE - 3]}..."


def _plural(name: str | None, count: int) -> str | None:
    """The noun is the word before any preposition. Names that are no singular noun take `copies of`."""
    if name is None or count == 1:
        return name
    noun, *rest = re.split("(?= (?:with|on|at|siamese|bridge|tie) )", name, maxsplit=1)
    if not re.search("[a-z]{2}[a-rt-z]$", noun) or " and " in noun:
        return f"copies of {name}"
    ending = next(ending for ending in _PLURALS if re.search(ending, noun))
    return re.sub(ending, _PLURALS[ending], noun) + "".join(rest)
