"""An SQLite file of our own, such as a census or a survey is kept in.

It is in SQLite's WAL mode, in which a program that reads it never holds up the one that writes.
"""

import sqlite3
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import ClassVar

from lifeplus.base.errors import DiskFullError, LifeError, note, quoted
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats.files import check_writable, file_errors
from lifeplus.formats.kinds import APPLICATIONS, FileKind

_BUSY_SECONDS = 5
_FAILURES_TO_WRITE = {f"SQLITE_IOERR_{step}" for step in ("WRITE", "FSYNC", "DIR_FSYNC", "TRUNCATE", "SHMSIZE")}

Row = tuple[object, ...]


def is_sound(numbers: list[Row], totals: list[Row], samples: list[Row]) -> bool:
    """SQLite has no checksums, and lets any column hold anything."""
    named = [*totals, *samples]
    figures = [*chain(*numbers), *(row[2] for row in named)]
    return (
        all(kind in ("object", "ending") and isinstance(name, str) for kind, name, _ in named)
        and all(isinstance(figure, int) and figure >= 0 for figure in figures)
        and all(total for *_, total in totals)
    )


class _BusyError(LifeError):
    pass


class Store(ABC):
    """With no path it is kept in memory. Nothing is written before `begin`."""

    kind: ClassVar[FileKind]
    version: ClassVar[int]

    def __init__(self, path: Path | None) -> None:
        self._path, self._shown = path, quoted(path, 200)
        if path:
            check_writable(path, self.kind)  # first, since merely opening another program's database could change it
            if path.exists() and not path.is_file():
                raise LifeError(f"{self._shown} is not {self.kind.value}")
        with self._errors():
            self._connection = sqlite3.connect(
                path.absolute() if path else ":memory:", timeout=_BUSY_SECONDS, isolation_level=None
            )

    @abstractmethod
    def spec(self) -> SoupSpec | None:
        """Of its soups. None if nothing has begun here."""

    def begin(self, spec: SoupSpec) -> None:
        """Start on those soups here, unless that has started already."""
        for attempt in count():
            try:
                with self._transaction():
                    self._begin(spec)
                with self._errors():  # only now, so that the file itself has the mark of its kind
                    self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except _BusyError:
                if not attempt:
                    note(f"Waiting for another program to finish with {self._shown}.")

    @abstractmethod
    def _begin(self, spec: SoupSpec) -> None:
        """Within a transaction: make the tables, or refuse a file that holds other soups."""

    def _create(self, tables: Iterable[str]) -> None:
        application = int.from_bytes(APPLICATIONS[self.kind])
        marks = f"PRAGMA application_id = {application}", f"PRAGMA user_version = {self.version}"
        for statement in *marks, *tables:
            self._connection.execute(statement)

    def _held_version(self) -> int:
        """Of the schema, or 0 if the file is empty."""
        (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        is_empty = not version and not self._connection.execute("SELECT 1 FROM sqlite_master").fetchall()
        if not (is_empty or 1 <= version <= self.version):
            raise LifeError(f"{self._shown} has schema version {version}, and the latest known is {self.version}")
        return int(version)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _transaction(self) -> Iterator[Callable[..., sqlite3.Cursor]]:
        with self._errors(), self._connection:  # which commits, or rolls back
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection.execute

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError:  # from SQLite's complaint, which quotes the damage
            raise LifeError(f"{self._shown} is damaged") from None
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_FULL" or name in _FAILURES_TO_WRITE:
                cause = f"the disk is full, or failed; with room the same command resumes the {self.kind.name.lower()}"
                raise DiskFullError(f"cannot write {self._shown}: {cause}") from None
            if name == "SQLITE_CANTOPEN" and self._path:
                with file_errors("write", self._shown):  # SQLite does not say why, and the disk may take no more files
                    tempfile.TemporaryFile(dir=self._path.parent).close()
            kind = _BusyError if name.startswith("SQLITE_BUSY") else LifeError
            raise kind(f"cannot use {self._shown}: {error}") from None
