"""The Rule value and its canonical spelling."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from lifeplus.errors import RuleError
from lifeplus.rules.neighbourhood import FACES, GOLLY_LETTERS, MOORE, Neighbourhood

MAX_STATES = 256
COLOUR_NAMES = ("white", "black", "red", "blue")


@dataclass(frozen=True)
class Rule:
    """When a cell is born and when it survives, by its number of live neighbours.

    State 0 is empty. With `colours`, states 1 to `colours` are all alive. With more than two `states`, only state 1
    is alive: a cell that fails to survive ages through the others, neither counted nor open to birth, then empties.
    """

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = MOORE
    states: int = 2
    colours: int = 1

    def __post_init__(self) -> None:
        most = len(self.neighbourhood)
        for part, counts in ("birth", self.birth), ("survival", self.survival):
            if counts and max(counts) > most:
                raise RuleError(f"{part} on {max(counts)} is impossible: neighbour counts range from 0 to {most}")
        if 0 in self.birth:
            raise RuleError("birth on 0 neighbours (B0) is not supported")
        if not 2 <= self.states <= MAX_STATES:
            raise RuleError(f"a rule has 2 to {MAX_STATES} states, not {self.states}")
        check_colours(self.colours)
        if self.colours > 1 and self.states > 2:
            raise RuleError("a rule can have colours or ageing states, not both")

    @property
    def dimensions(self) -> int:
        return self.neighbourhood.dimensions

    @property
    def top_state(self) -> int:
        return max(self.states - 1, self.colours)

    @property
    def planes(self) -> int:
        """How many bits a state takes."""
        return self.top_state.bit_length()

    @property
    def uncoloured(self) -> "Rule":
        return replace(self, colours=1)

    @property
    def golly_3d(self) -> str | None:
        """The spelling of Golly's 3D script, where it has one. It leaves out colours."""
        letters = [letter for letter, known in GOLLY_LETTERS.items() if known == self.neighbourhood]
        if not letters or self.states > 2:
            return None
        return f"3D{_ranges(self.survival, '..')}/{_ranges(self.birth, '..')}{letters[0]}"

    def __str__(self) -> str:
        if self.dimensions == 2:
            text = f"B{_digits(self.birth)}/S{_digits(self.survival)}"
        else:
            birth, survival = (
                (_digits(counts) if len(self.neighbourhood) < 10 else _ranges(counts, "-")) or "-"
                for counts in (self.birth, self.survival)
            )
            text = f"D3:B{birth}/S{survival}" + ("" if self.neighbourhood == FACES else f"/N{self.neighbourhood.mark}")
        text += f"/C{self.states}" if self.states > 2 else ""
        return text + (f":colours={self.colours}" if self.colours > 1 else "")

    def __repr__(self) -> str:
        return f"<Rule {self}>"


def check_colours(colours: int) -> None:
    if colours not in (1, 2, 4):
        raise RuleError(f"a game has 1, 2 or 4 colours, not {colours!r}")


def colours_for(top_state: int) -> int:
    """The fewest colours that include that one."""
    return top_state if top_state <= 2 else 4


def _digits(counts: Iterable[int]) -> str:
    return "".join(map(str, sorted(counts)))


def _ranges(counts: Iterable[int], dash: str) -> str:
    """`4,5,7-9`: three or more in a row make a range."""
    parts = []
    for _, group in groupby(enumerate(sorted(counts)), key=lambda pair: pair[1] - pair[0]):
        run = [str(count) for _, count in group]
        parts += [f"{run[0]}{dash}{run[-1]}"] if len(run) > 2 else run
    return ",".join(parts)
