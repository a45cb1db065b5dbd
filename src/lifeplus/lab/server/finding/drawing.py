"""What is on the board, as a search takes it."""

from dataclasses import dataclass, replace

import numpy as np

from lifeplus.base.box import Box, Point, hull
from lifeplus.lab.workbench import Scene
from lifeplus.lab.workbench.scene import without_metadata
from lifeplus.objects import seams
from lifeplus.position import Position, without_marks
from lifeplus.storage import CellList, Points

MOST_CELLS = 16_000
"""The most cells in all the generations of a search. Building a formula cannot be stopped, so it must be quick."""


@dataclass(frozen=True)
class Drawing:
    """On a torus the drawing is moved away from the seams, so that a search sees it in one piece."""

    position: Position
    unknown: Points
    moved: Point
    """How far the cells have been moved round the torus."""

    @classmethod
    def of(cls, scene: Scene, unknown: frozenset[Point]) -> "Drawing":
        position, space = without_metadata(without_marks(scene.now)), scene.world.space
        marked = np.array([*unknown], np.int64).reshape(-1, space.dimensions)
        if not space.is_torus or not 0 < position.population + len(marked) <= MOST_CELLS:
            return cls(position, marked, (0,) * space.dimensions)
        cells = CellList(*position.storage.listed())
        points = np.vstack([cells.points, marked])
        offset = seams.centring_offset(space, CellList.from_unsorted(points, np.ones(len(points), np.uint8)))
        old_sides, new_sides = (np.ptp(one, axis=0) + 1 for one in (points, space.wrapped(points + offset)))
        for axis, (first, last) in space.limits.items():
            # A move must not cut the drawing at an inner gap, unless the seam is cutting it already.
            side = last - first + 1
            if new_sides[axis] == side or new_sides[axis] < old_sides[axis] < side - 1:
                offset[axis] = 0
        position = replace(position, storage=seams.rolled(space, cells, offset), frame=None)
        return cls(position, space.wrapped(marked + offset), tuple(offset.tolist()))

    @property
    def bounds(self) -> Box | None:
        """The box of the live cells and the unknown cells together."""
        if not len(self.unknown):
            return self.position.bounds
        marked = Box(tuple(self.unknown.min(axis=0).tolist()), tuple(self.unknown.max(axis=0).tolist()))
        return hull(marked, self.position.bounds)
