"""Giving memory back to the system once a tab has closed or has left a large game.

A closed session lies in a cycle, which the collector may not visit for long, since cells are few objects. And glibc
keeps what is freed until it is asked to trim its heap.
"""

import ctypes
import gc
import platform
import threading
import time

_SECONDS_TO_GATHER = 1  # tabs often close together
_SECONDS_FOR_STRAGGLERS = 10  # a dropped thread lets go of its cells only once it notices
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGEST_REUSED_BLOCK, _MOST_KEPT_FREE = 16 << 20, 48 << 20  # bytes

_wanted = threading.Event()
_started = threading.Lock()


def arrange_heap() -> None:
    """Before any thread starts. glibc would give each a heap of its own, whose top it never trims.

    The heap keeps room for a frame's arrays, since taking fresh pages for each frame costs as much as filling them.
    """
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _LARGEST_REUSED_BLOCK)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, _MOST_KEPT_FREE)


def release_memory_soon() -> None:
    _wanted.set()
    if _started.acquire(blocking=False):
        threading.Thread(target=_keep_releasing, name="lifeplus-memory", daemon=True).start()


def _keep_releasing() -> None:
    asked = False
    while True:
        asked = _wanted.wait(_SECONDS_FOR_STRAGGLERS if asked else None)
        time.sleep(_SECONDS_TO_GATHER)
        asked = asked or _wanted.is_set()
        _wanted.clear()
        gc.collect()
        if _GLIBC:
            _GLIBC.malloc_trim(0)
