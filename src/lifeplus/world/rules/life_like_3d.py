"""3D rules that count their neighbours, in the spellings of Life+ (`D3:B1/S-`), Golly, Bays and Softology."""

import re

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.neighbourhood import ALL_ORDERS, FACES, MOORE, PACKED_SPHERES, Neighbourhood, of_orders
from lifeplus.world.rules.spelling import as_digits, as_ranges, compact, read_digits, read_ranges
from lifeplus.world.rules.sums import merged

_GOLLYS_NEIGHBOURHOODS = {"": ALL_ORDERS, "F": FACES, "E": of_orders([2]), "C": of_orders([3]), "H": PACKED_SPHERES}


class LifeLike3D(BirthSurvival):
    @classmethod
    def parse(cls, text: str) -> BirthSurvival | None:
        text = compact(text)
        if lifeplus := re.fullmatch(r"D(\d+):(.*)", text, re.ASCII):
            return _read_parts(lifeplus[1], lifeplus[2])
        if golly := re.fullmatch(r"3D([-\d,.]*)/([-\d,.]*)([FVECH]?)", text, re.ASCII):
            return cls(_counts(golly[2]), _counts(golly[1]), _GOLLYS_NEIGHBOURHOODS[golly[3].replace("V", "F")])
        if bays := re.fullmatch(r"(\d)(\d)(\d)(\d)", text, re.ASCII):
            return cls(_counts(f"{bays[3]}-{bays[4]}"), _counts(f"{bays[1]}-{bays[2]}"), ALL_ORDERS)
        if softology := re.fullmatch(r"([-\d,]*)/([-\d,]*)/(\d+)/(M|N|VN)", text, re.ASCII):
            neighbourhood = ALL_ORDERS if softology[4] == "M" else FACES
            return cls(_counts(softology[2]), _counts(softology[1]), neighbourhood, int(softology[3]))
        return None

    def _spelling(self) -> str:
        birth, survival = (
            (as_digits(counts) if len(self.neighbourhood) < 10 else _as_list(counts, "-")) or "-"
            for counts in (self.birth, self.survival)
        )
        text = f"D3:B{birth}/S{survival}" + ("" if self.neighbourhood == FACES else f"/N{self.neighbourhood.code}")
        return text + (f"/C{self.states}" if self.states > 2 else "")

    @property
    def golly_3d(self) -> str | None:
        letters = [letter for letter, known in _GOLLYS_NEIGHBOURHOODS.items() if known == self.neighbourhood]
        if not letters or self.states > 2:
            return None
        return f"3D{_as_list(self.survival, '..')}/{_as_list(self.birth, '..')}{letters[0]}"


def _as_list(counts: frozenset[int], dash: str) -> str:
    return as_ranges(merged(range(count, count + 1) for count in counts), dash, shortest_range=3)


def _counts(text: str) -> frozenset[int]:
    return frozenset().union(*read_ranges(text, most_digits=3))


def _counts_or_digits(text: str, neighbourhood: Neighbourhood) -> frozenset[int]:
    """With fewer than ten neighbours, `23` is 2 and 3. With more it is twenty-three."""
    if len(neighbourhood) < 10:
        return _counts(re.sub(r"(?<=\d)(?=\d)", ",", text))
    if text.isdecimal() and int(text) > len(neighbourhood):
        raise RuleError("{} is not a count from 0 to {}; for a list write {}", text, len(neighbourhood), ",".join(text))
    return _counts(text)


def _read_parts(dimensions: str, body: str) -> BirthSurvival:
    """Read `B1/S-/D0-6`, with `/N` for the neighbour orders and `/C` for the number of states. `D2:` is a 2D rule."""
    if dimensions not in ("2", "3"):
        raise RuleError("a rule has 2 or 3 dimensions, not {}", dimensions)
    parts: dict[str, str] = {}
    for part in re.split("/|(?<=[-0-9])(?=[BSDNC])", body):
        letter = part[:1]
        if not letter or letter not in ("BSD" if dimensions == "2" else "BSDNC") or letter in parts:
            raise RuleError("unexpected part {}; the form is D3:B1/S-/D0-6", quoted(part))
        parts[letter] = part[1:]
    if not parts.keys() >= {"B", "S"}:
        raise RuleError("it needs a birth and a survival part, as in D3:B1/S-")
    if not re.fullmatch("[0-9]+", states := parts.get("C", "2")):
        raise RuleError("C takes a number of states, not {}", quoted(states))
    family, neighbourhood = (
        (LifeLike, MOORE) if dimensions == "2" else (LifeLike3D, _neighbourhood(parts.get("N", "1")))
    )
    birth, survival = (_counts_or_digits(parts[letter], neighbourhood) for letter in "BS")
    rule = family(birth, survival, neighbourhood, int(states))
    death = frozenset(range(len(neighbourhood) + 1)) - survival
    if "D" in parts and _counts_or_digits(parts["D"], neighbourhood) != death:
        raise RuleError("the death part contradicts survival, which leaves D{}", _as_list(death, "-") or "-")
    return rule


def _neighbourhood(code: str) -> Neighbourhood:
    if code == PACKED_SPHERES.code:
        return PACKED_SPHERES
    if not re.fullmatch("[123](,?[123])*", code):
        raise RuleError("N takes neighbour orders from 1 (faces), 2 (edges) and 3 (corners), not {}", quoted(code))
    return of_orders(read_digits(code))
