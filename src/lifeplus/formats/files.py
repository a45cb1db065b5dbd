"""Reading files, and writing them: atomically, and never over a file of another kind."""

import errno
import gzip
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import combinations
from pathlib import Path
from typing import BinaryIO

from lifeplus.base.drafts import drafting
from lifeplus.base.errors import DiskFullError, FormatError, LifeError, Message, quoted
from lifeplus.formats.bitmap import is_bitmap
from lifeplus.formats.compressed import is_packed
from lifeplus.formats.finding import parse
from lifeplus.formats.kinds import FileKind, application_of, kind_of, main_file
from lifeplus.formats.models.registry import MODEL_FORMATS, ModelFormat
from lifeplus.formats.registry import FORMATS, Format, check_holds, written
from lifeplus.position import Arrangement
from lifeplus.world import USUAL_SOURCES, Rule, RuleSources

MAX_FILE_BYTES = 1 << 30
_BLOCK = 1 << 22
_GZIP_LEVEL = 6  # as in the gzip command; the default of 9 is several times slower
_SHOWN = 200  # the most characters of a path that a message shows
_WRITABLE: tuple[Format | ModelFormat, ...] = *FORMATS, *MODEL_FORMATS
_LEAST_OVERLAP, _MOST_OVERLAP = 0.01, 0.45

PathLike = str | os.PathLike[str]


@contextmanager
def reading(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that the user named. A database is refused unopened, for the reason that `kinds` gives."""
    with file_errors(Message("read"), _shown(path)):
        if application_of(as_path(path)) is not None:
            raise FormatError("cannot read {}: it is a database", _shown(path))
        with as_path(path).open("rb") as stream:
            yield stream


def read_file(path: PathLike, substitute: Rule | None = None) -> Arrangement:
    with reading(path) as stream:
        if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
            raise FormatError("{} is over the limit of 1 GB for a file", _shown(path))
        return read_stream(stream, _shown(path), substitute, RuleSources(folders=[as_path(path).parent]))


def read_stream(
    stream: BinaryIO, name: str, substitute: Rule | None = None, sources: RuleSources = USUAL_SOURCES
) -> Arrangement:
    with file_errors(Message("read"), name):
        try:
            return parse(_contents(stream), substitute=substitute, sources=sources)
        except LifeError as error:
            raise type(error)("{}: {}", name, error) from None


def _contents(stream: BinaryIO) -> bytes:
    blocks, size = [], 0
    while block := stream.read(_BLOCK):
        blocks.append(block)
        if b"\0" * 8 in block and not (is_packed(blocks[0]) or is_bitmap(blocks[0])):
            break  # no text in any encoding has so many zeros, so `parse` will refuse the file
        if (size := size + len(block)) > MAX_FILE_BYTES:
            raise FormatError("it is over the limit of 1 GB for a file")
    return b"".join(blocks)


def check_destination(path: PathLike, dimensions: int, overlap: float = 0) -> Format | ModelFormat:
    """Return the format that `path` names. A save that is sure to fail is refused now, before any long run."""
    name = as_path(path).name.lower().removesuffix(".gz")
    format = next((format for format in _WRITABLE if name.endswith(format.extensions)), None)
    if format is None:
        known = ", ".join(sorted(extension for format in _WRITABLE for extension in format.extensions))
        raise FormatError("cannot tell the format of {}: its name should end in one of {}", _shown(path), known)
    if isinstance(format, Format):
        check_holds(format, dimensions)
    if overlap and not (isinstance(format, ModelFormat) and format.is_mesh):
        raise LifeError("cells can overlap in a mesh (.stl, .obj or .glb), but not in {}", format.title)
    if overlap and not _LEAST_OVERLAP <= overlap <= _MOST_OVERLAP:
        raise LifeError("the overlap must be from {} to {} of a cell, not {:g}", _LEAST_OVERLAP, _MOST_OVERLAP, overlap)
    check_writable(path, _kind_written(format))
    return format


def _kind_written(format: Format | ModelFormat) -> FileKind:
    return FileKind.MODEL if isinstance(format, ModelFormat) else FileKind.PATTERN


def check_writable(path: PathLike, kind: FileKind) -> None:
    """Refuse a path where a file of that kind cannot be written, or would replace a file of another kind."""
    given, shown = as_path(path), _shown(path)
    with file_errors(Message("write"), shown):
        if given.is_dir():
            raise LifeError("cannot write {}: it is a folder", shown)
        if _standard_stream_at(given) is not None:
            return
        target = Path(os.path.realpath(given))  # `resolve` raises RuntimeError at a loop of links
        for folder in given.parent, target.parent:
            if not folder.is_dir():
                raise LifeError("cannot write {}: there is no folder {}", shown, _shown(folder))
        changed = [given] * given.exists() + [target.parent] * (not _is_pipe_or_device(given))
        if not all(os.access(one, os.W_OK) for one in changed):
            raise LifeError("cannot write {}: permission denied", shown)
        _check_kind(target, kind, shown)


def _check_kind(target: Path, kind: FileKind, shown: str) -> None:
    if target.is_file() and (held := kind_of(target)) not in (None, kind):
        raise LifeError(
            "cannot write {}: it holds {}, not {}; give another name, or remove the file",
            shown,
            Message(held.value),
            Message(kind.value),
        )


def are_different_files(paths: Sequence[PathLike]) -> bool:
    """Return whether no two paths name one file. Links to a file count as that file, as does a database's log."""
    files = [main_file(as_path(path)) for path in paths]
    return not any(
        one == other or (one.exists() and other.exists() and one.samefile(other))
        for one, other in combinations(files, 2)
    )


def save(pattern: Arrangement, path: PathLike, overlap: float = 0) -> None:
    """Write the format that the path's extension names. In a mesh, each cell grows by `overlap` on every side."""
    format = check_destination(path, pattern.dimensions, overlap)
    is_gzip = Path(path).suffix.lower() == ".gz"
    with (
        replacing(path, _kind_written(format)) as file,
        gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) if is_gzip else nullcontext(file) as stream,
    ):
        if isinstance(format, ModelFormat):
            stream.write(format.written(pattern, overlap))
        else:
            stream.writelines(part.encode(errors="replace") for part in written(pattern, format))


@contextmanager
def replacing(path: PathLike, kind: FileKind) -> Iterator[BinaryIO]:
    """Open a stream whose contents become the file only when all is written. Links and permissions are kept.

    Call `check_writable` before any long work. The file's kind is checked again here, since it may have changed.
    """
    with file_errors(Message("write"), _shown(path)):
        if (descriptor := _standard_stream_at(Path(path))) is not None:
            sys.stdout.flush()
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                yield stream
        elif _is_pipe_or_device(Path(path)):
            with Path(path).open("wb") as stream:
                yield stream
        else:
            with drafting(target := Path(os.path.realpath(path))) as draft:
                yield draft
                _check_kind(target, kind, _shown(path))


def _standard_stream_at(path: Path) -> int | None:
    """Return the descriptor that a name such as /dev/stdout leads to.

    The shell may have sent that stream to a file, which must be added to and not replaced.
    """
    for descriptor in 1, 2:
        with suppress(OSError):
            if path.is_symlink() and os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _is_pipe_or_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


def as_path(path: object) -> Path:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if isinstance(text, str) and "\0" not in text:
        with suppress(UnicodeError):
            return Path(os.fsdecode(os.fsencode(text)))
    raise LifeError("{} is not a path", quoted(path, _SHOWN))


def _shown(path: PathLike) -> str:
    return quoted(path, _SHOWN)


@contextmanager
def file_errors(verb: Message, name: str) -> Iterator[None]:
    """Turn the system's errors into ours, with a message that starts `cannot VERB NAME`."""
    try:
        yield
    except OSError as error:
        kind = DiskFullError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else LifeError
        raise kind("cannot {} {}: {}", verb, name, Message((error.strerror or str(error)).lower())) from None
