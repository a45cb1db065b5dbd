"""`auto` plays a small pattern on a huge board in a smaller world, and the cells are the same."""

import pytest

import lifeplus as lp
from tests.support.games import cells_of

pytestmark = pytest.mark.usefixtures("counted_time")

GROWING = "R2,C0,S4-11,B3-6,NM"
TRIANGLES = "R1,C0,S2-5,B2,NL"
STROBING = "R2,C0,S3-9,B0-1,5-7,NM"
RANGE_200 = "R200,C0,S2000-30000,B2000-2400,NM"


def soup_at(size, corner, side=12):
    """`corner` has -1, 0 or 1 for each axis: near its start, in the middle, or near its end."""
    soup = lp.Pattern.random((side, side), seed=3)
    centre = (sign * (length // 2 - side) for sign, length in zip(corner, size, strict=True))
    return soup.shifted(*(at - side // 2 - was for at, was in zip(centre, soup.bounds.min, strict=True)))


@pytest.mark.parametrize("edge", ["wrap", "absorb"])
@pytest.mark.parametrize("rule", [GROWING, TRIANGLES, STROBING])
@pytest.mark.parametrize(
    ("size", "corner"),
    [
        ((10**6 + 2, 10**6), (0, 0)),
        ((10**6 + 2, 10**6), (1, -1)),
        ((10**6, 10**6 + 2), (-1, 0)),
        ((10**6 + 3, 30), (0, 1)),
        ((10**18, 10**18), (1, 1)),
    ],
)
def test_a_long_range_on_a_huge_board_equals_a_list_of_cells(size, corner, rule, edge):
    auto, listed = (lp.Universe(soup_at(size, corner), rule, size, edge, engine=name) for name in ("auto", "sparse"))
    auto._driver.expected = 10**6  # so that loading an engine pays
    for generations in 1, 12:
        auto.step(generations)
        listed.step(generations)
        assert cells_of(auto.pattern) == cells_of(listed.pattern) != {}
    assert auto.engine == "bytes"


@pytest.mark.parametrize("edge", ["wrap", "absorb"])
@pytest.mark.parametrize(("rule", "width"), [(GROWING, 3000), (TRIANGLES, 3002), (TRIANGLES, 3001)])
def test_a_pattern_grows_from_the_open_across_an_edge(rule, width, edge):
    size = width, 9000
    soup = soup_at(size, (1, 0)).shifted(-80, 0)
    auto, whole = (lp.Universe(soup, rule, size, edge, engine=name) for name in ("auto", "bytes"))
    auto.step(350)
    whole.step(350)
    assert auto.pattern == whole.pattern
    assert auto.bounds.max[0] == auto.space.board.max[0]


@pytest.mark.parametrize(("corner", "edge"), [((0, 0), "wrap"), ((1, 1), "wrap"), ((-1, -1), "absorb")])
def test_range_200_needs_little_memory_anywhere_on_a_huge_board(corner, edge):
    lp.set_memory_limit("1GB")
    huge, small = (
        lp.Universe(soup_at(size, corner, 100), RANGE_200, size, edge, engine=name)
        for size, name in (((10**6, 10**6), "auto"), ((2000, 2000), "bytes"))
    )
    huge.step(3)
    small.step(3)
    assert huge.population == small.population > 5000
