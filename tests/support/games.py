"""Random games for the property tests, and the bridge between the oracle's terms and the product's."""

import base64
from dataclasses import dataclass, replace
from itertools import product
from random import Random

import numpy as np
from hypothesis import strategies as st

import lifeplus as lp
from tests.support.oracle import Game

GLIDER = "bo$2bo$3o!"
BAYS_GLIDER = [
    *((x, y, 0) for x, y in [(0, 0), (3, 0), (0, 1), (3, 1), (1, 2), (2, 2)]),
    *((x, y, 1) for x, y in [(1, 0), (2, 0), (1, 1), (2, 1)]),
]
UNCOMPILED_ENGINES = "sparse", "integers"
randoms = st.integers(0, 2**32).map(Random)


def _rule(birth, survival, orders=(1, 2), colours=1, states=2):
    sets = {"birth": frozenset(birth), "survival": frozenset(survival), "orders": frozenset(orders)}
    return sets | {"colours": colours, "states": states}


FIXED_RULES = {
    2: [
        _rule({3}, {2, 3}),
        _rule({1, 2, 5, 8}, {0, 3, 4, 7}),
        _rule({1, 3}, {0, 2, 4}, orders={1}),
        _rule({2, 3, 4}, {1, 2, 5}, colours=2),
        _rule({1, 2, 3}, {2, 3, 6}, colours=4),
        _rule({2}, {3, 4, 5}, states=6),
    ],
    3: [
        _rule({2, 5, 9, 14}, {0, 4, 5, 11, 20, 26}, orders={1, 2, 3}),
        _rule({1, 4}, {2, 3, 6}, orders={2}),
        _rule({2, 4}, {1, 3, 7}, orders={1, 3}, colours=2),
        _rule({1, 2, 3}, {0, 3}, orders={1}, colours=4),
        _rule({3, 4}, {2, 5, 6}, orders={1, 2}, states=3),
        _rule({1, 3}, {1, 4}, orders={3}, states=9),
    ],
}
"""Rules for 2D and 3D that between them use every part of a kernel: bounces, ties, and up to four planes."""


def game_of_a_fixed_rule(random, dimensions=2, **options):
    """A random space under one of a few rules. Use this with compiled engines, whose kernels are then shared."""
    return replace(random_game(random, dimensions, **options), **random.choice(FIXED_RULES[dimensions]))


def random_game(random, dimensions=2, edges=(None, "wrap", "absorb", "reflect"), colours=(1,), states=(2,), wide=True):
    """A random space under a random rule. Each new rule costs a compiled engine about a tenth of a second."""
    orders = {1, 2} if dimensions == 2 else set(random.sample([1, 2, 3], random.randint(1, 3)))
    neighbours = len(Game(size=(None,) * dimensions, orders=orders).offsets)
    top, share = random.choice([4, neighbours]), random.random()
    edge = random.choice(edges)
    sides = [2, 3, 4, 5, 7, 2 if edge == "reflect" else 1]
    size = [random.choice(sides) if edge else None for _ in range(dimensions)]
    if edge and wide:
        size[0] = random.choice([*sides, 63, 64, 65, 128, 130, 300, 577])
        if random.random() < 0.15:
            size[random.randrange(dimensions)] = None
    return Game(
        frozenset(count for count in range(1, top + 1) if random.random() < share),
        frozenset(count for count in range(top + 1) if random.random() < 0.5),
        tuple(size),
        edge,
        frozenset(orders),
        random.choice(colours),
        random.choice(states),
    )


def random_cells(random, game):
    """Patches where mistakes hide: at the ends of each axis, and across words and tiles."""

    def span(n):
        centre = random.choice([0, 64, random.randrange(n)]) if n else random.choice([0, 24, -24, 1000])
        return sorted({at % n - n // 2 if n else at for at in range(centre - 3, centre + 3)})

    density, top = random.choice([0.1, 0.4, 0.8]), max(game.colours, game.states - 1)
    patch = product(*map(span, game.size))
    return {cell: random.choice([1, random.randint(1, top)]) for cell in patch if random.random() < density}


def rule_text(game):
    if game.by_shape:
        return map_text(game)
    birth, survival = (",".join(map(str, sorted(counts))) for counts in (game.birth, game.survival))
    if len(game.size) == 2:
        return f"B{birth}/S{survival}/{game.states}" + "V" * (game.orders == {1})
    return f"D3:B{birth or '-'}/S{survival or '-'}/N{''.join(map(str, game.orders))}/C{game.states}"


def map_text(game):
    """Bit i says what becomes of neighbourhood i, whose cells are its binary digits in reading order."""
    block = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    cases = [
        frozenset(cell for cell, bit in zip(block, bits, strict=True) if bit) for bits in product((0, 1), repeat=9)
    ]
    lives = [case - {(0, 0)} in (game.survival if (0, 0) in case else game.birth) for case in cases]
    return f"MAP{base64.b64encode(np.packbits(lives).tobytes()).decode()}/{game.states}"


@dataclass(frozen=True)
class _AnyNeighbours(Game):
    offsets: tuple = ()


def game_under(rule):
    """The oracle's game in unbounded space, for a rule of birth and survival on any grid."""
    offsets = rule.neighbourhood.offsets

    def cases(part):
        shapes = (frozenset(one for k, one in enumerate(offsets) if shape >> k & 1) for shape in part)
        return frozenset(shapes) if rule.by_shape else part

    size = (None,) * rule.dimensions
    return _AnyNeighbours(cases(rule.birth), cases(rule.survival), size, by_shape=rule.by_shape, offsets=offsets)


def pattern_of(cells, dimensions=2):
    return lp.Pattern.from_cells(np.array(list(cells), np.int64).reshape(-1, dimensions), list(cells.values()))


def universe_of(game, cells, **options):
    pattern = pattern_of(cells, len(game.size))
    return lp.Universe(pattern, rule_text(game), game.size, game.edge, game.colours, **options)


def cells_of(pattern):
    return dict(zip(map(tuple, pattern.cells().tolist()), pattern.states().tolist(), strict=True))


def points_of(pattern):
    return set(cells_of(pattern))


def engines_for(game):
    """The engines that can play a game of the oracle. A new engine belongs here."""
    return [*UNCOMPILED_ENGINES, "dense", "auto", *(["tiles", "hashlife"] if not any(game.size) else [])]


def check_against_oracle(random, game, longest_step, engines=None):
    cells = random_cells(random, game)
    universes = [universe_of(game, cells, engine=engine) for engine in engines or engines_for(game)]
    for _ in range(2):
        generations = random.randint(1, longest_step)
        cells = game.after(cells, generations)
        for universe in universes:
            universe.step(generations)
            assert cells_of(universe.pattern) == cells, (game, universe.engine)
            assert universe.population == len(cells)
