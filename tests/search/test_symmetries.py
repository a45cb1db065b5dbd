"""Catagolue's symmetries, and the cube's."""

from hashlib import sha256
from itertools import permutations, product

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.catalogue.soup_groups import groups
from lifeplus.catalogue.soup_ids import parse_soup_id
from tests.search.test_search import spec

# The digests of what python-lifelib's `hashsoup` gives for k_test0, k_test1 and k_test2.
SQUARE = """
    1x256=2880bb3bad 2x128=acf87b63df 4x64=4ab71536a9 8x32=0d9aa7378f C1=c739949648 C2_4=0c2d6d94a6 C2_2=17675b0ff9
    C2_1=a2e7fef5bf C4_4=c4cb0b4651 C4_1=28529e125d D2_+2=9466be8b23 D2_+1=6fb7415577 D2_x=e6eabbf49c
    D4_+4=83548dd7c1 D4_+2=925b0884ad D4_+1=7c8b2a3f0f D4_x4=97fd0d54db D4_x1=12a98d8eb4 D8_4=d123523569
    D8_1=198fdacd87 D2_+1_gO1s0=ae5be39a1e D2_+1_gO1s1=908046aed6 D2_+1_gO1s2=60435a928c G1=c739949648
    G2_1=a2e7fef5bf G2_2=17675b0ff9 G2_4=0c2d6d94a6 H2_+1=6fb7415577 H2_+2=9466be8b23 H4_+1=7c8b2a3f0f
    H4_+2=925b0884ad H4_+4=83548dd7c1 i8x32=ab13aad639 iC1=6209942c98 iD2_+1=9d3831d313 iiC1=7dbccfda2b
    iiiD8_1=ef77a20126
"""
HEXAGONAL = """
    1x256=2880bb3bad 2x128=acf87b63df 4x64=4ab71536a9 8x32=0d9aa7378f C1=c739949648 C2_4=0c2d6d94a6 C2_1=a2e7fef5bf
    C3_1=2c91010f15 C6=8367a2d653 D2_x=e6eabbf49c D2_xo=d0013886e7 D4_x4=97fd0d54db D4_x1=12a98d8eb4 D6_1=36cc416c1d
    D6_1o=1f54a937c3 D12=9e526df008
"""
KNOWN = [
    (rule, *entry.split("=")) for rule, table in [("Life", SQUARE), ("B2/S34H", HEXAGONAL)] for entry in table.split()
]


def digest(patterns):
    cells = [sorted(map(tuple, pattern.normalized().cells().tolist())) for pattern in patterns]
    return sha256(repr(cells).encode()).hexdigest()[:10]


@pytest.mark.parametrize(("rule", "symmetry", "known"), KNOWN)
def test_soups_are_catagolues_and_their_ids_name_them(rule, symmetry, known):
    made = spec(rule, "k_test", symmetry=symmetry)
    assert made.soup_id(2) == f"soup:k_test:2,symmetry={symmetry}@{made.world}"
    assert parse_soup_id(made.soup_id(2)) == (made, 2)
    assert digest(lp.load(made.soup_id(number)) for number in range(3)) == known


def test_density_and_colours_keep_the_symmetry():
    soups = spec("Life:colours=4", symmetry="C4_1", density=0.2).soups(range(30))
    assert np.array_equal(np.rot90(soups, axes=(1, 2)), soups)
    assert np.unique(soups).tolist() == [0, 1, 2, 3, 4]
    assert (soups > 0).mean() == pytest.approx(0.21, abs=0.02)


def test_on_a_board_a_soup_keeps_its_size():
    assert spec("Life:T64,64", symmetry="D2_+2").size == (16, 32)


CUBE = [np.diag(signs)[list(order)] for order in permutations(range(3)) for signs in product((1, -1), repeat=3)]
SCHOENFLIES = [name for name in groups(3) if name[0].isupper()]
# Of each point group: its order, and how many of its members are turns, and mirrorings in a plane.
POINT_GROUPS = """
    C1=1,1,0 Ci=2,1,0 Cs=2,1,1 C2=2,2,0 C3=3,3,0 C4=4,4,0 S4=4,2,0 C2h=4,2,1 C2v=4,2,2 D2=4,4,0 S6=6,3,0 C3v=6,3,3
    D3=6,6,0 C4h=8,4,1 C4v=8,4,4 D4=8,8,0 D2d=8,4,2 D2h=8,4,3 D3d=12,6,3 T=12,12,0 D4h=16,8,5 Th=24,12,3 Td=24,12,6
    O=24,24,0 Oh=48,24,9
"""


def group_of(soups):
    """The matrices that keep every one of them the same."""

    def image(matrix):
        turned = soups.transpose(0, *1 + abs(matrix).argmax(axis=1))
        return np.flip(turned, tuple(1 + np.flatnonzero(matrix.sum(axis=1) < 0)))

    return [matrix for matrix in CUBE if np.array_equal(image(matrix), soups)]


def up_to_turning(group):
    return min(tuple(sorted((turn @ matrix @ turn.T).tobytes() for matrix in group)) for turn in CUBE)


@pytest.mark.parametrize("side", ["6", "7"])
def test_the_cubes_33_kinds_of_subgroup_are_all_there_under_their_names(side):
    found = {name: group_of(spec("4555", size=side, symmetry=name).soups(range(30))) for name in SCHOENFLIES}
    assert len({up_to_turning(group) for group in found.values()}) == len(found) == 33
    known = dict(entry.split("=") for entry in POINT_GROUPS.split())
    for name, group in found.items():
        turns = sum(np.linalg.det(matrix) > 0 for matrix in group)
        mirrors = sum(np.linalg.det(matrix) < 0 and matrix.trace() == 1 for matrix in group)
        assert f"{len(group)},{turns},{mirrors}" == known[name.partition("_")[0]], name


def test_sides_that_no_move_exchanges_may_differ():
    assert len(group_of(spec("4555", size="4x5x3", symmetry="D2h").soups(range(30)))) == 8
    assert len(group_of(spec("4555", size="5x5x2", symmetry="D2d").soups(range(30)))) == 8


@pytest.mark.parametrize(
    ("world", "size", "names", "known"),
    [
        ("Life", "7", list(groups(2)), "ee383a8e73"),
        ("4555", "6x6x5", list(groups(2)), "7403b4aa60"),
        ("4555", "5", SCHOENFLIES, "40ef367853"),
        ("4555", "7x6x4", ["mixed"], "7490bc8c03"),
        ("Life", "9x8", ["mixed"], "f6d6117f47"),
    ],
)
def test_an_id_gives_the_same_soup_for_ever(world, size, names, known):
    ids = [spec(world, size=size, symmetry=name).soup_id(number) for name in names for number in range(0, 900, 100)]
    assert digest(map(lp.load, ids)) == known


def test_a_mixed_soup_is_that_of_a_group_and_a_smaller_size():
    mixed = spec("4555:colours=2", size="6", symmetry="mixed", density=0.4)
    for name, turn, size in ("C1", 0, "6"), ("C1", 27, "3x4x5"), ("C4v", 6, "4x4x5"), ("C3", 7, "3"), ("Oh", 1, "5"):
        number = 33 * turn + SCHOENFLIES.index(name)
        alone = spec("4555:colours=2", size=size, symmetry=name, density=0.4).pattern(number)
        assert mixed.pattern(number) == alone != alone - alone
    assert np.array_equal(mixed.soups(range(100))[40:], mixed.soups(range(40, 100)))


@pytest.mark.parametrize(
    ("world", "options", "said"),
    [
        ("Life", {"symmetry": "C3_1"}, "C2_4, C4_1"),
        ("B2/S34H", {"symmetry": "C4_1"}, "C3_1, C6"),
        ("4555", {"symmetry": "C2_1"}, "Oh, mixed, not 'C2_1'"),
        ("4555", {"symmetry": "C3", "size": "4x4x5"}, "is a cube, not 4x4x5"),
        ("4555", {"symmetry": "S4", "size": "4x5x5"}, "as wide as it is high"),
        ("Life", {"symmetry": "i" * 40 + "C1"}, "must be one of"),
        ("Life", {"symmetry": "iiiiiiC1"}, "too large"),
        ("Life", {"symmetry": "D8_1", "size": "16"}, "are 31x31, not 16x16"),
        ("Life:T20,20", {"symmetry": "8x32"}, "does not fit"),
    ],
)
def test_mistakes(world, options, said):
    with pytest.raises(lp.LifeError, match=said):
        spec(world, **options)
