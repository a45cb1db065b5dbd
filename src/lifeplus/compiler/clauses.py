"""Printing one generation of a rule as clauses, for a SAT solver.

A circuit is built to have few gates, and its binary adders hide from a solver what a half-known neighbourhood implies.
So the conditions of birth and survival are printed in a form of their own, and the circuit supplies all the rest:
colours, dying states, bounces and decision trees.

A rule that counts neighbours gets unary sums. On proofs in Life those were as fast as clauses straight from the truth
table, and on parents of soups they were several times faster than the circuit. A rule of shapes gets its truth table.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import Node, Op, reachable, state
from lifeplus.compiler.conditions import outputs_around
from lifeplus.compiler.formula import ALWAYS, NEVER, Formula, Literals, Template, template_of
from lifeplus.compiler.step import circuit_for
from lifeplus.world import Rule
from lifeplus.world.rules.stepping import Conditions

Places = NDArray[np.intp]
"""The indexes of some cells in a box that has been flattened."""


class ClausePrinter(NamedTuple):
    """Prints generations of a flattened box. A generation's literals are indexed [binary digit of the state, place].

    Under a rule that strobes, a cell has one digit, as it does in a pattern.
    """

    formula: Formula
    rule: Rule
    strides: Point
    """The distance between the places of neighbours, along each axis."""
    reflecting_axes: tuple[int, ...]
    is_bounced_to: Callable[[int, int, Places], NDArray[np.bool_]]
    """Takes an axis, a sign and some places, and returns the values of that wall's node."""

    def step(self, before: Literals, after: Literals, places: Places, generation: int) -> None:
        """Make `after` the next state at the given places, none of which lies on the sides of the box."""
        rule, stepping, wanted = self.rule, self.rule.stepping, after[:, places]
        if not isinstance(stepping, Conditions):
            self.formula.equate(self._values(circuit_for(rule).outputs, before, places), wanted)
            return
        conditions = stepping.odd if stepping.odd and generation % 2 else stepping
        if rule.top_state == 1 and not self.reflecting_axes:
            self._conditions(conditions, before[0], places, wanted[0])
            return
        # Whether the conditions hold is given to the circuit as one more digit of the state.
        alive, outputs = outputs_around(state(rule.planes), rule, conditions, self.reflecting_axes)
        occupied = np.flatnonzero((before != NEVER).any(axis=0))
        is_alive, lives = np.full((2, before.shape[1]), NEVER, np.int32)
        is_alive[occupied], lives[places] = self._values([alive], before, occupied)[0], self.formula.new(len(places))
        self._conditions(conditions, is_alive, places, lives[places])
        self.formula.equate(self._values(outputs, np.vstack([before, lives]), places), wanted)

    def _conditions(self, conditions: Conditions, alive: Literals, places: Places, lives: Literals) -> None:
        neighbourhood = self.rule.neighbourhood
        if conditions.by_shape:
            steps = np.array([*neighbourhood.offsets, (0,) * len(self.strides)]) @ self.strides
            table = _truth_table(conditions, len(neighbourhood))
            self.formula.fill(template_of(table), [*alive[places + steps[:, np.newaxis]], lives])
            return
        with_centre = len(neighbourhood) in (8, 26)  # The three sheets are then alike, and share their sums.
        template, rows = _count_template(conditions, len(neighbourhood), with_centre)
        offsets = neighbourhood.with_centre if with_centre else neighbourhood.offsets
        self.formula.fill(template, [lives, alive[places], *self._count(alive, offsets, places, rows)])

    def _count(self, alive: Literals, offsets: Sequence[Point], places: Places, most: int) -> Literals:
        """Count the live cells at the offsets from each place. Each row and sheet is summed once, and then shared."""
        if not (axes := len(offsets[0])):
            return np.asarray(alive[np.newaxis, places])
        layers, stride = defaultdict(list), self.strides[axes - 1]
        for along in -1, 1, 0:
            if shape := tuple(offset[:-1] for offset in sorted(offsets) if offset[-1] == along):
                layers[shape].append(along * stride)
        parts: list[Literals] = []
        for shape, steps in layers.items():
            needed, columns = np.unique(np.add.outer(steps, places), return_inverse=True)
            counts, columns = self._count(alive, shape, needed, most), columns.reshape(len(steps), -1)
            if len(steps) == 3 and len(self.strides) == 3:
                return self._sum_of_three(counts, columns, places // stride % 2 == 0, most)
            parts += [counts[:, own] for own in columns]
        return reduce(lambda a, b: self.formula.sum_of(a, b, most), parts)

    def _sum_of_three(self, counts: Literals, columns: Places, is_even: NDArray[np.bool_], most: int) -> Literals:
        """Add the counts before, after and at each place, which are at the given columns.

        An even place and the next place have two counts in common, and share the sum of those two.
        """
        before, after, own = columns
        pairs, rows = np.unique(np.where(is_even, [own, after], [before, own]), axis=1, return_inverse=True)
        shared = self.formula.sum_of(counts[:, pairs[0]], counts[:, pairs[1]], most)
        return self.formula.sum_of(shared[:, rows.ravel()], counts[:, np.where(is_even, before, after)], most)

    def _values(self, roots: Sequence[Node], planes: Literals, places: Places) -> Literals:
        """Return each root's literal at each place. A gate gets a variable at just the places where it is needed."""
        nodes = sorted(reachable(roots), key=_fixed_order())
        needed = dict.fromkeys(roots, places)
        for node in reversed(nodes):
            for operand in node.operands:
                needed[operand] = np.union1d(needed.get(operand, places[:0]), self._read_by(node, needed[node]))
        values: dict[Node, Literals] = {}

        def value(node: Node, at: Places) -> Literals:
            return values[node][np.searchsorted(needed[node], at)]

        for node in nodes:
            at = self._read_by(node, needed[node])
            operands = [value(operand, at) for operand in node.operands]
            values[node] = self._gate(node, np.sort(operands, axis=0)) if operands else self._input(node, planes, at)
        return np.array([value(root, places) for root in roots])

    def _read_by(self, node: Node, places: Places) -> Places:
        return places + node.sign * self.strides[node.index] if node.op is Op.SHIFT else places

    def _input(self, node: Node, planes: Literals, places: Places) -> Literals:
        if node.op is Op.STATE:
            return np.asarray(planes[node.index, places])
        is_set = self.is_bounced_to(node.index, node.sign, places) if node.op is Op.WALL else np.zeros(len(places))
        return np.where(is_set, ALWAYS, NEVER).astype(np.int32)

    def _gate(self, node: Node, operands: Literals) -> Literals:
        match node.op:
            case Op.NOT:
                return np.asarray(-operands[0])
            case Op.AND:
                return -self._either(*-operands)
            case Op.OR:
                return self._either(*operands)
            case Op.XOR:
                return self.formula.differences(*operands)
        return np.asarray(operands[0])

    def _either(self, a: Literals, b: Literals) -> Literals:
        """Most places are far from a wall, and there a constant decides the gate, which then needs no variable."""
        result = np.where((a == ALWAYS) | (b == NEVER), a, b)
        is_open = (abs(a) != ALWAYS) & (abs(b) != ALWAYS)
        result[is_open] = self.formula.any_of(np.array([a[is_open], b[is_open]]))
        return result


def _fixed_order() -> Callable[[Node], tuple[int, int]]:
    """Return a key that sorts nodes after their operands, in an order that is the same in every process.

    Serial numbers depend on what else has been compiled, and another order of the clauses gives another solution.
    """

    @cache
    def depth_and_hash(node: Node) -> tuple[int, int]:
        below = sorted(map(depth_and_hash, node.operands))
        return 1 + (below[-1][0] if below else 0), hash((int(node.op), node.index, node.sign, *below))

    return depth_and_hash


def _truth_table(conditions: Conditions, neighbours: int) -> tuple[bool, ...]:
    """Whether a cell lives, for each shape of its neighbours. The second half is for a cell that is alive."""
    return tuple(shape in part for part in (conditions.birth, conditions.survival) for shape in range(1 << neighbours))


def _count_template(conditions: Conditions, neighbours: int, with_centre: bool) -> tuple[Template, int]:
    """Return clauses over the next state, the state and the rows of a count, and how many of those rows they use."""
    totals = range(neighbours + 1 + with_centre)
    if_dead = [min(total, neighbours) in conditions.birth for total in totals]
    if_alive = [max(total - with_centre, 0) in conditions.survival for total in totals]
    either_way = [dead if dead == alive else None for dead, alive in zip(if_dead, if_alive, strict=True)]
    clauses = []
    for unless, outcomes in ([2], if_dead), ([-2], if_alive), ([], either_way):
        for lives, run in groupby(totals, outcomes.__getitem__):
            first, last = min(own := list(run)), max(own)
            is_outside = [-2 - first] * (first > 0) + [3 + last] * (last < totals[-1])
            clauses += [] if lives is None else [[1 if lives else -1, *unless, *is_outside]]
    return clauses, max(3, *(abs(column) for clause in clauses for column in clause)) - 2
