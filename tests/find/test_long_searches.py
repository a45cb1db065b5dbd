"""A search by constraints is split, stopped and resumed."""

import os
import pickle
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress

import psutil
import pytest

import lifeplus as lp
from lifeplus import find
from lifeplus.find import constraints
from lifeplus.find.periodic import OscillatorJob
from lifeplus.jobs.job import OutOfTimeError
from tests.search.test_command import until

ENDLESS = 19, "12x12"


@pytest.fixture
def _short_parts(monkeypatch):
    """Even a small search is then split into many cases, over several stages."""
    monkeypatch.setattr(constraints, "_CONFLICTS_BEFORE_ANY_SPLIT", 100)
    monkeypatch.setattr(constraints, "_CONFLICTS_IN_A_CASE", 100)


@pytest.fixture(params=["the installed solver", "Z3"])
def _each_solver(request, monkeypatch):
    if request.param == "Z3":
        monkeypatch.setattr("lifeplus.find.solver._USES_Z3", True)


def codes(found):
    return [result.details["apgcode"] for result in found.results]


def solvers(process=None):
    found = []
    for child in (process or psutil.Process()).children():
        with suppress(psutil.Error):
            found += [child] * any("solver_process" in word for word in child.cmdline())
    return found


@pytest.mark.usefixtures("_each_solver")
def test_split_and_resumed_searches_find_what_a_whole_one_does(request, tmp_path):
    whole = find.oscillator(2, "5x4", all=True)
    request.getfixturevalue("_short_parts")
    split = find.oscillator(2, "5x4", all=True, workers=1)
    assert (whole.tried, sorted(codes(whole))) == (1, sorted(codes(split)))
    assert split.tried > 5
    with closing(OscillatorJob(2, "5x4", all=True, db=tmp_path / "a.db")) as job:
        next(progress for progress in job.work() if progress.done > 2)
        assert job.results().status == "unfinished"
    resumed = find.oscillator(2, "5x4", all=True, db=tmp_path / "a.db", workers=2)
    assert (resumed.status, resumed.patterns, resumed.tried) == ("found", split.patterns, split.tried)
    with pytest.raises(lp.LifeError, match="another search"):
        find.oscillator(2, "5x4", all=True, known="o", db=tmp_path / "a.db")


def test_a_hard_search_tries_symmetric_results_first(monkeypatch):
    monkeypatch.setattr(constraints, "_CONFLICTS_BEFORE_ANY_SPLIT", 100)
    found = find.ship(4, "1,1,0", "4x4x4", rule="4555", workers=1)
    assert (codes(found), found.tried) == (["3xq4_66-996"], 2)


@pytest.mark.usefixtures("_short_parts", "_each_solver")
def test_a_split_search_proves_none():
    found = find.oscillator(3, "4x4")
    assert (found.status, found.tried > 1) == ("none", True)


def test_a_database_of_version_1_is_upgraded(tmp_path):
    before = find.synthesis(lp.load("pond"), 2, db=tmp_path / "a.db")
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection:
        connection.executescript("DROP TABLE leftovers; PRAGMA user_version = 1")
    assert find.synthesis(lp.load("pond"), 2, db=tmp_path / "a.db").patterns == before.patterns != []
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection:
        assert connection.execute("SELECT count(*) FROM leftovers").fetchall() == [(0,)]


def test_another_thread_cancels_a_search_and_the_results_of_its_part_are_kept():
    job = OscillatorJob(1, "12x12", all=True)
    canceller = threading.Thread(target=lambda: (until(lambda: len(job._asked.unstored) >= 3), job.cancel()))
    canceller.start()
    found = job.complete()
    canceller.join()
    assert (found.status, found.tried, len(found.results) >= 3, solvers()) == ("unfinished", 0, True, [])


def test_a_cancelled_search_is_never_none():
    with closing(OscillatorJob(3, "3x3")) as job:
        job.cancel()
        with pytest.raises(OutOfTimeError):
            list(job.work())
        assert job.results().status == "unfinished"


def test_the_memory_limit_refuses_a_formula_and_stops_a_solver(caplog):
    lp.set_memory_limit("12MB")
    with pytest.raises(lp.MemoryLimitError, match="formula"):
        find.oscillator(8, "30x30")
    found = find.oscillator(8, "8x8")
    assert (found.status, solvers()) == ("unfinished", [])
    assert "the solver needs more than 12 MB" in caplog.text


def test_a_solver_that_dies_is_an_error():
    threading.Thread(target=lambda: (until(solvers), solvers()[0].kill())).start()
    with pytest.raises(lp.LifeError, match="solver stopped: its exit status"):
        find.oscillator(*ENDLESS)


def test_a_task_is_sent_without_its_formula():
    with closing(OscillatorJob(*ENDLESS)) as job:
        assert len(pickle.dumps(next(job._stages()).task)) < 5000


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_solver_outlives_the_command(stop):
    line = [sys.executable, "-m", "lifeplus", "find", "oscillator", "--period", "19", "--size", "12x12"]
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as command:
        until(lambda: any(one.cpu_times().user > 0.3 for one in solvers(psutil.Process(command.pid))))
        (solver,) = solvers(psutil.Process(command.pid))
        os.killpg(command.pid, stop)
        out, _ = command.communicate(timeout=10)
    assert ("unfinished" in out, command.returncode) == ((True, 130) if stop == signal.SIGINT else (False, -stop))
    with suppress(psutil.NoSuchProcess):
        until(lambda: solver.status() == psutil.STATUS_ZOMBIE)


def test_the_commands(command, tmp_path):
    (tmp_path / "known.txt").write_text("! the corner of an eater\noo??\no.o?\n????\n????\n")
    found = command("find", "oscillator", "--period", 1, "--known", "known.txt", "--max-population", 5, "-o", "a.rle")
    assert "boat, xs5_253, 5 cells\n" in found.out
    assert "● · ●" in found.out
    assert found.out.endswith("rule = B3/S23\n2o$obo$bo!\n")
    assert lp.load(tmp_path / "a.rle").apgcode() == "xs5_253"
    none = command("find", "ship", "--period", 2, "--shift", "-1,0", "--size", "4x4", "--json")
    assert (none.status, none.json["status"], none.json["results"]) == (0, "none", [])
    (result,) = command("find", "parent", "glider", "-g", 2, "--size", "8x8", "--json").json["results"]
    assert lp.parse(result["rle"]).advanced(2) == lp.load("glider").advanced(0, size="8x8")
