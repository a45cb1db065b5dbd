import json
import os
import signal
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import lifeplus as lp
from bench.labs import Lab
from lifeplus.base.budget import counting
from lifeplus.cli import invoke

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# The command speaks the locale's language, and this variable overrides the others.
os.environ["LANGUAGE"] = "en"
# A shell starts background jobs with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes the tests that share the lab, and one those that wait for the search to compile."""
    for item in items:
        if "lab" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("lab"))
        elif item.path.parent.name == "search" or "search" in item.name or item.path.stem == "test_portability":
            item.add_marker(pytest.mark.xdist_group("search"))


@pytest.fixture(autouse=True)
def _default_memory_limit():
    yield
    lp.set_memory_limit(None)


@pytest.fixture
def counted_time():
    """`auto` then chooses as it would on an idle desktop, however busy this machine is."""
    with counting():
        yield


@pytest.fixture(scope="session")
def lab():
    with Lab() as running:
        yield running


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder. With `terminal`, its output counts as a plain terminal."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, terminal=False):
        with monkeypatch.context() as patch:
            if terminal:
                patch.setattr(sys.stdout, "isatty", lambda: True)
                patch.setenv("TERM", "dumb")
            status = invoke([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        lines = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else []
        return SimpleNamespace(status=status, out=out, err=err, lines=lines, json=lines[-1] if lines else None)

    return run
