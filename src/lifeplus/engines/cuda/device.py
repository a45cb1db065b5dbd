"""The GPU. No other module uses CuPy."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib import resources
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from lifeplus.base.errors import LifeError, MemoryLimitError, Message
from lifeplus.base.quantities import format_bytes

DeviceArray = Any
"""A CuPy array of one dimension. We only copy it to and from the host, since other operations compile kernels."""

LANES = 32
COMPILER_OPTIONS = ("--std=c++17",)
_BLOCK_THREADS = 128
_REGISTER_UNIT = 8  # a thread's registers are allocated in multiples of this
_INTEGER_LANES = 64  # in each multiprocessor, from Volta to Hopper
_DRIVER_LIBRARY = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"


class DeviceError(LifeError):
    """The GPU is missing or full, or has failed."""


class DeviceFullError(DeviceError, MemoryLimitError):
    """The GPU has too little free memory."""


class Speed(NamedTuple):
    """The most that a device can do in a second."""

    instructions: float
    """Logical instructions, each on one word."""
    bytes: float
    """Bytes of its memory, read or written."""


class DeviceKernel:
    def __init__(self, function: Any, limits: dict[str, int]) -> None:
        self._function, self._limits = function, limits

    def launch(self, threads: int, *arguments: DeviceArray | int) -> None:
        """Queue the kernel on at least that many threads. Integers are passed as 64 bits."""
        values = tuple(np.int64(value) if isinstance(value, int) else value for value in arguments)
        self._function((-(-threads // _BLOCK_THREADS),), (_BLOCK_THREADS,), values)

    @property
    def resident_threads(self) -> int:
        """The number of this kernel's threads that the device can run at once."""
        registers: int = -(-self._function.num_regs // _REGISTER_UNIT) * _REGISTER_UNIT
        limits = self._limits
        each = min(limits["MaxThreadsPerMultiProcessor"], limits["MaxRegistersPerMultiprocessor"] // registers)
        return limits["MultiProcessorCount"] * (each - each % _BLOCK_THREADS)


class Device:
    """CuPy's current device. Work is queued in order, and reading a result waits for it.

    Callers use it inside `working`, which turns CuPy's errors into `DeviceError`.
    """

    def __init__(self) -> None:
        self._cupy = _imported_cupy()
        try:
            self._device = self._cupy.cuda.Device()
            self._limits: dict[str, int] = self._device.attributes
        except (RuntimeError, OSError) as error:
            raise _no_gpu(_gist(error)) from None
        self.kernel = lru_cache(maxsize=256)(self._kernel)

    @property
    def speed(self) -> Speed:
        """CUDA gives clock rates in kilohertz. The memory transfers twice in each cycle."""
        limits = self._limits
        return Speed(
            instructions=1000 * limits["ClockRate"] * limits["MultiProcessorCount"] * _INTEGER_LANES,
            bytes=2000 * limits["MemoryClockRate"] * limits["GlobalMemoryBusWidth"] / 8,
        )

    def _kernel(self, source: str, name: str) -> DeviceKernel:
        """CuPy compiles a source once, and keeps the result on disk."""
        module = self._cupy.RawModule(code=whole_source(source), options=COMPILER_OPTIONS)
        return DeviceKernel(module.get_function(name), self._limits)

    def zeros(self, count: int, kind: DTypeLike = np.uint32) -> DeviceArray:
        return self._cupy.zeros(count, kind)

    def record(self, fields: tuple[int | tuple[int, ...], ...]) -> DeviceArray:
        """Return a struct of 64-bit integers, for a kernel to read. A tuple stands for several fields."""
        values = np.concatenate([np.array(field, np.int64, ndmin=1) for field in fields])
        array = self.zeros(len(values), np.int64)
        array.set(values)
        return array

    def wait(self) -> None:
        self._device.synchronize()

    @contextmanager
    def working(self) -> Iterator[None]:
        try:
            yield
        except self._cupy.cuda.memory.OutOfMemoryError:
            raise DeviceFullError("the GPU's memory is full; free some of it, or use another engine") from None
        except (RuntimeError, OSError, ImportError, self._cupy.cuda.compiler.CompileException) as error:
            raise DeviceError("the GPU failed ({}); use another engine", _gist(error)) from None

    @contextmanager
    def allocating(self, amount: int, purpose: Message) -> Iterator[None]:
        """Like `working`, for a block that takes about that many bytes of the device's memory."""
        with self.working():
            free, whole = self._device.mem_info
            refusal = Message(
                "{} needs {} on the device, which has {} of {} free; choose a smaller size, or use another engine",
                purpose,
                format_bytes(amount),
                format_bytes(free),
                format_bytes(whole),
            )
            if amount >= whole:  # less may fit though it is not free, since CuPy keeps memory for reuse
                raise DeviceFullError(refusal)
            try:
                yield
            except self._cupy.cuda.memory.OutOfMemoryError:
                raise DeviceFullError(refusal) from None


device = cache(Device)


def is_open() -> bool:
    """Whether `device()` has succeeded already, and so costs no time."""
    return bool(device.cache_info().currsize)


@cache
def has_cupy() -> bool:
    """Whether CuPy is installed. This does not import it."""
    return find_spec("cupy") is not None


def whole_source(source: str) -> str:
    return (resources.files("lifeplus.compiler.cuda") / "board.cu").read_text("utf-8") + source


def _imported_cupy() -> Any:
    """The import takes about a second, so the driver is first asked whether there is a GPU at all."""
    if not has_cupy():
        raise _no_cupy(Message("is not installed"))
    if "cupy" not in sys.modules:
        try:
            status = ctypes.CDLL(_DRIVER_LIBRARY).cuInit(0)
        except OSError:
            raise _no_gpu(Message("NVIDIA's driver is not installed")) from None
        if status:
            raise _no_gpu(Message("the driver gives CUDA error {}", status))
    try:
        import cupy
    except (ImportError, RuntimeError, OSError) as error:
        raise _no_cupy(Message("cannot be loaded ({})", _gist(error))) from None
    return cupy


def _no_cupy(cause: str) -> DeviceError:
    return DeviceError(
        "the cuda engine needs CuPy, which {}; run pip install '.[gpu]' in a clone, or use another engine", cause
    )


def _no_gpu(cause: str) -> DeviceError:
    return DeviceError(
        "the cuda engine finds no NVIDIA GPU ({}); see that nvidia-smi lists one, with a driver for CUDA 12, or "
        "use another engine",
        cause,
    )


def _gist(error: Exception) -> str:
    """Return the first line of text in an error. CuPy's messages can be long, and begin with a row of equals signs."""
    return next((line.strip() for line in str(error).splitlines() if line.strip(" =")), type(error).__name__)
