"""Pattern as a value."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifeplus as lp
from lifeplus.storage import BitPlanes, CellList, TileSet
from tests.support.games import GLIDER, cells_of, pattern_of, points_of

near, far = st.integers(-70, 70), st.sampled_from([-(10**15), 0, 1, 10**15])
positions = st.one_of(
    st.dictionaries(st.tuples(axis, other), st.integers(1, 4), max_size=40)
    for axis, other in [(near, st.integers(-3, 3)), (near, near), (far, far)]
)


@given(positions, positions)
def test_set_operators(a, b):
    left, right = pattern_of(a), pattern_of(b)
    assert cells_of(left | right) == b | a
    assert cells_of(left & right) == {cell: a[cell] for cell in a.keys() & b.keys()}
    assert cells_of(left - right) == {cell: a[cell] for cell in a.keys() - b.keys()}
    assert cells_of(left ^ right) == {cell: (a | b)[cell] for cell in a.keys() ^ b.keys()}
    assert (left == right) == (a == b)


@given(st.dictionaries(st.tuples(near, near), st.integers(1, 4), min_size=1, max_size=200))
def test_every_storage_tells_the_same(cells):
    listed = pattern_of(cells)
    for storage in BitPlanes.window(listed.storage, listed.bounds), TileSet.of(listed.storage, 3):
        held = lp.Pattern(storage)
        assert (held, hash(held), held.bounds, held.populations) == (
            listed,
            hash(listed),
            listed.bounds,
            listed.populations,
        )
        assert list(cells_of(held)) == sorted(cells, key=lambda cell: cell[::-1])
        assert held.shifted(5, -7).cropped([(0, -20), (66, 9)]) == listed.shifted(5, -7).cropped([(0, -20), (66, 9)])
    assert isinstance(listed.storage, CellList)


@pytest.mark.parametrize("shape", [(1, 1), (5, 7), (64, 64), (3, 130), (3, 7, 5)])
def test_an_array_fills_a_board_of_its_shape_and_comes_back(shape):
    array = np.random.default_rng(1).integers(0, 3, shape)
    pattern = lp.Pattern.from_array(array)
    rule = "Life" if len(shape) == 2 else "4555"
    assert np.array_equal(pattern.to_array(), array)
    assert np.array_equal(lp.Universe(pattern, rule, shape[::-1], colours=2).pattern.to_array(), array)


def test_turning_and_flipping_match_numpy():
    array = np.random.default_rng(1).integers(0, 3, (4, 7))
    pattern = lp.Pattern.from_array(array)
    for turns in range(-1, 5):
        assert np.array_equal(pattern.rotated(turns).to_array(), np.rot90(array, -turns))
    assert np.array_equal(pattern.flipped("x").to_array(), array[:, ::-1])
    assert np.array_equal(pattern.flipped("y").to_array(), array[::-1])
    solid = np.random.default_rng(1).integers(0, 2, (2, 3, 4))
    assert np.array_equal(lp.Pattern.from_array(solid).rotated(axis="x").to_array(), np.rot90(solid, -1, (0, 1)))


def test_placing():
    glider = lp.parse(GLIDER)
    assert lp.Universe(glider).bounds == ((0, 0), (2, 2))
    assert lp.Universe(glider, size="8x8").bounds == ((-1, -1), (1, 1))
    assert lp.Universe(lp.Pattern.from_array([[1]], origin=(3, -4)), size="8x8").bounds == ((3, -4), (3, -4))
    assert glider.shifted(9, -9).normalized() == glider != glider.shifted(9, -9)
    with pytest.raises(lp.LifeError, match="does not fit the 8x8 board"):
        lp.Universe(glider.shifted(2, 2), size="8x8")
    assert points_of(lp.Universe(glider.shifted(2, 2), size="8x8", clip=True).pattern) == {(3, 2)}


def test_a_pattern_cannot_be_changed_through_its_arrays():
    array = np.ones((2, 2), np.uint8)
    pattern = lp.Pattern.from_array(array)
    array[:] = pattern.to_array()[:] = pattern.cells()[:] = 0
    assert pattern == lp.parse("2o$2o!")


@pytest.mark.parametrize("density", [0, 0.03, 0.5, 0.9, 1])
def test_soups(density):
    soup = lp.Pattern.random((1000, 300), density, seed=1)
    assert soup.population / 300_000 == pytest.approx(density, abs=0.004)
    assert soup == lp.Pattern.random((1000, 300), density, seed=1)
    coloured = lp.Pattern.random((1000, 300), density, seed=1, colours=4)
    assert np.array_equal(coloured.cells(), soup.cells())
    assert all(count == pytest.approx(soup.population / 4, rel=0.06) for count in coloured.populations.values())


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: lp.Pattern.from_array([1, 0]),
        lambda: lp.Pattern.from_array([[1], [0, 1]]),
        lambda: lp.Pattern.from_array([[-1]]),
        lambda: lp.Pattern.from_array([[0.5]]),
        lambda: lp.Pattern.from_array([["o"]]),
        lambda: lp.Pattern.from_cells([(10**19, 0)]),
        lambda: lp.Pattern.random((4, 4), density=2),
        lambda: lp.Pattern.random((10**6, 10**7)),
        lambda: lp.parse(GLIDER).shifted(1),
        lambda: lp.load("single").shifted(10**19, 0, 0).cells(),
        lambda: lp.parse(GLIDER) | lp.load("single"),
        lambda: (lp.parse(GLIDER) | lp.parse(GLIDER).shifted(10**15, 0)).to_array(),
        lambda: lp.parse(GLIDER).save(None),
        lambda: lp.Universe(GLIDER),
        lambda: lp.Universe(lp.parse(GLIDER), edge="wrap"),
        lambda: lp.Universe(lp.parse(GLIDER)).step(-1),
        lambda: lp.Universe(lp.parse(GLIDER)).step(2.5),
    ],
)
def test_mistakes_raise_life_errors(mistake):
    with pytest.raises(lp.LifeError):
        mistake()
