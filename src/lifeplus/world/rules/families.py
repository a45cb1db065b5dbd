"""The registry of rule families, and reading a rule of any of them."""

import difflib
import re
from collections.abc import Callable

from lifeplus.base.errors import Message, RuleError, Term, except_in_lab, listed, quoted
from lifeplus.world.rules.larger_than_life import LargerThanLife
from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.life_like_3d import LifeLike3D
from lifeplus.world.rules.marked import Marked
from lifeplus.world.rules.named import (
    KNOWN_NAMES,
    TRIANGULAR_NAMES,
    meaning_of_nickname,
    name_key,
    named_rule,
    names_by_russian_key,
    spelling_of_name,
)
from lifeplus.world.rules.non_totalistic import NonTotalistic, Wolfram
from lifeplus.world.rules.rule import Rule
from lifeplus.world.rules.rule_files import parse_classic, read_rule_file
from lifeplus.world.rules.rule_sources import USUAL_SOURCES, RuleSources, data_folder
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.von_neumann import parse_von_neumann

FAMILIES: list[Callable[[str], Rule | None]] = [
    LifeLike.parse,
    NonTotalistic.parse,
    LifeLike3D.parse,
    LargerThanLife.parse,
    Wolfram.parse,
    parse_von_neumann,
    parse_classic,
]
"""A parser for each family. It returns None for another family's text, and raises RuleError for a mistake in its own.

Any of these rules may be followed by History, Super or Investigator, which `Marked` reads.
"""

_MAX_LENGTH = 1900
_ISOTROPIC = r"(?:G\d+)?B[-\dACEIJKNQRTWYZ]*S[-\dACEIJKNQRTWYZ]*"  # as Catagolue spells it
_UNSUPPORTED = {
    r"M(S,D)?\d+([,;]\d+){15}|MARGOLUS": Message("Margolus rules"),
    r"2PCA4,.*": Message("partitioned rules"),
    rf"B[\dXYZ]*/?S[\dXYZ]*L[EVIORB]?|{TRIANGULAR_NAMES}": Message("triangular rules"),
    r"B\d*/?S\d*HT": Message("tripod rules"),
    r".*\|.*": Message("alternating rules"),
    r"B\d*S\d*F\d*K\d*L\d*": "BSFKL rules",
    rf"{_ISOTROPIC}DP?": Message("deficient rules"),
    rf"{_ISOTROPIC}D\d[-\d]*": Message("extended Generations rules"),
    rf"{_ISOTROPIC}F[CE]|(?:G\d+)?B[-\w]*S[-\w]*V2": Message("non-totalistic rules of range 2"),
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
_EXPLANATIONS = {
    **{spelling: Message("{} are not supported", family) for spelling, family in _UNSUPPORTED.items()},
    **{
        key: Message("that is a family of rules; choose one of them, such as {}", one)
        for key, one in _FAMILY_EXAMPLES.items()
    },
    "MAP.*": Message("MAP takes 86, 22 or 6 characters of base 64"),
    r"life\+": Message("Life+ is the game in a volume; its rule is called Orthogonal"),
}
"""Why a text is no rule. A pattern in capitals is for the compact text, and one in small letters for its `name_key`."""


def parse_rule(text: str, sources: RuleSources = USUAL_SOURCES) -> Rule:
    """Find a rule by its name or any spelling. Case and blanks do not matter, except in the name of a rule file."""
    try:
        return _rule_called(text.strip(), sources)
    except RuleError as error:
        raise RuleError("rule {}: {}", quoted(text), error) from None


def _rule_called(name: str, sources: RuleSources) -> Rule:
    if definition := sources.in_texts(name) or _overriding_file(name, sources):
        return read_rule_file(name, definition)
    refusal = None
    try:
        if rule := _built_in(name):
            return rule
    except RuleError as error:  # the name of a file, such as BriansBrainHistory, can look like a faulty spelling
        refusal = error
    if definition := sources.in_folders(name):
        return read_rule_file(name, definition)
    if not refusal and (meaning := meaning_of_nickname(name)) and (rule := _built_in(meaning)):
        return rule
    raise refusal or RuleError(sources.why_unusable(name) or _why_unknown(name))


def _built_in(text: str) -> Rule | None:
    text = " ".join(text.split())  # so that blanks cannot get round the limit
    if len(compact(text)) > _MAX_LENGTH:
        raise RuleError("longer than {} characters", _MAX_LENGTH)
    spelling = spelling_of_name(text) or text
    return Marked.parse(spelling, _without_marks) or _without_marks(spelling)


def _without_marks(text: str) -> Rule | None:
    spelling = spelling_of_name(text) or text
    return named_rule(text) or next(filter(None, (parse(spelling) for parse in FAMILIES)), None)


def _overriding_file(name: str, sources: RuleSources) -> str | None:
    """A user's own file can replace a rule that has a name, except for Life with or without marks."""
    is_life = re.fullmatch("life(history|super|investigator)?", name_key(name))
    return sources.in_folders(name, includes_golly=False) if name_key(name) in KNOWN_NAMES and not is_life else None


def _why_unknown(text: str) -> str:
    key = name_key(text)
    for pattern, explanation in _EXPLANATIONS.items():
        if re.fullmatch(pattern, compact(text)) or re.fullmatch(pattern, key):
            return explanation
    advice = except_in_lab(
        Message("the command 'lifeplus list rules' gives the names"), Message("the Rule tab lists the names")
    )
    if text and not _NO_FILE_NAME.search(text):
        advice = except_in_lab(
            Message("put its rule file beside the pattern, in {} or in a --rules folder", data_folder()),
            Message("open its rule file first, or together with the pattern"),
        )
    known = KNOWN_NAMES | names_by_russian_key()
    if near := [known[one] for one in difflib.get_close_matches(key, known, cutoff=0.7)]:
        names = listed(Term(name, "catalogue", name, 0) for name in dict.fromkeys(near))
        return Message("no rule has that name; did you mean {}? If not, {}", names, advice)
    return Message("not a rule such as B3/S23 or D3:B1/S-, nor a known name; {}", advice)
