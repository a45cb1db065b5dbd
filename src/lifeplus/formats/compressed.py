"""Unpacking gzip and zip, which are known by their content."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import IO

from lifeplus.base.errors import FormatError, Message, note, quoted
from lifeplus.world.rules.rule_sources import SUFFIXES
from lifeplus.world.rules.rule_text import check_size

MAX_UNPACKED_BYTES = 1 << 28
GZIP, _ZIP = b"\x1f\x8b", (b"PK\3\4", b"PK\5\6")
_PATTERN_FILES = ".rle", ".rle3", ".mc", ".mcl", ".cells", ".lif", ".life", ".l", ".apg", ".gz"
_MOST_RULE_FILES = 20
_OTHER_TEXTS = ".txt", ".csv", ".json", ""


def is_packed(data: bytes) -> bool:
    return data.startswith((GZIP, *_ZIP))


def unpacked(data: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The pattern's file, and a zip's rule files by name. Data that is not packed comes back as it is."""
    try:
        data, rules = _unzipped(data) if data.startswith(_ZIP) else (data, {})
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError):
        raise FormatError("the zip file is damaged or cut off") from None
    except RuntimeError:
        raise FormatError("the zip file has a password, or an unusual compression; unpack it first") from None
    try:
        return _unpacked_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data))) if data.startswith(GZIP) else data, rules
    except EOFError:
        raise FormatError("the gzip file is cut off") from None
    except (gzip.BadGzipFile, zlib.error):
        raise FormatError("the gzip file is damaged") from None


def _unpacked_within_limit(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    if len(whole := stream.read(MAX_UNPACKED_BYTES + 1)) > MAX_UNPACKED_BYTES:
        raise FormatError("it unpacks to more than the limit of 256 MB")
    return whole


def _unzipped(data: bytes) -> tuple[bytes, dict[str, bytes]]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    files = [member for member in archive.infolist() if not (member.is_dir() or _is_hidden(member.filename))]
    wanted, rules = _named(files, _PATTERN_FILES) or _named(files, _OTHER_TEXTS), _named(files, SUFFIXES)
    if len(wanted) != 1:
        raise FormatError(
            Message("the zip holds several patterns, {}; unpack it and open one", _listed(wanted))
            if wanted
            else "the zip holds no pattern file"
        )
    if len(rules) > _MOST_RULE_FILES:
        raise FormatError("the zip holds over {} rule files; unpack it and open one pattern", _MOST_RULE_FILES)
    check_size(sum(member.file_size for member in rules))
    if others := [member for member in files if member not in wanted + rules]:
        note("The zip's other files were left out: {}.", _listed(others))
    return _member(archive, wanted[0]), {PurePosixPath(rule.filename).stem: _member(archive, rule) for rule in rules}


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack with no limit
        raise NotImplementedError
    return _unpacked_within_limit(archive.open(member))


def _is_hidden(name: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in PurePosixPath(name).parts)


def _named(files: Iterable[zipfile.ZipInfo], suffixes: tuple[str, ...]) -> list[zipfile.ZipInfo]:
    return [member for member in files if PurePosixPath(member.filename).suffix.lower() in suffixes]


def _listed(files: list[zipfile.ZipInfo]) -> str:
    return ", ".join([*(quoted(member.filename) for member in files[:3]), *["..."] * (len(files) > 3)])
