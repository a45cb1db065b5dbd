"""Turning a formula's statements into a circuit, by unrolling loops and resolving names."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from lifeplus.base.errors import Message, quoted
from lifeplus.base.quantities import counted
from lifeplus.logic.limits import MAX_PORTS, MAX_TERMS, check_size
from lifeplus.logic.network import FALSE, TRUE, Literal, Network, negated
from lifeplus.logic.syntax import Assignment, Expression, Loop, Name, Number, Range, Statement, Token
from lifeplus.logic.words import bit_name, words_among

Indices = Mapping[str, int]
"""The current value of each index of the loops that enclose a place in the formula."""


class Register(NamedTuple):
    value: Literal
    toggle: Literal
    """Whether the next tick changes the register's value."""


@dataclass
class LogicCircuit:
    """A formula's logic as a network, with the literal of each of its names."""

    network: Network = field(default_factory=Network)
    inputs: dict[str, Literal] = field(default_factory=dict)
    samplers: dict[str, Register] = field(default_factory=dict)
    """In a circuit with registers, a further register holds each input, so that a whole tick sees one value of it."""
    registers: dict[str, Register] = field(default_factory=dict)
    set_at_start: set[str] = field(default_factory=set)
    outputs: dict[str, Literal] = field(default_factory=dict)
    values: dict[str, Literal] = field(default_factory=dict)
    """What each name stands for in an expression."""


def circuit_of(statements: Iterable[Statement]) -> LogicCircuit:
    return _Elaboration().circuit(statements)


class _Elaboration:
    def __init__(self) -> None:
        self._circuit = LogicCircuit()
        self._network = self._circuit.network
        self._keywords: dict[str, str | None] = {}
        """The keyword that defines each name of the formula, or None for a plain assignment."""
        self._used: set[str] = set()
        self._terms = 0

    def circuit(self, statements: Iterable[Statement]) -> LogicCircuit:
        circuit, assignments = self._circuit, list(self._unrolled(statements, {}))
        definitions = [(one, indices) for one, indices in assignments if one.keyword != "start"]
        for definition, indices in definitions:
            self._declare(definition, indices)
        for definition, indices in definitions:
            name, value = self._spelled(definition.target, indices), self._value(definition.value, indices)
            if definition.keyword == "next":
                held = circuit.values[name]
                circuit.registers[name] = Register(held, self._network.differ(held, value))
            else:
                circuit.values[name] = value
        self._start(one for one in assignments if one[0].keyword == "start")
        for name, keyword in self._keywords.items():
            if keyword == "output" or (keyword is None and name not in self._used):
                circuit.outputs[name] = circuit.values[name]
        check_size(len(circuit.outputs) + len(circuit.registers), MAX_PORTS, Message("outputs and registers"))
        return circuit

    def _unrolled(self, statements: Iterable[Statement], indices: Indices) -> Iterator[tuple[Assignment, Indices]]:
        for statement in statements:
            self._count_term()
            if isinstance(statement, Loop):
                for inner in self._each(statement.over, indices):
                    yield from self._unrolled(statement.body, inner)
            else:
                yield statement, indices

    def _each(self, over: Range, indices: Indices) -> Iterator[Indices]:
        if over.index.text in indices:
            raise over.index.mistake(Message("the index {} is already in use", quoted(over.index.text)))
        for value in over.values:
            self._count_term()
            yield {**indices, over.index.text: value}

    def _declare(self, definition: Assignment, indices: Indices) -> None:
        name = self._spelled(definition.target, indices)
        if name in self._keywords:
            raise definition.target.token.mistake(Message("{} is defined twice", quoted(name)))
        self._keywords[name] = definition.keyword
        if definition.keyword == "next":
            self._circuit.values[name] = self._network.variable()

    def _start(self, starts: Iterable[tuple[Assignment, Indices]]) -> None:
        registers, given = self._circuit.registers, set[str]()
        bits_of = words_among(registers) | {name: (name,) for name in registers}
        for start, indices in starts:
            name, token = self._spelled(start.target, indices), start.target.token
            if name not in bits_of:
                raise token.mistake(Message("{} has no 'next', so it is no register and has no start", quoted(name)))
            if given.intersection(bits := bits_of[name]):
                raise token.mistake(Message("the start of {} is given twice", quoted(name)))
            if not isinstance(start.value, Number):
                raise token.mistake(Message("the start of {} must be a number", quoted(name)))
            if start.value.value >> len(bits):
                raise start.value.token.mistake(
                    Message("this does not fit the {} of {}", counted(len(bits), "bit"), quoted(name))
                )
            given.update(bits)
            self._circuit.set_at_start.update(bit for place, bit in enumerate(bits) if start.value.value >> place & 1)

    def _value(self, expression: Expression, indices: Indices) -> Literal:
        self._count_term()
        if isinstance(expression, Number):
            if expression.value > 1:
                raise expression.token.mistake(Message("a constant is 0 or 1, not {}", quoted(expression.token.text)))
            return TRUE if expression.value else FALSE
        if isinstance(expression, Name):
            meaning = self._bit_of_index if expression.token.text in indices else self._named
            return meaning(expression, indices)
        scopes = self._each(expression.over, indices) if expression.over else [indices]
        operands = (self._value(operand, scope) for scope in scopes for operand in expression.operands)
        if expression.operator == "not":
            return negated(next(operands))
        network = self._network
        return reduce({"and": network.both, "or": network.either, "xor": network.differ}[expression.operator], operands)

    def _bit_of_index(self, name: Name, indices: Indices) -> Literal:
        if len(name.subscripts) != 1:
            raise name.token.mistake(
                Message("an index is not a bit; its lowest bit is {}", quoted(name.token.text + "[0]"))
            )
        (place,) = self._subscripts(name, indices)
        return TRUE if indices[name.token.text] >> place & 1 else FALSE

    def _named(self, name: Name, indices: Indices) -> Literal:
        spelled, values = self._spelled(name, indices), self._circuit.values
        self._used.add(spelled)
        if spelled not in values:
            if spelled in self._keywords:
                raise name.token.mistake(
                    Message("{} is used before it is defined; only 'next' can feed back", quoted(spelled))
                )
            values[spelled] = self._input(spelled)
        return values[spelled]

    def _input(self, name: str) -> Literal:
        circuit = self._circuit
        circuit.inputs[name] = raw = self._network.variable()
        check_size(len(circuit.inputs), MAX_PORTS, Message("inputs"))
        if "next" not in self._keywords.values():
            return raw
        held = self._network.variable()
        circuit.samplers[name] = Register(held, self._network.differ(held, raw))
        return held

    def _spelled(self, name: Name, indices: Indices) -> str:
        return reduce(bit_name, self._subscripts(name, indices), name.token.text)

    def _subscripts(self, name: Name, indices: Indices) -> Iterator[int]:
        for terms in name.subscripts:
            if (total := sum(sign * self._term(term, indices) for sign, term in terms)) < 0:
                raise name.token.mistake(Message("a subscript of {} is negative", quoted(name.token.text)))
            yield total

    def _term(self, term: Number | Token, indices: Indices) -> int:
        self._count_term()
        if isinstance(term, Number):
            return term.value
        if term.text not in indices:
            raise term.mistake(Message("{} is not the index of a 'for', 'any' or 'all' around it", quoted(term.text)))
        return indices[term.text]

    def _count_term(self) -> None:
        self._terms += 1
        check_size(self._terms, MAX_TERMS, Message("terms, with its loops written out"))
