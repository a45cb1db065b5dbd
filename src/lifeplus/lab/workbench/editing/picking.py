"""Picking up the object at a cell."""

from collections.abc import Sequence

import numpy as np

from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError
from lifeplus.lab.workbench.editing.floating import gathered, set_down
from lifeplus.lab.workbench.labelling import objects_in_view
from lifeplus.lab.workbench.scene import Floating, Scene
from lifeplus.objects.graphs import cluster_labels
from lifeplus.objects.limits import REACH
from lifeplus.objects.splitting import MAX_CELLS
from lifeplus.position import Arrangement, Position, without_trails
from lifeplus.storage import CellList, Points, algebra, box_around
from lifeplus.world import Edge, Space

_FIRST_RADIUS = 16


def picked(scene: Scene, cell: Sequence[int], radius: int) -> Scene | None:
    """Select and lift the object nearest to a cell, or return None if there is no cell within the radius.

    Cells that are in no still life, oscillator or ship are lifted with their cluster. Trails stay behind.
    """
    scene.check_editable()
    if len(cell) != scene.now.dimensions:
        raise LifeError("each cell needs {} coordinates", scene.now.dimensions)
    game, space = without_trails(scene.now), scene.world.space
    around = gathered(game, Box((*cell,), (*cell,)).grown(radius))
    if not around.bounds:
        return None
    if not around.bounds.is_near:
        raise LifeError("objects cannot be picked up this far from the origin; select a box")
    nearest = space.wrapped(min(around.cells(), key=lambda point: ((point - cell) ** 2).sum()))
    points = _object_at(scene.now, nearest)
    points = _cluster_at(game, nearest) if points is None else points
    own = scene.now & Arrangement.from_cells(points)
    frame = box_around(_beside(space, points, nearest))
    assert frame
    return set_down(scene, Floating(gathered(own, frame), scene.now - own))


def _object_at(position: Position, cell: Points) -> Points | None:
    """Return the cells of the still life, oscillator or ship that has this cell, if there is one."""
    for one in objects_in_view(position, Box.at(cell.tolist(), [1] * len(cell))) or []:
        points: Points = position.space.wrapped(one.at().points)
        if (points == cell).all(axis=1).any():
            return points
    return None


def _cluster_at(position: Position, cell: Points) -> Points:
    """Return the cluster that has this cell. It is looked for in a box that doubles until it holds the cluster."""
    space, box = position.space, Box.at(cell.tolist(), [1] * len(cell)).grown(_FIRST_RADIUS)
    while True:
        parts = [algebra.cropped(position.storage, part) for part in space.boxes_under(box)]
        if sum(part.population for part in parts) > MAX_CELLS:
            raise LifeError("there are too many cells here to pick one object; select a box")
        points = CellList.union(*(part.listed() for part in parts)).points
        labels = cluster_labels(space if space.edge is Edge.WRAP else Space.unbounded(len(cell)), points)
        own: Points = points[labels == labels[(points == cell).all(axis=1)]]
        if np.abs(_beside(space, own, cell) - cell).max() + REACH <= box.size[0] // 2:
            return own
        box = box.grown(box.size[0] // 2)


def _beside(space: Space, points: Points, cell: Points) -> Points:
    """On a plain torus, return each point's place that is nearest to the cell, which may be past a seam."""
    return cell + space.wrapped(points - cell) if space.is_plain_torus else points
