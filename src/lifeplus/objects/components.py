"""Components: the cells of a stretch of a game that evolve independently of the others.

Each cell is joined to its children. Groups that would evolve differently without one another are then joined too.
Each group that remains evolves alone exactly as it does in the game, however close the others sit.

Across a seam, a cell's neighbours are ghosts. So the work is done on a list of the cells and then their ghosts.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.halo import ghosts_of
from lifeplus.engines.sparse import stepped
from lifeplus.objects.graphs import Labels, NeighbourIndex, merged
from lifeplus.objects.seams import unrolled
from lifeplus.storage import CellList, Points, States, distinct
from lifeplus.world import World

_CELLS_AT_ONCE, _PLACES_AT_ONCE = 1 << 16, 1 << 13
_PATCH_SPACING = 3  # cells; each neighbourhood that is stepped alone has a patch of its own


class Components(NamedTuple):
    """Every cell of some generations, in order of generation and then in the board's reading order."""

    generations: Labels
    points: Points
    """A component that crosses a seam is put together again, so some of its points are past the edge."""
    states: States
    components: Labels
    """The number of each cell's component, counting from 0."""
    is_looped: NDArray[np.bool_]
    """For each cell, whether its component reaches round the board and meets itself."""


def components_of(world: World, history: Sequence[CellList]) -> Components:
    """`history` holds successive generations of a game in that world."""
    points = np.concatenate([one.points for one in history])
    count, (ghosts, copied) = len(points), ghosts_of(world.space, points)
    sources, places = np.r_[:count, copied], np.concatenate([points, ghosts])
    times = np.repeat(np.arange(len(history)), [one.population for one in history])[sources]
    states = np.concatenate([one.states for one in history])[sources]
    index = NeighbourIndex(places, times, _offsets(world))

    fragments = np.arange(len(places))  # like components, but not joined across seams
    for children in _in_batches(times[:count], range(1, len(history))):
        fragments = merged(fragments, *_parents(world, index, states, children))
    components = merged(fragments, np.arange(count, len(places)), copied)

    batches = _in_batches(times, range(len(history) - 1))
    contested = np.concatenate([_contested(world, index, places, components, rows) for rows in batches])
    meetings = _Meetings(world, states, index, contested)
    while len(pairs := meetings.dependent(components)):
        components = merged(components, *pairs.T)
        fragments = merged(fragments, *pairs.T) if len(ghosts) else components

    is_looped = np.zeros(count, np.bool_)
    if len(ghosts):
        points, is_looped = unrolled(world.space, places, sources, fragments)
    numbers = np.unique(components[:count], return_inverse=True)[1]
    return Components(times[:count], points[:count], states[:count], numbers, is_looped[:count])


def _offsets(world: World) -> Points:
    """Return the offsets of a cell's neighbours, followed by the offset of the cell itself."""
    return np.array([*world.rule.neighbourhood.offsets, (0,) * world.rule.dimensions])


def _in_batches(times: Labels, wanted: range) -> Iterator[Labels]:
    """Yield the rows of the wanted generations, a few whole generations at a time, to save memory."""
    batches = np.cumsum(np.bincount(times))[times] // _CELLS_AT_ONCE
    is_wanted = (times >= wanted.start) & (times < wanted.stop)
    for batch in np.flatnonzero(np.bincount(batches[is_wanted])):
        yield np.flatnonzero(is_wanted & (batches == batch))


def _parents(world: World, index: NeighbourIndex, states: States, children: Labels) -> tuple[Labels, Labels]:
    """Return two arrays of rows, which pair each child with each of its parents."""
    parents = index.around(index.keys[children] - index.per_generation)
    if world.rule.has_dying_states:
        # A dying cell is nobody's neighbour, and comes only from the cell that it was.
        neighbours, dying = parents[:-1], ~np.isin(states, list(world.rule.live_states))
        neighbours[dying[neighbours] | dying[children]] = -1
    return np.broadcast_to(children, parents.shape)[parents >= 0], parents[parents >= 0]


def _contested(
    world: World, index: NeighbourIndex, places: Points, components: Labels, rows: Labels
) -> NDArray[np.int64]:
    """Return the keys of the places that have neighbours in several components among these rows."""
    keys = (index.keys[rows] - index.steps[:, np.newaxis]).ravel()
    order = np.argsort(keys, kind="stable")
    differs = (np.diff(keys[order]) == 0) & (np.diff(components[rows][order % len(rows)]) != 0)
    chosen = order[1:][differs]
    if not world.space.has_walls:  # a place past a seam is a copy of one on the board, and lacks some neighbours
        offset, cell = np.divmod(chosen, len(rows))
        chosen = chosen[world.space.holds(places[rows[cell]] - _offsets(world)[offset])]
    return np.unique(keys[chosen])


class _Meetings:
    """The places that have neighbours in several components. Only there can one component depend on another.

    Arrays are indexed [offset, place] or [place]. A place is stepped again only when two of its components have merged.
    """

    def __init__(self, world: World, states: States, index: NeighbourIndex, keys: NDArray[np.int64]) -> None:
        self._world, self._states = world, states
        self._neighbours, self._children = index.around(keys), index.rows_of(keys + index.per_generation)
        self._counts = np.zeros(len(keys), np.intp)  # of the components at each place
        self._is_wrong = np.zeros(self._neighbours.shape, np.bool_)  # whether the neighbour's component needs another

    def dependent(self, components: Labels) -> Labels:
        """Return pairs of cells whose components must merge, since one would step differently without the other."""
        labels = np.where(self._neighbours >= 0, components[self._neighbours], -1)
        counts = np.count_nonzero(np.diff(np.sort(labels, axis=0), axis=0, prepend=-1), axis=0)
        self._is_wrong[:, counts != self._counts] = False
        self._step_apart(components, np.flatnonzero((counts > 1) & (counts != self._counts)))
        offset, place = np.nonzero(self._is_wrong)
        others = np.where(labels[:, place] != labels[offset, place], labels[:, place], -1)
        pairs = self._neighbours[[offset, others.argmax(axis=0)], place].T
        # Where several neighbours might each be the one that is needed, the certain cases go first.
        certain = counts[place] == 2
        left = counts > 1
        self._neighbours, self._is_wrong = self._neighbours[:, left], self._is_wrong[:, left]
        self._children, self._counts = self._children[left], counts[left]
        return pairs[certain] if certain.any() else pairs

    def _step_apart(self, components: Labels, places: Labels) -> None:
        """Step each component alone at each of these places, and compare that with what it does in the game."""
        for start in range(0, len(places), _PLACES_AT_ONCE):
            offset, place = np.nonzero(self._neighbours[:, places[start : start + _PLACES_AT_ONCE]] >= 0)
            place = places[start + place]
            rows = self._neighbours[offset, place]
            first, case = distinct(np.column_stack([components[rows], place]))  # a case is one component at one place
            alone = _centres_stepped(self._world, case, _offsets(self._world)[offset], self._states[rows])
            children = self._children[place[first]]
            is_own = (children >= 0) & (components[children] == components[rows[first]])
            self._is_wrong[offset[first], place[first]] = alone != np.where(is_own, self._states[children], 0)


def _centres_stepped(world: World, cases: Labels, offsets: Points, states: States) -> States:
    """Return the next state of each case's centre, whose neighbours are just the cells with that case's number."""
    offsets[:, 0] += _PATCH_SPACING * cases
    later = stepped(world.without_edges, CellList.from_unsorted(offsets, states))
    case, aside = np.divmod(later.points[:, 0], _PATCH_SPACING)
    is_centre = (aside == 0) & ~later.points[:, 1:].any(axis=1)
    centres = np.zeros(cases.max() + 1, np.uint8)
    centres[case[is_centre]] = later.states[is_centre]
    return centres
