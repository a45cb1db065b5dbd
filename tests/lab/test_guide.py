"""Every step of the guided lessons has a board, and every number in its words is worked out here."""

import re

import pytest

import lifeplus as lp
from lifeplus.base.errors import LifeError
from lifeplus.catalogue import SCENARIOS
from lifeplus.lab.server import guide
from lifeplus.lab.workbench import documents, editing
from tests.support.oracle import Game

LIFE = Game()
CUBE = {"birth": {1}, "survival": set(), "size": (4, 4, 4), "orders": {1}}
REFLECTING, ABSORBING = Game(**CUBE, edge="reflect"), Game(**CUBE, edge="absorb")
BB2 = (-1, 0, -1)


def cells_of(pattern):
    return dict(zip(map(tuple, pattern.cells().tolist()), pattern.states().tolist(), strict=True))


def pattern_of(cells):
    return lp.Pattern.from_cells(list(cells))


def neighbours(cells, cell):
    return sum(LIFE.beside(cell, offset) in cells for offset in LIFE.offsets)


def cells(start):
    return {len(start), len(editing.drawn(guide.scene_of("cells"), [[2, 0]], 1).now.cells())}


def rule(start):
    return {len(LIFE.offsets), *LIFE.birth, *LIFE.survival, neighbours(start, (1, 0))}


def by_hand(start):
    assert set(LIFE.after(start, 1)) == {(1, -1), (1, 0), (1, 1)}
    return {neighbours(start, (0, 0)), neighbours(start, (1, 1))}


def dying_out(start):
    kind, since, _, _ = LIFE.ending(start, 200)
    assert kind == "extinct"
    return {len(start), since}


def still_life(start):
    kind, since, _, _ = LIFE.ending(start, 3)
    assert kind == "still"
    assert pattern_of(LIFE.after(start, since)).apgcode() == lp.load("beehive").apgcode()
    return {len(start), since, since + 1, len(LIFE.after(start, since))}


def oscillator(start):
    kind, since, period, _ = LIFE.ending(start, 5)
    assert (kind, since) == ("periodic", 0)
    return {len(start), period}


def spaceship(start):
    _, _, period, (across, down) = LIFE.ending(start, 5)
    return {period, across, down}


def methuselah(start):
    before, lifespan = pattern_of(start).advanced(1102), 1103
    populations = [before.advanced(later).population for later in range(9)]
    assert populations[0] != populations[1]
    assert len(set(populations[1:])) == 1
    far = [cell for cell in cells_of(before.advanced(1000)) if max(map(abs, cell)) > 150]
    return {len(start), lifespan, populations[1], len(far) // 5}


def gun(start):
    later = LIFE.after(start, 30)
    assert start.keys() <= later.keys()
    return {30, len(later) - len(start)}


def puffer(start):
    early, late = (pattern_of(start).advanced(generation).population for generation in (80, 88))
    return {8, late - early}


def breeder(start):
    first, second, third = (pattern_of(start).advanced(generation).population for generation in (0, 512, 1024))
    assert 0 < second - first < third - second
    return set()


def eater(start):
    end = LIFE.after(start, 30)
    assert end.keys() < start.keys()
    assert len(start) - len(end) == 5
    assert LIFE.after(end, 1) == end
    return {len(end)}


def reflector(start):
    end = LIFE.after(start, 60)
    coming, going = (dict.fromkeys(one.keys() - other.keys(), 1) for one, other in ((start, end), (end, start)))
    (x, y), (other_x, other_y) = (LIFE.ending(glider, 4)[3] for glider in (coming, going))
    assert x * other_x + y * other_y == 0
    assert all(x < 8 and y > 15 for x, y in coming)  # at the bottom left
    return set()


def speed_of_light(start):
    ships = [{cell: 1 for cell in start if (cell[1] < 5) == is_upper} for is_upper in (True, False)]
    assert LIFE.after(start, 200) == LIFE.after(ships[0], 200) | LIFE.after(ships[1], 200)
    distances = [min(LIFE.after(ship, 40))[0] - min(ship)[0] for ship in ships]
    return {1, 40, *distances, *(40 // distance for distance in distances)}


def other_rules(start):
    copies = {(x + by, y + by) for x, y in start for by in (-2, 2)}
    assert set(Game(birth={3, 6}).after(start, 12)) == copies != set(LIFE.after(start, 12))
    return {2, 3, 6, 23, 36, 12}


def torus(start):
    return {8, Game(size=(8, 8), edge="wrap").ending(start, 40)[2]}


def walls(start):
    end = Game(size=(8, 8), edge="absorb").after(start, 20)
    assert set(end) == {(2, 2), (2, 3), (3, 2), (3, 3)}
    return {len(end)}


def gate(_):
    machine = guide.scene_of("gate").machine
    assert [machine.read(machine.pattern(a=a).advanced(159))["out"] for a in (False, True)] == [True, False]
    return {0, 1}


def volume(start):
    assert list(start) == [BB2]
    return {4, 4**3}


def first_order(start):
    born = [z - BB2[2] for _, _, z in REFLECTING.after(start, 1)]
    return {len(born), born.count(0), born.count(1), born.count(-1)}


def three_orders(start):
    each = (len(Game(**CUBE | {"orders": orders}).after(start, 1)) for orders in ({2}, {3}, {1, 2, 3}))
    return set(each)


def notation(start):
    assert start.keys() == cells_of(lp.parse("Bb2")).keys()
    return {2 - y for _, y, _ in cells_of(lp.parse("Bb2 Cd1"))}


def reflection(start):
    after, imaginary, reflected = REFLECTING.step(start)
    assert (imaginary, reflected) == (1, 1)
    assert after.keys() - ABSORBING.after(start, 1).keys() == {BB2}
    return {len(start), len(after)}


def absorption(start):
    kind, since, _, _ = ABSORBING.ending(start, 10)
    assert kind == "extinct"
    return {since, REFLECTING.ending(start, 20)[2]}


def colours(start):
    states = list(REFLECTING.after(start, 1).values())
    return {states.count(1), states.count(2)}


def scenarios(start):
    fixed = [one for one in SCENARIOS if one.side == 4 and not one.is_random]
    assert {REFLECTING.ending(cells_of(lp.load(one.name)), 30)[0] for one in fixed} == {"periodic"}
    return set(REFLECTING.ending(start, 13)[1:3])


def fractal(start):
    return {len(start), 47, lp.load("fractal-twins").advanced(47).population}


@pytest.mark.parametrize("step", guide.steps().values(), ids=guide.steps())
def test_the_words_of_a_step_are_true_in_both_languages(step):
    """The function that has the step's name checks its claims, and returns the numbers in them."""
    scene = guide.scene_of(step["id"])
    numbers = globals()[step["id"].replace("-", "_")](cells_of(lp.Pattern.of(scene.now)))
    for text, result in zip(step["text"], step["result"], strict=True):
        without_squares = re.sub(r"\b[A-D][a-d]\d", "", f"{text} {result}")
        assert set(map(int, re.findall(r"\d+", without_squares))) == numbers
    assert not scene.is_edited


def test_practice_is_not_the_users_own_work_but_a_larger_drawing_is():
    scene = editing.drawn(guide.scene_of("cells"), [[x, 0] for x in range(8)], 1)
    scene = documents.from_document(documents.to_document(scene))
    assert (scene.is_edited, scene.guide_step) == (False, "cells")
    scene = editing.drawn(scene, [[8, 0]], 1)
    assert scene.is_edited
    assert editing.drawn(scene, [[8, 0]], 0).is_edited
    assert not editing.switched(guide.scene_of("gate"), "a", 1).is_edited


def test_an_unknown_step_is_refused():
    with pytest.raises(LifeError, match="the lessons have no step"):
        guide.scene_of("nothing")
