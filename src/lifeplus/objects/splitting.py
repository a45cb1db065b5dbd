"""Splitting a board into objects."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.box import Point
from lifeplus.errors import LifeError
from lifeplus.objects.clusters import kinds_of_cluster
from lifeplus.objects.history import history, successors
from lifeplus.objects.lineage import Lineage, lineage
from lifeplus.objects.species import Species, species_of
from lifeplus.rules import Rule
from lifeplus.rules.neighbourhood import block
from lifeplus.space import Edge
from lifeplus.storage import CellList, Cells, Listing, fingerprint
from lifeplus.storage.cells import Points
from lifeplus.storage.points import among, distinct, inside
from lifeplus.world import World

PERIODS = BRIEF_PERIOD, MIDDLING_PERIOD, _ = 4, 32, 160
"""Short periods are tried on the whole board, and longer ones only around what is left."""
MAX_CELLS = 300_000
_MOST_WORK = 600_000  # cells times generations, for a longer period
_FEW_CELLS = 2000
_SEAM_OVERLAP = 24


class Specimen(NamedTuple):
    species: Species
    place: Point
    """Of its first cell."""

    def at(self, generation: int = 0) -> Listing:
        points, states = self.species.at(generation)
        return Listing(points + self.place, states)


class Split(NamedTuple):
    specimens: list[Specimen]
    rest: CellList
    """The cells that belong to no object: those still active, or of a longer period than was tried."""

    @property
    def census(self) -> dict[str, int]:
        """The count of each apgcode, commonest first."""
        counts = Counter(specimen.species.apgcode for specimen in self.specimens)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def split(world: World, cells: Cells, periods: Sequence[int] = PERIODS) -> Split:
    """Objects that merely sit close together are counted apart. Walls are ignored, but a plain torus wraps."""
    if cells.population > MAX_CELLS:
        raise LifeError(f"{cells.population:,} cells are too many to split into objects; the limit is {MAX_CELLS:,}")
    listed = CellList(*cells.listed())
    if world.space.edge is Edge.WRAP and world.space.board and not world.space.seam:
        return _split_torus(world, listed, periods)
    plane, specimens, rest = world.without_edges, list[Specimen](), listed
    for period in periods:
        if not rest.population:
            break
        beside = near(_places(specimens, cells.dimensions), rest.points)
        again = CellList.union(
            rest.listed(), *(one.at() for one, close in zip(specimens, beside, strict=True) if close)
        )
        if period != periods[0] and again.population * 2 * period > _MOST_WORK:
            break
        found, rest = _objects_among(plane, again, period)
        # Those that no longer period takes in are still objects for now, even if they are about to be hit.
        spared, rest = _present([one for one, close in zip(specimens, beside, strict=True) if close], rest)
        specimens = [one for one, close in zip(specimens, beside, strict=True) if not close] + found + spared
    return Split(specimens, rest)


def near(points: Points, others: Points, level: int = 5) -> NDArray[np.bool_]:
    """Which points lie within about 2^level cells of any of the others."""
    blocks = others >> level
    around = blocks[distinct(blocks)[0], np.newaxis] + np.array(block(points.shape[1]), np.int64)
    return among(points >> level, around.reshape(-1, points.shape[1]))


def _places(specimens: Sequence[Specimen], dimensions: int) -> Points:
    return np.array([one.place for one in specimens], np.int64).reshape(-1, dimensions)


def _objects_among(world: World, cells: CellList, most_period: int) -> Split:
    generations = history(world, cells, 2 * most_period)
    if generations is None:
        return Split([], cells)
    return _by_kinds(world, generations) if cells.population > _FEW_CELLS else _by_families(world, generations)


def _by_kinds(world: World, generations: Sequence[CellList]) -> Split:
    """Split one cluster of each kind, and copy the result to the others."""
    kinds = list(kinds_of_cluster(generations))
    originals = CellList.union(*(kind.original for kind in kinds))
    found, rest = _by_families(world, [originals, *successors(world, originals, len(generations) - 1)])
    offsets_at = {tuple(point): kind.offsets for kind in kinds for point in kind.original.points.tolist()}
    specimens = [
        Specimen(species, tuple(copy)) for species, place in found for copy in (offsets_at[place] + place).tolist()
    ]
    left = [np.empty((0, originals.dimensions), np.int64), *(offsets_at[*point] + point for point in rest.points)]
    states = np.repeat(rest.states, [len(points) for points in left[1:]])
    return Split(specimens, CellList.from_unsorted(np.concatenate(left), states))


def _by_families(world: World, generations: Sequence[CellList]) -> Split:
    """A family is an object if it is the same after one period and two. By then it has all its sparks."""
    cells = lineage(world, generations)
    times, points, states, families = cells
    order, span = np.argsort(families, kind="stable"), len(generations)
    edges = np.searchsorted(families[order] * span + times[order], np.arange((families.max() + 1) * span + 1))
    specimens = []
    for family, period in enumerate(_periods(cells, order, edges, span).tolist()):
        if period:
            part = order[edges[family * span + period] : edges[family * span + period + 1]]
            shape = points[part] - points[part[0]]
            if species := _species(world.rule, shape.tobytes(), states[part].tobytes(), period):
                back = np.multiply(period // species.period, species.shift)
                specimens.append(Specimen(species, tuple((points[part[0]] - back).tolist())))
    return _present(specimens, generations[0])


def _periods(cells: Lineage, order: np.ndarray, edges: np.ndarray, span: int) -> np.ndarray:
    """For each family, the least p at which a hash of its shape is that at 2p; or 0."""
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
def _species(rule: Rule, points: bytes, states: bytes, period: int) -> Species | None:
    cells = Listing(np.frombuffer(points, np.int64).reshape(-1, rule.dimensions), np.frombuffer(states, np.uint8))
    return species_of(rule, cells, period)


def _with_states(cells: Listing) -> Points:
    return np.column_stack(cells)


def _present(specimens: list[Specimen], cells: CellList) -> Split:
    """Those that are whole on the board already, and are not still forming."""
    if not specimens:
        return Split([], cells)
    parts = [one.at() for one in specimens]
    sizes, claimed = [len(part.points) for part in parts], Listing(*map(np.concatenate, zip(*parts, strict=True)))
    whole = np.logical_and.reduceat(
        among(_with_states(claimed), _with_states(cells.listed())), np.cumsum([0, *sizes[:-1]])
    )
    left = ~among(cells.points, claimed.points[np.repeat(whole, sizes)])
    kept = [one for one, there in zip(specimens, whole, strict=True) if there]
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
    keep = inside(points, board.grown(_SEAM_OVERLAP))
    specimens, rest = split(world.without_edges, CellList.from_unsorted(points[keep], states[keep]), periods)
    places = _places(specimens, cells.dimensions)
    own = inside(rest.points, board)
    counted = [one for one, there in zip(specimens, inside(places, board), strict=True) if there]
    return Split(counted, CellList(rest.points[own], rest.states[own]))
