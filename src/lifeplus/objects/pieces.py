"""Dividing a position into pieces, which are its objects and the clusters of its other cells."""

import numpy as np

from lifeplus.base.box import Point
from lifeplus.objects.graphs import cluster_labels, rows_by_label
from lifeplus.objects.meetings import split_before_meeting
from lifeplus.objects.names import name_of_object
from lifeplus.objects.seams import on_board
from lifeplus.objects.splitting import living_objects
from lifeplus.position import Position, engine_cells, is_lifeless, part_of, pattern_cells, without_trails
from lifeplus.storage import CellList, PointIndex

Details = tuple[str, str | None, int, Point | None] | tuple[()]
"""A periodic object's apgcode, name, period and shift. Other cells have none."""


def pieces_of(whole: Position) -> list[tuple[Position, Details]]:
    """Return the pieces, in reading order of their first cells. Marks on dead cells are left out."""
    game = without_trails(whole)
    rule, space = game.world.rule, game.world.space
    objects, rest = split_before_meeting(game.world, engine_cells(game))
    marked = None if game is whole else whole.storage.listed()
    index = marked and PointIndex(marked.points)

    def in_place(cells: CellList) -> Position:
        """Return some cells of the game as a position in the user's rule, with their marks restored."""
        if marked and index:
            cells = CellList(cells.points, marked.states[index.rows_of(cells.points)])
        return part_of(whole, pattern_cells(cells, rule))

    pieces: list[tuple[Position, Details]] = []
    for one in living_objects(objects, whole.rule):
        periodic, own = one.periodic, in_place(on_board(space, CellList(*one.at())))
        name, shift = name_of_object(rule, periodic.apgcode), periodic.shift if any(periodic.shift) else None
        pieces.append((own, (periodic.apgcode, name, periodic.period, shift)))
    for rows in rows_by_label(cluster_labels(space, rest.points)) if rest.population else ():
        if not is_lifeless(rest.states[rows], rule):
            pieces.append((in_place(CellList(rest.points[rows], rest.states[rows])), ()))
    firsts = np.array([cells.storage.listed().points[0] for cells, _ in pieces]).reshape(-1, whole.dimensions)
    return [pieces[k] for k in np.lexsort(firsts.T)]
