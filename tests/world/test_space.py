"""Where a cell past the edge goes. The engines' tests hold the first ring of such cells to Golly."""

from itertools import product

import numpy as np
import pytest

from lifeplus.engines.halo import ghosts_of
from lifeplus.world import parse_world

WRAPPING = ["T5,4", "T1,2", "T5+2,4", "T5,4-1", "K5*,4", "K4*+1,3", "K4,6*+1", "C4,5", "C2,1", "S4", "S1"]


def space_of(suffix):
    return parse_world(f"Life:{suffix}").space


def cells_in(box):
    return np.array([*product(*(range(low, high + 1) for low, high in zip(*box, strict=True)))])


@pytest.mark.parametrize(
    ("suffix", "point", "cell"),
    [
        ("T10,10", (5, -6), (-5, 4)),
        ("T0,10", (1005, 1005), (1005, -5)),
        ("T10+3,10", (0, 25), (-1, -5)),
        ("K10*,10", (2, 5), (-3, -5)),
        ("K10*,10", (2, 15), (2, -5)),
        ("S10", (-6, 2), (2, -5)),
        ("P10,10", (5, 0), (5, 0)),
    ],
)
def test_known_cells(suffix, point, cell):
    assert tuple(space_of(suffix).wrapped(np.array(point))) == cell


@pytest.mark.parametrize("suffix", WRAPPING)
def test_a_step_far_past_the_edge_is_the_turned_step_on_the_board(suffix):
    space, far = space_of(suffix), np.random.default_rng(1).integers(-30, 30, (300, 2))
    assert space.holds(space.wrapped(far)).all()
    for step in np.array([(1, 0), (0, 1), (-1, 1)]):
        assert (space.wrapped(far + step) == space.wrapped(space.wrapped(far) + step @ space.orientations(far))).all()


@pytest.mark.parametrize("suffix", WRAPPING)
def test_the_ghosts_of_a_full_board_are_the_ring_round_it(suffix):
    space = space_of(suffix)
    cells, larger = cells_in(space.board), cells_in(space.board.grown(1))
    ghosts, rows = ghosts_of(space, cells)
    assert sorted(ghosts.tolist()) == larger[~space.holds(larger)].tolist()
    assert (space.wrapped(ghosts) == cells[rows]).all()
