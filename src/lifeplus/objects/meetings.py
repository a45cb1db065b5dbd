"""Objects that are about to meet. `split` misses them, since it watches the game for twice an object's period."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lifeplus.objects.ash import Ash
from lifeplus.objects.boards import split_fully
from lifeplus.objects.graphs import Labels, cluster_labels, rows_by_label
from lifeplus.objects.periodic import shape_key
from lifeplus.objects.seams import centring_offset, on_board, rolled
from lifeplus.objects.splitting import BRIEF_PERIOD, MEDIUM_PERIOD, PlacedObject, Split, split
from lifeplus.storage import CellList, Cells, Listing, Points, among
from lifeplus.world import Space, World

_LARGEST_SHIP = 200  # cells
_FEW_CELLS = 1000  # more active cells may be a soup, on which less work is spent
_CELLS_FOR_A_SHIP = 300  # if more are left over for each ship, the ships are not the cause
_SPACING = 4 * MEDIUM_PERIOD + 3  # cells between shapes that are played side by side


def split_before_meeting(world: World, cells: Cells) -> Split:
    """Like `split_fully`, but if cells are left over, the ships are taken out and the others are split without them.

    A large active soup is not split again, since that would double the time and leave it as active as before.
    """
    first = split_fully(world, cells)
    if not first.rest.population:
        return first
    lone = lone_ships(world, first.rest)
    ships = [one for one in first.objects if any(one.periodic.shift)] + lone
    if not ships:
        return first
    if first.rest.population > max(_FEW_CELLS, _CELLS_FOR_A_SHIP * len(ships)):
        return Split(first.objects + lone, _without(world.space, first.rest, lone))
    others = split_fully(world, _without(world.space, CellList(*cells.listed()), ships))
    return Split(ships + others.objects, others.rest)


def lone_ships(world: World, cells: CellList) -> list[PlacedObject]:
    """Return the clusters that would be ships if they were alone, and then any such islands of touching cells."""
    ships: list[PlacedObject] = []
    for steps in None, world.rule.grid.touching:
        if (rest := _without(world.space, cells, ships)).population:
            ships += _ships_in(world, rest, cluster_labels(world.space, rest.points, steps))
    return ships


def _without(space: Space, cells: CellList, objects: list[PlacedObject]) -> CellList:
    if not objects:
        return cells
    stays = ~among(cells.points, on_board(space, Split(objects, CellList.empty(space.dimensions)).cells()).points)
    return CellList(cells.points[stays], cells.states[stays])


def _ships_in(world: World, cells: CellList, labels: Labels) -> Iterator[PlacedObject]:
    """Yield each group of cells with one label that is a ship. Each shape is played once, far from the others."""
    space, shapes, places = world.space, dict[bytes, Listing](), defaultdict[bytes, list[Points]](list)
    for rows in (rows for rows in rows_by_label(labels) if 1 < len(rows) <= _LARGEST_SHIP):
        group = CellList(cells.points[rows], cells.states[rows])
        offset = centring_offset(space, group)
        points, states = whole = rolled(space, group, offset).listed()
        if np.ptp(points, axis=0).max() <= _LARGEST_SHIP:
            shapes[shape_key(whole)] = Listing(points - points[0], states)
            places[shape_key(whole)].append(points[0] - offset)
    if not shapes:
        return
    pitch = np.eye(space.dimensions, dtype=np.int64)[0] * (2 * _LARGEST_SHIP + _SPACING)
    apart = CellList.union(*(Listing(points + k * pitch, states) for k, (points, states) in enumerate(shapes.values())))
    periods = (BRIEF_PERIOD, MEDIUM_PERIOD) if apart.population <= _FEW_CELLS else (BRIEF_PERIOD,)
    for periodic, _ in split(world.without_edges, apart, periods).objects:
        for place in places.pop(shape_key(periodic.phases[0]), ()) if any(periodic.shift) else ():
            ship = PlacedObject(periodic, tuple((space.wrapped(place[np.newaxis])[0]).tolist()))
            if not space.edge or Ash(world, [ship]).holds_for(2 * periodic.period):
                yield ship
