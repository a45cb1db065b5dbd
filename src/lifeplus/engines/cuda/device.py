"""The GPU. This is all that the project asks of CuPy."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lifeplus.base.errors import LifeError, MemoryLimitError
from lifeplus.base.quantities import format_bytes

DeviceArray = Any
"""A CuPy array of one dimension. Only its copies to and from the host are used, since those need no compiling."""

LANES = 32
COMPILER_OPTIONS = ("--std=c++17",)
_BLOCK_THREADS = 128
_REGISTER_UNIT = 8  # a thread is given its registers so many at a time


class Kernel:
    def __init__(self, function: Any, limits: dict[str, int]) -> None:
        self._function, self._limits = function, limits

    def launch(self, threads: int, *arguments: DeviceArray | int) -> None:
        """On at least that many threads. Integers are passed as 64 bits."""
        values = tuple(np.int64(value) if isinstance(value, int) else value for value in arguments)
        self._function((-(-threads // _BLOCK_THREADS),), (_BLOCK_THREADS,), values)

    @property
    def resident_threads(self) -> int:
        """How many of its threads the device can run at once."""
        registers: int = -(-self._function.num_regs // _REGISTER_UNIT) * _REGISTER_UNIT
        limits = self._limits
        each = min(limits["MaxThreadsPerMultiProcessor"], limits["MaxRegistersPerMultiprocessor"] // registers)
        return limits["MultiProcessorCount"] * (each - each % _BLOCK_THREADS)


class Device:
    """CuPy's present device. Work is queued in order, and reading a result waits for it."""

    def __init__(self) -> None:
        try:
            import cupy
        except ImportError as error:
            missing = isinstance(error, ModuleNotFoundError) and error.name == "cupy"
            cause = "is not installed" if missing else f"cannot be loaded ({_gist(error)})"
            raise LifeError(
                f"the cuda engine needs CuPy, which {cause}; run pip install '.[gpu]' in a clone, or use another engine"
            ) from None
        try:
            self._cupy, self._device = cupy, cupy.cuda.Device()
            self._limits: dict[str, int] = self._device.attributes
        except (RuntimeError, OSError) as error:
            raise LifeError(
                f"the cuda engine finds no NVIDIA GPU ({_gist(error)}); "
                "see that nvidia-smi lists one, with a driver for CUDA 12, or use another engine"
            ) from None
        self.kernel = lru_cache(maxsize=256)(self._kernel)

    def _kernel(self, source: str, name: str) -> Kernel:
        """CuPy compiles a source once, and keeps the result on disk."""
        module = self._cupy.RawModule(code=whole_source(source), options=COMPILER_OPTIONS)
        return Kernel(module.get_function(name), self._limits)

    def zeros(self, count: int, kind: DTypeLike = np.uint32) -> DeviceArray:
        return self._cupy.zeros(count, kind)

    def record(self, fields: tuple[int | tuple[int, ...], ...]) -> DeviceArray:
        """A struct of 64-bit integers, for a kernel to read. A tuple stands for several fields."""
        values = np.concatenate([np.array(field, np.int64, ndmin=1) for field in fields])
        array = self.zeros(len(values), np.int64)
        array.set(values)
        return array

    def wait(self) -> None:
        self._device.synchronize()

    @contextmanager
    def allocating(self, amount: int, purpose: str) -> Iterator[None]:
        """The block takes about that many bytes of the device's memory."""
        free, whole = self._device.mem_info
        refusal = MemoryLimitError(
            f"{purpose} needs {format_bytes(amount)} on the device, which has {format_bytes(free)} of "
            f"{format_bytes(whole)} free; choose a smaller size, or use another engine"
        )
        if amount >= whole:  # less may fit though it is not free, since CuPy keeps memory for reuse
            raise refusal
        try:
            yield
        except self._cupy.cuda.memory.OutOfMemoryError:
            raise refusal from None


device = cache(Device)


def whole_source(source: str) -> str:
    return (resources.files("lifeplus.compiler.cuda") / "board.cu").read_text("utf-8") + source


def _gist(error: Exception) -> str:
    """CuPy's messages may run to a page, within rules of equals signs."""
    return next((line.strip() for line in str(error).splitlines() if line.strip(" =")), type(error).__name__)
