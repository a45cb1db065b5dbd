"""An input: a place on a lane where an eater may stand. Without it the stream flows, and the input is on."""

from functools import cache

from lifeplus.base.box import Point
from lifeplus.logic.parts import EATER
from lifeplus.logic.shapes import Shape, box_of, evolution, union_of
from lifeplus.logic.waypoints import HERE, Waypoint

# Before the first of these times, a glider is clear of the eater and of any glider being eaten. From the second time
# on, it is safely past.
REACH = (-16, 26)


class Switch:
    """Turns a stream off by placing an eater on its lane, and on by removing the eater.

    In a stream of period 30 some glider is always within reach, so throwing the switch removes that glider too.
    """

    def __init__(self, waypoint: Waypoint, default: bool, label: Point = (-3, 8)) -> None:
        self.default = default
        self.label = waypoint.at(*label)
        self.eater = EATER.on(waypoint)
        eating = [waypoint.placed(shape) for shape in _phases_of_eating()]
        self._unmoved = self.eater.intersection(*eating)
        self._near = waypoint.stretch(*REACH)
        self._footprint = union_of(eating)
        self.window = box_of(union_of([self._footprint, *self._near.places]))
        """The box of all the cells that the switch looks at."""

    def is_on(self, live: Shape) -> bool:
        return not self._unmoved <= live

    def in_the_way(self, live: Shape) -> Shape:
        """Return the cells to clear when the switch is thrown: nearby gliders, and the eater in whatever phase."""
        return union_of(self._near.gliders(live)) | (self._footprint & live)


@cache
def _phases_of_eating() -> list[Shape]:
    """Return every shape that the eater takes while it eats, together with what is left of the glider."""
    eater, start = EATER.on(HERE), REACH[0]
    shapes = evolution(eater | HERE.glider(start), -start)
    return [shape for time, shape in enumerate(shapes, start) if shape != eater | HERE.glider(time)]
