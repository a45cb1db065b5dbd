"""The disk cache of compiled code, on a package so small that it compiles in a moment."""

import importlib
import os
import sys
import time
from pathlib import Path

import numba
import platformdirs
import pytest

from lifeplus.base.errors import notes_collected
from lifeplus.engines.jit import code_cache

pytestmark = pytest.mark.slow  # every test starts with a cold cache

TOY = {
    "__init__": "",
    "sizes": "SIDE = 10",
    "helpers": """
from lifeplus.engines.jit.compiling import inlined
from toy.sizes import SIDE

@inlined
def scaled(x):
    return x * SIDE
""",
    "records": """
from typing import NamedTuple

class Pair(NamedTuple):
    first: int
    second: int
""",
    "engine": """
from lifeplus.engines.jit.compiling import compiled
from toy.helpers import scaled
from toy.records import Pair

@compiled
def work(x):
    return scaled(x) + Pair(1, 2).first
""",
}


class Toy:
    def __init__(self, folder):
        self.sources, self.cache = folder / "toy", folder / "cache" / "lifeplus"
        self.sources.mkdir()
        for name, text in TOY.items():
            (self.sources / f"{name}.py").write_text(text)

    def edit(self, name, old, new):
        (self.sources / f"{name}.py").write_text(TOY[name].replace(old, new))

    def run(self, argument=4):
        """The result, as in a new process, and where its code came from."""
        try:
            work = importlib.import_module("toy.engine").work
            return work(argument), "loaded" if work.stats.cache_hits else "compiled"
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
                del sys.modules[name]


@pytest.fixture
def toy(tmp_path, monkeypatch):
    toy = Toy(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    code_cache._say_once_that_code_is_compiled.cache_clear()
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(toy.cache.parent))
    return toy


@pytest.mark.parametrize(
    "damaged",
    [lambda _: b"", lambda whole: whole[:-100], lambda whole: whole[:1000] + bytes(500) + whole[1500:]],
    ids=["empty", "truncated", "zeros in the machine code"],
)
def test_a_damaged_entry_heals(toy, damaged):
    toy.run()
    (entry,) = toy.cache.iterdir()
    entry.write_bytes(damaged(entry.read_bytes()))
    assert [toy.run(), toy.run()] == [(41, "compiled"), (41, "loaded")]


def test_an_entry_is_never_taken_for_another(toy):
    toy.run(4)
    (for_integers,) = toy.cache.iterdir()
    assert toy.run(0.25) == (3.5, "compiled")
    (for_floats,) = set(toy.cache.iterdir()) - {for_integers}
    for_integers.replace(for_floats)
    assert toy.run(0.25) == (3.5, "compiled")


@pytest.mark.parametrize(
    ("name", "old", "new", "result"),
    [
        ("engine", "+", "-", 39),
        ("helpers", "*", "+", 15),
        ("sizes", "10", "20", 81),
        ("records", "first: int\n    second", "second: int\n    first", 42),
    ],
    ids=["the function", "a helper", "a helper's constant", "a record"],
)
def test_an_edit_is_noticed(toy, name, old, new, result):
    toy.run()
    toy.edit(name, old, new)
    assert toy.run() == (result, "compiled")


def test_an_upgrade_of_numba_is_noticed(toy, monkeypatch):
    toy.run()
    monkeypatch.setattr(numba, "__version__", "99.0")
    assert toy.run() == (41, "compiled")


def test_a_full_disk_costs_one_note_and_leaves_nothing(toy):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with notes_collected() as notes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
        try:
            results = [toy.run(), toy.run()]
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert results == [(41, "compiled")] * 2
    assert [str(toy.cache) in note for note in notes] == [False, True]  # the first note announces the compiling
    assert not list(toy.cache.iterdir())


def test_compiling_can_be_refused_and_is_otherwise_announced_once(toy):
    with notes_collected() as notes:
        with code_cache.compiling_refused(), pytest.raises(code_cache.NotCompiledError):
            toy.run()
        assert notes == []
        assert [toy.run(), toy.run(0.25)] == [(41, "compiled"), (3.5, "compiled")]
        with code_cache.compiling_refused():
            assert toy.run() == (41, "loaded")
    assert notes == ["Compiling an engine for this machine. This happens only once."]


@pytest.mark.parametrize("home", ["unwritable", "unknown"])
def test_without_a_home_entries_go_beside_the_package(toy, home, tmp_path, monkeypatch):
    own = toy.sources / "engine.py" / "lifeplus" if home == "unwritable" else Path("~/.cache/lifeplus")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: own)
    monkeypatch.setattr(code_cache, "__file__", str(toy.sources / "code_cache.py"))
    assert [toy.run(), toy.run()] == [(41, "compiled"), (41, "loaded")]
    assert list(toy.sources.glob("__pycache__/*.code"))


def test_only_entries_long_unused_are_dropped(toy):
    toy.run()
    (used,) = toy.cache.iterdir()
    others = [toy.cache / name for name in ("old.code", "killed.part", "notes.txt")]
    for path in used, *others:
        path.touch()
        os.utime(path, (time.time() - 40 * 24 * 3600,) * 2)
    toy.run()
    toy.run(0.25)
    assert [path.exists() for path in (used, *others)] == [True, False, False, True]
