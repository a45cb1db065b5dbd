"""The Gardens of Eden of Life+ in docs/reference/ships-3d.md, confirmed by a search that uses only the oracle."""

from functools import cache
from itertools import combinations, permutations, product

import pytest

import lifeplus as lp
from lifeplus import find
from tests.support.games import cells_of
from tests.support.oracle import Game

GAME = Game(frozenset({1}), frozenset(), (4, 4, 4), "reflect", frozenset({1}), colours=2)
CELLS = list(product(range(-2, 2), repeat=3))
NEIGHBOURS = {cell: [*filter(GAME.on_board, (GAME.beside(cell, step) for step in GAME.offsets))] for cell in CELLS}


@cache
def born_at(cell, states):
    """The next state of an empty cell. A birth that bounces to a cell has its one parent among these neighbours too."""
    around = {other: state for other, state in zip(NEIGHBOURS[cell], states, strict=True) if state}
    return GAME.after(around, 1).get(cell, 0)


def parent_of(child, colours):
    """Every chip dies, so only the parent's empty cells set conditions. Each is met in turn, in every possible way."""

    def completed(decided, unchecked):
        if not unchecked:
            return {cell: decided.get(cell, 1) for cell in CELLS if decided.get(cell, 1)}
        cell, *rest = unchecked
        choices = [[decided[other]] if other in decided else range(colours, -1, -1) for other in NEIGHBOURS[cell]]
        for states in product(*choices):
            if born_at(cell, states) == child.get(cell, 0):
                around = dict(zip(NEIGHBOURS[cell], states, strict=True))
                emptied = [other for other, state in around.items() if not state and other not in decided]
                if (parent := completed(decided | around, rest + emptied)) is not None:
                    return parent
        return None

    return completed(dict.fromkeys(child, 0), list(child))


def positions_up_to_symmetry(chips):
    motions = [
        {
            cell: tuple(-1 - cell[axis] if flip else cell[axis] for axis, flip in zip(axes, flips, strict=True))
            for cell in CELLS
        }
        for axes in permutations(range(3))
        for flips in product((False, True), repeat=3)
    ]
    seen = set()
    for cells in map(frozenset, combinations(CELLS, chips)):
        if cells not in seen:
            seen |= {frozenset(motion[cell] for cell in cells) for motion in motions}
            yield dict.fromkeys(sorted(cells), 1)


@pytest.mark.parametrize(
    ("squares", "colours"), [("Aa1 Aa2 Ab1 Ba1", 1), ("Aa1 Aa2 Ab1 Ba1", 2), ("white: Aa1 black: Bb1", 2)]
)
def test_a_garden_of_eden(squares, colours):
    position = lp.parse(squares)
    assert find.parent(position, colours=colours, workers=1).status == "none"
    assert parent_of(cells_of(position), colours) is None


@pytest.mark.parametrize(("chips", "count"), [(1, 4), (2, 70), pytest.param(3, 990, marks=pytest.mark.slow)])
def test_every_position_of_up_to_three_chips_in_one_colour_has_a_parent(chips, count):
    children = list(positions_up_to_symmetry(chips))
    assert len(children) == count
    for child in children:
        assert GAME.after(parent_of(child, 1), 1) == child


@pytest.mark.slow
def test_the_gardens_of_two_chips_are_a_corner_and_another_colour_diagonally_beside_it():
    def is_corner(cell):
        return len(NEIGHBOURS[cell]) == 3

    for a, b in combinations(CELLS, 2):
        child, distances = {a: 1, b: 2}, sorted(abs(p - q) for p, q in zip(a, b, strict=True))
        parent = parent_of(child, 2)
        if distances == [0, 1, 1] and (is_corner(a) or is_corner(b)):
            assert parent is None
        else:
            assert GAME.after(parent, 1) == child
