"""Replacing a file in one step: the new contents go to a hidden draft beside it, which is then renamed.

A writer holds a lock on its draft, and the system releases that lock however the writer ends. So a draft that can be
locked was abandoned, and the next writer in that folder removes it.
"""

import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_DRAFT = re.compile(r"\.lifeplus-[0-9a-f]+(\.locked)?\.part")
"""A draft whose name lacks `.locked` has no lock, as on Windows. It counts as abandoned when it is a day old."""
_SECONDS_IN_A_DAY = 24 * 3600
_NAMES_LISTED_PER_SAVE = 1000  # on average, so that filling a folder with files does not take quadratic time
_saves_before_next_listing: dict[Path, int] = {}


@contextmanager
def drafting(target: Path) -> Iterator[BinaryIO]:
    """Open a stream whose contents become `target` if the block ends without an error. Permissions are kept."""
    _remove_abandoned(target.parent)
    draft, stream = _new_draft(target.parent)
    try:
        with stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            if sys.platform == "win32":
                # Windows cannot rename an open file. Elsewhere the draft must stay locked until it is renamed.
                stream.close()
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _new_draft(folder: Path) -> tuple[Path, BinaryIO]:
    while True:
        draft = folder / f".lifeplus-{os.urandom(6).hex()}{'' if sys.platform == 'win32' else '.locked'}.part"
        stream = draft.open("xb")
        if sys.platform != "win32":
            with suppress(OSError):  # on a file system that has no locks, no other writer can lock it either
                fcntl.flock(stream, fcntl.LOCK_EX)
        if draft.exists():
            return draft, stream
        stream.close()  # another writer removed it in the moment before it was locked


def _remove_abandoned(folder: Path) -> None:
    if saves_left := _saves_before_next_listing.pop(folder, 0):
        _saves_before_next_listing[folder] = saves_left - 1
        return
    with suppress(OSError):
        names = os.listdir(folder)  # noqa: PTH208 (making a Path of every name is slow)
        if saves := len(names) // _NAMES_LISTED_PER_SAVE:
            _saves_before_next_listing[folder] = saves
        for match in filter(None, map(_DRAFT.fullmatch, names)):
            with suppress(OSError):  # it is in use, or is another user's
                _remove_if_abandoned(folder / match[0], has_lock=bool(match[1]))


def _remove_if_abandoned(draft: Path, has_lock: bool) -> None:
    status = draft.lstat()
    if not stat.S_ISREG(status.st_mode):
        return
    if not has_lock:
        if status.st_mtime < time.time() - _SECONDS_IN_A_DAY:
            draft.unlink()
    elif sys.platform != "win32":
        with draft.open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
            draft.unlink()
