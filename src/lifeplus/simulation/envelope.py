"""The envelope of a game: every cell that is ever alive in it."""

from dataclasses import replace

from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import whole_number
from lifeplus.position import Arrangement, Position, live_cells, placed_in, without_trails
from lifeplus.simulation.simulation import Simulation
from lifeplus.storage import Cells, algebra
from lifeplus.world import WorldChoice

_MOST_GENERATIONS = 100_000


def envelope(pattern: Arrangement, generations: int) -> Position:
    """The cells that are alive at the start or within that many generations. A game that repeats is cut short."""
    start = without_trails(placed_in(pattern, WorldChoice()))
    generations = whole_number(generations, Message("the number of generations"))
    if generations > _MOST_GENERATIONS:
        trial = Simulation(start)
        if trial.run(_MOST_GENERATIONS).kind not in ("extinct", "still", "periodic"):
            raise LifeError("an envelope covers at most {:,} generations, unless the game repeats", _MOST_GENERATIONS)
        generations = trial.generation - start.generation
    cells = algebra.one_state(_union_over(Simulation(start), generations + 1))
    return replace(start, storage=cells)


def _union_over(simulation: Simulation, generations: int) -> Cells:
    """Step through that many generations. Halves are joined, so that a cell is copied only a few times."""
    if generations > 1:
        half = generations // 2
        earlier = _union_over(simulation, half)
        simulation.step()
        later = _union_over(simulation, generations - half)
        return algebra.combined(earlier, later, only_a=True, both=True, only_b=True)
    return live_cells(simulation.position).storage
