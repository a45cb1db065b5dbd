"""The searches for oscillators and ships, and the options of every search in a box, against brute force."""

from collections import Counter

import numpy as np
import pytest

import lifeplus as lp
from lifeplus import find
from tests.find.brute_force import box_of
from tests.find.references import reference, slowly
from tests.support.games import cells_of
from tests.support.oracle import Game

pytestmark = pytest.mark.usefixtures("relay_rule")


def periodic(world, period, shift, size, **options):
    if any(shift):
        return find.ship(period, shift, size, rule=world, **options)
    return find.oscillator(period, size, rule=world, **options)


def check_cycles(ref, period, shift, size, accepts=lambda cells: True, **options):
    """Compare with brute force, and return the number of results."""
    box = box_of(size)
    cycles = (ref.cycle(start, period, shift, set(box)) for start in ref.every_pattern(box) if accepts(start))
    expected = sorted({ref.kind(cycle) for cycle in cycles if cycle})
    found = periodic(ref.world, period, shift, size, all=True, **options)
    assert all(accepts(cells_of(one)) for one in found.patterns)
    assert sorted(ref.kind(ref.cycle(cells_of(one), period, shift, set(box))) for one in found.patterns) == expected
    assert found.status == ("found" if expected else "none")
    return len(expected)


CYCLES = [
    ("life", 1, (0, 0), (3, 3), 4),
    ("life", 4, (1, 1), (3, 3), 0),
    ("lively", 1, (1, 0), (2, 4), 1),
    ("lively", 2, (2, 0), (2, 4), 0),
    ("isotropic", 1, (0, 0), (3, 3), 4),
    ("generations", 1, (0, 0), (3, 2), 3),
    ("hexagonal", 2, (0, 0), (3, 3), 3),
    ("strobing", 2, (0, 0), (3, 3), 6),
    ("table", 2, (0, 0), (5, 1), 5),
    ("walls", 1, (0, 0), (2, 3), 5),
    ("3d", 1, (0, 0, 0), (2, 2, 2), 3),
    ("life+", 2, (0, 0, 0), (2, 2, 2), 7),
    *slowly(
        ("life", 4, (1, -1), (4, 3), 1),
        ("small torus", 2, (0, 0), (3, 3), 9),
        ("lively", 4, (0, 0), (3, 3), 0),
        ("map", 1, (0, 0), (3, 3), 18),
        ("von neumann", 1, (0, 0), (3, 3), 6),
        ("full background", 2, (0, 0), (3, 3), 1),
        ("two colours", 1, (0, 0), (3, 2), 6),
        ("four colours", 2, (0, 0), (2, 2), 4),
        ("tube", 1, (0, 1), (4, 2), 1),
        ("klein bottle", 1, (0, 0), (4, 3), 4),
        ("mirrors", 2, (0, 0), (3, 3), 1),
        ("life+", 4, (0, 0, 0), (2, 2, 2), 0),
    ),
]


@pytest.mark.parametrize(("name", "period", "shift", "size", "count"), CYCLES, ids=str)
def test_every_oscillator_and_ship_is_listed_once(name, period, shift, size, count):
    assert check_cycles(reference(name), period, shift, size) == count


@pytest.mark.slow
def test_life_plus_in_colours():
    ref, cube = reference("life+ in colours"), (2, 2, 2)
    assert check_cycles(ref, 2, (0, 0, 0), cube, lambda cells: len(cells) <= 2, max_population=2)


def test_z3_agrees_with_brute_force(monkeypatch):
    monkeypatch.setattr("lifeplus.find.solver._USES_Z3", True)
    assert check_cycles(reference("life"), 2, (0, 0), (3, 3)) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "period", "shift", "size", "symmetry"),
    [
        ("B3/S23", 2, (0, 0), "5x4", None),
        ("B3/S23", 2, (0, 0), "7x4", "mirror"),
        ("B2/S34H", 2, (0, 0), "4x4", "C2_4"),
        ("B2/S0", 1, (0, 1), "5x4", None),
        ("B3/S23:T6,6", 2, (0, 0), "5x4", None),
        ("5766", 1, (0, 0, 0), "3x3x3", None),
    ],
)
def test_no_result_is_lost_by_ruling_out_shifts_phases_and_mirror_images(world, period, shift, size, symmetry):
    """With known cells, the formula rules out none of those."""
    plain, known = (periodic(world, period, shift, size, all=True, symmetry=symmetry, known=one) for one in (None, "?"))
    assert sorted(str(one.details["apgcode"]) for one in plain.results) == sorted(
        str(one.details["apgcode"]) for one in known.results
    )
    assert plain.results


@pytest.mark.slow
def test_still_lifes_by_population():
    found = find.oscillator(1, "7x7", max_population=8, all=True)
    strict = Counter(one.pattern.population for one in found.results if sum(one.details["objects"].values()) == 1)
    assert strict == {4: 2, 5: 1, 6: 5, 7: 4, 8: 9}
    assert {"block, xs4_33, 4 cells", "2 blocks, 8 cells"} < {one.description for one in found.results}


@pytest.mark.parametrize(
    ("period", "shift", "size", "options", "name"),
    [
        (4, "-1,1", "4x4", {}, "glider"),
        (2, None, "3x3", {}, "blinker"),
        *slowly((4, "1,1,0", "4x4x4", {"rule": "4555", "symmetry": "Cs", "max_population": 10}, "Bays 4555 glider")),
    ],
)
def test_known_objects_are_named(period, shift, size, options, name):
    found = find.ship(period, shift, size, **options) if shift else find.oscillator(period, size, **options)
    assert found.results[0].details["name"] == name
    assert found.results[0].description.startswith(name)


@pytest.mark.parametrize(
    ("symmetry", "size", "image"),
    [
        ("mirror", (4, 2), lambda x, y: (-1 - x, y)),
        ("half-turn", (3, 3), lambda x, y: (-x, -y)),
        ("quarter-turn", (3, 3), lambda x, y: (-y, x)),
        ("diagonal", (3, 3), lambda x, y: (y, x)),
        ("D2_+1", (3, 3), lambda x, y: (x, -y)),
        ("D2_+2", (3, 3), lambda x, y: (x, -1 - y)),
        ("C2_2", (4, 3), lambda x, y: (-1 - x, -y)),
        ("D2_x", (3, 3), lambda x, y: (-y, -x)),
    ],
)
def test_a_symmetry_is_as_in_the_soups(symmetry, size, image):
    def is_symmetric(cells):
        return cells.keys() == {image(*cell) for cell in cells}

    assert check_cycles(reference("von neumann"), 1, (0, 0), size, is_symmetric, symmetry=symmetry)


@pytest.mark.parametrize(
    ("symmetry", "size", "usable"), [("D2_+1", "2x2", "2x1"), ("C4_1", "4x5", "3x3"), ("D2_+1", "2x3", None)]
)
def test_the_bounds_say_how_much_of_the_box_a_symmetry_leaves(symmetry, size, usable):
    lost = find.oscillator(1, size, symmetry=symmetry).bounds.partition("; this symmetry leaves only ")[2]
    assert lost == (f"{usable} of the box" if usable else "")


def test_a_mirror_turns_to_fit_a_ships_direction():
    for shift, size, spelled in ((1, 0), (2, 4), "(x, 3-y)"), ((0, 1), (4, 2), "(3-x, y)"):
        found = find.ship(1, shift, size, rule="B2/S0", symmetry="D2_+2")
        assert (found.status, spelled in found.bounds) == ("found", True)


@pytest.mark.parametrize(
    "known", ["o??\n?.?\n???", [[1, -1, -1], [-1, 0, -1], [-1] * 3], "x = 3, y = 3, rule = LifeHistory\nA2B$B.B$3B!"]
)
def test_known_cells_hold_in_generation_0(known):
    def agrees(cells):
        return (-1, -1) in cells and (0, 0) not in cells

    assert check_cycles(reference("von neumann"), 1, (0, 0), (3, 3), agrees, known=known)


def test_a_limit_on_population_holds_in_generation_0():
    assert check_cycles(reference("von neumann"), 1, (0, 0), (3, 3), lambda cells: len(cells) <= 3, max_population=3)


def test_a_still_life_is_completed_round_known_cells_in_the_middle():
    table = {(-2, -1): 1, (-1, -1): 1, (0, -1): 1, (1, -1): 1, (-2, 0): 1, (1, 0): 1}
    for known in "oooo\no..o", lp.parse("4o$o2bo!"):
        assert find.oscillator(1, known=known).status == "none"
        cells = cells_of(find.oscillator(1, "8x8", known=known).patterns[0])
        assert table.items() < cells.items()
        assert Game().after(cells, 1) == cells


def test_a_rotor_is_stabilised():
    def grid(middle):
        return "\n".join(["=" * 8] * 3 + [f"==={row}===" for row in middle] + ["=" * 8] * 3)

    (pattern,) = find.oscillator(2, known=grid(["o.", ".o"]) + "\n\n" + grid(["..", ".."])).patterns
    cells = cells_of(pattern)
    assert cells.keys() ^ Game().after(cells, 1).keys() == {(-1, -1), (0, 0)}
    assert Game().after(cells, 2) == cells


def test_known_cells_in_3d_in_colours_and_with_a_rule_of_their_own():
    (cube,) = find.oscillator(1, known="o?\n??\n/\n??\n?o", rule="5766", max_population=7).patterns
    assert (cube.population, (-1, -1, -1) in cube, (0, 0, 0) in cube) == (7, True, True)
    assert len(find.oscillator(1, known="2o\n1o", colours=2, all=True).patterns) == 4
    assert str(find.oscillator(1, known=lp.parse("2o!", rule="B2/S1")).world) == "B2/S1"


def test_marks_are_left_out():
    marked = lp.parse("x = 3, y = 2, rule = LifeHistory\nACB$2A!", rule="LifeHistory")
    assert find.parent(marked, max_population=3).patterns[0].advanced(1) == lp.parse("2o$2o!")
    assert str(find.oscillator(2, "3x3", rule="LifeHistory").world) == "B3/S23"


def test_an_edge_makes_the_box_a_board():
    assert [
        str(find.oscillator(1, "3x3", **options).world) for options in ({"edge": "absorb"}, {"rule": "B3/S23:T8,8"})
    ] == ["B3/S23:P3,3", "B3/S23:T8,8"]


@pytest.mark.parametrize(
    ("search", "words"),
    [
        (lambda: find.oscillator(2), "size of its box"),
        (lambda: find.oscillator(0, "4x4"), "1 or more"),
        (lambda: find.oscillator(2, "4x4x4"), "is 2D"),
        (lambda: find.oscillator(2, "9x9", rule="B3/S23:T8,8"), "does not fit"),
        (lambda: find.oscillator(3, "4x4", rule="B0/S"), "even"),
        (lambda: find.oscillator(2, "4x4", rule="R2,C0,S2-3,B3,NM"), "too many neighbours"),
        (lambda: find.oscillator(9, "1000000000x1000000000"), "too large"),
        (lambda: find.oscillator(2, "4x5", symmetry="diagonal"), "does not fit"),
        (lambda: find.oscillator(2, "4x4", symmetry="mixed"), "one of none, mirror"),
        (lambda: find.oscillator(2, "4x4", symmetry="mirror", rule=reference("map").world), "does not fit"),
        (lambda: find.oscillator(1, "2x2", known="???"), "do not fit"),
        (lambda: find.oscillator(1, known="?\n\n?"), "2 generations"),
        (lambda: find.oscillator(1, known="?z"), "'z'"),
        (lambda: find.oscillator(1, known="?2"), "no state 2"),
        (lambda: find.oscillator(1, known="0 * 1"), "write o or"),
        (lambda: find.oscillator(1, known=np.ones((2, 2)) / 2), "whole numbers"),
        (lambda: find.ship(4, "0,0", "4x4"), "cannot be zero"),
        (lambda: find.ship(4, "1", "4x4"), "2 coordinates"),
        (lambda: find.ship(4, "5,0", "4x4"), "at most the period"),
        (lambda: find.ship(4, "1,1", rule="B3/S23:T8,8"), "is an oscillator"),
        (lambda: find.ship(4, "1,1", "5x5", symmetry="half-turn"), "does not fit the ship's direction"),
        (lambda: find.parent(lp.load("glider"), symmetry="mirror"), "does not fit the pattern"),
        (lambda: find.parent(lp.load("glider"), orphan=True, margin=1), "margin"),
        (lambda: find.parent(lp.load("glider"), margin=10**12), "too large"),
        (lambda: find.parent(lp.parse("x = 2, y = 1, rule = LifeHistory\nAF!")), "boundary"),
    ],
)
def test_refusals(search, words):
    with pytest.raises(lp.LifeError, match=words):
        search()
