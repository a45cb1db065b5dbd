"""Scene: everything that Undo restores, as one immutable value."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Literal, NamedTuple

from lifeplus.analysis.collisions.rewinding import rewound
from lifeplus.base.box import Box, Point
from lifeplus.base.budget import Limits, OverBudgetError, counting
from lifeplus.base.errors import LifeError, note
from lifeplus.game import Game
from lifeplus.lab.workbench.machines import FORMULA_PREFIX, board_of_machine, is_spared, machine_for
from lifeplus.lab.workbench.segment import Segment, segments_before
from lifeplus.logic import MACHINES, Machine
from lifeplus.position import Arrangement, Position, SomeArrangement, placed_in, population_without_marks
from lifeplus.simulation import Outcome
from lifeplus.world import World, WorldChoice

MOST_UNKNOWN_CELLS = 4096
_MOST_CELLS_TO_REWIND, _WORK_TO_REWIND = 20_000, 1
_drawings = count()
_MOST_CELLS_IN_PRACTICE = 8
"""An edit on a lesson's board is only practice, and is not the user's own work, unless it leaves more cells."""

PasteMode = Literal["or", "xor", "and", "copy"]


class Floating(NamedTuple):
    """Cells that were lifted or pasted. Until the next step they move over what lies beneath without harming it."""

    cells: Arrangement
    beneath: Position
    mode: PasteMode | None = None
    """How the cells combine with those beneath. Lifted cells have no mode, and lie on top as with `or`."""


class Opponent(NamedTuple):
    """The computer as a player of the active game."""

    level: Literal[1, 2, 3]
    plays: Literal["white", "black"]


@dataclass(frozen=True)
class Scene:
    segments: tuple[Segment, ...]
    """The game's past, cut at each edit. Each segment starts at a later generation than the one before."""
    now: Position
    """The generation that is shown. It belongs to the last segment."""
    selection: Box | None = None
    floating: Floating | None = None
    unknown: frozenset[Point] = frozenset()
    """The cells that a search may choose, whatever lies there now. They stay in place while the game plays."""
    game: Game | None = None
    """The active game, if one is being played."""
    opponent: Opponent | None = None
    """None in a game between two people."""
    origin: Position | None = None
    """The game's first generation, if the segments no longer reach back to it. Reset goes there. It is set when the
    world is changed in mid-game, and when the oldest edits are forgotten."""
    guide_step: str | None = None
    """The step of the guided lessons that set up this board."""
    is_edited: bool = False
    """Whether the scene holds any of the user's own work."""
    drawing: int = field(default_factory=_drawings.__next__)
    """Scenes with the same number share an autosave. A change that drops much work, such as clearing the board, takes
    a new number, so that the old autosave is kept."""
    forked_from: int | None = None
    """The drawing from which this one was made, and whose name it takes."""
    is_copy: bool = False
    """Whether all the work in the scene is kept in another drawing, so that it needs no entry until it is edited."""

    @classmethod
    def of(cls, pattern: Arrangement, library_name: str | None = None) -> "Scene":
        start = placed_in(pattern, WorldChoice())
        return cls((Segment(start, library_name),), start)

    @classmethod
    def of_formula(cls, text: str) -> "Scene":
        return cls.of_machine(FORMULA_PREFIX + text, {})

    @classmethod
    def of_machine(cls, library_name: str, inputs: Mapping[str, bool]) -> "Scene":
        scene = cls.of(board_of_machine(library_name, inputs), library_name)
        return replace(scene, is_edited=library_name not in MACHINES)

    @classmethod
    def of_source(cls, pattern: Arrangement) -> "Scene":
        """Open a pattern from the command line. An unchanged machine of the library opens as that machine."""
        scene = cls.of(pattern)
        own = cls.of_machine(pattern.name, {}) if pattern.name and pattern.name in MACHINES else scene
        return cls.of(pattern, own.library_name) if (own.now, own.world) == (scene.now, scene.world) else scene

    @property
    def segment(self) -> Segment:
        return self.segments[-1]

    @property
    def library_name(self) -> str | None:
        return self.segment.library_name

    @property
    def world(self) -> World:
        return self.now.world

    @property
    def unknown_bounds(self) -> Box | None:
        axes = [*zip(*self.unknown, strict=True)]
        return Box(tuple(map(min, axes)), tuple(map(max, axes))) if axes else None

    @property
    def first_generation(self) -> int:
        return self.segments[0].start.generation

    @property
    def outcome(self) -> Outcome | None:
        """The game's ending, once the present generation has reached it."""
        stop = self.segment.stop
        return self.segment.outcome if stop is not None and self.now.generation >= stop else None

    @property
    def machine(self) -> Machine | None:
        """The machine that is on the board. It stops being one when any of its cells but its inputs are edited."""
        return machine_for(self.library_name)

    @property
    def tick(self) -> int | None:
        return self.machine.tick if self.machine else None

    @property
    def is_computers_turn(self) -> bool:
        return bool(self.game and self.opponent and self.game.turn == self.opponent.plays)

    @cached_property
    def reading(self) -> dict[str, bool]:
        """The present values of the machine's inputs and outputs."""
        return self.machine.read(self.now) if self.machine else {}

    def is_settled(self, signal: str) -> bool:
        """Whether a signal of the machine can be trusted. An output needs time to follow the start, or an edit."""
        machine, edited = self.machine, self.segment.start.generation
        if machine is None or signal in machine.inputs or signal in machine.registers:
            return True
        return self.now.generation >= edited + -edited % (machine.tick or 1) + machine.delay

    def check_editable(self) -> None:
        if self.game:
            raise LifeError("in the active game the board changes only by moves; leave the game to edit it")

    def edited(self, pattern: Position, is_switch: bool = False) -> "Scene":
        """Replace the present generation by `pattern`, which must lie on the board. Earlier generations are kept.

        An edit after the pattern has died out begins another drawing. `is_switch` says that the edit only sets a
        machine's inputs.
        """
        self.check_editable()
        if pattern == self.now:
            return self
        is_practice = self.guide_step and (is_switch or pattern.population <= _MOST_CELLS_IN_PRACTICE)
        if not (self.floating or population_without_marks(self.now)) and self.now.generation > self.first_generation:
            afresh = replace(Scene.of(without_metadata(pattern)), unknown=self.unknown)
            return replace(afresh, selection=self.selection, is_edited=not is_practice, guide_step=self.guide_step)
        if not pattern.population:
            pattern = replace(without_metadata(pattern), frame=None)
        earlier = segments_before(pattern.generation, self.segments)
        keeps_machine = is_switch or is_spared(self.machine, self.now, pattern)
        if self.machine and not keeps_machine:
            note("The machine's cells were changed, so it is now a plain pattern. Undo brings it back.")
        segment = Segment(pattern, self.library_name if keeps_machine else None)
        after = replace(self, segments=(*earlier, segment), now=pattern, floating=None, is_copy=False)
        if after.first_generation > self.first_generation:
            after = replace(after, origin=self.origin or self.segments[0].start)
        after = after if is_practice else replace(after, is_edited=True)
        return after if pattern.population else after.as_another_drawing()

    def rewound(self, generations: int) -> "Scene":
        """Return the scene with its start wound back. The present must be its first generation."""
        if not self.now.population:
            return self
        if self.now.population > _MOST_CELLS_TO_REWIND:
            raise LifeError("the lab winds back at most {:,} cells from the first generation", _MOST_CELLS_TO_REWIND)
        with counting(Limits(_WORK_TO_REWIND)), suppress(OverBudgetError):
            start = rewound(self.now, generations)
            after = replace(self.at(start), segments=(Segment(start),), origin=None, is_edited=True, is_copy=False)
            return after.as_fork_of(self) if self.origin else after
        raise LifeError("this game starts at generation {:,}", self.first_generation)

    def as_another_drawing(self) -> "Scene":
        return replace(self, drawing=next(_drawings), forked_from=None)

    def as_fork_of(self, other: "Scene", is_copy: bool = False) -> "Scene":
        """Return this scene as a new drawing with the other's name. The other drawing stays as it is."""
        return replace(self, drawing=next(_drawings), forked_from=other.drawing, is_copy=is_copy)

    def in_drawing_of(self, other: "Scene") -> "Scene":
        return replace(self, drawing=other.drawing, forked_from=other.forked_from)

    def at(self, pattern: Position) -> "Scene":
        """Return the scene at `pattern`, which is another generation of the last segment."""
        return replace(self, now=pattern, floating=None)

    def without_edits_after(self, generation: int) -> "Scene":
        """Return the scene at the start of the segment in which that generation falls."""
        segments = tuple(segment for segment in self.segments if segment.start.generation <= generation)
        after = replace(self.at(segments[-1].start), segments=segments)
        return after if segments == self.segments else after.as_fork_of(self, is_copy=True)

    def patterns(self) -> list[Arrangement]:
        """Return the patterns that the scene keeps in memory. Checkpoints are left out, since they can be dropped."""
        return [
            self.now,
            *(segment.start for segment in self.segments),
            *((self.floating.cells, self.floating.beneath) if self.floating else ()),
            self.origin or self.now,
        ]


def without_metadata(pattern: SomeArrangement) -> SomeArrangement:
    return replace(pattern, name=None, author=None, comments=())
