"""The tables of a survey's database. The format is promised, so a change to it needs a new version and an upgrade.

Of the objects they keep only ships, guns and puffers, and of the samples only the first. A rule's counts do not depend
on the range in which the rule was met, so surveys of several ranges can share a file.
"""

from lifeplus.analysis.growth import YL_PREFIX
from lifeplus.base.errors import Message
from lifeplus.formats.apgcode import is_ship
from lifeplus.formats.kinds import APPLICATIONS, FileKind
from lifeplus.jobs.database import Database, Schema
from lifeplus.search.tally import Tally, are_sound
from lifeplus.world import Rule

_TABLES = (
    "CREATE TABLE survey (first_soup TEXT NOT NULL)",
    "CREATE TABLE rules (rule TEXT PRIMARY KEY, soups INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE counts (rule TEXT, kind TEXT, name TEXT, count INTEGER NOT NULL, soup INTEGER NOT NULL, "
    "PRIMARY KEY (rule, kind, name)) WITHOUT ROWID",
)
SCHEMA = Schema("survey", APPLICATIONS[FileKind.SURVEY], 1, _TABLES, FileKind.SURVEY)
_ADD_SOUPS = "INSERT INTO rules VALUES (?, ?) ON CONFLICT (rule) DO UPDATE SET soups = soups + excluded.soups"
_ADD_COUNT = (
    "INSERT INTO counts VALUES (?, ?, ?, ?, ?) "
    "ON CONFLICT (rule, kind, name) DO UPDATE SET count = count + excluded.count"
)


def add_tally(database: Database, rule: Rule, tally: Tally) -> None:
    """Add the tally of the soups that follow the rule's stored ones."""
    database.execute(_ADD_SOUPS, spelling := str(rule), tally.soups)
    for kind, counts in tally.by_kind.items():
        for name, total in counts.totals.items():
            if kind == "ending" or is_ship(name) or name.startswith(YL_PREFIX):
                database.execute(_ADD_COUNT, spelling, kind, name, total, counts.samples[name][0])


def read_soups(database: Database, rule: Rule) -> int:
    rows: list[tuple[int]] = database.execute("SELECT soups FROM rules WHERE rule = ?", str(rule))
    return rows[0][0] if rows else 0


def read_tally(database: Database, rule: Rule) -> Tally:
    with database.transaction():
        tally = Tally(read_soups(database, rule))
        rows = database.execute("SELECT kind, name, count, soup FROM counts WHERE rule = ?", str(rule))
    if not are_sound([(tally.soups,), *(row[3:] for row in rows)], [row[:3] for row in rows], []):
        raise database.damaged(Message("its tables do not hold a survey"))
    for kind, name, total, soup in rows:
        tally.by_kind[kind].add(name, total, [soup])
    if tally.endings.totals.total() != tally.soups:
        raise database.damaged(Message("the endings of {} do not add up to its soups", rule))
    return tally
