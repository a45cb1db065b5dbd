"""A survey in SQLite. The format is promised: a later schema must come with the means to open this one.

For each rule it holds exactly the soups from 0 up to `rules.soups`. Those do not depend on the range that the rule was
met in, so surveys of several ranges can share a file.
"""

from lifeplus.base.errors import LifeError, quoted
from lifeplus.catalogue.soup_ids import SoupSpec, parse_soup_id
from lifeplus.formats.apgcode import is_ship
from lifeplus.formats.kinds import FileKind
from lifeplus.search.linear_growth import PREFIX
from lifeplus.search.store import Store, is_sound
from lifeplus.search.tally import Tally
from lifeplus.world.rules import Rule

_SCHEMA = (
    "CREATE TABLE survey (first_soup TEXT NOT NULL)",
    "CREATE TABLE rules (rule TEXT PRIMARY KEY, soups INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE counts (rule TEXT, kind TEXT, name TEXT, count INTEGER NOT NULL, soup INTEGER NOT NULL, "
    "PRIMARY KEY (rule, kind, name)) WITHOUT ROWID",
)
_ADD_COUNT = (
    "INSERT INTO counts VALUES (?, ?, ?, ?, ?) "
    "ON CONFLICT (rule, kind, name) DO UPDATE SET count = count + excluded.count"
)


class SurveyDatabase(Store):
    """Of the objects it keeps only ships, guns and puffers, and of the samples only the first."""

    kind, version = FileKind.SURVEY, 1

    def spec(self) -> SoupSpec | None:
        """In the rule that it began with."""
        with self._errors():
            if not self._held_version():
                return None
            surveys = self._connection.execute("SELECT first_soup FROM survey").fetchall()
        if len(surveys) != 1:
            raise LifeError(f"{self._shown} is damaged: it does not say which survey it holds")
        return parse_soup_id(str(surveys[0][0]))[0]

    def _begin(self, spec: SoupSpec) -> None:
        if (held := self.spec()) is None:
            self._create(_SCHEMA)
            self._connection.execute("INSERT INTO survey VALUES (?)", [spec.soup_id(0)])
        elif _kind_of_soups(held) != _kind_of_soups(spec):
            raise LifeError(
                f"{self._shown} holds a survey of other soups, such as {quoted(held.soup_id(0), 200)}; "
                "give the same seed and options, or another file"
            )

    def add(self, rule: Rule, first: int, tally: Tally) -> None:
        """Count that rule's soups from `first` on, which must be the next."""
        name = str(rule)
        with self._transaction() as execute:
            execute("INSERT OR IGNORE INTO rules VALUES (?, 0)", [name])
            extended = "UPDATE rules SET soups = soups + ? WHERE rule = ? AND soups = ?"
            if not execute(extended, [tally.soups, name, first]).rowcount:
                raise LifeError(f"another survey is adding to {self._shown}")
            for kind, counts in ("object", tally.objects), ("ending", tally.endings):
                for code, total in counts.totals.items():
                    if kind == "ending" or is_ship(code) or code.startswith(PREFIX):
                        execute(_ADD_COUNT, [name, kind, code, total, counts.samples[code][0]])

    def tally(self, rule: Rule) -> Tally:
        with self._transaction() as execute:
            soups = execute("SELECT soups FROM rules WHERE rule = ?", [str(rule)]).fetchone() or (0,)
            rows = execute("SELECT kind, name, count, soup FROM counts WHERE rule = ?", [str(rule)]).fetchall()
        if not is_sound([soups, *(row[3:] for row in rows)], [row[:3] for row in rows], []):
            raise LifeError(f"{self._shown} is damaged: its tables do not hold a survey")
        tally = Tally(soups[0])
        for kind, name, total, soup in rows:
            (tally.objects if kind == "object" else tally.endings).add(name, total, [soup])
        if tally.endings.totals.total() != tally.soups:
            raise LifeError(f"{self._shown} is damaged: the endings of {rule} do not add up to its soups")
        return tally


def _kind_of_soups(spec: SoupSpec) -> tuple[object, ...]:
    return spec.seed, spec.size, spec.density, spec.symmetry
