import sys

import pytest
from programs import program

import lifeplus as lp
from gpu.emulator import Emulator
from lifeplus.engines.cuda.card import card


@pytest.fixture(autouse=True)
def _forgotten_card():
    card.cache_clear()
    yield
    card.cache_clear()


@pytest.fixture
def emulator(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("the emulator needs Linux")
    program("g++")
    monkeypatch.setitem(sys.modules, "cupy", cupy := Emulator())
    return cupy


@pytest.fixture(params=["emulated", "real"])
def gpu(request):
    """Runs a test on the emulator, and on a card if there is one."""
    if request.param == "emulated":
        request.getfixturevalue("emulator")
    try:
        card()
    except lp.LifeError:
        pytest.skip("there is no CuPy or no card")
