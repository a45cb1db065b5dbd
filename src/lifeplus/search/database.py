"""A census in SQLite. The format is promised: a later schema must come with the means to open this one.

It always holds exactly the soups from 0 up to `search.soups`, since each batch is added in one transaction, in order.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from lifeplus.base.errors import DiskFullError, LifeError, quoted
from lifeplus.catalogue.soup_ids import Recipe, parse_sample_id
from lifeplus.formats.files import check_writable
from lifeplus.search.tally import MOST_LONGEST, MOST_SAMPLES, Tally

SCHEMA_VERSION = 1
_APPLICATION = b"Lif+"
_SQLITE, _APPLICATION_AT = b"SQLite format 3\0", 68
_SCHEMA = (
    f"PRAGMA application_id = {int.from_bytes(_APPLICATION)}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
    "CREATE TABLE search (first_soup TEXT NOT NULL, soups INTEGER NOT NULL)",
    "CREATE TABLE counts (kind TEXT, name TEXT, count INTEGER NOT NULL, PRIMARY KEY (kind, name)) WITHOUT ROWID",
    "CREATE TABLE samples (kind TEXT, name TEXT, soup INTEGER, PRIMARY KEY (kind, name, soup)) WITHOUT ROWID",
    "CREATE TABLE longest (soup INTEGER PRIMARY KEY, lifespan INTEGER NOT NULL)",
)
_ADD_COUNT = "INSERT INTO counts VALUES (?, ?, ?) ON CONFLICT (kind, name) DO UPDATE SET count = count + excluded.count"
_COUNT_SAMPLES = "SELECT count(*) FROM samples WHERE kind = ? AND name = ?"
_LONGEST_FIRST = f"ORDER BY lifespan DESC, soup LIMIT {MOST_LONGEST}"

Row = tuple[object, ...]


def _is_sound(numbers: list[Row], totals: list[Row], samples: list[Row]) -> bool:
    """SQLite has no checksums, and lets any column hold anything."""
    named = [*totals, *samples]
    figures = [*chain(*numbers), *(row[2] for row in named)]
    return (
        all(kind in ("object", "ending") and isinstance(name, str) for kind, name, _ in named)
        and all(isinstance(figure, int) and figure >= 0 for figure in figures)
        and all(count for *_, count in totals)
    )


class Database:
    """With no path it is kept in memory. Nothing is written before `begin`."""

    def __init__(self, path: Path | None) -> None:
        self._shown = quoted(path, 200)
        if path:
            self._check(path)
        with self._errors():
            self._connection = sqlite3.connect(path.absolute() if path else ":memory:", isolation_level=None)

    def _check(self, path: Path) -> None:
        """Merely opening another program's database could change it, so its header is read as bytes first."""
        check_writable(path)
        if not path.exists():
            return
        try:
            if path.is_file():
                with path.open("rb") as stream:
                    head = stream.read(_APPLICATION_AT + len(_APPLICATION))
                if not head or (head.startswith(_SQLITE) and head[_APPLICATION_AT:] == _APPLICATION):
                    return
        except OSError as error:
            raise LifeError(f"cannot read {self._shown}: {str(error.strerror).lower()}") from None
        raise LifeError(f"{self._shown} is not a lifeplus census")

    def recipe(self) -> Recipe | None:
        """None if no search has begun here."""
        with self._errors():
            (version,) = self._connection.execute("PRAGMA user_version").fetchone()
            if not version and not self._connection.execute("SELECT 1 FROM sqlite_master").fetchall():
                return None
            if version != SCHEMA_VERSION:
                raise LifeError(f"{self._shown} has schema version {version}, and this lifeplus reads {SCHEMA_VERSION}")
            searches = self._connection.execute("SELECT first_soup FROM search").fetchall()
        if len(searches) != 1:
            raise LifeError(f"{self._shown} is damaged: it does not say which search it holds")
        return parse_sample_id(str(searches[0][0]))[0]

    def begin(self, recipe: Recipe) -> None:
        """Start that search here, unless it has started already."""
        with self._transaction() as execute:
            if (held := self.recipe()) is None:
                for statement in _SCHEMA:
                    execute(statement)
                execute("INSERT INTO search VALUES (?, 0)", [recipe.sample_id(0)])
            elif held != recipe:
                raise LifeError(
                    f"{self._shown} holds another search, whose first soup is {quoted(held.sample_id(0), 200)}; "
                    "give the same rule, seed and options, or another file"
                )

    def add(self, first: int, tally: Tally) -> None:
        """Count the soups from `first` on, which must be the next."""
        with self._transaction() as execute:
            if not execute("UPDATE search SET soups = soups + ? WHERE soups = ?", [tally.soups, first]).rowcount:
                raise LifeError(f"another search is adding to {self._shown}")
            for kind, counts in ("object", tally.objects), ("ending", tally.endings):
                for name, count in counts.totals.items():
                    execute(_ADD_COUNT, [kind, name, count])
                    (held,) = execute(_COUNT_SAMPLES, [kind, name]).fetchone()
                    for soup in counts.samples[name][: MOST_SAMPLES - held]:
                        execute("INSERT INTO samples VALUES (?, ?, ?)", [kind, name, soup])
            for pair in tally.longest:
                execute("INSERT INTO longest VALUES (?, ?)", pair)
            execute(f"DELETE FROM longest WHERE soup NOT IN (SELECT soup FROM longest {_LONGEST_FIRST})")

    def tally(self) -> Tally:
        with self._transaction() as execute:
            searches = execute("SELECT soups FROM search").fetchall()
            totals = execute("SELECT kind, name, count FROM counts").fetchall()
            samples = execute("SELECT kind, name, soup FROM samples ORDER BY kind, name, soup").fetchall()
            longest = execute(f"SELECT soup, lifespan FROM longest {_LONGEST_FIRST}").fetchall()
        if len(searches) != 1 or not _is_sound([*searches, *longest], totals, samples):
            raise LifeError(f"{self._shown} is damaged: its tables do not hold a census")
        tally = Tally(searches[0][0], longest=longest)
        kinds = {"object": tally.objects, "ending": tally.endings}
        for kind, name, count in totals:
            kinds[kind].totals[name] = count
        for kind, name, soup in samples:
            kinds[kind].samples.setdefault(name, []).append(soup)
        return tally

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
            full = getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
            if full:
                cause = "the disk is full, or failed; with room the same command resumes the search"
                raise DiskFullError(f"cannot write {self._shown}: {cause}") from None
            raise LifeError(f"cannot use {self._shown}: {error}") from None
