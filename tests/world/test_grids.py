"""The geometry of each grid, against known groups and against distances in a picture."""

import cmath
from itertools import product

import pytest

import lifeplus as lp
from lifeplus.world import parse_world
from lifeplus.world.grids import CUBES, HEXAGONS, SPHERES, SQUARES, turned


@pytest.mark.parametrize(
    ("grid", "touching", "symmetries", "rules"),
    [
        (SQUARES, 8, 8, ["Life", "B2/S013V", "W30", "WireWorld", "Bosco", "R2,C0,S2,B3,NL"]),
        (HEXAGONS, 6, 12, ["B2/S34H", "B2o/S2m34HHistory", "R3,C0,S2,B3,N3", "R1,C0,S1,B1,NW111101111H"]),
        (CUBES, 26, 48, ["4555", "Orthogonal"]),
        (SPHERES, 12, 48, ["3D2/2H"]),
    ],
)
def test_each_rule_has_its_grid(grid, touching, symmetries, rules):
    assert (len(grid.touching), len(set(grid.symmetries))) == (touching, symmetries)
    assert all(turned(offset, grid.symmetries[0]) == offset for offset in grid.touching)
    assert {parse_world(rule).rule.grid for rule in rules} == {grid}


@pytest.mark.parametrize(("grid", "degrees"), [(SQUARES, 90), (HEXAGONS, 60)])
def test_rotations_and_flips_look_right_in_a_picture(grid, degrees):
    assert [abs(grid.drawn_at(cell)) for cell in grid.nearest] == pytest.approx([1] * (360 // degrees))
    for cell in product(range(-2, 3), repeat=2):
        point = grid.drawn_at(cell)
        images = [grid.drawn_at(turned(cell, one)) for one in (grid.least_rotation, grid.flips["x"], grid.flips["y"])]
        rotated = point * cmath.rect(1, degrees * cmath.pi / 180)
        assert images == pytest.approx([rotated, -point.conjugate(), point.conjugate()])


@pytest.mark.parametrize(
    ("rule", "count"),
    [("B2-a/S12", 8), ("W90", 2), ("B2o/S2m34H", 12), ("R3,C0,S2,B3,NH", 12), ("R3,C0,S2,B3,N3", 6), ("JvN29", 1)],
)
def test_a_rules_symmetries_commute_with_stepping(rule, count):
    start = lp.Pattern.random((7, 7), seed=1).advanced(0, rule)
    assert len(start.rule.symmetries) == count
    for matrix in start.rule.symmetries:
        image, later = lp.Pattern.from_cells(start.cells() @ matrix), start.advanced(2)
        assert image.advanced(2, rule) == lp.Pattern.from_cells(later.cells() @ matrix, later.states())


@pytest.mark.parametrize("rule", ["B2/S34H", "R2,C0,S2,B3,NH"])
def test_on_hexagons_a_copy_may_be_rotated_by_60_degrees(rule):
    shape = lp.parse("3o$o!")
    rotated = lp.Pattern.from_cells(shape.cells() @ HEXAGONS.least_rotation)
    assert shape.advanced(0, rule).canonical() == rotated.advanced(0, rule).canonical()
    assert shape.canonical() != rotated.canonical()
