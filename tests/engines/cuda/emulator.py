"""A stand-in for CuPy, which compiles the kernels for this processor. It says nothing of their speed."""

import ctypes
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np

LIMITS = {"MultiProcessorCount": 2, "MaxThreadsPerMultiProcessor": 2048, "MaxRegistersPerMultiprocessor": 65536}


class OutOfMemoryError(MemoryError):
    pass


class Array:
    def __init__(self, values):
        self.values = values

    def __getitem__(self, part):
        return Array(self.values[part])

    def set(self, values):
        assert (values.dtype, values.shape) == (self.values.dtype, self.values.shape)
        self.values[:] = values

    def get(self):
        Emulator.fetched_bytes += self.values.nbytes
        return self.values.copy()


class Function:
    num_regs = 170

    def __init__(self, library, name):
        self.library, self.kernel = library, getattr(library, name)

    def __call__(self, grid, block, arguments):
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

    fetched_bytes = 0

    def __init__(self):
        self.free_bytes = 1 << 30
        device = SimpleNamespace(attributes=LIMITS, mem_info=(1 << 29, 1 << 30), synchronize=lambda: None)
        self.cuda = SimpleNamespace(Device=lambda: device, memory=SimpleNamespace(OutOfMemoryError=OutOfMemoryError))

    def zeros(self, count, kind):
        if count * np.dtype(kind).itemsize > self.free_bytes:
            raise OutOfMemoryError
        return Array(np.zeros(count, kind))

    @staticmethod
    def RawModule(code, options):  # noqa: N802
        return SimpleNamespace(get_function=lambda name: Function(compiled(code), name))
