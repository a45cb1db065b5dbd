"""What ash is. `compiled/ash_detection.py` decides the same far faster, and a test holds it to this.

A board is ash if its cells can be divided into objects, each of which comes back when left alone, such that:
objects of one velocity that come within reach evolve together as they would apart, and all others never come within
reach. `limits` says how far that is looked into.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from lifeplus.base import clock, work
from lifeplus.objects import limits
from lifeplus.objects.graphs import groups_of_boxes
from lifeplus.objects.history import successors
from lifeplus.objects.paths import Paths
from lifeplus.objects.periodic import PeriodicObject, periodic_object
from lifeplus.objects.splitting import PERIODS, PlacedObject, Split, objects_in, places_by_kind, split
from lifeplus.storage import CellList, Cells, Listing, algebra
from lifeplus.world import World

GAPS = 4, limits.WIDEST_GAP


def ash_of(world: World, cells: Cells, periods: Sequence[int] = PERIODS, gaps: Sequence[int] = GAPS) -> "Ash | None":
    """None unless the cells, in unbounded space, are ash. With fewer `periods` or `gaps`, some ash is overlooked."""
    return as_ash(world, split(world, cells, periods), gaps) if limits.can_be_split(world.rule) else None


def as_ash(world: World, parts: Split, gaps: Sequence[int] = GAPS) -> "Ash | None":
    ash = _proved(world, parts)
    for gap in gaps:
        ash = ash or _proved(world, regrouped(world, parts, gap))
    return ash


def _proved(world: World, parts: Split | None) -> "Ash | None":
    ash = Ash(world, parts.objects) if parts and not parts.rest.population else None
    return ash if ash and ash.never_interacts() else None


def regrouped(world: World, parts: Split, gap: int) -> Split | None:
    """What is at most `gap` apart is played as one object: around the cells left over, or if none are, everywhere."""
    objects, rest = parts
    pieces = [one.at() for one in objects]
    # Cells in a row that are within the gap of one another make one box, so that a dense soup has few boxes.
    steps = np.diff(rest.points, axis=0, prepend=rest.points[:1] - 1)
    starts = steps[:, 1:].any(axis=1) | (steps[:, 0] > gap)
    low = np.vstack([*(piece.points.min(axis=0) for piece in pieces), rest.points[starts]])
    high = np.vstack([*(piece.points.max(axis=0) for piece in pieces), rest.points[np.roll(starts, -1)]])
    labels = groups_of_boxes(low, high, gap)
    of_objects, of_rest = labels[: len(objects)], labels[len(objects) :][np.cumsum(starts) - 1]
    doubtful = np.unique(of_rest) if rest.population else np.flatnonzero(np.bincount(labels) > 1)
    found = [objects[k] for k in np.flatnonzero(~np.isin(of_objects, doubtful))]
    for label in doubtful:
        left_over = Listing(rest.points[of_rest == label], rest.states[of_rest == label])
        group = CellList.union(left_over, *(pieces[k] for k in np.flatnonzero(of_objects == label))).listed()
        if not (whole := periodic_object(world.rule, group)):
            return None
        found += objects_in(PlacedObject(whole, tuple(group.points[0].tolist())))
    return Split(found, CellList.empty(rest.dimensions))


class Ash:
    """Objects in unbounded space, taken to go on for ever, and to have done so."""

    def __init__(self, world: World, objects: Sequence[PlacedObject]) -> None:
        self.world, self.objects = world, objects
        self._places = places_by_kind(objects)

    @property
    def velocities(self) -> set[tuple[Fraction, ...]]:
        return set(map(_velocity, self._places))

    def population_at(self, generation: int) -> int:
        return sum(len(kind.at(generation).points) * len(places) for kind, places in self._places.items())

    def at(self, generation: int) -> CellList:
        parts = []
        for kind, places in self._places.items():
            own = kind.at(generation)
            points = (places[:, np.newaxis] + own.points).reshape(-1, places.shape[1])
            parts.append(Listing(points, np.tile(own.states, len(places))))
        return CellList.union(*parts)

    def never_interacts(self) -> bool:
        return not self.objects or (not self.any_may_meet() and all(map(self._keep_apart, self.velocities)))

    def any_may_meet(self) -> bool:
        """Of those that differ in velocity. Most ships miss the box round all the objects of a kind."""
        groups = Paths.of_each_kind(self._places)
        wholes = Paths.joined([group.whole for group in groups])
        for ship in (group.row(k) for group in groups if group.velocity.any() for k in range(len(group.low))):
            clock.spend(work.PER_SHIP_PATH)
            if any(groups[k].meet(ship).any() for k in np.flatnonzero(wholes.meet(ship))):
                return True
        return False

    def _keep_apart(self, velocity: tuple[Fraction, ...]) -> bool:
        """Those of that velocity which come within reach of another are played for their common period."""
        places = {kind: own for kind, own in self._places.items() if _velocity(kind) == velocity}
        objects = [PlacedObject(kind, place) for kind, own in places.items() for place in own]
        paths = Paths.joined(Paths.of_each_kind(places))
        labels = groups_of_boxes(paths.low, paths.high, paths.reach)
        groups = defaultdict(list)
        for k in np.flatnonzero(np.bincount(labels)[labels] > 1):
            groups[labels[k]].append(objects[k])
        period = max(map(_common_period, groups.values()), default=0)
        if not 0 < period <= limits.MOST_PERIOD:
            return not period
        crowded = Ash(self.world, [one for group in groups.values() for one in group])
        together = successors(self.world, crowded.at(0), period)
        return all(algebra.equal(cells, crowded.at(later)) for later, cells in enumerate(together, 1))


def _common_period(objects: Iterable[PlacedObject]) -> int:
    return math.lcm(*(one.periodic.period for one in objects))


def _velocity(kind: PeriodicObject) -> tuple[Fraction, ...]:
    return tuple(Fraction(distance, kind.period) for distance in kind.shift)
