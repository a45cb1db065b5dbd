"""Handing out batches, and counting them in order."""

from collections import deque
from collections.abc import Iterator

from lifeplus.base.errors import LifeError, note
from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.search.batches import VERSION, Batch
from lifeplus.search.database import Database
from lifeplus.search.findings import mixed_counting
from lifeplus.search.tally import UNSETTLED, Tally
from lifeplus.search.workers import Awaited, Workers

MOST_SOUPS = 10**15
TRIAL_SOUPS = 20
"""If three quarters of the first so many never settle, the rule is taken to explode."""
_SECONDS_PER_BATCH = 0.25
_BATCHES_PER_WORKER = 4  # handed out ahead, so that one slow batch keeps nobody idle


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
    pending = [workers.submit(_batch(spec, number, 1, held.least_lifespan)) for number in numbers]
    database.recount_unsettled([awaited().tally for awaited in pending])
    note(f"Recounted {counted(len(numbers), 'unsettled soup')} of an earlier release, to include guns and puffers.")


def _batch(spec: SoupSpec, first: int, soups: int, least_lifespan: int) -> Batch:
    return Batch(spec.soup_id(first), soups, least_lifespan, VERSION, spec.world.rule.definition)


def _extended(spec: SoupSpec, soups: int, database: Database, workers: Workers) -> Iterator[int]:
    """A batch's size follows the pace, which is safe since no tally depends on it."""
    leaders = Tally(longest=(held := database.tally()).longest)
    done = handed_out = held.soups
    size, pending = 1, deque[Awaited]()
    while done < soups:
        while handed_out < soups and len(pending) < _BATCHES_PER_WORKER * workers.size():
            count = min(size, 1 + (soups - handed_out - 1) // workers.size())  # the last are small, to end together
            pending.append(workers.submit(_batch(spec, handed_out, count, leaders.least_lifespan)))
            handed_out += count
        tally, seconds = pending.popleft()()
        database.add(done, tally)
        leaders.add_lifespans(tally.longest)
        done += tally.soups
        size = max(1, min(2 * size, int(tally.soups * _SECONDS_PER_BATCH / max(seconds, 1e-6))))
        yield done


def _check_settling(spec: SoupSpec, tally: Tally, soups: int, keep_going: bool) -> None:
    unsettled = tally.endings.totals[UNSETTLED]
    if not unsettled or 4 * unsettled < 3 * tally.soups:
        return
    finding = f"{spec.world} seems to explode: {unsettled:,} of {counted(tally.soups, 'soup')} never settled"
    if soups > tally.soups and not keep_going:
        raise LifeError(f"{finding}; search it on a board with --size, or use --keep-going")
    note(f"{finding}.")
