"""What every directed search shares: its stages, its database, and stopping at the first result."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import whole_number
from lifeplus.find.findings import Findings, Result
from lifeplus.formats import check_destination
from lifeplus.formats.files import PathLike
from lifeplus.formats.kinds import APPLICATIONS, FileKind
from lifeplus.jobs.database import Schema
from lifeplus.jobs.job import Job, Progress, ReportFile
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


class Stage(NamedTuple):
    task: Task
    parts: int


@dataclass(kw_only=True)
class FindJob(Job[Findings]):
    """A search goes through stages, each of which is a series of numbered parts.

    `_read_options` must call `_set_world` with the world of the results.
    """

    schema = Schema("search", APPLICATIONS[FileKind.FINDINGS], 1, _TABLES, FileKind.FINDINGS)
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

    def _set_world(self, world: World) -> None:
        self._world, self._is_complete = world, False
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

    def work(self) -> Iterator[Progress]:
        earlier = 0  # the parts of the stages that are done
        for number, (task, parts) in enumerate(self._stages()):
            series = Series(task, self._stored_items(number), parts, number)
            batches = self._in_batches([series])
            while True:
                yield Progress(earlier + series.done, earlier + parts, self._tried())
                if not self.all and self._database.execute("SELECT 1 FROM results LIMIT 1"):
                    self._is_complete = True
                    return
                if next(batches, None) is None:
                    break
            earlier += parts
        self._is_complete = True

    def _tried(self) -> int:
        return int(self._database.only_row("SELECT tried FROM search")[0])

    def _stored_items(self, subject: int) -> int:
        return int(self._database.only_row(f"SELECT total(parts) FROM stages WHERE stage = {subject:d}")[0])

    def _store(self, series: Series, found: Harvest) -> None:
        self._database.execute("REPLACE INTO stages VALUES (?, ?)", series.subject, series.done)
        self._database.execute("UPDATE search SET tried = tried + ?", found.tried)
        for key, cells, details in found.hits:
            values = key, series.subject, json.dumps(np.column_stack(cells.listed()).tolist()), json.dumps(details)
            self._database.execute("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", *values)

    def _stored_results(self, stage: int | None = None) -> list[Result]:
        """Return the results of one stage or of all, in the order in which they were found."""
        query = "SELECT cells, details FROM results WHERE stage = coalesce(?, stage) ORDER BY rowid LIMIT ?"
        results = []
        try:
            for texts in self._database.execute(query, stage, -1 if self.all else 1):
                cells, details = map(json.loads, texts)
                rows = np.array(cells, np.int64).reshape(-1, self._world.rule.dimensions + 1)
                pattern = Pattern(CellList.from_unsorted(rows[:, :-1], rows[:, -1].astype(np.uint8)), world=self._world)
                results.append(Result(pattern, self._description(details), details))
        except (TypeError, KeyError, ValueError, OverflowError):
            raise self._database.damaged(Message("a result cannot be read")) from None
        return results

    def results(self) -> Findings:
        (title, bounds), results = self._words(), tuple(sorted(self._stored_results(), key=self._rank))
        return Findings(title, self._world, results, bounds, self._is_complete, self._tried())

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


def check_range(number: int, name: Message, most: int) -> None:
    if whole_number(number, name, least=1) > most:
        raise LifeError("{} must be at most {:,}", name, most)
