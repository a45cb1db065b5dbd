"""What ash is. `compiled/ash_detection.py` decides the same question far faster, and a test holds it to this module.

Cells are ash if they can be divided into objects that meet two conditions. Objects of one velocity that come within
reach of each other evolve together as they would apart. Objects of different velocities never come within reach.
`limits.py` bounds the periods and sizes that are tried.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, count

import numpy as np

from lifeplus.base import clock, work
from lifeplus.objects import limits
from lifeplus.objects.graphs import groups_of_boxes, rows_by_label, runs_of
from lifeplus.objects.history import successors
from lifeplus.objects.paths import Paths
from lifeplus.objects.periodic import PeriodicObject, periodic_object
from lifeplus.objects.seams import on_board
from lifeplus.objects.splitting import PERIODS, PlacedObject, Split, objects_in, places_by_object, split
from lifeplus.storage import CellList, Cells, Listing, algebra
from lifeplus.world import World

GAPS = 4, limits.WIDEST_GAP


def ash_of(world: World, cells: Cells, periods: Sequence[int] = PERIODS, gaps: Sequence[int] = GAPS) -> "Ash | None":
    """Return the ash that the cells are in unbounded space, or None. Fewer `periods` or `gaps` overlook some ash."""
    return as_ash(world, split(world, cells, periods), gaps) if limits.can_be_split(world.rule) else None


def as_ash(world: World, first: Split, gaps: Sequence[int] = GAPS) -> "Ash | None":
    """Return the ash that a split is, as it stands or once it is regrouped with one of the gaps, or else None."""
    splits = chain([first], (regrouped(world, first, gap) for gap in gaps))
    complete = (Ash(world, one.objects) for one in splits if one and not one.rest.population)
    return next(filter(Ash.never_interacts, complete), None)


def regrouped(world: World, first: Split, gap: int) -> Split | None:
    """Split again, playing whatever is at most `gap` apart as one group. Return None if a group does not repeat.

    Only the groups that hold left-over cells are played. If no cells are left over, every group of several objects is.
    """
    objects, rest = first
    each = [one.at() for one in objects]
    firsts, lasts, runs = runs_of(rest.points, gap)
    low = np.vstack([*(own.points.min(axis=0) for own in each), firsts])
    high = np.vstack([*(own.points.max(axis=0) for own in each), lasts])
    labels = groups_of_boxes(low, high, gap)
    of_objects, of_rest = labels[: len(objects)], labels[len(objects) :][runs]
    doubtful = np.unique(of_rest) if rest.population else np.flatnonzero(np.bincount(labels) > 1)
    found = [objects[k] for k in np.flatnonzero(~np.isin(of_objects, doubtful))]
    for label in doubtful:
        left_over = Listing(rest.points[of_rest == label], rest.states[of_rest == label])
        group = CellList.union(left_over, *(each[k] for k in np.flatnonzero(of_objects == label))).listed()
        if not (whole := periodic_object(world.rule, group)):
            return None
        found += objects_in(PlacedObject(whole, tuple(group.points[0].tolist())))
    return Split(found, CellList.empty(rest.dimensions))


class Ash:
    """Some objects, each of which is assumed to do at every past and future generation what it does alone."""

    def __init__(self, world: World, objects: Sequence[PlacedObject]) -> None:
        self.world, self.objects = world, objects
        self._places = places_by_object(objects)

    @property
    def velocities(self) -> set[tuple[Fraction, ...]]:
        return set(map(_velocity, self._places))

    def population_at(self, generation: int) -> int:
        return sum(len(periodic.at(generation).points) * len(places) for periodic, places in self._places.items())

    def at(self, generation: int) -> CellList:
        """Return the cells that many generations later, or earlier. They are not wrapped onto a board."""
        copies = []
        for periodic, places in self._places.items():
            own = periodic.at(generation)
            points = (places[:, np.newaxis] + own.points).reshape(-1, places.shape[1])
            copies.append(Listing(points, np.tile(own.states, len(places))))
        return CellList.union(*copies)

    def holds_for(self, generations: int) -> bool:
        """Play the objects together in their world, and return whether each does what it does alone."""
        space = self.world.space
        played = successors(self.world, on_board(space, self.at(0)), generations)
        return all(
            cells.population == expected.population and algebra.equal(cells, on_board(space, expected))
            for cells, expected in zip(played, map(self.at, count(1)), strict=False)
        )

    def never_interacts(self) -> bool:
        return not self.objects or (not self.any_may_meet() and all(map(self._keep_apart, self.velocities)))

    def generations_since_apart(self) -> int | None:
        """Return how far back to go so that no object has yet disturbed another, or None if some always did."""
        if not all(map(self._keep_apart, self.velocities)):
            return None
        now = Paths.concatenated(Paths.of_each_object(self._places))
        ships, ago = np.flatnonzero(now.velocity.any(axis=1)).tolist(), 0
        while True:
            low, high = (corner.astype(object) - ago * now.velocity.astype(object) for corner in (now.low, now.high))
            backwards = Paths(low, high, -now.velocity, now.reach)
            if not (ships := [k for k in ships if backwards.meet(backwards.row(k)).any()]):
                return ago
            ago = 2 * ago + 16

    def any_may_meet(self) -> bool:
        """Whether two objects of different velocities ever come within reach.

        A ship is first tried against the box round all the copies of an object, which most ships miss.
        """
        groups = Paths.of_each_object(self._places)
        wholes = Paths.concatenated([group.whole for group in groups])
        for ship in (group.row(k) for group in groups if group.velocity.any() for k in range(len(group.low))):
            clock.spend(work.PER_SHIP_PATH)
            if any(groups[k].meet(ship).any() for k in np.flatnonzero(wholes.meet(ship))):
                return True
        return False

    def _keep_apart(self, velocity: tuple[Fraction, ...]) -> bool:
        """Whether the objects of one velocity leave each other alone. Any that come within reach are played to see."""
        places = {periodic: own for periodic, own in self._places.items() if _velocity(periodic) == velocity}
        objects = [PlacedObject(periodic, place) for periodic, own in places.items() for place in own]
        paths = Paths.concatenated(Paths.of_each_object(places))
        labels = groups_of_boxes(paths.low, paths.high, paths.reach)
        crowded = np.flatnonzero(np.bincount(labels)[labels] > 1)
        groups = [crowded[rows] for rows in rows_by_label(labels[crowded])]
        period = max((math.lcm(*(objects[k].periodic.period for k in group)) for group in groups), default=0)
        if not 0 < period <= limits.MOST_PERIOD:
            return not period
        return Ash(self.world, [objects[k] for k in crowded]).holds_for(period)


def _velocity(periodic: PeriodicObject) -> tuple[Fraction, ...]:
    return tuple(Fraction(distance, periodic.period) for distance in periodic.shift)
