"""What every directed search shares: its stages, its database, and stopping at the first result."""

import json
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from lifeplus.base import memory
from lifeplus.base.errors import LifeError, MemoryLimitError, Message, note
from lifeplus.base.quantities import whole_number
from lifeplus.compiler.step import has_circuit
from lifeplus.find.findings import Findings, Result
from lifeplus.formats import check_destination
from lifeplus.formats.files import PathLike
from lifeplus.formats.kinds import APPLICATIONS, FileKind
from lifeplus.jobs.database import Schema
from lifeplus.jobs.job import Job, OutOfTimeError, Progress, ReportFile
from lifeplus.jobs.series import Series
from lifeplus.jobs.workers import Task
from lifeplus.objects import symmetries
from lifeplus.pattern import Pattern
from lifeplus.storage import CellList, Cells, Listing
from lifeplus.world import Rule, World

_TABLES = (
    "CREATE TABLE search (question TEXT NOT NULL, tried INTEGER NOT NULL)",
    "CREATE TABLE stages (stage INTEGER PRIMARY KEY, parts INTEGER NOT NULL)",
    "CREATE TABLE results (key BLOB PRIMARY KEY, stage INTEGER NOT NULL, cells TEXT NOT NULL, details TEXT NOT NULL)",
)
"""`cells` is JSON, with the coordinates and then the state of each cell. That is much quicker to read than RLE."""
_LEFTOVERS = "CREATE TABLE leftovers (stage INTEGER NOT NULL, value TEXT NOT NULL)"
"""This table holds what each stage leaves for the next. Version 1 lacks it."""
_BYTES_PER_RESULT = 3000


class Hit(NamedTuple):
    """A result that has been played and checked."""

    key: bytes
    """Results with equal keys count as one, and the first is kept."""
    cells: Cells
    details: Mapping[str, Any]


class Harvest(NamedTuple):
    """What a search's task returns for some parts."""

    hits: list[Hit]
    tried: int
    left: Sequence[Any] = ()
    """JSON values from which the next stage is made, such as the work that these parts did not finish."""


class Stage(NamedTuple):
    task: Task
    parts: int


@dataclass(kw_only=True)
class FindJob(Job[Findings]):
    """A search goes through stages, each of which is a series of numbered parts.

    `_read_options` must call `_set_world` with the world of the results.
    """

    schema = Schema("search", APPLICATIONS[FileKind.FINDINGS], 2, (*_TABLES, _LEFTOVERS), FileKind.FINDINGS)
    unit, item = "part", "candidate"

    all: bool = False
    output: PathLike | None = None

    @abstractmethod
    def _question(self) -> dict[str, object]:
        """Return all that decides the parts and their results, as JSON. A database resumes only the same question."""

    @abstractmethod
    def _stages(self) -> Iterator[Stage]:
        """Yield the stages. Each is asked for only when the earlier ones are done, so it may use their results."""

    @abstractmethod
    def _words(self) -> tuple[Message, Message]:
        """Return the search's title and its bounds."""

    @abstractmethod
    def _description(self, details: Mapping[str, Any]) -> Message:
        """Describe one result."""

    def _rank(self, result: Result) -> tuple[float, ...]:
        """Return a key that puts the best results first. Equal results stay in the order in which they were found."""
        return ()

    def _unstored_hits(self) -> Iterable[Hit]:
        """Return the results of the parts that were under way when the search was stopped, if any are known."""
        return ()

    def _set_world(self, world: World) -> None:
        self._world, self._generation, self._is_complete = world, 0, False
        if self.output is not None:
            check_destination(self.output, world.rule.dimensions)

    def _start(self) -> None:
        self._database.execute("INSERT INTO search VALUES (?, 0)", json.dumps(self._question()))

    def _resume(self) -> None:
        if self._database.only_row("SELECT question FROM search") != (json.dumps(self._question()),):
            raise LifeError(
                "{} holds another search; give the same pattern, rule and bounds, or another file",
                self._database.quoted_path,
            )
        if self._database.stored_version() == 1:
            self._database.execute(_LEFTOVERS)
            self._database.execute("PRAGMA user_version = 2")

    def work(self) -> Iterator[Progress]:
        """When memory runs out, the work ends as unfinished and its results are kept."""
        try:
            yield from self._work_through_stages()
        except (KeyboardInterrupt, OutOfTimeError, MemoryLimitError) as stop:
            with self._database.transaction():
                self._store_hits(-1, self._unstored_hits())
            self._is_complete = self._has_enough()
            if not isinstance(stop, MemoryLimitError):
                raise
            note("The search has stopped, because {}.", stop)

    def _has_enough(self) -> bool:
        return not self.all and bool(self._database.execute("SELECT 1 FROM results LIMIT 1"))

    def _work_through_stages(self) -> Iterator[Progress]:
        """A stage that is already done reports no progress, so the first report says where the search resumes."""
        earlier = 0  # the parts of the stages that are done
        for number, stage in enumerate(self._stages()):
            series, parts = self._series_of(stage, number), stage.parts
            batches = self._in_batches([series])
            while series.done < parts and not self._has_enough():
                yield Progress(earlier + series.done, earlier + parts, self._tried())
                memory.require(self._bytes_of_results(), Message("the list of results"))
                next(batches)
            earlier += series.done
            if self._has_enough():
                break
        self._is_complete = True
        yield Progress(earlier, earlier, self._tried())

    def _bytes_of_results(self) -> int:
        return _BYTES_PER_RESULT * int(self._database.only_row("SELECT coalesce(max(rowid), 0) FROM results")[0])

    def _series_of(self, stage: Stage, number: int) -> Series:
        return Series(stage.task, self._stored_items(number), stage.parts, number)

    def _tried(self) -> int:
        return int(self._database.only_row("SELECT tried FROM search")[0])

    def _stored_items(self, subject: int) -> int:
        return int(self._database.only_row(f"SELECT total(parts) FROM stages WHERE stage = {subject:d}")[0])

    def _store(self, series: Series, found: Harvest) -> None:
        self._database.execute("REPLACE INTO stages VALUES (?, ?)", series.subject, series.done)
        self._database.execute("UPDATE search SET tried = tried + ?", found.tried)
        self._store_hits(series.subject, found.hits)
        for value in found.left:
            self._database.execute("INSERT INTO leftovers VALUES (?, ?)", series.subject, json.dumps(value))

    def _left_by(self, stage: int) -> list[Any]:
        """Return what the parts of a stage left for the next stage, in order."""
        rows = self._database.execute("SELECT value FROM leftovers WHERE stage = ? ORDER BY rowid", stage)
        return [json.loads(text) for (text,) in rows]

    def _store_hits(self, stage: int, hits: Iterable[Hit]) -> None:
        for key, cells, details in hits:
            values = key, stage, json.dumps(np.column_stack(cells.listed()).tolist()), json.dumps(details)
            self._database.execute("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", *values)

    def _stored_results(self, stage: int | None = None) -> list[Result]:
        """Return the results of one stage or of all, in the order in which they were found."""
        query = "SELECT cells, details FROM results WHERE stage = coalesce(?, stage) ORDER BY rowid LIMIT ?"
        results = []
        try:
            for texts in self._database.execute(query, stage, -1 if self.all else 1):
                cells, details = map(json.loads, texts)
                rows = np.array(cells, np.int64).reshape(-1, self._world.rule.dimensions + 1)
                storage = CellList.from_unsorted(rows[:, :-1], rows[:, -1].astype(np.uint8))
                results.append(self._result(storage, details))
        except (TypeError, KeyError, ValueError, OverflowError):
            raise self._database.damaged(Message("a result cannot be read")) from None
        return results

    def results_under_way(self, most: int) -> list[Result]:
        """Return some results that are found but not stored yet. Unlike `results`, any thread may call this."""
        return [self._result(cells, details) for _, cells, details in islice(self._unstored_hits(), most)]

    def _result(self, cells: Cells, details: Mapping[str, Any]) -> Result:
        pattern = Pattern(cells, world=self._world, generation=self._generation)
        return Result(pattern, self._description(details), details)

    def results(self) -> Findings:
        (title, bounds), results = self._words(), tuple(sorted(self._stored_results(), key=self._rank))
        return Findings(title, self._world, results, bounds, self._is_complete, self._tried(), self.item)

    def is_empty(self, results: Findings) -> bool:
        return not results.tried

    def _report_files(self) -> list[ReportFile]:
        return [ReportFile(self.output, FileKind.PATTERN, Findings.as_pattern), *super()._report_files()]


def key_of(rule: Rule, cells: Listing) -> bytes:
    """Return a key that is equal for cells that differ only by a shift and one of the rule's symmetries."""
    images = cells.points @ symmetries(rule)
    images -= images.min(axis=1, keepdims=True)
    side = int(images.max()) + 1
    codes = np.sort(images @ side ** np.arange(rule.dimensions) * 256 + cells.states)
    return blake2b(repr((side, min(codes.tolist()))).encode(), digest_size=16).digest()


def check_searchable(rule: Rule) -> None:
    """Refuse a rule that has no circuit. The caller drops harmless marks, so any marks here are boundary cells."""
    if rule.stepping.fills_space:
        raise LifeError("the rule {} cannot be searched: it gives birth in empty space", rule)
    if not has_circuit(rule.unmarked):
        raise LifeError("the rule {} cannot be searched: it has too many states or too many neighbours", rule)
    if rule.unmarked is not rule:
        raise LifeError("a pattern with boundary cells cannot be searched; name the plain rule to drop them")


def check_range(number: int, name: Message, most: int) -> None:
    if whole_number(number, name, least=1) > most:
        raise LifeError("{} must be at most {:,}", name, most)
