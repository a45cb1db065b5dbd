"""The census as a job."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lifeplus.base.errors import LifeError, Message, note, quoted
from lifeplus.base.quantities import counted
from lifeplus.formats.files import PathLike, check_destination
from lifeplus.formats.kinds import FileKind
from lifeplus.jobs.job import Progress, ReportFile, with_options_of
from lifeplus.jobs.series import Series
from lifeplus.objects import can_be_split
from lifeplus.search import tables, upgrade
from lifeplus.search.playing import play_soups
from lifeplus.search.results import Census
from lifeplus.search.rule_comparison import play_alike
from lifeplus.search.soup_job import SoupJob
from lifeplus.search.tally import UNSETTLED, Tally
from lifeplus.world import USUAL_SOURCES, Rule, RuleSources, World, WorldChoice

_TRIAL_SOUPS = 20
"""If three quarters of the first so many soups never settle, the rule is taken to explode."""


@dataclass
class CensusJob(SoupJob[Census]):
    """A census is a single series of soups."""

    schema, unit = tables.SCHEMA, "soup"

    soups: int
    rule: str | Rule | World | None = None
    size: str | Sequence[int | None] | None = None
    edge: str | None = None
    colours: int | None = None
    csv: PathLike | None = field(default=None, kw_only=True)

    def _read_options(self) -> None:
        choice = WorldChoice.from_keywords(self.rule, self.size, self.edge, self.colours, self._rule_sources())
        world = choice.resolved()
        if not (world.space.board or can_be_split(world.rule)):
            raise LifeError(
                "objects are not told apart under {}, so search it on a board, such as --size 64x64", world.rule
            )
        if self.output is not None:
            if world.space.edge:
                raise LifeError("a census on a board counts endings, so it has no objects to save")
            check_destination(self.output, world.rule.dimensions)
        self._read_soup_options(self.soups, world, default_seed=os.urandom(4).hex())

    def _rule_sources(self) -> RuleSources:
        """On a machine whose folders lack the rule's file, a census resumes with the copy in its database."""
        if self.db and isinstance(self.rule, str) and not USUAL_SOURCES.in_folders(self.rule.partition(":")[0].strip()):
            return tables.rule_sources_in(self.db)
        return USUAL_SOURCES

    def _start(self) -> None:
        tables.write_spec(self._database, self._spec)

    def _resume(self) -> None:
        upgrade.upgrade_schema(self._database)
        self._default_to_seed_of(stored := tables.read_spec(self._database))
        path, rule = self._database.quoted_path, self._spec.world.rule
        if stored.soup_id(0) != self._spec.soup_id(0):
            raise LifeError(
                "{} holds another search, whose first soup is {}; give the same rule, seed and options, or another "
                "file",
                path,
                quoted(stored.soup_id(0), 200),
            )
        if stored != self._spec and not play_alike(stored.world.rule, rule):
            raise LifeError(
                "{} was begun with another version of the rule file {}: the file's text differs in its states, "
                "transitions or symmetries; restore it from the database's table 'rule', or give another database",
                path,
                quoted(rule),
            )

    def work(self) -> Iterator[Progress]:
        if (stored := self._tally().soups) > self._wanted:
            note("The census holds {:,} soups already, and all of them are shown.", stored)
        yield Progress(stored, self._wanted, stored)
        upgrade.recount_unsettled(self._database, self._spec, self._pool)
        if self._spec.world.space.board is None:
            yield from self._extend_to(min(self._wanted, _TRIAL_SOUPS))
            self._check_settling(self._tally())
        yield from self._extend_to(self._wanted)

    def _extend_to(self, goal: int) -> Iterator[Progress]:
        so_far = self._tally()
        series = Series(partial(play_soups, self._spec, so_far.least_lifespan), so_far.soups, goal)
        for _, tally in self._in_batches([series]):
            so_far.add_lifespans(tally.longest)
            series.task = partial(play_soups, self._spec, so_far.least_lifespan)
            yield Progress(series.done, self._wanted, series.done)

    def _check_settling(self, tally: Tally) -> None:
        unsettled = tally.endings.totals[UNSETTLED]
        if 4 * unsettled >= 3 * tally.soups:
            never = Message("{:,} of {} never settled", unsettled, counted(tally.soups, "soup"))
            finding = Message("{} seems to explode: {}", self._spec.world, never)
            if self._wanted > tally.soups and not self.keep_going:
                raise LifeError("{}; search it on a board with --size, or use --keep-going", finding)
            note("{}.", finding)

    def _stored_items(self, subject: None) -> int:
        return tables.read_head(self._database).soups

    def _store(self, series: Series, found: Tally) -> None:
        tables.add_tally(self._database, found)

    def _tally(self) -> Tally:
        with self._database.transaction():
            return tables.read_tally(self._database)

    def results(self) -> Census:
        return Census.of(self._spec, self._tally(), tables.read_head(self._database).emitters_from)

    def is_empty(self, results: Census) -> bool:
        return not results.soups

    def _report_files(self) -> list[ReportFile]:
        table = ReportFile(self.csv, FileKind.TABLE, Census.as_csv)
        return [table, ReportFile(self.output, FileKind.PATTERN, Census.as_stamp), *super()._report_files()]


@with_options_of(CensusJob)
def census(*arguments: Any, **options: Any) -> Census:
    """Play random soups, and count the objects that they leave, or on a board how they end.

    The keywords are the options of `lifeplus search`. With `db` the census is kept in that file, and the same call
    resumes it after an error or Ctrl-C. With no `seed` it takes the database's, or a random one.
    """
    return CensusJob(*arguments, **options).complete()
