"""What the searches by constraints share: their options, and how one formula is solved in parts.

A *case* gives values to the first few of the puzzle's `branches`, and is spelled as those bits. The first stage has one
part, which is the empty case, and an easy search ends there. A case that takes too many conflicts is split in two. A
part works through the halves with one solver, which keeps what it has learnt, and hands the cases that it has no time
for to the next stage. So no part is long, and its results do not depend on the machine or on the other parts.

A *guess* is a case that names a symmetry, and seeks only the results that have it. That is far easier than the whole
search, so the second stage starts with the guesses. An unfinished guess is dropped, since the other cases cover it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from hashlib import blake2b
from itertools import count, product
from typing import Any, ClassVar

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import Box, format_size
from lifeplus.base.errors import LifeError, Message, listed, note
from lifeplus.base.quantities import counted, whole_number
from lifeplus.compiler.clauses import Places
from lifeplus.engines.jit.threads import available_threads
from lifeplus.find.arena import Arena
from lifeplus.find.job import FindJob, Harvest, Hit, Stage, check_searchable
from lifeplus.find.known import ALIVE, UNKNOWN, Known, KnownCells
from lifeplus.find.puzzle import Copies, Puzzle
from lifeplus.find.solver import CancelledError, Solver
from lifeplus.find.symmetry import Group, in_words, motions_of_world, placements, usable_size
from lifeplus.jobs.job import OutOfTimeError, Progress
from lifeplus.jobs.series import Series
from lifeplus.jobs.workers import CancelFlag
from lifeplus.position import Position
from lifeplus.storage import Listing
from lifeplus.world import Rule, World

_METHOD = 1
"""Increase this number if the meaning of a stored case changes."""
_CONFLICTS_BEFORE_ANY_SPLIT = 200_000
"""These take ten or twenty seconds. Splitting can double the work, so a shorter search is left whole."""
_CONFLICTS_IN_A_CASE, _LAST_STAGE_TO_GROW = 40_000, 4
"""A case may take that many conflicts times the number of its stage, up to a limit."""
_CASES_IN_A_PART = 4  # A part ends when it has used the conflicts of so many cases.
_CONFLICTS_FOR_A_RESULT = 100  # what each result is counted as
_GUESSES = "mirror", "diagonal", "half-turn"


@dataclass(frozen=True, eq=False, kw_only=True)
class Question(ABC):
    """All that a worker needs to build the formula and to check its solutions."""

    _subject: ClassVar[Message]
    """The words for what a symmetry must fit, such as the ship's direction. An error message uses them."""

    world: World
    box: Box
    """The box that holds the first generation."""
    symmetry: str
    max_population: int | None
    known: KnownCells | None
    wants_all: bool
    unstored: dict[bytes, Hit] = field(default_factory=dict)
    """The results that this process has found and the job has not stored yet. A search that stops keeps them."""

    @property
    @abstractmethod
    def arena(self) -> Arena: ...

    @abstractmethod
    def _allows(self, group: Group) -> bool:
        """Whether a result of this search can have that symmetry."""

    @abstractmethod
    def _bare_puzzle(self) -> Puzzle:
        """Return the puzzle without the known cells and the limit on population."""

    @abstractmethod
    def _is_answer(self, game: Sequence[Position]) -> bool:
        """Whether some generations, which an engine has played, are what was asked for."""

    @abstractmethod
    def _cycles(self, game: Sequence[Position]) -> list[list[Listing]]:
        """Return the generations that the box must hold, once for each phase in which a result may start."""

    @abstractmethod
    def _details(self, start: Position) -> dict[str, Any]: ...

    @property
    def _pinned_axes(self) -> Sequence[int]:
        return ()

    @property
    def _keeps_best(self) -> bool:
        """Whether the solver keeps to its best partial solution. If not, some parents take three times as long."""
        return True

    @cached_property
    def group(self) -> Group:
        """The motions of the symmetry. If it fits the box in several ways, prefer one that fits the known cells."""
        if not (groups := list(placements(self.symmetry, self.arena, self.box))):
            raise LifeError("the symmetry {} does not fit the rule, or the shape of the box or board", self.symmetry)
        if not (allowed := list(filter(self._allows, groups))):
            raise LifeError("the symmetry {} does not fit {}", self.symmetry, self._subject)
        return next(filter(self._agrees_with_known, allowed), allowed[0])

    def _agrees_with_known(self, group: Group) -> bool:
        if self.known is None:
            return True
        states = np.full((len(self.known), self.arena.size), UNKNOWN)
        states[:, self._known_places] = self.known.reshape(len(states), -1)
        images = states[:, [self.arena.places_of(motion.of(self.arena.points)) for motion in group]]
        is_live = (images > 0) | (images == ALIVE)
        return not ((images == 0).any(axis=1) & is_live.any(axis=1)).any()

    @cached_property
    def _known_places(self) -> Places:
        assert self.known is not None
        size = self.known.shape[:0:-1]
        corner = np.add(self.box.min, np.subtract(self.box.size, size) // 2)
        return self.arena.places_of(np.indices(size[::-1]).reshape(len(size), -1).T[:, ::-1] + corner)

    @cached_property
    def puzzle(self) -> Puzzle:
        puzzle = self._bare_puzzle()
        if self.known is not None:
            puzzle.fix(self.known.reshape(len(self.known), -1), self._known_places)
        if self.max_population is not None:
            puzzle.limit_population(self.max_population)
        return puzzle

    @cached_property
    def copies(self) -> Copies | None:
        if not self.wants_all:
            return None
        matrices, shifts = map(np.array, zip(*motions_of_world(self.arena), strict=True))
        return Copies(self.arena, matrices, shifts, self.box, self._pinned_axes)

    def __getstate__(self) -> dict[str, object]:
        """A formula is quicker to build again than to send."""
        return {one.name: getattr(self, one.name) for one in fields(self)} | {"unstored": {}}

    def solve(
        self, stage: int, cases: Sequence[str], most_bytes: int, numbers: range, cancelled: CancelFlag
    ) -> Harvest:
        """Solve the cases with those numbers. This is the task that a worker runs."""
        hits, tried, left = list[Hit](), 0, list[str]()
        with suppress(CancelledError):
            for number in numbers:
                if cancelled[0] or (hits and not self.wants_all):
                    break
                is_guess = (case := cases[number]) in _GUESSES
                asked = replace(self, symmetry=case) if is_guess else self
                formula, last_unknown = asked.puzzle.formula, asked.puzzle.last_unknown
                with closing(Solver(formula, last_unknown, self._keeps_best, cancelled, most_bytes)) as solver:
                    part = asked._part(solver, stage, "" if is_guess else case)
                hits, tried = hits + part.hits, tried + part.tried
                left += [] if is_guess else part.left
        return Harvest(hits, tried, [*self._guesses(), *left] if left and not stage else left)

    def _guesses(self) -> list[str]:
        """Return the symmetries to guess. A search that has a symmetry, or lists every result, makes no guesses."""
        if self.wants_all or len(self.group) > 1:
            return []
        return [name for name in _GUESSES if any(map(self._allows, placements(name, self.arena, self.box)))]

    def _part(self, solver: Solver, stage: int, first_case: str) -> Harvest:
        conflicts = _CONFLICTS_IN_A_CASE * min(stage, _LAST_STAGE_TO_GROW) or _CONFLICTS_BEFORE_ANY_SPLIT
        budget = conflicts * (_CASES_IN_A_PART if stage else 1)
        hits, tried, branches, waiting = dict[bytes, Hit](), 0, self.puzzle.branches(), [first_case]
        while waiting and budget > 0:
            case, tried = waiting.pop(0), tried + 1
            assumptions = [branch if bit == "1" else -branch for branch, bit in zip(branches, case, strict=False)]
            is_solved, values = solver.solve(assumptions, conflicts)
            while is_solved:
                self._add_hit(hits, solver, self.puzzle.played(values))
                if not self.wants_all:
                    return Harvest([*hits.values()], tried)
                budget -= _CONFLICTS_FOR_A_RESULT
                is_solved, values = solver.solve(assumptions, conflicts) if budget > 0 else (None, values)
            if is_solved is None:
                bits = min(1 if stage else 2, len(branches) - len(case))
                waiting[:0] = [case + "".join(more) for more in product("01", repeat=bits)]
            budget -= conflicts if is_solved is None else conflicts // 2  # The solver does not tell how many it used.
        return Harvest([*hits.values()], tried, waiting)

    def _add_hit(self, hits: dict[bytes, Hit], solver: Solver, game: list[Position]) -> None:
        """Check a solution, add it to `hits` unless it is a copy of one there, and rule out its copies."""
        start, key = game[0], b""
        if not self._is_answer(game) or start.population > (self.max_population or start.population):
            raise AssertionError(f"a solution fails when it is played: {start.cells().tolist()} in {self.world}")
        if self.copies:
            cycles = self._cycles(game)
            key = self.copies.key([cycle[0] for cycle in cycles])
            starts = np.vstack([self.arena.states_of(cycles[0][0]), self.copies.starts(cycles)])
            solver.add(self.puzzle.ruling_out(starts))
        if key not in hits:
            hits[key] = Hit(key, start.storage, self._details(start))
            self.unstored.setdefault(key, hits[key])


@dataclass(kw_only=True)
class ConstraintJob(FindJob):
    item = "case"

    rule: str | Rule | World | None = None
    edge: str | None = None
    colours: int | None = None
    symmetry: str | None = None
    max_population: int | None = None
    known: Known | None = None

    def _shared_fields(self, box: Box, known: KnownCells | None, generations: int) -> dict[str, Any]:
        """Check the shared options, and return the fields of `Question`. The world must have been set."""
        if known is not None and (size := known.shape[:0:-1]) != tuple(map(min, size, box.size)):
            raise LifeError("the known cells are {}, and do not fit the box of {}", *map(format_size, (size, box.size)))
        if known is not None and len(known) > generations:
            raise LifeError(
                "the known cells have {}, and the search has only {:,}", counted(len(known), "generation"), generations
            )
        most = self.max_population
        return {
            "world": self._world,
            "box": box,
            "symmetry": str(self.symmetry or "none"),
            "max_population": None if most is None else whole_number(most, Message("the limit on population"), least=1),
            "known": known,
            "wants_all": bool(self.all),
        }

    def _pose(self, question: Question) -> None:
        """Build the formula now, so that one that is too large is refused. Use only as many solvers as memory holds."""
        self._asked, needed = question, question.puzzle.formula.bytes_to_solve
        _ = question.copies
        if self.workers is None and self.scheduler is None:
            self.workers = min(available_threads(), max(1, memory.limit() // (2 * needed + 1)))

    def _question(self) -> dict[str, object]:
        asked = {one.name: getattr(self._asked, one.name) for one in fields(self._asked) if one.name != "unstored"}
        return {"method": _METHOD, "rule": self._world.rule.definition} | {
            name: _spelled(value) for name, value in asked.items()
        }

    def _stages(self) -> Iterator[Stage]:
        for stage in count():
            if not (cases := self._left_by(stage - 1) if stage else [""]):
                return
            yield Stage(partial(self._asked.solve, stage, cases, memory.limit()), len(cases))

    def work(self) -> Iterator[Progress]:
        try:
            yield from super().work()
        except (KeyboardInterrupt, OutOfTimeError):
            if self.db:
                note("The parts that were under way will start again. Each can take a minute or two.")
            raise

    def _store(self, series: Series, found: Harvest) -> None:
        super()._store(series, found)
        for hit in found.hits:
            self._asked.unstored.pop(hit.key, None)

    def _unstored_hits(self) -> Iterable[Hit]:
        return list(self._asked.unstored.values())

    def _bounds(self, *own: Message) -> Message:
        """Add the bounds that follow from the shared options."""
        asked, bounds = self._asked, [*own]
        if len(asked.group) > 1:
            cell, images = in_words(asked.group, asked.box)
            words = "the symmetry {}, which takes the cell {} to {}, counted from the box's corner"
            bounds.append(Message(words, asked.symmetry, cell, images))
            if (usable := usable_size(asked.group, asked.box)) != asked.box.size:
                bounds.append(Message("this symmetry leaves only {} of the box", format_size(usable)))
        if asked.max_population:
            bounds.append(Message("at most {} at the start", counted(asked.max_population, "cell")))
        if asked.known is not None:
            bounds.append(Message("the known cells, in the middle of the box"))
        return listed(bounds, "; ")


def searched_world(world: World) -> World:
    """Return the world without marks, which change no live cell. Refuse a rule that has no circuit."""
    if (rule := world.rule.unmarked) is not world.rule:
        note("The search is in {}, without marks.", rule)
    check_searchable(rule)
    return World(rule, world.space)


def _spelled(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.shape} {blake2b(value.astype('<i2').tobytes(), digest_size=16).hexdigest()}"
    return str(value)
