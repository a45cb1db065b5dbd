"""Scene: all that undo takes back, as one value."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from lifeplus.box import Box
from lifeplus.errors import LifeError
from lifeplus.game import Game
from lifeplus.logic import MACHINES, Machine
from lifeplus.pattern import Pattern
from lifeplus.placing import settled_in
from lifeplus.space import Edge
from lifeplus.storage import algebra
from lifeplus.universe import Outcome
from lifeplus.workbench.chapter import Chapter
from lifeplus.world import World, WorldChoice

_MAX_CHAPTERS = 64
_CHAPTER_BYTES = 64 << 20


class Floating(NamedTuple):
    """Cells that were lifted or pasted. Until the next step they move over what lies beneath without harming it."""

    cells: Pattern
    beneath: Pattern


@dataclass(frozen=True)
class Scene:
    chapters: tuple[Chapter, ...]
    """Each starts at a later generation than the one before. `now` belongs to the last."""
    now: Pattern
    selection: Box | None = None
    floating: Floating | None = None
    game: Game | None = None
    library_name: str | None = None
    """Of the pattern or scenario, until it is edited."""

    @classmethod
    def of(cls, pattern: Pattern, library_name: str | None = None) -> "Scene":
        start = settled_in(pattern, WorldChoice())
        return cls((Chapter(start),), start, library_name=library_name)

    @property
    def chapter(self) -> Chapter:
        return self.chapters[-1]

    @property
    def world(self) -> World:
        assert self.now.world
        return self.now.world

    @property
    def first_generation(self) -> int:
        return self.chapters[0].start.generation

    @property
    def outcome(self) -> Outcome | None:
        """The ending, once it has been reached."""
        stop = self.chapter.stop
        return self.chapter.outcome if stop is not None and self.now.generation >= stop else None

    @property
    def machine(self) -> Machine | None:
        """The gate or counter that is on the board, until anything but its inputs is edited."""
        return MACHINES[self.library_name]() if self.library_name in MACHINES and self.library_name else None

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

    def edited(self, pattern: Pattern) -> "Scene":
        """The present generation becomes `pattern`. The generations before it stay as they were.

        Cells off the board are left out here, so that no edit can make a scene that cannot be played or restored.
        """
        self.check_editable()
        space, bounds = self.world.space, pattern.bounds
        if bounds and not space.spanned(bounds).holds(bounds):
            pattern = replace(pattern, storage=algebra.cropped(pattern.storage, space.spanned(bounds)))
        earlier = [chapter for chapter in self.chapters if chapter.start.generation < pattern.generation]
        while len(earlier) > 1 and (
            len(earlier) > _MAX_CHAPTERS or sum(one.start.storage.nbytes for one in earlier[1:]) > _CHAPTER_BYTES
        ):
            del earlier[1]
        return Scene((*earlier, Chapter(pattern)), pattern, self.selection)

    def at(self, pattern: Pattern) -> "Scene":
        """Another generation of the last chapter."""
        return replace(self, now=pattern, floating=None)

    def without_edits_after(self, generation: int) -> "Scene":
        """At the start of the chapter in which that generation falls."""
        chapters = tuple(chapter for chapter in self.chapters if chapter.start.generation <= generation)
        return replace(self.at(chapters[-1].start), chapters=chapters)

    def patterns(self) -> list[Pattern]:
        """All that it keeps in memory for good."""
        return [self.now, *(chapter.start for chapter in self.chapters), *(self.floating or ())]
