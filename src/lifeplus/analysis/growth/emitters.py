"""Guns and puffers: a mechanism that comes back, in place or farther on, and adds the same objects each time."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, work
from lifeplus.base.box import Box, Point
from lifeplus.engines import HashLife
from lifeplus.formats.apgcode import is_ship
from lifeplus.objects import (
    BRIEF_PERIOD,
    MEDIUM_PERIOD,
    PlacedObject,
    Recurrence,
    Split,
    census,
    near,
    recurrences,
    split,
)
from lifeplus.position import Position, engine_cells, engine_list
from lifeplus.simulation import Simulation, advanced, each_generation
from lifeplus.storage import BitPlanes, CellList, Cells, Listing, Points, algebra, among, box_around

_MOST_CELLS = 200_000
_FEW_CELLS, _PERIOD_AMONG_FEW = 1500, 16  # among so few cells, objects of up to this period are looked for
_COMMON_PERIODS = 12  # the periods of nearly all debris divide this
_PERIODS_TRIED = 4
_PROBES = 24
_LONGEST_ROW = 64  # periods; no object is still passing the mechanism after so many


class Row(NamedTuple):
    """The like objects that an emitter makes, one in each period."""

    newest: PlacedObject
    """The object that will have appeared one period from now, as it will be then."""
    period: int
    shift: Point
    """How far the emitter moves in a period."""

    def made_earlier(self, periods: int, generations: int = 0) -> Listing:
        """Return the object that appeared so many periods before the newest, as it is `generations` from now."""
        points, states = self.newest.at((periods - 1) * self.period + generations)
        return Listing(points - np.multiply(periods, self.shift), states)

    def populations(self, skipped: int, generations: int) -> NDArray[np.int64]:
        """Return the populations of consecutive objects of the row, by object and then by generation from now.

        The `skipped` youngest objects are left out. The table ends where the objects' phases begin to repeat.
        """
        sizes = np.array([len(points) for points, _ in self.newest.periodic.phases], np.int64)
        ages = self.period * (skipped + np.arange(len(sizes) // math.gcd(len(sizes), self.period)))
        return np.take(sizes, np.add.outer(ages, np.arange(generations)), mode="wrap")


class Emitter(NamedTuple):
    """A gun or a puffer, at work in the position `now`."""

    now: Position
    period: int
    shift: Point
    """How far it moves in a period. For a gun that is zero."""
    products: dict[str, int]
    """The count of each apgcode that it adds in a period."""

    def rows(self, present: Iterable[PlacedObject]) -> list[Row]:
        """Return a row for each object that is new after one period. `present` are the objects of `now`.

        That includes the short-lived objects within the mechanism, such as a glider on its way to a reflector.
        """
        later = split(self.now.world, engine_cells(advanced(self.now, self.period)), (BRIEF_PERIOD, MEDIUM_PERIOD))
        old = {cells_key(one.at(self.period)) for one in present}
        return [Row(one, self.period, self.shift) for one in later.objects if cells_key(one.at()) not in old]

    def streams(self, age: int) -> list[Row]:
        """Return one row for each of the `products`. Its objects leave the mechanism, and last.

        The mechanism has become periodic in `age` generations, so no object within it lives for so long.
        """
        present = split(self.now.world, engine_cells(self.now), (BRIEF_PERIOD, MEDIUM_PERIOD)).objects
        far, streams, older = engine_cells(advanced(self.now, self.period + age)), [], set[bytes]()
        for row in self.rows(present):
            own = CellList(*row.newest.at(age))
            assert own.bounds
            there = algebra.cropped(far, own.bounds).listed()
            if row.newest.periodic.apgcode in self.products and among(own.points, there.points).all():
                streams.append(row)
                older.update(cells_key(row.made_earlier(k)) for k in range(1, min(age // self.period, _LONGEST_ROW)))
        # An object that passes close to the mechanism is told apart from it more than once.
        return [row for row in streams if cells_key(row.made_earlier(0)) not in older]


def cells_key(cells: Listing) -> bytes:
    """Return a key that is equal only for the same cells in the same place."""
    return cells.points.tobytes() + cells.states.tobytes()


def emitter_in(start: Position, now: Position) -> Emitter | None:
    """Find the one gun or puffer that the game has become. Its period may be up to a quarter of the game's age."""
    age = now.generation - start.generation
    if now.population > _MOST_CELLS or not len(mechanism := _mechanism(now)):
        return None
    if start.bounds and np.ptp(mechanism, axis=0).max() > 2 * max(start.bounds.size) + age // 8:
        return None  # the debris of the start is still active, far behind
    for period, shift in islice(_returns(now, mechanism, age // 4), _PERIODS_TRIED):
        products = _products(now, mechanism, period, shift)
        if products and (any(shift) or all(map(is_ship, products))):
            return Emitter(now, period, shift, products)
    return None


def _split_around(position: Position, places: Points, level: int = 5) -> Split:
    """Split only the cells within about 2^level of the places. Objects cut at that rim are too far away to matter."""
    points, states = engine_list(position).listed()
    close = near(points, places, level)
    periods = (BRIEF_PERIOD, _PERIOD_AMONG_FEW) if close.sum() <= _FEW_CELLS else (BRIEF_PERIOD,)
    return split(position.world, CellList(points[close], states[close]), periods)


def _mechanism(now: Position) -> Points:
    """Return the cells that soon change, and that belong to no ship or oscillator."""
    changing = (now - advanced(now, _COMMON_PERIODS)).cells()
    return changing[among(changing, _split_around(now, changing, 2).rest.points)]


def _returns(now: Position, mechanism: Points, longest: int) -> Iterator[Recurrence]:
    """Yield the periods and shifts at which all the cells of the mechanism are alive again.

    One cell in the middle is the anchor, and its nearest fellows are probes. A shift is tried in full only if it takes
    the anchor and all the probes to live cells.
    """
    anchor = mechanism[len(mechanism) // 2]
    distances = np.abs(mechanism - anchor).max(axis=1)
    probes = (mechanism - anchor)[np.argsort(distances)[: min(_PROBES, np.count_nonzero(distances <= 2 * _PROBES))]]
    margin, home = int(np.abs(probes).max()), Box.at(anchor.tolist(), [1] * len(anchor))

    def likely_shifts(period: int, later: Cells) -> list[Point]:
        if not (reachable := later.bounds and home.grown(period).overlap(later.bounds)):
            return []
        box = reachable.grown(margin)
        clock.spend(work.PER_WINDOW_SEARCHED + box.volume * work.PER_WINDOW_CELL)
        alive = BitPlanes.window(later, box).to_array().ravel() > 0
        places = np.flatnonzero(alive)
        for probe in probes @ np.cumprod([1, *box.size[:-1]]):
            places = places[alive.take(places + probe, mode="clip")]
        shifts = np.stack(np.unravel_index(places, box.size, "F"), axis=1) + box.min - anchor
        return sorted(map(tuple, shifts.tolist()), key=lambda shift: sum(map(abs, shift)))[:_PROBES]

    cells = CellList(mechanism, np.ones(len(mechanism), np.uint8))
    return recurrences(cells, each_generation(now, longest), likely_shifts, among_others=True)


def _products(now: Position, mechanism: Points, period: int, shift: Point) -> dict[str, int] | None:
    """Return what one period adds, provided that several periods add as much each, and that the pace lasts."""
    box, simulation = box_around(mechanism), Simulation(now)
    assert box
    simulation.step(period)
    if not (once := _added(now, simulation.position, box.grown(2), shift)):
        return None
    periods = max(3, min(12, 500 // period))
    simulation.step((periods - 1) * period)
    in_all = _added(now, simulation.position, box.grown(2), tuple(periods * distance for distance in shift))
    is_steady = in_all == {code: periods * count for code, count in once.items()}
    return once if is_steady and keeps_pace(simulation, period) else None


def _added(before: Position, after: Position, box: Box, shift: Point) -> dict[str, int] | None:
    """Count the objects gained outside the mechanism's box. Return None if the box has changed, or anything is lost."""
    inner = before.cropped(box)
    if inner.shifted(shift) != after.cropped(box.shifted(shift)):
        return None
    outer = before - inner, after - inner.shifted(shift)
    earlier, later = (_split_around(position, (outer[0] ^ outer[1]).cells()) for position in outer)
    gained = Counter(census(later.objects))
    gained.subtract(census(earlier.objects))
    if earlier.rest.population != later.rest.population or min(gained.values(), default=0) < 0:
        return None
    return {code: count for code, count in gained.most_common() if count}


def keeps_pace(simulation: Simulation, period: int) -> bool:
    """Step far ahead, and return whether the population rose evenly all the way.

    A ship on its way from afar, or a stream that runs into old debris, would show as a change of pace.
    """
    span, start = (12 if HashLife.refusal(simulation.world) else 240) * period, simulation.population
    simulation.step(span)
    rise = simulation.population - start
    simulation.step(span)
    return rise > 0 and abs(simulation.population - start - 2 * rise) <= 0.02 * rise
