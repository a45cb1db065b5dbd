"""The job that searches for rules: its options, and the work that it has left.

Nobody can tell beforehand which ranges of rules hold much work. So a part is a range, which a worker explores for a
fixed amount of work before it hands back the rest as smaller ranges. Those wait on a stack, and each stage takes some
from the top. The stack therefore stays small, and the results do not depend on the workers or on interruptions.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.box import Point, format_size
from lifeplus.base.errors import LifeError, Message, RuleError, listed, note, quoted
from lifeplus.base.quantities import counted, whole_number
from lifeplus.engines.jit.threads import thread_count
from lifeplus.find.findings import Findings
from lifeplus.find.job import FindJob, Harvest, Stage, check_range
from lifeplus.find.periodic import parse_shift
from lifeplus.find.rules.question import WIDEST, Question
from lifeplus.find.rules.results import RangeResults, RuleFindings, description_of
from lifeplus.find.rules.transitions import FOUND, RANGE, Transitions
from lifeplus.formats.files import as_path
from lifeplus.formats.kinds import FileKind
from lifeplus.jobs.job import Job, Progress, ReportFile, with_options_of
from lifeplus.jobs.series import Series
from lifeplus.position import Arrangement, Position, checked_pattern, without_marks
from lifeplus.search.common_world import in_common_world
from lifeplus.search.surveys.rule_range import RuleRange, end_of_range
from lifeplus.storage import Points
from lifeplus.world import Rule, World
from lifeplus.world.grids import turned
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.non_totalistic import WITH_LETTERS
from lifeplus.world.space import parse_size

if TYPE_CHECKING:  # `task` loads Numba, which is slow, so only the methods that need it import it.
    from lifeplus.find.rules.task import Explored

_TABLES = (
    "CREATE TABLE latest_stage (stage INTEGER NOT NULL, question INTEGER NOT NULL, records BLOB NOT NULL)",
    "CREATE TABLE waiting_ranges (records BLOB NOT NULL)",
    "CREATE TABLE found_ranges (records BLOB NOT NULL)",
)
"""Only this kind of search has these tables. `records` holds records of the type `RANGE`, or in the last `FOUND`."""
_MOST_PERIOD = 100_000
_PARTS_IN_A_STAGE, _PARTS_IN_A_BATCH = 2048, 32
_COPIES_OF_A_RESULT = 4  # in the database, as they are read from it, joined, and sorted
_ROOM, _ROOM_IF_FEW_RULES = 4, 16
"""By default the box is so much wider than the pattern. 2D totalistic rules are few, so they can have more room."""


class _LatestStage(NamedTuple):
    stage: int
    question: int
    ranges: NDArray[np.void]


@dataclass
class RuleJob(FindJob):
    source: Arrangement
    kind: Literal["ship", "oscillator"]
    max_period: int | None = None
    _: KW_ONLY
    min_period: int | None = None
    period: int | None = None
    shift: str | Sequence[int] | None = None
    size: str | Sequence[int] | None = None
    max_population: int | None = None
    family: Literal["totalistic", "isotropic"] | None = None
    least: str | Rule | None = None
    greatest: str | Rule | None = None
    rule: str | Rule | World | None = None

    def _read_options(self) -> None:
        from lifeplus.find.rules.task import bytes_for_a_worker

        if self.kind not in ("ship", "oscillator"):
            raise LifeError("the kind is ship or oscillator, not {}", quoted(self.kind))
        least, greatest = (None if end is None else end_of_range(end) for end in (self.least, self.greatest))
        self._source = self._placed_source([end for end in (least, greatest) if end])
        if least and greatest:
            RuleRange(least, greatest)  # This refuses ends that are in the wrong order, as a survey does.
        transitions = Transitions(self._source.rule.neighbourhood, self._is_isotropic(least, greatest))
        self._range = transitions.between(least, greatest)
        self._whole = self._whole_question(transitions)
        workers = 1 if self.scheduler else thread_count(self.workers or None)
        memory.require(workers * bytes_for_a_worker(self._whole), Message("the phases of this search"))
        self._questions = [self._whole] if self.all else [*self._whole.easiest_first()]
        self._set_world(self._source.world)
        if self.output is not None and as_path(self.output).suffix.lower() not in (".rle", ".rle3"):
            raise LifeError("this search saves a pattern for each of several rules, so give a .rle or .rle3 file")

    def _placed_source(self, ends: Sequence[BirthSurvival]) -> Position:
        """The source's rule tells only which cells are neighbours, and the ends of a range can tell that too."""
        rule = ends[0] if ends and self.rule is None else self.rule
        source = without_marks(*in_common_world([checked_pattern(self.source)], rule))
        for one in source.rule, *ends:
            if not isinstance(one, BirthSurvival) or one.top_state > 1:
                raise RuleError(
                    "only rules of birth and survival with two states and one colour are searched, and {} is not one",
                    one,
                )
            if one.neighbourhood != source.rule.neighbourhood:
                raise RuleError("{} and {} must have the same neighbours and number of states", source.rule, one)
        if not source.bounds:
            raise LifeError("the pattern has no cells")
        if max(source.bounds.size) > WIDEST:
            raise LifeError("the pattern and its box can be at most {} cells wide", WIDEST)
        return replace(source.normalized(), name=None, author=None, comments=())

    def _is_isotropic(self, least: BirthSurvival | None, greatest: BirthSurvival | None) -> bool:
        """By default, a range between two totalistic rules holds only totalistic rules, as it does in a survey."""
        has_letters = self._source.rule.neighbourhood in WITH_LETTERS
        if self.family is None:
            return has_letters and not (least and greatest and not least.by_shape and not greatest.by_shape)
        if self.family not in ("totalistic", "isotropic"):
            raise LifeError("the family is totalistic or isotropic, not {}", quoted(self.family))
        if self.family == "isotropic" and not has_letters:
            raise LifeError("isotropic rules are searched only on squares with eight neighbours, and on hexagons")
        return self.family == "isotropic"

    def _whole_question(self, transitions: Transitions) -> Question:
        cells = self._source.storage.listed().points
        size, (least_period, most_period) = self._box(transitions, cells), self._periods()
        most_population = math.prod(size)
        if self.max_population is not None:
            limit = whole_number(self.max_population, Message("the limit on population"), least=1)
            if limit < len(cells):
                raise LifeError("the pattern already has {}, which is over the limit", counted(len(cells), "cell"))
            most_population = min(most_population, limit)
        shifts = self._shifts(most_period)
        return Question(transitions, cells, size, most_population, least_period, most_period, shifts, bool(self.all))

    def _box(self, transitions: Transitions, cells: Points) -> Point:
        own = (cells.max(axis=0) + 1).tolist()
        if self.size is None:
            room = _ROOM if transitions.is_isotropic or len(own) == 3 else _ROOM_IF_FEW_RULES
            return (min(max(own) + room, WIDEST),) * len(own)
        size = tuple(filter(None, sides := parse_size(self.size)))
        if not len(size) == len(sides) == len(own):
            raise LifeError("the box needs a size such as {}", format_size([8] * len(own)))
        if max(size) > WIDEST:
            raise LifeError("the pattern and its box can be at most {} cells wide", WIDEST)
        if np.greater(own, size).any():
            raise LifeError("the pattern takes {}, and does not fit a box of {}", format_size(own), format_size(size))
        return size

    def _periods(self) -> tuple[int, int]:
        given = [period for period in (self.min_period, self.period, self.max_period) if period is not None]
        for period in given:
            check_range(period, Message("the period"), _MOST_PERIOD)
        if self.period is None and self.max_period is None:
            raise LifeError("give a period, or a greatest period")
        if given != sorted(given):
            raise LifeError("no period is within all the limits that were given")
        return int(self.period or self.min_period or 1), int(self.period or given[-1])

    def _shifts(self, most_period: int) -> list[Point]:
        """A shift stands for all its rotations and reflections, since the pattern may face any way."""
        if self.kind == "oscillator":
            if self.shift is not None:
                raise LifeError("an oscillator does not move, so it takes no shift")
            return [(0,) * self._source.dimensions]
        if self.shift is None:
            return []
        shift = parse_shift(self.shift, self._source.dimensions, most_period)
        return sorted({turned(shift, matrix) for matrix in self._source.rule.neighbourhood.symmetries}, reverse=True)

    def _question(self) -> dict[str, object]:
        whole = self._whole
        family = [whole.transitions.neighbourhood.offsets, whole.transitions.is_isotropic, self._range]
        bounds = [whole.size, whole.most_population, whole.least_period, whole.most_period, whole.shifts]
        return {"rule": whole.cells.tolist(), "family": family, "bounds": bounds, "all": whole.wants_all}

    def _start(self) -> None:
        super()._start()
        for statement in _TABLES:
            self._database.execute(statement)
        self._database.execute("INSERT INTO latest_stage VALUES (0, 0, ?)", self._first_ranges().tobytes())
        if not self._whole.symmetry_allows_a_shift:
            note("A pattern never loses its symmetry in these rules, and with this symmetry it cannot move as asked.")

    def _first_ranges(self) -> NDArray[np.void]:
        """If one neighbour at a corner gives birth, every pattern grows without end. So those rules are left out."""
        rules = self._range._replace(greatest_birth=self._range.greatest_birth & ~0b10)
        is_possible = self._whole.symmetry_allows_a_shift and rules.holds(rules.least_birth, rules.least_survival)
        return np.array([rules] if is_possible else [], RANGE)

    def _stages(self) -> Iterator[Stage]:
        from lifeplus.find.rules.task import explore

        latest: _LatestStage | None = self._latest_stage()
        assert latest
        for stage in range(latest.stage):  # These are done, so their task is never called.
            yield Stage(partial(explore, self._whole, latest.ranges), self._stored_items(stage))
        while latest:
            yield Stage(partial(explore, self._questions[latest.question], latest.ranges), len(latest.ranges))
            with self._database.transaction():
                latest = self._stage_after(latest)

    def _latest_stage(self) -> _LatestStage:
        stage, question = self._database.only_row("SELECT stage, question FROM latest_stage")
        if not (isinstance(stage, int) and question in range(len(self._questions))):
            raise self._database.damaged(Message("a result cannot be read"))
        return _LatestStage(stage, question, self._records("latest_stage", RANGE))

    def _stage_after(self, done: _LatestStage) -> _LatestStage | None:
        """Take the next stage's ranges from the stack. When the stack is empty, go on to the next question."""
        if self._latest_stage().stage != done.stage:
            raise self._database.in_use()
        question, waiting = done.question, self._records("waiting_ranges", RANGE)
        if not len(waiting):
            question, waiting = question + 1, self._first_ranges()
        if question == len(self._questions):
            return None
        ranges, rest = waiting[-_PARTS_IN_A_STAGE:][::-1], waiting[:-_PARTS_IN_A_STAGE]
        self._database.execute("DELETE FROM waiting_ranges")
        self._database.execute("INSERT INTO waiting_ranges VALUES (?)", rest.tobytes())
        values = done.stage + 1, question, ranges.tobytes()
        self._database.execute("UPDATE latest_stage SET stage = ?, question = ?, records = ?", *values)
        return self._latest_stage()

    def _records(self, table: str, kind: np.dtype[np.void]) -> NDArray[np.void]:
        rows = self._database.execute(f"SELECT records FROM {table} ORDER BY rowid")
        try:
            return np.frombuffer(b"".join(records for (records,) in rows), kind)
        except (TypeError, ValueError):
            raise self._database.damaged(Message("a result cannot be read")) from None

    def _bytes_in(self, table: str) -> int:
        return int(self._database.only_row(f"SELECT total(length(records)) FROM {table}")[0])

    def work(self) -> Iterator[Progress]:
        """The total counts the waiting ranges too, so it rises while large ranges are being split."""
        for progress in super().work():
            waiting = 0 if self._is_complete else self._bytes_in("waiting_ranges") // RANGE.itemsize
            yield progress._replace(total=progress.total + waiting)

    def _store(self, series: Series, found: "Explored") -> None:  # type: ignore[override]
        super()._store(series, Harvest([], found.tried))
        for table, records in ("found_ranges", found.found), ("waiting_ranges", found.left):
            if records:
                self._database.execute(f"INSERT INTO {table} VALUES (?)", records)
        series.batch_size = min(series.batch_size, _PARTS_IN_A_BATCH)  # Quick parts do not foretell quick parts.

    def _has_enough(self) -> bool:
        return not self.all and self._bytes_in("found_ranges") > 0

    def _bytes_of_results(self) -> int:
        return _COPIES_OF_A_RESULT * self._bytes_in("found_ranges")

    def results(self) -> Findings:
        """The longest periods come first."""
        records = self._records("found_ranges", FOUND)[: None if self.all else 1]
        results = RangeResults(self._source, self._whole, records[np.argsort(-records["period"], kind="stable")])
        title, bounds = self._words()
        family = self._family_in_words()
        return RuleFindings(title, self._world, results, bounds, self._is_complete, self._tried(), family=family)

    def _family_in_words(self) -> Message:
        return Message("isotropic rules" if self._whole.transitions.is_isotropic else "totalistic rules")

    def _words(self) -> tuple[Message, Message]:
        whole, rule = self._whole, self._whole.transitions.rule
        periods = Message("period {:,} to {:,}", whole.least_period, whole.most_period)
        if whole.least_period == whole.most_period:
            periods = Message("period {:,}", whole.most_period)
        bounds = [Message("a ship of {}" if self.kind == "ship" else "an oscillator of {}", periods)]
        if self.shift is not None:
            bounds.append(Message("its shift is {}, turned or mirrored in any way", whole.shifts[0]))
        bounds.append(Message("each phase fits a box of {}", format_size(whole.size)))
        if whole.most_population < math.prod(whole.size):
            bounds.append(Message("each phase has at most {}", counted(whole.most_population, "cell")))
        ends = rule(*self._range[:2]), rule(*self._range[2:])
        bounds.append(Message("{} from {} to {}", self._family_in_words(), *ends))
        title = Message("The pattern as a ship" if self.kind == "ship" else "The pattern as an oscillator")
        return title, listed(bounds, "; ")

    def _description(self, details: Mapping[str, Any]) -> Message:
        return description_of(details)

    def _report_files(self) -> list[ReportFile]:
        return [ReportFile(self.output, FileKind.PATTERN, RuleFindings.as_rle), *Job._report_files(self)]


@with_options_of(RuleJob)
def rule(*arguments: Any, **options: Any) -> Findings:
    """Find the rules in which a pattern is a ship or an oscillator. Each result is a least and a greatest rule.

    The keywords are the options of `lifeplus find rule`, with `least` for `--from` and `greatest` for `--to`.
    """
    return RuleJob(*arguments, **options).complete()
