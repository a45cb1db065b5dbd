"""2D rules that count their neighbours: Life-like rules such as `B3/S23`, and Generations such as `345/2/4`."""

import re
from typing import NamedTuple

from lifeplus.base.errors import RuleError
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.neighbourhood import FLAT_LETTERS
from lifeplus.world.rules.spelling import as_digits, compact, read_digits

_COUNTS = r"-|(?:\d(?:-?[ACEIJKMNOPQRTWYZ]+)?,?)*"
_BIRTH, _SURVIVAL, _MARK = f"(?P<birth>{_COUNTS})", f"(?P<survival>{_COUNTS})", "(?P<mark>[VH]?)"
_ENDING = rf"{_MARK}(?:/[CG]?(?P<states>\d{{1,9}})(?P<last_mark>[VH]?))?"
_SPELLINGS = (
    rf"B{_BIRTH}(?:[/_]?S|/){_SURVIVAL}{_ENDING}",
    rf"B(?=\d){_BIRTH}{_MARK}",
    rf"S{_SURVIVAL}[/_]?B{_BIRTH}{_ENDING}",
    rf"S?{_SURVIVAL}/B?{_BIRTH}{_ENDING}",
    rf"{_BIRTH}/S{_SURVIVAL}{_ENDING}",
    rf"(?=\d){_SURVIVAL}B{_BIRTH}{_ENDING}",
    rf"S(?=\d){_SURVIVAL}{_MARK}",
    rf"G(?P<states>\d{{1,9}})B{_BIRTH}S{_SURVIVAL}{_MARK}",
)


class Parts(NamedTuple):
    """Of a rule string in any of Golly's orders. A count may have Hensel's letters after it."""

    birth: str
    survival: str
    mark: str
    states: int

    @classmethod
    def of(cls, text: str) -> "Parts | None":
        for spelling in _SPELLINGS:
            if match := re.fullmatch(spelling, compact(text), re.ASCII):
                said = match.groupdict("")
                marks = {said["mark"], said.get("last_mark", "")} - {""}
                if len(marks) > 1:
                    raise RuleError("it names two neighbourhoods")
                return cls(
                    said.get("birth", ""), said.get("survival", ""), "".join(marks), int(said.get("states") or 2)
                )
        return None

    @property
    def has_letters(self) -> bool:
        return any(map(str.isalpha, self.birth + self.survival))

    def __str__(self) -> str:
        if self.states > 2:
            return f"{self.survival}/{self.birth}/{self.states}{self.mark}"
        return f"B{self.birth}/S{self.survival}{self.mark}"


class LifeLike(BirthSurvival):
    @classmethod
    def parse(cls, text: str) -> "LifeLike | None":
        parts = Parts.of(text)
        if parts is None or parts.has_letters:
            return None
        return cls(read_digits(parts.birth), read_digits(parts.survival), FLAT_LETTERS[parts.mark], parts.states)

    def _spelling(self) -> str:
        return str(Parts(as_digits(self.birth), as_digits(self.survival), self.neighbourhood.mark, self.states))
