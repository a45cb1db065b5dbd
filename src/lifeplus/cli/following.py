"""Following a search or a survey to its end, or to an interruption."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from time import perf_counter

from lifeplus.base.errors import note
from lifeplus.cli.exits import INTERRUPTED, MISTAKE, failed
from lifeplus.cli.progress import progress_bar
from lifeplus.search import ClusterError
from lifeplus.search.runs import Found, Run

_SECONDS_BETWEEN_LINES = 10  # of progress, where there is no terminal


def see_through(
    run: Run[Found], play: Callable[[], None], show: Callable[[Found], None], name: str, resumable: bool
) -> int:
    """Play, then export and show what was found, however the play ended. Returns the exit status."""
    with closing(run):
        status = _status_of(play, name, resumable)
        findings = run.findings()
    if status == MISTAKE and not run.has_soups(findings):
        return status
    try:
        run.export(findings)
    finally:  # a full disk must not lose the findings
        show(findings)
    return status


def _status_of(work: Callable[[], None], name: str, resumable: bool) -> int:
    """Whatever the status, what was counted is sound."""
    try:
        work()
    except KeyboardInterrupt:
        note(
            "Interrupted. "
            + (f"The same command resumes the {name}." if resumable else f"With --db a {name} can resume.")
        )
        return INTERRUPTED
    except ClusterError as error:
        return failed(str(error), MISTAKE)
    return 0


def follow(steps: Iterator[tuple[int, int]], total: int, units: str) -> None:
    """Take all the steps, with progress on stderr. Each says how many of the units are done, and of soups."""
    if (first := next(steps, None)) is None:  # the clock starts after this, which may have had to compile
        return
    (done, soups), on_terminal = first, sys.stderr.isatty()
    started = said_at = perf_counter()

    def pace() -> str:
        rate = (soups - first[1]) / (perf_counter() - started)
        return f"{done:,} of {total:,} {units}, {rate:,.{0 if rate >= 100 else 1}f} soups a second"

    with progress_bar() as bar:
        task = bar.add_task("", total=total, completed=done)
        for done, soups in steps:  # noqa: B007
            bar.update(task, description=pace(), completed=done)
            if not on_terminal and perf_counter() > said_at + _SECONDS_BETWEEN_LINES:
                said_at = perf_counter()
                note(pace())
    if soups > first[1]:
        note(pace())
