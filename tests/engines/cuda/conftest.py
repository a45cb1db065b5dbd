import sys
from contextlib import nullcontext

import pytest

import lifeplus as lp
from lifeplus.engines.cuda.device import Device, device, has_cupy
from tests.engines.cuda.emulator import Emulator
from tests.support.programs import program


@pytest.fixture(autouse=True)
def _forgotten_device():
    device.cache_clear()
    has_cupy.cache_clear()
    yield
    device.cache_clear()
    has_cupy.cache_clear()


@pytest.fixture
def emulator(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("the emulator needs Linux")
    program("g++")
    monkeypatch.setitem(sys.modules, "cupy", cupy := Emulator())
    return cupy


@pytest.fixture(params=[pytest.param("emulated", marks=pytest.mark.slow), "real"])
def gpu(request, monkeypatch):
    """Runs a test on the emulator, and on a device if there is one. The host does not cover for a device's errors."""
    monkeypatch.setattr(Device, "working", nullcontext)
    if request.param == "emulated":
        request.getfixturevalue("emulator")
    try:
        device()
    except lp.LifeError:
        pytest.skip("there is no CuPy or no GPU")
