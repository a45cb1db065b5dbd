"""The search for a parent, against brute force and known values."""

from itertools import product

import pytest

import lifeplus as lp
from lifeplus import find
from tests.find.brute_force import box_of
from tests.find.references import reference, slowly
from tests.support.games import cells_of, pattern_of
from tests.support.oracle import Game

GARDEN_OF_EDEN = "bob3obo$2bobobo2bo$ob3o2b2o$bob5obo$o2bo2b4o$4o2bo2bo$ob5obo$b2o2b3obo$o2bobobo$2bob3obo!"
"""By Hartman, Heule, Kwekkeboom and Noels."""

pytestmark = pytest.mark.usefixtures("relay_rule")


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
        ("life+ in colours", 1, (2, 2, 2)),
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


def test_a_parent_is_named_if_it_is_known():
    found = find.parent(lp.load("block"), max_population=4, margin=0, all=True)
    assert {one.description for one in found.results} == {
        "block, xs4_33, 4 cells, 1 generation earlier",
        "3 cells, 1 generation earlier",
    }
