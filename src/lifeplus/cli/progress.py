"""A progress bar on the terminal, for work that turns out to be long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lifeplus.base.errors import Message
from lifeplus.base.language import localised
from lifeplus.base.quantities import abridged

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY_SECONDS, _REFRESH_SECONDS = 0.4, 0.1


@contextmanager
def progress_shown(generation: Callable[[], int], total: int | None) -> Iterator[None]:
    """A thread of its own polls `generation`, so the work needs no callbacks, and short work never imports Rich."""
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    painter = threading.Thread(target=_paint, args=(generation, generation(), total, done), daemon=True)
    painter.start()
    try:
        yield
    finally:
        done.set()
        painter.join()


def progress_bar() -> "Progress":
    """Return a bar for stderr, which shows nothing unless stderr is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    console = Console(stderr=True, quiet=not sys.stderr.isatty())
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=console.quiet)


def _paint(generation: Callable[[], int], first: int, total: int | None, done: threading.Event) -> None:
    if done.wait(_DELAY_SECONDS):
        return
    with progress_bar() as bar:
        task = bar.add_task("", total=1 if total else None)
        while not done.wait(_REFRESH_SECONDS):
            now = generation()
            caption = localised(Message("Generation {}", abridged(now)))
            bar.update(task, description=caption, completed=(now - first) / total if total else 0)
