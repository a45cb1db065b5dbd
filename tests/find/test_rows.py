"""The search for ships row by row."""

import base64
import itertools
import random

import numpy as np
import pytest

from lifeplus import find
from lifeplus.find.rows import rounds
from tests.support.oracle import Game

SPEEDS = [(2, 1), (3, 1), (3, 2), (4, 1), (4, 2), (4, 3), (6, 2), (6, 3), (6, 4)]
SQUARES = np.array([[case >> bit & 1 for bit in range(9)] for case in range(512)]).reshape(512, 3, 3)
QUARTER = {"period": 4, "shift": "0,1", "width": 13, "symmetry": "mirror"}


def random_rule(seed):
    """Return an isotropic rule as a MAP, and as the next state for each square of nine cells."""
    turns = [np.rot90(squares, k, (1, 2)) for squares in (SQUARES, SQUARES[:, ::-1]) for k in range(4)]
    shapes = np.min([turn.reshape(512, 9) @ (1 << np.arange(9)) for turn in turns], axis=0)
    table = (np.random.default_rng(seed).random(512) < 0.3)[shapes]
    table[[0, 1, 2, 4, 8, 32, 64, 128, 256]] = False  # Birth on 0 or 1 allows no ship.
    return "MAP" + base64.b64encode(np.packbits(table)).decode().rstrip("="), table


def ships_by_brute_force(table, period, shift, width, length):
    """Play every pattern of `width` by `length` cells. Return those that fly up and never leave their columns."""
    above, middle, below = np.indices((1 << width,) * 3) << 2
    columns = [(above >> x & 7) << 6 | (middle >> x & 7) << 3 | below >> x & 7 for x in range(width + 2)]
    after = sum(table[cases].astype(int) << x for x, cases in enumerate(columns))
    spills = after & (1 | 2 << width) != 0
    starts = np.indices((1 << width,) * length).reshape(length, -1).T
    now = starts = np.pad(starts[starts[:, 0] != 0], ((0, 0), (period + 1, period + 1)))
    for generation in range(1, period + 1):
        triples = np.roll(now, 1, axis=1), now, np.roll(now, -1, axis=1)
        now, is_inside = after[triples] >> 1, ~spills[triples].any(axis=1)
        is_back = (now == np.roll(starts, -(shift * generation // period), axis=1)).all(axis=1)
        is_kept = is_inside & now.any(axis=1) & (is_back == (generation == period))
        now, starts = now[is_kept], starts[is_kept]
    return [{(x, y): 1 for y, row in enumerate(ship) for x in range(width) if row >> x & 1} for ship in starts]


def game_of(table):
    offsets = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    shapes = [frozenset(offsets[k] for k in range(9) if k != 4 and case >> k & 1) for case in range(512)]
    birth, survival = ({shapes[case] for case in np.flatnonzero(table) if case & 16 == own} for own in (0, 16))
    return Game(frozenset(birth), frozenset(survival), by_shape=True)


def cells_of(pattern):
    return dict.fromkeys(map(tuple, pattern.cells().tolist()), 1)


def shape_of(cells, flip=1):
    points = np.array([*cells]) * (flip, 1)
    return tuple(sorted(map(tuple, (points - points.min(axis=0)).tolist())))


def phases_of(game, cells, period):
    return list(itertools.accumulate(range(period - 1), lambda phase, _: game.after(phase, 1), initial=cells))


def least_shape(game, cells, period):
    return min(shape_of(phase, flip) for phase in phases_of(game, cells, period) for flip in (1, -1))


def symmetries_of(game, cells, period):
    """Return the symmetries of a ship that flies along y."""
    phases = phases_of(game, cells, period)
    left, right = (extreme(x for phase in phases for x, _ in phase) for extreme in (min, max))
    image = {(left + right - x, y): 1 for x, y in cells}
    if image != cells:
        half = phases[period // 2]
        glides = period % 2 == 0 and shape_of(image) == shape_of(half) and min(image)[0] == min(half)[0]
        return {"none", "glide"} if glides else {"none"}
    if (right - left) % 2:
        return {"none", "even"}
    return {"none", "odd"} | (set() if any(2 * x == left + right for phase in phases for x, _ in phase) else {"gutter"})


@pytest.fixture
def short_sighted(monkeypatch):
    """Make even a tiny search split its branches, move its limit and drop repeats."""
    monkeypatch.setattr(rounds, "_LOOKAHEAD", 1)
    monkeypatch.setattr(rounds, "_SHORTEST_TURN", 20)


def check_against_brute_force(seeds, width, length, speeds):
    """Return the symmetries with which ships were found, and `none` if some search found none."""
    seen = set()
    for seed in seeds:
        rule, table = random_rule(seed)
        game, (period, shift) = game_of(table), random.Random(seed).choice(speeds)
        ships = ships_by_brute_force(table, period, shift, width, length)
        known = set().union(*(symmetries_of(game, ship, period) for ship in ships[:50]))
        for symmetry in known | {"none"}:
            found = find.ship(period, (0, -shift), width=width, symmetry=symmetry, rule=rule)
            assert found.status == "found" or (found.status == "none" and not ships), (seed, symmetry)
            for cells in map(cells_of, found.patterns):
                assert game.ending(cells, period) == ("moving", 0, period, (0, -shift))
                assert symmetry in symmetries_of(game, cells, period)
            seen.add((symmetry, found.status))
    return seen


def test_none_is_said_only_where_brute_force_finds_no_ship(short_sighted):
    seen = check_against_brute_force(range(40), 4, 3, SPEEDS[:6])
    assert ("none", "none") in seen
