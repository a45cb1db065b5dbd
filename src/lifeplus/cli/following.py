"""Following any job to its end or to an interruption, and showing its progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from time import perf_counter

from lifeplus.base.errors import Message, note
from lifeplus.base.language import localised
from lifeplus.base.quantities import counted
from lifeplus.cli.exits import INTERRUPTED, MISTAKE, failed
from lifeplus.cli.progress import progress_bar
from lifeplus.jobs.cluster import ClusterError
from lifeplus.jobs.job import Job, OutOfTimeError, Progress, Results

_SECONDS_BETWEEN_LINES = 10  # Without a terminal, a line of progress is printed so often.
_SECONDS_BETWEEN_NEWS = 2


def run_job(job: Job[Results], lines_of: Callable[[Results], Iterable[str | Iterator[str]]]) -> int:
    """Work, then write the reports and print the results, however the work ended. Return the exit status.

    A very long line may be given as an iterator of its pieces.
    """
    status = 0
    with closing(job):
        try:
            _work_with_progress(job)
        except (KeyboardInterrupt, OutOfTimeError) as stop:
            advice = Message(
                "The same command resumes the {}." if job.db else "With --db a {} can resume.", Message(job.schema.name)
            )
            status = 0 if isinstance(stop, OutOfTimeError) else INTERRUPTED
            note("Interrupted. {}" if status else "The time is up. {}", advice)
        except ClusterError as error:
            status = failed(error.message, MISTAKE)
        results = job.results()
    if status != MISTAKE or not job.is_empty(results):
        try:
            job.write_reports(results)
        finally:  # A full disk must not lose the results.
            for line in lines_of(results):
                sys.stdout.writelines([localised(line)] if isinstance(line, str) else line)
                sys.stdout.write("\n")
    return status


def _work_with_progress(job: Job[Results]) -> None:
    steps = job.work()
    if 0 < (stored := next(steps)).done < stored.total:
        note("Resuming after {}.", counted(stored.done, job.unit))

    def pace(now: Progress) -> str:
        rate = (now.items - first.items) / (perf_counter() - started)
        units, items = Message(job.unit + "s"), Message(job.item + "s")
        shown = round(rate) if rate >= 100 else round(rate, 1)
        return Message("{:,} of {:,} {}, {:,} {} a second", now.done, now.total, units, shown, items)

    with progress_bar() as bar:
        task = bar.add_task("", total=None)
        latest = first = next(steps, stored)  # The clock starts after the first batch, which may have had to compile.
        started = said_at = asked_at = perf_counter()
        news = None
        bar.update(task, total=first.total, completed=first.done)
        for latest in steps:
            bar.update(task, description=localised(pace(latest)), total=latest.total, completed=latest.done)
            if not sys.stderr.isatty() and perf_counter() > said_at + _SECONDS_BETWEEN_LINES:
                said_at = perf_counter()
                note(pace(latest))
            if perf_counter() > asked_at + _SECONDS_BETWEEN_NEWS:
                asked_at, earlier_news, news = perf_counter(), news, latest.news()
                if news and news != earlier_news:
                    note(news)
    if latest.items > first.items:
        note(pace(latest))
