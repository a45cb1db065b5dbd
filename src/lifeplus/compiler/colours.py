"""Circuits that choose the colour of a newborn cell.

A `Colour` has one node for each colour of the game. At most one of those nodes is set at any cell.
"""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import FALSE, TRUE, Node, all_of, any_of, choose, state
from lifeplus.compiler.counting import BitCounter, constant, equal, greater

Colour = list[Node]


class Vote(NamedTuple):
    """A vote for a colour, which counts at the cells where `cast` is set."""

    cast: Node
    colour: Colour
    """None of these nodes is set where the vote is not cast."""


def present_colour(colours: int) -> Colour:
    """Decode a cell's state into its colour, in a game of two or four colours."""
    if colours == 2:
        return [state(0), state(1)]
    return [state(0) & ~state(1), state(1) & ~state(0), state(0) & state(1), state(2)]


def state_digits(colour: Colour) -> list[Node]:
    """Encode a colour as the binary digits of a state."""
    digits = range(len(colour).bit_length())
    return [any_of(node for value, node in enumerate(colour, 1) if value >> digit & 1) for digit in digits]


def inherited(
    colours: int, alive: Node, parents: Sequence[Point], total: BitCounter, births: Collection[int]
) -> Colour:
    """Return the colour that a newborn inherits from the live cells at the offsets `parents`.

    The result is meaningful only where `total`, the number of live parents, is one of `births`.
    """
    present = present_colour(colours)
    if max(births) == 1:
        return _with_white([any_of(node.at(offset) for offset in parents) for node in present[1:]])
    digits = max(births).bit_length()
    if colours == 2:
        black = BitCounter.around(present[1], parents, digits).digits
        odd, *half = _known_digits(total, births)
        first_is_black = _first_parent(alive, present[1], parents)
        return _with_white([greater(black, half) | ~odd & equal(black, half) & first_is_black])
    counts = [BitCounter.around(node, parents, digits).digits for node in present]
    winner = _elected(counts, [Vote(alive.at(offset), [node.at(offset) for node in present]) for offset in parents])
    if 3 not in births:
        return winner
    three_unlike = equal(_known_digits(total, births), constant(3)) & ~any_of(count[1] for count in counts)
    return [choose(three_unlike, ~count[0], node) for count, node in zip(counts, winner, strict=True)]


def commonest(votes: Sequence[Vote]) -> Colour:
    """Return the colour with the most votes. A tie goes to the colour that was voted for first."""
    ballots = zip(*(vote.colour for vote in votes), strict=True)
    return _elected([BitCounter.of(nodes, len(votes).bit_length()).digits for nodes in ballots], votes)


def _elected(counts: Sequence[Sequence[Node]], votes: Sequence[Vote]) -> Colour:
    leading = [all_of(~greater(other, count) for other in counts if other is not count) for count in counts]
    winner = [FALSE] * len(counts)
    for vote in reversed(votes):
        for_leader = [node & leads for node, leads in zip(vote.colour, leading, strict=True)]
        decides = any_of(for_leader)
        winner = [new | ~decides & old for new, old in zip(for_leader, winner, strict=True)]
    return winner


def _with_white(others: Colour) -> Colour:
    """Put white before the other colours. A cell is white if it has none of them."""
    return [~any_of(others), *others]


def _known_digits(total: BitCounter, births: Collection[int]) -> list[Node]:
    """Return the digits of the total. A digit on which all the birth counts agree is replaced by a constant."""
    digits = []
    for k, node in enumerate(total.digits[: max(births).bit_length()]):
        values = {count >> k & 1 for count in births}
        digits.append(node if len(values) > 1 else TRUE if values == {1} else FALSE)
    return digits


def _first_parent(alive: Node, marked: Node, parents: Sequence[Point]) -> Node:
    """Return whether the first live parent in reading order is marked.

    Each row is decided first, so that the cells above and below the row share that work.
    """
    level = [(offset, alive.at(offset), marked.at(offset)) for offset in parents]
    while level[0][0]:
        merged = []
        for rest, group in groupby(level, lambda entry: entry[0][1:]):
            some, first = FALSE, FALSE
            for _, any_alive, is_marked in group:
                some, first = some | any_alive, first | ~some & is_marked
            merged.append((rest, some, first))
        level = merged
    return level[0][2]
