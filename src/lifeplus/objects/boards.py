"""Objects on a board with edges. Cells count as an object only if they do there what they do in unbounded space."""

from dataclasses import replace

import numpy as np

from lifeplus.objects.ash import GAPS, Ash, as_ash, regrouped
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.seams import centred, centring_offset, rolled
from lifeplus.objects.splitting import MAX_CELLS, Split, split
from lifeplus.position import Position, engine_list, part_of, pattern_cells
from lifeplus.storage import CellList, Cells
from lifeplus.world import World

_MOST_WORK = 5_000_000  # cells times generations, to check objects of long period


def can_be_listed(cells: Cells | Position) -> bool:
    """Whether the cells are few enough, and near enough to the origin, to be split."""
    return cells.population <= MAX_CELLS and (not cells.bounds or cells.bounds.is_near)


def split_fully(world: World, cells: Cells) -> Split:
    """Like `split`, but objects of long period are found too, provided that no other cells are left over."""
    first, space = split(world, cells), world.space
    if not first.rest.population:
        return first
    if not space.edge:
        ash = as_ash(world, first)
        return Split(list(ash.objects), CellList.empty(space.dimensions)) if ash else first
    offset = centring_offset(space, first.rest)
    for gap in GAPS:
        if found := regrouped(world.without_edges, first.rolled(space, offset), gap):
            found, period = found.rolled(space, -offset), max(one.periodic.period for one in found.objects)
            if cells.population * period <= _MOST_WORK and Ash(world, found.objects).holds_for(period):
                return found
    return first


def clear_of_seams(position: Position) -> Position:
    """Return the position shifted round its torus, to a place that does not depend on where it lay."""
    if not (position.space.is_torus and can_be_listed(position)) or position.rule.alternates:
        return position
    return part_of(position, centred(position.space, CellList(*position.storage.listed())))


def in_unbounded_space(position: Position) -> Position:
    """Return the position taken off its board, with each object that crosses a seam put together again.

    If the board is a torus, the result has the same shape wherever the cells lay.
    """
    world, space = position.world, position.space
    if not (space.edge and can_be_listed(position)):
        return replace(position, world=world.without_edges)
    cells = engine_list(position)
    offset = centring_offset(space, cells)
    cells = rolled(space, cells, offset)
    if not space.has_walls and can_be_split(world.rule):
        cells = split_fully(world, cells).cells()
    cells = cells.shifted(tuple(np.negative(offset).tolist()))
    return replace(position, storage=pattern_cells(cells, world.rule), world=world.without_edges)
