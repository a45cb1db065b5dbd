"""A pattern's objects, as the library gives them."""

from dataclasses import dataclass

import numpy as np

from lifeplus.base.box import Point
from lifeplus.objects.boards import on_board, split_fully
from lifeplus.objects.clusters import clusters_of
from lifeplus.objects.marks import is_lifeless, living_objects
from lifeplus.objects.names import name_of_object
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import engine_cells, part_of, pattern_cells, placed_in
from lifeplus.pattern.states import without_trails
from lifeplus.storage import CellList
from lifeplus.storage.points import PointIndex
from lifeplus.world import WorldChoice


@dataclass(frozen=True)
class Piece:
    """A still life, oscillator or ship; or else a cluster of other cells, with None in its fields.

    Cells that repeat only by leaning on a wall, or by reaching round a torus to meet themselves, are such a cluster.
    """

    pattern: Pattern
    """In place."""
    apgcode: str | None = None
    name: str | None = None
    period: int | None = None
    shift: Point | None = None
    """Of a ship."""


def pieces_of(pattern: Pattern) -> list[Piece]:
    """The pieces, in reading order of their first cells. Marks on dead cells are left out."""
    whole = placed_in(pattern, WorldChoice())
    game = without_trails(whole)
    assert whole.rule
    assert game.world
    rule, space = game.world.rule, game.world.space
    objects, rest = split_fully(game.world, engine_cells(game))
    marked = None if game is whole else whole.storage.listed()
    index = marked and PointIndex(marked.points)

    def in_place(cells: CellList) -> Pattern:
        if marked and index:
            cells = CellList(cells.points, marked.states[index.rows_of(cells.points)])
        return part_of(whole, pattern_cells(cells, rule))

    pieces = []
    for one in living_objects(objects, whole.rule):
        kind, cells = one.periodic, CellList(*one.at())
        own = in_place(on_board(space, cells) if space.edge else cells)
        name, shift = name_of_object(rule, kind.apgcode), kind.shift if any(kind.shift) else None
        pieces.append(Piece(own, kind.apgcode, name, kind.period, shift))
    pieces += [Piece(in_place(cells)) for cells in clusters_of(space, rest) if not is_lifeless(cells.states, rule)]
    firsts = np.array([piece.pattern.storage.listed().points[0] for piece in pieces]).reshape(-1, whole.dimensions)
    return [pieces[k] for k in np.lexsort(firsts.T)]
