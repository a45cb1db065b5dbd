"""Playing many patterns to their ends, and counting the objects that each leaves."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter

from lifeplus.base.budget import Limits
from lifeplus.base.errors import LifeError, quoted
from lifeplus.identification import classified
from lifeplus.jobs.series import Series, performed_in_order
from lifeplus.jobs.workers import CancelFlag, Threads
from lifeplus.objects import commonest_first
from lifeplus.position import Arrangement, Position, checked_pattern, placed_in, without_marks
from lifeplus.search.growing_soups import growing_census
from lifeplus.simulation import Outcome, small_games
from lifeplus.world import Rule, World, WorldChoice

_FIRST_BATCH = 32  # patterns
_WORK = 5  # for one pattern that the compiled code cannot finish, in the units of `base/work.py`


def outcomes(
    patterns: Iterable[Arrangement], rule: str | Rule | World | None = None, *, workers: int | None = None
) -> list[Outcome]:
    """Play each pattern to its end, and return an `Outcome` for each, with the count of its `objects`.

    `rule` replaces the patterns' own. A pattern that grows for ever gets the kind `limit` and the reason `growth`.
    The limits count work and not time, so the answers are the same on any machine.
    """
    choice = WorldChoice.from_keywords(rule)
    starts = [placed_in(pattern, choice) for pattern in checked_patterns(patterns)]
    series = Series(partial(outcomes_of, starts), 0, len(starts), batch_size=_FIRST_BATCH)
    with closing(Threads(workers)) as threads:
        return [outcome for _, _, batch in performed_in_order([series], threads) for outcome in batch]


def checked_patterns(patterns: Iterable[Arrangement]) -> list[Arrangement]:
    """Return the patterns as a list. A single pattern is refused, though it is iterable too."""
    if isinstance(patterns, Arrangement | str) or not isinstance(patterns, Iterable):
        raise LifeError("a list of patterns is needed, not {}", quoted(patterns))
    return [checked_pattern(pattern) for pattern in patterns]


def outcomes_of(
    starts: Sequence[Position], numbers: range, cancelled: CancelFlag, work: float = _WORK
) -> list[Outcome]:
    """Return the outcomes of the starts with those numbers. This is a task for the job runner.

    The census's compiled code plays the games that it can finish, and the others are identified. With less `work` than
    the default, what a growing pattern makes is not counted.
    """
    if not numbers and starts and small_games.can_play(starts[0].world):
        with small_games.lent_player(starts[0].rule):
            return []
    found = list[Outcome]()
    for world, group in groupby(map(without_marks, starts[numbers.start : numbers.stop]), attrgetter("world")):
        games = list(group)
        quick = zip(games, small_games.outcomes_of(world, games, cancelled), strict=True)
        found += [outcome or _identified(start, cancelled, work) for start, outcome in quick if not cancelled[0]]
    return found


def _identified(start: Position, cancelled: CancelFlag, work: float) -> Outcome:
    if not start.population:
        return Outcome("extinct", start.generation, objects={})
    report = classified(start, Limits(work, is_cancelled=lambda: bool(cancelled[0])))
    if report.proved or report.kind == "unknown":
        return replace(report.outcome, objects=report.objects)
    is_countable = work >= _WORK and report.products and not start.space.edge
    counts = growing_census(start, cancelled) if is_countable else None
    return Outcome("limit", reason="growth", objects=commonest_first(counts) if counts else None)
