"""`lifeplus render`."""

from lifeplus.base.errors import cause_of
from lifeplus.cli.exits import EXHAUSTED, failed
from lifeplus.cli.progress import progress_shown
from lifeplus.pattern import Pattern
from lifeplus.render.saving import Rendering
from lifeplus.universe import Universe


def render(start: Pattern, generations: int, rendering: Rendering) -> int:
    """Returns the exit status."""
    universe = Universe(start)
    try:
        with progress_shown(lambda: universe.progress, generations):
            universe.step(generations)
        rendering.save(universe.pattern)
    except MemoryError as error:
        return failed(cause_of(error), EXHAUSTED)
    return 0
