"""Slide guns: a body that stays put pushes an arm outwards, and each ship leaves the arm's end along a new lane."""

from collections import defaultdict

import numpy as np

from lifeplus.base.box import Box, Point
from lifeplus.identification.growth import Growth
from lifeplus.objects import split
from lifeplus.objects.splitting import BRIEF_PERIOD
from lifeplus.position import Position
from lifeplus.position.placing import engine_cells
from lifeplus.simulation import Simulation
from lifeplus.storage.cells import Points

_MOST_CELLS = 20_000
_LEAST_LANES = 6
_BODY_MARGIN = 8
_LOOKS_FOR_DEBRIS = 16
_AGES_TO_RUN_DRY = 8


def slide_gun(start: Position, earlier: Position, now: Position) -> Growth | None:
    """`earlier` is half as old as `now`."""
    if now.dimensions != 2 or now.population > _MOST_CELLS or not start.bounds:
        return None
    most_debris = (now.population - earlier.population) / 4
    if _staying(now) - _staying(earlier) > most_debris:  # far quicker than finding the ships
        return None
    (lanes_before, others_before), (lanes, others) = _lanes(earlier), _lanes(now)
    if lanes < max(_LEAST_LANES, 1.5 * lanes_before) or others - others_before > most_debris:
        return None
    body, age = start.bounds.grown(_BODY_MARGIN), now.generation - start.generation
    period = _period_within(now, body, age // 2)
    return Growth("slide-gun", period) if period and _runs_dry(now - now.cropped(body), age) else None


def _staying(pattern: Position) -> int:
    """How many cells are alive at every other generation, for longer than a ship's would be."""
    simulation, staying = Simulation(pattern), pattern
    for _ in range(_LOOKS_FOR_DEBRIS):
        simulation.step(2)
        staying &= simulation.position
    return staying.population


def _lanes(pattern: Position) -> tuple[int, int]:
    """The most lanes that ships of one heading are on, and how many cells are no ship's."""
    others = pattern.population
    lanes: dict[Point, set[int]] = defaultdict(set)
    for one in split(pattern.world, engine_cells(pattern), (BRIEF_PERIOD,)).objects:
        if any(shift := one.periodic.shift):
            others -= len(one.at().points)
            track: Points = np.concatenate([phase.points for phase in one.periodic.phases]) + one.place
            lanes[shift].add(int((track @ (-shift[1], shift[0])).min()))  # the same in every phase
    return max(map(len, lanes.values()), default=0), others


def _period_within(now: Position, body: Box, longest: int) -> int | None:
    simulation, cells = Simulation(now), now.cropped(body)
    for period in range(1, longest + 1):
        simulation.step()
        if simulation.position.cropped(body) == cells:
            return period if period > 1 else None
    return None


def _runs_dry(arm: Position, age: int) -> bool:
    """Without the body, the arm stops growing. A rake that merely began beside a gun would go on."""
    simulation = Simulation(arm)
    simulation.step(_AGES_TO_RUN_DRY * age)
    population = simulation.population
    simulation.step(_AGES_TO_RUN_DRY * age)
    return simulation.population - population < arm.population / 4
