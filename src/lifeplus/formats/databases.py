"""Telling whether a file is an SQLite database, without harming it.

Closing any descriptor of a file drops all the POSIX locks that the process holds on that file. If the program that
called us has a database open, other processes would then take it for unused, and corrupt it. SQLite delays closing its
own descriptors for this reason. So a file that may be a database is opened only through SQLite.
"""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

_SMALLEST_DATABASE = 512  # bytes
_COMPANION = re.compile(r"-(wal|shm|journal)$")
UNKNOWN_APPLICATION = bytes(4)


def main_file(path: Path) -> Path:
    """Follow links, and go from the name of a database's log or index, such as `a.db-wal`, to the database's own."""
    return Path(_COMPANION.sub("", os.path.realpath(path)))


def application_of(path: Path) -> bytes | None:
    """Return the four bytes that say which program a database belongs to, or None if the file is no database.

    A database's log and index count as databases of an unknown program.
    """
    own, main = Path(os.path.realpath(path)), main_file(path)
    if own != main and _read_application(main) is not None:
        return UNKNOWN_APPLICATION
    return _read_application(own)


def _read_application(path: Path) -> bytes | None:
    if not path.is_file() or path.stat().st_size < _SMALLEST_DATABASE:
        return None
    try:  # with `immutable`, SQLite takes no lock, makes no file and plays back no log
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # accepts a file whose last pages are still in its log
            (number,) = connection.execute("PRAGMA application_id").fetchone()
    except sqlite3.Error as error:
        return None if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CANTOPEN") else UNKNOWN_APPLICATION
    return int(number).to_bytes(4, signed=True)
