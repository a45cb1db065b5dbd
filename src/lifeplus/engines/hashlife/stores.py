"""What a thread knows of HashLife's memory, and of the jump in hand."""

import numpy as np

from lifeplus.engines.hashlife.tables import TABLE
from lifeplus.engines.jit.compiling import inlined
from lifeplus.engines.jit.records import integers

STORE = integers(
    "frames",  # an address
    "leaf_level",
    "kernel",  # an address, or 0 under a decision tree
    "workspace",  # the address of what the leaves' base case needs
    *("root", "level", "exponent"),
    "work",  # how many more results this turn may work out
    "thread",
    "stop",  # the address of a flag that all threads share
    "busy",  # likewise, of some nodes
    nodes=TABLE,
    leaves=TABLE,
)


@inlined
def halves(low: int, high: int) -> int:
    return int(np.int64(low) | np.int64(high) << 32)
