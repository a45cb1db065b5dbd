"""Objects on a board with edges. Cells count as an object only if they do there what they do in unbounded space."""

from collections.abc import Sequence

import numpy as np

from lifeplus.objects.ash import GAPS, Ash, as_ash, regrouped
from lifeplus.objects.history import successors
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.seams import centred, centring_offset, rolled
from lifeplus.objects.splitting import MAX_CELLS, PlacedObject, Split, split
from lifeplus.storage import CellList, Cells, algebra
from lifeplus.storage.cells import Points
from lifeplus.world import World
from lifeplus.world.space import Space

_MOST_WORK = 5_000_000  # cells times generations, to check objects of long period


def split_fully(world: World, cells: Cells) -> Split:
    """Like `split`, in any space. Objects of long period are found too, provided that no other cells are left over."""
    parts, space = split(world, cells), world.space
    if not parts.rest.population:
        return parts
    if not space.edge:
        ash = as_ash(world, parts)
        return Split(list(ash.objects), CellList.empty(space.dimensions)) if ash else parts
    offset = centring_offset(space, parts.rest)
    for gap in GAPS:
        if found := regrouped(world.without_edges, _rolled_parts(space, parts, offset), gap):
            found, period = _rolled_parts(space, found, -offset), max(one.periodic.period for one in found.objects)
            if cells.population * period <= _MOST_WORK and behave_alike(world, found.objects, period):
                return found
    return parts


def _rolled_parts(space: Space, parts: Split, offset: Points) -> Split:
    return Split([one.rolled(space, offset) for one in parts.objects], rolled(space, parts.rest, offset))


def on_board(space: Space, cells: CellList) -> CellList:
    """Cells of unbounded space, wrapped onto the board."""
    return CellList.from_unsorted(space.wrapped(cells.points), cells.states)


def behave_alike(world: World, objects: Sequence[PlacedObject], generations: int) -> bool:
    """Whether the objects do in this world, for so many generations, just what each does alone in unbounded space."""
    ash = Ash(world, objects)
    return all(
        cells.population == ash.population_at(later) and algebra.equal(cells, on_board(world.space, ash.at(later)))
        for later, cells in enumerate(successors(world, on_board(world.space, ash.at(0)), generations), 1)
    )


def off_board(world: World, cells: CellList) -> CellList:
    """The cells in unbounded space, with the seams cut so that every object is in one piece. `on_board` undoes it.

    On a plain torus or tube, their shape is the same wherever they lay.
    """
    space, offset = world.space, centring_offset(world.space, cells)
    whole = centred(space, cells)
    if not space.has_walls and can_be_split(world.rule) and cells.population <= MAX_CELLS:
        objects, rest = split_fully(world, whole)
        whole = CellList.union(rest.listed(), *(one.at() for one in objects))
    return whole.shifted(tuple(np.negative(offset).tolist()))
