"""Reading the @TABLE of a rule file: a list of transitions, of which the first that matches a cell wins."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.rule import check_states
from lifeplus.world.rules.rule_text import Line, at_line
from lifeplus.world.rules.table_compiler import Orders, TransitionTable, check_transition_count

_N, _NE, _E, _SE, _S, _SW, _W, _NW = _RING = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
_NEIGHBOURHOODS = {  # the neighbours in the order in which a transition lists them, and the symmetries
    "vonNeumann": ((_N, _E, _S, _W), "none permute rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (_RING, "none permute rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"),
    "hexagonal": ((_N, _E, _SE, _S, _W, _NW), "none permute rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": ((_W, _E), "none permute reflect"),
}
_SETTING = re.compile(r"(n_states|neighbou?rhood|symmetries)\s*:\s*([^\s;]*)", re.IGNORECASE)
_NUMBER = re.compile(r"\+?([0-9]{1,9})(?![0-9]|(?:-|\.\.)[0-9])")
"""Golly ignores whatever follows a number's digits. We refuse a range, which Golly would read as its first state."""

Variables = dict[str, tuple[int, ...]]
"""The states that each variable stands for, in the order in which they were written."""


def read_table(lines: Sequence[Line]) -> TransitionTable:
    """If a setting is given twice, the last holds for the whole table, as in Golly."""
    settings: dict[str, Line] = {}
    body: list[Line] = []
    for number, line in lines:
        if setting := _SETTING.match(line):
            key, value = setting[1].lower().replace("our", "or"), setting[2]
            if key == "neighborhood" and body and value.lower() != settings[key][1].lower():
                raise RuleError("line {}: neighborhood cannot change after the table has begun", number)
            settings[key] = number, value
        elif len(settings) == 3:
            body.append((number, line))
        else:
            raise RuleError("line {}: a table starts with n_states, neighborhood and symmetries", number)
    table, variables, count = _empty_table(settings), Variables(), 0
    for number, line in body:
        with at_line(number):
            if variable := re.fullmatch(r"var\s+([^\s={]+)(.*)", line, re.IGNORECASE):
                members = (_members(word, variables, table) for word in _words(re.sub("[={}]", " ", variable[2])))
                variables[variable[1]] = tuple(dict.fromkeys(state for states in members for state in states))
            else:
                count = _add_transition(_entries(line, variables, table), variables, table, count)
    return table


def _empty_table(settings: dict[str, Line]) -> TransitionTable:
    if len(settings) < 3:
        raise RuleError("a table starts with n_states, neighborhood and symmetries")
    number, value = settings["n_states"]
    with at_line(number):
        if not (states := _NUMBER.match(value)):
            raise RuleError("n_states takes a number, not {}", quoted(value))
        check_states(int(states[1]))
    ring, symmetries = _NEIGHBOURHOODS[_chosen(settings, "neighborhood", [*_NEIGHBOURHOODS])]
    return TransitionTable(
        int(states[1]), ring, _orders(_chosen(settings, "symmetries", symmetries.split()), len(ring))
    )


def _chosen(settings: dict[str, Line], key: str, choices: Sequence[str]) -> str:
    number, value = settings[key]
    if choice := next((choice for choice in choices if choice.lower() == value.lower()), None):
        return choice
    raise RuleError("line {}: {} must be one of {}, not {}", number, key, ", ".join(choices), quoted(value))


def _orders(symmetries: str, length: int) -> Orders:
    """The orders into which those symmetries put a ring of neighbours."""
    if symmetries in ("permute", "reflect"):  # `reflect` swaps the only two neighbours
        return None
    rotations = int(re.sub(r"\D", "", symmetries) or 1)
    return [
        [(way * place + start) % length for place in range(length)]
        for way in ((1, -1) if "reflect" in symmetries else (1,))
        for start in range(0, length, length // rotations)
    ]


def _words(text: str) -> list[str]:
    """The words of a line, without any semicolon at its end."""
    return text.rstrip("; \t").replace(",", " ").split() or [text]


def _members(word: str, variables: Variables, table: TransitionTable) -> tuple[int, ...]:
    if word in variables:
        return variables[word]
    if not (number := _NUMBER.match(word)):
        raise RuleError("{} is neither a state nor a variable", quoted(word))
    if (state := int(number[1])) >= table.states:
        raise RuleError("state {} is over the table's last, {}", state, table.states - 1)
    return (state,)


def _entries(line: str, variables: Variables, table: TransitionTable) -> list[str]:
    """The entries of a transition: the cell, its neighbours and the next state. Single digits need no commas."""
    words, wanted = _words(line), len(table.offsets) + 1
    may_be_digits = table.states <= 10 and "," not in line and words[0] not in variables and words[0][0].isdigit()
    if may_be_digits and (len(words) < wanted or len(words[0]) >= wanted):
        words = [*"".join(words)]
    if len(words) < wanted:
        raise RuleError("a transition has {} entries, not {}", wanted, len(words))
    return words[:wanted]


def _add_transition(entries: list[str], variables: Variables, table: TransitionTable, count: int) -> int:
    """Add a transition once for each value of its bound variables, which are the variables that it uses twice.

    `count` is the number of transitions that the table expands to so far. The new number is returned.
    """
    *inputs, output = entries
    members = {word: _members(word, variables, table) for word in entries}
    bound = sorted((word for word, uses in Counter(entries).items() if uses > 1 and word in variables), reverse=True)
    if output not in bound and len(members[output]) != 1:
        raise RuleError("the next state {} must also stand among the inputs", quoted(output))
    count += math.prod(len(members[word]) for word in bound) * len(table.orders or [None])
    check_transition_count(count)
    unbound = {word: table.number_of(states) for word, states in members.items() if word not in bound}
    for values in product(*(members[word] for word in bound)):
        chosen = dict(zip(bound, values, strict=True))
        numbers = unbound | chosen  # the set of one state has that state's number
        table.add([numbers[word] for word in inputs], chosen.get(output, members[output][0]))
    return count
