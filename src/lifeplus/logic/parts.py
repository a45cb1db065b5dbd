"""The parts, each drawn in the coordinates of the waypoint that it is placed at."""

from dataclasses import dataclass, replace
from functools import cache

from lifeplus.base.box import Point
from lifeplus.logic.shapes import Shape, advanced, drawn
from lifeplus.logic.waypoints import Waypoint


@dataclass(frozen=True)
class Part:
    """An eater, reflector, splitter or gun. A gun's waypoint is on the lane that it fires along, just clear of it."""

    cells: Shape
    period: int = 1
    exits: tuple[Waypoint, ...] = ()
    """Where and when a glider that passes the part's waypoint at time 0 comes out."""
    ready_at: int = 0
    """The generation at which the part, as it is drawn, is in step with a glider at its waypoint."""

    def on(self, waypoint: Waypoint) -> Shape:
        """Return the part's cells, in the phase that suits a glider which is at the waypoint at its `arrival`."""
        return waypoint.placed(_phase(self.cells, (self.ready_at - waypoint.arrival) % self.period))

    @property
    def mirrored(self) -> "Part":
        """The mirror image of this part, which serves the same lane from the other side.

        The glide reflection (x, y) -> (y, x + 1) takes a glider to where it will be two generations later.
        """
        cells = frozenset((y, x + 1) for x, y in _phase(self.cells, -2 % self.period))
        exits = tuple(
            replace(exit, origin=(exit.origin[1], exit.origin[0] + 1 - exit.heading[0]), heading=exit.heading[::-1])
            for exit in self.exits
        )
        return replace(self, cells=cells, exits=exits)

    def turning(self, source: Point, goal: Point) -> "Part":
        """Return this reflector or its mirror image, whichever turns the heading `source` into `goal`."""
        return self if Waypoint((0, 0), source, 0).then(self.exits[0]).heading == goal else self.mirrored


@cache
def _phase(cells: Shape, generations: int) -> Shape:
    return advanced(cells, generations)


# Bill Gosper, 1970.
GOSPER_GUN = Part(
    drawn(
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
        corner=(-23, -9),
    ),
    period=30,
    ready_at=31,
)

# Michael Simkin, 2015. An eater closes its second barrel.
SIMKIN_GUN = Part(
    drawn(
        "9bo$9b3o$12bo$11b2o4$6bo$2o3bo3b3o$2o2bo6bo$5bo5bo$6b2ob2o5$27b2o$27b2o2$24b2o5b2o$24b2o5b2o!",
        corner=(-18, -22),
    ),
    period=120,
    ready_at=126,
)

# David Buckingham, 1995. Eaters close three of its four barrels.
BUCKINGHAM_GUN = Part(
    drawn(
        "31b2o$31b2o5b2o$38b2o3$7b2o8b2o17b2o$7b2o9bo17b2o$18bobo21b2o$19b2o21b2o$b2o$b2o$5b2o27b2o$5b2o4$2o$2o41b2o$"
        "43bo$41bobo$41b2o2$13bo20b3o$11b2o21bo$12b2o19b3o4$7b2o$8bo$5b3o$5bo41b2o$47b2o4$42b2o$42b2o$46b2o$46b2o$"
        "5b2o$5b2o$11b2o27b2o$11b2o27b2o3$9b2o$9b2o5b2o$16b2o!",
        corner=(-38, -50),
    ),
    period=256,
    ready_at=255,
)

# Eater 1, by Bill Gosper. A glider first touches it at time -5, and is gone at -2.
EATER = Part(drawn("2o$obo$2bo$2b2o!", corner=(2, 2)))

# Guam, 2013. One glider moves the middle block aside and is lost; the next moves it back and leaves by the exit.
SEMI_SNARK = Part(
    drawn(
        "17b2o$17bo$15bobo$15b2o2$2o$2o3$17b2o$10b2o5b2o$10b2o2$5bo$4bobo$4b2o6b2o$12bo$13b3o$15bo!", corner=(-10, -4)
    ),
    exits=(Waypoint((3, -7), (1, -1), 38),),
)

# Mike Playle, 2013.
SNARK = Part(
    drawn(
        "15bo$13b3o$12bo$12b2o7$2b2o$bobo5b2o$bo7b2o$2o2$14bo$10b2obobo$9bobobobo$6bo2bobobob2o$6b4ob2o2bo$10bo4bo$"
        "6b2o2bob3o$6b2o3b2o!",
        corner=(-11, -8),
    ),
    exits=(Waypoint((3, 2), (1, -1), 16),),
)

# Noam Elkies, 1998. It changes a glider's colour, which the Snark and the bumper keep.
BOUNCER = Part(
    drawn("2o$2o2b2o$4bobo$5bo2b2o2$2b2o2bo3bo$3bo2bo4bo$3o5bobobo$o8bobobo$10bo4bo$11bo3bo2$12b2o!", corner=(-6, 1)),
    period=8,
    exits=(Waypoint((-1, -1), (1, -1), -3),),
)

# Tanner Jacobi, 2016. It takes five generations longer than the Snark.
BUMPER = Part(
    drawn("7b2o$6bo2bo4b2o$6bobo4bobo$7bo4b3o$12b2o$2b2o11b2o$3bo10b3o$3o$o$14b2o$14b2o!", corner=(-9, 0)),
    period=8,
    exits=(Waypoint((-1, -2), (1, -1), 5),),
)

# The Scorbie splitter, by praosylen, 2016. A glider from elsewhere can pass through it along either exit.
SPLITTER = Part(
    drawn(
        "46bo$46b3o$49bo$40bo7b2o$40b3o$18bo24bo$16b3o23b2o$15bo$15b2o$2o$bo$bob2o$2bo2bo$3b2o$18b2o13b2o$18b2o13b2o7$"
        "21b2obo6b2o$21b2ob3o3bobo21b2o$27bo2bo23bobo$21b2ob3o2b2o25bo$22bobo31b2o$10b2o10bobo$10b2o11bo!",
        corner=(-11, -10),
    ),
    exits=(Waypoint((40, 8), (-1, 1), 194), Waypoint((42, -1), (1, 1), 211)),
).mirrored

CROSSING = Waypoint((6, 1), (-1, 1), 0)
"""A glider at this waypoint and one at `HERE` destroy each other cleanly. They miss if 30 generations apart."""
