"""The registry of rule families, and reading a rule of any of them."""

import difflib
import re
from collections.abc import Callable
from functools import cache

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.classics import LangtonsAnt, WireWorld
from lifeplus.world.rules.hexagonal import HexagonalIsotropic
from lifeplus.world.rules.larger_than_life import LargerThanLife
from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.marked import Marked
from lifeplus.world.rules.named import NAMED_RULES, name_key, named_rule
from lifeplus.world.rules.non_totalistic import NonTotalistic
from lifeplus.world.rules.one_dimensional import Wolfram
from lifeplus.world.rules.other_names import OTHER_NAMES, meaning_of_nickname, spelling_of_name
from lifeplus.world.rules.rule import Rule
from lifeplus.world.rules.rule_files import RuleFile
from lifeplus.world.rules.rule_sources import USUAL_SOURCES, RuleSources, data_folder
from lifeplus.world.rules.solid import Solid
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.von_neumann import VonNeumann

FAMILIES: list[Callable[[str], Rule | None]] = [  # the first that knows a spelling reads it
    LifeLike.parse,
    HexagonalIsotropic.parse,
    NonTotalistic.parse,
    Solid.parse,
    Marked.parse,
    LargerThanLife.parse,
    Wolfram.parse,
    VonNeumann.parse,
    WireWorld.parse,
    LangtonsAnt.parse,
]

_MAX_LENGTH = 1900
_ISOTROPIC = r"(?:G\d+)?B[-\dACEIJKNQRTWYZ]*S[-\dACEIJKNQRTWYZ]*"  # as Catagolue spells it
_UNSUPPORTED = {
    r"M(S,D)?\d+([,;]\d+){15}|MARGOLUS": "Margolus rules",
    r"2PCA4,.*": "partitioned rules",
    r"B[\dXYZ]*/?S[\dXYZ]*L[EVIORB]?|LIFE(2333|234[56]|344[56]|4546|4644)": "triangular rules",
    r"B\d*/?S\d*HT": "tripod rules",
    r".*\|.*": "alternating rules",
    r"B\d*S\d*F\d*K\d*L\d*": "BSFKL rules",
    rf"{_ISOTROPIC}DP?": "deficient rules",
    rf"{_ISOTROPIC}D\d[-\d]*": "extended Generations rules",
    rf"{_ISOTROPIC}F[CE]|(?:G\d+)?B[-\w]*S[-\w]*V2": "non-totalistic rules of range 2",
}
_NO_FILE_NAME = re.compile(r"[\s,]|^[BS]/|^[BS]?[-\d][-\w]*/", re.IGNORECASE)  # several words, or a faulty spelling
_FAMILY_EXAMPLES = {
    "3d|3dlife|life3d|3dgameoflife|bays": "Life 4555",
    "generations": "345/2/4",
    "hex|hexagonal": "B2/S34H",
    "hrot|largerthanlife|ltl": "R5,C0,S33-57,B34-45",
    "lifelike": "B36/S23",
    "elementary|wolfram": "W30",
}


def parse_rule(text: str, sources: RuleSources = USUAL_SOURCES) -> Rule:
    """Find a rule by its name or any spelling. Case and blanks do not matter, except in the name of a rule file."""
    try:
        return _rule_called(text.strip(), sources)
    except RuleError as error:
        raise RuleError(f"rule {quoted(text)}: {error}") from None


def _rule_called(name: str, sources: RuleSources) -> Rule:
    if definition := sources.in_texts(name) or (_may_be_overridden(name) and sources.in_folders(name, False)):
        return RuleFile.of(name, definition)
    refusal = None
    try:
        if rule := _built_in(name):
            return rule
    except RuleError as error:  # the name of a file, such as BriansBrainHistory, can look like a faulty spelling
        refusal = error
    if definition := sources.in_folders(name):
        return RuleFile.of(name, definition)
    for spelling, family in _UNSUPPORTED.items():
        if re.fullmatch(spelling, compact(name)):
            raise refusal or RuleError(sources.why_unusable(name) or f"{family} are not supported")
    if not refusal and (meaning := meaning_of_nickname(name)) and (rule := _built_in(meaning)):
        return rule
    raise refusal or RuleError(sources.why_unusable(name) or _why_unknown(name))


def _built_in(text: str) -> Rule | None:
    if rule := named_rule(text):
        return rule
    spelling = spelling_of_name(text) or " ".join(text.split())  # so that blanks cannot get round the limit
    if len(compact(spelling)) > _MAX_LENGTH:
        raise RuleError(f"longer than {_MAX_LENGTH} characters")
    return next(filter(None, (parse(spelling) for parse in FAMILIES)), None)


def _may_be_overridden(text: str) -> bool:
    """A user's own file beats a rule's name, but not its spelling, nor Life with or without marks."""
    return name_key(text) in _names() and not re.fullmatch("life(history|super|investigator)?", name_key(text))


@cache
def _names() -> dict[str, str]:
    own = (name for named in NAMED_RULES for name in (named.name, *named.aliases))
    return {name_key(name): name for name in (*own, *OTHER_NAMES)}


def _why_unknown(text: str) -> str:
    key, names = name_key(text), _names()
    if compact(text).startswith("MAP"):
        return "MAP takes 86, 22 or 6 characters of base 64"
    if key == "life+":
        return "Life+ is the game in a volume; its rule is called Orthogonal"
    for family, example in _FAMILY_EXAMPLES.items():
        if re.fullmatch(family, key):
            return f"that is a family of rules; choose one of them, such as {example}"
    advice = "the command 'lifeplus list rules' gives the names"
    if text and not _NO_FILE_NAME.search(text):
        own = data_folder()
        advice = (
            f"put its rule file beside the pattern, in {own} or in a --rules folder; in the lab, open that file first"
        )
    if near := difflib.get_close_matches(key, names, cutoff=0.7):
        return f"no rule has that name; did you mean {', '.join(names[one] for one in near)}? If not, {advice}"
    return f"not a rule such as B3/S23 or D3:B1/S-, nor a known name; {advice}"
