"""What the lab is shown of large patterns, and what it keeps of the past."""

from collections import Counter

import numpy as np
import pytest
from games import cells_of, points_of

import lifeplus as lp
from lifeplus.render import views
from lifeplus.storage import CellList, TileSet, density
from lifeplus.workbench import Scene, chapter, history


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5, 6, 7, 9, 70])
@pytest.mark.parametrize("state", [None, 2])
def test_every_storage_counts_blocks_alike(level, state):
    soup = lp.Pattern.random((300, 170), 0.3, seed=level, colours=2).shifted(-131, -77)
    grid = density.grid_over(soup.bounds, level)
    grid = grid._replace(min=(min(grid.min[0] + 1, grid.max[0]), grid.min[1]))
    counts = Counter((x >> level, y >> level) for (x, y), own in cells_of(soup).items() if state in (None, own))
    expected = [
        [counts[x, y] for x in range(grid.min[0], grid.max[0] + 1)] for y in range(grid.min[1], grid.max[1] + 1)
    ]
    off_grid = TileSet.of(soup.storage.shifted((-3, -5)), 2).shifted((3, 5))
    for storage in soup.storage, CellList(*soup.storage.listed()), TileSet.of(soup.storage, 2), off_grid:
        assert storage.block_counts(grid, level, state).tolist() == expected


def test_a_lone_cell_shows_beside_a_crowd_in_its_own_colour():
    pattern = lp.Pattern.random((1024, 1024), 1, 0) | lp.Pattern.from_cells([(3000, 0)], 2)
    shades = views.shades(pattern, density.grid_over(pattern.bounds, 10), 10)
    assert np.divmod(shades, views.SHADES)[0].tolist() == [[0, 0, 1]]
    assert shades[0, 0] == views.SHADES - 1 > shades[0, 2] % views.SHADES > shades[0, 1] == 0


@pytest.mark.parametrize("listed", [False, True])
def test_a_large_volume_is_reduced_to_blocks(listed):
    soup = lp.Pattern.random((70, 21, 9), 0.02, seed=1)
    pattern = lp.Pattern.from_cells(soup.cells()) if listed else soup
    reduced = lp.Pattern(views.cubes(pattern, soup.frame, 2))
    assert points_of(reduced) == {(x >> 2, y >> 2, z >> 2) for x, y, z in points_of(soup)}


def test_history_and_checkpoints_keep_within_their_caps(monkeypatch):
    monkeypatch.setattr(history, "HISTORY_BYTES", 100_000)
    monkeypatch.setattr(chapter, "CHECKPOINT_BYTES", 100_000)
    universe = lp.Universe(lp.Pattern.random((256, 256), seed=1), size="256x256", engine="dense")
    steps, seen = history.History(), chapter.Chapter(universe.pattern)
    for _ in range(100):
        universe.step()
        steps.add(Scene.of(universe.pattern))
        seen.keep(universe.pattern)
    kept = [pattern.generation for pattern in seen.history(100)]
    assert (len(steps.past), len(kept)) == (100_000 // 8192, 1 + 100_000 // 8192)
    assert (steps.past[-1].now.generation, kept[0], kept[-2:]) == (100, 0, [99, 100])
