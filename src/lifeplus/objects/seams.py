"""Undoing a board's seams, where its edges are joined, so that cells lie as they would in unbounded space.

Here a torus is any space for which `Space.is_torus` holds, so it may be a tube or a shifted torus.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lifeplus.objects.graphs import Labels
from lifeplus.storage import CellList, Points, distinct
from lifeplus.world import Space

_MOST_CELLS_COMPARED = 1 << 18


def on_board(space: Space, cells: CellList) -> CellList:
    """Return the cells with those past a seam wrapped onto the board."""
    return CellList.from_unsorted(space.wrapped(cells.points), cells.states) if space.edge else cells


def rolled(space: Space, cells: CellList, offset: Points) -> CellList:
    """Return the cells shifted round a torus."""
    return on_board(space, CellList(cells.points + offset, cells.states)) if offset.any() else cells


def centring_offset(space: Space, cells: CellList) -> Points:
    """Return the shift round a torus that puts the seams in the widest gaps. In any other space it is zero.

    The shifted cells are the same wherever they lay before, so whatever is worked out from them is the same too.
    """
    # On a shifted torus, a move along one axis disturbs the other, so that other axis is centred last.
    axes = sorted(space.limits, key=lambda axis: bool(space.joined_edges and space.joined_edges.axis == axis))
    candidates = _centring_offsets(space, cells.points, axes if space.is_torus and cells.population else [])
    offsets = list(islice(candidates, 1 + _MOST_CELLS_COMPARED // (cells.population + 256)))

    def precedence(offset: Points) -> tuple[bytes, bytes]:
        points, states = rolled(space, cells, offset).listed()
        return points.tobytes(), states.tobytes()

    return min(offsets, key=precedence) if len(offsets) > 1 else offsets[0]


def centred(space: Space, cells: CellList) -> CellList:
    return rolled(space, cells, centring_offset(space, cells))


def _centring_offsets(space: Space, points: Points, axes: Sequence[int]) -> Iterator[Points]:
    """Yield the shifts that centre the points along each of those axes in turn. There are several if gaps tie."""
    if not axes:
        yield np.zeros(space.dimensions, np.int64)
        return
    for distance in _centring_shifts(points[:, axes[0]], *space.limits[axes[0]]):
        step = distance * np.eye(space.dimensions, dtype=np.int64)[axes[0]]
        yield from (step + rest for rest in _centring_offsets(space, space.wrapped(points + step), axes[1:]))


def _centring_shifts(coordinates: Points, first: int, last: int) -> list[int]:
    """Return the best shifts along one axis. Equal gaps are ranked by the layers of cells that follow them."""
    layers, populations = np.unique(coordinates, return_counts=True)
    gaps = np.diff(layers, prepend=layers[-1] - (last - first + 1)) - 1
    ranks = distinct(np.column_stack([populations, -gaps]))[1]
    for doubling in range(math.ceil(math.log2(len(layers)))):
        ranks = distinct(np.column_stack([np.roll(ranks, -(1 << doubling)), ranks]))[1]
    return list((first + gaps // 2 - layers)[ranks == 0].tolist())


def unrolled(space: Space, places: Points, sources: Labels, fragments: Labels) -> tuple[Points, NDArray[np.bool_]]:
    """Put together what the seams have cut. Returns each place's new position, and whether it is on a loop.

    `places` are those of cells and ghosts, and `sources` gives the row of the cell that each stands for. Places with
    one label in `fragments` belong together without crossing a seam. A fragment with a ghost is continued by the
    fragment of that ghost's source. Fragments that continue one another right round the board form a loop, which has
    no position in unbounded space.
    """
    ghosts = np.flatnonzero((sources != np.arange(len(sources))) & (np.bincount(fragments)[fragments] > 1))
    turns, side = space.orientations(places[ghosts]), space.dimensions + 1
    neighbours = defaultdict(list)
    for here, there, turn in (sources[ghosts], ghosts, turns), (ghosts, sources[ghosts], turns.swapaxes(1, 2)):
        moves = _affine(turn, places[there], places[here])
        links = np.column_stack([fragments[here], fragments[there], moves.reshape(-1, side * side)])
        for link in links[distinct(links)[0]]:
            neighbours[int(link[0])].append((int(link[1]), link[2:].reshape(side, side)))
    frames, looped = _frames(neighbours, side)
    positions, moved = places.copy(), np.flatnonzero(np.isin(fragments, list(frames)))
    labels = sorted(frames)
    own = np.array([frames[label] for label in labels], np.int64).reshape(-1, side, side)
    own = own[np.searchsorted(labels, fragments[moved]), :, :-1]
    positions[moved] = np.einsum("ki,kij->kj", places[moved], own[:, :-1]) + own[:, -1]
    return positions, np.isin(fragments, looped)


def _affine(turns: Points, starts: Points, ends: Points) -> Points:
    """Return matrices for rows (x, y, 1) or (x, y, z, 1). Each makes one turn, and takes one start to its end."""
    count, dimensions = starts.shape
    matrices = np.zeros((count, dimensions + 1, dimensions + 1), np.int64)
    matrices[:, :-1, :-1], matrices[:, -1, -1] = turns, 1
    matrices[:, -1, :-1] = ends - np.einsum("ki,kij->kj", starts, turns)
    return matrices


def _frames(neighbours: dict[int, list[tuple[int, Points]]], side: int) -> tuple[dict[int, Points], list[int]]:
    """Return the matrix that moves each fragment into place, and the fragments that are on loops.

    The first fragment of each component stays where it is.
    """
    frames: dict[int, Points] = {}
    looped = []
    for first in sorted(neighbours):
        if first in frames:
            continue
        frames[first], reached, is_loop = np.eye(side, dtype=np.int64), [first], False
        for fragment in reached:
            for other, move in neighbours[fragment]:
                frame = move @ frames[fragment]
                if other not in frames:
                    frames[other] = frame
                    reached.append(other)
                is_loop |= not np.array_equal(frames[other], frame)
        if is_loop:
            looped += reached
    return frames, looped
