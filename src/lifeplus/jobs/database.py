"""The SQLite file in which a job is kept.

It is in SQLite's WAL mode, in which a program that reads the file never holds up the one that writes.
"""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from lifeplus.base.errors import DiskFullError, LifeError, Message, note, quoted
from lifeplus.formats.files import PathLike, check_writable, file_errors
from lifeplus.formats.kinds import FileKind, application_of

_BUSY_SECONDS = 5
_FAILURES_TO_WRITE = {f"SQLITE_IOERR_{step}" for step in ("WRITE", "FSYNC", "DIR_FSYNC", "TRUNCATE", "SHMSIZE")}


class Schema(NamedTuple):
    """The format of one kind of job's database."""

    name: str
    """What messages call the job, such as `census`."""
    mark: bytes
    """Four bytes, stored as SQLite's `application_id`."""
    version: int
    tables: Sequence[str]
    """The statements that make the tables."""
    kind: FileKind = FileKind.DATABASE


class _BusyError(LifeError):
    """Another program has locked the file."""


class Database:
    """With no path the database is kept in memory. Nothing is written before `begin`."""

    def __init__(self, path: PathLike | None, schema: Schema) -> None:
        self._path, self._schema = None if path is None else Path(path), schema
        self.quoted_path = quoted(self._path, 200)
        if file := self._path:  # It is checked first, since merely opening another program's database could change it.
            check_writable(file, schema.kind)
            if file.exists() and not (file.is_file() and application_of(file) in (None, schema.mark)):
                raise LifeError("{} is not a lifeplus {}", self.quoted_path, Message(schema.name))
        with self._errors_explained():
            self._connection = sqlite3.connect(
                file.absolute() if file else ":memory:", timeout=_BUSY_SECONDS, isolation_level=None
            )

    def begin(self, start: Callable[[], None], resume: Callable[[], None]) -> None:
        """Make the tables and call `start` if the file is empty, or else call `resume`. An error changes nothing."""
        for attempt in count():
            try:
                with self.transaction():
                    if self.stored_version():
                        resume()
                    else:
                        self._create_tables()
                        start()
                self.execute("PRAGMA journal_mode = WAL")  # This comes last, so that the mark is in the main file.
                return
            except _BusyError:
                if not attempt:
                    note("Waiting for another program to finish with {}.", self.quoted_path)

    def _create_tables(self) -> None:
        self.execute(f"PRAGMA application_id = {int.from_bytes(self._schema.mark)}")
        self.execute(f"PRAGMA user_version = {self._schema.version}")
        for statement in self._schema.tables:
            self.execute(statement)

    def stored_version(self) -> int:
        """Return the version of the file's schema, or 0 if the file is empty. An unknown version is refused."""
        version, latest = int(self.execute("PRAGMA user_version")[0][0]), self._schema.version
        is_empty = not version and not self.execute("SELECT 1 FROM sqlite_master")
        if not (is_empty or 1 <= version <= latest):
            raise LifeError("{} has schema version {}, and the latest known is {}", self.quoted_path, version, latest)
        return version

    def execute(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        """Run one statement, and return its rows."""
        with self._errors_explained():
            return self._connection.execute(statement, values).fetchall()

    def only_row(self, query: str) -> tuple[Any, ...]:
        """Return the row of a table that must have exactly one."""
        if len(rows := self.execute(query)) != 1:
            raise self.damaged(Message("it does not say which {} it holds", Message(self._schema.name)))
        return rows[0]

    def damaged(self, reason: object) -> LifeError:
        return LifeError("{} is damaged: {}", self.quoted_path, reason)

    def in_use(self) -> LifeError:
        return LifeError("another search is adding to {}", self.quoted_path)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the block's changes at its end, or roll them back after an error."""
        with self._errors_explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError:  # SQLite's own message quotes the damaged bytes.
            raise self.damaged(Message("it holds bytes that are not text")) from None
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_FULL" or name in _FAILURES_TO_WRITE:
                cause = Message(
                    "the disk is full, or failed; with room the same command resumes the {}", Message(self._schema.name)
                )
                raise DiskFullError("cannot write {}: {}", self.quoted_path, cause) from None
            if name == "SQLITE_CANTOPEN" and self._path:
                with file_errors(
                    Message("write"), self.quoted_path
                ):  # SQLite gives no cause, so try to make a file there.
                    tempfile.TemporaryFile(dir=self._path.parent).close()
            kind = _BusyError if name.startswith("SQLITE_BUSY") else LifeError
            raise kind("cannot use {}: {}", self.quoted_path, error) from None
