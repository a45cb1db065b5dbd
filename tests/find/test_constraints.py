"""The searches for parents, oscillators and ships, against brute force and known values."""

from collections import Counter
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest

import lifeplus as lp
from lifeplus import find
from tests.find.brute_force import KleinBottle, Reference, box_of, hexagon_turns, turns
from tests.support.family_oracle import MOORE, hexagonal
from tests.support.games import cells_of, pattern_of
from tests.support.oracle import Game

GARDEN_OF_EDEN = "bob3obo$2bobobo2bo$ob3o2b2o$bob5obo$o2bo2b4o$4o2bo2bo$ob5obo$b2o2b3obo$o2bobobo$2bob3obo!"
"""By Hartman, Heule, Kwekkeboom and Noels."""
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


@pytest.fixture(autouse=True)
def _rule_file(tmp_path, monkeypatch):
    (tmp_path / "Relay.rule").write_text(TABLE)
    monkeypatch.setenv("LIFEPLUS_RULES", str(tmp_path))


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


def slowly(*cases):
    return [pytest.param(*case, marks=pytest.mark.slow) for case in cases]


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
    check_parents(ref, 1, cube)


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


def bounds(cells):
    return [(min(along), max(along)) for along in zip(*cells, strict=True)]


def check_parents(ref, generations, size):
    """Take the child that has the most parents, and a pattern that has none. With no margin, both give the same box."""
    box, first, parents = box_of(size), generations % 2 if ref.strobes else 0, {}
    for start in ref.every_pattern(box):
        parents.setdefault(frozenset(ref.after(start, generations, first).items()), []).append(start)

    def fills_box(cells):
        return cells and (all(ref.board) or bounds(cells) == bounds(box))

    children = [child for child in parents if fills_box(dict(child))]
    orphans = (frozenset(one.items()) for one in ref.every_pattern(box) if fills_box(one))
    for child in max(children, key=lambda one: len(parents[one])), next(one for one in orphans if one not in parents):
        source, margin = pattern_of(dict(child), len(size)), None if all(ref.board) else 0
        found = find.parent(source, generations, rule=ref.world, margin=margin, all=True)
        starts, expected = [cells_of(one) for one in found.patterns], parents.get(child, [])
        assert all(start in expected for start in starts)
        assert sorted(ref.kind([start]) for start in starts) == sorted({ref.kind([start]) for start in expected})
        assert found.status == ("found" if expected else "none")
        assert all(cells_of(one.advanced(generations)) == dict(child) for one in found.patterns)


PARENTS = [
    ("life", 2, (3, 3)),
    ("map", 1, (3, 3)),
    ("generations", 1, (3, 2)),
    ("strobing", 1, (3, 3)),
    ("two colours", 1, (2, 3)),
    ("small torus", 1, (3, 3)),
    ("life+", 1, (2, 2, 2)),
    *slowly(
        ("table", 2, (5, 1)),
        ("mirrors", 1, (3, 3)),
        ("3d", 1, (2, 2, 2)),
        ("hexagonal", 1, (3, 3)),
        ("strobing", 2, (3, 3)),
        ("four colours", 1, (2, 2)),
        ("walls", 2, (3, 3)),
        ("klein bottle", 1, (4, 3)),
    ),
]


@pytest.mark.parametrize(("name", "generations", "size"), PARENTS, ids=str)
def test_every_parent_is_listed_once(name, generations, size):
    check_parents(reference(name), generations, size)


@pytest.mark.slow
def test_an_orphans_surroundings_are_free():
    ref = reference("life")
    expected = {ref.kind([start]) for start in ref.every_pattern(box_of((3, 3))) if (0, 0) in ref.after(start, 1)}
    found = find.parent(pattern_of({(0, 0): 1}), rule=ref.world, orphan=True, all=True)
    assert sorted(ref.kind([cells_of(one)]) for one in found.patterns) == sorted(expected)


def test_z3_agrees_with_brute_force(monkeypatch):
    monkeypatch.setattr("lifeplus.find.solver._USES_Z3", True)
    assert check_cycles(reference("life"), 2, (0, 0), (3, 3)) == 1
    check_parents(reference("life"), 1, (3, 3))
    assert find.parent(lp.parse(GARDEN_OF_EDEN), orphan=True).status == "none"


def test_an_orphan_on_a_board_is_not_passed_off_as_a_garden_of_eden():
    cross = lp.parse("obo$bo$obo!")
    on_torus, on_plane = (find.parent(cross, orphan=True, size=size) for size in ("3x3", None))
    assert (on_torus.status, on_plane.status) == ("none", "found")
    assert on_torus.bounds == on_plane.bounds + "; only on the 3x3 torus"


def test_a_garden_of_eden_is_proved_and_needs_its_whole_frame():
    garden = lp.parse(GARDEN_OF_EDEN)
    assert find.parent(garden, orphan=True).status == "none"
    part = garden.cropped(((0, 0), (9, 8)))
    (grandparent,) = find.parent(part.cropped(((0, 0), (4, 4))), 2, orphan=True).patterns
    (parent,) = find.parent(part, orphan=True).patterns
    for start, generations, frame in (parent, 1, part.frame), (grandparent, 2, ((0, 0), (4, 4))):
        assert pattern_of(Game().after(cells_of(start), generations)).cropped(frame) == part.cropped(frame)


def test_a_soups_child_has_a_parent_and_it_is_always_the_same():
    child = lp.Pattern.random("16x16", seed=1).advanced(1)
    (parent,), (again,) = (find.parent(child, workers=workers).patterns for workers in (1, 2))
    assert Game().after(cells_of(parent), 1) == cells_of(child)
    assert parent == again


def test_ignored_cells_may_end_in_any_state():
    row = pattern_of({(0, 0): 1, (1, 0): 1})
    assert find.parent(row, max_population=3).status == "found"
    corner = pattern_of({(0, 0): 1, (1, 0): 1, (0, 1): 1})
    assert find.parent(corner, max_population=3).status == "none"
    (parent,) = find.parent(corner, max_population=3, ignored=pattern_of({(1, 1): 1})).patterns
    assert Game().after(cells_of(parent), 1) == dict.fromkeys(product((0, 1), repeat=2), 1)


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


def test_a_parent_is_named_if_it_is_known():
    found = find.parent(lp.load("block"), max_population=4, margin=0, all=True)
    assert {one.description for one in found.results} == {
        "block, xs4_33, 4 cells, 1 generation earlier",
        "3 cells, 1 generation earlier",
    }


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
