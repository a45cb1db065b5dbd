"""The cells that a search by constraints looks at, numbered so that NumPy can work on them all at once."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box, hull
from lifeplus.compiler.clauses import Places
from lifeplus.storage import CellList, Listing, Points, States, inside
from lifeplus.world import Edge, World, block
from lifeplus.world.rules.stepping import DecisionTree

Mask = NDArray[np.bool_]
"""A flag for each place of an arena."""


class Motion(NamedTuple):
    """A rotation or a reflection, followed by a shift."""

    matrix: Points
    shift: Points

    def of(self, points: Points) -> Points:
        return points @ self.matrix + self.shift


def room_for(world: World, box: Box) -> Box:
    """Return the least box of the world that holds the cells of `box`, after any wrapping round the edges."""
    whole = hull(*world.space.boxes_under(box))
    room = whole and whole.overlap(world.space.spanned(whole))
    assert room
    return room


class Arena:
    """A box of the world, with a ring of one cell round it. The places are their cells in reading order.

    A place in the ring is a ghost of the cell that wraps round to there, or else is always empty. Place 0 is in the
    ring, and stands for every point that is outside the box.
    """

    def __init__(self, world: World, box: Box) -> None:
        self.world, self.box, whole = world, box, box.grown(1)
        self.size, self._corner = whole.volume, np.array(whole.min)
        self.strides = tuple(np.cumprod([1, *whole.size[:-1]]).tolist())
        self.points = np.indices(whole.size[::-1]).reshape(len(whole.size), -1).T[:, ::-1] + self._corner
        self.is_inner = inside(self.points, box)
        self._sources = self.places_of(self.points)
        self._steps = np.array(_offsets_read(world)) @ self.strides

    def places_of(self, points: Points) -> Places:
        """Return the place of the cell that each point stands for."""
        cells = self.world.space.wrapped(points)
        is_inside = ((cells >= self.box.min) & (cells <= self.box.max)).all(axis=-1)
        return np.where(is_inside, (cells - self._corner) @ self.strides, 0)

    def mask_of(self, box: Box) -> Mask:
        """Return the cells for which the points of a box stand."""
        parts = [inside(self.points, part) for part in self.world.space.boxes_under(box)]
        return np.asarray(np.any(parts, axis=0) & self.is_inner)

    def with_ghosts(self, values: NDArray[np.int32]) -> NDArray[np.int32]:
        """Fill in the ring. The last axis of `values` is the place, and place 0 must hold an empty cell."""
        return values[..., self._sources]

    def affected_by(self, cells: Mask) -> Mask:
        """Return the cells whose next states may depend on the given cells."""
        affected, inner = np.zeros_like(cells), np.flatnonzero(self.is_inner)
        affected[inner] = cells[self._sources[inner + self._steps[:, np.newaxis]]].any(axis=0)
        return affected

    def read_by(self, cells: Mask) -> Mask:
        """Return the cells on which the next states of the given cells may depend."""
        read = np.zeros_like(cells)
        read[self._sources[np.flatnonzero(cells) + self._steps[:, np.newaxis]]] = True
        return read & self.is_inner

    def is_bounced_to(self, axis: int, sign: int, places: Places) -> Mask:
        return np.asarray(self.points[places, axis] == self.world.space.bounce_layer(axis, sign))

    def states_of(self, cells: Listing) -> States:
        """Return the state at each place. Place 0 is not empty if any cell is outside the box."""
        states = np.zeros(self.size, np.uint8)
        states[self.places_of(cells.points)] = cells.states
        return states

    def cells_of(self, states: States) -> CellList:
        return CellList(self.points[states > 0], states[states > 0])

    def kept_motions(self, motions: Sequence[Motion]) -> Iterator[Motion]:
        """Yield the motions that keep the world's edges as they are, so that a game is the same after the motion."""
        space, symmetries = self.world.space, np.array(self.world.rule.symmetries)
        around = space.spanned(self.box).grown(1)
        rims = [_rim(around, depth) for depth in (0, 1)]
        for motion in motions:
            if space.has_walls:
                is_kept = all(np.array_equal(space.holds(motion.of(rim)), space.holds(rim)) for rim in rims)
            else:
                of_ghosts, of_cells = motion.of(rims[0]), motion.of(space.wrapped(rims[0]))
                is_kept = np.array_equal(space.wrapped(of_ghosts), space.wrapped(of_cells))
            if is_kept and space.joined_edges:  # A cell that passes a twisted edge is mirrored too.
                turns = space.orientations(motion.of(rims[1]))[:, np.newaxis]
                is_kept = bool((turns == symmetries).all(axis=(2, 3)).any(axis=1).all())
            if is_kept:
                yield motion


def _rim(box: Box, depth: int) -> Points:
    """Return the points at that distance inside the sides of a box. A long side gives only its ends."""
    ranges = [
        sorted({*range(low, high + 1)[:32], *range(low, high + 1)[-32:]})
        for low, high in zip(*box.grown(-depth), strict=True)
    ]
    points = np.array(list(product(*ranges)))
    return points[~inside(points, box.grown(-depth - 1))]


def _offsets_read(world: World) -> Sequence[tuple[int, ...]]:
    if world.space.edge is Edge.REFLECT:  # The parents of a bounced birth need not be neighbours of where it lands.
        return block(world.rule.dimensions)
    stepping = world.rule.stepping
    return stepping.offsets if isinstance(stepping, DecisionTree) else world.rule.neighbourhood.with_centre
