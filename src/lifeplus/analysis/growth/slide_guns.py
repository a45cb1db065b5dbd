"""Slide guns: a body that stays put pushes an arm outwards, and each ship leaves the arm's end along a new lane."""

from collections import Counter

from lifeplus.analysis.collisions import ships_among
from lifeplus.objects import recurrences
from lifeplus.position import Position, engine_cells
from lifeplus.simulation import Simulation, each_generation

_MOST_CELLS = 20_000
_LEAST_LANES = 6
_BODY_MARGIN = 8
_LOOKS_FOR_DEBRIS = 16
_AGES_TO_RUN_DRY = 8


def slide_gun_period(start: Position, earlier: Position, now: Position) -> int | None:
    """Return the period of the body, if the game is a slide gun. `earlier` is half as old as `now`."""
    if now.dimensions != 2 or now.population > _MOST_CELLS or not start.bounds:
        return None
    most_debris = (now.population - earlier.population) / 4
    if _standing_cells(now) - _standing_cells(earlier) > most_debris:  # this is far quicker than finding the ships
        return None
    (lanes_before, others_before), (lanes, others) = _lanes_and_other_cells(earlier), _lanes_and_other_cells(now)
    if lanes < max(_LEAST_LANES, 1.5 * lanes_before) or others - others_before > most_debris:
        return None
    box, age = start.bounds.grown(_BODY_MARGIN), now.generation - start.generation
    body = now.cropped(box)
    back = next(recurrences(body.storage, each_generation(now, age // 2), lambda *_: [(0, 0)], box), None)
    return back.period if back and back.period > 1 and _runs_dry(now - body, age) else None


def _standing_cells(position: Position) -> int:
    """Count the cells that are alive in every second generation, for longer than a ship's cells would be."""
    simulation, standing = Simulation(position), position
    for _ in range(_LOOKS_FOR_DEBRIS):
        simulation.step(2)
        standing &= simulation.position
    return standing.population


def _lanes_and_other_cells(position: Position) -> tuple[int, int]:
    """Return the most lanes that ships of one direction are on, and how many cells belong to no ship."""
    ships = ships_among(position.world, engine_cells(position))
    lanes = Counter(direction for direction, _ in {(ship.direction, ship.lane) for ship in ships})
    return max(lanes.values(), default=0), position.population - sum(len(ship.at().points) for ship in ships)


def _runs_dry(arm: Position, age: int) -> bool:
    """Whether the arm stops growing without the body. A rake that merely began beside a gun would go on."""
    simulation = Simulation(arm)
    simulation.step(_AGES_TO_RUN_DRY * age)
    population = simulation.population
    simulation.step(_AGES_TO_RUN_DRY * age)
    return simulation.population - population < arm.population / 4
