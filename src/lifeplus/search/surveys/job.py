"""The survey as a job."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any

from lifeplus.base.errors import LifeError, Message, note, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.catalogue.soup_ids import SoupSpec, parse_soup_id
from lifeplus.formats.files import as_path
from lifeplus.formats.kinds import FileKind
from lifeplus.jobs.job import Progress, ReportFile, with_options_of
from lifeplus.jobs.series import Series
from lifeplus.search.playing import play_soups
from lifeplus.search.soup_job import SoupJob
from lifeplus.search.surveys import tables
from lifeplus.search.surveys.results import Survey, SurveyedRule
from lifeplus.search.surveys.rule_range import RuleRange
from lifeplus.search.surveys.verdicts import FIRST_ROUND, Allowance
from lifeplus.search.tally import LIMIT, Tally
from lifeplus.world import Rule, World, WorldChoice

_NO_LIFESPAN = LIMIT + 1  # No soup lives so long, so no lifespan is measured.


@dataclass
class SurveyJob(SoupJob[Survey]):
    """A survey has a series of soups for each rule, and raises the series's goal round by round."""

    schema, unit = tables.SCHEMA, "rule"

    least: str | Rule
    greatest: str | Rule
    soups: int
    _: KW_ONLY
    sample: int | None = None
    patience: int | None = None

    def _read_options(self) -> None:
        self._range = RuleRange(self.least, self.greatest)
        if self.output is not None and as_path(self.output).suffix.lower() not in (".rle", ".rle3"):
            raise LifeError("a survey saves a pattern for each of several rules, so give a .rle or .rle3 file")
        self._rule_count = self._range.how_many(self.sample)
        self._read_soup_options(self.soups, WorldChoice(self._range.least).resolved(), default_seed="survey")
        patience = None if self.patience is None else whole_number(self.patience, Message("the patience"), least=1)
        self._allowance = Allowance(self._wanted, patience, self.keep_going)

    def _start(self) -> None:
        self._database.execute("INSERT INTO survey VALUES (?)", self._spec.soup_id(0))

    def _resume(self) -> None:
        stored, _ = parse_soup_id(str(self._database.only_row("SELECT first_soup FROM survey")[0]))
        self._default_to_seed_of(stored)
        if len({(spec.seed, spec.size, spec.density, spec.symmetry) for spec in (stored, self._spec)}) > 1:
            raise LifeError(
                "{} holds a survey of other soups, such as {}; give the same seed and options, or another file",
                self._database.quoted_path,
                quoted(stored.soup_id(0), 200),
            )

    def _stored_rules(self) -> Iterator[tuple[SoupSpec, Tally]]:
        """Yield the spec of each rule's soups, and the tally that the database holds for it."""
        for number in self._range.numbers(self._rule_count, self._spec.seed_bytes):
            spec = replace(self._spec, world=World(self._range.rule(number), self._spec.world.space))
            yield spec, tables.read_tally(self._database, spec.world.rule)

    def work(self) -> Iterator[Progress]:
        finished = played = most_stored = 0

        def all_series() -> Iterator[Series]:
            nonlocal finished, most_stored
            for spec, stored in self._stored_rules():
                task, goal = partial(play_soups, spec, _NO_LIFESPAN), self._allowance.goal(stored)
                finished, most_stored = finished + (stored.soups >= goal), max(most_stored, stored.soups)
                # The first round is one batch, so that only one worker compiles a rule that explodes.
                yield Series(task, stored.soups, goal, spec.world.rule, batch_size=FIRST_ROUND)

        yield Progress(finished, self._rule_count, played)
        for series, tally in self._in_batches(all_series()):
            if series.done == series.goal:
                series.goal = self._allowance.goal(tables.read_tally(self._database, series.subject))
            finished, played = finished + (series.done == series.goal), played + tally.soups
            yield Progress(finished, self._rule_count, played)
        if most_stored > self._wanted:
            note("The survey holds up to {:,} soups of a rule already, and all of them are shown.", most_stored)

    def _stored_items(self, subject: Rule) -> int:
        return tables.read_soups(self._database, subject)

    def _store(self, series: Series, found: Tally) -> None:
        tables.add_tally(self._database, series.subject, found)

    def results(self) -> Survey:
        """Rules that have had no soups are left out."""
        rules = tuple(SurveyedRule.of(spec, tally) for spec, tally in self._stored_rules() if tally.soups)
        return Survey(self._range.least, self._range.greatest, rules, self._spec)

    def is_empty(self, results: Survey) -> bool:
        return not results.rules

    def _report_files(self) -> list[ReportFile]:
        return [ReportFile(self.output, FileKind.PATTERN, Survey.as_rle), *super()._report_files()]


@with_options_of(SurveyJob)
def survey(*arguments: Any, **options: Any) -> Survey:
    """Play up to so many soups in each rule from the least to the greatest, and list its character and its ships.

    The keywords are the options of `lifeplus survey`. With `db` the survey is kept in that file, and the same call
    resumes it after an error or Ctrl-C.
    """
    return SurveyJob(*arguments, **options).complete()
