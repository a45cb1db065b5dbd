"""Reading every generation from a grid of tiles."""

import pytest

import lifeplus as lp
from lifeplus.engines.sparse import stepped
from lifeplus.engines.tiles import single_steps, tile_grid
from lifeplus.position import engine_cells
from lifeplus.storage import algebra

GENERATIONS = 150


@pytest.mark.parametrize(
    ("rule", "start"),
    [
        ("B3/S23", lp.Pattern.random((30, 30), seed=1).shifted(-1000, -77)),
        ("B3/S23", lp.parse("2o$2o!")),
        ("B3/S23", lp.parse("2o!")),
        ("345/2/4", lp.Pattern.random((9, 9), seed=2)),
        ("4555", lp.load("bays-4555-glider")),
    ],
    ids=["soup", "asleep", "extinct", "dying states and a full grid", "3D"],
)
def test_every_generation_is_what_the_sparse_engine_gives(rule, start, monkeypatch):
    monkeypatch.setattr(tile_grid, "_LEAST_TILES", 8)
    start = lp.Universe(start, rule).pattern
    expected = [engine_cells(start)]
    for _ in range(GENERATIONS):
        expected.append(stepped(start.world, expected[-1]) if expected[-1].population else expected[-1])
    counting, listing = (single_steps.SingleSteps(start.rule, expected[0]) for _ in range(2))
    populations = [*counting.populations(7), *counting.populations(GENERATIONS - 7)]
    assert populations == [cells.population for cells in expected[1:]]
    for seen, cells in zip(listing.successors(GENERATIONS), expected[1:], strict=True):
        assert algebra.equal(seen, cells)
