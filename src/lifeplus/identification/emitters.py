"""Guns and puffers: an engine that comes back, in place or farther on, having added the same objects each time."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from lifeplus.base import clock, work
from lifeplus.base.box import Box, Point
from lifeplus.engines import HashLife
from lifeplus.formats.apgcode import is_ship
from lifeplus.identification.growth import Growth
from lifeplus.objects import Split, census, split
from lifeplus.objects.splitting import BRIEF_PERIOD, near
from lifeplus.position import Position
from lifeplus.position.placing import engine_cells
from lifeplus.simulation import Simulation
from lifeplus.storage import BitPlanes, CellList
from lifeplus.storage.cells import Points
from lifeplus.storage.points import among, box_around

_MOST_CELLS = 200_000
_FEW_CELLS = 1500
_COMMON_PERIODS = 12  # the periods of nearly all debris divide this
_PERIODS_TRIED = 4
_PERIOD_AMONG_FEW = 16
_PROBES = 24


def emitter(start: Position, now: Position) -> Growth | None:
    age = now.generation - start.generation
    if now.population > _MOST_CELLS or not len(engine := _engine(now)):
        return None
    if start.bounds and np.ptp(engine, axis=0).max() > 2 * max(start.bounds.size) + age // 8:
        return None  # the debris of the start is still active, far behind
    for period, shift in islice(_returns(now, engine, age // 4), _PERIODS_TRIED):
        products = _products(now, engine, period, shift)
        if products and (any(shift) or all(map(is_ship, products))):
            return Growth("puffer" if any(shift) else "gun", period, shift if any(shift) else None, products)
    return None


def _split_around(pattern: Position, places: Points, level: int = 5) -> Split:
    """Objects are cut where the surroundings end, but far enough away not to matter."""
    points, states = engine_cells(pattern).listed()
    close = near(points, places, level)
    cells = CellList(points[close], states[close])
    return split(
        pattern.world, cells, (BRIEF_PERIOD, _PERIOD_AMONG_FEW) if cells.population <= _FEW_CELLS else (BRIEF_PERIOD,)
    )


def _engine(now: Position) -> Points:
    """The cells that soon change, and belong to no ship or oscillator."""
    simulation = Simulation(now)
    simulation.step(_COMMON_PERIODS)
    changing = (now - simulation.position).cells()
    return changing[among(changing, _split_around(now, changing, 2).rest.points)]


def _returns(now: Position, engine: Points, longest: int) -> Iterator[tuple[int, Point]]:
    """The times and shifts at which all those cells are alive again. A few neighbours rule out most shifts."""
    simulation, anchor = Simulation(now), engine[len(engine) // 2]
    distances = np.abs(engine - anchor).max(axis=1)
    probes = (engine - anchor)[np.argsort(distances)[: min(_PROBES, np.count_nonzero(distances <= 2 * _PROBES))]]
    margin, start = int(np.abs(probes).max()), Box(*[tuple(anchor.tolist())] * 2)
    for period in range(1, longest + 1):
        simulation.step()
        later = simulation.position
        window = later.bounds and start.grown(period).overlap(later.bounds)
        if not window:
            continue
        box = window.grown(margin)
        clock.spend(work.PER_WINDOW_SEARCHED + box.volume * work.PER_WINDOW_CELL)
        alive = BitPlanes.window(later.storage, box).to_array().ravel() > 0
        places = np.flatnonzero(alive)
        for probe in probes @ np.cumprod([1, *box.size[:-1]]):
            places = places[alive.take(places + probe, mode="clip")]
        found = np.stack(np.unravel_index(places, box.size, "F"), axis=1) + box.min - anchor
        shifts = sorted(found.tolist(), key=lambda shift: sum(map(abs, shift)))
        whole = (shift for shift in shifts[:_PROBES] if among(engine + shift, later.cells()).all())
        yield from ((period, tuple(shift)) for shift in islice(whole, 1))


def _products(now: Position, engine: Points, period: int, shift: Point) -> dict[str, int] | None:
    """What one period adds, if several add as much each, and the population keeps to that far ahead."""
    box, simulation = box_around(engine), Simulation(now)
    assert box
    several = max(3, min(12, 500 // period))
    added = []
    for periods in 1, several:
        simulation.step(now.generation + periods * period - simulation.generation)
        later = simulation.position
        added.append(_added(now, later, box.grown(2), tuple(periods * distance for distance in shift)))
        if not added[-1]:
            return None
    one, many = added
    steady = one and many == {code: several * count for code, count in one.items()}
    return one if steady and keeps_pace(simulation, period) else None


def _added(before: Position, after: Position, box: Box, shift: Point) -> dict[str, int] | None:
    """The objects gained outside the engine's box, provided that all within it is as it was and nothing is lost."""
    inner = before.cropped(box)
    if inner.shifted(shift) != after.cropped(box.shifted(shift)):
        return None
    outer = before - inner, after - inner.shifted(shift)
    earlier, later = (_split_around(pattern, (outer[0] ^ outer[1]).cells()) for pattern in outer)
    gained = Counter(census(later.objects))
    gained.subtract(census(earlier.objects))
    if earlier.rest.population != later.rest.population or min(gained.values(), default=0) < 0:
        return None
    return {code: count for code, count in gained.most_common() if count}


def keeps_pace(simulation: Simulation, period: int) -> bool:
    """Something on its way from afar, or a stream that runs into old debris, would show as a change of pace."""
    span = 240 * period if not HashLife.refusal(simulation.world) else 12 * period
    populations = [simulation.population]
    for _ in range(2):
        simulation.step(span)
        populations.append(simulation.population)
    first, second = (later - earlier for earlier, later in pairwise(populations))
    return first > 0 and abs(second - first) <= 0.02 * first
