"""What the families of birth and survival share."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from lifeplus.base.errors import RuleError
from lifeplus.world.rules.neighbourhood import MOORE, Matrix, Neighbourhood
from lifeplus.world.rules.rule import MAX_STATES, Rule, check_colours
from lifeplus.world.rules.stepping import Conditions


@dataclass(frozen=True, repr=False)
class BirthSurvival(Rule):
    """When a cell is born and when it survives, by its live neighbours.

    With more than two `states`, as in Generations, only state 1 is alive. A cell that fails to survive passes through
    the others, its dying states, in which it is neither counted nor open to birth.

    Under birth on 0, a pattern is the cells that differ from the background, as in Golly.
    """

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = MOORE
    states: int = 2
    colours: int = 1
    by_shape: ClassVar[bool] = False
    """Whether `birth` and `survival` hold shapes, as `rules.shapes` has them, and not counts."""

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
    def _fullest(self) -> int:
        """The count or shape of a cell whose neighbours are all alive."""
        return (1 << len(self.neighbourhood)) - 1 if self.by_shape else len(self.neighbourhood)

    @property
    def birth_counts(self) -> frozenset[int]:
        return Conditions(self.birth, self.survival, self.by_shape).birth_counts

    def _stepping(self) -> Conditions:
        """Under birth on 0, they are the conditions for the cells that differ from the background."""
        if 0 not in self.birth:
            return Conditions(self.birth, self.survival, self.by_shape)
        every = frozenset(range(self._fullest + 1))
        birth, survival = (frozenset(self._fullest - n for n in part) for part in (self.survival, self.birth))
        if not self.strobes:
            return Conditions(every - birth, every - survival, self.by_shape)
        odd = Conditions(birth, survival, self.by_shape)
        return Conditions(every - self.birth, every - self.survival, self.by_shape, odd)

    @property
    def live_states(self) -> Collection[int]:
        return range(1, self.colours + 1)

    @property
    def strobes(self) -> bool:
        return 0 in self.birth and self._fullest not in self.survival

    @property
    def symmetries(self) -> Sequence[Matrix]:
        return self.neighbourhood.symmetries

    @property
    def has_b1(self) -> bool:
        return 1 in self.birth_counts and 0 not in self.birth

    def with_colours(self, colours: int) -> Self:
        return replace(self, colours=colours)

    def check_reflection(self) -> None:
        if 0 in self.birth:
            raise RuleError("reflection needs a rule without birth on 0 neighbours (B0)")

    def __str__(self) -> str:
        return self._spelling() + (f":colours={self.colours}" if self.colours > 1 else "")

    @abstractmethod
    def _spelling(self) -> str:
        """Without its colours."""
