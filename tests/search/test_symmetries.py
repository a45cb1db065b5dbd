"""Catagolue's symmetries."""

from hashlib import sha256

import numpy as np
import pytest

import lifeplus as lp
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


@pytest.mark.parametrize(
    ("world", "options", "said"),
    [
        ("Life", {"symmetry": "C3_1"}, "C2_4, C4_1"),
        ("B2/S34H", {"symmetry": "C4_1"}, "C3_1, C6"),
        ("4555", {"symmetry": "C1"}, "all, not 'C1'"),
        ("Life", {"symmetry": "i" * 40 + "C1"}, "must be one of"),
        ("Life", {"symmetry": "iiiiiiC1"}, "too large"),
        ("Life", {"symmetry": "D8_1", "size": "16"}, "are 31x31, not 16x16"),
        ("Life:T20,20", {"symmetry": "8x32"}, "does not fit"),
    ],
)
def test_mistakes(world, options, said):
    with pytest.raises(lp.LifeError, match=said):
        spec(world, **options)
