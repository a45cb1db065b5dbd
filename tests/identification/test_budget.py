"""Identifying counts work, so its answer is the same however fast the machine is."""

import os
import random
import subprocess
import sys
from functools import partial
from itertools import count

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.base import budget, clock, work
from lifeplus.base.budget import Limits
from lifeplus.engines import ENGINES, Cuda, Workload, jit
from lifeplus.engines.bytes.engine import Bytes
from lifeplus.engines.driver import Driver, Snapshot, work_to_read
from lifeplus.engines.hashlife.engine import HashLife
from lifeplus.engines.tiles.engine import Tiles
from lifeplus.identification import classes
from lifeplus.search.growing_soups import growing_census
from tests.identification.reports import report_on

WORK_OF_A_PUFFER = """
import lifeplus as lp
from lifeplus.base import budget
budgets = []
budget.Budget = lambda limits, made=budget.Budget: budgets.append(made(limits)) or budgets[-1]
for _ in range(2):
    print(lp.identify(lp.load("blinker-puffer")).kind, budgets[-1].now())
"""


@pytest.fixture
def wall(monkeypatch):
    """The wall's clock, under the test's control."""
    seconds = [0.0]
    for module in budget, clock:
        monkeypatch.setattr(module, "perf_counter", lambda: seconds[0])
    return seconds


def test_the_work_is_the_same_in_a_new_process_and_in_one_that_has_done_it_before():
    first, second = subprocess.check_output([sys.executable, "-c", WORK_OF_A_PUFFER], text=True).splitlines()
    assert (first.split()[0], first) == ("puffer", second)


@pytest.mark.parametrize("name", ["blinker-puffer", "b-heptomino", "gosper-glider-gun"])
def test_the_default_never_asks_how_long_it_took(name, monkeypatch):
    usual, hours = report_on(name), count(step=3600)
    for module in budget, clock:
        monkeypatch.setattr(module, "perf_counter", lambda: next(hours))
    assert lp.identify(lp.load(name)) == usual
    assert lp.identify(lp.load(name), seconds=60).outcome.reason == "seconds"


def test_a_census_that_no_compiled_code_plays_never_asks_the_time(monkeypatch):
    """Only the size of its batches goes by real time, and the job runner reads that for itself."""
    monkeypatch.setattr(clock, "perf_counter", lambda: pytest.fail("the time was read"))
    assert sum(lp.census(rule="B3/S23:K24*,24", seed="a", soups=3, workers=1).endings.values()) == 3


def retune(monkeypatch, seed):
    """Change every constant of the forecasts, by a factor from a thirtieth to thirty."""
    draw = random.Random(seed)
    prices = work.EnginePrices(*(price * 30 ** draw.uniform(-1, 1) for price in work.ENGINES))
    monkeypatch.setattr("lifeplus.engines.engine.SECONDS", prices)
    monkeypatch.setattr("lifeplus.engines.dense.engine._SECONDS_TO_LOAD_LLVM", draw.uniform(0, 5))
    monkeypatch.setattr(jit, "seconds_to_load", partial(float, draw.uniform(0, 5)))


@pytest.mark.parametrize("engine", [one for one in ENGINES.values() if one is not Cuda])
def test_tuning_changes_a_forecast_in_real_time_only(engine, monkeypatch):
    start = lp.Universe(lp.load("acorn")).pattern
    workload = Workload(start.world, start.storage)
    before = engine.forecast(workload)
    with budget.counting():
        counted = engine.forecast(workload)
    retune(monkeypatch, 1)
    assert all(new != old for new, old in zip(engine.forecast(workload), before, strict=True) if old)
    with budget.counting():
        assert engine.forecast(workload) == counted


@pytest.mark.parametrize(
    "job",
    [
        lambda: lp.identify(lp.load("blinker-puffer")),
        lambda: lp.identify(lp.load("bays-4555-glider"), size="40x40x40"),
        lambda: classes.classified(lp.Universe(lp.load("lidka")).pattern, Limits(work=0.2)),
        lambda: classes.classified(lp.Universe(lp.load("langtons-ant")).pattern, Limits(work=0.1)),
        lambda: growing_census(lp.Universe(lp.load("gosper-glider-gun")).pattern, np.zeros(1, np.uint8)),
    ],
    ids=["puffer", "3D torus", "gives up", "decision tree", "census"],
)
def test_tuning_the_engines_changes_neither_an_answer_nor_its_work(job, monkeypatch):
    budgets = []
    monkeypatch.setattr(budget, "Budget", lambda limits, new=budget.Budget: budgets.append(new(limits)) or budgets[-1])
    expected = job(), budgets[-1].now()
    for seed in 1, 2:
        retune(monkeypatch, seed)
        assert (job(), budgets[-1].now()) == expected


def test_compiling_is_charged_neither_as_time_nor_as_work(wall):
    with clock.using(limited := budget.Budget(Limits(work=1, seconds=4))):
        with clock.compiling():
            wall[0] += 30
            clock.spend(30)
        clock.spend(0.5)
        assert limited.now() == 0.5
        wall[0] += 4
        with pytest.raises(budget.OverBudgetError, match="seconds"):
            clock.check()


@pytest.mark.slow
def test_numba_compiles_only_where_it_is_not_charged(tmp_path):
    script = """
import lifeplus as lp
from lifeplus.base import clock
from lifeplus.engines.jit import code_cache
from lifeplus.base.budget import Budget, Limits
clocks = set()
code_cache._say_once_that_code_is_compiled = lambda: clocks.add(type(clock.current()).__name__)
with clock.using(Budget(Limits())):
    for engine in "tiles", "hashlife":
        universe = lp.Universe(lp.load("acorn"), engine=engine)
        universe.step(3001)
        universe.population
print(*clocks)
"""
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=cold, text=True).split() == ["Clock"]


def test_seconds_hold_while_a_long_apgcode_is_worked_out(wall, monkeypatch):
    """The pattern is known to repeat by then, with a period of 62."""

    def slowly(*arguments, watch=classes.periodic_object):
        found = watch(*arguments)
        wall[0] += 3
        return found

    monkeypatch.setattr(classes, "periodic_object", slowly)
    monkeypatch.setattr(classes, "objects_in", lambda whole: [whole])
    assert lp.identify(lp.parse("20o$20o!"), "B36/S125", seconds=4).kind == "oscillator"
    assert lp.identify(lp.parse("20o$20o!"), "B36/S125", seconds=2).outcome.reason == "seconds"


def test_a_proved_ending_is_kept_when_the_budget_ends_in_the_census(monkeypatch):
    monkeypatch.setattr(classes, "_objects", lambda *_: clock.spend(1000))
    report = lp.identify(lp.parse("3o$bo!"))
    assert (report.kind, report.proved, report.lifespan, report.objects) == ("transient", True, 9, None)


def test_the_work_is_the_same_on_any_number_of_cores(monkeypatch):
    def work_on(cores):
        monkeypatch.setattr("lifeplus.engines.jit.threads.available_threads", lambda: cores)
        with clock.using(counting := budget.Budget(Limits())):
            lp.Universe(lp.Pattern.random((1800, 1800), seed=1)).step(300)
        return counting.now()

    assert work_on(1) == work_on(8)


@pytest.mark.parametrize(
    ("engine", "name", "times"), [(Bytes, "langtons-ant", 5), (HashLife, "acorn", 5), (Tiles, "acorn", 1)]
)
def test_making_a_view_counts_as_work_beyond_reading_it(engine, name, times):
    part = lp.load(name)
    start = lp.Universe(part | part.shifted(2000, 2000)).pattern
    driver = Driver(start.world, Snapshot.of(start), 1, engine)
    driver.step_to(1)
    with budget.counting() as counting:
        cells = driver.now().cells
    assert counting.now() > times * work_to_read(cells)
