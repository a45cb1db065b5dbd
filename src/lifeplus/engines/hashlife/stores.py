"""The record through which each thread sees HashLife's memory and the current jump."""

import numpy as np

from lifeplus.engines.hashlife.tables import TABLE
from lifeplus.engines.jit.compiling import inlined
from lifeplus.engines.jit.records import integers

STORE = integers(
    "frames",  # the address of this thread's frames
    "leaf_level",
    "kernel",  # an address, or 0 under a decision tree
    "workspace",  # the address of the memory in which leaves are stepped
    *("root", "level", "exponent"),
    "work",  # how many more results this turn may compute
    "thread",
    "stop",  # the address of a flag that all threads share
    "busy",  # the address of the shared list of nodes that threads are working on
    nodes=TABLE,
    leaves=TABLE,
)


@inlined
def halves(low: int, high: int) -> int:
    """Pack two 32-bit numbers into one 64-bit word."""
    return int(np.int64(low) | np.int64(high) << 32)
