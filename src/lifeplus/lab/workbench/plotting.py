"""Choosing the generations of a scene that its population plot shows."""

from collections.abc import Iterator

from lifeplus.base.errors import note
from lifeplus.lab.workbench.scene import Scene
from lifeplus.position import Arrangement, Position, population_without_marks
from lifeplus.simulation import Simulation

_MOST_COUNTED = 32
_LONG_INTERVAL, _MOST_COUNTED_IN_A_LONG_INTERVAL = 1000, 4  # HashLife plays these, and its single steps are slow
_MOST_CELLS_IN_AN_INTERVAL = 30_000


def plotted(scene: Scene, intervals: int) -> Iterator[Arrangement]:
    """Cut the game, with all its edits, into about so many intervals, and yield each one's least and greatest.

    A game that has not been played yet is plotted for one generation to each interval.
    """
    if game := scene.game:
        yield from (game.start, *(move.step.pattern for move in game.record))
        return
    first, is_complete = scene.first_generation, True
    last = scene.now.generation if scene.now.generation > first else first + intervals
    stride = -((first - last) // intervals)
    starts = [segment.start for segment in scene.segments]
    for start, end in zip(starts, [*(later.generation for later in starts[1:]), last + 1], strict=True):
        simulation = Simulation(start)
        yield start
        for generation in range(start.generation, end, stride):
            simulation.step(generation - simulation.generation)
            length = min(stride, end - generation)
            counted = _next_generations(simulation, length)
            is_complete &= len(counted) == length
            yield from _extremes(counted)
    if last == scene.now.generation:
        yield scene.now
    if not is_complete:
        note("Not every generation of so long a game was counted, so the plot may miss brief peaks.")


def _next_generations(simulation: Simulation, length: int) -> list[Position]:
    """Return an interval's first generations, as many as are cheap. Only one to each interval could hide a period."""
    most = _MOST_COUNTED if length < _LONG_INTERVAL else _MOST_COUNTED_IN_A_LONG_INTERVAL
    positions = [simulation.position]
    for _ in range(min(length, most, _MOST_CELLS_IN_AN_INTERVAL // (simulation.population + 1)) - 1):
        simulation.step(1)
        positions.append(simulation.position)
    return positions


def _extremes(positions: list[Position]) -> list[Position]:
    """Return the positions in which the population, or that of a colour, is least or greatest."""
    colours = positions[0].rule.colours
    lines = [[one.populations.get(state, 0) for one in positions] for state in range(1, colours + 1) if colours > 1]
    lines = lines or [[*map(population_without_marks, positions)]]
    return [positions[k] for k in sorted({line.index(pick(line)) for line in lines for pick in (min, max)})]
