"""Syntheses, winding back, and naming ships that are about to meet."""

import pickle

import pytest

import lifeplus as lp
from lifeplus.base.russian import in_russian

GLIDER = lp.parse("bo$2bo$3o!")
HEAD_ON = lp.parse("bo6bo$2bo4bo$3o4b3o!")
BLOCK = lp.parse("2o$2o!")
GUN = lp.parse(
    "16bo$16bobo16bo$16b2o17bobo$obo10bo21b2o$b2o11b2o$bo11b2o3$10b2o20b2o$11b2o19bobo9b3o$10bo21bo11bo$27bo17bo$"
    "27b2o$26bobo!"
)


def names(pattern):
    return [piece.name for piece in pattern.objects()]


def test_ships_that_are_about_to_meet_are_named():
    assert names(HEAD_ON) == ["glider"] * 2
    assert names(GUN) == ["glider"] * 8
    assert names(lp.parse("bo3bo$2bobo$3ob3o!")) == ["glider"] * 2  # one cluster
    assert sorted(names(GLIDER | BLOCK.shifted(4, 4))) == ["block", "glider"]


def test_such_ships_are_named_across_a_seam():
    board = HEAD_ON.advanced(0, size="20x20", edge="wrap")
    for dx in range(8, 16):
        cells = (board.cells() + (dx, 10) + 10) % 20 - 10
        assert names(lp.Pattern.from_cells(cells).advanced(0, size="20x20", edge="wrap")) == ["glider"] * 2


@pytest.mark.slow
def test_the_gun_from_eight_gliders():
    found = lp.synthesis(GUN)
    assert (found.cost, found.from_infinity, found.target.population) == (8, True, 0)
    assert {salvo.direction: len(salvo) for salvo in found.salvos} == {(1, 1): 2, (-1, 1): 2, (-1, -1): 2, (1, -1): 2}
    assert found.product.name == "Gosper glider gun"
    assert found.product == GUN.advanced(found.product.generation)
    report = lp.identify(GUN)
    assert str(report).startswith("A synthesis of the Gosper glider gun from 8 gliders. As given, it is a gun")
    assert in_russian(report.phrase).startswith("синтез: 8 глайдеров → «Ружьё Госпера»")
    assert pickle.loads(pickle.dumps(report)).synthesis.cost == 8


def test_a_target_is_not_part_of_the_cost():
    found = lp.synthesis(GLIDER | BLOCK.shifted(9, 9))
    assert (found.cost, found.target) == (1, BLOCK.shifted(9, 9))


def test_ships_whose_paths_crossed_do_not_come_from_infinity():
    leaving = GLIDER.shifted(20, 20) | GLIDER.flipped("x").shifted(-20, 20)
    assert not lp.synthesis(leaving).from_infinity
    assert leaving.rewound(40).advanced(40) == leaving
    with pytest.raises(lp.LifeError, match="would have met"):
        leaving.rewound(200)
    assert lp.synthesis(leaving | GLIDER.shifted(90, 0)).cost == 3
    assert lp.synthesis(GLIDER.shifted(20, 20) | GLIDER.flipped("x").shifted(-50, 50)).from_infinity


@pytest.mark.parametrize("pattern", [GLIDER | GLIDER.shifted(20, 0), lp.load("r-pentomino"), lp.load("glider gun")])
def test_other_patterns_are_not_called_syntheses(pattern):
    assert lp.identify(pattern).synthesis is None


def test_rewinding():
    assert GLIDER.rewound(8000) == GLIDER.shifted(-2000, -2000)
    assert GUN.rewound(41).advanced(41) == GUN
    assert (GLIDER.advanced(10).rewound(3).generation, GLIDER.rewound(3).generation) == (7, 0)
    torus = GLIDER.advanced(0, size="16x16", edge="wrap")
    assert torus.rewound(50) == torus.advanced(14)


def test_rewinding_in_3d():
    ship = lp.Pattern.from_cells([(x, y, z) for x, y in GLIDER for z in (0, 1)]).advanced(0, "5766")
    pair = ship | ship.flipped("x").shifted(7, 0, 1)
    assert lp.synthesis(pair).cost == 2
    assert pair.rewound(21).advanced(21) == pair


def test_what_cannot_be_wound_back_is_refused():
    with pytest.raises(lp.LifeError, match="have not met"):
        lp.load("r-pentomino").rewound()
    with pytest.raises(lp.LifeError, match="or an edge"):
        GLIDER.advanced(0, size="30x30", edge="absorb").rewound(200)
    with pytest.raises(lp.LifeError, match="generations"):
        GLIDER.rewound(-1)
    with pytest.raises(lp.LifeError, match="needs a ship"):
        lp.synthesis(BLOCK)
