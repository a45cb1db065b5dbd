"""The worlds in which searches are compared with brute force."""

from functools import cache
from itertools import product
from random import Random

import pytest

from tests.find.brute_force import KleinBottle, Reference, hexagon_turns, turns
from tests.support.family_oracle import MOORE, hexagonal
from tests.support.oracle import Game

SPACE, CUBE = (None,) * 3, frozenset({1, 2, 3})


def game(birth, survival, size=(None, None), edge=None, kind=Game, **options):
    return kind(frozenset(birth), frozenset(survival), size, edge, **options)


def counting(birth, survival):
    return lambda at: int(sum(at(*offset) for offset in MOORE) in (survival if at(0, 0) else birth))


def just_friends(at):
    live = [k for k, offset in enumerate(MOORE) if at(*offset)]
    return int(len(live) in (1, 2) if at(0, 0) else len(live) == 2 and (live[1] - live[0]) % 8 not in (1, 7))


def random_map():
    random = Random(3)
    shapes = [frozenset(one for one, bit in zip(MOORE, bits, strict=True) if bit) for bits in product((0, 1), repeat=8)]
    birth = [shape for shape in shapes if len(shape) > 2 and random.random() < 0.4]
    return game(birth, [shape for shape in shapes if random.random() < 0.5], by_shape=True)


TABLE = """@RULE Relay
@TABLE
n_states:3
neighborhood:oneDimensional
symmetries:none
0,1,0,1
1,0,0,2
2,0,0,1
1,0,1,0
"""


def relay(at):
    return {(0, 1, 0): 1, (1, 0, 0): 2, (2, 0, 0): 1, (1, 0, 1): 0}.get((at(0, 0), at(-1, 0), at(1, 0)), at(0, 0))


REFERENCES = {
    "life": lambda: Reference.of(Game()),
    "lively": lambda: Reference.of(game({2}, {0})),
    "isotropic": lambda: Reference.of_function("B2-a/S12", just_friends, turns(2)),
    "map": lambda: Reference.of(random_map(), is_symmetric=False),
    "generations": lambda: Reference.of(game({3}, {1, 2}, states=3)),
    "hexagonal": lambda: Reference.of_function("B2/S34H", hexagonal({"2"}, {"3", "4"}), hexagon_turns()),
    "von neumann": lambda: Reference.of(game({2}, {1, 2}, orders={1})),
    "strobing": lambda: Reference.of_function(
        "B0123458/S15", counting({0, 1, 2, 3, 4, 5, 8}, {1, 5}), turns(2), has_b0=True, strobes=True
    ),
    "full background": lambda: Reference.of_function(
        "B0123478/S01234678", counting({0, 1, 2, 3, 4, 7, 8}, {0, 1, 2, 3, 4, 6, 7, 8}), turns(2), has_b0=True
    ),
    "table": lambda: Reference.of_function("Relay", relay, turns(2)[:1], top_state=2),
    "two colours": lambda: Reference.of(game({3}, {2, 3}, colours=2)),
    "four colours": lambda: Reference.of(game({2}, {0}, colours=4), is_symmetric=False),
    "small torus": lambda: Reference.of(game(range(3, 9), (), (3, 3), "wrap")),
    "tube": lambda: Reference.of(game({2}, {0}, (6, None), "wrap")),
    "walls": lambda: Reference.of(game({2, 7}, {0, 1, 2, 5, 8}, (3, 3), "absorb")),
    "klein bottle": lambda: Reference.of(game({3}, {2, 3}, (4, 3), "wrap", KleinBottle)),
    "mirrors": lambda: Reference.of(game({1}, {1}, (3, 3), "reflect")),
    "3d": lambda: Reference.of(game({4}, {2, 3}, SPACE, orders=CUBE)),
    "life+": lambda: Reference.of(game({1}, (), (2, 2, 2), "reflect", orders={1})),
    "life+ in colours": lambda: Reference.of(game({1}, (), (2, 2, 2), "reflect", orders={1}, colours=2), False),
}


@cache
def reference(name):
    return REFERENCES[name]()


def slowly(*cases):
    return [pytest.param(*case, marks=pytest.mark.slow) for case in cases]
