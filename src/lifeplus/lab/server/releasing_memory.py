"""Giving memory back to the system once a tab has closed or has left a large game.

Python frees the cells at once, but glibc keeps freed memory until it is asked to trim its heap. Both calls
here are needed. After three large games in tabs that have closed, the server holds 3 MB more than at its start. With
trimming alone it holds about 60 MB more, and with neither about 100 MB.
"""

import ctypes
import platform
import threading

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_SECONDS_BEFORE_TRIMMING = 1, 10  # the second is for threads that were still stepping, and so still held cells


def use_one_heap() -> None:
    """Call this before any thread starts. Otherwise glibc gives each thread a heap whose top it never trims."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_memory_soon() -> None:
    if _GLIBC:
        for seconds in _SECONDS_BEFORE_TRIMMING:
            timer = threading.Timer(seconds, _GLIBC.malloc_trim, [0])
            timer.daemon = True
            timer.start()
