"""`lifeplus run --watch`."""

import time
from collections.abc import Callable

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from lifeplus.cli.reports import colour_summary
from lifeplus.position import Position
from lifeplus.render.terminal import Screen, in_ascii
from lifeplus.universe import Step
from lifeplus.world import squares

_OTHER_LINES = 5


class Animation:
    """Redraws in place on a terminal. Anywhere else it prints one frame after another, without waiting."""

    def __init__(self, start: Position, fps: float | None) -> None:
        self._console = Console(highlight=False)
        self._screen = Screen(self._console.width, self._console.height - _OTHER_LINES)
        self._screen.check(start)
        small = start.space is not None and squares.covers(start.space.board)
        self._interval = 1 / (fps or (3 if small else 15))
        self._live = Live(console=self._console, auto_refresh=False) if self._console.is_terminal else None
        self._due = 0.0

    def __enter__(self) -> Callable[[Step], None]:
        if self._live:
            self._live.start()
        return self._show

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def _show(self, step: Step) -> None:
        caption = Text(f"Generation {step.generation:,}: {step}  {colour_summary(step.pattern)}".rstrip(), "bold")
        picture = self._screen.picture(step.position)
        frame = Group(Text(), caption, in_ascii(picture) if self._console.options.ascii_only else picture)
        if self._live:
            time.sleep(max(0, self._due - time.monotonic()))
            self._due = time.monotonic() + self._interval
            self._live.update(frame, refresh=True)
        else:
            self._console.print(frame)
