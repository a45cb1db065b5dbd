"""Splitting a board into objects."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, work
from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError
from lifeplus.objects.components import Components, components_of
from lifeplus.objects.graphs import Labels, cluster_labels
from lifeplus.objects.history import history
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.periodic import PeriodicObject, bounded_object
from lifeplus.objects.seams import centring_offset, on_board, rolled
from lifeplus.position import is_lifeless
from lifeplus.storage import CellList, Cells, Listing, PointIndex, Points, among, distinct, fingerprint
from lifeplus.world import Edge, Rule, Space, World, block

PERIODS = BRIEF_PERIOD, MEDIUM_PERIOD, _ = 4, 32, 160
"""Short periods are tried on the whole board, and longer ones only around what is left."""
MAX_CELLS = 300_000
_MOST_WORK = 600_000  # cells times generations; a longer period is not tried if it would take more
_LITTLE_WORK = 1000  # cells times the period; with less, picking out the clusters to study would not pay
_NEAR_LEVEL = 5  # cells within about 2^5 of each other count as near


class PlacedObject(NamedTuple):
    periodic: PeriodicObject
    place: Point
    """Where its first cell is."""

    def at(self, generation: int = 0) -> Listing:
        """Return its cells that many generations later. If it crosses a seam, some of them are past the edge."""
        points, states = self.periodic.at(generation)
        return Listing(points + self.place, states)


class Split(NamedTuple):
    objects: list[PlacedObject]
    rest: CellList
    """The cells that belong to no object: those still active, or of a longer period than was tried."""

    def cells(self) -> CellList:
        """Return all the cells again. An object that crosses a seam is not wrapped."""
        return CellList.union(self.rest.listed(), *(one.at() for one in self.objects))

    def rolled(self, space: Space, offset: Points) -> "Split":
        """Shift everything round a torus, and put each object's first cell on the board. Elsewhere nothing moves."""
        if not space.is_torus:
            return self
        places = space.wrapped(_places(self.objects, space.dimensions) + offset).tolist()
        objects = [PlacedObject(one.periodic, tuple(place)) for one, place in zip(self.objects, places, strict=True)]
        return Split(objects, rolled(space, self.rest, offset))


def census(objects: Iterable[PlacedObject]) -> dict[str, int]:
    """Return the count of each apgcode, commonest first."""
    return commonest_first(Counter(placed.periodic.apgcode for placed in objects))


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    """Return the counts in falling order. Equal counts are in the order of their names."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def living_objects(objects: Iterable[PlacedObject], rule: Rule) -> list[PlacedObject]:
    """Return the objects that have a live cell, in the states of `rule`.

    Under a rule with marks, objects are found in the game `without_trails`, and reported in the user's rule.
    """

    @cache
    def converted(periodic: PeriodicObject) -> PeriodicObject | None:
        return None if is_lifeless(periodic.phases[0].states, periodic.rule) else periodic.in_rule(rule)

    return [PlacedObject(own, place) for periodic, place in objects if (own := converted(periodic))]


def places_by_object(objects: Iterable[PlacedObject]) -> dict[PeriodicObject, Points]:
    places = defaultdict(list)
    for periodic, place in objects:
        places[periodic].append(place)
    return {periodic: np.array(own, np.int64) for periodic, own in places.items()}


def objects_in(whole: PlacedObject) -> list[PlacedObject]:
    """Split cells that repeat as a whole, since they may be several objects that sit close together."""
    rule, period = whole.periodic.rule, whole.periodic.period
    if not can_be_split(rule):
        return [whole]
    generations = [CellList(*whole.at(generation)) for generation in range(2 * period + 1)]
    plane = World(rule, Space.unbounded(rule.dimensions))
    cells = components_of(plane, generations)
    found = _repeating(plane, cells, generations) if cells.components.any() else None
    return found.objects if found and not found.rest.population else [whole]


def split(world: World, cells: Cells, periods: Sequence[int] = PERIODS) -> Split:
    """Return the objects and the other cells. Objects that merely sit close together are counted apart.

    On a board, cells are an object only if they behave there as they do in unbounded space.
    """
    if not can_be_split(world.rule):
        raise LifeError("objects are not told apart under a rule of long range, or one that gives birth in empty space")
    if cells.population > MAX_CELLS:
        raise LifeError("{:,} cells are too many to split into objects; the limit is {:,}", cells.population, MAX_CELLS)
    listed, space = CellList(*cells.listed()), world.space
    offset = centring_offset(space, listed)
    objects, rest = list[PlacedObject](), rolled(space, listed, offset)
    for period in periods:
        if not rest.population:
            break
        is_near = _are_near(space, objects, rest.points)
        close, far = list(compress(objects, is_near)), list(compress(objects, ~is_near))
        again = on_board(space, Split(close, rest).cells())
        if period != periods[0] and again.population * 2 * period > _MOST_WORK:
            break
        found, rest = _objects_among(world, again, period, rest.points)
        # An object that was found earlier is kept unless a new one includes it, even if it is about to be hit.
        spared, rest = _present(space, close, rest)
        objects = far + found + spared
    return Split(objects, rest).rolled(space, -offset)


def near(points: Points, others: Points, level: int = _NEAR_LEVEL) -> NDArray[np.bool_]:
    """Return which points lie within about 2^level cells of any of the others."""
    blocks = others >> level
    around = blocks[distinct(blocks)[0], np.newaxis] + np.array(block(points.shape[1]), np.int64)
    return among(points >> level, around.reshape(-1, points.shape[1]))


def _are_near(space: Space, objects: Sequence[PlacedObject], points: Points) -> NDArray[np.bool_]:
    """Return which objects lie near any of the points, across seams too."""
    if not objects:
        return np.zeros(0, np.bool_)
    if space.edge is Edge.WRAP:
        beyond = (points + (np.array(step) << _NEAR_LEVEL) for step in block(space.dimensions))
        points = np.concatenate([points, *(space.wrapped(some[~space.holds(some)]) for some in beyond)])
    return near(space.wrapped(_places(objects, space.dimensions)), points)


def _places(objects: Sequence[PlacedObject], dimensions: int) -> Points:
    return np.array([one.place for one in objects], np.int64).reshape(-1, dimensions)


def _objects_among(world: World, cells: CellList, most_period: int, unknown: Points) -> Split:
    """Find the objects up to that period, in the clusters that hold any of the `unknown` cells.

    Among many cells, one cluster of each shape is split and then copied. The clusters are those of all the generations
    together, so none ever comes within reach of another.
    """
    generations, space = history(world, cells, 2 * most_period), world.space
    if generations is None:
        return Split([], cells)
    if cells.population * most_period <= _LITTLE_WORK:
        return _by_components(world, generations)
    every = np.concatenate([one.points for one in generations])
    labels, index = cluster_labels(space, every), PointIndex(cells.points)
    at_edge = labels[~(space.holds(every - 1) & space.holds(every + 1))] if space.edge else labels[:0]
    first_labels = labels[: cells.population]
    originals = _originals_of(cells, first_labels, set(at_edge.tolist()))
    is_unknown = np.isin(first_labels, first_labels[index.rows_of(unknown)])
    is_studied = np.isin(labels, first_labels[originals[is_unknown]])
    chosen = np.split(is_studied, np.cumsum([one.population for one in generations[:-1]]))
    studied = [CellList(one.points[own], one.states[own]) for one, own in zip(generations, chosen, strict=True)]
    found, rest = _by_components(world, studied)

    order = np.argsort(originals, kind="stable")
    places = _places(found, space.dimensions)
    firsts = index.rows_of(space.wrapped(places))
    starts, stops = np.searchsorted(originals[order], [firsts, firsts + 1]).tolist()
    copies = (cells.points[order[start:stop]] for start, stop in zip(starts, stops, strict=True))
    objects = [
        PlacedObject(one.periodic, tuple(place))
        for one, own, offset in zip(found, copies, places - cells.points[firsts], strict=True)
        for place in (own + offset).tolist()
    ]
    is_left = ~is_studied[originals] | np.isin(originals, index.rows_of(rest.points))
    return Split(objects, CellList(cells.points[is_left], cells.states[is_left]))


def _originals_of(cells: CellList, labels: Labels, at_edge: set[int]) -> Labels:
    """For each cell, return the row of the same cell in the first cluster of that shape.

    Most of a large board's ash is the same few clusters over and over, and only one of each shape needs studying.
    A cluster that comes to an edge is its own original.
    """
    order = np.argsort(labels, kind="stable")
    points, labels = cells.points[order], labels[order]
    ends = np.flatnonzero(np.diff(labels, prepend=-1, append=-1))
    shapes = np.column_stack([points - np.repeat(points[ends[:-1]], np.diff(ends), axis=0), cells.states[order]])
    first_starts = dict[bytes, int]()
    starts = [
        start if label in at_edge else first_starts.setdefault(shapes[start:stop].tobytes(), start)
        for (start, stop), label in zip(pairwise(ends.tolist()), labels[ends[:-1]].tolist(), strict=True)
    ]
    originals = np.empty_like(order)
    originals[order] = order[np.arange(len(order)) + np.repeat(starts - ends[:-1], np.diff(ends))]
    return originals


def _by_components(world: World, generations: Sequence[CellList]) -> Split:
    return _repeating(world, components_of(world, generations), generations)


def _repeating(world: World, cells: Components, generations: Sequence[CellList]) -> Split:
    """Split the first generation, given the components of all of them.

    A component is an object if it has the same shape after one period as after two. The start itself is not compared,
    because it may hold sparks that no parent joins to the component.
    """
    (times, points, states, components, is_looped), space, span = cells, world.space, len(generations)
    phases = components * span + times
    order = np.lexsort([*points.T, phases]) if space.edge is Edge.WRAP else np.argsort(phases, kind="stable")
    ends = np.searchsorted(phases[order], np.arange((components.max() + 1) * span + 1))
    periods = _likely_periods(cells, order, ends, span)
    periods[components[is_looped]] = 0
    objects = []
    for component in np.flatnonzero(periods).tolist():
        clock.spend(work.PER_OBJECT_FOUND)
        period = int(periods[component])
        start = component * span + period
        rows = order[ends[start] : ends[start + 1]]
        shape = points[rows] - points[rows[0]]
        if periodic := _cached_object(world.rule, shape.tobytes(), states[rows].tobytes(), period):
            back = np.multiply(period // periodic.period, periodic.shift)
            one = PlacedObject(periodic, tuple((points[rows[0]] - back).tolist()))
            seen = order[ends[start] : ends[start + period + 1]]
            if not space.edge or _is_unaffected(space, one, period, Listing(points[seen], states[seen])):
                objects.append(one)
    return _present(space, objects, generations[0])


def _is_unaffected(space: Space, one: PlacedObject, period: int, seen: Listing) -> bool:
    """Whether the edges leave an object as it is. `seen` holds its component's cells during the second period."""
    phases = [one.at(generation) for generation in range(2 * period + 1)]
    if space.has_walls and not all(space.holds(phase.points).all() for phase in phases[:period]):
        return False
    points, states = map(np.concatenate, zip(*phases[period:], strict=True))
    return np.array_equal(points, seen.points) and np.array_equal(states, seen.states)


def _likely_periods(cells: Components, order: np.ndarray, ends: np.ndarray, span: int) -> np.ndarray:
    """Return for each component the least p at which its shape has the same hash as at 2p, or 0 if there is none.

    That is only a hint, which spares most components the work of being played alone.
    """
    sizes = np.diff(ends)
    points = cells.points[order]
    shape = (points - np.repeat(points[ends[:-1][sizes > 0]], sizes[sizes > 0], axis=0)).astype(np.uint64)
    mixed = shape @ np.array(fingerprint.BASES[: shape.shape[1]], np.uint64)
    mixed += cells.states[order]
    totals = np.cumsum(np.r_[np.uint64(0), (mixed ^ mixed >> np.uint64(29)) * (mixed | np.uint64(1))])
    hashes, sizes = np.diff(totals[ends]).reshape(-1, span), sizes.reshape(-1, span)
    once = slice(1, span // 2 + 1)
    repeats = (hashes[:, once] == hashes[:, 2::2]) & (sizes[:, once] == sizes[:, 2::2]) & (sizes[:, -1:] > 0)
    return np.where(repeats.any(axis=1), repeats.argmax(axis=1) + 1, 0)


@lru_cache(maxsize=4096)
def _cached_object(rule: Rule, points: bytes, states: bytes, period: int) -> PeriodicObject | None:
    cells = Listing(np.frombuffer(points, np.int64).reshape(-1, rule.dimensions), np.frombuffer(states, np.uint8))
    with clock.uncounted():
        return bounded_object(rule, cells, period)


def _present(space: Space, objects: list[PlacedObject], cells: CellList) -> Split:
    """Split off the objects whose cells are all among `cells`. An object that is still forming is dropped."""
    if not objects:
        return Split([], cells)
    each = [one.at() for one in objects]
    sizes, (points, states) = [len(own.points) for own in each], map(np.concatenate, zip(*each, strict=True))
    points = space.wrapped(points)
    is_there = among(np.column_stack([points, states]), np.column_stack(cells.listed()))
    is_whole = np.logical_and.reduceat(is_there, np.cumsum([0, *sizes[:-1]]))
    left = ~among(cells.points, points[np.repeat(is_whole, sizes)])
    return Split(list(compress(objects, is_whole)), CellList(cells.points[left], cells.states[left]))
