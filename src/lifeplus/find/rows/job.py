"""The search by rows as a job: its options, its rounds and its results. Compiled code is loaded only to work."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lifeplus.base import memory
from lifeplus.base.errors import LifeError, Message, note
from lifeplus.base.quantities import whole_number
from lifeplus.find.constraints import searched_world
from lifeplus.find.findings import Findings, Result
from lifeplus.find.job import FindJob, Harvest, Stage, check_range
from lifeplus.find.known import Known
from lifeplus.find.naming import description_of
from lifeplus.find.periodic import parse_shift
from lifeplus.find.rows.branches import AT_LIMIT, OPEN, branch_type, limit_of, split
from lifeplus.find.rows.ledger import IN_TURN, TABLES, Ledger, Standing
from lifeplus.find.rows.request import Request, check_world, refusal, symmetry_named
from lifeplus.jobs.job import Progress
from lifeplus.jobs.series import Series
from lifeplus.jobs.workers import Batch
from lifeplus.pattern import Pattern
from lifeplus.world import Rule, World, WorldChoice

if TYPE_CHECKING:
    from lifeplus.find.rows.rounds import Round

_METHOD = 1  # A change to the meaning of stored branches must change this.
_LONGEST_PERIOD = 100
_TABLE_BYTES = 4 << 20
_COPIES_OF_BRANCHES = 6  # The database, the sorting and the search for repeats each need room for the branches.


class _Turns(Series):
    """A batch carries only its own branches, so that a cluster is not sent all of them again and again."""

    task: "Round"

    def next_batch(self, shares: int) -> Batch:
        numbers = super().next_batch(shares).numbers
        return Batch(self.task.only(numbers), numbers)


@dataclass
class RowShipJob(FindJob):
    """It has all the options of `ShipJob`, so that it can say why it refuses some."""

    schema = FindJob.schema._replace(tables=(*FindJob.schema.tables, *TABLES))

    period: int
    shift: str | Sequence[int]
    size: str | Sequence[int] | None = None
    _: KW_ONLY
    width: int | None = None
    rule: str | Rule | World | None = None
    edge: str | None = None
    colours: int | None = None
    symmetry: str | None = None
    max_population: int | None = None
    known: Known | None = None

    def _read_options(self) -> None:
        if self.size is not None:
            raise LifeError("give the size of a box or a width, not both")
        if self.max_population is not None or self.known is not None:
            raise refusal(Message("cannot take known cells or a limit on population"))
        if self.edge is not None:
            raise refusal(Message("needs unbounded space"))
        check_range(self.period, Message("the period"), _LONGEST_PERIOD)
        width = whole_number(self.width, Message("the width"), least=1)
        world = searched_world(WorldChoice.from_keywords(self.rule, None, None, self.colours).resolved())
        check_world(world)
        self._set_world(world)
        shift, symmetry = parse_shift(self.shift, 2, self.period), symmetry_named(self.symmetry, width)
        self._request = Request(world, int(self.period), shift, width, symmetry, bool(self.all))

    def _question(self) -> dict[str, object]:
        return {"rows": _METHOD} | {name: str(getattr(self._request, name)) for name in Request.__annotations__}

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self._database, self._request.strips)

    def _start(self) -> None:
        super()._start()
        self._ledger.begin_round(Standing(0, -1, 0, 1, 0), np.zeros(0, branch_type(1)), keeps_frontier=False)

    def _resume(self) -> None:
        super()._resume()
        self._ledger.check()

    def _stages(self) -> Iterator[Stage]:
        """Each round is a stage. A resumed search begins with the round that was under way."""
        from lifeplus.find.rows.rounds import Round

        request = self._request
        while (standing := self._ledger.standing()).strip < len(request.strips):
            self._standing, branches = standing, self._ledger.pile(IN_TURN)
            task = Round(request, request.strips[standing.strip], standing.cut, standing.turn_length, branches)
            yield Stage(task, len(branches))
            with self._database.transaction():
                self._begin_next_round()

    def _series_of(self, stage: Stage, number: int) -> Series:
        """The database knows the round under way as stage 0. A round keeps the batch size of the one before."""
        size = self._turns.batch_size if number else 1
        self._turns: _Turns = _Turns(stage.task, self._stored_items(0), stage.parts, 0, size)
        return self._turns

    def _begin_next_round(self) -> None:
        from lifeplus.find.rows import rounds

        self._check_alone()
        (number, strip, cut, _, _), strips = self._standing, self._request.strips
        if has_open := bool(len(branches := self._ledger.pile(OPEN))):
            branches = split(branches, rounds.MOST_OPEN)
        elif len(branches := self._ledger.pile(AT_LIMIT)):
            cut, branches = rounds.next_frontier(strips[strip], rounds.Frontier(cut, branches), self._request.wants_all)
        if not len(branches) and (strip := strip + 1) < len(strips):
            cut, branches = rounds.first_frontier(strips[strip])
        standing = Standing(number + 1, strip, cut, limit_of(branches), rounds.turn_length(self._tried()))
        self._ledger.begin_round(standing, branches, keeps_frontier=has_open)
        self._database.execute("DELETE FROM stages")

    def _check_alone(self) -> None:
        if self._ledger.standing() != self._standing:
            raise self._database.in_use()

    def _store(self, series: Series, found: Harvest) -> None:
        self._check_alone()
        super()._store(series, Harvest(found.hits, found.tried))
        branches, longest = found.left
        for pile in OPEN, AT_LIMIT:
            self._ledger.add(pile, branches[branches["status"] == pile])
        self._ledger.offer_longest(self._standing.strip, longest)

    def _work_through_stages(self) -> Iterator[Progress]:
        for progress in super()._work_through_stages():
            yield progress._replace(news=self._news)
            if not self._has_enough():
                needed = _TABLE_BYTES + _COPIES_OF_BRANCHES * self._ledger.bytes_of_branches()
                memory.require(needed, Message("the search by rows"))
        if not (self._request.is_covered or self._has_enough()):
            self._is_complete = False
            note("The search has tried all that it can, so more time will not help. For a proof, give a symmetry.")

    def _news(self) -> Message | None:
        if (pattern := self._partial()) is None:
            return None
        return Message("The longest partial result so far:\n{}", pattern.to_text().strip())

    def _partial(self) -> Pattern | None:
        longest = self._ledger.longest()
        return None if longest is None else Pattern(self._request.cells_of(*longest), world=self._world)

    def results(self) -> Findings:
        findings = super().results()
        return findings if findings.status == "found" else replace(findings, partial=self._partial())

    def _rank(self, result: Result) -> tuple[float, ...]:
        return (result.pattern.population,)

    def _words(self) -> tuple[Message, Message]:
        return Message("Ships of period {:,}", self._request.period), self._request.bounds()

    def _description(self, details: Mapping[str, Any]) -> Message:
        return description_of(self._world.rule, details)
