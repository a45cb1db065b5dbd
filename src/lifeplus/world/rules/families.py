"""The registry of rule families, and reading a rule of any of them."""

import difflib
import re
from functools import cache

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules import rule_folders
from lifeplus.world.rules.classics import LangtonsAnt, WireWorld
from lifeplus.world.rules.hexagonal import HexagonalIsotropic
from lifeplus.world.rules.larger_than_life import LargerThanLife
from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.marked import Marked
from lifeplus.world.rules.named import NAMED_RULES, name_key, named_rule
from lifeplus.world.rules.non_totalistic import NonTotalistic
from lifeplus.world.rules.one_dimensional import Wolfram
from lifeplus.world.rules.other_names import OTHER_NAMES, spelling_of_name
from lifeplus.world.rules.rule import Rule
from lifeplus.world.rules.rule_files import RuleFile
from lifeplus.world.rules.solid import Solid
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.von_neumann import VonNeumann

FAMILIES: list[type[Rule]] = [  # the first that knows a spelling reads it
    LifeLike,
    HexagonalIsotropic,
    NonTotalistic,
    Solid,
    Marked,
    LargerThanLife,
    Wolfram,
    VonNeumann,
    WireWorld,
    LangtonsAnt,
    RuleFile,
]

_MAX_LENGTH = 1900
_UNSUPPORTED = {
    r"M(S,D)?\d+([,;]\d+){15}": "Margolus rules",
    r"2PCA4,.*": "partitioned rules",
    r"B[\dXYZ]*/?S[\dXYZ]*L[EVIORB]?": "triangular rules",
    r"B\d*/?S\d*HT": "tripod rules",
    r".*\|.*": "alternating rules",
}


def parse_rule(text: str) -> Rule:
    """A rule by name or in any spelling. Case and blanks do not matter, except in the name of a rule file."""
    try:
        if definition := rule_folders.given(text.strip()):
            return RuleFile.of(text.strip(), definition)
        if _may_be_overridden(text) and (definition := rule_folders.in_folders(text.strip(), golly_too=False)):
            return RuleFile.of(text.strip(), definition)
        if rule := named_rule(text):
            return rule
        spelling = spelling_of_name(text) or " ".join(text.split())  # so that blanks cannot get round the limit
        if len(compact(spelling)) > _MAX_LENGTH:
            raise RuleError(f"longer than {_MAX_LENGTH} characters")
        for family in FAMILIES:
            if rule := family.parse(spelling):
                return rule
        raise RuleError(_why_unknown(text))
    except RuleError as error:
        raise RuleError(f"rule {quoted(text)}: {error}") from None


def _may_be_overridden(text: str) -> bool:
    """A user's own file beats a rule's name, but not its spelling, nor Life with or without marks."""
    return name_key(text) in _names() and not re.fullmatch("life(history|super|investigator)?", name_key(text))


@cache
def _names() -> dict[str, str]:
    own = (name for named in NAMED_RULES for name in (named.name, *named.aliases))
    return {name_key(name): name for name in (*own, *OTHER_NAMES)}


def _why_unknown(text: str) -> str:
    if cause := rule_folders.why_unusable(text.strip()):
        return cause
    for spelling, family in _UNSUPPORTED.items():
        if re.fullmatch(spelling, compact(text)):
            return f"{family} are not supported"
    if compact(text).startswith("MAP"):
        return "MAP takes 86, 22 or 6 characters of base 64"
    if name_key(text) == "life+":
        return "Life+ is the game in a volume; its rule is called Orthogonal"
    names = _names()
    own = rule_folders.own_folder()
    where = f"put its rule file beside the pattern, in {own} or in a --rules folder; in the lab, open that file first"
    if near := difflib.get_close_matches(name_key(text), names, cutoff=0.7):
        return f"no rule has that name; did you mean {', '.join(names[key] for key in near)}? If not, {where}"
    return f"not a rule such as B3/S23 or D3:B1/S-, nor a known name; {where}"
