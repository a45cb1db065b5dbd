"""A stand-in for CuPy, which compiles the kernels for this processor. It says nothing of their speed."""

import ctypes
import os
import subprocess
import sys
import tempfile
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import SimpleNamespace

import numpy as np

LIMITS = {
    "MultiProcessorCount": 2,
    "MaxThreadsPerMultiProcessor": 2048,
    "MaxRegistersPerMultiprocessor": 65536,
    "ClockRate": 100_000_000,  # so that its forecasts are those of a real card
    "MemoryClockRate": 2_000_000,
    "GlobalMemoryBusWidth": 4096,
}


class OutOfMemoryError(MemoryError):
    pass


class CompileError(Exception):
    pass


def check_device():
    """After a fault in a kernel, every later call to CUDA fails."""
    if sys.modules["cupy"].has_failed:
        raise RuntimeError("cudaErrorLaunchFailure: unspecified launch failure")


class Array:
    def __init__(self, values):
        self.values = values

    def __getitem__(self, part):
        return Array(self.values[part])

    def set(self, values):
        check_device()
        assert (values.dtype, values.shape) == (self.values.dtype, self.values.shape)
        self.values[:] = values

    def get(self, out=None):
        check_device()
        Emulator.fetched_bytes += self.values.nbytes
        out = np.empty_like(self.values) if out is None else out
        assert (out.dtype, out.shape) == (self.values.dtype, self.values.shape)
        out[:] = self.values
        return out


class Function:
    num_regs = 170

    def __init__(self, library, name):
        self.library, self.kernel = library, getattr(library, name)

    def __call__(self, grid, block, arguments):
        check_device()
        assert all(isinstance(value, Array | np.int64) for value in arguments)
        words = [value.values.ctypes.data if isinstance(value, Array) else int(value) for value in arguments]
        assert self.library.launch(self.kernel, *grid, *block, (ctypes.c_int64 * 6)(*words))


@cache
def compiled(code):
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-std=c++17", "-shared", "-fPIC", "-fno-strict-aliasing", *os.environ.get("CXXFLAGS", "").split()]
        header, output = Path(__file__).with_suffix(".h"), Path(folder, f"{hash(code)}.so")
        subprocess.run(["g++", *flags, "-include", header, "-o", output, "-xc++", "-"], input=code.encode(), check=True)
        library = ctypes.CDLL(str(output))
    library.launch.restype = ctypes.c_bool
    return library


class Emulator:
    """Takes the place of the `cupy` module."""

    __spec__ = ModuleSpec("cupy", None)
    fetched_bytes = 0

    def __init__(self):
        self.free_bytes, self.has_failed = 1 << 30, False
        device = SimpleNamespace(attributes=LIMITS, mem_info=(1 << 29, 1 << 30), synchronize=check_device)
        self.cuda = SimpleNamespace(
            Device=lambda: device,
            memory=SimpleNamespace(OutOfMemoryError=OutOfMemoryError),
            compiler=SimpleNamespace(CompileException=CompileError),
        )

    def zeros(self, count, kind):
        check_device()
        if count * np.dtype(kind).itemsize > self.free_bytes:
            raise OutOfMemoryError
        return Array(np.zeros(count, kind))

    @staticmethod
    def RawModule(code, options):  # noqa: N802
        return SimpleNamespace(get_function=lambda name: Function(compiled(code), name))
