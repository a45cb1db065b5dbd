"""Objects on tori, tubes, twisted boards and between walls, and under rules with marks."""

from collections import Counter
from functools import reduce
from operator import or_
from random import Random

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.base.box import Box
from lifeplus.base.budget import counting
from lifeplus.lab.workbench.labelling import objects_in_view
from lifeplus.objects.graphs import groups_of_boxes
from lifeplus.world import parse_world
from tests.objects.test_ash import HASSLER
from tests.support.games import cells_of, pattern_of, rule_text
from tests.support.oracle import Game

GLIDER, BLOCK, BLINKER = map(lp.parse, ["bo$2bo$3o!", "2o$2o!", "3o!"])


def barge(length):
    return lp.Pattern.from_cells([cell for k in range(length) for cell in ((k + 1, k), (k, k + 1))])


def put(pattern, world, offset):
    """The pattern shifted, and wrapped round a plain torus or tube."""
    game = Game(size=parse_world(world).space.sizes, edge="wrap")
    cells = {game.beside(cell, offset): state for cell, state in cells_of(pattern).items()}
    return pattern_of(cells, pattern.dimensions).advanced(0, world)


def pieces_of(pattern):
    """The pieces, once it is checked that they hold each cell exactly once."""
    pieces = pattern.objects()
    assert Counter(cell for piece in pieces for cell in cells_of(piece.pattern).items()) == Counter(
        cells_of(pattern).items()
    )
    return pieces


def codes_of(pattern):
    return [piece.apgcode for piece in pieces_of(pattern)]


def facts_of(report):
    figures = report.statistics and report.statistics.as_json()
    return str(report), report.kind, report.name, report.apgcode, report.objects, report.outcome, figures


@pytest.mark.parametrize(
    ("source", "world", "offset"),
    [
        (lp.load("twin-bees-shuttle"), "Life:T100,100", (49, 0)),
        (lp.load("queen-bee-shuttle"), "Life:T25,10", (3, 2)),
        (barge(30), "Life:T100,100", (48, 40)),
        (barge(50), "Life:T12,0", (0, 0)),
        (BLOCK, "Life:T0,20", (0, 9)),
        (BLOCK, "Life:T3,3", (1, 1)),
        (BLOCK | BLINKER.shifted(6, 0), "Life:T20,20", (6, 9)),
        (lp.load("lightweight-spaceship").normalized(), "Life:T0,12", (0, 4)),
        (lp.parse("AB$BA!"), "Life:colours=2:T10,10", (4, 4)),
        (lp.parse("2o!"), "B2/S34H:T9,9", (4, 4)),
        (lp.parse("BA$BA!"), "/2/3:T0,9", (0, 4)),
        (lp.Pattern.from_array(np.ones((2, 2, 2))), "5766:T6,6,6", (2, 2, 2)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_object_across_a_seam_is_what_it_is_in_unbounded_space(source, world, offset):
    there, alone = put(source, world, offset), source.advanced(0, parse_world(world).without_edges)
    assert Counter(codes_of(there)) == Counter(codes_of(alone))
    assert there.apgcode() == alone.apgcode()
    assert facts_of(lp.identify(there)) == facts_of(lp.identify(alone))
    assert there.find(source) == [there]


def test_an_object_of_long_period_across_a_seam():
    assert codes_of(put(HASSLER, "Life:T70,70", (20, 20))) == [HASSLER.apgcode()]


@pytest.mark.parametrize(
    ("rule", "sizes"),
    [
        ("Life", (16, 13)),
        ("Life", (0, 6)),
        ("Life:colours=2", (7, 20)),
        ("B2/S34H", (14, 14)),
        ("12/34/4", (12, 12)),
        ("B013/S2", (10, 10)),
        ("5766", (7, 6, 8)),
        ("4555", (0, 6, 7)),
    ],
)
def test_shifting_a_pattern_round_a_torus_changes_neither_its_objects_nor_its_class(rule, sizes):
    random, world = Random(f"{rule}{sizes}0"), f"{rule}:T{','.join(map(str, sizes))}"
    soup = lp.Pattern.random([side or 8 for side in sizes], 0.3, random.getrandbits(30), 1 + ("colours" in rule))
    start = soup.advanced(random.choice([4, 30, 200]), world)
    start = put(start if start.population else soup, world, [0] * len(sizes))
    offset = [random.randrange(side or 1) for side in sizes]
    shifted = put(start, world, offset)
    expected = {(put(piece.pattern, world, offset), piece.apgcode) for piece in pieces_of(start)}
    assert {(piece.pattern, piece.apgcode) for piece in pieces_of(shifted)} == expected
    assert facts_of(lp.identify(shifted)) == facts_of(lp.identify(start))


def round_a_shifted_torus(pattern, world, offset):
    points = parse_world(world).space.wrapped(pattern.cells() + offset)
    return lp.Pattern.from_cells(points, pattern.states()).advanced(0, world)


@pytest.mark.parametrize(
    ("world", "density", "seed"),
    [("Life:T20+11,17", 0.4, 3), ("Life:T17,20-3", 0.4, 5), ("B2/S34H:T19+5,22", 0.3, 2), ("B2/S013V:T9+7,6", 0.1, 2)],
)
def test_shifting_a_pattern_round_a_shifted_torus_changes_nothing_either(world, density, seed):
    random, sizes = Random(seed), parse_world(world).space.sizes
    start = round_a_shifted_torus(lp.Pattern.random(sizes, density, seed).advanced(1000, world), world, (0, 0))
    pieces, facts = pieces_of(start), facts_of(lp.identify(start))
    assert len(pieces) > 1
    for offset in ([random.randrange(50) for _ in sizes] for _ in range(3)):
        shifted = round_a_shifted_torus(start, world, offset)
        expected = {(round_a_shifted_torus(piece.pattern, world, offset), piece.apgcode) for piece in pieces}
        assert {(piece.pattern, piece.apgcode) for piece in pieces_of(shifted)} == expected
        assert facts_of(lp.identify(shifted)) == facts


def test_objects_stay_together_across_the_seam_of_a_shifted_torus():
    assert lp.identify(round_a_shifted_torus(lp.parse("2o$2o2$2o$2o!"), "Life:T16+5,16", (7, 6))).name == "bi-block"
    assert codes_of(round_a_shifted_torus(HASSLER, "Life:T70+9,70", (20, 20))) == [HASSLER.apgcode()]


@pytest.mark.parametrize("edge", ["wrap", "absorb", "reflect"])
def test_whatever_is_named_on_a_board_behaves_so_there(edge):
    random, game, named = Random(edge), Game(size=(14, 11), edge=edge), 0
    for _ in range(6):
        scattered = [random.choice([BLOCK, BLINKER, GLIDER]).rotated(random.randrange(4)) for _ in range(2)]
        cells = reduce(
            or_, (put(one, "Life:T14,11", [random.randrange(14), random.choice([3, 4, 6])]) for one in scattered)
        )
        board = cells.advanced(0, rule_text(game), game.size, edge)
        for piece in (piece for piece in pieces_of(board) if piece.apgcode):
            cells, named = cells_of(piece.pattern), named + 1
            moved = {game.beside(cell, piece.shift or (0, 0)): 1 for cell in cells}
            assert game.after(cells, piece.period) == moved
            assert piece.pattern.apgcode() == piece.apgcode
    assert named


def test_a_large_torus_of_ash_is_split_whole():
    small = lp.Pattern.random((40, 40), 0.35, seed=2).advanced(4000, size=(40, 40))
    large = lp.Pattern.from_array(np.tile(small.to_array(), (8, 8))).advanced(0, size=(320, 320))
    assert large.population > 2000
    assert Counter(codes_of(large)) == Counter(64 * codes_of(small)) == lp.identify(large).objects


@pytest.mark.parametrize(
    ("cells", "sides"), [(lp.parse("8o!"), (8, 2)), (barge(10), (10, 10))], ids=["stripe", "barge"]
)
def test_what_meets_itself_round_a_torus_has_no_code(cells, sides):
    world = f"Life:T{sides[0]},{sides[1]}"
    there = put(cells, world, (3, 1))
    assert codes_of(there) == [None]
    with pytest.raises(lp.LifeError, match="meets itself"):
        there.apgcode()
    report = lp.identify(there)
    assert (report.apgcode, report.name) == (None, None)
    assert str(report) == f"A still life, which reaches round the {sides[0]}x{sides[1]} torus and meets itself."


def test_a_ship_that_goes_round_a_torus_makes_an_oscillator():
    there = put(GLIDER, "Life:T8,8", (3, 3))
    assert there.apgcode() == "xq4_153"
    assert str(lp.identify(there)) == "An oscillator of period 32, made of 1 glider on the 8x8 torus."


@pytest.mark.parametrize("edges", ["T12+5,12", "K12*,12", "K12*+1,12", "C12,12", "S12"])
def test_a_glider_is_a_glider_over_any_seam(edges):
    start = GLIDER.shifted(-4, 1).advanced(0, f"Life:{edges}")
    for now in map(start.advanced, range(6, 15, 3)):
        assert codes_of(now) == [now.apgcode()] == ["xq4_153"]


def test_cells_that_see_themselves_at_a_pole_are_not_named():
    assert codes_of(BLOCK.shifted(-6, -6).advanced(0, "Life:S12")) == [None]


@pytest.mark.parametrize("walls", ["P8,8", "R8,8", "P0,8"])
def test_three_cells_along_a_wall_are_no_blinker(walls):
    along, clear = (BLINKER.shifted(-1, y).advanced(0, f"Life:{walls}") for y in (-4, -3))
    assert (codes_of(along), codes_of(clear), lp.identify(clear).name) == ([None], ["xp2_7"], "blinker")
    assert objects_in_view(along, Box.centred((8, 8))) == []
    with pytest.raises(lp.LifeError, match="leans on a wall"):
        along.apgcode()


def test_a_still_life_that_leans_on_a_wall_has_no_code():
    table = lp.parse("4o$o2bo!").shifted(-2, -6) | BLOCK.shifted(4, 4)
    report = lp.identify(table, "Life:P12,12")
    assert (str(report), report.objects) == ("A still life, which depends on the walls.", None)
    assert codes_of(table.advanced(0, "Life:P12,12")) == [None, "xs4_33"]


@pytest.mark.parametrize(("view", "left"), [(Box((-500, -9), (-480, 9)), -501), (Box((480, -9), (499, 9)), 499)])
def test_the_lab_labels_an_object_across_a_seam_on_the_side_that_is_in_view(view, left):
    (label,) = objects_in_view(put(BLOCK, "Life:T1000,1000", (499, 0)), view)
    assert (label.periodic.apgcode, label.place) == ("xs4_33", (left, 0))


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper", "LifeHistory:T30,30"])
def test_with_marks_the_live_cells_are_judged(rule):
    start = GLIDER.shifted(0, 0) | BLINKER.shifted(-9, 9)
    marked = start.advanced(21, rule)
    pieces = marked.objects()
    assert [piece.name for piece in pieces] == ["glider", "blinker"]
    assert reduce(or_, (piece.pattern for piece in pieces)) == start.advanced(21)
    assert {one.periodic.apgcode for one in objects_in_view(marked, Box.centred((30, 30)))} == {"xq4_153", "xp2_7"}
    assert GLIDER.advanced(21, rule).apgcode() == "xq4_153"


def test_boundary_cells_take_part_but_are_no_objects():
    doomed, apart = (lp.parse(cells, rule="LifeHistory") for cells in ("2AF$2A!", "3A7.F!"))
    assert [piece.apgcode for piece in doomed.objects()] == [None]
    assert [piece.name for piece in apart.advanced(3).objects()] == ["blinker"]
    report = lp.identify(apart.advanced(3))
    assert (str(report.rule), report.period, report.objects) == ("LifeHistory", 2, {"xp2_7": 1})
    assert report.apgcode == apart.apgcode()
    assert lp.parse(report.apgcode, rule="LifeHistory").populations == {1: 3, 6: 1}


def test_the_work_of_splitting_a_soup_follows_its_population():
    def work(side):
        with counting() as counted:
            lp.Pattern.random((side, side), seed=1).objects()
        return counted.now()

    assert work(160) < 5 * work(80)


def test_many_boxes_are_grouped_as_few_are(monkeypatch):
    low = np.random.default_rng(1).integers(0, 300, (1500, 2))
    high = low + np.random.default_rng(2).integers(0, 3, low.shape)
    expected = groups_of_boxes(low, high, 4)
    monkeypatch.setattr("lifeplus.objects.graphs._FEW_BOXES", 50)
    assert (groups_of_boxes(low, high, 4) == expected).all()


def test_a_ship_beside_a_large_soup_is_named_and_no_cell_is_lost():
    pattern = lp.Pattern.random((60, 60), seed=1) | lp.load("glider").shifted(-5, -5)
    pieces = pattern.objects()
    assert "glider" in [piece.name for piece in pieces]
    assert sum(piece.pattern.population for piece in pieces) == pattern.population
