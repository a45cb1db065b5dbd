"""3D rules that count their neighbours, in the spellings of Life+ (`D3:B1/S-`), Golly, Bays and Softology."""

import re
from collections.abc import Callable

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.neighbourhood import (
    ALL_ORDERS,
    FACES,
    GOLLY_LETTERS,
    MOORE,
    PACKED_SPHERES,
    Neighbourhood,
    of_orders,
)
from lifeplus.world.rules.spelling import as_digits, as_ranges, compact, read_digits, read_ranges


class Solid(BirthSurvival):
    @classmethod
    def parse(cls, text: str) -> BirthSurvival | None:
        for spelling, read in _SPELLINGS.items():
            if match := re.fullmatch(spelling, compact(text), re.ASCII):
                return read(*match.groups(""))
        return None

    def _spelling(self) -> str:
        birth, survival = (
            (as_digits(counts) if len(self.neighbourhood) < 10 else as_ranges(counts, "-")) or "-"
            for counts in (self.birth, self.survival)
        )
        text = f"D3:B{birth}/S{survival}" + ("" if self.neighbourhood == FACES else f"/N{self.neighbourhood.mark}")
        return text + (f"/C{self.states}" if self.states > 2 else "")

    @property
    def golly_3d(self) -> str | None:
        letters = [letter for letter, known in GOLLY_LETTERS.items() if known == self.neighbourhood]
        if not letters or self.states > 2:
            return None
        return f"3D{as_ranges(self.survival, '..')}/{as_ranges(self.birth, '..')}{letters[0]}"


def _counts(text: str, neighbourhood: Neighbourhood) -> frozenset[int]:
    """Where no count has two digits, `23` is 2 and 3. Elsewhere it is twenty-three."""
    if len(neighbourhood) < 10:
        return read_ranges(re.sub(r"(?<=\d)(?=\d)", ",", text))
    counts = read_ranges(text)
    if text.isdigit() and int(text) > len(neighbourhood):
        raise RuleError(f"{text} is not a count from 0 to {len(neighbourhood)}; for a list write {','.join(text)}")
    return counts


def _lifeplus(dimensions: str, body: str) -> BirthSurvival:
    """`B1/S-/D0-6`, with `/N` for the neighbour orders and `/C` for the number of states. `D2:` is Life-like."""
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
    family, neighbourhood = (LifeLike, MOORE) if dimensions == "2" else (Solid, _marked(parts.get("N", "1")))
    rule = family(_counts(parts["B"], neighbourhood), _counts(parts["S"], neighbourhood), neighbourhood, int(states))
    if "D" in parts:
        _check_death(rule, _counts(parts["D"], neighbourhood))
    return rule


def _marked(mark: str) -> Neighbourhood:
    if mark == PACKED_SPHERES.mark:
        return PACKED_SPHERES
    if not re.fullmatch("[123](,?[123])*", mark):
        raise RuleError(f"N takes neighbour orders from 1 (faces), 2 (edges) and 3 (corners), not {quoted(mark)}")
    return of_orders(read_digits(mark))


def _check_death(rule: BirthSurvival, death: frozenset[int]) -> None:
    possible = frozenset(range(len(rule.neighbourhood) + 1))
    if impossible := death - possible:
        raise RuleError(f"death on {min(impossible)} is impossible: neighbour counts range from 0 to {max(possible)}")
    if both := death & rule.survival:
        raise RuleError(f"the death part contradicts survival: both hold {min(both)}")
    if neither := possible - death - rule.survival:
        raise RuleError(f"the death part contradicts survival: neither holds {min(neither)}")


def _golly(survival: str, birth: str, letter: str) -> Solid:
    return Solid(read_ranges(birth), read_ranges(survival), GOLLY_LETTERS[letter.replace("V", "F")])


def _bays(least_survival: str, most_survival: str, least_birth: str, most_birth: str) -> Solid:
    return Solid(
        read_ranges(f"{least_birth}-{most_birth}"), read_ranges(f"{least_survival}-{most_survival}"), ALL_ORDERS
    )


def _softology(survival: str, birth: str, states: str, letter: str) -> Solid:
    return Solid(read_ranges(birth), read_ranges(survival), ALL_ORDERS if letter == "M" else FACES, int(states))


_SPELLINGS: dict[str, Callable[..., BirthSurvival]] = {
    r"D(\d+):(.*)": _lifeplus,
    r"3D([-\d,.]*)/([-\d,.]*)([FVECH]?)": _golly,
    r"(\d)(\d)(\d)(\d)": _bays,
    r"([-\d,]*)/([-\d,]*)/(\d+)/(M|N|VN)": _softology,
}
