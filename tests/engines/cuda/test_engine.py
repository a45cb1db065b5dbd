"""The cuda engine equals the oracle, and its cells answer as those on the host do."""

import pickle
import signal
import sys
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.base.box import Box
from lifeplus.engines.cuda import cells as device_cells
from lifeplus.engines.cuda.cells import DeviceCells, device_copy
from lifeplus.engines.cuda.device import DeviceKernel
from lifeplus.storage import BitPlanes, algebra, density
from tests.engines.cuda.emulator import Emulator
from tests.engines.test_families import DEFINITIONS, soup
from tests.support import family_oracle
from tests.support.games import GLIDER, cells_of, pattern_of, random_cells, random_game, universe_of
from tests.support.oracle import Game

EDGES = ["wrap", "absorb", "reflect"]
FAMILIES = {
    "2D": {},
    "2D in colour": {"colours": [2, 4]},
    "3D": {"dimensions": 3},
    "3D in colour": {"dimensions": 3, "colours": [2]},
    "dying states": {"states": [3, 5]},
}


def check(random, game, steps):
    cells = random_cells(random, game)
    universe = universe_of(game, cells, engine="cuda")
    for generations in steps:
        universe.step(generations)
        cells = game.after(cells, generations)
        assert cells_of(universe.pattern) == cells, game
        assert universe.population == len(cells)


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules(gpu, family, edge):
    random = Random(family + edge)
    while None in (game := random_game(random, edges=[edge], **FAMILIES[family])).size:
        pass
    check(random, game, (1, 2) if len(game.size) == 3 else (1, 9))


@pytest.mark.parametrize("edge", EDGES)
def test_odd_sizes(gpu, edge):
    random = Random(edge)
    for width in (*[1] * (edge != "reflect"), 2, 3, 31, 32, 33, 64, 65, 130):
        size = width, random.choice([2, 3, 5, 9])
        check(random, Game(frozenset({2, 3}), frozenset({2, 3}), size, edge), (1, 13))


@pytest.mark.parametrize("edge", ["wrap", "absorb"])
@pytest.mark.parametrize("rule", ["B2o3m/S2-o34pH", "WireWorld", "W110"])
def test_other_families_equal_their_definitions(gpu, rule, edge):
    size = 67, 9
    cells = soup(Random(rule), 3 if rule == "WireWorld" else 1, *size)
    universe = lp.Universe(pattern_of(cells), rule, size, edge, engine="cuda")
    universe.step(11)
    for _ in range(11):
        cells = family_oracle.stepped(cells, DEFINITIONS[rule], 1, size, edge == "wrap")
    assert cells_of(universe.pattern) == cells


@pytest.mark.parametrize(("rule", "birth", "survival"), [("B013/S2H", "013", "2"), ("B024/S16H", "024", "16")])
def test_birth_on_0_equals_its_definition(gpu, rule, birth, survival):
    size, definition = (67, 9), family_oracle.hexagonal(set(birth), set(survival))
    cells = soup(Random(rule), 1, *size)
    universe = lp.Universe(pattern_of(cells), rule, size, engine="cuda")
    universe.step(11)
    for generation in range(11):
        cells = family_oracle.stepped(cells, family_oracle.against_background(definition, generation), 1, size, True)
    assert cells_of(universe.pattern) == cells


def test_ctrl_c_between_launches_leaves_a_whole_generation(gpu, monkeypatch):
    cuda, dense = (
        lp.Universe(lp.Pattern.random((70, 9), seed=1), size=(70, 9), engine=engine) for engine in ("cuda", "dense")
    )
    launch = DeviceKernel.launch

    def interrupted_launch(*arguments):
        launch(*arguments)
        signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as interrupting:
        interrupting.setattr(DeviceKernel, "launch", interrupted_launch)
        with pytest.raises(KeyboardInterrupt):
            cuda.step(29)
    assert 0 < cuda.generation < 29
    dense.step(cuda.generation)
    assert cuda.pattern == dense.pattern


@pytest.mark.parametrize(
    ("world", "colours"),
    [
        ("B3/S23:T4100,70", 1),  # a row takes more than one warp
        ("B3/S23:T97,1500", 1),  # a band is longer than the least
        ("B3/S23:P300,301", 2),
        ("B3/S2-i34q:T70,33", 1),
        ("B2/S34H:P70,33", 1),
        ("B013/S2:T70,33", 1),
        ("B013/S2:P70,33", 1),
        ("4555:T130,20,21", 1),
        ("D3:B1/S-:R40,7,6", 2),
    ],
)
def test_soups_equal_the_dense_engine(gpu, world, colours, monkeypatch):
    monkeypatch.setattr(device_cells, "_SLAB_CELLS", 20_000)
    size = lp.Universe(lp.parse("o!"), world).space.sizes
    start = lp.Pattern.random(size, 0.2, seed=1, colours=colours)
    cuda, dense = (lp.Universe(start, world, colours=colours, engine=engine) for engine in ("cuda", "dense"))
    for universe in cuda, dense:
        universe.step(3 if len(size) == 3 else 13)
    assert cuda.population == dense.population > 0
    assert np.array_equal(cuda.pattern.to_array(), dense.pattern.to_array())


def on_device(cells, box, planes):
    return DeviceCells(device_copy(cells, box, planes), box, planes, None)


@pytest.mark.parametrize("size", [(200, 150), (70, 9, 11)])
def test_cells_on_the_device_answer_as_on_the_host(gpu, size):
    board = Box.centred(size).shifted([1000, -7, 3][: len(size)])
    host = lp.Pattern.random([side - 4 for side in size], 0.3, seed=2, colours=4).storage
    host = host.shifted([at - was + 3 for at, was in zip(board.min, host.bounds.min, strict=True)])
    there = on_device(host, board, 3)
    assert (there.population, there.bounds) == (host.population, host.bounds)
    assert (there.state_counts(), there.fingerprint()) == (host.state_counts(), host.fingerprint())
    for box in board.grown(70), board.grown(-3), board.shifted([-37] + [2] * (len(size) - 1)):
        assert np.array_equal(BitPlanes.window(there, box).to_array(), BitPlanes.window(host, box).to_array())
    for level, state in (1, None), (3, 2), (5, 4), (7, None), (9, 1), (200, None):
        if len(size) == 2:
            grid = density.grid_over(host.bounds.grown(-20), level)
            assert np.array_equal(there.block_counts(grid, level, state), host.block_counts(grid, level, state))
        elif level < 9:
            assert np.array_equal(there.top_states(board.grown(3), level), host.top_states(board.grown(3), level))
    assert algebra.equal(there, there.detached())
    assert not algebra.equal(there, on_device(host.shifted([-1] * len(size)), board, 3))
    assert "on_host" not in vars(there)
    assert algebra.equal(pickle.loads(pickle.dumps(there)), host)
    assert on_device(lp.parse("b!").storage, Box.centred((9, 9)), 1).bounds is None


def test_an_ending_is_found_with_the_cells_on_the_device(emulator):
    universe = lp.Universe(lp.parse("3o$bo!"), size=(2000, 20), engine="cuda")
    before = Emulator.fetched_bytes
    outcome = universe.run()
    assert (outcome.kind, outcome.since, outcome.period) == ("periodic", 9, 2)
    assert Emulator.fetched_bytes - before < 2000 * 20 / 8


def test_ghosts_stay_behind_when_the_edge_changes(gpu):
    torus = lp.Universe(lp.Pattern.random((40, 9), seed=1), "B23/S23", (40, 9), engine="cuda")
    torus.step(14)
    cuda, dense = (lp.Universe(torus.pattern, edge="absorb", engine=engine) for engine in ("cuda", "dense"))
    cuda.step(7)
    dense.step(7)
    assert cuda.pattern == dense.pattern


def test_a_pattern_goes_to_the_host_when_the_device_is_full(emulator, monkeypatch):
    monkeypatch.setattr(device_cells, "_SLAB_CELLS", 1000)
    universe = lp.Universe(lp.parse(GLIDER), size=(64, 64), engine="cuda")
    start = universe.pattern
    emulator.free_bytes = 500
    universe.step(4)
    assert universe.pattern == start.shifted(1, 1)
    assert not isinstance(universe.pattern.storage, DeviceCells)


def test_a_board_larger_than_the_device_is_refused(gpu):
    with pytest.raises(lp.MemoryLimitError, match=r"on the device, which has .* free; choose a smaller size"):
        lp.Universe(lp.parse(GLIDER), size=(4_000_000, 4_000_000), engine="cuda")


def test_too_little_memory_is_named(emulator, command):
    run = command("run", "glider", "--size", "1000000x1000000", "--engine", "cuda")
    assert run.status == 2
    assert "needs 232.8 GB on the device, which has 512 MB of 1 GB free" in run.err
    emulator.free_bytes = 1000
    with pytest.raises(lp.MemoryLimitError, match="choose a smaller size"):
        lp.Universe(lp.parse(GLIDER), size=(1000, 1000), engine="cuda")


def no_driver():
    raise RuntimeError("cudaErrorInsufficientDriver: CUDA driver version is insufficient")


@pytest.mark.parametrize(
    ("cupy", "advice"),
    [
        (None, "needs CuPy, which is not installed; run pip install '.[gpu]'"),
        (
            SimpleNamespace(__spec__=Emulator.__spec__, cuda=SimpleNamespace(Device=no_driver)),
            "finds no NVIDIA GPU (cudaErrorInsufficientDriver",
        ),
    ],
)
def test_what_is_missing_is_named_and_auto_carries_on(cupy, advice, command, monkeypatch, counted_time):
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    arguments = "run", "soup", "--size", "2048x2048", "-g", 100, "--json"
    refused = command(*arguments, "--engine", "cuda")
    assert refused.status == 2
    assert advice in refused.err
    assert command(*arguments).json["engine"] == "dense"


@pytest.mark.parametrize(("world", "reason"), [("Life:T0,9", "a size along every axis"), ("Life:K9*,9", "Klein")])
def test_other_worlds_are_refused(world, reason):
    with pytest.raises(lp.LifeError, match=reason):
        lp.Universe(lp.parse(GLIDER), world, engine="cuda")
