"""The ways in which a rule can say how it is stepped. Each is plain data, and an engine lists those that it runs."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.base.errors import Message, RuleError
from lifeplus.world.rules.neighbourhood import Neighbourhood

MAX_TREE_ENTRIES = 4_000_000
"""The limit on a tree while it is built. Equal nodes are not yet merged, but states that act alike share an entry."""
MAX_WHOLE_TREE_ENTRIES = 32_000_000
"""The limit on a finished tree, which has an entry for every state."""
_WORDS_AT_ONCE = 1 << 18
Summary = TypeVar("Summary", bound=Hashable)


class TreeTooLargeError(RuleError):
    """A table then falls back on a `TransitionList`."""


class Stepping:
    description: ClassVar[str]
    """The words that complete the message "it cannot step by ..."."""

    @property
    def fills_space(self) -> bool:
        """Whether cells are born in empty space, so that only a board can hold them."""
        return False


@dataclass(frozen=True)
class Conditions(Stepping):
    """The neighbourhoods in which a cell is born, and those in which it survives. There is no birth on 0.

    Under a rule with more than two states, a cell that fails to survive passes through its dying states.
    """

    description = Message("birth and survival")

    birth: frozenset[int]
    survival: frozenset[int]
    by_shape: bool = False
    """Whether `birth` and `survival` hold shapes, which `rules.shapes` describes, in place of counts."""
    odd: "Conditions | None" = None
    """Under a rule that strobes, the conditions that apply at odd generations."""

    @property
    def birth_counts(self) -> frozenset[int]:
        return frozenset(shape.bit_count() for shape in self.birth) if self.by_shape else self.birth


@dataclass(frozen=True, eq=False)
class DecisionTree(Stepping):
    """A cell's next state, found by looking at the cell at each of the `offsets` in turn. One offset is zero.

    A node has an entry for each state. In `levels[0]`, which holds only the root, and in the levels after it, an entry
    is the index of a node in the next level. In the last level it is the next state.
    """

    description = Message("a decision tree")

    offsets: tuple[Point, ...]
    levels: tuple[NDArray[np.int32], ...]
    """Each level is indexed [node, state]."""

    @property
    def fills_space(self) -> bool:
        return reduce(lambda node, level: int(level[node, 0]), self.levels, 0) != 0

    @property
    def entries(self) -> int:
        return sum(level.size for level in self.levels)

    @classmethod
    def folded(
        cls,
        offsets: Sequence[Point],
        start: Summary,
        seen: Callable[[Summary, int], Iterable[Summary]],
        next_state: Callable[[Summary], int],
        most_entries: int = MAX_TREE_ENTRIES,
        widths: Sequence[int] = (),
    ) -> "DecisionTree":
        """Build the least tree for a rule that looks at the cells in turn, and keeps a summary of what it has seen.

        `seen(summary, k)` lists the new summary for each state of the cell at offset k, and `next_state` takes the last
        summary. The fewer summaries there are, the quicker this is. `widths` may give the length of those lists at each
        offset, so that a tree that is too large is given up a level sooner.
        """
        summaries, steps = [start], []
        for k in range(len(offsets)):
            following: dict[Summary, int] = {}
            rows, next_width = [], widths[k + 1] if k + 1 < len(widths) else 0
            for summary in summaries:
                rows.append([following.setdefault(one, len(following)) for one in seen(summary, k)])
                if (most_entries := most_entries - len(rows[-1])) < len(following) * next_width:
                    raise TreeTooLargeError(Message("its decision tree is over the limit of size"))
            summaries = [*following]
            steps.append(rows)
        values, levels = [*map(next_state, summaries)], []
        for rows in reversed(steps):
            nodes: dict[tuple[int, ...], int] = {}
            values = [nodes.setdefault(tuple(map(values.__getitem__, row)), len(nodes)) for row in rows]
            levels.append(np.array([*nodes], np.int32))
        return cls(tuple(offsets), tuple(levels[::-1]))

    def with_columns(self, columns: Sequence[Sequence[int]]) -> "DecisionTree":
        """Give each state its own entry in a tree that was built on classes. `columns[level][state]` is a class."""
        if sum(map(len, self.levels)) * len(columns[0]) > MAX_WHOLE_TREE_ENTRIES:
            raise TreeTooLargeError(Message("its decision tree is over the limit of size"))
        return DecisionTree(self.offsets, tuple(level[:, own] for level, own in zip(self.levels, columns, strict=True)))

    @classmethod
    def of(
        cls, next_state: Callable[[int, Sequence[int]], int], states: int, neighbourhood: Neighbourhood
    ) -> "DecisionTree":
        """Build a tree from a function of a cell's state and its neighbours' states. Every combination is tried."""
        return cls.folded(
            neighbourhood.with_centre,
            tuple[int, ...](),
            lambda cells, _: [(*cells, state) for state in range(states)],
            lambda cells: next_state(cells[0], cells[1:]),
        )


@dataclass(frozen=True, eq=False)
class TransitionList(Stepping):
    """A cell's next state is that of the first transition that matches it. Some transition always matches.

    It is slower than a decision tree, and is for a table whose tree would be too large.
    """

    description = Message("a list of transitions")

    offsets: tuple[Point, ...]
    """The cell's own offset is the first."""
    matches: NDArray[np.uint64]
    """[offset, state, word]: a bit for each transition, from the lowest, which is set if it allows that state there."""
    next_states: NDArray[np.uint8]
    sorts_neighbours: bool
    """Whether the neighbours' states are put in rising order before they are matched."""

    @property
    def fills_space(self) -> bool:
        return bool(self.looked_up(np.zeros((len(self.offsets), 1), np.uint8))[0])

    def looked_up(self, cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The next state for each column of `cells`, which is indexed [offset, cell]."""
        if self.sorts_neighbours:
            cells = np.vstack([cells[:1], np.sort(cells[1:], axis=0)])
        later, waiting, start = np.zeros(cells.shape[1], np.uint8), np.arange(cells.shape[1]), 0
        while len(waiting):
            stop = start + max(1, _WORDS_AT_ONCE // len(waiting))
            allowed = (own[states, start:stop] for own, states in zip(self.matches, cells[:, waiting], strict=True))
            matched = reduce(np.bitwise_and, allowed)
            is_matched = matched.any(axis=1)
            words = (matched[is_matched] != 0).argmax(axis=1)
            first_words = matched[is_matched, words].view(np.uint8).reshape(-1, 8)
            bits = np.unpackbits(first_words, axis=1, bitorder="little").argmax(axis=1)
            later[waiting[is_matched]] = self.next_states[64 * (start + words) + bits]
            waiting, start = waiting[~is_matched], stop
        return later


class Transition(NamedTuple):
    """A cell in `state` goes to `next_state` if its sum lies in one of the ranges, which are in rising order."""

    state: int
    sums: tuple[range, ...]
    next_state: int


@dataclass(frozen=True, eq=False)
class RunningSums(Stepping):
    """A cell's next state, by its own state and a weighted sum over the square around it."""

    description = Message("sums over a long range")

    weights: tuple[NDArray[np.int32], ...]
    """Arrays indexed [y, x] and centred on the cell. Any second array is for the cells whose x + y is odd."""
    values: tuple[int, ...]
    """What a cell in each state adds, before its weight. State 0 adds 0."""
    transitions: tuple[Transition, ...]
    """At most one transition applies to a cell."""
    has_dying_states: bool = False
    """If no transition applies, a cell becomes empty. With dying states, it passes through the higher states first."""

    @property
    def fills_space(self) -> bool:
        return any(0 in sums for transition in self.transitions if transition.state == 0 for sums in transition.sums)
