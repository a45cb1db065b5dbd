"""Scene: all that undo takes back, as one value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import accumulate, count
from typing import NamedTuple

from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError, note
from lifeplus.game import Game
from lifeplus.lab.workbench.segment import Segment
from lifeplus.logic import MACHINES, Machine, build
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import placed_in
from lifeplus.universe import Outcome
from lifeplus.world import World, WorldChoice
from lifeplus.world.space import Edge

MAX_SEGMENTS = 256
_SEGMENT_BYTES = 64 << 20
_FORMULA = "formula:"
_LONGEST_NAME = 40
_drawings = count()


@lru_cache(maxsize=8)
def machine_for(library_name: str | None) -> Machine | None:
    if library_name and library_name.startswith(_FORMULA):
        return build(library_name.removeprefix(_FORMULA))
    return MACHINES[library_name]() if library_name and library_name in MACHINES else None


class Floating(NamedTuple):
    """Cells that were lifted or pasted. Until the next step they move over what lies beneath without harming it."""

    cells: Pattern
    beneath: Pattern


@dataclass(frozen=True)
class Scene:
    segments: tuple[Segment, ...]
    """Each starts at a later generation than the one before. `now` belongs to the last."""
    now: Pattern
    selection: Box | None = None
    floating: Floating | None = None
    game: Game | None = None
    origin: Pattern | None = None
    """Where the world was changed in mid-game: the earlier start in the new world, to which Reset goes."""
    is_edited: bool = False
    """Whether it holds any of the user's own work."""
    drawing: int = field(default_factory=_drawings.__next__)
    """Scenes that share it share an autosave. What drops work wholesale starts another, so that the first is kept."""

    @classmethod
    def of(cls, pattern: Pattern, library_name: str | None = None) -> "Scene":
        start = placed_in(pattern, WorldChoice())
        return cls((Segment(start, library_name),), start)

    @classmethod
    def of_formula(cls, text: str) -> "Scene":
        return cls.of_machine(_FORMULA + text, {})

    @classmethod
    def of_machine(cls, library_name: str | None, inputs: Mapping[str, bool]) -> "Scene":
        """At generation 0. A typed formula is named by its first line."""
        if (machine := machine_for(library_name)) is None:
            raise LifeError("there is no machine on the board")
        board = machine.pattern(**inputs)
        if library_name not in MACHINES:
            lines = (" ".join(line.lstrip("# ").split()) for line in str(machine.formula).splitlines())
            name = next(filter(None, lines))
            board = replace(board, name=name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…")
        return replace(cls.of(board, library_name), is_edited=library_name not in MACHINES)

    @classmethod
    def of_source(cls, pattern: Pattern) -> "Scene":
        """What the command was asked to open, which may be a machine of the library."""
        scene = cls.of(pattern)
        own = cls.of_machine(pattern.name, {}) if pattern.name in MACHINES else scene
        return cls.of(pattern, own.library_name) if (own.now, own.world) == (scene.now, scene.world) else scene

    @property
    def segment(self) -> Segment:
        return self.segments[-1]

    @property
    def library_name(self) -> str | None:
        return self.segment.library_name

    @property
    def world(self) -> World:
        assert self.now.world
        return self.now.world

    @property
    def first_generation(self) -> int:
        return self.segments[0].start.generation

    @property
    def outcome(self) -> Outcome | None:
        """The ending, once it has been reached."""
        stop = self.segment.stop
        return self.segment.outcome if stop is not None and self.now.generation >= stop else None

    @property
    def machine(self) -> Machine | None:
        """The one that is on the board, until anything but its inputs is edited."""
        return machine_for(self.library_name)

    @property
    def tick(self) -> int | None:
        return self.machine.tick if self.machine else None

    @cached_property
    def reading(self) -> dict[str, bool]:
        """The machine's inputs and outputs."""
        return self.machine.read(self.now) if self.machine else {}

    @property
    def is_worth_watching(self) -> bool:
        """Whether the ending is the very thing that one came to see."""
        outcome = self.outcome
        if outcome is None or outcome.kind != "periodic":
            return outcome is not None and outcome.kind == "moving"
        exhibit = self.library_name is not None and outcome.since == self.first_generation
        return exhibit or self.machine is not None or self.world.space.edge is Edge.REFLECT

    def check_editable(self) -> None:
        if self.game:
            raise LifeError("in the active game the board changes only by moves; leave the game to edit it")

    def edited(self, pattern: Pattern, is_switch: bool = False) -> "Scene":
        """The present generation becomes `pattern`, which is on the board. Those before it stay as they were."""
        self.check_editable()
        if pattern == self.now:
            return self
        if not pattern.population:
            pattern = replace(without_metadata(pattern), frame=None)
        earlier = [segment for segment in self.segments if segment.start.generation < pattern.generation]
        kept = latest_segments(earlier[1 - MAX_SEGMENTS :], _SEGMENT_BYTES)
        if len(kept) < len(earlier):
            note("The oldest edits are forgotten, so the game can no longer be wound back that far.")
        segment = Segment(pattern, self.library_name if is_switch or self._spares_machine(pattern) else None)
        if self.machine and not segment.library_name:
            note("The machine's cells were changed, so it is now a plain pattern. Undo brings it back.")
        after = replace(self, segments=(*kept, segment), now=pattern, floating=None, is_edited=True)
        return after if pattern.population else after.as_another_drawing()

    def as_another_drawing(self) -> "Scene":
        return replace(self, drawing=next(_drawings))

    def _spares_machine(self, pattern: Pattern) -> bool:
        box = self.machine and self.machine.bounds
        return bool(box and not (pattern ^ self.now).cropped(box.grown(2)).population)

    def at(self, pattern: Pattern) -> "Scene":
        """Another generation of the last segment."""
        return replace(self, now=pattern, floating=None)

    def without_edits_after(self, generation: int) -> "Scene":
        """At the start of the segment in which that generation falls."""
        segments = tuple(segment for segment in self.segments if segment.start.generation <= generation)
        after = replace(self.at(segments[-1].start), segments=segments)
        return after if segments == self.segments else after.as_another_drawing()

    def patterns(self) -> list[Pattern]:
        """All that it keeps in memory for good."""
        return [
            self.now,
            *(segment.start for segment in self.segments),
            *(self.floating or ()),
            self.origin or self.now,
        ]


def latest_segments(segments: Sequence[Segment], most_bytes: int) -> Sequence[Segment]:
    """The last, and as many before it as fit. Dropping any but the oldest would leave a past that never was."""
    totals = accumulate(segment.start.storage.nbytes for segment in segments[-2::-1])
    return segments[-1 - sum(total <= most_bytes for total in totals) :]


def without_metadata(pattern: Pattern) -> Pattern:
    return replace(pattern, name=None, author=None, comments=())
