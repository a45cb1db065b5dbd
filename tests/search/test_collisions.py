"""`lp.collisions` and `lifeplus collide`, held to a brute force on the oracle and to known counts."""

import pickle
import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest

import lifeplus as lp
from tests.support.oracle import Game

GLIDER = lp.parse("bo$2bo$3o!")
BAYS_5766 = Game(frozenset({6}), frozenset({5, 6, 7}), (None,) * 3, orders=frozenset({1, 2, 3}))


@cache
def two_gliders():
    return lp.collisions(GLIDER, GLIDER)


def cells_of(pattern):
    return dict(zip(pattern, pattern.states().tolist(), strict=True))


def moved(cells, by):
    return {tuple(p + q for p, q in zip(cell, by, strict=True)): state for cell, state in cells.items()}


def images(cells):
    """The cells under every symmetry of the square or the cube, each with its corner at the origin."""
    axes = range(len(next(iter(cells))))
    for order, signs in product(permutations(axes), product((1, -1), repeat=len(axes))):
        image = {tuple(cell[axis] * signs[axis] for axis in order): state for cell, state in cells.items()}
        yield moved(image, [-min(cell[axis] for cell in image) for axis in axes])


def canonical(cells):
    return min(tuple(sorted(image.items())) for image in images(cells))


def history(game, cells, generations):
    found = [cells]
    while len(found) <= generations:
        found.append(game.step(found[-1])[0])
    return found


def brute_force(game, ship, target, period=4):
    """Return the last undisturbed generation of each collision, by trying every orientation, phase and offset.

    `period` is the joint period. An offset is tried if the two come near in the second period, and not before.
    """
    hit, found, shapes = history(game, target, 10 * period), set(), set()
    around = np.array(list(product(range(-2, 3), repeat=len(game.size))))
    is_round = len({frozenset(image.items()) for image in images(target)}) == 1 and hit[1] == target
    for phase in (
        phase for image in ([ship] if is_round else images(ship)) for phase in history(game, image, period - 1)
    ):
        if (shape := frozenset(next(images(phase)).items())) in shapes:
            continue
        shapes.add(shape)
        flight = history(game, phase, len(hit) - 1)
        gaps = [
            np.array(list(own))[:, None, None] - np.array(list(other))[:, None]
            for own, other in zip(hit, flight, strict=True)
        ]
        near = [set(map(tuple, (one + around).reshape(-1, len(game.size)).tolist())) for one in gaps]
        for offset in set().union(*near[period : 2 * period]) - set().union(*near[:period]):
            for now in (now for now in range(len(hit) - 1) if offset in near[now]):
                both = hit[now] | moved(flight[now], offset)
                if game.step(both)[0] != hit[now + 1] | moved(flight[now + 1], offset):
                    found.add(canonical(both))
                    break
    return found


def check_against_the_oracle(game, ship, target, found):
    contacts = [canonical(game.after(cells_of(one.pattern), one.contact)) for one in found]
    assert len(set(contacts)) == len(contacts)
    assert set(contacts) == brute_force(game, cells_of(ship), cells_of(target))
    quick = [one for one in found if one.outcome.kind != "settled" and (one.outcome.since or 99) < 30]
    assert quick
    for one in quick[:12]:
        outcome = one.outcome
        assert game.ending(cells_of(one.pattern), 40) == (outcome.kind, outcome.since, outcome.period, outcome.shift)


@pytest.mark.parametrize(
    ("target", "count"), [("block", 6), ("blinker", 12), pytest.param("glider", 71, marks=pytest.mark.slow)]
)
def test_a_gliders_collisions_are_those_of_a_brute_force(target, count):
    found = lp.collisions(GLIDER, lp.load(target))
    assert len(found) == count
    check_against_the_oracle(Game(), GLIDER, lp.load(target), found)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "game", "ship", "target"),
    [
        ("B3/S23", Game(), "lwss", "glider"),
        ("B3/S23", Game(), "lwss", "toad"),
        ("B36/S23", Game(frozenset({3, 6})), "glider", "boat"),
        ("5766", BAYS_5766, "bays-5766-glider", "3xs8_33-33"),
    ],
)
def test_other_collisions_are_those_of_a_brute_force(rule, game, ship, target):
    ship, target = lp.load(ship, rule=rule), lp.load(target, rule=rule)
    check_against_the_oracle(game, ship, target, lp.collisions(ship, target))


@pytest.mark.slow
def test_a_ship_with_dying_cells_is_played():
    ship = lp.parse("2A$2B$2C!", rule="B2/S345/C4")
    found = lp.collisions(ship, ship)
    check_against_the_oracle(Game(frozenset({2}), frozenset({3, 4, 5}), states=4), ship, ship, found)


def test_a_rule_of_running_sums_has_the_same_collisions():
    found = lp.collisions(GLIDER, lp.load("block"), "R1,C0,S2-3,B3,NW111101111")
    assert [one.pattern for one in found] == [one.pattern for one in lp.collisions(GLIDER, lp.load("block"))]


def test_two_gliders_make_what_is_known():
    """The counts are those that have been published since 1971."""
    assert Counter(one.direction == (-1, -1) for one in two_gliders()) == {True: 33, False: 38}
    results = Counter(one.description for one in two_gliders())
    known = {"nothing": 28, "1 block": 6, "1 honey farm": 5, "1 traffic light": 3, "1 blinker": 3, "1 pond": 2}
    once = "1 blockade", "1 bi-block", "1 interchange", "1 fishhook eater", "1 traffic light and 1 glider"
    assert results >= Counter(known | dict.fromkeys(once, 1))
    assert all(results[name] == count for name, count in known.items())
    assert {"xs6_696": 4} in [one.outcome.objects for one in two_gliders() if one.description == "1 honey farm"]


def test_the_target_stays_as_it_was_given_and_the_ship_starts_clear_of_it():
    target = lp.load("blinker").advanced(1).shifted(100, -40)
    for one in lp.collisions(GLIDER, target):
        ship = one.pattern - target
        assert (one.pattern & target, ship.apgcode(), one.pattern.generation) == (target, "xq4_153", 0)
        assert ship.advanced(4) == ship.shifted(one.direction)
        assert one.contact >= 8


def test_the_list_can_be_pickled():
    copy = pickle.loads(pickle.dumps(two_gliders()))
    assert (copy, copy.as_json()) == (two_gliders(), two_gliders().as_json())


def test_a_list_resumes_from_its_database(tmp_path):
    path = tmp_path / "a.db"
    lp.collisions(GLIDER, GLIDER, db=path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM outcomes WHERE number > 30")
    assert lp.collisions(GLIDER, GLIDER, db=path) == two_gliders()
    with pytest.raises(lp.LifeError, match="holds other collisions"):
        lp.collisions(GLIDER, GLIDER, "HighLife", db=path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE outcomes SET json = '[' WHERE number = 3")
    with pytest.raises(lp.LifeError, match="damaged"):
        lp.collisions(GLIDER, GLIDER, db=path)


@pytest.mark.parametrize(
    ("ship", "target", "rule", "cause"),
    [
        ("block", "glider", None, "must be a spaceship"),
        ("glider", "diehard", None, "the target must be"),
        ("glider", "block", "B3/S23:T20,20", "needs unbounded space"),
        ("glider", "block", "R5,C0,M1,S34..58,B34..45,NM", "not told apart"),
        ("bays-4555-glider", "bays-5766-glider", None, "different rules"),
    ],
)
def test_what_cannot_collide_is_refused(ship, target, rule, cause):
    with pytest.raises(lp.LifeError, match=cause):
        lp.collisions(lp.load(ship), lp.load(target), rule)
