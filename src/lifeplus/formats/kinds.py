"""The kinds of file that lifeplus writes, and how each is known by its content. A file replaces only its own kind.

A file that may be an SQLite database is opened only through SQLite. Closing any descriptor of a file drops all the
POSIX locks that the process holds on that file. If the program that called us has a database open, other processes
would then take the database for unused, and corrupt it. SQLite delays closing its own descriptors for this reason.
"""

import os
import re
import sqlite3
import zlib
from contextlib import closing
from enum import Enum
from pathlib import Path

from lifeplus.base.errors import LifeError, notes_collected
from lifeplus.formats.bitmap import is_bitmap
from lifeplus.formats.compressed import GZIP
from lifeplus.formats.finding import parse
from lifeplus.formats.text import decoded

_SMALLEST_DATABASE = 512  # bytes
_COMPANION = re.compile(r"-(wal|shm|journal)$")
_UNKNOWN_APPLICATION = bytes(4)


class FileKind(Enum):
    """The values are what messages call the kinds."""

    PATTERN = "a pattern"
    PICTURE = "a picture"
    SVG = "an SVG drawing"
    ANIMATION = "an animation"
    MODEL = "a 3D model"
    PAGE = "an HTML page"
    TABLE = "a census's CSV table"
    SCRIPT = "the player's script"
    STYLE = "a gallery's style sheet"
    CENSUS = "a lifeplus census"
    SURVEY = "a lifeplus survey"
    COLLISIONS = "a lifeplus list of collisions"
    FINDINGS = "a lifeplus search for a pattern"
    DATABASE = "a database"
    OTHER = "something else"


APPLICATIONS = {
    FileKind.CENSUS: b"Lif+",
    FileKind.SURVEY: b"LifS",
    FileKind.COLLISIONS: b"LifC",
    FileKind.FINDINGS: b"LifF",
}
"""The marks in the headers of our databases."""

_HEAD_BYTES = 1 << 20
_BODY_CHARACTERS = 1 << 14
_WITH_GZIP_HEADER = 16 + zlib.MAX_WBITS
_UTF8_MARK = b"\xef\xbb\xbf"
_STL_HEADER_BYTES, _STL_TRIANGLE_BYTES = 84, 50

_COMMENTS = r"(?:\s*+[#!][^\r\n]*+)*+\s*+"
_PATTERN_HEADER = (
    r"\s*+(?:\[M[23]\]|#Life *1\.0|#MCell|#CXRLE|!Name:)"
    rf"|{_COMMENTS}(?:x *= *-?\d+[ ,]*y *=|3D +\w+=)"
)
_OBJ_PREAMBLE = r"(?:\s*+(?:#|(?:mtllib|usemtl|o|g) )[^\r\n]*+)*+\s*+"
_BEGINNINGS = {
    FileKind.ANIMATION: r"GIF8[79]a",
    FileKind.MODEL: rf"glTF.\0\0\0|VOX ....MAIN|solid\b[^\n]*\s+facet |{_OBJ_PREAMBLE}v(?: +[-+.\de]+){{3}}",
    FileKind.PAGE: r"(?:\s*+<[!?](?!doctype html).*?>)*+\s*+<(?:!doctype html|html|head|body)\b",
    FileKind.SVG: r"(?:\s*+<[!?].*?>)*+\s*+<svg\b",
    FileKind.TABLE: r'"?(?:apgcode|ending)"?[,;\t]"?count\b',
    FileKind.SCRIPT: r'if ?\(!customElements\.get\("lifeplus-player"\)\)',
    FileKind.STYLE: r"\s*:root \{.*\nlifeplus-player \{",
    FileKind.PATTERN: _PATTERN_HEADER,
}
_ONLY_PLAINTEXT = re.compile(r"[.Oo*\s]+")
_WHOLE_WORD = re.compile(r"(?<![!-~])([^\W\d_]{3,}+)[.,;!?]?(?![!-~])")


def kind_of(path: Path) -> FileKind | None:
    """Return the kind of an existing regular file, or None if it is empty or blank."""
    if (application := application_of(path)) is not None:
        return next((kind for kind, own in APPLICATIONS.items() if own == application), FileKind.DATABASE)
    if not path.stat().st_size:  # it is not opened, since it may be a new database that this process has locked
        return None
    try:
        head, size = _head_and_size(path)
    except zlib.error:
        return FileKind.OTHER
    if len(head) == size and not head.strip():
        return None
    for kind, beginning in _BEGINNINGS.items():
        if re.match(beginning.encode(), head.removeprefix(_UTF8_MARK), re.DOTALL | re.IGNORECASE):
            return kind
    if is_bitmap(head):
        return FileKind.PICTURE
    if _is_binary_stl(head, size):
        return FileKind.MODEL
    return FileKind.PATTERN if _is_only_a_pattern(decoded(head)) else FileKind.OTHER


def _head_and_size(path: Path) -> tuple[bytes, int]:
    """Return the first bytes of the contents and their whole size. A gzip file is unpacked."""
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
        if not head.startswith(GZIP):
            return head, stream.seek(0, os.SEEK_END)
        stream.seek(max(stream.seek(0, os.SEEK_END) - 4, 0))
        size = int.from_bytes(stream.read(), "little")
    return zlib.decompressobj(_WITH_GZIP_HEADER).decompress(head, _HEAD_BYTES), size


def _is_binary_stl(head: bytes, size: int) -> bool:
    """Recognise binary STL, which has no signature, by the number of triangles at the end of its header."""
    triangles = int.from_bytes(head[_STL_HEADER_BYTES - 4 : _STL_HEADER_BYTES], "little")
    return size == _STL_HEADER_BYTES + triangles * _STL_TRIANGLE_BYTES and b"\0" in head[:_STL_HEADER_BYTES]


def _is_only_a_pattern(text: str) -> bool:
    """Whether a text has a pattern's header, or else has no prose and is plaintext or is read without a note.

    The readers also find a pattern within prose, and take any two columns of numbers for one. Those may be other work.
    """
    if re.match(_PATTERN_HEADER, text, re.IGNORECASE):
        return True
    body = re.sub(r"(?m)^[ \t]*(?:!|#(?!#*\.[#.]*\r?$)).*\n?", "", text)  # a row of # and . is cells, and no comment
    if any(len(set(letters.lower())) > 2 for letters in _WHOLE_WORD.findall(body)):  # `OOO` and `bob` may be cells
        return False
    try:
        with notes_collected() as notes:
            parse(body[: body.find("\n", _BODY_CHARACTERS) + 1 or None])
    except LifeError:
        return False
    return not notes or bool(_ONLY_PLAINTEXT.fullmatch(body))


def main_file(path: Path) -> Path:
    """Follow links, and go from the name of a database's log or index, such as `a.db-wal`, to the database's own."""
    return Path(_COMPANION.sub("", os.path.realpath(path)))


def application_of(path: Path) -> bytes | None:
    """Return the four bytes that say which program a database belongs to, or None if the file is no database.

    A database's log and index count as databases of an unknown program.
    """
    own, main = Path(os.path.realpath(path)), main_file(path)
    if own != main and _read_application(main) is not None:
        return _UNKNOWN_APPLICATION
    return _read_application(own)


def _read_application(path: Path) -> bytes | None:
    if not path.is_file() or path.stat().st_size < _SMALLEST_DATABASE:
        return None
    try:  # with `immutable`, SQLite takes no lock, makes no file and plays back no log
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # accepts a file whose last pages are still in its log
            (number,) = connection.execute("PRAGMA application_id").fetchone()
    except sqlite3.Error as error:
        return None if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CANTOPEN") else _UNKNOWN_APPLICATION
    return int(number).to_bytes(4, signed=True)
