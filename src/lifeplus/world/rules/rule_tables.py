"""Reading the @TABLE of a rule file: transitions, of which the first that matches wins."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product

from lifeplus.base.box import Point
from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.rule import MAX_STATES
from lifeplus.world.rules.table_stepping import Orders, Table, check_count

_N, _NE, _E, _SE, _S, _SW, _W, _NW = _RING = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
_RINGS = {
    "vonNeumann": ((_N, _E, _S, _W), "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (_RING, "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"),
    "hexagonal": ((_N, _E, _SE, _S, _W, _NW), "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": ((_W, _E), "reflect"),
}
_SETTING = re.compile(r"(n_states|neighbou?rhood|symmetries)\s*:\s*([^\s;]*)", re.IGNORECASE)
_VARIABLE = re.compile(r"var\s+([^\s={]+)(.*)", re.IGNORECASE)
_NUMBER = re.compile(r"\+?([0-9]{1,9})(?![0-9]|(?:-|\.\.)[0-9])")
"""Golly ignores whatever follows a number's digits. A range is refused, since that would read it as its first state."""

Line = tuple[int, str]
States = tuple[int, ...]


def read_table(lines: Iterable[Line]) -> Table:
    """The settings are read first. If one is given twice, the last holds for the whole table, as in Golly."""
    reader, body = _Reader(), list[Line]()
    for number, whole in lines:
        with _at_line(number):
            if setting := _SETTING.match(line := whole.partition("#")[0].strip()):
                reader.take_setting(setting[1].lower(), setting[2], has_begun=bool(body))
            elif line:
                reader.check_settings()
                body.append((number, line))
    reader.check_settings()
    table = Table(reader.states, reader.ring, reader.orders())
    for number, line in body:
        with _at_line(number):
            reader.take_line(line, table)
    return table


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise RuleError(f"line {number}: {error}") from None


class _Reader:
    def __init__(self) -> None:
        self.states, self.neighbourhood, self.symmetries = 0, "", ""
        self.variables: dict[str, States] = {}
        self._count = 0

    @property
    def ring(self) -> Sequence[Point]:
        return _RINGS[self.neighbourhood][0]

    def check_settings(self) -> None:
        if not (self.states and self.neighbourhood and self.symmetries):
            raise RuleError("a table starts with n_states, neighborhood and symmetries")

    def take_setting(self, key: str, value: str, has_begun: bool) -> None:
        if key == "n_states":
            if not ((number := _NUMBER.match(value)) and 2 <= int(number[1]) <= MAX_STATES):
                raise RuleError(f"a rule has 2 to {MAX_STATES} states, not {quoted(value)}")
            self.states = int(number[1])
        elif key == "symmetries":
            if not self.neighbourhood:
                raise RuleError("symmetries comes after neighborhood")
            self.symmetries = _one_of(value, ["none", "permute", *_RINGS[self.neighbourhood][1].split()], key)
        elif (neighbourhood := _one_of(value, [*_RINGS], "neighborhood")) != self.neighbourhood:
            if has_begun:
                raise RuleError(f"{key} cannot change after the table has begun")
            self.neighbourhood, self.symmetries = neighbourhood, ""

    def orders(self) -> Orders:
        length, turns = len(self.ring), int(re.sub(r"\D", "", self.symmetries) or 1)
        if self.symmetries == "permute" or (self.symmetries == "reflect" and length == 2):
            return None
        return [
            [(way * place + turn) % length for place in range(length)]
            for way in ((1, -1) if "reflect" in self.symmetries else (1,))
            for turn in range(0, length, length // turns)
        ]

    def take_line(self, line: str, table: Table) -> None:
        if variable := _VARIABLE.fullmatch(line):
            words = _words(re.sub("[={}]", " ", variable[2]))
            self.variables[variable[1]] = tuple(dict.fromkeys(state for word in words for state in self._members(word)))
        else:
            self._take_transition(line, table)

    def _members(self, word: str) -> States:
        if word in self.variables:
            return self.variables[word]
        if not (number := _NUMBER.match(word)):
            raise RuleError(f"{quoted(word)} is neither a state nor a variable")
        if (state := int(number[1])) >= self.states:
            raise RuleError(f"state {state} is over the table's last, {self.states - 1}")
        return (state,)

    def _take_transition(self, line: str, table: Table) -> None:
        words, wanted = _words(line), len(self.ring) + 2
        if self.states <= 10 and "," not in line and words[0] not in self.variables:
            is_run_together = len(words) < wanted or len(words[0]) >= wanted
            words = [*"".join(words)] if is_run_together and words[0][0].isdigit() else words
        if len(words) < wanted:
            raise RuleError(f"a transition has {wanted} entries, not {len(words)}")
        *inputs, output = words = words[:wanted]
        members = {word: self._members(word) for word in words}
        bound = sorted(
            (word for word, uses in Counter(words).items() if uses > 1 and word in self.variables), reverse=True
        )
        if output not in bound and len(members[output]) != 1:
            raise RuleError(f"the next state {quoted(output)} must also stand among the inputs")
        self._count += math.prod(len(members[word]) for word in bound) * len(table.orders or [None])
        check_count(self._count)
        numbers = {word: table.number_of(states) for word, states in members.items() if word not in bound}
        for values in product(*(members[word] for word in bound)):
            chosen = dict(zip(bound, values, strict=True))
            own = numbers | chosen  # the set of one state has that state's number
            table.add([own[word] for word in inputs], chosen.get(output, members[output][0]))


def _words(text: str) -> list[str]:
    """The entries of a line, without a semicolon at its end."""
    return text.rstrip("; \t").replace(",", " ").split() or [text]


def _one_of(value: str, known: Sequence[str], key: str) -> str:
    for name in known:
        if name.lower() == value.lower():
            return name
    raise RuleError(f"{key} must be one of {', '.join(known)}, not {quoted(value)}")
