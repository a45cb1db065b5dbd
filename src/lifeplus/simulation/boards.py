"""What a pattern that repeats on a board is in unbounded space, if it is anything there."""

from collections.abc import Sequence
from dataclasses import replace

from lifeplus.objects import Ash, PlacedObject
from lifeplus.objects.boards import off_board, on_board, split_fully
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.seams import centred
from lifeplus.objects.splitting import MAX_CELLS
from lifeplus.position import Position
from lifeplus.position.placing import engine_cells, part_of, pattern_cells
from lifeplus.simulation.simulation import Simulation
from lifeplus.storage import CellList, algebra

_SAMPLES = 16  # generations of a cycle, at which its objects are checked


def can_be_listed(pattern: Position) -> bool:
    return pattern.population <= MAX_CELLS and (not pattern.bounds or pattern.bounds.is_near)


def clear_of_seams(pattern: Position) -> Position:
    """The pattern shifted round its torus or tube, to a place that does not depend on where it lay."""
    world = pattern.world
    if not (world and world.space.is_torus and can_be_listed(pattern)) or world.rule.alternates:
        return pattern
    return part_of(pattern, centred(world.space, CellList(*pattern.storage.listed())))


def in_unbounded_space(pattern: Position) -> Position:
    """The pattern taken off its board, with whatever crosses a seam in one piece."""
    cells, world = pattern.storage, pattern.world
    if world.space.edge and can_be_listed(pattern):
        cells = pattern_cells(off_board(world, CellList(*engine_cells(pattern).listed())), world.rule)
    return replace(pattern, storage=cells, world=world.without_edges)


def lasting_objects(pattern: Position, period: int) -> Sequence[PlacedObject] | None:
    """The objects of a pattern that repeats on a board. None unless they make up all of it, all through its period."""
    if not (can_be_split(pattern.world.rule) and can_be_listed(pattern)):
        return None
    objects, rest = split_fully(pattern.world, engine_cells(pattern))
    return objects if not rest.population and objects_last(pattern, objects, period) else None


def objects_last(pattern: Position, objects: Sequence[PlacedObject], period: int) -> bool:
    """Whether the game is still just these objects, at generations spread over its period.

    A ship that is going to bounce off a wall or a reflector is an object only for a while.
    """
    ash, simulation = Ash(pattern.world, objects), Simulation(pattern)
    for later in sorted({period * sample // _SAMPLES for sample in range(1, _SAMPLES + 1)}) if objects else ():
        simulation.step(pattern.generation + later - simulation.generation)
        if not algebra.equal(engine_cells(simulation.position), on_board(pattern.world.space, ash.at(later))):
            return False
    return True
