"""The tables of a census's database, in the present version. `upgrade.py` brings older files to this version.

The format is promised, so a change to it needs a new version and a step in `upgrade.py`.
"""

from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from lifeplus.base.errors import LifeError, Message
from lifeplus.catalogue.soup_ids import SoupSpec, parse_soup_id
from lifeplus.formats.files import PathLike
from lifeplus.formats.kinds import APPLICATIONS, FileKind
from lifeplus.jobs.database import Database, Schema
from lifeplus.search.tally import MOST_LONGEST, MOST_SAMPLES, Tally, are_sound
from lifeplus.world import USUAL_SOURCES, RuleSources

_TABLES = (
    "CREATE TABLE search (first_soup TEXT NOT NULL, soups INTEGER NOT NULL, emitters_from INTEGER NOT NULL DEFAULT 0)",
    "CREATE TABLE counts (kind TEXT, name TEXT, count INTEGER NOT NULL, PRIMARY KEY (kind, name)) WITHOUT ROWID",
    "CREATE TABLE samples (kind TEXT, name TEXT, soup INTEGER, PRIMARY KEY (kind, name, soup)) WITHOUT ROWID",
    "CREATE TABLE longest (soup INTEGER PRIMARY KEY, lifespan INTEGER NOT NULL)",
    "CREATE TABLE rule (definition TEXT NOT NULL)",  # It has a row if the rule came from a file.
)
SCHEMA = Schema("census", APPLICATIONS[FileKind.CENSUS], 3, _TABLES, FileKind.CENSUS)
_ADD_COUNT = "INSERT INTO counts VALUES (?, ?, ?) ON CONFLICT (kind, name) DO UPDATE SET count = count + excluded.count"
_LONGEST_FIRST = f"ORDER BY lifespan DESC, soup LIMIT {MOST_LONGEST}"


class Head(NamedTuple):
    """The one row of the table `search`."""

    first_soup: str
    soups: int
    emitters_from: int


def read_head(database: Database) -> Head:
    return Head(*database.only_row("SELECT first_soup, soups, emitters_from FROM search"))


def write_spec(database: Database, spec: SoupSpec) -> None:
    database.execute("INSERT INTO search VALUES (?, 0, 0)", spec.soup_id(0))
    if definition := spec.world.rule.definition:
        database.execute("INSERT INTO rule VALUES (?)", definition)


def read_spec(database: Database) -> SoupSpec:
    return parse_soup_id(str(read_head(database).first_soup), _rule_sources(database))[0]


def _rule_sources(database: Database) -> RuleSources:
    return RuleSources([str(text) for (text,) in database.execute("SELECT definition FROM rule")])


def rule_sources_in(path: PathLike) -> RuleSources:
    """Return the rule file that a census holds. A fault in the database is left to be reported when the job begins."""
    if Path(path).is_file():
        with suppress(LifeError), closing(Database(path, SCHEMA)) as database:
            return _rule_sources(database)
    return USUAL_SOURCES


def add_tally(database: Database, tally: Tally) -> None:
    """Add the tally of the soups that follow the stored ones."""
    database.execute("UPDATE search SET soups = soups + ?", tally.soups)
    for kind, counts in tally.by_kind.items():
        for name, total in counts.totals.items():
            database.execute(_ADD_COUNT, kind, name, total)
            stored = database.execute("SELECT soup FROM samples WHERE kind = ? AND name = ?", kind, name)
            for soup in counts.samples.get(name, [])[: MOST_SAMPLES - len(stored)]:
                database.execute("INSERT INTO samples VALUES (?, ?, ?)", kind, name, soup)
    for soup, lifespan in tally.longest:
        database.execute("INSERT INTO longest VALUES (?, ?)", soup, lifespan)
    database.execute(f"DELETE FROM longest WHERE soup NOT IN (SELECT soup FROM longest {_LONGEST_FIRST})")


def read_tally(database: Database) -> Tally:
    """Call it within a transaction, so that all the tables are read at one moment."""
    head = read_head(database)
    totals = database.execute("SELECT kind, name, count FROM counts")
    samples = database.execute("SELECT kind, name, soup FROM samples ORDER BY kind, name, soup")
    longest = database.execute(f"SELECT soup, lifespan FROM longest {_LONGEST_FIRST}")
    if not are_sound([head[1:], *longest], totals, samples):
        raise database.damaged(Message("its tables do not hold a census"))
    tally = Tally(head.soups, longest=longest)
    for kind, name, total in totals:
        tally.by_kind[kind].totals[name] = total
    for kind, name, soup in samples:
        tally.by_kind[kind].samples.setdefault(name, []).append(soup)
    return tally
