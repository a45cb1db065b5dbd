"""What the families of birth and survival at range 1 have in common."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from lifeplus.base.errors import Message, RuleError
from lifeplus.world.grids import Matrix
from lifeplus.world.rules.counting import Counting
from lifeplus.world.rules.neighbourhood import MOORE, Neighbourhood
from lifeplus.world.rules.rule import Rule, check_colours, check_states
from lifeplus.world.rules.spelling import impossible_count
from lifeplus.world.rules.stepping import Conditions
from lifeplus.world.rules.sums import merged


@dataclass(frozen=True, repr=False)
class BirthSurvival(Rule):
    """A rule that says, by a cell's live neighbours, when the cell is born and when it survives.

    With more than two `states`, as in Generations, only state 1 is alive. A cell that fails to survive passes through
    the other states, which are called dying. A dying cell is not counted, and no cell is born on it.

    Under birth on 0, a pattern is the cells that differ from the background, as in Golly.
    """

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = MOORE
    states: int = 2
    colours: int = 1
    by_shape: ClassVar[bool] = False
    """Whether `birth` and `survival` hold shapes, which `rules.shapes` describes, in place of counts."""

    def __post_init__(self) -> None:
        for part, counts in ("birth", self.birth), ("survival", self.survival):
            if max(counts, default=0) > self._all_alive:
                raise impossible_count(Message("{} on {}", Message(part), max(counts)), self._all_alive)
        if 0 in self.birth and (self.dimensions, self.states, self.colours) != (2, 2, 1):
            raise RuleError("birth on 0 neighbours (B0) needs a 2D rule with two states and one colour")
        check_states(self.states)
        check_colours(self.colours)
        if self.colours > 1 and self.states > 2:
            raise RuleError("a rule can have colours or dying states, not both")

    @property
    def _all_alive(self) -> int:
        """The count or shape of a cell whose neighbours are all alive."""
        return (1 << len(self.neighbourhood)) - 1 if self.by_shape else len(self.neighbourhood)

    def _stepping(self) -> Conditions:
        if 0 not in self.birth:
            return Conditions(self.birth, self.survival, self.by_shape)
        # On a full background, the cells that differ are the dead ones. So birth and survival change places.
        every = frozenset(range(self._all_alive + 1))
        birth, survival = (frozenset(self._all_alive - case for case in part) for part in (self.survival, self.birth))
        if not self.strobes:
            return Conditions(every - birth, every - survival, self.by_shape)
        odd = Conditions(birth, survival, self.by_shape)
        return Conditions(every - self.birth, every - self.survival, self.by_shape, odd)

    @property
    def counting(self) -> Counting:
        birth, survival = (
            merged(range(count, count + 1) for count in (map(int.bit_count, part) if self.by_shape else part))
            for part in (self.birth, self.survival)
        )
        weights = np.zeros((3,) * self.dimensions, np.int32)
        weights[tuple(np.array(self.neighbourhood.offsets).T[::-1] + 1)] = 1
        values = [int(meaning.is_live) for meaning in self.meanings]
        return Counting(birth, survival, values, weights, 0 in self.birth)

    @property
    def live_states(self) -> Collection[int]:
        return range(1, self.colours + 1)

    @property
    def strobes(self) -> bool:
        return 0 in self.birth and self._all_alive not in self.survival

    @property
    def symmetries(self) -> Sequence[Matrix]:
        return self.neighbourhood.symmetries

    @property
    def has_b1(self) -> bool:
        return 0 not in self.birth and 1 in self._stepping().birth_counts

    def with_colours(self, colours: int) -> Self:
        return replace(self, colours=colours)

    def check_reflection(self) -> None:
        if 0 in self.birth:
            raise RuleError("reflection needs a rule without birth on 0 neighbours (B0)")

    def __str__(self) -> str:
        return self._spelling() + (f":colours={self.colours}" if self.colours > 1 else "")

    @abstractmethod
    def _spelling(self) -> str:
        """The rule's spelling, without its colours."""
