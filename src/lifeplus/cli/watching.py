"""`lifeplus run --watch`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from lifeplus.base.errors import Message
from lifeplus.base.language import localised
from lifeplus.cli.reports import colour_summary
from lifeplus.position import Position
from lifeplus.render.terminal import Screen, in_ascii
from lifeplus.universe import Step
from lifeplus.world import squares

_LINES_BESIDE_THE_PICTURE = 5


class Animation:
    """On a terminal it redraws in place. Anywhere else it prints one frame after another, without waiting."""

    def __init__(self, start: Position, fps: float | None) -> None:
        self._console = Console(highlight=False)
        self._screen = Screen(self._console.width, self._console.height - _LINES_BESIDE_THE_PICTURE)
        self._screen.check(start)
        small = squares.covers(start.world.space.board)
        self._interval = 1 / (fps or (3 if small else 15))
        self._live = Live(console=self._console, auto_refresh=False) if self._console.is_terminal else None
        self._due = 0.0

    @contextmanager
    def running(self) -> Iterator[Callable[[Step], None]]:
        """Give the function that draws a generation."""
        with self._live or nullcontext():
            yield self._show

    def _show(self, step: Step) -> None:
        words = Message("Generation {:,}: {}  {}", step.generation, step, colour_summary(step.position))
        caption = Text(localised(words).rstrip(), "bold")
        picture = self._screen.picture(step.position)
        frame = Group(Text(), caption, in_ascii(picture) if self._console.options.ascii_only else picture)
        if self._live:
            time.sleep(max(0, self._due - time.monotonic()))
            self._due = time.monotonic() + self._interval
            self._live.update(frame, refresh=True)
        else:
            self._console.print(frame)
