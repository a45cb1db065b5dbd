"""What the lab is shown of large patterns, and what it keeps of the past."""

import time
from collections import Counter

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.lab.workbench import Scene, Workbench, editing, history, runner, segment
from lifeplus.render import views
from lifeplus.storage import CellList, TileSet, density
from tests.support.games import cells_of, points_of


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
    monkeypatch.setattr(segment, "CHECKPOINT_BYTES", 100_000)
    universe = lp.Universe(lp.Pattern.random((256, 256), seed=1), size="256x256", engine="dense")
    steps, seen = history.History(), segment.Segment(universe.pattern)
    for _ in range(100):
        universe.step()
        steps.add(Scene.of(universe.pattern))
        seen.keep(universe.pattern)
    kept = [pattern.generation for pattern in seen.checkpoints_up_to(100)]
    assert (len(steps.past), len(kept)) == (100_000 // 8192, 1 + 100_000 // 8192)
    assert (steps.past[-1].now.generation, kept[0], kept[-2:]) == (100, 0, [99, 100])


def test_a_paste_goes_where_it_is_aimed_unless_it_would_land_on_cells():
    block = lp.parse("2o$2o!")
    assert editing.pasted(Scene.of(block), block, (3, 1)).now == block | block.shifted(2, 0)
    assert editing.pasted(Scene.of(block), block, (1, 1)).now == block | block.shifted(-6, 0)


def test_progress_is_known_between_the_frames_of_a_jump():
    soup = lp.Universe(lp.Pattern.random((300, 300), seed=1), "B2/S", "300x300").pattern
    bench = Workbench(Scene.of(soup), lambda: None, pytest.fail)
    bench.set_speed("doubling")
    bench.play()
    deadline = time.monotonic() + 60
    try:
        while not ((progress := bench.progress) and bench.scene.now.generation < progress[0] < progress[1]):
            assert time.monotonic() < deadline
            time.sleep(0.001)
    finally:
        bench.close()
    assert bench.progress is None


def test_a_leap_that_turns_out_slow_hands_over_pictures_on_the_way(monkeypatch):
    monkeypatch.setattr(runner, "_SECONDS_BETWEEN_PREVIEWS", 0)
    soup = lp.Universe(lp.Pattern.random((300, 300), seed=1), "B2/S", "300x300")
    leaping = runner.Runner(Scene.of(soup.pattern).segment, 0, lambda: True)
    leaping._jump = 10**5
    frame = leaping.sought(10**5, replaying=False)
    assert 0 < frame.pattern.generation < 10**5
    soup.step(frame.pattern.generation)
    assert frame.pattern == soup.pattern


def test_a_dropped_runner_hands_nothing_over():
    with pytest.raises(runner.UnwantedError):
        runner.Runner(Scene.of(lp.load("glider")).segment, 0, lambda: False).played("doubling")
