"""Formulas in conjunctive normal form, built with NumPy for many cells at once.

A literal is a variable's number, or its negative for "not". Variable 1 is always true, so constants are literals too.

A `Template` is some clauses over columns that are numbered from 1, with the same signs. It is filled in once for each
cell, so that Python does no work for each clause.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeplus.base import memory
from lifeplus.base.errors import LifeError, Message

Literals = NDArray[np.int32]
Template = Sequence[Sequence[int]]

ALWAYS, NEVER = 1, -1
MOST_LITERALS = 100_000_000
_BYTES_PER_LITERAL = 32  # in a solver that has begun to simplify the formula
_MOST_TO_COUNT = 2_000_000  # the number of literals, times the limit on how many are true
_LITERALS_AT_ONCE = 1 << 20


class Formula:
    def __init__(self) -> None:
        self.variables, self.size = 1, 0
        self.blocks: list[Literals] = [np.array([ALWAYS, 0], np.int32)]
        """The clauses, each of which ends with 0. `size` counts their literals."""

    @property
    def bytes_to_solve(self) -> int:
        return self.size * _BYTES_PER_LITERAL

    def new(self, *shape: int) -> Literals:
        """Return an array of new variables."""
        first, self.variables = self.variables + 1, self.variables + int(np.prod(shape))
        return np.arange(first, self.variables + 1, dtype=np.int32).reshape(shape)

    def add(self, clauses: ArrayLike) -> None:
        """Add clauses, whose literals lie along the last axis."""
        self.blocks.append(flattened(clauses))
        self.size += len(self.blocks[-1])
        if self.size > MOST_LITERALS:
            raise LifeError("this search is too large: its formula has over {:,} literals", MOST_LITERALS)
        memory.require(self.bytes_to_solve, Message("the formula of this search"))

    def fill(self, template: Template, columns: Literals | Sequence[Literals]) -> None:
        """Add a template's clauses for each cell. `columns` is indexed [column, cell]."""
        width, given = max(map(len, template)), np.asarray(columns)
        padded = np.array([[*clause, *[0] * (width - len(clause))] for clause in template])
        choices = np.vstack([np.full_like(given[:1], NEVER), given, -given[::-1]]).T  # a negative index negates
        at_once = 1 + _LITERALS_AT_ONCE // padded.size
        for first in range(0, len(choices), at_once):
            self.add(choices[first : first + at_once, padded])

    def equate(self, a: Literals, b: Literals) -> None:
        self.fill([(1, -2), (-1, 2)], [a.ravel(), b.ravel()])

    def any_of(self, rows: Literals) -> Literals:
        """Return a literal for each column, which is true if any literal of the column is."""
        if len(rows) == 1:
            return np.asarray(rows[0])
        result, inputs = self.new(rows.shape[1]), range(2, len(rows) + 2)
        self.fill([(-1, *inputs), *((1, -k) for k in inputs)], [result, *rows])
        return result

    def differences(self, a: Literals, b: Literals) -> Literals:
        """Return a literal for each pair, which is true if the two differ."""
        result = self.new(a.size)
        self.fill([(-1, 2, 3), (-1, -2, -3), (1, -2, 3), (1, 2, -3)], [result, a.ravel(), b.ravel()])
        return result

    def in_order(self, a: Literals, b: Literals, condition: int) -> None:
        """If the condition is true, require that `a` is at most `b`, as binary numbers with the highest digit first."""
        is_level = np.append(np.int32(condition), self.new(len(a)))  # whether all the higher digits are equal
        self.fill([(-1, -2, 3), (-1, -2, 4), (-1, 3, 4)], [is_level[:-1], a, b, is_level[1:]])

    def sum_of(self, a: Literals, b: Literals, most: int) -> Literals:
        """Add two counts. Row k of a count says that it is more than k, and only the first `most` rows are kept.

        This is the totalizer of Bailleux and Boufkhad. Unlike a binary adder, it lets the solver deduce all that
        follows from the cells that it has set so far.
        """
        total = self.new(min(len(a) + len(b), most), a.shape[1])
        self.fill(_sum_template(len(a), len(b), len(total)), np.vstack([a, b, total]))
        return total

    def at_most(self, literals: Literals, most: int) -> None:
        """Allow only so many of the literals to be true."""
        if len(literals) <= most:
            return
        if len(literals) * most > _MOST_TO_COUNT:
            raise LifeError(
                "a limit on population of {:,} is too high for {:,} cells; leave it out, or lower it",
                most,
                len(literals),
            )
        counts = literals[np.newaxis]
        while counts.shape[1] > 1:
            counts = np.pad(counts, ((0, 0), (0, counts.shape[1] % 2)), constant_values=NEVER)
            counts = self.sum_of(counts[:, ::2], counts[:, 1::2], most + 1)
        self.add(-counts[most])


def flattened(clauses: ArrayLike) -> Literals:
    """Return the clauses one after another, each ending with 0, and without constants where that is possible."""
    given = np.asarray(clauses, np.int32)
    rows = given.reshape(-1, given.shape[-1]) if given.shape[-1] else np.full((1, 1), NEVER, np.int32)
    rows = rows[(rows != ALWAYS).all(axis=1)]
    rows = np.hstack([rows, np.zeros((len(rows), 1), np.int32)])
    is_kept = rows != NEVER
    is_kept[:, 0] |= ~is_kept[:, :-1].any(axis=1)  # The solver would skip an empty clause.
    return np.asarray(rows[is_kept])


def _sum_template(a: int, b: int, total: int) -> Template:
    """The columns are the rows of two counts and then those of their sum. The arguments are the numbers of rows."""
    clauses = []
    for i, j in product(range(a + 1), range(b + 1)):
        if 0 < i + j <= total:
            clauses.append([-i] * (i > 0) + [-a - j] * (j > 0) + [a + b + i + j])
        if i + j < total:
            clauses.append([i + 1] * (i < a) + [a + j + 1] * (j < b) + [-(a + b + i + j + 1)])
    return clauses


@lru_cache(maxsize=64)
def template_of(table: tuple[bool, ...]) -> Template:
    """Return clauses that make the last column a function of the others. Column k + 1 is bit k of the table's index."""
    inputs = len(table).bit_length() - 1
    values = np.array(table).reshape((2,) * inputs).T
    return [
        [*(k if digit == 0 else -k for k, digit in enumerate(term, 1) if digit < 2), sign * (inputs + 1)]
        for sign, cases in ((1, values), (-1, ~values))
        for term in _prime_implicants(cases)
    ]


def _prime_implicants(cases: NDArray[np.bool_]) -> list[list[int]]:
    """Return the largest terms within which every case is true. A term has 0, 1, or 2 for "either" on each axis."""
    for axis in range(cases.ndim):
        cases = np.concatenate([cases, cases.all(axis, keepdims=True)], axis)
    is_prime = cases.copy()
    for axis in range(cases.ndim):
        np.moveaxis(is_prime, axis, 0)[:2] &= ~np.moveaxis(cases, axis, 0)[2]
    return list(np.argwhere(is_prime).tolist())
