"""The circuit for conditions of birth and survival, with bounces off walls, colours and dying states."""

from collections.abc import Iterator, Sequence

from lifeplus.base.box import Point
from lifeplus.compiler import colours
from lifeplus.compiler.circuit import FALSE, Cost, Node, all_of, any_of, choose, state, wall
from lifeplus.compiler.counting import BitCounter, constant, equal
from lifeplus.compiler.shapes import among_shapes, lives_by_shape
from lifeplus.world import Rule, block
from lifeplus.world.rules.stepping import Conditions

_MOST_LOOSE_NODES = 6  # beyond this, minimising takes longer than it saves


def outputs(rule: Rule, conditions: Conditions, reflecting_axes: tuple[int, ...], cost: Cost) -> list[Node]:
    """Build the circuit with each of a few ways to count neighbours, and return the outputs of the cheapest."""
    if rule.dimensions == 2:
        ways = [(centre, loose) for centre in (False, True) for loose in (True, False)]
    else:  # a 3x3x3 block that includes its centre is three equal sheets, whose sums are shared
        ways = [(len(rule.neighbourhood) == 26, loose) for loose in (True, False)]
    ways = ways[1:2] if conditions.by_shape else ways

    def cheapest(conditions: Conditions) -> list[Node]:
        return min((_CircuitBuilder(rule, conditions, *way).outputs(reflecting_axes) for way in ways), key=cost)

    return _alternating(cheapest(conditions), cheapest(conditions.odd)) if conditions.odd else cheapest(conditions)


def outputs_around(
    lives: Node, rule: Rule, conditions: Conditions, reflecting_axes: Sequence[int]
) -> tuple[Node, list[Node]]:
    """Return whether a cell counts as alive, and the outputs, given a node that says whether the conditions hold."""
    builder = _CircuitBuilder(rule, conditions, centre=len(rule.neighbourhood) == 26, loose=False)
    return builder.alive, builder.outputs_around(lives, builder.total(), reflecting_axes)


def _alternating(even: list[Node], odd: list[Node]) -> list[Node]:
    """Combine the circuits for even and odd generations, for a rule whose background strobes.

    Cells are in state 1 at even generations and in state 2 at odd ones. Any cell that can change has an occupied cell
    in its neighbourhood, and so can tell which circuit applies.
    """
    is_odd = any_of(any_of(state(1).at((x, y)) for x in (-1, 0, 1)) for y in (-1, 0, 1))
    return [is_odd & odd[0], ~is_odd & even[0]]


class _CircuitBuilder:
    """Builds the circuit for one set of conditions and one way to count.

    With `centre`, a cell is counted with its neighbours. With `loose`, the last carries are left to the minimiser.
    """

    def __init__(self, rule: Rule, conditions: Conditions, centre: bool, loose: bool) -> None:
        self.rule, self.conditions, self.centre, self.loose = rule, conditions, centre, loose
        self.digits = [state(plane) for plane in range(rule.planes)]
        self.occupied = any_of(self.digits)
        self.alive = equal(self.digits, constant(1)) if rule.states > 2 else self.occupied

    def outputs(self, reflecting_axes: Sequence[int]) -> list[Node]:
        total = self.total()
        if self.conditions.by_shape:
            lives = lives_by_shape(self.conditions, self.rule.neighbourhood, self.alive)
        else:
            lives = total.satisfies(self._lives, self.alive)
        return self.outputs_around(lives, total, reflecting_axes)

    def outputs_around(self, lives: Node, total: BitCounter, reflecting_axes: Sequence[int]) -> list[Node]:
        bounces = list(self._bounces(reflecting_axes))
        alive_next = lives | ~self.occupied & any_of(bounce.cast for bounce in bounces)
        if self.rule.states > 2:
            return self._with_dying(alive_next & (self.alive | ~self.occupied))
        if self.rule.colours == 1:
            return [alive_next]
        newborn = self._inherited(self.rule.neighbourhood.offsets, total)
        if bounces:
            newborn = [choose(lives, *pair) for pair in zip(newborn, colours.commonest(bounces), strict=True)]
        new_digits = colours.state_digits(newborn)
        return [alive_next & (old | ~self.occupied & new) for old, new in zip(self.digits, new_digits, strict=True)]

    def total(self) -> BitCounter:
        rule, centre = self.rule, self.centre
        offsets = [*rule.neighbourhood.offsets, *[(0,) * rule.dimensions] * centre]
        # Counts must be exact only up to the last one that the rule treats differently from the next.
        changes = [
            count + centre * alive
            for alive, counts in enumerate([self.conditions.birth, self.conditions.survival])
            for count in range(len(rule.neighbourhood))
            if (count in counts) != (count + 1 in counts)
        ]
        exact_up_to = max([1, *changes, *(self.conditions.birth_counts if rule.colours > 1 else ())])
        total = BitCounter.around(self.alive, offsets, exact_up_to.bit_length())
        return total if self.loose and sum(map(len, total.columns)) < _MOST_LOOSE_NODES else total.tight()

    def _lives(self, total: int, values: Sequence[int]) -> bool | None:
        (alive,) = values
        count = total - alive * self.centre
        if count < 0:
            return None
        return min(count, len(self.rule.neighbourhood)) in (
            self.conditions.survival if alive else self.conditions.birth
        )

    def _bounces(self, axes: Sequence[int]) -> Iterator[colours.Vote]:
        """Yield the birth that bounces to a cell from each direction, in reading order.

        Such a birth takes place two cells away, beyond the wall, so all its parents are this cell's own neighbours.
        """
        for direction in block(self.rule.dimensions):
            walls = [(axis, sign) for axis, sign in enumerate(direction) if sign]
            seen = {
                k: tuple(sign or along for sign, along in zip(direction, offset, strict=True))
                for k, offset in enumerate(self.rule.neighbourhood.offsets)
                if all(offset[axis] == -sign for axis, sign in walls)
            }
            parents = list(seen.values())
            births = [count for count in self.conditions.birth_counts if count <= len(parents)]
            if births and walls and all(axis in axes for axis, _ in walls):
                total = BitCounter.around(self.alive, parents, max(births).bit_length()).tight()
                if self.conditions.by_shape:
                    born = among_shapes(self.alive, parents, self.conditions.birth, list(seen))
                else:
                    born = total.satisfies(lambda n, _: n in self.conditions.birth)
                born &= all_of(wall(*side) for side in walls)
                yield colours.Vote(born, [born & node for node in self._inherited(parents, total)])

    def _inherited(self, parents: Sequence[Point], total: BitCounter) -> colours.Colour:
        births = [count for count in self.conditions.birth_counts if count <= len(parents)]
        if self.rule.colours == 1 or not births:
            return [FALSE] * self.rule.colours
        return colours.inherited(self.rule.colours, self.alive, parents, total, births)

    def _with_dying(self, lives: Node) -> list[Node]:
        """Return the digits of the next state, for a rule with dying states.

        The state is 1 where `lives` is set. Any other occupied cell moves to the next state, or from the last state to
        0.
        """
        dying = self.occupied & ~lives & ~equal(self.digits, constant(self.rule.top_state))
        older = [dying & (digit ^ all_of(self.digits[:k])) for k, digit in enumerate(self.digits)]
        return [older[0] | lives, *older[1:]]
