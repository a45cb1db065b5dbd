"""Reading files, and writing them atomically."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lifeplus.base.errors import DiskFullError, FormatError, LifeError, quoted
from lifeplus.formats.bitmap import is_bitmap
from lifeplus.formats.compressed import is_packed, packed
from lifeplus.formats.finding import parse
from lifeplus.formats.models.registry import MODEL_FORMATS, ModelFormat
from lifeplus.formats.registry import FORMATS, Format, check_holds, written
from lifeplus.pattern import Pattern
from lifeplus.world.rules import Rule
from lifeplus.world.rules.rule_folders import rules_beside

MAX_FILE_BYTES = 1 << 30
_BLOCK = 1 << 22
_SHOWN = 200  # characters of a path
_WRITABLE: tuple[Format | ModelFormat, ...] = *FORMATS, *MODEL_FORMATS
_LEAST_OVERLAP, _MOST_OVERLAP = 0.01, 0.45

PathLike = str | os.PathLike[str]


def read_file(path: PathLike, substitute: Rule | None = None) -> Pattern:
    with _errors("read", _shown(path)), _as_path(path).open("rb") as stream, rules_beside(_as_path(path)):
        if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
            raise FormatError(f"{_shown(path)} is over the limit of 1 GB for a file")
        return read_stream(stream, _shown(path), substitute)


def read_stream(stream: BinaryIO, name: str, substitute: Rule | None = None) -> Pattern:
    with _errors("read", name):
        try:
            return parse(_contents(stream), substitute=substitute)
        except LifeError as error:
            raise type(error)(f"{name}: {error}") from None


def _contents(stream: BinaryIO) -> bytes:
    blocks, size = [], 0
    while block := stream.read(_BLOCK):
        blocks.append(block)
        if b"\0" * 8 in block and not (
            is_packed(blocks[0]) or is_bitmap(blocks[0])
        ):  # no text has so many, in any encoding
            break
        if (size := size + len(block)) > MAX_FILE_BYTES:
            raise FormatError("it is over the limit of 1 GB for a file")
    return b"".join(blocks)


def check_destination(path: PathLike, dimensions: int, overlap: float = 0) -> Format | ModelFormat:
    """The format that `path` names. Refuses what is sure to fail, so that a long run is not wasted."""
    name = _as_path(path).name.lower().removesuffix(".gz")
    format = next((format for format in _WRITABLE if name.endswith(format.extensions)), None)
    if format is None:
        known = ", ".join(sorted(extension for format in _WRITABLE for extension in format.extensions))
        raise FormatError(f"cannot tell the format of {_shown(path)}: its name should end in one of {known}")
    if isinstance(format, Format):
        check_holds(format, dimensions)
    if overlap and not (isinstance(format, ModelFormat) and format.is_mesh):
        raise LifeError(f"cells can overlap in a mesh (.stl, .obj or .glb), but not in {format.title}")
    if overlap and not _LEAST_OVERLAP <= overlap <= _MOST_OVERLAP:
        raise LifeError(f"the overlap must be from {_LEAST_OVERLAP} to {_MOST_OVERLAP} of a cell, not {overlap:g}")
    check_writable(path)
    return format


def check_writable(path: PathLike) -> None:
    target, shown = _as_path(path), _shown(path)
    with _errors("write", shown):
        if target.is_dir():
            raise LifeError(f"cannot write {shown}: it is a folder")
        if not target.parent.is_dir():
            raise LifeError(f"cannot write {shown}: there is no folder {_shown(target.parent)}")
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise LifeError(f"cannot write {shown}: permission denied")


def save(pattern: Pattern, path: PathLike, overlap: float = 0) -> None:
    """In a mesh, each cell grows by `overlap` on every side."""
    format = check_destination(path, pattern.dimensions, overlap)
    with replacing(path) as stream:
        parts: Iterable[bytes] = (
            [format.written(pattern, overlap)]
            if isinstance(format, ModelFormat)
            else (part.encode(errors="replace") for part in written(pattern, format))
        )
        stream.writelines(packed(parts) if Path(path).suffix.lower() == ".gz" else parts)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose contents become the file only when all is written. Links and permissions are kept."""
    with _errors("write", _shown(path)):
        target = Path(os.path.realpath(path))  # `resolve` raises RuntimeError at a loop of links
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device cannot be replaced
            with Path(path).open("wb") as stream:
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


def _as_path(path: object) -> Path:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if isinstance(text, str) and "\0" not in text:
        with suppress(UnicodeError):
            return Path(os.fsdecode(os.fsencode(text)))
    raise LifeError(f"{quoted(path, _SHOWN)} is not a path")


def _shown(path: PathLike) -> str:
    return quoted(path, _SHOWN)


@contextmanager
def _errors(verb: str, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = DiskFullError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else LifeError
        raise kind(f"cannot {verb} {name}: {(error.strerror or str(error)).lower()}") from None
