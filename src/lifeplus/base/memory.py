"""The process's memory limit. Code whose memory grows with its input must check here before it allocates."""

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from lifeplus.base.errors import MemoryLimitError, Message
from lifeplus.base.quantities import format_bytes, parse_bytes, whole_number

_ALWAYS_AVAILABLE = 32 << 20  # smaller requests are granted without the cost of asking the system
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

_chosen_limit: int | None = None


def set_memory_limit(limit: int | str | None) -> None:
    """Limit the memory for cells, in bytes or as text such as "4GB". None means half of what is free."""
    global _chosen_limit
    if isinstance(limit, str):
        limit = parse_bytes(limit)
    _chosen_limit = None if limit is None else whole_number(limit, Message("the memory limit"), least=1)


def fits(amount: int) -> bool:
    return (_chosen_limit is None and amount <= _ALWAYS_AVAILABLE) or amount <= limit()


def require(amount: int, purpose: Message) -> None:
    if not fits(amount):
        raise MemoryLimitError("{} needs {} of memory, and {}", purpose, format_bytes(amount), limit_text())


def limit_text() -> str:
    return Message("the limit is {}", format_bytes(limit()))


def limit() -> int:
    return _chosen_limit or _free_at_start() // 2


@cache
def _free_at_start() -> int:
    import psutil

    ceilings = [psutil.virtual_memory().available]
    for path in map(Path, _CONTAINER_LIMITS):
        # The file may be missing or forbidden, or may say "max", which means that there is no limit.
        with suppress(OSError, ValueError):
            ceilings.append(int(path.read_bytes()))
    if sys.platform != "win32":
        import resource

        address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
        if address_space != resource.RLIM_INFINITY:
            ceilings.append(address_space - psutil.Process().memory_info().vms)
    return max(min(ceilings), 2 * _ALWAYS_AVAILABLE)
