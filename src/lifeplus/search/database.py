"""A census in SQLite. The format is promised: a later schema must come with the means to open this one.

It always holds exactly the soups from 0 up to `search.soups`, since each batch is added in one transaction, in order.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from lifeplus.base.errors import FormatError, LifeError, quoted
from lifeplus.catalogue.soup_ids import SoupSpec, parse_soup_id
from lifeplus.formats.kinds import FileKind
from lifeplus.search.old_codes import current_code
from lifeplus.search.rule_comparison import play_alike
from lifeplus.search.store import Store, is_sound
from lifeplus.search.tally import MOST_LONGEST, MOST_SAMPLES, UNSETTLED, Counts, Tally
from lifeplus.world import USUAL_SOURCES, RuleSources
from lifeplus.world.rules.larger_than_life import played_literally

SCHEMA_VERSION = 3
"""Version 1 had no table `rule`, other apgcodes for hexagonal rules, packed spheres and dying states, and no count of
guns and puffers. Version 2 has the same tables as 3, but in it Larger than Life plays birth on 0 literally."""
_RULE_TABLE = "CREATE TABLE rule (definition TEXT NOT NULL)"  # it has a row if the rule came from a file
_EMITTERS_COLUMN = "emitters_from INTEGER NOT NULL DEFAULT 0"
_SCHEMA = (
    f"CREATE TABLE search (first_soup TEXT NOT NULL, soups INTEGER NOT NULL, {_EMITTERS_COLUMN})",
    "CREATE TABLE counts (kind TEXT, name TEXT, count INTEGER NOT NULL, PRIMARY KEY (kind, name)) WITHOUT ROWID",
    "CREATE TABLE samples (kind TEXT, name TEXT, soup INTEGER, PRIMARY KEY (kind, name, soup)) WITHOUT ROWID",
    "CREATE TABLE longest (soup INTEGER PRIMARY KEY, lifespan INTEGER NOT NULL)",
    _RULE_TABLE,
)
_ADD_COUNT = "INSERT INTO counts VALUES (?, ?, ?) ON CONFLICT (kind, name) DO UPDATE SET count = count + excluded.count"
_COUNT_SAMPLES = "SELECT count(*) FROM samples WHERE kind = ? AND name = ?"
_LONGEST_FIRST = f"ORDER BY lifespan DESC, soup LIMIT {MOST_LONGEST}"


class Database(Store):
    kind, version = FileKind.CENSUS, SCHEMA_VERSION

    def spec(self) -> SoupSpec | None:
        """None if no search has begun here."""
        with self._errors():
            if not (version := self._held_version()):
                return None
            searches = self._connection.execute("SELECT first_soup FROM search").fetchall()
            rules = self._connection.execute("SELECT definition FROM rule").fetchall() if version > 1 else []
        if len(searches) != 1:
            raise LifeError(f"{self._shown} is damaged: it does not say which search it holds")
        spec = parse_soup_id(str(searches[0][0]), RuleSources([str(text) for (text,) in rules]))[0]
        if version < 3:
            return replace(spec, world=replace(spec.world, rule=played_literally(spec.world.rule)))
        return spec

    def _begin(self, spec: SoupSpec) -> None:
        if (held := self.spec()) is None:
            self._create(_SCHEMA)
            self._connection.execute("INSERT INTO search VALUES (?, 0, 0)", [spec.soup_id(0)])
            if definition := spec.world.rule.definition:
                self._connection.execute("INSERT INTO rule VALUES (?)", [definition])
        elif held.soup_id(0) != spec.soup_id(0):
            raise LifeError(
                f"{self._shown} holds another search, whose first soup is {quoted(held.soup_id(0), 200)}; "
                "give the same rule, seed and options, or another file"
            )
        elif held != spec and not play_alike(held.world.rule, spec.world.rule):
            raise LifeError(
                f"{self._shown} was begun with another version of the rule file {quoted(spec.world.rule)}: the file's "
                "text differs in its states, transitions or symmetries; restore it from the database's table 'rule', "
                "or give another database"
            )
        elif self._held_version() == 1:
            self._migrate(spec)

    def _migrate(self, spec: SoupSpec) -> None:
        """Objects that had several codes are counted as one."""
        self._connection.execute(f"ALTER TABLE search ADD COLUMN {_EMITTERS_COLUMN}")
        held = self._tally()
        if held.endings.totals[UNSETTLED] and not spec.world.space.edge:
            self._connection.execute("UPDATE search SET emitters_from = soups")
        old, objects = held.objects, Counts()
        try:
            for code, total in old.totals.items():
                objects.add(current_code(code, spec.world.rule.uncoloured), total, old.samples.get(code, ()))
        except FormatError as error:
            raise LifeError(f"{self._shown} is damaged: {error}") from None
        self._replace_counts("object", objects)
        self._connection.execute(_RULE_TABLE)
        self._connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def _replace_counts(self, kind: str, counts: Counts) -> None:
        for table in "counts", "samples":
            self._connection.execute(f"DELETE FROM {table} WHERE kind = ?", [kind])
        self._add_counts(kind, counts)

    def _add_counts(self, kind: str, counts: Counts) -> None:
        execute = self._connection.execute
        for name, total in counts.totals.items():
            execute(_ADD_COUNT, [kind, name, total])
            (held,) = execute(_COUNT_SAMPLES, [kind, name]).fetchone()
            for soup in counts.samples.get(name, [])[: MOST_SAMPLES - held]:
                execute("INSERT INTO samples VALUES (?, ?, ?)", [kind, name, soup])

    def add(self, first: int, tally: Tally) -> None:
        """Count the soups from `first` on, which must be the next."""
        with self._transaction() as execute:
            if not execute("UPDATE search SET soups = soups + ? WHERE soups = ?", [tally.soups, first]).rowcount:
                raise LifeError(f"another search is adding to {self._shown}")
            self._add_counts("object", tally.objects)
            self._add_counts("ending", tally.endings)
            for pair in tally.longest:
                execute("INSERT INTO longest VALUES (?, ?)", pair)
            execute(f"DELETE FROM longest WHERE soup NOT IN (SELECT soup FROM longest {_LONGEST_FIRST})")

    def recount_unsettled(self, tallies: Sequence[Tally]) -> None:
        """Put these in the place of all the unsettled soups, so that every soup is counted in the same way."""
        with self._transaction() as execute:
            held = self._tally()
            if not held.emitters_from or held.endings.totals.pop(UNSETTLED, 0) != len(tallies):
                raise LifeError(f"another search is adding to {self._shown}")
            held.endings.samples.pop(UNSETTLED, None)
            for tally in tallies:
                held.objects.merge(tally.objects)
                held.endings.merge(tally.endings)
            self._replace_counts("object", held.objects)
            self._replace_counts("ending", held.endings)
            execute("UPDATE search SET emitters_from = 0")

    def tally(self) -> Tally:
        with self._transaction():
            return self._tally()

    def _tally(self) -> Tally:
        execute = self._connection.execute
        searches = execute("SELECT soups, emitters_from FROM search").fetchall()
        totals = execute("SELECT kind, name, count FROM counts").fetchall()
        samples = execute("SELECT kind, name, soup FROM samples ORDER BY kind, name, soup").fetchall()
        longest = execute(f"SELECT soup, lifespan FROM longest {_LONGEST_FIRST}").fetchall()
        if len(searches) != 1 or not is_sound([*searches, *longest], totals, samples):
            raise LifeError(f"{self._shown} is damaged: its tables do not hold a census")
        tally = Tally(searches[0][0], longest=longest, emitters_from=searches[0][1])
        kinds = {"object": tally.objects, "ending": tally.endings}
        for kind, name, total in totals:
            kinds[kind].totals[name] = total
        for kind, name, soup in samples:
            kinds[kind].samples.setdefault(name, []).append(soup)
        return tally


def stored_rule(path: Path, world: str) -> str | None:
    """The rule file that a census holds, so that it can be resumed on a machine whose folders lack that."""
    if not path.is_file() or USUAL_SOURCES.in_folders(world.partition(":")[0].strip()):
        return None
    with closing(Database(path)) as database:
        spec = database.spec()
    return spec.world.rule.definition if spec else None
