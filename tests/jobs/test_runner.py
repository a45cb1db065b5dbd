"""The job runner, with a job that has nothing to do with soups."""

import sqlite3
import threading
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus.cli.following import run_job
from lifeplus.jobs.series import Series, performed_in_order
from lifeplus.jobs.workers import Batch, Threads, perform
from tests.jobs import toy
from tests.jobs.toy import PrimesJob, primes_among

PRIMES_BELOW_10_000 = 1229


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_job_runs_on_workers_and_writes_its_report(monkeypatch):
    both_at_work, seen = threading.Barrier(2, timeout=60), set()

    def task(numbers, cancelled):
        if numbers and numbers.start < 2:  # The first two batches have one number each.
            seen.add(threading.get_ident())
            both_at_work.wait()
        return primes_among(numbers, cancelled)

    monkeypatch.setattr(toy, "primes_among", task)
    primes = PrimesJob(10_000, workers=2, html="a.html").complete()
    assert (len(primes), primes[:4], primes[-1]) == (PRIMES_BELOW_10_000, (2, 3, 5, 7), 9973)
    assert len(seen - {threading.get_ident()}) == 2
    assert "<p>1229 primes &lt; 9974</p>" in Path("a.html").read_text()


def test_a_job_that_is_interrupted_while_storing_resumes_and_repeats_nothing(monkeypatch, capsys, caplog):
    store, asked = PrimesJob._store, []

    def interrupted_store(job, series, found):
        store(job, series, found)
        if series.done > 500:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(PrimesJob, "_store", interrupted_store)
        assert run_job(PrimesJob(10_000, db="a.db"), lambda primes: map(str, primes)) == 130
    with closing(sqlite3.connect("a.db")) as connection:
        (tried,) = connection.execute("SELECT tried FROM head").fetchone()
    assert 0 < tried <= 500
    assert [*map(int, capsys.readouterr().out.split())] == primes_among(range(tried), None)
    assert "The same command resumes the prime search." in caplog.text

    monkeypatch.setattr(toy, "primes_among", lambda numbers, flag: asked.extend(numbers) or primes_among(numbers, flag))
    assert run_job(PrimesJob(10_000, db="a.db", workers=3), lambda primes: [str(len(primes))]) == 0
    assert (capsys.readouterr().out, sorted(asked)) == (f"{PRIMES_BELOW_10_000}\n", [*range(tried, 10_000)])
    assert f"Resuming after {tried} number" in caplog.text


def test_a_time_limit_cancels_the_batches_and_drops_their_findings(monkeypatch, capsys, caplog):
    def task(numbers, cancelled):
        while numbers.start and not cancelled[0]:
            time.sleep(0.001)
        return [4] if numbers.start else []

    monkeypatch.setattr(toy, "primes_among", task)
    assert PrimesJob(100, seconds=0.02).complete() == ()
    assert run_job(PrimesJob(100, seconds=0.02), lambda primes: map(str, primes)) == 0
    assert (capsys.readouterr().out, "The time is up." in caplog.text) == ("", True)


def test_two_jobs_cannot_store_the_same_items():
    with closing(PrimesJob(100, db="a.db")) as slower:
        steps = slower.work()
        assert [step.done for step in islice(steps, 2)] == [0, 1]
        assert len(PrimesJob(100, db="a.db").complete()) == 25
        with pytest.raises(lp.LifeError, match="another search is adding"):
            next(steps)
        assert len(slower.results()) == 25


def test_another_jobs_file_is_refused_and_left_as_it_is():
    PrimesJob(10, label="other", db="label.db").complete()
    with closing(sqlite3.connect("foreign.db")) as connection:
        connection.executescript("PRAGMA user_version = 1; CREATE TABLE head (label, tried)")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for name, said in ("label.db", "another search"), ("foreign.db", "not a lifeplus prime search"):
        with pytest.raises(lp.LifeError, match=said):
            PrimesJob(20, db=name)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_each_series_comes_back_in_order_and_goes_on_when_its_goal_is_raised():
    all_series = [
        Series(lambda numbers, _: [*numbers], done, 40, name) for name, done in zip("abc", (0, 40, 7), strict=True)
    ]
    found = {"a": [], "b": [], "c": []}
    with closing(Threads(3)) as workers:
        for series, _, numbers in performed_in_order(all_series, workers):
            found[series.subject] += numbers
            if (series.subject, series.done) == ("a", 40):
                series.goal = 90
    assert found == {"a": [*range(90)], "b": [], "c": [*range(7, 40)]}


def test_a_worker_of_another_release_refuses():
    with pytest.raises(lp.LifeError, match=r"needs 0\.0"):
        perform(Batch(primes_among, range(1), "0.0"))
