"""Extending a census."""

from collections.abc import Iterator

from lifeplus.base.errors import LifeError, note
from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.search.database import Database
from lifeplus.search.findings import mixed_counting
from lifeplus.search.series import Series, batch_of, played_in_order
from lifeplus.search.tally import UNSETTLED, Tally
from lifeplus.search.workers import Workers

TRIAL_SOUPS = 20
"""If three quarters of the first so many never settle, the rule is taken to explode."""


def search(spec: SoupSpec, soups: int, database: Database, workers: Workers, keep_going: bool = False) -> Iterator[int]:
    """Extend the census to so many soups. Yields how many it holds: at first, and after each batch."""
    database.begin(spec)
    yield (held := database.tally()).soups
    if held.emitters_from:
        _recount(spec, held, database, workers)
    if spec.world.space.board is None:
        yield from _extended(spec, min(soups, TRIAL_SOUPS), database, workers)
        _check_settling(spec, database.tally(), soups, keep_going)
    yield from _extended(spec, soups, database, workers)


def _recount(spec: SoupSpec, held: Tally, database: Database, workers: Workers) -> None:
    """Look for guns and puffers in the unsettled soups of an old census, if its samples name them all."""
    numbers = held.endings.samples.get(UNSETTLED, [])
    if len(numbers) < held.endings.totals[UNSETTLED]:
        note(mixed_counting(held.emitters_from))
        return
    pending = [workers.submit(batch_of(spec, number, 1, held.least_lifespan)) for number in numbers]
    database.recount_unsettled([awaited().tally for awaited in pending])
    note(f"Recounted {counted(len(numbers), 'unsettled soup')} of an earlier release, to include guns and puffers.")


def _extended(spec: SoupSpec, soups: int, database: Database, workers: Workers) -> Iterator[int]:
    leaders = Tally(longest=(held := database.tally()).longest)
    series = Series(spec, held.soups, soups, leaders.least_lifespan)
    for _, tally in played_in_order([series], workers):
        database.add(series.counted - tally.soups, tally)
        leaders.add_lifespans(tally.longest)
        series.least_lifespan = leaders.least_lifespan
        yield series.counted


def _check_settling(spec: SoupSpec, tally: Tally, soups: int, keep_going: bool) -> None:
    unsettled = tally.endings.totals[UNSETTLED]
    if not unsettled or 4 * unsettled < 3 * tally.soups:
        return
    finding = f"{spec.world} seems to explode: {unsettled:,} of {counted(tally.soups, 'soup')} never settled"
    if soups > tally.soups and not keep_going:
        raise LifeError(f"{finding}; search it on a board with --size, or use --keep-going")
    note(f"{finding}.")
