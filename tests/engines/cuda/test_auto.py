"""When `auto` uses a GPU, and what it does when that is missing, full or broken."""

import math
import sys
from types import SimpleNamespace

import pytest

import lifeplus as lp
from lifeplus.base import clock
from lifeplus.base.budget import Budget, Limits
from lifeplus.engines.auto.driver import AutoDriver
from lifeplus.engines.cuda import DeviceError, engine
from lifeplus.engines.cuda.device import device, is_open
from lifeplus.engines.driver import Snapshot

SIZE = 300, 70
SOUP = lp.Pattern.random(SIZE, seed=1)


class CountedWithThreads(Budget):
    most_threads = 2


@pytest.fixture(autouse=True)
def _allowed_with_counted_time_and_threads(monkeypatch):
    monkeypatch.setenv("LIFEPLUS_GPU", "1")
    with clock.using(CountedWithThreads(Limits(math.inf))):
        yield


@pytest.fixture
def free_gpu(monkeypatch):
    """A GPU that is forecast to cost almost nothing is chosen even for a board that the emulator can step."""
    for name in "TO_OPEN", "TO_COMPILE", "PER_LOAD", "PER_CALL", "PER_LAUNCH":
        monkeypatch.setattr(engine, f"_SECONDS_{name}", 0)


def played(generations, rule="Life", **options):
    universe = lp.Universe(SOUP, rule, SIZE, **{"threads": 2} | options)
    universe.step(generations)
    return universe


def expected(generations, rule="Life"):
    return played(generations, rule, engine="dense").pattern


@pytest.mark.parametrize(("side", "wanted", "is_used"), [(64, 10**6, False), (2048, 1000, False), (2048, 10**6, True)])
def test_the_gpu_is_opened_only_for_a_long_job_on_a_large_board(gpu, side, wanted, is_used):
    device.cache_clear()
    start = lp.Universe(lp.Pattern.random((side, side), seed=1), size=(side, side)).pattern
    driver = AutoDriver(start.world, Snapshot.of(start), threads=2)
    driver.expected = wanted
    driver.advance(1)
    assert (driver.engine_name == "cuda", is_open()) == (is_used, is_used)


def test_auto_gives_the_right_cells_on_the_gpu(gpu, free_gpu):
    universe = played(50)
    assert (universe.engine, universe.pattern) == ("cuda", expected(50))


def test_work_on_one_thread_and_identifying_stay_on_the_processor(emulator, free_gpu):
    played(50, threads=1)
    with clock.using(clock.Clock()):
        lp.identify(lp.Universe(lp.Pattern.random((64, 64), seed=1), size=(64, 64)).pattern)
    assert not is_open()


def test_a_full_gpu_leaves_auto_on_the_processor(emulator, free_gpu, caplog):
    emulator.free_bytes = 1000
    universe = played(50)
    assert is_open()
    assert (universe.pattern, caplog.text) == (expected(50), "")
    assert universe.engine != "cuda"


@pytest.mark.parametrize("rule", ["Life", "B013/S2", "345/2/4"])
def test_nothing_is_lost_when_the_gpu_fails(emulator, free_gpu, rule, caplog):
    universe = played(21, rule)
    earlier = universe.pattern
    universe.step(10)
    assert universe.engine == "cuda"
    emulator.has_failed = True
    universe.step(10)
    assert universe.engine != "cuda"
    assert (universe.pattern, earlier) == (expected(41, rule), expected(21, rule))
    assert "the processor is stepping 31 generations again" in caplog.text


def test_a_named_engine_reports_the_failure_and_keeps_its_cells(emulator, monkeypatch, caplog):
    universe = played(12, engine="cuda")
    with monkeypatch.context() as fetching:
        fetching.setattr(engine, "_LEAST_SECONDS_PER_FETCH", 0)
        fetching.setattr(engine, "_STEPPING_PER_FETCH", 0)
        universe.step(6)
    copy = universe.copy()
    copy.step(2)
    emulator.has_failed = True
    with pytest.raises(DeviceError, match=r"the GPU failed \(cudaErrorLaunchFailure"):
        copy.step(5)
    assert (copy.generation, copy.population, copy.pattern) == (20, expected(20).population, expected(20))
    assert "the processor is stepping 2 generations again" in caplog.text


def no_driver(name):
    raise OSError(name)


@pytest.mark.parametrize(
    ("library", "cause"),
    [(no_driver, "driver is not installed"), (lambda _: SimpleNamespace(cuInit=lambda _: 100), "CUDA error 100")],
)
def test_cupy_is_not_imported_where_there_is_no_gpu(library, cause, free_gpu, tmp_path, monkeypatch, caplog):
    wanted = expected(50)
    (tmp_path / "cupy.py").write_text("raise AssertionError('CuPy was imported')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "cupy", raising=False)
    monkeypatch.setattr("lifeplus.engines.cuda.device.ctypes", SimpleNamespace(CDLL=library))
    assert (played(50).pattern, caplog.text) == (wanted, "")
    with pytest.raises(DeviceError, match=cause):
        played(50, engine="cuda")


def test_auto_leaves_the_gpu_alone_unless_the_user_allows_it(gpu, free_gpu, monkeypatch):
    assert played(2000).engine == "cuda"
    monkeypatch.delenv("LIFEPLUS_GPU")
    assert played(2000).engine != "cuda"
