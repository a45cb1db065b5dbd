"""The ways in which a rule can say how it is stepped. Each is plain data, and an engine lists those that it runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar

from lifeplus.base.errors import RuleError


class Stepping:
    description: ClassVar[str]
    """As in "it cannot step by ..."."""


@dataclass(frozen=True)
class Conditions(Stepping):
    """The neighbourhoods in which a cell is born, and those in which it survives. There is no birth on 0.

    Under a rule with more than two states, a cell that fails to survive passes through its dying states.
    """

    description = "birth and survival"

    birth: frozenset[int]
    survival: frozenset[int]
    by_shape: bool = False
    """Whether they hold shapes, as `rules.shapes` has them, and not counts of live neighbours."""
    odd: "Conditions | None" = None
    """Under a rule that strobes, those that apply at odd generations instead."""

    @property
    def birth_counts(self) -> frozenset[int]:
        return frozenset(shape.bit_count() for shape in self.birth) if self.by_shape else self.birth


@dataclass(frozen=True)
class DecisionTree(Stepping):
    """A cell's next state, found by looking at each of its neighbours in reading order, and last at itself.

    A node has an entry for each state. In `levels[0]`, which holds only the root, and in the levels after it, an entry
    is the index of a node in the next level. In the last level it is the next state. Empty space must stay empty.
    """

    description = "a decision tree"

    levels: tuple[tuple[tuple[int, ...], ...], ...]

    def __post_init__(self) -> None:
        if reduce(lambda node, level: level[node][0], self.levels, 0):
            raise RuleError("it gives birth in empty space, which is not supported")

    @classmethod
    def of(cls, next_state: Callable[[int, Sequence[int]], int], states: int, neighbours: int) -> "DecisionTree":
        """From a function of the cell's state and its neighbours'. It is called for every case, so they must be few."""
        levels: list[dict[tuple[int, ...], int]] = [{} for _ in range(neighbours + 1)]

        def entry(seen: tuple[int, ...]) -> int:
            if len(seen) > neighbours:
                return next_state(seen[-1], seen[:-1])
            node, level = tuple(entry((*seen, state)) for state in range(states)), levels[len(seen)]
            return level.setdefault(node, len(level))

        entry(())
        return cls(tuple(map(tuple, levels)))
