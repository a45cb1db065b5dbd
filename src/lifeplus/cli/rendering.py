"""`lifeplus render`."""

from lifeplus.base.errors import cause_of
from lifeplus.cli.exits import EXHAUSTED, failed
from lifeplus.cli.progress import progress_shown
from lifeplus.position import Arrangement
from lifeplus.render.saving import Rendering
from lifeplus.simulation import Simulation


def render(start: Arrangement, generations: int, rendering: Rendering) -> int:
    """Step the pattern, save the picture, and return the exit status."""
    simulation = Simulation(start)
    try:
        with progress_shown(lambda: simulation.progress, generations):
            simulation.step(generations)
        rendering.save(simulation.position)
    except MemoryError as error:
        return failed(cause_of(error), EXHAUSTED)
    return 0
