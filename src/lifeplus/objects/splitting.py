"""Splitting a board into objects."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError
from lifeplus.objects.clusters import kinds_of_cluster
from lifeplus.objects.components import Components, components_of
from lifeplus.objects.history import history, successors
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.periodic import PeriodicObject, bounded_object
from lifeplus.storage import CellList, Cells, Listing, fingerprint
from lifeplus.storage.cells import Points
from lifeplus.storage.points import among, distinct, inside
from lifeplus.world import World
from lifeplus.world.rules import Rule
from lifeplus.world.rules.neighbourhood import block
from lifeplus.world.space import Space

PERIODS = BRIEF_PERIOD, MEDIUM_PERIOD, _ = 4, 32, 160
"""Short periods are tried on the whole board, and longer ones only around what is left."""
MAX_CELLS = 300_000
_MOST_WORK = 600_000  # cells times generations, for a longer period
_FEW_CELLS = 2000
_SECONDS_PER_OBJECT = 40e-6
_TORUS_OVERLAP = 24


class PlacedObject(NamedTuple):
    periodic: PeriodicObject
    place: Point
    """Of its first cell."""

    def at(self, generation: int = 0) -> Listing:
        points, states = self.periodic.at(generation)
        return Listing(points + self.place, states)


class Split(NamedTuple):
    objects: list[PlacedObject]
    rest: CellList
    """The cells that belong to no object: those still active, or of a longer period than was tried."""


def census(objects: Iterable[PlacedObject]) -> dict[str, int]:
    """The count of each apgcode, commonest first."""
    counts = Counter(placed.periodic.apgcode for placed in objects)
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def places_by_kind(objects: Iterable[PlacedObject]) -> dict[PeriodicObject, Points]:
    places = defaultdict(list)
    for kind, place in objects:
        places[kind].append(place)
    return {kind: np.array(own, np.int64) for kind, own in places.items()}


def objects_in(whole: PlacedObject) -> list[PlacedObject]:
    """Cells that repeat may be several objects that sit close together."""
    rule, period = whole.periodic.rule, whole.periodic.period
    if not can_be_split(rule):
        return [whole]
    generations = [CellList(*whole.at(generation)) for generation in range(2 * period + 1)]
    cells = components_of(World(rule, Space.unbounded(rule.dimensions)), generations)
    parts = _repeating(rule, cells, generations) if cells.components.any() else None
    return parts.objects if parts and not parts.rest.population else [whole]


def split(world: World, cells: Cells, periods: Sequence[int] = PERIODS) -> Split:
    """Objects that merely sit close together are counted apart. Walls are ignored, but a plain torus wraps."""
    if not can_be_split(world.rule):
        raise LifeError("objects are not told apart under a rule of long range, or one that gives birth in empty space")
    if cells.population > MAX_CELLS:
        raise LifeError(f"{cells.population:,} cells are too many to split into objects; the limit is {MAX_CELLS:,}")
    listed = CellList(*cells.listed())
    if world.space.is_plain_torus and world.space.board:
        return _split_torus(world, listed, periods)
    plane, objects, rest = world.without_edges, list[PlacedObject](), listed
    for period in periods:
        if not rest.population:
            break
        beside = near(_places(objects, cells.dimensions), rest.points)
        again = CellList.union(rest.listed(), *(one.at() for one, close in zip(objects, beside, strict=True) if close))
        if period != periods[0] and again.population * 2 * period > _MOST_WORK:
            break
        found, rest = _objects_among(plane, again, period)
        # An object found earlier stays one unless it is part of one found now, even if it is about to be hit.
        spared, rest = _present([one for one, close in zip(objects, beside, strict=True) if close], rest)
        objects = [one for one, close in zip(objects, beside, strict=True) if not close] + found + spared
    return Split(objects, rest)


def near(points: Points, others: Points, level: int = 5) -> NDArray[np.bool_]:
    """Which points lie within about 2^level cells of any of the others."""
    blocks = others >> level
    around = blocks[distinct(blocks)[0], np.newaxis] + np.array(block(points.shape[1]), np.int64)
    return among(points >> level, around.reshape(-1, points.shape[1]))


def _places(objects: Sequence[PlacedObject], dimensions: int) -> Points:
    return np.array([one.place for one in objects], np.int64).reshape(-1, dimensions)


def _objects_among(world: World, cells: CellList, most_period: int) -> Split:
    generations = history(world, cells, 2 * most_period)
    if generations is None:
        return Split([], cells)
    return _by_kinds(world, generations) if cells.population > _FEW_CELLS else _by_components(world, generations)


def _by_kinds(world: World, generations: Sequence[CellList]) -> Split:
    """Split one cluster of each kind, and copy the result to the others."""
    kinds = list(kinds_of_cluster(generations))
    originals = CellList.union(*(kind.original for kind in kinds))
    found, rest = _by_components(world, [originals, *successors(world, originals, len(generations) - 1)])
    offsets_at = {tuple(point): kind.offsets for kind in kinds for point in kind.original.points.tolist()}
    objects = [
        PlacedObject(periodic, tuple(copy))
        for periodic, place in found
        for copy in (offsets_at[place] + place).tolist()
    ]
    left = [np.empty((0, originals.dimensions), np.int64), *(offsets_at[*point] + point for point in rest.points)]
    states = np.repeat(rest.states, [len(points) for points in left[1:]])
    return Split(objects, CellList.from_unsorted(np.concatenate(left), states))


def _by_components(world: World, generations: Sequence[CellList]) -> Split:
    return _repeating(world.rule, components_of(world, generations), generations)


def _repeating(rule: Rule, cells: Components, generations: Sequence[CellList]) -> Split:
    """A component is an object if it is the same after one period and two. By then it has all its sparks."""
    times, points, states, components = cells
    order, span = np.argsort(components, kind="stable"), len(generations)
    edges = np.searchsorted(components[order] * span + times[order], np.arange((components.max() + 1) * span + 1))
    objects = []
    for component, period in enumerate(_periods(cells, order, edges, span).tolist()):
        if period:
            clock.spend(_SECONDS_PER_OBJECT)
            part = order[edges[component * span + period] : edges[component * span + period + 1]]
            shape = points[part] - points[part[0]]
            if periodic := _cached_object(rule, shape.tobytes(), states[part].tobytes(), period):
                back = np.multiply(period // periodic.period, periodic.shift)
                objects.append(PlacedObject(periodic, tuple((points[part[0]] - back).tolist())))
    return _present(objects, generations[0])


def _periods(cells: Components, order: np.ndarray, edges: np.ndarray, span: int) -> np.ndarray:
    """For each component, the least p at which a hash of its shape is that at 2p; or 0."""
    sizes = np.diff(edges)
    points = cells.points[order]
    shape = (points - np.repeat(points[edges[:-1][sizes > 0]], sizes[sizes > 0], axis=0)).astype(np.uint64)
    mixed = shape @ np.array(fingerprint.BASES[: shape.shape[1]], np.uint64)
    mixed += cells.states[order]
    totals = np.cumsum(np.r_[np.uint64(0), (mixed ^ mixed >> np.uint64(29)) * (mixed | np.uint64(1))])
    hashes, sizes = np.diff(totals[edges]).reshape(-1, span), sizes.reshape(-1, span)
    once = slice(1, span // 2 + 1)
    repeats = (hashes[:, once] == hashes[:, 2::2]) & (sizes[:, once] == sizes[:, 2::2]) & (sizes[:, -1:] > 0)
    return np.where(repeats.any(axis=1), repeats.argmax(axis=1) + 1, 0)


@lru_cache(maxsize=4096)
def _cached_object(rule: Rule, points: bytes, states: bytes, period: int) -> PeriodicObject | None:
    cells = Listing(np.frombuffer(points, np.int64).reshape(-1, rule.dimensions), np.frombuffer(states, np.uint8))
    with clock.using(clock.Clock()):  # the work counted must not depend on what this cache holds
        return bounded_object(rule, cells, period)


def _with_states(cells: Listing) -> Points:
    return np.column_stack(cells)


def _present(objects: list[PlacedObject], cells: CellList) -> Split:
    """Those that are whole on the board already, and are not still forming."""
    if not objects:
        return Split([], cells)
    parts = [one.at() for one in objects]
    sizes, claimed = [len(part.points) for part in parts], Listing(*map(np.concatenate, zip(*parts, strict=True)))
    whole = np.logical_and.reduceat(
        among(_with_states(claimed), _with_states(cells.listed())), np.cumsum([0, *sizes[:-1]])
    )
    left = ~among(cells.points, claimed.points[np.repeat(whole, sizes)])
    kept = [one for one, there in zip(objects, whole, strict=True) if there]
    return Split(kept, CellList(cells.points[left], cells.states[left]))


def _split_torus(world: World, cells: CellList, periods: Sequence[int]) -> Split:
    """The board is laid out with a strip of its copies all round. An object counts where its first cell is."""
    board = world.space.board
    assert board
    offsets = np.array(block(cells.dimensions)) * board.size
    points, states = (
        (offsets[:, np.newaxis] + cells.points).reshape(-1, cells.dimensions),
        np.tile(cells.states, len(offsets)),
    )
    keep = inside(points, board.grown(_TORUS_OVERLAP))
    objects, rest = split(world.without_edges, CellList.from_unsorted(points[keep], states[keep]), periods)
    places = _places(objects, cells.dimensions)
    own = inside(rest.points, board)
    counted = [one for one, there in zip(objects, inside(places, board), strict=True) if there]
    return Split(counted, CellList(rest.points[own], rest.states[own]))
