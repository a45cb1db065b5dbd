"""The search for a still life, an oscillator or a ship within a box."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lifeplus.base.box import Box, Point, format_size
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.compiler.formula import ALWAYS, Literals
from lifeplus.find.arena import Arena, Mask, room_for
from lifeplus.find.constraints import ConstraintJob, Question, searched_world
from lifeplus.find.findings import Findings
from lifeplus.find.job import check_range
from lifeplus.find.known import KnownCells, check_cell_count, known_cells, opened
from lifeplus.find.naming import description_of, object_details
from lifeplus.find.puzzle import Puzzle
from lifeplus.find.symmetry import Group, motions_of_box
from lifeplus.jobs.job import with_options_of
from lifeplus.objects import divisors
from lifeplus.position import Arrangement, Position
from lifeplus.position.arrangement import as_point
from lifeplus.storage import Listing, algebra
from lifeplus.world import World, WorldChoice
from lifeplus.world.space import parse_size

_LONGEST_PERIOD = 256
_PHASES_COMPARED = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class _Cycle(Question):
    """Generation `period` is generation 0 after the shift. The box holds all the generations before it."""

    _subject = Message("the ship's direction")

    period: int
    shift: Point

    @cached_property
    def arena(self) -> Arena:
        room = room_for(self.world, self.box.grown(1).hull(self.box.shifted(self.shift)))
        check_cell_count(room.volume * self.period, Message("this search"))
        return Arena(self.world, room)

    def _allows(self, group: Group) -> bool:
        return all(np.array_equal(self.shift @ matrix, self.shift) for matrix, _ in group)

    @property
    def _keeps_best(self) -> bool:
        """In 3D most searches end in a proof, which is about a third faster if no best solution is kept."""
        return len(self.shift) < 3

    @cached_property
    def _pinned_axes(self) -> Sequence[int]:
        """A result that can slide along an axis is sought only where it touches the low side of the box."""
        space, steps = self.world.space, np.eye(len(self.shift), dtype=np.int64)
        if self.known is not None:
            return ()
        free = range(space.dimensions) if space.is_torus else space.open_axes
        return [axis for axis in free if all(np.array_equal(matrix[axis], steps[axis]) for matrix, _ in self.group)]

    @cached_property
    def _shorter_cycles(self) -> list[tuple[int, Point]]:
        """The shorter periods, with their shifts, that give this period and shift when they are repeated."""
        repeats = divisors(math.gcd(self.period // self.world.rule.background_period, *self.shift))[1:]
        return [(self.period // times, tuple(along // times for along in self.shift)) for times in repeats]

    def _bare_puzzle(self) -> Puzzle:
        arena, box = self.arena, self.arena.mask_of(self.box)
        puzzle = Puzzle(arena, [box] * self.period, self.group)

        def start_after(shift: Point) -> Literals:
            return np.asarray(puzzle.unknowns[0][:, arena.places_of(arena.points - shift) * arena.is_inner])

        puzzle.follow_rule(start_after(self.shift))
        for period, shift in self._shorter_cycles:
            puzzle.require_a_difference(puzzle.unknowns[period], start_after(shift))
        for among in self._low_sides(puzzle) or [box]:
            puzzle.formula.add([puzzle.has_a_cell(among)])
        if self.known is None:
            self._rule_out_images(puzzle)
        return puzzle

    def _low_sides(self, puzzle: Puzzle) -> list[Mask]:
        return [puzzle.masks[0] & (self.arena.points[:, axis] == self.box.min[axis]) for axis in self._pinned_axes]

    def _rule_out_images(self, puzzle: Puzzle) -> None:
        """A result's mirror image is a result too if it touches the pinned sides. So is an oscillator's next phase."""
        arena, box, rule = self.arena, self.box, self.world.rule
        is_any_phase_first = not any(self.shift) and self.max_population is None
        phases = range(self.period - 1, -1, -rule.background_period)[: _PHASES_COMPARED if is_any_phase_first else 1]
        for motion in motions_of_box(arena, box):
            if self._allows([motion]):
                images = arena.places_of(motion.of(arena.points))
                sides = [np.isin(np.arange(arena.size), images[side]) for side in self._low_sides(puzzle)]
                touches = [puzzle.has_a_cell(side) for side in sides]
                condition = -puzzle.formula.any_of(-np.array([[ALWAYS, *touches]], np.int32).T)[0]
                for phase in phases:
                    puzzle.prefer_to_image(phase, images, condition)

    def _is_answer(self, game: Sequence[Position]) -> bool:
        def is_back(period: int, shift: Point) -> bool:
            return algebra.equal(game[0].storage.shifted(shift), game[period].storage)

        fits = all(phase.bounds and self.box.holds(phase.bounds) for phase in game[:-1])
        return fits and is_back(self.period, self.shift) and not any(is_back(*one) for one in self._shorter_cycles)

    def _cycles(self, game: Sequence[Position]) -> list[list[Listing]]:
        phases = [phase.storage.listed() for phase in game[:-1]]
        phases += [Listing(points + self.shift, states) for points, states in phases]
        return [
            phases[first : first + self.period] for first in range(0, self.period, self.world.rule.background_period)
        ]

    def _details(self, start: Position) -> dict[str, Any]:
        return {"period": self.period, "shift": self.shift, **object_details(start, self.period)}


@dataclass
class _CycleJob(ConstraintJob):
    period: int

    def _read_cycle(self, size: str | Sequence[int] | None, shift: str | Sequence[int] | None) -> None:
        check_range(self.period, Message("the period"), _LONGEST_PERIOD)
        period, given = int(self.period), opened(self.known)
        own_rule = given.rule.unmarked if isinstance(given, Arrangement) and given.rule else None
        choice = WorldChoice.from_keywords(self.rule or own_rule, None, self.edge, self.colours)
        rule = replace(choice, sizes=None, edge=None).resolved().rule
        known = known_cells(given, rule.unmarked)
        sides = _sides(size, known, choice)
        if choice.edge and not choice.sizes:
            choice = replace(choice, sizes=sides)
        world = searched_world(choice.resolved())
        self._set_world(world)
        box = _box_in(world, sides)
        moved = (0,) * rule.dimensions if shift is None else _checked_shift(world, period, shift)
        if period % rule.background_period:
            raise LifeError("the background of {} strobes, so a period must be even", rule)
        self._cycle = _Cycle(period=period, shift=moved, **self._shared_fields(box, known, period))
        self._pose(self._cycle)

    def _words(self) -> tuple[Message, Message]:
        period, shift, space = self._cycle.period, self._cycle.shift, self._world.space
        if any(shift):
            title = Message("Ships of period {:,}", period)
            what = Message("least period {:,} and shift {}", period, shift)
        else:
            title = Message("Still lifes") if period == 1 else Message("Oscillators of period {:,}", period)
            what = Message("still lifes") if period == 1 else Message("least period {:,}", period)
        where = Message("every phase within one box of {}", format_size(self._cycle.box.size))
        if space.edge:
            where = Message("{}, in the middle of the {}", where, space.__str__())
        if self._cycle.box == space.board:
            where = Message("anywhere on the {}", space.__str__())
        return title, self._bounds(what, where, Message("a result may be several separate objects"))

    def _description(self, details: Mapping[str, Any]) -> Message:
        return description_of(self._world.rule, details)


@dataclass
class OscillatorJob(_CycleJob):
    size: str | Sequence[int] | None = None

    def _read_options(self) -> None:
        self._read_cycle(self.size, None)


@dataclass
class ShipJob(_CycleJob):
    shift: str | Sequence[int]
    size: str | Sequence[int] | None = None

    def _read_options(self) -> None:
        self._read_cycle(self.size, () if self.shift is None else self.shift)


def _sides(size: str | Sequence[int] | None, known: KnownCells | None, choice: WorldChoice) -> Point:
    """The box is the size that is given, or else the rule's board, or else the grid of known cells."""
    if size is not None:
        sides = parse_size(size)
    elif choice.sizes and all(choice.sizes):
        sides = choice.sizes
    else:
        sides = () if known is None else known.shape[:0:-1]
    if not sides or None in sides:
        raise LifeError("the search needs the size of its box, such as 8x8")
    return tuple(filter(None, sides))


def _box_in(world: World, sides: Point) -> Box:
    if len(sides) != world.rule.dimensions:
        raise LifeError(
            "the rule {} is {}D, but the size {} has {} sides",
            world.rule.uncoloured,
            world.rule.dimensions,
            format_size(sides),
            len(sides),
        )
    if not world.space.spanned(box := Box.centred(sides)).holds(box):
        raise LifeError("a box of {} does not fit the {} board", format_size(sides), world.space.size_text)
    return box


def parse_shift(shift: str | Sequence[int], dimensions: int, period: int) -> Point:
    """Read `1,0`, `(1, 1, 0)` or a tuple. Refuse a shift that no ship of that period can have."""
    given: object = shift
    if isinstance(shift, str):
        numbers = [number.strip() for number in shift.strip("() ").split(",")]
        if not all(re.fullmatch("[-+]?[0-9]{1,18}", number) for number in numbers):
            raise LifeError("a shift looks like 1,0 or 1,1,0, not {}", quoted(shift))
        given = tuple(map(int, numbers))
    if not any(point := as_point(given, dimensions, Message("a shift"))):
        raise LifeError("a ship's shift cannot be zero; search for an oscillator")
    if max(map(abs, point)) > period:
        raise LifeError("no ship moves more than one cell in a generation, so the shift can be at most the period")
    return point


def _checked_shift(world: World, period: int, shift: str | Sequence[int]) -> Point:
    point = parse_shift(shift, world.rule.dimensions, period)
    if any(point[axis] for axis in world.space.limits):
        raise LifeError("a ship needs unbounded space along its way; on a torus it comes back, and is an oscillator")
    return point


@with_options_of(OscillatorJob)
def oscillator(*arguments: Any, **options: Any) -> Findings:
    """Find an oscillator whose least period is `period`, with every phase in a box of `size`. Period 1 is a still life.

    The keywords are the options of `lifeplus find oscillator`.
    """
    return OscillatorJob(*arguments, **options).complete()
