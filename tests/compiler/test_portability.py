"""Processors and systems other than this one."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import pytest
from llvmlite import binding

import lifeplus as lp
from lifeplus.base import memory
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.compiler import circuit_for
from lifeplus.compiler.llvm import blocks, leaves, machine, rows, runs, sums, tiles
from lifeplus.engines.dense import board
from lifeplus.engines.engine import circuit_of
from lifeplus.jobs.workers import Batch, perform
from lifeplus.search.playing import play_soups
from lifeplus.world import parse_world
from tests.support.games import check_against_oracle, universe_of
from tests.support.oracle import Game

PRINTERS = blocks.block_kernel, leaves.square_kernel, leaves.cube_kernel, tiles.tile_kernel
SOUPS = Batch(partial(play_soups, SoupSpec.of(parse_world("B3/S23"), "portable"), 0), range(50))
AARCH64_IN_ELF = 183


@pytest.fixture
def pretend(monkeypatch):
    """Print and compile kernels as if the host were another processor."""
    real = machine.host
    real()

    def forget_kernels():
        for cache in *PRINTERS, rows.row_kernel, sums.sums_kernel, board.board_for:
            cache.cache_clear()

    def pretend(name, features):
        for module in [module for label, module in sys.modules.items() if label.startswith("lifeplus.")]:
            if vars(module).get("host") is real:
                monkeypatch.setattr(module, "host", lambda: machine.Processor(name, features))
        forget_kernels()

    yield pretend
    forget_kernels()


def census():
    """On a new thread, since each keeps its kernels."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(perform, SOUPS).result().found


@pytest.mark.parametrize("features", ["+sse2", "+avx2"])
def test_older_x86_processors(pretend, features):
    if features not in machine.host().features.split(","):
        pytest.skip(f"this processor lacks {features}")
    expected = census()
    pretend("x86-64", features)
    assert census() == expected
    for game in Game(), Game(size=(None,) * 3), Game(size=(577, 7), edge="reflect", colours=2):
        check_against_oracle(Random(1), game, 9)
    soup = lp.Pattern.random((100, 20), 0.4, seed=1)
    for rule in "R5,C0,M1,S34..58,B34..45,NM", "R9,C3,M1,S40..110,B40..80,NM":
        universes = [lp.Universe(soup, rule, engine=engine) for engine in ("bytes", "sparse")]
        for universe in universes:
            universe.step(2)
        assert universes[0].pattern == universes[1].pattern


def test_every_kernel_compiles_for_arm(pretend, monkeypatch):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    arm = binding.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine("generic", "+neon")

    def assemble(kernel, function):
        module = binding.parse_assembly(str(function.module))
        module.verify()
        kernel.object = arm.emit_object(module)
        kernel.intrinsics = [other.name for other in module.functions if "x86" in other.name]

    pretend("generic", "+neon")
    monkeypatch.setattr(machine.NativeKernel, "__init__", assemble)
    flat, solid = (
        (circuit_for(rule), runs.axes_for(rule)) for rule in (parse_world(name).rule for name in ("Life", "4555"))
    )
    kernels = [blocks.block_kernel(flat[0]), leaves.square_kernel(flat[0]), leaves.cube_kernel(*solid)]
    kernels += [tiles.tile_kernel(*flat), tiles.tile_kernel(*solid)]
    walled = universe_of(Game(size=(9, 9, 9), edge="reflect"), {(0, 0, 0): 1}).world
    kernels.append(rows.row_kernel(circuit_for(walled.rule), circuit_of(walled), lanes=2, slices=2))
    for kernel in kernels:
        assert (int.from_bytes(kernel.object[18:20], "little"), kernel.intrinsics) == (AARCH64_IN_ELF, [])


def test_a_spawned_process_plays_a_batch():
    expected = census()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        assert worker.submit(perform, SOUPS).result().found == expected


def test_a_sandbox_may_forbid_reading_the_containers_limit(monkeypatch):
    def forbidden(*_, **__):
        raise PermissionError

    with monkeypatch.context() as sandbox:
        sandbox.setattr(Path, "stat", forbidden)
        sandbox.setattr(Path, "open", forbidden)
        assert memory._free_at_start.__wrapped__() > 0
