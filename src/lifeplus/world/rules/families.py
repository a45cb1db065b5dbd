"""The registry of rule families, and reading a rule of any of them."""

import difflib
import re

from lifeplus.base.errors import RuleError, note, quoted
from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.named import NAMED_RULES, name_key, named_rule
from lifeplus.world.rules.non_totalistic import NonTotalistic
from lifeplus.world.rules.other_names import AMBIGUOUS_NAMES, OTHER_NAMES
from lifeplus.world.rules.rule import Rule
from lifeplus.world.rules.solid import Solid
from lifeplus.world.rules.spelling import compact

FAMILIES: list[type[Rule]] = [  # the first that knows a spelling reads it
    LifeLike,
    NonTotalistic,
    Solid,
]

_OTHER_NAMES_BY_KEY = {name_key(name): name for name in OTHER_NAMES}
_MAX_LENGTH = 500
_UNSUPPORTED = {
    r"W\d+": "Wolfram's one-dimensional rules",
    r"R\d+,.*": "Larger than Life rules",
    r".*INVESTIGATOR": "Investigator rules",
    r".*(HISTORY|SUPER)": "the marks of History and Super rules",
    r"[BS\d/-]*\d-?[OMP][-BS\d/OMP]*H": "hexagonal rules with letters",
}


def parse_rule(text: str) -> Rule:
    """A rule by name or in any spelling. Case and blanks do not matter."""
    if rule := named_rule(text):
        return rule
    if name := _OTHER_NAMES_BY_KEY.get(name_key(text)):
        if name in AMBIGUOUS_NAMES:
            note(f"{name} is taken to be {OTHER_NAMES[name]}, as in LifeViewer. Golly's help has another of that name.")
        return parse_rule(OTHER_NAMES[name])
    try:
        if len(compact(text)) > _MAX_LENGTH:
            raise RuleError(f"longer than {_MAX_LENGTH} characters")
        for family in FAMILIES:
            if rule := family.parse(text):
                return rule
        raise RuleError(_why_unknown(text))
    except RuleError as error:
        raise RuleError(f"rule {quoted(text)}: {error}") from None


def _why_unknown(text: str) -> str:
    for spelling, family in _UNSUPPORTED.items():
        if re.fullmatch(spelling, compact(text)):
            return f"{family} are not supported"
    if compact(text).startswith("MAP"):
        return "MAP takes 86, 22 or 6 characters of base 64"
    if name_key(text) == "life+":
        return "Life+ is the game in a volume; its rule is called Orthogonal"
    names = {
        name_key(name): name
        for name in (*(name for named in NAMED_RULES for name in (named.name, *named.aliases)), *OTHER_NAMES)
    }
    if near := difflib.get_close_matches(name_key(text), names, cutoff=0.7):
        return f"no rule has that name; did you mean {', '.join(names[key] for key in near)}?"
    return "not a rule such as B3/S23 or D3:B1/S-, nor a known name (rule tables are not supported)"
