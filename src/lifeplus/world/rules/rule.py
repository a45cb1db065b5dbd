"""The Rule value and its canonical spelling."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from numbers import Real

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules import shapes
from lifeplus.world.rules.neighbourhood import FACES, GOLLY_LETTERS, MOORE, Neighbourhood

MAX_STATES = 256
COLOUR_NAMES = ("white", "black", "red", "blue")


@dataclass(frozen=True)
class Rule:
    """When a cell is born and when it survives, by its number of live neighbours.

    State 0 is empty. With `colours`, states 1 to `colours` are all alive. With more than two `states`, only state 1
    is alive: a cell that fails to survive ages through the others, neither counted nor open to birth, then empties.

    Under birth on 0, a pattern is the cells that differ from the background, as in Golly.
    """

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = MOORE
    states: int = 2
    colours: int = 1
    by_shape: bool = False
    """Whether `birth` and `survival` hold shapes, as `rules.shapes` has them, and not counts."""

    @classmethod
    def of_shapes(
        cls, birth: shapes.Shapes, survival: shapes.Shapes, neighbourhood: Neighbourhood, states: int
    ) -> "Rule":
        """By counts, if counts can say it."""
        births, survivals = (shapes.as_counts(part, neighbourhood) for part in (birth, survival))
        if births is None or survivals is None:
            return cls(birth, survival, neighbourhood, states, by_shape=True)
        return cls(births, survivals, neighbourhood, states)

    def __post_init__(self) -> None:
        most = self._fullest
        for part, counts in ("birth", self.birth), ("survival", self.survival):
            if counts and max(counts) > most:
                raise RuleError(f"{part} on {max(counts)} is impossible: neighbour counts range from 0 to {most}")
        if 0 in self.birth and (self.dimensions, self.states, self.colours) != (2, 2, 1):
            raise RuleError("birth on 0 neighbours (B0) needs a flat rule with two states and one colour")
        if not 2 <= self.states <= MAX_STATES:
            raise RuleError(f"a rule has 2 to {MAX_STATES} states, not {self.states}")
        check_colours(self.colours)
        if self.colours > 1 and self.states > 2:
            raise RuleError("a rule can have colours or dying states, not both")

    @property
    def dimensions(self) -> int:
        return self.neighbourhood.dimensions

    @property
    def top_state(self) -> int:
        return max(self.states - 1, self.colours)

    @property
    def planes(self) -> int:
        """How many bits a cell takes in an engine. Under a rule that strobes, its state there tells the parity."""
        return 2 if self.strobes else self.top_state.bit_length()

    @property
    def _fullest(self) -> int:
        return (1 << len(self.neighbourhood)) - 1 if self.by_shape else len(self.neighbourhood)

    @property
    def birth_counts(self) -> frozenset[int]:
        return frozenset(shape.bit_count() for shape in self.birth) if self.by_shape else self.birth

    @property
    def strobes(self) -> bool:
        """Whether the background is empty at even generations and full at odd ones."""
        return 0 in self.birth and self._fullest not in self.survival

    @property
    def phases(self) -> tuple["Rule", ...]:
        """Rules without birth on 0 that step the cells which differ from the background: one, or two in turn."""
        if 0 not in self.birth:
            return (self,)
        every = frozenset(range(self._fullest + 1))
        birth, survival = (frozenset(self._fullest - n for n in part) for part in (self.survival, self.birth))
        if not self.strobes:
            return (replace(self, birth=every - birth, survival=every - survival),)
        even = replace(self, birth=every - self.birth, survival=every - self.survival)
        return even, replace(self, birth=birth, survival=survival)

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
        text = self._flat_spelling() if self.dimensions == 2 else self._solid_spelling()
        return text + (f":colours={self.colours}" if self.colours > 1 else "")

    def _flat_spelling(self) -> str:
        """Golly's."""
        states = f"/{self.states}" if self.states > 2 else ""
        birth, survival = map(shapes.as_letters if self.by_shape else _digits, (self.birth, self.survival))
        if birth is None or survival is None or (self.by_shape and self.neighbourhood != MOORE):
            return shapes.as_map(self.birth, self.survival, self.neighbourhood, self.states) + states
        return (f"{survival}/{birth}{states}" if states else f"B{birth}/S{survival}") + self.neighbourhood.mark

    def _solid_spelling(self) -> str:
        birth, survival = (
            (_digits(counts) if len(self.neighbourhood) < 10 else _ranges(counts, "-")) or "-"
            for counts in (self.birth, self.survival)
        )
        text = f"D3:B{birth}/S{survival}" + ("" if self.neighbourhood == FACES else f"/N{self.neighbourhood.mark}")
        return text + (f"/C{self.states}" if self.states > 2 else "")

    def __repr__(self) -> str:
        return f"<Rule {self}>"


def check_colours(colours: int) -> None:
    if not isinstance(colours, Real) or colours not in (1, 2, 4):
        raise RuleError(f"a game has 1, 2 or 4 colours, not {quoted(colours)}")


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
