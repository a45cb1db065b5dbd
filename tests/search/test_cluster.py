"""Searches on a real Dask cluster: a scheduler and workers, each a process, on loopback only."""

import gc
import json
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from lifeplus.jobs.cluster import Cluster
from tests.search.test_command import SEARCH, soups_in, under_way, until
from tests.search.test_survey import SMALL

pytestmark = pytest.mark.slow
SOUPS = 6000
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(*arguments):
            line = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", "scheduler.json"]
            process = stack.enter_context(subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".") for _ in range(2)]
        address_file = folder / "scheduler.json"
        until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        yield SimpleNamespace(
            address=json.loads(address_file.read_text())["address"], scheduler=scheduler, workers=workers
        )


@pytest.fixture
def undisturbed(command, cache={}):  # noqa: B006
    if not cache:
        cache.update(command(*SEARCH, SOUPS).json)
    return cache


def test_directed_searches_find_the_same_on_a_cluster(command, cluster):
    for search in (
        ("parent", "glider", "--all", "--margin", 0),
        ("ship", "--period", 4, "--shift", "0,1", "--width", 13, "--symmetry", "mirror"),
        ("synthesis", "tub"),
        ("catalyst", "b2o$2o$bo!", "-g", 12),
    ):
        there = command("find", *search, "--json", "--scheduler", cluster.address).json
        here = command("find", *search, "--json").json
        assert there["results"] == here["results"] != []


def test_rules_are_the_same_on_a_cluster(command, cluster):
    search = "find", "rule", "obo!", "--kind", "oscillator", "--max-period", 100, "--size", "5x5", "--all", "--json"
    there = command(*search, "--scheduler", cluster.address).json
    assert (there, len(there["results"])) == (command(*search).json, 527)


@pytest.mark.parametrize("patterns", [("glider", "glider"), ("lwss", "blinker"), ("glider", "block", "-r", "B38/S23")])
def test_collisions_are_the_same_on_a_cluster(command, cluster, patterns):
    there = command("collide", *patterns, "--json", "--scheduler", cluster.address, "--db", "a.db")
    assert (there.status, there.json) == (0, command("collide", *patterns, "--json").json)
    assert there.json["results"]


def test_a_killed_coordinator_resumes(command, cluster, undisturbed):
    with under_way(SOUPS, "--scheduler", cluster.address):
        pass
    assert 0 < soups_in("census.db") < SOUPS
    with under_way(SOUPS, "--scheduler", cluster.address) as process:
        assert json.loads(process.communicate(timeout=100)[0]) == undisturbed


def test_a_survey_is_the_same_as_on_threads(command, cluster):
    assert command(*SMALL, 300, "--scheduler", cluster.address).lines == command(*SMALL, 300).lines != []


def test_a_frozen_workers_soups_go_to_another(command, cluster, undisturbed):
    with under_way(SOUPS, "--scheduler", cluster.address) as process:
        cluster.workers[0].send_signal(signal.SIGSTOP)
        try:
            assert 0 < soups_in("census.db") < SOUPS
            out, errors = process.communicate(timeout=200)  # the scheduler itself would wait for 300 seconds
        finally:
            cluster.workers[0].send_signal(signal.SIGCONT)
    assert (json.loads(out), "does not answer" in errors) == (undisturbed, True)


@pytest.mark.parametrize("error", [ImportError("No module named 'numba'"), AttributeError("a stale package")])
def test_a_worker_with_a_broken_install_is_named_as_that(command, cluster, error, monkeypatch):
    def play(_):
        raise error

    monkeypatch.setattr("lifeplus.jobs.cluster.perform", play)
    result = command(*SEARCH, 5, "--scheduler", cluster.address)
    assert (result.status, str(error) in result.err, ".[cluster]" in result.err, result.out) == (2, True, True, "")


def test_a_wait_that_timed_out_leaves_no_traceback(cluster, caplog):
    """That happens when a worker is lost while its result is being fetched."""
    with closing(Cluster(cluster.address)) as workers:
        client = workers._client
        never = client.submit(abs, 1, workers=["nobody"])
        with pytest.raises(TimeoutError):
            client.sync(client._gather, [never], callback_timeout=0.1)
    del client, never, workers
    gc.collect()
    assert "AllExit" not in caplog.text


@pytest.mark.parametrize("count", [3, 199, 1500, 10_000])
def test_only_a_worker_that_misses_heartbeats_is_passed_over(cluster, monkeypatch, count):
    from distributed.scheduler import heartbeat_interval

    ages = [1.5 * heartbeat_interval(count) * number / count for number in range(count - 1)]
    ages.append(6 + 3 * heartbeat_interval(count))
    reported = {str(number): {"last_seen": -age, "nthreads": 1} for number, age in enumerate(ages)}
    with closing(Cluster(cluster.address)) as workers:
        monkeypatch.setattr(workers._client, "scheduler_info", lambda **_: {"workers": reported})
        assert workers.size() == count - 1


def test_a_killed_worker_loses_nothing(command, cluster, undisturbed):
    with under_way(SOUPS, "--scheduler", cluster.address) as process:
        cluster.workers[0].kill()
        cluster.workers[0].wait()
        assert 0 < soups_in("census.db") < SOUPS
        assert json.loads(process.communicate(timeout=100)[0]) == undisturbed


def test_a_lost_scheduler_ends_in_one_line_and_the_census_so_far(command, cluster):
    with under_way("10^9", "--scheduler", cluster.address) as process:
        cluster.scheduler.kill()
        out, errors = process.communicate(timeout=100)
    assert json.loads(out)["soups"] == soups_in("census.db") > 0
    assert (process.returncode, errors.count("\n"), "was lost" in errors) == (2, 1, True), errors


def test_without_dask_it_says_what_to_install(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = command(*SEARCH, 1, "--scheduler", "tcp://127.0.0.1:1")
    assert (result.status, ".[cluster]" in result.err) == (2, True)


def test_with_a_broken_dask_too(command, monkeypatch, tmp_path):
    (tmp_path / "distributed.py").write_text("raise AttributeError('half installed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "distributed", raising=False)
    result = command(*SEARCH, 1, "--scheduler", "tcp://127.0.0.1:1")
    assert (result.status, "half installed" in result.err, ".[cluster]" in result.err) == (2, True, True)
