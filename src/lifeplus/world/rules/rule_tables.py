"""The @TABLE of a rule file: transitions, of which the first that matches wins."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from lifeplus.base.box import Point
from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.rule import MAX_STATES
from lifeplus.world.rules.stepping import MAX_TREE_ENTRIES, DecisionTree

MAX_TRANSITIONS = 500_000
"""With each value of their bound variables, and in each symmetric form."""
_TRANSITIONS_PER_ENTRY = 3000  # a summary has a bit for each, so more leave room for fewer entries

_N, _NE, _E, _SE, _S, _SW, _W, _NW = _RING = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
_RINGS = {
    "vonNeumann": ((_N, _E, _S, _W), "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (_RING, "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"),
    "hexagonal": ((_N, _E, _SE, _S, _W, _NW), "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": ((_W, _E), "reflect"),
}
_SETTING = re.compile(r"(n_states|neighbou?rhood|symmetries)\s*:\s*(\S*)", re.IGNORECASE)
_VARIABLE = re.compile(r"var\s+([^\s={]+)[\s={]+([^{}]*)\}?", re.IGNORECASE)
_NUMBER = re.compile("[0-9]{1,9}")

Line = tuple[int, str]
States = tuple[int, ...]


class Table(NamedTuple):
    tree: DecisionTree
    orders: Sequence[Sequence[int]] | None
    """The orders of the tree's neighbours that it cannot tell apart; None for all."""


def read_table(lines: Iterable[Line]) -> Table:
    reader = _Reader()
    for number, line in lines:
        try:
            reader.take(line.partition("#")[0].strip())
        except RuleError as error:
            raise RuleError(f"line {number}: {error}") from None
    reader.check_settings()
    return Table(_Matcher(reader).tree(), reader.orders)


class _Reader:
    def __init__(self) -> None:
        self.states, self.neighbourhood, self.symmetries = 0, "", ""
        self.orders: list[list[int]] | None = None
        self.variables: dict[str, States] = {}
        self.sets: dict[frozenset[int], int] = {}
        """Each set of states that a transition asks for, and its number."""
        self.transitions: dict[tuple[int, ...], int] = {}
        """In order: a set for the cell and for each neighbour, and the next state."""
        self._count = 0

    @property
    def ring(self) -> Sequence[Point]:
        return _RINGS[self.neighbourhood][0]

    def take(self, line: str) -> None:
        if setting := _SETTING.match(line):
            self._take_setting(setting[1].lower(), setting[2])
        elif line:
            self.check_settings()
            if variable := _VARIABLE.fullmatch(line):
                members = (state for word in _words(variable[2]) for state in self._members(word))
                self.variables[variable[1]] = tuple(dict.fromkeys(members))
            else:
                self._take_transition(line)

    def check_settings(self) -> None:
        if not (self.states and self.neighbourhood and self.symmetries):
            raise RuleError("a table starts with n_states, neighborhood and symmetries")

    def _take_setting(self, key: str, value: str) -> None:
        if key == "symmetries":
            self._take_symmetries(value)
        elif self.transitions or self.variables:
            raise RuleError(f"{key} cannot change after the table has begun")
        elif key == "n_states":
            if not (_NUMBER.fullmatch(value) and 2 <= int(value) <= MAX_STATES):
                raise RuleError(f"a rule has 2 to {MAX_STATES} states, not {quoted(value)}")
            self.states = int(value)
        else:
            self.neighbourhood, self.symmetries = _one_of(value, [*_RINGS], "neighborhood"), ""

    def _take_symmetries(self, value: str) -> None:
        if not self.neighbourhood or self.transitions:
            raise RuleError("symmetries comes after neighborhood, and before the transitions")
        self.symmetries = _one_of(value, ["none", "permute", *_RINGS[self.neighbourhood][1].split()], "symmetries")
        length, turns = len(self.ring), int(re.sub(r"\D", "", self.symmetries) or 1)
        ways = (1, -1) if "reflect" in self.symmetries else (1,)
        self.orders = [
            [(way * place + turn) % length for place in range(length)]
            for way in ways
            for turn in range(0, length, length // turns)
        ]
        if self.symmetries == "permute" or (self.symmetries == "reflect" and length == 2):
            self.orders = None

    def _members(self, word: str) -> States:
        if word in self.variables:
            return self.variables[word]
        if not _NUMBER.fullmatch(word):
            raise RuleError(f"{quoted(word)} is neither a state nor a variable")
        if int(word) >= self.states:
            raise RuleError(f"state {word} is over the table's last, {self.states - 1}")
        return (int(word),)

    def _take_transition(self, line: str) -> None:
        words, wanted = _words(line), len(self.ring) + 2
        if self.states <= 10 and "," not in line and words[0].isdigit() and len(words) < wanted:
            words = [*"".join(words)]
        if len(words) < wanted:
            raise RuleError(f"a transition has {wanted} entries, not {len(words)}")
        *inputs, output = words = words[:wanted]
        members = {word: self._members(word) for word in words}
        bound = sorted(
            (word for word, uses in Counter(words).items() if uses > 1 and word in self.variables), reverse=True
        )
        if output not in bound and len(members[output]) != 1:
            raise RuleError(f"the next state {quoted(output)} must also stand among the inputs")
        for values in product(*(members[word] for word in bound)):
            own = members | {word: (value,) for word, value in zip(bound, values, strict=True)}
            centre, *around = (self.sets.setdefault(frozenset(own[word]), len(self.sets)) for word in inputs)
            for form in self._forms(around):
                self.transitions.setdefault((centre, *form), own[output][0])

    def _forms(self, around: list[int]) -> Iterable[Sequence[int]]:
        if self.orders is None:
            self._count += math.factorial(len(around)) // math.prod(map(math.factorial, Counter(around).values()))
        self._count += len(self.orders or ())
        if self._count > MAX_TRANSITIONS:
            raise RuleError(f"the table expands to over the limit of {MAX_TRANSITIONS:,} transitions")
        return _permutations(around) if self.orders is None else ([around[k] for k in order] for order in self.orders)


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split() or [text]


def _one_of(value: str, known: Sequence[str], key: str) -> str:
    for name in known:
        if name.lower() == value.lower():
            return name
    raise RuleError(f"{key} must be one of {', '.join(known)}, not {quoted(value)}")


def _permutations(items: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Each once, though items repeat."""
    if not items:
        yield ()
    for first in dict.fromkeys(items):
        rest = [*items]
        rest.remove(first)
        yield from ((first, *others) for others in _permutations(rest))


class _Matcher:
    """A summary has a bit for each transition that may yet match first. Once that is known, it is ~(next state)."""

    def __init__(self, table: _Reader) -> None:
        self.offsets, self.is_permuted = [(0, 0), *table.ring], table.orders is None
        self.states = range(table.states)
        anything = table.sets.setdefault(frozenset(self.states), len(table.sets))
        for state in self.states:  # a cell that nothing matches stays as it is
            own = table.sets.setdefault(frozenset({state}), len(table.sets))
            table.transitions.setdefault((own, *[anything] * len(table.ring)), state)
        self.outputs, sets = [*table.transitions.values()], np.array([*table.transitions])
        holds = np.array([[state in members for members in table.sets] for state in self.states])
        self.matching = [[_as_bits(own[column]) for own in holds] for column in sets.T]
        self.certain = [_as_bits((sets[:, k + 1 :] == anything).all(axis=1)) for k in range(len(self.offsets))]
        self.classes = [{bits: state for state, bits in enumerate(own)} for own in self.matching]
        """At each place, one of each set of states that no transition tells apart."""
        self.examples: dict[tuple[int, int], States] = {}
        self.summary_of = cache(self._summary_of)

    def tree(self) -> DecisionTree:
        most = MAX_TREE_ENTRIES * _TRANSITIONS_PER_ENTRY // (_TRANSITIONS_PER_ENTRY + len(self.outputs))
        seen = self._seen_in_any_order if self.is_permuted else self._seen
        tree = DecisionTree.folded(self.offsets, (1 << len(self.outputs)) - 1, seen, lambda known: ~known, most)
        columns = [{bits: column for column, bits in enumerate(own)} for own in self.classes]
        return tree.with_columns(
            [[*map(own.__getitem__, bits)] for own, bits in zip(columns, self.matching, strict=True)]
        )

    def _after(self, summary: int, k: int, state: int) -> int:
        if summary < 0:
            return summary
        rest = summary & self.matching[k][state]
        certain = rest & self.certain[k]
        first = certain & -certain
        earlier = rest & first - 1
        return earlier | first if earlier else ~self.outputs[first.bit_length() - 1]

    def _seen(self, summary: int, k: int) -> list[int]:
        return [self._after(summary, k, state) for state in self.classes[k].values()]

    def _seen_in_any_order(self, summary: int, k: int) -> list[int]:
        """Neighbours are sorted, so that all their orders share a summary."""
        example = self.examples.get((k, summary), ())
        longer = [(example[0], *sorted((*example[1:], state))) if k else (state,) for state in self.classes[k].values()]
        for cells in longer:
            self.examples.setdefault((k + 1, self.summary_of(cells)), cells)
        return [*map(self.summary_of, longer)]

    def _summary_of(self, cells: States) -> int:
        before = self.summary_of(cells[:-1]) if len(cells) > 1 else (1 << len(self.outputs)) - 1
        return self._after(before, len(cells) - 1, cells[-1])


def _as_bits(flags: np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
