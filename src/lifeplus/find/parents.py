"""The search for a pattern that evolves into a given one."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box, format_size, hull
from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import counted, whole_number
from lifeplus.find.arena import Arena, Mask, room_for
from lifeplus.find.constraints import ConstraintJob, Question
from lifeplus.find.findings import Findings
from lifeplus.find.job import check_range, check_searchable
from lifeplus.find.known import UNKNOWN, check_cell_count, known_cells, opened
from lifeplus.find.naming import description_of, parent_details, period_of
from lifeplus.find.puzzle import Puzzle
from lifeplus.find.symmetry import Group
from lifeplus.jobs.job import with_options_of
from lifeplus.position import Arrangement, Position, checked_pattern, placed_in, without_marks
from lifeplus.storage import Listing
from lifeplus.world import WorldChoice

_MOST_GENERATIONS = 64
_SPARE_MARGIN = 1  # The usual margin is this much more than the number of generations.


@dataclass(frozen=True, eq=False, kw_only=True)
class _Ancestry(Question):
    _subject = Message("the pattern")

    generations: int
    first_generation: int
    room: Box
    target: NDArray[np.int16]
    """The last generation's state at each place of the arena, or UNKNOWN where any state will do."""
    is_orphan: bool

    @cached_property
    def arena(self) -> Arena:
        return Arena(self.world, self.room)

    @cached_property
    def _is_given(self) -> Mask:
        return np.asarray((self.target != UNKNOWN) & self.arena.is_inner)

    def _allows(self, group: Group) -> bool:
        arena, outside = self.arena, UNKNOWN if self.is_orphan else 0
        target = np.where(arena.is_inner, self.target, outside)
        images = (target[arena.places_of(motion.of(arena.points[arena.is_inner]))] for motion in group)
        return all(np.array_equal(image, target[arena.is_inner]) for image in images)

    def _bare_puzzle(self) -> Puzzle:
        """Later generations may spread at the speed of light. For an orphan, only cells that matter are sought."""
        arena = self.arena
        masks = [self._is_given if self.is_orphan else arena.mask_of(self.box)]
        for _ in range(self.generations):
            masks = [arena.read_by(masks[0]), *masks] if self.is_orphan else [*masks, arena.affected_by(masks[-1])]
        if self.known is not None:  # A known cell may be one that does not matter.
            masks[0] = arena.mask_of(self.box)
        masks[-1] = (masks[-1] | (self.target > 0)) & self._is_given
        puzzle = Puzzle(arena, masks[:-1], self.group, self.first_generation)
        puzzle.follow_rule(puzzle.constants(self.target.clip(0).astype(np.uint8)), masks[1:])
        return puzzle

    def _is_answer(self, game: Sequence[Position]) -> bool:
        states = self.arena.states_of(game[-1].storage.listed())
        return (self.is_orphan or not states[0]) and np.array_equal(states[self._is_given], self.target[self._is_given])

    def _cycles(self, game: Sequence[Position]) -> list[list[Listing]]:
        return [[game[0].storage.listed()]]

    def _details(self, start: Position) -> dict[str, Any]:
        return parent_details(start, self._period_of_child)

    @cached_property
    def _period_of_child(self) -> int | None:
        cells = self.arena.cells_of(self.target.clip(0).astype(np.uint8))
        return period_of(Position(cells, world=self.world, generation=self.first_generation + self.generations))


@dataclass
class ParentJob(ConstraintJob):
    source: Arrangement
    generations: int = 1
    _: KW_ONLY
    margin: int | None = None
    orphan: bool = False
    size: str | Sequence[int | None] | None = None
    ignored: Arrangement | None = None
    """Places, in the coordinates that the source has in its world, at which the last generation may hold anything."""

    def _read_options(self) -> None:
        check_range(self.generations, Message("the number of generations"), _MOST_GENERATIONS)
        generations, choice = (
            int(self.generations),
            WorldChoice.from_keywords(self.rule, self.size, self.edge, self.colours),
        )
        child = without_marks(placed_in(checked_pattern(self.source), choice))
        check_searchable(child.rule)
        world = child.world
        self._set_world(world)
        frame = self._frame_of(child)
        box = self._box_round(frame, generations)
        room = box if self.orphan else room_for(world, box.grown(generations))
        check_cell_count(room.volume * generations, Message("this search"))
        arena = Arena(world, room.within_limits())
        target = arena.states_of(child.storage.listed()).astype(np.int16)
        if self.orphan:
            target[~arena.mask_of(frame)] = UNKNOWN
        if self.ignored is not None:
            target[arena.places_of(self.ignored.cells())] = UNKNOWN
        start = child.generation - generations
        self._generation = start if start >= 0 else start % world.rule.background_period
        known = known_cells(opened(self.known), world.rule)
        self._frame, self._ancestry = (
            frame,
            _Ancestry(
                generations=generations,
                first_generation=self._generation,
                room=room,
                target=target,
                is_orphan=bool(self.orphan),
                **self._shared_fields(box, known, generations),
            ),
        )
        self._pose(self._ancestry)

    def _frame_of(self, child: Position) -> Box:
        """Return the box that the margin goes round. An empty border counts only for an orphan."""
        ignored = None if self.ignored is None else checked_pattern(self.ignored).bounds
        frame = (
            hull(child.frame if self.orphan or not child.bounds else None, child.bounds, ignored) or child.space.board
        )
        if not frame or not (frame := frame.overlap(child.space.spanned(frame))):
            raise LifeError("the pattern has no cells and no frame")
        return frame

    def _box_round(self, frame: Box, generations: int) -> Box:
        if self.orphan and self.margin is not None:
            raise LifeError("a margin does not apply to an orphan, since all the cells round it are free")
        if self.orphan and self.known is not None and generations > 1:
            raise LifeError("for an orphan, cells can be known only in a search of one generation")
        if self.orphan:
            return room_for(self._world, frame.grown(generations))
        if self.margin is None:
            return self._world.space.spanned(frame.grown(generations + _SPARE_MARGIN))
        return room_for(self._world, frame.grown(whole_number(self.margin, Message("the margin"))))

    def _words(self) -> tuple[Message, Message]:
        box, space, back = self._ancestry.box, self._world.space, counted(self._ancestry.generations, "generation")
        if self.orphan:
            what = Message(
                "any cells that after {} match the pattern within its frame of {}", back, format_size(self._frame.size)
            )
            bounds = [what, Message("only on the {}", space.__str__())] if space.edge else [what]
        else:
            where = Message("within the box of {} from {} to {}", format_size(box.size), *box)
            bounds = [Message("after {}, the pattern and nothing else", back)]
            bounds.append(Message("anywhere on the {}", space.__str__()) if box == space.board else where)
        if self.ignored is not None and self.ignored.population:
            bounds.append(Message("the pattern's unknown cells may end in any state"))
        return Message("Parents"), self._bounds(*bounds)

    def _description(self, details: Mapping[str, Any]) -> Message:
        what = description_of(self._world.rule, details)
        return Message("{}, {} earlier", what, counted(self._ancestry.generations, "generation"))


@with_options_of(ParentJob)
def parent(*arguments: Any, **options: Any) -> Findings:
    """Find a pattern that evolves into exactly `source` in so many generations, or prove that there is none.

    The keywords are the options of `lifeplus find parent`.
    """
    return ParentJob(*arguments, **options).complete()
