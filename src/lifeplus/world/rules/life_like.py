"""2D rules that count their neighbours: Life-like rules such as `B3/S23`, and Generations such as `345/2/4`."""

import re
from typing import NamedTuple

from lifeplus.base.errors import RuleError
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.neighbourhood import HEXAGONAL, MOORE, VON_NEUMANN, Neighbourhood
from lifeplus.world.rules.spelling import as_digits, compact, read_digits

_NEIGHBOURHOODS = {known.code: known for known in (MOORE, VON_NEUMANN, HEXAGONAL)}
_COUNTS = r"-|(?:\d(?:-?[ACEIJKMNOPQRTWYZ]+)?,?)*"
_BIRTH, _SURVIVAL, _CODE = f"(?P<birth>{_COUNTS})", f"(?P<survival>{_COUNTS})", "(?P<code>[VH]?)"
_ENDING = rf"{_CODE}(?:/[CG]?(?P<states>\d{{1,9}})(?P<last_code>[VH]?))?"
_SPELLINGS = (
    rf"B{_BIRTH}(?:[/_]?S|/){_SURVIVAL}{_ENDING}",
    rf"B(?=\d){_BIRTH}{_CODE}",
    rf"S{_SURVIVAL}[/_]?B{_BIRTH}{_ENDING}",
    rf"S?{_SURVIVAL}/B?{_BIRTH}{_ENDING}",
    rf"{_BIRTH}/S{_SURVIVAL}{_ENDING}",
    rf"(?=\d){_SURVIVAL}B{_BIRTH}{_ENDING}",
    rf"S(?=\d){_SURVIVAL}{_CODE}",
    rf"G(?P<states>\d{{1,9}})B{_BIRTH}S{_SURVIVAL}{_CODE}",
)


class RuleString(NamedTuple):
    """The parts of a 2D rule string, which may come in any of Golly's orders. A count may have letters after it."""

    birth: str
    survival: str
    neighbourhood: Neighbourhood
    states: int

    @classmethod
    def parse(cls, text: str) -> "RuleString | None":
        if not (match := next(filter(None, (re.fullmatch(one, compact(text), re.ASCII) for one in _SPELLINGS)), None)):
            return None
        parts = {"birth": "", "survival": "", "states": "", "last_code": ""} | match.groupdict("")
        if {parts["code"], parts["last_code"]} == {"V", "H"}:
            raise RuleError("it names two neighbourhoods")
        neighbourhood = _NEIGHBOURHOODS[parts["code"] or parts["last_code"]]
        return cls(parts["birth"], parts["survival"], neighbourhood, int(parts["states"] or 2))

    @property
    def letters(self) -> set[str]:
        return set(filter(str.isalpha, self.birth + self.survival))

    def __str__(self) -> str:
        if self.states > 2:
            return f"{self.survival}/{self.birth}/{self.states}{self.neighbourhood.code}"
        return f"B{self.birth}/S{self.survival}{self.neighbourhood.code}"


class LifeLike(BirthSurvival):
    @classmethod
    def parse(cls, text: str) -> "LifeLike | None":
        if (parts := RuleString.parse(text)) is None or parts.letters:
            return None
        return cls(read_digits(parts.birth), read_digits(parts.survival), parts.neighbourhood, parts.states)

    def _spelling(self) -> str:
        return str(RuleString(as_digits(self.birth), as_digits(self.survival), self.neighbourhood, self.states))
