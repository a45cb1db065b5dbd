"""Aiming a ship at a 2D still life or oscillator: from every direction, along every lane and in every phase."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from lifeplus.analysis.collisions.flights import Flight
from lifeplus.objects import PeriodicObject, shape_key, symmetries

_GAP = 3  # the cells between the target's box and the ship's box, at the start
_SPARE_LANES = 4  # on each side, since a ship need not touch a cell to disturb it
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
    """Yield every shot that may touch the target. Each ship starts on a line just outside the target's box."""
    envelope, phases = target.envelope, range(0, target.period, ship.rule.background_period)
    for turned in _orientations(ship):
        shift, body = turned.shift, turned.envelope
        along = int(np.argmax(np.abs(shift)))
        sign, aside = int(np.sign(shift[along])), 1 - along
        nearest = int((sign * envelope[:, along]).min() - (sign * body[:, along]).max()) - _GAP
        for back in range(abs(shift[along])):
            line = sign * (nearest - back)
            # Project the target's cells onto the starting line, in the ship's direction, and likewise the ship's own.
            shadow, own = (
                cells[:, aside] - (cells[:, along] - at) * shift[aside] / shift[along]
                for cells, at in ((envelope, line), (body, 0))
            )
            first, last = math.floor(shadow.min() - own.max()), math.ceil(shadow.max() - own.min())
            for across, phase in product(range(first - _SPARE_LANES, last + _SPARE_LANES + 1), phases):
                yield Shot(Flight(turned, (line, across) if along == 0 else (across, line)), phase)


def _orientations(ship: PeriodicObject) -> list[PeriodicObject]:
    """Return the ship in each orientation. A mirror image that is one of the ship's own phases does not count again."""
    found: dict[bytes, PeriodicObject] = {}
    for matrix in symmetries(ship.rule):
        turned = Flight(ship, (0, 0)).turned(matrix).periodic
        found.setdefault(min(map(shape_key, turned.phases)), turned)
    return list(found.values())
