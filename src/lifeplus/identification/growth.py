"""Classes of pattern that never end. These are inferred from how they grow, and not proved."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from lifeplus.base import clock, work
from lifeplus.base.box import Point
from lifeplus.position import Position
from lifeplus.simulation import Simulation
from lifeplus.storage import Cells, trees
from lifeplus.storage.cells import Listing
from lifeplus.storage.points import among, distinct

_LONGEST_REPLICATION = 256
_MOST_CELLS_TO_REPLICATE = 400
_LEAST_CHAOS = 20_000
# With each doubling of its age, a pattern's gain in cells grows twofold if it is linear and fourfold if quadratic.
_LINEAR_GAIN, _QUADRATIC_GAIN, _LEAST_FAST_GAIN = (1.4, 2.6), (3.6, 4.4), 2.8
_MOST_VARIETY_OF_A_MACHINE, _LEAST_VARIETY_OF_CHAOS = 2.2, 2.7  # factors for each doubling
_AGE_OF_LONG_METHUSELAHS = 16384  # from then on one doubling is not enough, since they too can look linear


class Growth(NamedTuple):
    kind: str
    period: int | None = None
    shift: Point | None = None
    products: dict[str, int] | None = None
    """What it adds in each period."""


def replication(start: Position) -> Growth | None:
    """It is nothing but copies of itself at some generation, and at 2, 4 and 8 times that, when no two touch.

    Without the last condition, any cells would be copies of a single cell.
    """
    if start.population > _MOST_CELLS_TO_REPLICATE:
        return None
    shape, simulation = start.storage.listed(), Simulation(start)
    for period in range(1, _LONGEST_REPLICATION + 1):
        simulation.step()
        if simulation.population > 64 * start.population + 2000:
            break
        if _is_copies(simulation, shape) and all(
            _is_copies(_after(start, k * period), shape, apart=k == 8) for k in (2, 4, 8)
        ):
            return Growth("replicator", period)
    return None


def _after(start: Position, generations: int) -> Simulation:
    simulation = Simulation(start)
    simulation.step(generations)
    return simulation


def _is_copies(simulation: Simulation, shape: Listing, apart: bool = False) -> bool:
    count, rest = divmod(simulation.population, len(shape.points))
    if rest or not 2 <= count <= 64:
        return False
    points, states = simulation.position.storage.listed()
    offsets = shape.points - shape.points[0]
    near = (offsets[:, np.newaxis] + list(product((-1, 0, 1), repeat=points.shape[1]))).reshape(-1, points.shape[1])
    while len(points):
        copy = among(points, offsets + points[0])
        if not np.array_equal(states[copy], shape.states) or (apart and among(points[~copy], near + points[0]).any()):
            return False
        points, states = points[~copy], states[~copy]
    return True


def _gains(samples: Sequence[Position]) -> list[float]:
    """By what factor the population's increase grew with each of the last doublings."""
    rises = [later.population - earlier.population for earlier, later in pairwise(samples[-4:])]
    return [later / earlier if earlier > 0 else 0 for earlier, later in pairwise(rises)]


def _variety(cells: Cells) -> int:
    """How many different small blocks it has. Machines repeat themselves, and a mess does not."""
    clock.spend(cells.nbytes * work.PER_BYTE_OF_BLOCKS_COMPARED)
    if cells.dimensions == 2:
        return len(trees.tree_of(cells).leaves)
    points = cells.listed().points
    first, block = distinct(points >> 2)
    contents = np.zeros(len(first), np.uint64)
    np.bitwise_or.at(contents, block, np.uint64(1) << ((points & 3) @ (1, 4, 16)).astype(np.uint64))
    return len(np.unique(contents))


def fast_growth(samples: Sequence[Position]) -> Growth | None:
    """From generations each twice as far on as the last."""
    gains = _gains(samples)
    if (
        len(gains) < 2
        or min(gains) < _LEAST_FAST_GAIN
        or samples[-1].population < max(_LEAST_CHAOS, 8 * samples[0].population)
    ):
        return None
    if samples[0].rule and samples[0].rule.has_b1:
        return Growth("chaotic")
    varieties = [_variety(sample.storage) for sample in samples[-3:]]
    rises = [later / earlier for earlier, later in pairwise(varieties)]
    if min(rises) > _LEAST_VARIETY_OF_CHAOS:
        return Growth("chaotic")
    return (
        Growth("breeder") if _all_within(gains, _QUADRATIC_GAIN) and max(rises) < _MOST_VARIETY_OF_A_MACHINE else None
    )


def is_linear(samples: Sequence[Position]) -> bool:
    gains = _gains(samples)
    early = samples[-1].generation - samples[0].generation < _AGE_OF_LONG_METHUSELAHS
    return bool(gains) and _all_within(gains[-1 if early else -2 :], _LINEAR_GAIN)


def _all_within(gains: Sequence[float], bounds: tuple[float, float]) -> bool:
    return all(bounds[0] < gain < bounds[1] for gain in gains)
