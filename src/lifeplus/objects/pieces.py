"""A pattern's objects, as the library gives them."""

from dataclasses import dataclass

import numpy as np

from lifeplus.base.box import Point
from lifeplus.objects.ash import as_ash
from lifeplus.objects.clusters import clusters_of
from lifeplus.objects.names import name_of_object
from lifeplus.objects.splitting import Split, split
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import engine_cells, part_of, pattern_cells, placed_in
from lifeplus.storage import CellList
from lifeplus.world import WorldChoice


@dataclass(frozen=True)
class Piece:
    """A still life, oscillator or ship; or else a cluster of cells that is none of those, with None in its fields."""

    pattern: Pattern
    """In place."""
    apgcode: str | None = None
    name: str | None = None
    period: int | None = None
    shift: Point | None = None
    """Of a ship."""


def pieces_of(pattern: Pattern) -> list[Piece]:
    """In reading order of their first cells."""
    whole = placed_in(pattern, WorldChoice())
    assert whole.world
    world, rule = whole.world, whole.world.rule
    parts = split(world, engine_cells(whole))
    if parts.rest.population and not world.space.edge and (ash := as_ash(world, parts)):
        parts = Split(list(ash.objects), CellList.empty(whole.dimensions))
    kinds = {kind: (kind.apgcode, name_of_object(rule, kind.apgcode)) for kind in {kind for kind, _ in parts.objects}}
    pieces = []
    for one in parts.objects:
        kind, (points, states) = one.periodic, one.at()
        cells = (
            CellList.from_unsorted(world.space.wrapped(points), states)
            if world.space.edge
            else CellList(points, states)
        )
        in_place = part_of(whole, pattern_cells(cells, rule))
        pieces.append(Piece(in_place, *kinds[kind], kind.period, kind.shift if any(kind.shift) else None))
    pieces += [Piece(part_of(whole, pattern_cells(cells, rule))) for cells in clusters_of(parts.rest)]
    firsts = np.array([piece.pattern.storage.listed().points[0] for piece in pieces]).reshape(-1, whole.dimensions)
    return [pieces[k] for k in np.lexsort(firsts.T)]
