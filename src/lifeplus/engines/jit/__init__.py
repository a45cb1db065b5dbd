"""Running compiled code: Numba, its cache on disk, and threads. This module itself does not import Numba."""

import os
import sys

from lifeplus.base.errors import Message


def refusal() -> str | None:
    """Return why compiled code cannot run, or None if it can. It uses raw addresses, so it cannot run as Python."""
    config = getattr(sys.modules.get("numba"), "config", None)
    disabled = config.DISABLE_JIT if config else os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
    return Message("it needs Numba's compiler, which NUMBA_DISABLE_JIT turns off") if disabled else None


def seconds_to_load() -> float:
    """Estimate how long it takes to import a module whose Numba code is in the cache."""
    return 0.05 if "numba" in sys.modules else 0.5
