"""Numba's machine code, kept on disk between runs.

Numba's own cache trusts its files, pairs an index with data that racing processes can mismatch, fails the call when
the disk is full, and notices changes to one source file only. Here an entry is one file, which is written whole and is
named after everything that its code depends on. The file holds a SHA-256 of its name and contents, and then the
contents, which are a pickle.

Numba compiles a function exactly when its entry is missing, so this is also where compiling is announced or refused.
"""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs

from lifeplus.base.drafts import drafting
from lifeplus.base.errors import note

_ENTRY, _DRAFT = ".code", ".part"
_DIGEST_BYTES = 32
_SECONDS_KEPT_UNUSED = 30 * 24 * 3600
_may_compile = ContextVar("may_compile", default=True)


class NotCompiledError(Exception):
    """Raised within `compiling_refused` when code is not in the cache."""


@contextmanager
def compiling_refused() -> Iterator[None]:
    """Within the block, this thread may load code from the cache but gets NotCompiledError if it has to compile."""
    token = _may_compile.set(False)
    try:
        yield
    finally:
        _may_compile.reset(token)


class CodeCache:
    """The entries of one function. A `variant` names the argument types, processor and settings of one entry."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__.partition('.')[2]}.{function.__qualname__}"
        self._sources = _sources_digest(function.__module__)

    def load(self, variant: str) -> bytes | None:
        """Return the stored code, or None if Numba must compile it now."""
        code = _read(self._entry_name(variant))
        if code is None:
            if not _may_compile.get():
                raise NotCompiledError
            _say_once_that_code_is_compiled()
        return code

    def save(self, variant: str, code: bytes) -> None:
        name, failures = self._entry_name(variant), []
        for folder in _folders():
            try:
                folder.mkdir(parents=True, exist_ok=True)
                _drop_unused(folder)
                with drafting(folder / name) as stream:
                    stream.write(_digest(name, code) + code)
                return
            except OSError as error:
                if _read(name):  # Windows will not replace a file that another process has written and is reading
                    return
                failures.append((folder, str(error.strerror).lower()))
        _say_once_that_nothing_is_kept(*failures[0])

    def _entry_name(self, variant: str) -> str:
        key = repr((self._sources, variant, sys.version, numba.__version__, llvmlite.__version__, np.__version__))
        return f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}{_ENTRY}"


def _folders() -> list[Path]:
    """Return the folders that may hold entries, with the preferred folder first."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "lifeplus")]
    installed = Path(__file__).with_name("__pycache__")
    with suppress(RuntimeError):  # a user may have no home
        if (own := platformdirs.user_cache_path("lifeplus", appauthor=False)).is_absolute():
            return [own, installed]
    return [installed]


def _sources_digest(module: str) -> str:
    """Hash the source and constants of a module, and of each module from which it takes compiled code or records."""
    package, digest, names = module.partition(".")[0], hashlib.sha256(), [module]
    for name in names:
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
        for label, value in sorted(vars(sys.modules[name]).items()):
            if isinstance(value, int | float | tuple | np.generic | np.ndarray | np.dtype):
                digest.update(repr((label, value.tolist() if isinstance(value, np.ndarray) else value)).encode())
            elif (home := _home_of(value)).startswith(f"{package}.") and home not in names:
                names.append(home)
    return digest.hexdigest()


def _home_of(value: Any) -> str:
    """Return the name of the module that defines the value, or "" if compiled code cannot use such a value."""
    if isinstance(value, ModuleType):
        return value.__name__
    is_record = isinstance(value, type) and issubclass(value, tuple)
    return str(value.__module__) if is_record or type(value).__module__.startswith("numba.") else ""


def _digest(name: str, contents: bytes) -> bytes:
    return hashlib.sha256(name.encode() + contents).digest()


def _read(name: str) -> bytes | None:
    for folder in _folders():
        with suppress(OSError):
            whole = (folder / name).read_bytes()
            if whole[:_DIGEST_BYTES] == _digest(name, contents := whole[_DIGEST_BYTES:]):
                with suppress(OSError):
                    os.utime(folder / name)  # marks it as in use
                return contents
    return None


def _drop_unused(folder: Path) -> None:
    """Delete the entries and drafts that have long been unused, or those of earlier releases would pile up."""
    for path in folder.iterdir():
        with suppress(OSError):
            if path.suffix in (_ENTRY, _DRAFT) and path.stat().st_mtime < time.time() - _SECONDS_KEPT_UNUSED:
                path.unlink()


@cache
def _say_once_that_code_is_compiled() -> None:
    note("Compiling an engine for this machine. This happens only once.")


@cache
def _say_once_that_nothing_is_kept(folder: Path, cause: str) -> None:
    note(
        "Compiled code cannot be kept in {}: {}. To compile only once, set NUMBA_CACHE_DIR to a folder.", folder, cause
    )
