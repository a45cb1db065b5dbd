"""Compiling a rule table to a decision tree, or to a list of transitions if the tree would be too large."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import permutations
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.base.errors import RuleError
from lifeplus.world.rules.stepping import MAX_TREE_ENTRIES, DecisionTree, TransitionList, TreeTooLargeError

MAX_TRANSITIONS = 500_000
"""A transition is counted once for each value of its bound variables, and for each symmetric form that is kept."""
_TRANSITIONS_PER_ENTRY = 3000
"""A summary has a bit for each transition. With this many transitions, those bits double the memory of an entry."""

Orders = Sequence[Sequence[int]] | None
"""The orders of the neighbours that a table cannot tell apart. None stands for all orders."""
Sets = tuple[int, ...]
"""Sets of states, each given by its number in a `TransitionTable`."""


def check_transition_count(transitions: int) -> None:
    if transitions > MAX_TRANSITIONS:
        raise RuleError("the table expands to over the limit of {:,} transitions", MAX_TRANSITIONS)


class TransitionTable:
    """Transitions without variables. Each asks that the cell and each of its neighbours be in some set of states."""

    def __init__(self, states: int, ring: Sequence[Point], orders: Orders) -> None:
        self.states, self.offsets, self.orders = states, ((0, 0), *ring), orders
        self._numbers = {frozenset({state}): state for state in range(states)}
        self._anything = self.number_of(range(states))
        self._transitions: dict[Sets, int] = {}
        """The sets for the cell and its neighbours, and the next state, in order. Symmetric forms are not listed."""

    def number_of(self, states: Iterable[int]) -> int:
        return self._numbers.setdefault(frozenset(states), len(self._numbers))

    def add(self, sets: Sequence[int], next_state: int) -> None:
        own, *around = sets
        self._transitions.setdefault((own, *(around if self.orders else sorted(around))), next_state)

    def stepping(self) -> DecisionTree | TransitionList:
        if self.orders:
            orders = [itemgetter(*order) for order in self.orders]
            transitions = self._listed(lambda around: (order(around) for order in orders))
            with suppress(TreeTooLargeError):
                return _TreeBuilder(self, transitions).tree()
            return self._transition_list(transitions)
        if sum(len(_orders_of(sets[1:])) for sets in self._transitions) <= MAX_TRANSITIONS:
            with suppress(TreeTooLargeError):
                return _TreeBuilder(self, self._listed(_in_every_order)).tree()
        members = [sorted(states) for states in self._numbers]
        return self._transition_list(self._listed(lambda around: _in_rising_orders(around, members, 0)))

    def _listed(self, forms_of: Callable[[Sets], Iterable[Sets]]) -> dict[Sets, int]:
        """Each transition in each of its forms. After them come transitions that leave any other cell as it is."""
        listed: dict[Sets, int] = {}
        for sets, next_state in self._transitions.items():
            for form in forms_of(sets[1:]):
                listed.setdefault((sets[0], *form), next_state)
            check_transition_count(len(listed))
        for state in range(self.states):
            listed.setdefault((state, *[self._anything] * (len(self.offsets) - 1)), state)
        return listed

    def matches(self, sets: NDArray[np.int64]) -> NDArray[np.uint64]:
        """Build `TransitionList.matches` for transitions whose sets are indexed [transition, offset]."""
        matches = np.zeros((len(self.offsets), self.states, 8 * -(-len(sets) // 64)), np.uint8)
        columns = np.ascontiguousarray(sets.T)
        for state in range(self.states):
            holds = np.array([state in members for members in self._numbers])
            bits = np.packbits(holds.take(columns), axis=1, bitorder="little")
            matches[:, state, : bits.shape[1]] = bits
        return matches.view(np.uint64)

    def _transition_list(self, transitions: dict[Sets, int]) -> TransitionList:
        next_states = np.array([*transitions.values()], np.uint8)
        return TransitionList(self.offsets, self.matches(np.array([*transitions])), next_states, self.orders is None)


@cache
def _distinct_orders(repeats: tuple[int, ...]) -> list[Callable[[Sets], Sets]]:
    """Functions that put distinct sets in each possible order, with each set repeated so many times."""
    places = [place for place, count in enumerate(repeats) for _ in range(count)]
    return [itemgetter(*order) for order in dict.fromkeys(permutations(places))]


def _orders_of(around: Sets) -> list[Callable[[Sets], Sets]]:
    return _distinct_orders(tuple(Counter(around).values()))


def _in_every_order(around: Sets) -> Iterator[Sets]:
    distinct = tuple(dict.fromkeys(around))
    return (order(distinct) for order in _orders_of(around))


def _in_rising_orders(around: Sets, members: Sequence[Sequence[int]], least: int) -> Iterator[Sets]:
    """The orders that can match sorted neighbours whose states are `least` or more. They are often few."""
    if not around:
        yield ()
        return
    most = min(members[one][-1] for one in around)
    for first in dict.fromkeys(around):
        state = next(state for state in members[first] if state >= least)
        if state <= most:
            place = around.index(first)
            yield from (
                (first, *rest) for rest in _in_rising_orders(around[:place] + around[place + 1 :], members, state)
            )


class _TreeBuilder:
    """Builds a table's tree. A summary is an index in `candidates`, or ~state once the next state is known."""

    def __init__(self, table: TransitionTable, transitions: dict[Sets, int]) -> None:
        self.offsets, self.is_permuted = table.offsets, table.orders is None
        self.outputs, sets = [*transitions.values()], np.array([*transitions])
        self.matching = [[int.from_bytes(words.tobytes(), "little") for words in own] for own in table.matches(sets)]
        is_free = sets == table.number_of(range(table.states))
        self.certain = [_as_bits(is_free[:, k + 1 :].all(axis=1)) for k in range(len(self.offsets))]
        """For each offset, a bit for each transition that allows any state in all the later cells."""
        self.classes = [{bits: state for state, bits in enumerate(own)} for own in self.matching]
        """For each offset, one state of each class. States are in one class if no transition tells them apart."""
        self.candidates = [(1 << len(self.outputs)) - 1]
        """For each summary, a bit for each transition that may still be the first to match."""
        self.numbers = {self.candidates[0]: 0}
        self.examples: dict[tuple[int, int], tuple[int, ...]] = {}
        """Under `permute`, some states that lead to each pair of offset and summary."""
        self.summary_of = cache(self._summary_of)

    def tree(self) -> DecisionTree:
        most = MAX_TREE_ENTRIES * _TRANSITIONS_PER_ENTRY // (_TRANSITIONS_PER_ENTRY + len(self.outputs))
        seen = self._seen_in_any_order if self.is_permuted else self._seen
        tree = DecisionTree.folded(self.offsets, 0, seen, lambda known: ~known, most, [*map(len, self.classes)])
        columns = [{bits: column for column, bits in enumerate(own)} for own in self.classes]
        return tree.with_columns(
            [[*map(own.__getitem__, bits)] for own, bits in zip(columns, self.matching, strict=True)]
        )

    def _after(self, summary: int, k: int, state: int) -> int:
        """The summary that follows from seeing that state at offset k."""
        if summary < 0:
            return summary
        rest = self.candidates[summary] & self.matching[k][state]
        certain = rest & self.certain[k]
        first = certain & -certain
        earlier = rest & first - 1
        if not earlier:
            return ~self.outputs[first.bit_length() - 1]
        number = self.numbers.setdefault(bits := earlier | first, len(self.candidates))
        if number == len(self.candidates):
            self.candidates.append(bits)
        return number

    def _seen(self, summary: int, k: int) -> list[int]:
        return [self._after(summary, k, state) for state in self.classes[k].values()]

    def _seen_in_any_order(self, summary: int, k: int) -> list[int]:
        """Like `_seen`, but the neighbours are sorted, so that all their orders share a summary."""
        if summary < 0:
            return [summary] * len(self.classes[k])
        example, following = self.examples.get((k, summary), ()), []
        for state in self.classes[k].values():
            place = bisect(example, state, 1) if k else 0
            following.append(self.summary_of(cells := (*example[:place], state, *example[place:])))
            self.examples.setdefault((k + 1, following[-1]), cells)
        return following

    def _summary_of(self, cells: tuple[int, ...]) -> int:
        before = self.summary_of(cells[:-1]) if len(cells) > 1 else 0
        return self._after(before, len(cells) - 1, cells[-1])


def _as_bits(flags: np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
