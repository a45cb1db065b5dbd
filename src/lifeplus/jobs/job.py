"""A job, from its options to its files. The library and the command both drive a job through this class."""

import inspect
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any, ClassVar, Generic, NamedTuple, ParamSpec, TypeVar

from lifeplus.base.errors import LifeError
from lifeplus.formats.files import PathLike, are_different_files, check_writable, replacing, save
from lifeplus.formats.kinds import FileKind
from lifeplus.jobs.cluster import Cluster
from lifeplus.jobs.database import Database, Schema
from lifeplus.jobs.series import Series, performed_in_order
from lifeplus.jobs.workers import Threads, Workers
from lifeplus.position import Arrangement
from lifeplus.simulation.simulation import as_seconds

Results = TypeVar("Results")
_Options = ParamSpec("_Options")


class OutOfTimeError(Exception):
    """A job's `seconds` have passed, or it was cancelled. What it has stored is sound. Users never see this error."""


class Progress(NamedTuple):
    done: int
    total: int
    """`done` and `total` are in the job's `unit`."""
    items: int
    """A rising count of the job's items, from which its speed is measured."""
    news: Callable[[], str | None] = lambda: None
    """Returns what else is worth telling a person who waits, such as the best result so far."""


class ReportFile(NamedTuple):
    path: PathLike | None
    """It is None if the user did not ask for this report."""
    kind: FileKind
    content_of: Callable[[Any], str | Arrangement | None]
    """Makes the file's text from the job's results, or a pattern to save, or None if there is nothing to write."""


@dataclass(kw_only=True)
class Job(ABC, Generic[Results]):
    """A kind of search is a dataclass that derives from this one, and its fields are its options.

    Making a job checks every option before any file is touched. The job then holds its workers and its database until
    it is closed. Each batch is stored in one transaction and in order, so for each series the database always holds
    exactly the items below some number. That is all that resuming needs.
    """

    schema: ClassVar[Schema]
    unit: ClassVar[str]
    """What progress is counted in, such as `rule`."""
    item: ClassVar[str]
    """What a batch is made of, such as `soup`."""

    db: PathLike | None = None
    workers: int | None = None
    scheduler: str | None = None
    html: PathLike | None = None
    seconds: float | None = None

    @abstractmethod
    def _read_options(self) -> None:
        """Check the job's own options, and work out what follows from them. The database is not open yet."""

    @abstractmethod
    def _start(self) -> None:
        """Record in a new database which job it holds."""

    @abstractmethod
    def _resume(self) -> None:
        """Upgrade an existing database if it is old, and refuse it if it holds another job."""

    @abstractmethod
    def work(self) -> Iterator[Progress]:
        """Do what is left to do, through `_in_batches`. Yield the progress at the start and after each batch."""

    @abstractmethod
    def _stored_items(self, subject: Any) -> int:
        """Return how many items the database holds of the series with that subject."""

    @abstractmethod
    def _store(self, series: Series, found: Any) -> None:
        """Add a batch's findings to the database, which then holds `series.done` items of the series."""

    @abstractmethod
    def results(self) -> Results:
        """Return all that the database holds so far, as a value with a method `as_html`."""

    def is_empty(self, results: Results) -> bool:
        return not results

    def _report_files(self) -> list[ReportFile]:
        return [ReportFile(self.html, FileKind.PAGE, lambda results: results.as_html())]

    def __post_init__(self) -> None:
        self._check_files()
        deadline, self._is_out_of_time = monotonic() + as_seconds(self.seconds), False
        self._read_options()
        if self.workers is not None and self.scheduler is not None:
            raise LifeError("give workers for this machine or a scheduler for a cluster, not both")
        with ExitStack() as opened:
            self._pool: Workers = Threads(self.workers) if self.scheduler is None else Cluster(self.scheduler)
            opened.callback(self._pool.close)
            self._database = opened.enter_context(closing(Database(self.db, self.schema)))
            self._database.begin(self._start, self._resume)
            if (seconds := deadline - monotonic()) < threading.TIMEOUT_MAX:
                alarm = threading.Timer(seconds, self.cancel)
                alarm.daemon = True
                alarm.start()
                opened.callback(alarm.cancel)
            self._opened = opened.pop_all()

    def cancel(self) -> None:
        """End the work soon, as if the time were up. Any thread may call this."""
        self._is_out_of_time = True  # This comes first, so that the findings of a cancelled batch are never stored.
        self._pool.cancel()

    def _check_files(self) -> None:
        files = [(self.db, self.schema.kind), *((file.path, file.kind) for file in self._report_files())]
        named = [(path, kind) for path, kind in files if path is not None]
        for path, kind in named:
            check_writable(path, kind)
        if not are_different_files([path for path, _ in named]):
            raise LifeError("the database and the reports must be different files")

    def _in_batches(self, all_series: Iterable[Series]) -> Iterator[tuple[Series, Any]]:
        """Take each series to its goal. Yield the series and the findings of each batch, once they are stored."""
        for series, numbers, found in performed_in_order(all_series, self._pool):
            if self._is_out_of_time:
                raise OutOfTimeError
            with self._database.transaction():
                if self._stored_items(series.subject) != numbers.start:
                    raise self._database.in_use()
                self._store(series, found)
            yield series, found

    def close(self) -> None:
        self._opened.close()

    def write_reports(self, results: Results) -> None:
        """Write the files that the options name. The job may be closed by then."""
        for path, kind, content_of in self._report_files():
            if path is None or (content := content_of(results)) is None:
                continue
            if isinstance(content, Arrangement):
                save(content, path)
            else:
                with replacing(path, kind) as stream:
                    stream.write(content.encode())

    def complete(self) -> Results:
        """Work to the end or until the time is up, close the job, and write its reports."""
        with closing(self):
            with suppress(OutOfTimeError):
                deque(self.work(), maxlen=0)
            results = self.results()
        self.write_reports(results)
        return results


def with_options_of(
    job: Callable[_Options, Job[Results]],
) -> Callable[[Callable[..., Results]], Callable[_Options, Results]]:
    """Give a function the parameters of a kind of job, as `help` and type checkers see them."""

    def decorate(function: Callable[..., Results]) -> Callable[_Options, Results]:
        returned = inspect.signature(function).return_annotation
        vars(function)["__signature__"] = inspect.signature(job).replace(return_annotation=returned)
        return function

    return decorate
