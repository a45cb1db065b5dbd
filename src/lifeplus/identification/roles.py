"""A role: what the standing part of a pattern does to a signal, as an eater, a reflector or a conduit."""

import math
from dataclasses import dataclass, field

import numpy as np

from lifeplus.analysis.collisions import Lane, Reaction, lane_of, without_ships
from lifeplus.base.box import Point
from lifeplus.objects import PlacedObject, bounded_object
from lifeplus.pattern import Pattern
from lifeplus.position import Position, engine_list, with_engine_cells
from lifeplus.storage import CellList, Listing, among
from lifeplus.world import Rule

LARGEST_TARGET = 5000  # cells
_LONGEST_TARGET_PERIOD = 1000
_RUN_UP = 8  # in a role's `collision`, the ship starts at least so many of its periods away


@dataclass(frozen=True)
class Role:
    kind: str
    """`eater`, `reflector` or `conduit`. The pattern ends up exactly as it would have been without the signal."""
    direction: Point
    """The ship's shift in one period, or one step the way that the Herschel faces. It is zero for any other signal."""
    lane: Lane
    """y * dx - x * dy for the ship's first cell in `collision`, where (dx, dy) is the direction in lowest terms."""
    phase: int
    """How many generations on the pattern is, in `collision`."""
    recovery: int
    """The generations from the first touch until only the pattern, and any outgoing ship, are left."""
    angle: int | None
    """By how many degrees the signal is turned."""
    collision: Pattern = field(repr=False, compare=False)
    """The pattern with the signal on its way."""
    signal: str | None = None
    """The signal's apgcode, or `herschel`."""
    repeat_time: int | None = None
    """The least gap between two signals from which on every gap works."""
    delay: int | None = None
    """A conduit's generations from one Herschel to the next."""
    orientation: str | None = None
    """Where a conduit's output faces: `F`orward, `R`ight, `L`eft or `B`ack, with an `x` if it is mirrored."""


def standing_part(start: Position, last: Position) -> PlacedObject | None:
    """Return the still life or oscillator that stands in `start`, and that is all of `last` but for a few ships."""
    if not 0 < last.population <= min(2 * start.population, LARGEST_TARGET):
        return None
    left = without_ships(start.world, engine_list(last))
    periodic = bounded_object(start.rule, left.listed(), _LONGEST_TARGET_PERIOD) if left.population else None
    if not periodic or any(periodic.shift):
        return None
    points, states = periodic.at(start.generation - last.generation)
    if not among(points := points + left.points[0], start.cells()).all():
        return None
    at_start = bounded_object(start.rule, Listing(points, states), periodic.period)
    return PlacedObject(at_start, tuple(points[0].tolist())) if at_start else None


def role_of(start: Position, target: PlacedObject, reaction: Reaction) -> Role:
    """Describe a reaction of `target`, which is the standing part of `start`."""
    (ship, phase), leaving, period = reaction.shot, reaction.leaving, target.periodic.period
    incoming = ship.shifted(target.place).at(-math.ceil(_RUN_UP * ship.periodic.period / period) * period)
    return Role(
        kind="reflector" if leaving else "eater",
        direction=ship.direction,
        lane=lane_of(incoming.points[0].tolist(), ship.direction),
        phase=phase,
        recovery=reaction.recovery,
        angle=angle_between(ship.direction, leaving.direction, start.rule) if leaving else None,
        collision=Pattern.of(with_engine_cells(start, CellList.union(target.at(phase), incoming))),
        signal=ship.periodic.apgcode,
        repeat_time=reaction.repeat_time,
    )


def angle_between(one: Point, other: Point, rule: Rule) -> int:
    """Return the angle between two directions, in degrees, as the rule's grid is drawn."""
    return round(abs(float(np.angle(rule.grid.drawn_at(other) / rule.grid.drawn_at(one), deg=True))))
