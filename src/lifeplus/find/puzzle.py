"""A puzzle is the formula for a few generations of a game whose cells are mostly unknown."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box
from lifeplus.compiler.clauses import ClausePrinter, Places
from lifeplus.compiler.formula import ALWAYS, NEVER, Formula, Literals, flattened
from lifeplus.engines.sparse import stepped
from lifeplus.find.arena import Arena, Mask
from lifeplus.find.known import ALIVE, STABLE, KnownCells
from lifeplus.find.symmetry import Group, breaks_ties
from lifeplus.position import Position, engine_list, pattern_cells
from lifeplus.storage import Listing, Points, States
from lifeplus.world import Edge

_DIGITS_COMPARED = 64


class Puzzle:
    """`unknowns` holds the literals of the generations that are sought, indexed [generation, binary digit, place].

    They are the formula's first variables. Cells that a symmetry takes to one another share their variables. A cell
    that is outside its generation's mask is empty.
    """

    def __init__(self, arena: Arena, masks: Sequence[Mask], group: Group, first_generation: int = 0) -> None:
        self.arena, self.formula, self.first_generation = arena, Formula(), first_generation
        self.rule, self._has_a_cell = arena.world.rule, dict[bytes, int]()
        self.digits = self.rule.top_state.bit_length()
        self._orbits = np.array([arena.places_of(motion.of(arena.points)) for motion in group])
        self._firsts = np.where(arena.is_inner, self._orbits.min(axis=0), 0)
        self.masks = [mask[self._orbits].all(axis=0) & arena.is_inner for mask in masks]
        self.unknowns = np.array([self._new_generation(mask) for mask in self.masks])
        self.last_unknown = self.formula.variables
        for state in range(self.rule.top_state + 1, 1 << self.digits):
            self.formula.add(-self._is_in(np.concatenate(self.unknowns, axis=1), np.array(state)).T)

    def _new_generation(self, mask: Mask) -> Literals:
        literals, own = np.full((self.digits, self.arena.size), NEVER, np.int32), np.unique(self._firsts[mask])
        literals[:, own] = self.formula.new(len(own), self.digits).T
        return literals[:, self._firsts]

    def _is_in(self, cells: Literals, states: NDArray[np.integer]) -> Literals:
        """Return literals for each cell, indexed [digit, cell], which are all true if the cell is in its state."""
        return np.where(states >> np.arange(self.digits)[:, np.newaxis] & 1, cells, -cells)

    def constants(self, states: States) -> Literals:
        return self._is_in(np.full((self.digits, len(states)), ALWAYS, np.int32), states)

    def follow_rule(self, last: Literals, only_at: Sequence[Mask] | None = None) -> None:
        """Make each generation the child of the one before, and end with `last`.

        `only_at` may give, for each generation after the first, the only cells that have to follow the rule.
        """
        arena, space = self.arena, self.arena.world.space
        walls = tuple(space.limits) if space.edge is Edge.REFLECT else ()
        printer = ClausePrinter(self.formula, self.rule, arena.strides, walls, arena.is_bounced_to)
        # A cell's mirror image follows the rule if the cell does.
        is_needed = (self._firsts == np.arange(arena.size)) | (self._firsts == 0) | breaks_ties(arena.world)
        for age, (before, after) in enumerate(zip(self.unknowns, [*self.unknowns[1:], last], strict=True)):
            cells = only_at[age] if only_at else arena.affected_by(self.masks[age]) | (after != NEVER).any(axis=0)
            if len(places := np.flatnonzero(cells & is_needed)):
                printer.step(arena.with_ghosts(before), after, places, self.first_generation + age)

    def fix(self, known: KnownCells, places: Places) -> None:
        """`known` is indexed [generation, cell], and `places` has the place of each of those cells."""
        for generation, states in zip(self.unknowns[:, :, places], known, strict=False):
            if self.rule.colours > 1:
                self.formula.add(generation[:, states == ALIVE].T)
            else:
                states = np.where(states == ALIVE, 1, states)
            self.formula.add(self._is_in(generation[:, states >= 0], states[states >= 0]).reshape(-1, 1))
        stable = self.unknowns[:, :, places[(known == STABLE).any(axis=0)]]
        self.formula.equate(stable[:-1], stable[1:])

    def limit_population(self, most: int) -> None:
        self.formula.at_most(self.formula.any_of(self.unknowns[0][:, self.masks[0]]), most)

    def has_a_cell(self, among: Mask) -> int:
        """Return a literal that is true if one of these cells is not empty, in some generation."""
        if (key := among.tobytes()) not in self._has_a_cell:
            cells = np.union1d(self.unknowns[:, :, among], np.int32(NEVER))
            self._has_a_cell[key] = int(self.formula.any_of(cells[:, np.newaxis])[0])
        return self._has_a_cell[key]

    def prefer_to_image(self, generation: int, images: Places, condition: int) -> None:
        """Require a solution's last generation to sort no later than its image, so that only one of the two is kept.

        The image has at each place the cell that `generation` has at `images[place]`. It must be a solution too
        whenever the condition is true. A proof that there is no solution then need not be repeated for each image.
        """
        places = self._from_the_middle[self.masks[-1][self._from_the_middle]]
        own, image = self.unknowns[-1][:, places].T.ravel(), self.unknowns[generation][:, images[places]].T.ravel()
        _, firsts = np.unique(own, return_index=True)
        pairs = np.unique([own, image], axis=1)
        # The image must lie within the mask, and its cells must share their variables in the same way.
        keeps_symmetry = NEVER not in image and pairs.shape[1] == len(firsts) == len(np.unique(image))
        if keeps_symmetry and (own != image).any():
            compared = np.sort(firsts)[:_DIGITS_COMPARED]
            self.formula.in_order(own[compared], image[compared], condition)

    def require_a_difference(self, a: Literals, b: Literals) -> None:
        pairs = np.unique([a[a != b], b[a != b]], axis=1)
        self.formula.add(self.formula.differences(*pairs))

    @cached_property
    def _from_the_middle(self) -> Places:
        points = self.arena.points - self.arena.points[0]
        middle = points[self.masks[0]].sum(axis=0) / max(self.masks[0].sum(), 1)
        return np.argsort(np.square(points - middle).sum(axis=1).round(6), kind="stable")

    def branches(self) -> list[int]:
        """Return the variables on which a hard search is split: the last generation's, from the middle out."""
        literals = self.unknowns[::-1, :, self._from_the_middle].swapaxes(1, 2)
        return list(dict.fromkeys(literals[literals != NEVER].tolist()))

    def played(self, values: NDArray[np.bool_]) -> list[Position]:
        """Step the first generation of a solution with an engine, and return it and all the later ones."""
        literals, world = self.unknowns[0], self.arena.world
        states = (1 << np.arange(self.digits)) @ ((literals > 0) & values[abs(literals)])
        game = [Position(self.arena.cells_of(states.astype(np.uint8)), world=world, generation=self.first_generation)]
        for _ in self.unknowns:
            cells = stepped(world, engine_list(game[-1])) if game[-1].population else game[-1].storage
            game.append(Position(pattern_cells(cells, self.rule), world=world, generation=game[-1].generation + 1))
        return game

    def ruling_out(self, starts: States) -> Literals:
        """Return clauses that forbid some first generations, which are indexed [start, place]."""
        places = np.flatnonzero(self.masks[0])
        starts = starts[~starts[:, ~self.masks[0]].any(axis=1), np.newaxis][..., places]
        return flattened(-self._is_in(self.unknowns[0][:, places], starts).reshape(len(starts), -1))


@dataclass(frozen=True)
class Copies:
    """The forms of a result that count as the same result."""

    arena: Arena
    matrices: Points
    shifts: Points
    """The motions of the world, as two arrays."""
    box: Box
    pinned_axes: Sequence[int]
    """The axes along which a result always touches the low side of the box. Along the others it may lie anywhere."""

    def _images(self, points: Points) -> Points:
        """Return the points after each motion, indexed [motion, point, axis]."""
        return self.arena.world.space.wrapped(points @ self.matrices + self.shifts[:, np.newaxis])

    def key(self, phases: Sequence[Listing]) -> bytes:
        """Return a key. Two results have the same key if and only if one is a copy of the other."""
        least, space = [], self.arena.world.space
        for points, states in (phase for phase in phases if len(phase.points)):
            images = self._images(points)
            corners = images.min(axis=1, keepdims=True)
            corners[..., list(space.limits)] = [first for first, _ in space.limits.values()]
            codes = np.sort((images - corners) @ (1 << 18 * np.arange(space.dimensions)) * 256 + states)
            least.append(codes[np.lexsort(codes.T)[0]].tobytes())
        return blake2b(min(least, default=b""), digest_size=16).digest()

    def starts(self, cycles: Sequence[Sequence[Listing]]) -> States:
        """Return first generations that are copies of a result, so that the solver need not find them one by one.

        Each cycle is the generations that the box must hold, beginning with another phase.
        """
        arena, axes, found = self.arena, self.arena.world.space.open_axes, []
        for cycle in cycles:
            images, first = self._images(np.concatenate([points for points, _ in cycle])), cycle[0]
            for axis in axes if len(first.points) else ():
                low, high = images[..., axis].min(axis=1), images[..., axis].max(axis=1)
                slack = 0 if axis in self.pinned_axes else (self.box.size[axis] - 1 - (high - low)) // 2
                images[..., axis] += (self.box.min[axis] + slack - low)[:, np.newaxis]
            places = arena.places_of(images)
            places = places[places.all(axis=1), : len(first.points)]
            found.append(np.zeros((len(places), arena.size), np.uint8))
            np.put_along_axis(found[-1], places, first.states[np.newaxis], axis=1)
        distinct = {row.tobytes(): row for row in np.concatenate(found)}
        return np.array([*distinct.values()], np.uint8).reshape(-1, arena.size)
