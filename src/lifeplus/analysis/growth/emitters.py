"""Guns and puffers: a mechanism that comes back, in place or farther on, and adds the same objects each time."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lifeplus.base import clock, work
from lifeplus.base.box import Box, Point, added
from lifeplus.engines import HashLife, Tiles
from lifeplus.formats.apgcode import is_ship
from lifeplus.objects import (
    BRIEF_PERIOD,
    MEDIUM_PERIOD,
    PlacedObject,
    Recurrence,
    Split,
    census,
    divisors,
    later_cells,
    near,
    recurrences,
    shape_key,
    split,
    stepper_for,
)
from lifeplus.position import Position, engine_cells, engine_list, with_engine_cells
from lifeplus.simulation import Simulation, advanced
from lifeplus.storage import BitPlanes, CellList, Cells, Listing, Points, algebra, among, box_around

_MOST_CELLS = 200_000
LONGEST_PRODUCT = 16
"""The longest period of an object that an emitter makes."""
_FEW_CELLS = 1500  # among more cells, only objects of a brief period are looked for
_COMMON_PERIODS = 12  # the periods of nearly all debris divide this
_PERIODS_TRIED = 4
_FIRST_PERIODS, _GENERATIONS_COMPARED = 256, 24  # in looking for a period in the population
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

    def keys(self) -> Iterator[tuple[bytes, Point]]:
        """Yield the `shape_key` and the place that each earlier object has now, from the youngest back without end."""
        (periodic, place), shapes = self.newest, dict[int, tuple[bytes, Point]]()
        for earlier in count(1):
            cycles, phase = divmod((earlier - 1) * self.period, periodic.period)
            if phase not in shapes:
                shapes[phase] = (
                    shape_key(periodic.phases[phase]),
                    added(place, periodic.phases[phase].points[0].tolist()),
                )
            shape, first = shapes[phase]
            moves = zip(first, periodic.shift, self.shift, strict=True)
            yield shape, tuple([at + cycles * own - earlier * emitters for at, own, emitters in moves])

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

    def streams(self, age: int) -> list[Row]:
        """Return one row for each of the `products`. Its objects leave the mechanism, and last.

        The mechanism has become periodic in `age` generations, so no object within it lives for so long.
        """
        present = split(self.now.world, engine_cells(self.now), (BRIEF_PERIOD, MEDIUM_PERIOD))
        later = engine_cells(advanced(self.now, self.period))
        change = change_of(present, present.objects, later, Recurrence(self.period, self.shift))
        far, streams, older = engine_cells(advanced(self.now, self.period + age)), [], set[bytes]()
        for row in change.rows:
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


class Change(NamedTuple):
    """What one period of an emitter does to the objects near it."""

    rows: list[Row]
    """A row for each new object. That includes short-lived ones, such as a glider on its way to a reflector."""
    lost: list[PlacedObject]
    is_complete: bool
    """Whether the active cells have come back, and all the other cells are objects that are new or have lasted."""


def change_of(present: Split, models: Iterable[PlacedObject], later: Cells, motion: Recurrence) -> Change:
    """Compare a generation with the cells one period later.

    The later cells need no splitting. If the emitter has repeated itself, each new object is a shifted copy of one
    that exists now, which must be among the `models`. Larger objects are matched first, since a small one may look
    like a part of a large one.
    """
    period, shift = motion
    unexplained, active = _as_set(later.listed()), _as_set(present.rest.shifted(shift).listed())
    is_back, rows, lost = active <= unexplained, [], []
    unexplained -= active
    copies = (PlacedObject(one.periodic, added(one.place, shift)) for one in models)
    candidates = [(one, period) for one in present.objects] + [(one, 0) for one in copies]
    expected = [(_as_set(one.at(age)), one, age) for one, age in candidates]
    for cells, one, age in sorted(expected, key=lambda candidate: -len(candidate[0])):
        if cells <= unexplained:
            unexplained -= cells
            if not age:
                rows.append(Row(one, period, shift))
        elif age:
            lost.append(one)
    return Change(rows, lost, is_back and not unexplained)


def _as_set(cells: Listing) -> set[tuple[int, ...]]:
    return set(zip(*cells.points.T.tolist(), cells.states.tolist(), strict=True))


def emitter_in(start: Position, now: Position) -> Emitter | None:
    """Find the one gun or puffer that the game has become. Its period may be up to a quarter of the game's age."""
    if now.population > _MOST_CELLS:
        return None
    changing = changing_cells(now)
    around = _split_around(now, changing, 2)
    mechanism = changing[among(changing, around.rest.points)]
    for period, shift in motions_of(start, now, mechanism, around.objects):
        products = _products(now, mechanism, period, shift)
        if products and (any(shift) or all(map(is_ship, products))):
            is_sliding = not any(shift) and _is_back_far_sooner(now, mechanism, period)
            return None if is_sliding else Emitter(now, period, shift, products)
    return None


def _is_back_far_sooner(now: Position, mechanism: Points, period: int) -> bool:
    """Whether the mechanism repeats in place many times in one period of the population, as a slide gun's does."""
    sooner = (divisor for divisor in divisors(period) if _PERIODS_TRIED * divisor < period)
    return any(not any(shift) for _, shift in _returns(now, mechanism, sooner))


def _split_around(position: Position, places: Points, level: int = 5) -> Split:
    """Split only the cells within about 2^level of the places. Objects cut at that rim are too far away to matter."""
    points, states = engine_list(position).listed()
    close = near(points, places, level)
    periods = (BRIEF_PERIOD, LONGEST_PRODUCT) if close.sum() <= _FEW_CELLS else (BRIEF_PERIOD,)
    return split(position.world, CellList(points[close], states[close]), periods)


def changing_cells(now: Position) -> Points:
    """Return the cells that soon change. Those of them that belong to no ship or oscillator are the mechanism."""
    return (now - _soon(now, _COMMON_PERIODS)).cells()


def motions_of(
    start: Position, now: Position, mechanism: Points, objects: Iterable[PlacedObject]
) -> Iterator[Recurrence]:
    """Yield the first few periods and shifts that an emitter with this mechanism might have.

    `objects` must include all those whose cells are changing.
    """
    age = now.generation - start.generation
    if not len(mechanism):
        return
    if start.bounds and np.ptp(mechanism, axis=0).max() > 2 * max(start.bounds.size) + age // 8:
        return  # the debris of the start is still active, far behind
    clock.current().loaded(Tiles.name)  # from here on there is enough stepping to pay for compiled code
    yield from islice(_returns(now, mechanism, _likely_periods(now, objects, age // 4)), _PERIODS_TRIED)


def _likely_periods(now: Position, objects: Iterable[PlacedObject], longest: int) -> Iterator[int]:
    """Yield, in rising order, the periods that the population allows. Counting cells is far quicker than matching them.

    What an emitter gains in one period varies only as its objects oscillate. Taking differences over each of their
    periods removes that, so the differences must repeat with the emitter's period.
    """
    stepper, populations = stepper_for(now.world, engine_cells(now), longest), np.array([now.population])
    tried, periods_of_objects = 0, {_COMMON_PERIODS, *(one.periodic.period for one in objects)}
    while tried < longest:
        most = min(longest, tried + max(_FIRST_PERIODS, tried // 2))
        needed = most + _GENERATIONS_COMPARED + sum(periods_of_objects) - len(populations)
        differences = populations = np.append(populations, stepper.populations(needed))
        for period in periods_of_objects:
            differences = differences[period:] - differences[:-period]
        stretches = sliding_window_view(differences, _GENERATIONS_COMPARED)
        yield from (tried + 1 + np.flatnonzero((stretches[tried + 1 :] == stretches[0]).all(axis=1))).tolist()
        tried = most


def _returns(now: Position, mechanism: Points, periods: Iterable[int]) -> Iterator[Recurrence]:
    """Yield those of the periods after which all the cells of the mechanism are alive again, with their shifts.

    One cell in the middle is the anchor, and the nearest cells are probes. A shift is tried in full only if it takes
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

    def generations() -> Iterator[tuple[int, Cells]]:
        age, later = 0, engine_cells(now)
        for period in periods:
            age, later = period, later_cells(now.world, later, period - age)
            yield period, later

    cells = CellList(mechanism, np.ones(len(mechanism), np.uint8))
    return recurrences(cells, generations(), likely_shifts, among_others=True)


def _products(now: Position, mechanism: Points, period: int, shift: Point) -> dict[str, int] | None:
    """Return what one period adds, provided that several periods add as much each, and that the pace lasts."""
    box, later = box_around(mechanism), _soon(now, period)
    assert box
    if not (once := _added(now, later, box.grown(2), shift)):
        return None
    periods = max(3, min(12, 500 // period))
    later = _soon(later, (periods - 1) * period)
    in_all = _added(now, later, box.grown(2), tuple(periods * distance for distance in shift))
    is_steady = in_all == {code: periods * count for code, count in once.items()}
    return once if is_steady and keeps_pace(later, period) else None


def _soon(position: Position, generations: int) -> Position:
    cells = later_cells(position.world, engine_cells(position), generations)
    return with_engine_cells(replace(position, generation=position.generation + generations), cells)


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


def keeps_pace(now: Position, period: int) -> bool:
    """Step far ahead, and return whether the population rose evenly all the way.

    A ship on its way from afar, or a stream that runs into old debris, would show as a change of pace.
    """
    engine, periods = ("auto", 12) if HashLife.refusal(now.world) else (HashLife.name, 240)
    simulation, span, start = Simulation(now, engine=engine), periods * period, now.population
    simulation.step(span)
    rise = simulation.population - start
    simulation.step(span)
    return rise > 0 and abs(simulation.population - start - 2 * rise) <= 0.02 * rise
