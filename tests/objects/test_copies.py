"""`find`, `replaced`, `canonical` and `objects`."""

from functools import reduce
from itertools import product
from operator import or_

import numpy as np
import pytest

import lifeplus as lp

GLIDER, BLOCK, EATER = (lp.load(name).normalized() for name in ("glider", "block", "eater-1"))
CUBE = lp.Pattern.from_array(np.ones((2, 2, 2)))


def orientations(pattern):
    return [one.rotated(turns) for one in (pattern, pattern.flipped()) for turns in range(4)]


def cell_set(pattern):
    return frozenset(map(tuple, pattern.cells().tolist()))


def copies_by_trying_everywhere(whole, part):
    live, found = cell_set(whole), set()
    for image, (x, y) in product(orientations(part), live):
        cells = cell_set(image.shifted(np.subtract((x, y), image.cells()[0])))
        around = {(x + i, y + j) for x, y in cells for i, j in product((-1, 0, 1), repeat=2)}
        if live & around == cells:
            found.add(cells)
    return found


@pytest.mark.parametrize("part", ["o!", "2o!", "2o$o!", "obo!", "o$bo$bo!"])
def test_find_gives_every_isolated_copy_once(part):
    whole, part = lp.Pattern.random((30, 30), 0.2, seed=3), lp.parse(part)
    found = [cell_set(copy) for copy in whole.find(part)]
    assert len(found) == len(set(found)) > 0
    assert set(found) == copies_by_trying_everywhere(whole, part)


def test_find_minds_states_far_places_volumes_and_the_edges_of_a_torus():
    black = lp.Pattern.from_cells(GLIDER.cells(), 2).shifted(10**17, -(10**17))
    assert (GLIDER | black).find(black.rotated()) == [black]
    ship = lp.load("bays-4555-glider")
    turned = ship.rotated(1, "x").flipped("z").shifted(20, 0, 3)
    assert (ship | turned | CUBE.shifted(9, 9, 9)).find(ship) == [ship, turned]
    straddling = GLIDER.advanced(16, size=(8, 8))
    assert straddling.bounds.size == (8, 8)
    assert straddling.find(GLIDER) == [one.pattern for one in straddling.objects()] == [straddling]
    assert straddling.replaced(GLIDER, GLIDER.advanced(4)) == straddling.advanced(4)


def test_a_replacement_is_turned_and_moved_as_the_copy_was():
    marked = EATER | BLOCK.shifted(6, 1)
    frame = (-9, -9), (9, 9)

    def in_a_row(pattern):
        return reduce(or_, (one.shifted(30 * k, 0) for k, one in enumerate(orientations(pattern.cropped(frame)))))

    others = GLIDER.shifted(0, 50)
    assert (in_a_row(EATER) | others).replaced(EATER, marked) == in_a_row(marked) | others
    assert (in_a_row(EATER) | others).replaced(EATER, lp.Pattern.from_cells([])) == others
    assert others.replaced(EATER, BLOCK) == others


def test_of_copies_that_share_cells_the_first_is_replaced():
    assert lp.parse("obobo!").replaced(lp.parse("obo!"), lp.parse("3o!")) == lp.parse("3obo!")


@pytest.mark.parametrize(("part", "cause"), [("o!", "Pattern is needed"), (CUBE, "3D"), (BLOCK - BLOCK, "no cells")])
def test_what_cannot_be_found(part, cause):
    with pytest.raises(lp.LifeError, match=cause):
        GLIDER.find(part)


def test_canonical_tells_apart_just_the_different_shapes():
    squares = [*product(range(4), repeat=2)]
    shapes = {lp.Pattern.from_cells([(0, 0), one, other]).canonical() for one, other in product(squares, repeat=2)}
    connected = [one for one in shapes if one.population == 3 and np.prod(one.bounds.size) <= 4]
    assert len([one for one in connected if max(one.bounds.size) < 4]) == 2  # the trominoes
    soup = lp.Pattern.random((5, 4, 3), seed=1, colours=2)
    assert soup.canonical() == soup.rotated(1, "y").flipped("z").shifted(5, -6, 7).canonical()
    assert {one.shifted(k, -k).canonical() for k, one in enumerate(orientations(EATER))} == {EATER.canonical()}
    assert GLIDER.canonical() != GLIDER.advanced(1).canonical()


def test_a_hexagonal_pattern_turns_by_multiples_of_60_degrees():
    across, along = (lp.parse(cells, rule="B2/S34H") for cells in ("3o!", "o$bo$2bo!"))
    assert across.canonical() == along.canonical() != lp.parse("2bo$bo$o!", rule="B2/S34H").canonical()


def test_objects_of_the_r_pentomino():
    ash = lp.load("r-pentomino").advanced(1103)
    pieces = ash.objects()
    counts = {name: [piece.name for piece in pieces].count(name) for name in {piece.name for piece in pieces}}
    assert counts == {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
    assert reduce(or_, (piece.pattern for piece in pieces)) == ash
    for piece in pieces:
        assert piece.pattern.advanced(piece.period) == piece.pattern.shifted(piece.shift or (0, 0))
        assert piece.pattern.apgcode() == piece.apgcode


def test_cells_that_are_no_object_are_not_left_out():
    active = lp.load("r-pentomino").shifted(0, 300)
    pieces = (BLOCK | active).objects()
    assert [(piece.pattern, piece.apgcode) for piece in pieces] == [(BLOCK, "xs4_33"), (active, None)]
    assert (BLOCK - BLOCK).objects() == []
    assert [piece.apgcode for piece in CUBE.advanced(0, "5766").objects()] == ["3xs8_33-33"]


@pytest.mark.parametrize("edges", ["T12,12", "T0,12", "T12+5,12", "K12*,12", "K12*+1,12", "C12,12", "S12"])
def test_find_and_replaced_follow_a_glider_over_any_edge(edges):
    start = GLIDER.shifted(-4, 1).advanced(0, f"Life:{edges}")
    for generation in range(0, 20, 4):
        now = start.advanced(generation)
        assert now.find(GLIDER) == [now]
        assert now.replaced(GLIDER, GLIDER.advanced(4)) == now.advanced(4)


def test_cells_that_touch_across_a_twisted_edge_are_not_isolated():
    assert lp.Pattern.from_cells([(2, 4), (-3, -5)]).advanced(0, "Life:K10*,10").find(lp.parse("o!")) == []


def test_a_part_that_overlaps_itself_round_a_torus_is_not_found():
    assert lp.parse("o!").advanced(0, size="4x4").find(lp.parse("o3bo!")) == []


@pytest.mark.parametrize(
    ("rule", "new", "cause"),
    [
        ("Life:P8,8", BLOCK.shifted(9, 0), "off the 8x8 board"),
        ("Life:R0,8", BLOCK.shifted(0, 9), "off the 0x8 board"),
        ("Life", lp.Pattern.from_cells([(0, 0)], 3), "no state 3"),
        ("Life", BLOCK.shifted(10**18 - 1, 0), "within 10"),
    ],
)
def test_a_replacement_that_could_not_be_opened_again_is_refused(rule, new, cause):
    with pytest.raises(lp.LifeError, match=cause):
        BLOCK.shifted(1, 1).advanced(0, rule).replaced(BLOCK, new)


def test_no_mark_of_a_replacement_comes_alive():
    new = lp.parse("AB!", rule="LifeHistory")
    assert BLOCK.advanced(0, "Life", colours=2).replaced(BLOCK, new) == lp.parse("o!")
