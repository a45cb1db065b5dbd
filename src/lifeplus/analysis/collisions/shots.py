"""Aiming a ship at a still life or an oscillator: from every direction, along every lane and in every phase."""

import math
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from lifeplus.analysis.collisions.encounters import encounters
from lifeplus.analysis.collisions.flights import Flight
from lifeplus.base.box import Point
from lifeplus.objects import PeriodicObject

_GAP = 3  # the cells between the target's box and the ship's box, at the start
_LONGEST_REACTION = 240


class Shot(NamedTuple):
    """A ship on its way to a target whose first cell is at the origin."""

    ship: Flight
    target_phase: int
    """How many generations old the target is when the shot starts."""


def crossing(target: PeriodicObject, ship: PeriodicObject) -> tuple[int, int]:
    """Return the most cells that the ship must cross to pass the target, and how many generations that takes."""
    cells = int(np.ptp(target.envelope, axis=0).max() + np.ptp(ship.phases[0].points, axis=0).max()) + 2 * _GAP
    return cells, math.ceil(cells * ship.period / max(map(abs, ship.shift)))


def generations_to_play(target: PeriodicObject, ship: PeriodicObject) -> int:
    """Return the time for a ship to arrive, react and leave, rounded up to whole periods of the target."""
    return math.ceil((2 * crossing(target, ship)[1] + _LONGEST_REACTION) / target.period) * target.period


def shots_at(target: PeriodicObject, ship: PeriodicObject) -> Iterator[Shot]:
    """Yield every shot that touches the target, in 2D or 3D. Each ship starts just outside the target's box."""
    for turned, alike in groupby(encounters(target, ship), attrgetter("ship")):
        along = int(np.argmax(np.abs(turned.shift)))
        sign, stride = int(np.sign(turned.shift[along])), abs(turned.shift[along])
        nearest = (sign * target.envelope[:, along]).min() - (sign * turned.envelope[:, along]).max() - _GAP
        shots: list[tuple[int, Point, int]] = []
        for found in alike:
            periods = (nearest - sign * found.places[:, along]) // stride
            places = found.places + np.outer(periods, turned.shift)
            phases = (found.target_phase + periods * turned.period) % target.period
            shots += zip((-sign * places[:, along]).tolist(), map(tuple, places.tolist()), phases.tolist(), strict=True)
        yield from (Shot(Flight(turned, place), phase) for _, place, phase in sorted(shots))
