"""Compiling LLVM IR to machine code that this process can call."""

import ctypes
import os
import threading
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from llvmlite import binding, ir

_compiling = threading.Lock()  # LLVM's context is not thread-safe


class Processor(NamedTuple):
    name: str
    features: str

    @property
    def vector_words(self) -> int:
        """The number of 64-bit words in the processor's widest vector."""
        enabled = self.features.split(",")
        return 8 if "+avx512f" in enabled else 4 if "+avx2" in enabled else 2


@cache
def host() -> Processor:
    """Return the processor to compile for. NUMBA_CPU_NAME and NUMBA_CPU_FEATURES override it, as they do for Numba."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # some systems cannot list the features, and LLVM then infers them from the name
        features = ""
    name = os.environ.get("NUMBA_CPU_NAME", binding.get_host_cpu_name())
    return Processor(name, os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else features))


class NativeKernel:
    """A compiled function whose arguments are all 64-bit integers or addresses. A call releases the GIL."""

    def __init__(self, function: ir.Function) -> None:
        processor = host()
        with _compiling:
            target = binding.Target.from_default_triple()
            machine = target.create_target_machine(processor.name, processor.features, opt=2, jit=True)
            module = binding.parse_assembly(str(function.module))
            module.triple = machine.triple
            module.verify()
            self._owner = binding.create_mcjit_compiler(module, machine)  # the code lives as long as this does
            self._owner.finalize_object()
            self.address: int = self._owner.get_function_address(function.name)
        self.call: Callable[..., None] = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * len(function.args))(self.address)
