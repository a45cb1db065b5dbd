"""The parts, each drawn in the coordinates of the lane that it serves."""

from dataclasses import dataclass

from lifeplus.base.box import Point
from lifeplus.logic.lanes import Lane
from lifeplus.logic.shapes import Shape, drawn, evolution


@dataclass(frozen=True)
class Part:
    rle: str
    corner: Point

    def on(self, lane: Lane) -> Shape:
        return lane.placed(drawn(self.rle, self.corner))


@dataclass(frozen=True)
class Gun(Part):
    """It fires along the lane, whose point is just clear of it."""

    period: int
    first_shot: int
    """The generation at which, as drawn, its first glider is at that point."""

    def on(self, lane: Lane) -> Shape:
        """In the phase that brings the first glider at `lane.arrival`, which is at most `first_shot`."""
        assert 0 <= self.first_shot - lane.arrival < self.period
        return evolution(super().on(lane), self.first_shot - lane.arrival)[-1]


# Bill Gosper, 1970.
GOSPER_GUN = Gun(
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    corner=(-23, -9),
    period=30,
    first_shot=31,
)

# Michael Simkin, 2015. An eater closes its second barrel.
SIMKIN_GUN = Gun(
    "9bo$9b3o$12bo$11b2o4$6bo$2o3bo3b3o$2o2bo6bo$5bo5bo$6b2ob2o5$27b2o$27b2o2$24b2o5b2o$24b2o5b2o!",
    corner=(-18, -22),
    period=120,
    first_shot=126,
)

# Eater 1, by Bill Gosper. A glider first touches it at time -5, and is gone at -2.
EATER = Part("2o$obo$2bo$2b2o!", corner=(2, 2))

# Guam, 2013. One glider moves the middle block aside and is lost; the next moves it back and leaves by the exit.
SEMI_SNARK = Part(
    "17b2o$17bo$15bobo$15b2o2$2o$2o3$17b2o$10b2o5b2o$10b2o2$5bo$4bobo$4b2o6b2o$12bo$13b3o$15bo!", (-10, -4)
)
SEMI_SNARK_EXIT = Lane((3, -7), (1, -1), 38)

CROSSING = Lane((6, 1), (-1, 1), 0)
"""A glider on this lane and one on ours destroy each other and leave nothing. They miss if 30 generations apart."""
