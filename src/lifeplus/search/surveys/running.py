"""A survey from its options to its files, for the library and the command alike."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import NamedTuple

from lifeplus.base.errors import note
from lifeplus.base.quantities import whole_number
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats.files import PathLike, replacing
from lifeplus.formats.kinds import FileKind
from lifeplus.search import options
from lifeplus.search.runs import Run
from lifeplus.search.series import Series, played_in_order
from lifeplus.search.surveys.database import SurveyDatabase
from lifeplus.search.surveys.results import Survey, SurveyedRule
from lifeplus.search.surveys.rule_range import RuleRange
from lifeplus.search.surveys.verdicts import Allowance
from lifeplus.search.tally import LIMIT
from lifeplus.world import World, WorldChoice
from lifeplus.world.rules import Rule

_SEED = "survey"
_NO_LIFESPAN = LIMIT + 1  # no soup lives so long, so none is measured
_FIRST_BATCH = 4  # soups: a whole round, so that only one worker compiles a rule that explodes


def survey(
    least: str | Rule,
    greatest: str | Rule,
    soups: int,
    *,
    sample: int | None = None,
    seed: str | int | None = None,
    symmetry: str | None = None,
    soup_size: str | int | Sequence[int] | None = None,
    density: float | None = None,
    patience: int | None = None,
    keep_going: bool = False,
    db: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    html: PathLike | None = None,
) -> Survey:
    """Play up to so many soups in each rule from the least to the greatest, and list its character and its ships.

    The keywords are the options of `lifeplus survey`. With `db` the survey is kept in that file, and the same call
    resumes it after an error or Ctrl-C.
    """
    run = Surveying(
        least,
        greatest,
        soups,
        sample=sample,
        seed=seed,
        symmetry=symmetry,
        soup_size=soup_size,
        density=density,
        patience=patience,
        keep_going=keep_going,
        db=db,
        workers=workers,
        scheduler=scheduler,
        html=html,
    )
    return run.complete()


class Progress(NamedTuple):
    rules: int
    """That have had all the soups that they will get."""
    soups: int
    """Played in this run."""


class Surveying(Run[Survey]):
    def __init__(
        self,
        least: str | Rule,
        greatest: str | Rule,
        soups: int,
        *,
        sample: int | None,
        seed: str | int | None,
        symmetry: str | None,
        soup_size: str | int | Sequence[int] | None,
        density: float | None,
        patience: int | None,
        keep_going: bool,
        db: PathLike | None,
        workers: int | None,
        scheduler: str | None,
        html: PathLike | None,
    ) -> None:
        self._range = RuleRange(least, greatest)
        patience = None if patience is None else whole_number(patience, "the patience", least=1)
        self._allowance = Allowance(options.soup_count(soups), patience, keep_going)
        self.rules = self._range.how_many(sample)
        path, self._html = options.files((db, FileKind.SURVEY), (html, FileKind.PAGE))
        world = WorldChoice(self._range.least).resolved()
        self._spec = options.soup_spec(world, _SEED if seed is None else seed, soup_size, density, symmetry)
        with ExitStack() as opened:
            self._workers = opened.enter_context(closing(options.workers_for(workers, scheduler)))
            self._database = opened.enter_context(closing(SurveyDatabase(path)))
            if seed is None and (earlier := self._database.spec()):
                self._spec = replace(self._spec, seed=earlier.seed)
            self._numbers = self._range.numbers(self.rules, self._spec.seed_bytes)
            self._database.begin(self._spec)
            options.note_unusual_seed(self._spec)
            self._opened = opened.pop_all()

    def _specs(self) -> Iterator[SoupSpec]:
        for number in self._numbers:
            yield replace(self._spec, world=World(self._range.rule(number), self._spec.world.space))

    def play(self) -> Iterator[Progress]:
        done = played = most_held = 0

        def all_series() -> Iterator[Series]:
            nonlocal done, most_held
            for spec in self._specs():
                held = self._database.tally(spec.world.rule)
                series = Series(spec, held.soups, self._allowance.goal(held), _NO_LIFESPAN, _FIRST_BATCH)
                done, most_held = done + (series.counted >= series.goal), max(most_held, held.soups)
                yield series

        for series, tally in played_in_order(all_series(), self._workers):
            rule, played = series.spec.world.rule, played + tally.soups
            self._database.add(rule, series.counted - tally.soups, tally)
            if series.counted == series.goal:
                series.goal = self._allowance.goal(self._database.tally(rule))
                done += series.counted == series.goal
            yield Progress(done, played)
        if most_held > self._allowance.soups:
            note(f"The survey holds up to {most_held:,} soups of a rule already, and all of them are shown.")

    def findings(self) -> Survey:
        """Rules that have had no soups are left out."""
        tallies = ((spec, self._database.tally(spec.world.rule)) for spec in self._specs())
        rules = tuple(SurveyedRule.of(spec, tally) for spec, tally in tallies if tally.soups)
        return Survey(self._range.least, self._range.greatest, rules, self._spec)

    @staticmethod
    def has_soups(findings: Survey) -> bool:
        return bool(findings.rules)

    def export(self, findings: Survey) -> None:
        if self._html:
            from lifeplus.search.surveys.report import html_report

            with replacing(self._html, FileKind.PAGE) as stream:
                stream.write(html_report(findings).encode())
