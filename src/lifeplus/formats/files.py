"""Reading files, and writing them atomically."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lifeplus.errors import DiskFullError, FormatError, LifeError, quoted
from lifeplus.formats.packing import MAX_FILE_BYTES, is_packed, packed
from lifeplus.formats.registry import FORMATS, Format, check_holds, parse, written
from lifeplus.pattern import Pattern

_BLOCK = 1 << 22
_SHOWN = 200  # characters of a path

PathLike = str | os.PathLike[str]


def read_file(path: PathLike) -> Pattern:
    try:
        with Path(path).open("rb") as stream:
            if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
                raise FormatError(f"{quoted(path, _SHOWN)} is over the limit of 1 GB for a file")
            return read_stream(stream, quoted(path, _SHOWN))
    except OSError as error:
        raise LifeError(f"cannot read {quoted(path, _SHOWN)}: {_cause(error)}") from None


def read_stream(stream: BinaryIO, name: str) -> Pattern:
    try:
        return parse(_contents(stream))
    except LifeError as error:
        raise type(error)(f"{name}: {error}") from None


def _contents(stream: BinaryIO) -> bytes:
    blocks, size = [], 0
    while block := stream.read(_BLOCK):
        blocks.append(block)
        if b"\0" * 8 in block and not is_packed(blocks[0]):  # no text has so many, in any encoding
            break
        if (size := size + len(block)) > MAX_FILE_BYTES:
            raise FormatError("it is over the limit of 1 GB for a file")
    return b"".join(blocks)


def check_destination(path: PathLike, dimensions: int) -> Format:
    """The format that `path` names. Refuses what is sure to fail, so that a long run is not wasted."""
    if not isinstance(path, str | os.PathLike):
        raise LifeError(f"a pattern is saved to a path, not to {quoted(path)}")
    target, shown = Path(path), quoted(path, _SHOWN)
    name = target.name.lower().removesuffix(".gz")
    format = next((format for format in FORMATS if name.endswith(format.extensions)), None)
    if format is None:
        known = ", ".join(sorted(extension for format in FORMATS for extension in format.extensions))
        raise FormatError(f"cannot tell the format of {shown}: its name should end in one of {known}")
    check_holds(format, dimensions)
    check_writable(path)
    return format


def check_writable(path: PathLike) -> None:
    target, shown = Path(path), quoted(path, _SHOWN)
    with _write_errors(path):
        if target.is_dir():
            raise LifeError(f"cannot write {shown}: it is a folder")
        if not target.parent.is_dir():
            raise LifeError(f"cannot write {shown}: there is no folder {quoted(target.parent, _SHOWN)}")
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise LifeError(f"cannot write {shown}: permission denied")


def save(pattern: Pattern, path: PathLike) -> None:
    format = check_destination(path, pattern.dimensions)
    with replacing(path) as stream:
        parts = (part.encode(errors="replace") for part in written(pattern, format))
        stream.writelines(packed(parts) if Path(path).suffix.lower() == ".gz" else parts)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose contents become the file only when all is written. Links and permissions are kept."""
    with _write_errors(path):
        target = Path(path).resolve()
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            with target.open("wb") as stream:
                yield stream
            return
        draft = target.with_name(f".lifeplus-{os.urandom(6).hex()}.part")
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _write_errors(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = DiskFullError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else LifeError
        raise kind(f"cannot write {quoted(path, _SHOWN)}: {_cause(error)}") from None


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
