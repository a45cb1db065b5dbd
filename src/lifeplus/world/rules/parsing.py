"""Reading rule strings: the flat families, `D3:`, and Golly's, Bays's and Softology's spellings for volumes."""

import difflib
import re
from collections.abc import Callable

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules import shapes
from lifeplus.world.rules.named import NAMED_RULES, named_rule
from lifeplus.world.rules.neighbourhood import (
    ALL_ORDERS,
    FACES,
    FLAT_LETTERS,
    GOLLY_LETTERS,
    MOORE,
    PACKED_SPHERES,
    Neighbourhood,
    of_orders,
)
from lifeplus.world.rules.rule import Rule

_MAX_LENGTH = 500
_KEYBOARD_TWINS = str.maketrans("ВС–—−", "BC---")

_UNSUPPORTED = {
    r"W\d+": "Wolfram's one-dimensional rules",
    r"R\d+,.*": "Larger than Life rules",
    r".*INVESTIGATOR": "Investigator rules",
    r".*(HISTORY|SUPER)": "the marks of History and Super rules",
    r"[BS\d/-]*\d-?[OMP][-BS\d/OMP]*H": "hexagonal rules with letters",
}
_MAP = re.compile(r"MAP([\w+/]{86}|[\w+/]{22}|[\w+/]{6})(?:==)?(?:/(\d{1,3}))?", re.ASCII | re.IGNORECASE)


def parse_rule(text: str) -> Rule:
    """A rule by name or in any spelling. Case and blanks do not matter."""
    if rule := named_rule(text):
        return rule
    compact = "".join(text.split()).upper().translate(_KEYBOARD_TWINS)
    try:
        if len(compact) > _MAX_LENGTH:
            raise RuleError(f"longer than {_MAX_LENGTH} characters")
        if "_" not in text and (table := _MAP.fullmatch("".join(text.split()))):
            return Rule.of_shapes(*shapes.from_map(table[1], int(table[2] or 2)), int(table[2] or 2))
        for spelling, read in _SPELLINGS.items():
            if match := re.fullmatch(spelling, compact, re.ASCII):
                return read(*match.groups(""))
        raise RuleError(_why_unknown(text, compact))
    except RuleError as error:
        raise RuleError(f"rule {quoted(text)}: {error}") from None


def _why_unknown(text: str, compact: str) -> str:
    for spelling, family in _UNSUPPORTED.items():
        if re.fullmatch(spelling, compact):
            return f"{family} are not supported"
    if compact.startswith("MAP"):
        return "MAP takes 86, 22 or 6 characters of base 64"
    names = {named.name.upper(): named.name for named in NAMED_RULES}
    if near := difflib.get_close_matches(text.upper(), names, n=1):
        return f"no rule has that name; did you mean {names[near[0]]}?"
    return "not a rule such as B3/S23 or D3:B1/S-, nor a known name (rule tables are not supported)"


def _digits(text: str) -> frozenset[int]:
    return frozenset(map(int, text.replace(",", "").strip("-")))


def _numbers(text: str) -> frozenset[int]:
    """`4,5,7-9` or `4,5,7..9`. Nothing, or a lone dash, is the empty set."""
    counts: set[int] = set()
    for item in [] if text in ("", "-") else text.split(","):
        match = re.fullmatch(r"(\d{1,3})(?:(?:-|\.\.)(\d{1,3}))?", item)
        if not match:
            raise RuleError(f"{quoted(item)} is not a count or a range such as 5-7; put commas between counts")
        first, last = int(match[1]), int(match[2] or match[1])
        if first > last:
            raise RuleError(f"the range {item} runs backwards")
        counts.update(range(first, last + 1))
    return frozenset(counts)


def _counts(text: str, neighbourhood: Neighbourhood) -> frozenset[int]:
    """Where no count has two digits, `23` is 2 and 3. Elsewhere it is twenty-three."""
    if len(neighbourhood) < 10:
        return _numbers(re.sub(r"(?<=\d)(?=\d)", ",", text))
    counts = _numbers(text)
    if text.isdigit() and int(text) > len(neighbourhood):
        raise RuleError(f"{text} is not a count from 0 to {len(neighbourhood)}; for a list write {','.join(text)}")
    return counts


def _flat(birth: str, survival: str, mark: str, states: str = "", mark_after_states: str = "") -> Rule:
    neighbourhood = FLAT_LETTERS[mark or mark_after_states]
    if not re.search("[A-Z]", birth + survival):
        return Rule(_digits(birth), _digits(survival), neighbourhood, int(states or 2))
    if neighbourhood != MOORE:
        raise RuleError("letters after a count need all eight neighbours, so they cannot go with V or H")
    return Rule.of_shapes(shapes.from_letters(birth), shapes.from_letters(survival), MOORE, int(states or 2))


def _survival_first(survival: str, birth: str, *ending: str) -> Rule:
    return _flat(birth, survival, *ending)


def _lifeplus(dimensions: str, body: str) -> Rule:
    """`B1/S-/D0-6`, with `/N` for the neighbour orders and `/C` for the number of states."""
    if dimensions not in ("2", "3"):
        raise RuleError(f"a rule has 2 or 3 dimensions, not {dimensions}")
    parts: dict[str, str] = {}
    for part in re.split("/|(?<=[-0-9])(?=[BSDNC])", body):
        letter = part[:1]
        if not letter or letter not in ("BSD" if dimensions == "2" else "BSDNC") or letter in parts:
            raise RuleError(f"unexpected part {quoted(part)}; the form is D3:B1/S-/D0-6")
        parts[letter] = part[1:]
    if not parts.keys() >= {"B", "S"}:
        raise RuleError("it needs a birth and a survival part, as in D3:B1/S-")
    if not re.fullmatch("[0-9]+", states := parts.get("C", "2")):
        raise RuleError(f"C takes a number of states, not {quoted(states)}")
    neighbourhood = MOORE if dimensions == "2" else _marked(parts.get("N", "1"))
    rule = Rule(_counts(parts["B"], neighbourhood), _counts(parts["S"], neighbourhood), neighbourhood, int(states))
    if "D" in parts:
        _check_death(rule, _counts(parts["D"], neighbourhood))
    return rule


def _marked(mark: str) -> Neighbourhood:
    if mark == PACKED_SPHERES.mark:
        return PACKED_SPHERES
    if not re.fullmatch("[123](,?[123])*", mark):
        raise RuleError(f"N takes neighbour orders from 1 (faces), 2 (edges) and 3 (corners), not {quoted(mark)}")
    return of_orders(_digits(mark))


def _check_death(rule: Rule, death: frozenset[int]) -> None:
    possible = frozenset(range(len(rule.neighbourhood) + 1))
    if impossible := death - possible:
        raise RuleError(f"death on {min(impossible)} is impossible: neighbour counts range from 0 to {max(possible)}")
    if both := death & rule.survival:
        raise RuleError(f"the death part contradicts survival: both hold {min(both)}")
    if neither := possible - death - rule.survival:
        raise RuleError(f"the death part contradicts survival: neither holds {min(neither)}")


def _golly(survival: str, birth: str, letter: str) -> Rule:
    return Rule(_numbers(birth), _numbers(survival), GOLLY_LETTERS[letter.replace("V", "F")])


def _bays(least_survival: str, most_survival: str, least_birth: str, most_birth: str) -> Rule:
    return Rule(_numbers(f"{least_birth}-{most_birth}"), _numbers(f"{least_survival}-{most_survival}"), ALL_ORDERS)


def _softology(survival: str, birth: str, states: str, letter: str) -> Rule:
    return Rule(_numbers(birth), _numbers(survival), ALL_ORDERS if letter == "M" else FACES, int(states))


_PART = r"(-|(?:\d(?:-?[ACEIJKNQRTWYZ]+)?,?)*)"
_ENDING = r"([VH]?)(?:/[CG]?(\d{1,9})([VH]?))?"
_SPELLINGS: dict[str, Callable[..., Rule]] = {
    rf"B{_PART}(?:[/_]?S|/){_PART}{_ENDING}": _flat,
    rf"B(?=\d){_PART}()([VH]?)": _flat,
    rf"S{_PART}[/_]?B{_PART}{_ENDING}": _survival_first,
    rf"S?{_PART}/B?{_PART}{_ENDING}": _survival_first,
    rf"G(\d{{1,9}})B{_PART}S{_PART}([VH]?)": lambda states, birth, survival, mark: _flat(birth, survival, mark, states),
    r"D(\d+):(.*)": _lifeplus,
    r"3D([-\d,.]*)/([-\d,.]*)([FVECH]?)": _golly,
    r"(\d)(\d)(\d)(\d)": _bays,
    r"([-\d,]*)/([-\d,]*)/(\d+)/(M|N|VN)": _softology,
}
