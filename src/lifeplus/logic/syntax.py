"""Parsing a formula's text into statements.

statement  = [output | next | start] name "=" expression  |  "for" range ":" (statement | "{" statements "}")
expression = operands with `or`, `xor` and `and` between them, of which `or` binds loosest and `and` tightest
operand    = {"not"} (name | number | "(" expression ")" | (any | all) "(" range ":" expression ")")
name       = word {"[" (word | number) {("+" | "-") (word | number)} "]"}
range      = word "in" number ".." number
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.logic.limits import MAX_CHARACTERS, MAX_DIGITS, MAX_NESTING, check_size
from lifeplus.logic.words import number_in

_SIGNS = {"and": "&& & ∧", "or": "|| | ∨", "xor": "^ ⊕", "not": "! ~ ¬"}
_SPELLINGS = {sign: word for word, signs in _SIGNS.items() for sign in signs.split()}
_KEYWORDS = {*_SIGNS, "output", "next", "start", "for", "in", "any", "all"}
_CONSTANTS = {"false": 0, "true": 1}
_LOOSEST_FIRST = "or", "xor", "and"
_TOKEN = re.compile(r"(?P<blank>[^\S\n]+|#[^\n]*)|(?P<number>\d\w*)|(?P<word>\w+)|&&|\|\||\.\.|.", re.DOTALL)
_EXCERPT = 40  # characters on each side of a mistake

T = TypeVar("T")


class Token(NamedTuple):
    kind: str
    """`word`, `number`, `end`, or else the keyword or sign itself. The end of a line has the kind `;`."""
    text: str
    offset: int
    formula: str

    def mistake(self, cause: Message) -> LifeError:
        """Return an error at this token. Its first line names the place and the cause, and two more point at it."""
        start = self.formula.rfind("\n", 0, self.offset) + 1
        before, after = self.formula[start : self.offset], self.formula[self.offset :].partition("\n")[0]
        number = self.formula.count("\n", 0, start) + 1
        shown = "".join(sign if sign.isprintable() else " " for sign in before[-_EXCERPT:] + after[:_EXCERPT])
        pointer = " " * len(before[-_EXCERPT:]) + "^"
        place = Message("line {}, column {}: {}", number, len(before) + 1, cause)
        return LifeError("{}\n  {}\n  {}", place, shown.rstrip(), pointer)


@dataclass(frozen=True)
class Number:
    token: Token
    value: int


@dataclass(frozen=True)
class Name:
    token: Token
    subscripts: tuple[tuple[tuple[int, "Number | Token"], ...], ...] = ()
    """Each subscript is a sum of numbers and indices, given as pairs of a sign and a term."""


@dataclass(frozen=True)
class Range:
    index: Token
    values: range


@dataclass(frozen=True)
class Operation:
    operator: str
    operands: tuple["Expression", ...]
    over: Range | None = None
    """The range of an `any` or `all`, whose single operand is evaluated for each value of the index."""


Expression = Number | Name | Operation


@dataclass(frozen=True)
class Assignment:
    keyword: str | None
    target: Name
    value: Expression


@dataclass(frozen=True)
class Loop:
    over: Range
    body: tuple["Statement", ...]


Statement = Assignment | Loop


def parse(formula: str) -> tuple[Statement, ...]:
    """Parse a formula. A formula that is only an expression defines the output `out`."""
    if not isinstance(formula, str):
        raise LifeError("a formula is text, such as 'sum = a xor b', not {}", quoted(formula))
    check_size(len(formula), MAX_CHARACTERS, Message("characters"))
    return _Parser(list(_tokens(formula))).formula()


def _tokens(formula: str) -> Iterator[Token]:
    open_brackets = 0
    for match in _TOKEN.finditer(formula):
        text, lower = match[0], match[0].lower()
        open_brackets += (text == "(") - (text == ")")
        if match.lastgroup == "blank" or (text == "\n" and open_brackets > 0):
            continue
        kind = lower if lower in _KEYWORDS else "number" if lower in _CONSTANTS else match.lastgroup
        yield Token(kind or _SPELLINGS.get(text, text.replace("\n", ";")), text, match.start(), formula)
    yield Token("end", "", len(formula.rstrip()), formula)


class _Parser:
    """A recursive descent parser, with a method for each line of the grammar."""

    def __init__(self, tokens: list[Token]) -> None:
        self._left = tokens[::-1]
        self._depth = 0

    def formula(self) -> tuple[Statement, ...]:
        while self._take(";"):
            pass
        if self._left[-1].kind == "end":
            raise LifeError("the formula is empty; try 'sum = a xor b; carry = a and b'")
        if any(token.kind in ("=", "output", "next", "start", "for") for token in self._left):
            return self._statements("end")
        alone = Assignment(None, Name(self._left[-1]._replace(text="out")), self._expression())
        while self._take(";"):
            pass
        self._expect("end", Message("'and', 'or' or 'xor'"))
        return (alone,)

    def _statements(self, closing: str) -> tuple[Statement, ...]:
        statements = []
        while not self._take(closing):
            if self._left[-1].kind == "end":
                self._expect(closing)
            if not self._take(";"):
                statements.append(self._statement())
                if self._left[-1].kind not in (closing, "end"):
                    self._expect(";", Message("'and', 'or', 'xor' or the end of the statement"))
        return tuple(statements)

    def _statement(self) -> Statement:
        if self._take("for"):
            over = self._range()
            self._expect(":")
            return Loop(over, self._nested(lambda: self._statements("}") if self._take("{") else (self._statement(),)))
        keyword = self._take("output", "next", "start")
        target = self._name(Message("a name to define"))
        self._expect("=")
        return Assignment(keyword and keyword.kind, target, self._expression())

    def _expression(self, level: int = 0) -> Expression:
        if level == len(_LOOSEST_FIRST):
            return self._operand()
        operands = [self._expression(level + 1)]
        while self._take(_LOOSEST_FIRST[level]):
            operands.append(self._expression(level + 1))
        return Operation(_LOOSEST_FIRST[level], tuple(operands)) if len(operands) > 1 else operands[0]

    def _operand(self) -> Expression:
        negated = False
        while self._take("not"):
            negated = not negated
        operand: Expression
        if quantifier := self._take("any", "all"):
            self._expect("(")
            over = self._range()
            self._expect(":")
            operand = Operation("or" if quantifier.kind == "any" else "and", (self._bracketed(),), over)
        elif self._take("("):
            operand = self._bracketed()
        else:
            operand = (
                self._number() if self._left[-1].kind == "number" else self._name(Message("a name, 0, 1, 'not' or '('"))
            )
        return Operation("not", (operand,)) if negated else operand

    def _bracketed(self) -> Expression:
        inner = self._nested(self._expression)
        self._expect(")", Message("'and', 'or', 'xor' or ')'"))
        return inner

    def _name(self, wanted: Message) -> Name:
        word, subscripts = self._expect("word", wanted), []
        while self._take("["):
            terms = [(1, self._take("word") or self._number())]
            while sign := self._take("+", "-"):
                terms.append((1 if sign.kind == "+" else -1, self._take("word") or self._number()))
            self._expect("]")
            subscripts.append(tuple(terms))
        return Name(word, tuple(subscripts))

    def _range(self) -> Range:
        index = self._expect("word", Message("the name of an index"))
        self._expect("in")
        first = self._number()
        self._expect("..")
        last = self._number()
        if last.value < first.value:
            raise last.token.mistake(
                Message("a range counts up, so it cannot go from {} to {}", first.value, last.value)
            )
        return Range(index, range(first.value, last.value + 1))

    def _number(self) -> Number:
        token = self._expect("number", Message("a number"))
        text = token.text.lower()
        if len(text) > MAX_DIGITS:
            raise token.mistake(Message("a number has at most {} digits", MAX_DIGITS))
        if (value := _CONSTANTS.get(text, number_in(text))) is None:
            raise token.mistake(Message("{} is not a number, and a name cannot start with a digit", quoted(token.text)))
        return Number(token, value)

    def _nested(self, part: Callable[[], T]) -> T:
        if self._depth == MAX_NESTING:
            raise self._left[-1].mistake(Message("brackets and loops nest at most {} deep", MAX_NESTING))
        self._depth += 1
        parsed = part()
        self._depth -= 1
        return parsed

    def _take(self, *kinds: str) -> Token | None:
        return self._left.pop() if self._left[-1].kind in kinds else None

    def _expect(self, kind: str, wanted: Message | None = None) -> Token:
        if token := self._take(kind):
            return token
        found = self._left[-1]
        what = {"": Message("the end of the formula"), "\n": Message("the end of the line")}.get(
            found.text, quoted(found.text)
        )
        raise found.mistake(Message("expected {}, not {}", wanted or quoted(kind), what))
