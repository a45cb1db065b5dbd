"""Which cells of a stretch of a game belong together.

Cells are joined to their children. Components that would not evolve as they do without one another are then joined too.
What remains are parts that each evolve alone exactly as they do on the board, however close they sit.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.sparse import stepped
from lifeplus.objects.graphs import Index, Labels, joined
from lifeplus.storage import CellList
from lifeplus.storage.cells import Points, States
from lifeplus.storage.points import reading_keys
from lifeplus.world import World


class Components(NamedTuple):
    """Every cell of some generations, in order of generation and then in reading order."""

    generations: Labels
    points: Points
    states: States
    components: Labels
    """Numbered from 0."""


def components_of(world: World, history: Sequence[CellList]) -> Components:
    """`world` has no edges."""
    cells, generations = history[0], len(history) - 1
    times = np.repeat(np.arange(len(history)), [one.population for one in history])
    points, states = np.concatenate([one.points for one in history]), np.concatenate([one.states for one in history])
    index = Index(points, times, np.array([*world.rule.neighbourhood.offsets, (0,) * cells.dimensions]))
    children = np.arange(cells.population, len(points))
    parents = index.around(index.keys[children] - index.per_generation)
    if world.rule.has_dying_states:
        # A dying cell is nobody's neighbour, and comes only from the cell that it was.
        neighbours, dying = parents[:-1], ~np.isin(states, list(world.rule.live_states))
        neighbours[dying[neighbours] | dying[children]] = -1
    components = joined(
        np.arange(len(points)), np.broadcast_to(children, parents.shape)[parents >= 0], parents[parents >= 0]
    )
    while len(pairs := _dependent(world, Components(times, points, states, components), index, generations)):
        components = joined(components, *pairs.T)
    return Components(times, points, states, np.unique(components, return_inverse=True)[1])


def _dependent(world: World, cells: Components, index: Index, last: int) -> Labels:
    """Pairs of cells whose components must be joined. Every generation of each is stepped apart, all at once."""
    times, _, states, components = cells
    room = index.sides[:2]

    def apart(chosen: NDArray[np.bool_], earlier: int) -> Points:
        points = index.near[chosen]
        points[:, :2] += np.stack([components[chosen], times[chosen] - earlier], axis=1) * room
        return points

    alone = stepped(world, CellList.from_unsorted(apart(times < last, 0), states[times < last]))
    both = np.concatenate([alone.points, apart(times > 0, 1)])
    keys = reading_keys(np.column_stack([both, np.concatenate([alone.states, states[times > 0]])]))
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    wrong = both[first[counts == 1]]
    (component, time), wrong[:, :2] = (wrong[:, :2] // room).T, wrong[:, :2] % room
    near = index.around(wrong @ index.strides + time * index.per_generation)
    others = np.where((near >= 0) & (components[near] != component), components[near], -1)
    # Where several neighbours might each be the one that is needed, the certain cases go first.
    chosen = others.max(axis=0, initial=-1)
    certain = ((others == chosen) | (others < 0)).all(axis=0) & (chosen >= 0)
    use = certain if certain.any() else chosen >= 0
    return np.stack([component[use], chosen[use]], axis=1)
