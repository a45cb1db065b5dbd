"""The names that objects have in Conway's Life, and the list of known 3D ships."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

from lifeplus.base.errors import Message, Term
from lifeplus.base.russian import translations
from lifeplus.world import LIFE, Rule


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
    """Return the name in lower case, without blanks, hyphens and quotation marks, and with raised digits lowered."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("ё", "е").replace("×", "x")
    return re.sub(r"[-\s_'\N{RIGHT SINGLE QUOTATION MARK}^«»]", "", plain)


@cache
def apgcodes_by_key(with_russian: bool = False) -> dict[str, str]:
    """Return the apgcode for the lookup key of every name and alias."""
    codes = _tables()["apgcodes"]
    others = {alias: codes[name] for alias, name in aliases().items()}
    if with_russian:
        others |= {forms[0]: code for code, forms in translations()["objects"].items()}
    return {lookup_key(name): code for name, code in (others | codes).items()}


def name_of_object(rule: Rule, apgcode: str) -> str | None:
    """Return the name, if there is one. Life's names apply under any 2D rule of two states and eight neighbours."""
    is_like_life = rule.reach == 1 and rule.neighbourhood == LIFE.neighbourhood and rule.unmarked.states == 2
    name = names().get(apgcode) if is_like_life else None
    return name and Term(name, "objects", apgcode, 0)


@cache
def _sources_of_ships() -> dict[str, str]:
    lines = Path(__file__).with_name("ships_3d.txt").read_text("utf-8").splitlines()
    ships = (line.split() for line in lines if not line.startswith("#"))
    return {apgcode: source for source, _, apgcode in ships}


def name_of_listed_ship(apgcode: str | None) -> Message | None:
    """Say which list has this 3D ship, if one does. Like a name in Life, this holds in any rule."""
    if not (source := _sources_of_ships().get(apgcode or "")):
        return None
    return Message("a ship listed in xlockmore" if source == "xlockmore" else "a ship listed in the manual")
