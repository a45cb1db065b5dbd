"""What the page can ask for. A message `{"type": NAME, ...}` calls the command of that name with its other fields.

No command takes a path, and text from the page is only ever parsed.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import Base64Bytes, Field, ValidationError, validate_call

from lifeplus import formats
from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError, note, quoted
from lifeplus.base.quantities import parse_count, whole_number
from lifeplus.catalogue import sources
from lifeplus.formats.text import cleaned, decoded
from lifeplus.lab.server import downloads
from lifeplus.lab.server.analysis import Analysis, labels
from lifeplus.lab.server.frames import MAX_BLOCKS, Window
from lifeplus.lab.server.status import Json, machine_json
from lifeplus.lab.workbench import Scene, Workbench, active_game, documents, editing, worlds
from lifeplus.logic.words import number_in
from lifeplus.pattern import Pattern
from lifeplus.pattern.states import without_marks
from lifeplus.storage.tree import MAX_LEVEL
from lifeplus.world import WorldChoice
from lifeplus.world.rules import Rule
from lifeplus.world.rules.rule_folders import rules_given, with_head

WELCOME = "gosper-glider-gun"
MAX_STROKE = 100_000
_MOST_CELLS_COPIED_AS_RLE = 10**6
_MOST_RULE_FILES = 8

Cell = Annotated[list[documents.Coordinate], Field(min_length=2, max_length=3)]
Pair = tuple[documents.Coordinate, documents.Coordinate]
Triple = tuple[documents.Coordinate, documents.Coordinate, documents.Coordinate]
Line = Annotated[str, Field(max_length=2000)]
Counts = Annotated[frozenset[Annotated[int, Field(ge=0, le=26)]], Field(max_length=27)]
Speed = Annotated[float, Field(ge=0.1, le=1e9)] | Literal["max", "doubling"]
F = TypeVar("F", bound=Callable[..., Any])

BackgroundJob = Callable[[], Json]
"""Slow work on a scene that was taken beforehand. It runs beside later commands, and its answer comes when it ends."""

_COMMANDS: dict[str, Callable[..., Json | BackgroundJob | None]] = {}


def command(method: F) -> F:
    _COMMANDS[method.__name__] = validate_call(method)
    return method


class Commands:
    def __init__(self, bench: Workbench, start: Callable[[], Scene] | None) -> None:
        self.bench, self.start = bench, start
        self.window: Window | None = None
        self.cube: Box | None = None
        """The window on a volume."""
        self.analysis = Analysis()
        self._rule_files: dict[str, str] = {}
        """Those that the tab has used, by name, the latest last."""

    def dispatch(self, name: object, arguments: Json) -> Json | BackgroundJob | None:
        """The answer, for commands that have one."""
        if not isinstance(name, str) or name not in _COMMANDS:
            raise LifeError(f"there is no command {quoted(name)}")
        self._remember(self.bench.scene.world.rule)
        try:
            with rules_given(self._rule_files.values()):
                return _COMMANDS[name](self, **arguments)
        except ValidationError as error:
            first = error.errors()[0]
            raise LifeError(f"{name}: {quoted('.'.join(map(str, first['loc'])))}: {first['msg'].lower()}") from None

    def _remember(self, rule: Rule) -> None:
        if rule.definition:
            others = [item for item in self._rule_files.items() if item[0] != str(rule)]
            self._rule_files = dict([*others[-_MOST_RULE_FILES:], (str(rule), rule.definition)])

    @command
    def view(self, corner: Pair, size: Pair, level: Annotated[int, Field(ge=0, le=MAX_LEVEL)]) -> None:
        if min(size) < 1 or size[0] * size[1] > MAX_BLOCKS:
            raise LifeError(f"a view has from 1 to {MAX_BLOCKS:,} blocks")
        self.window = Window(Box.at(corner, size), level)

    @command
    def view_volume(self, centre: Triple | None, level: Annotated[int, Field(ge=0, le=MAX_LEVEL)]) -> None:
        """A cube of side 2^level. With no centre, the whole volume."""
        self.cube = centre and Box.centred([1 << level] * 3).shifted(centre)

    @command
    def welcome(self, play: bool) -> None:
        self.bench.open(self.start()) if self.start else self.library(WELCOME, play)
        self.bench.history.past.clear()

    @command
    def restore(self, document: str) -> None:
        self.bench.open(documents.from_document(document))
        self.bench.history.past.clear()

    @command
    def open_link(self, document: str, afresh: bool = False) -> None:
        """`afresh` is for a save whose journal follows, so that an undo in that cannot reach another drawing."""
        self.restore(document) if afresh else self.bench.open(documents.from_document(document))

    @command
    def library(self, name: Line, play: bool, seed: Annotated[int, Field(ge=0, lt=2**64)] | None = None) -> None:
        source = _named(name, seed)
        pattern = source.pattern
        if source.seed is not None:
            pattern = replace(pattern, comments=(*pattern.comments, f"seed {source.seed}"))
        self.bench.open(Scene.of(pattern, pattern.name), play)

    @command
    def open_file(self, data: Base64Bytes, name: Line) -> None:
        stem, _, suffix = name.rpartition(".")
        pattern = formats.parse(with_head(stem, cleaned(decoded(data))) if suffix in ("table", "tree") else data)
        self._open(replace(pattern, name=pattern.name or (name if pattern.population else None)))

    @command
    def open_text(self, text: str) -> None:
        self._open(formats.parse(text))

    def _open(self, pattern: Pattern) -> None:
        """A rule file has no cells, and takes over those that the user has drawn."""
        scene, rule = self.bench.scene, pattern.rule
        if rule and rule.definition and not pattern.population and scene.is_edited and scene.now.dimensions == 2:
            self.bench.edit(lambda scene: worlds.in_world(scene, WorldChoice(rule, colours=1), clip=False))
        else:
            self.bench.open(Scene.of(pattern))

    @command
    def paste(self, centre: Cell, text: str | None = None, name: Line | None = None, anyway: bool = False) -> Json:
        """Text, or a pattern of the library. One of another rule is added only `anyway`, so that the page can ask."""
        scene = self.bench.scene
        scene.check_editable()
        pattern = _named(name, None).pattern if name else formats.parse(text or "")
        if pattern.rule and pattern.rule.definition and not pattern.population:
            self._open(pattern)
            return {"pasted": True}
        if scene.is_edited and (live := without_marks(pattern)) is not pattern and live.rule == scene.world.rule:
            pattern = live
            note("The marks were dropped, and the live cells kept.")
        fits = editing.can_take(scene, pattern) and (pattern.dimensions == 2 or len(centre) == 3)
        if not (fits and (anyway or editing.has_same_rule(scene, pattern))):
            return {"pasted": False, "fits": fits}
        self.bench.pause()
        self.bench.edit(lambda scene: editing.pasted(scene, pattern, centre))
        return {"pasted": True}

    @command
    def play(self) -> None:
        self.bench.play()

    @command
    def pause(self) -> None:
        self.bench.pause()

    @command
    def settings(self, speed: Speed, pause_at_end: bool) -> None:
        self.bench.pauses_at_end = pause_at_end
        self.bench.set_speed(speed)

    @command
    def step(self, by: int) -> None:
        self.bench.step(whole_number(by, "the number of generations", least=None))

    @command
    def go_to(self, generation: Line) -> None:
        self.bench.go_to(parse_count(generation, "the generation"))

    @command
    def catch_up(self, generation: Line) -> None:
        self.bench.catch_up(parse_count(generation, "the generation"))

    @command
    def reset(self) -> None:
        self.bench.reset()

    @command
    def undo(self) -> None:
        self.bench.undo()

    @command
    def redo(self) -> None:
        self.bench.redo()

    @command
    def draw(
        self,
        cells: Annotated[list[Cell], Field(min_length=1, max_length=MAX_STROKE)],
        state: int,
        gesture: int | None = None,
    ) -> None:
        self.bench.edit(lambda scene: editing.drawn(scene, cells, state), gesture)

    @command
    def select(self, corners: tuple[Pair, Pair] | None) -> None:
        box = corners and Box(corners[0], corners[0]).hull(Box(corners[1], corners[1]))
        self.bench.adjust(lambda scene: editing.selected(scene, box))

    @command
    def select_all(self) -> None:
        self.bench.adjust(editing.selected_whole)

    @command
    def copy(self) -> BackgroundJob:
        cells = editing.copied(self.bench.scene)
        too_many = cells.population > _MOST_CELLS_COPIED_AS_RLE
        return lambda: {"text": cells.to_text(documents.TREE_FORMATS[cells.dimensions] if too_many else None)}

    @command
    def erase(self) -> None:
        if not self.bench.scene.selection:
            self.bench.pause()
        self.bench.edit(editing.erased)

    @command
    def fill(self, density: float, seed: int | None = None, centre: Cell | None = None) -> None:
        chosen = int.from_bytes(os.urandom(8)) if seed is None else seed
        self.bench.edit(lambda scene: editing.filled(scene, density, chosen, centre))

    @command
    def invert(self, state: int) -> None:
        self.bench.edit(lambda scene: editing.inverted(scene, state))

    @command
    def move(self, by: Cell, gesture: int | None = None) -> None:
        self.bench.pause()
        self.bench.edit(lambda scene: editing.moved(scene, by), gesture)

    @command
    def rotate(self, turns: int) -> None:
        self.bench.edit(lambda scene: editing.rotated(scene, turns))

    @command
    def flip(self, axis: Line) -> None:
        self.bench.edit(lambda scene: editing.flipped(scene, axis))

    @command
    def world(
        self,
        rule: Line | None = None,
        size: Line | None = None,
        edge: Line | None = None,
        colours: int | None = None,
        clip: bool = False,
    ) -> None:
        choice = WorldChoice.from_keywords(rule, size, edge, colours)
        self.bench.edit(lambda scene: worlds.in_world(scene, choice, clip))

    @command
    def counts(
        self,
        birth: Counts | None = None,
        survival: Counts | None = None,
        orders: Annotated[set[Literal[1, 2, 3]], Field(min_length=1)] | None = None,
    ) -> None:
        self.bench.edit(lambda scene: worlds.with_counts(scene, birth, survival, orders))

    @command
    def count(self, part: Literal["birth", "survival"], count: Annotated[int, Field(ge=0, le=26)], on: bool) -> None:
        self.bench.edit(lambda scene: worlds.with_count(scene, part, count, on))

    @command
    def begin_game(self, where: Literal["here", "volume", "chessboard"]) -> None:
        self.bench.open(active_game.begun(self.bench.scene, where))

    @command
    def game_move(self, cell: Cell, seen: int | None = None, gesture: int | None = None) -> None:
        self.bench.edit(lambda scene: active_game.after_move(scene, cell, seen), gesture)

    @command
    def suggest(self, level: int, seed: int) -> BackgroundJob:
        if (game := self.bench.scene.game) is None:
            raise LifeError("no game is being played")
        return lambda: {"cell": active_game.suggestion(game, level, seed)}

    @command
    def try_move(self, cell: Cell) -> Json:
        move, after = active_game.outcome_of(self.bench.scene, cell)
        chips = np.column_stack(after.storage.listed()).tolist()
        white, black = (after.populations.get(state, 0) for state in (1, 2))
        return {"move": move, "cell": cell, "chips": chips, "white": white, "black": black}

    @command
    def leave_game(self) -> None:
        self.bench.edit(lambda scene: replace(scene, game=None).as_another_drawing() if scene.game else scene)

    @command
    def switch(self, name: Line, on: int | Line) -> None:
        """A bit, or a word with its number as it was typed."""
        if (number := number_in(on) if isinstance(on, str) else on) is None:
            raise LifeError(f"a number looks like 12, 0xC or 0b1100, not {quoted(on)}")
        self.bench.edit(lambda scene: editing.switched(scene, name, number))

    @command
    def formula(self, text: str, play: bool) -> None:
        self.bench.open(Scene.of_formula(text), play)

    @command
    def machine(self) -> Json | None:
        return machine_json(machine) if (machine := self.bench.scene.machine) else None

    @command
    def identify(self) -> BackgroundJob:
        """The pattern as it was opened or last edited, however far it has been played since."""
        return self.analysis.begin(without_marks(self.bench.scene.segment.start))

    @command
    def roles(self, ship: Line | None = None) -> BackgroundJob:
        """Of the pattern that was last identified. `ship` is a name, or the ship itself as text."""
        named = ship and sources.named(ship, WorldChoice(), sources.RandomOptions())
        return self.analysis.roles(named.pattern if named else formats.parse(ship) if ship else None)

    @command
    def cancel(self) -> None:
        self.analysis.cancel()

    @command
    def collide(self, role: int, play: bool) -> None:
        self.bench.open(Scene.of(self.analysis.collision(role)), play)

    @command
    def objects(self) -> BackgroundJob:
        pattern, window = self.bench.scene.now, self.window
        return lambda: labels(pattern, window)

    @command
    def document(self) -> Json:
        scene = self.bench.scene
        return {"text": documents.to_document(scene), "recipe": documents.to_recipe(scene)}

    @command
    def preview(self, document: str) -> BackgroundJob:
        """Of an autosave."""
        return partial(downloads.preview, document)

    @command
    def export(self, format: Line) -> BackgroundJob:
        return partial(downloads.pattern_file, self.bench.scene.now, format)

    @command
    def model(self, format: downloads.ModelKind) -> BackgroundJob:
        return partial(downloads.model, self.bench.scene.now, format)

    @command
    def picture(self, format: downloads.PictureKind, view: Line | None = None) -> BackgroundJob:
        scene, game = self.bench.scene, self.bench.scene.game
        moves = [game.start, *(move.step.pattern for move in game.record)] if game else None
        return partial(downloads.picture, scene.now, scene.segment.start, moves, format, view)

    @command
    def page(self, view: Line | None = None, speed: float | None = None) -> BackgroundJob:
        return partial(downloads.page, *downloads.for_player(self.bench.scene, view, speed))


def _named(name: str, seed: int | None) -> sources.Source:
    source = sources.named(name, WorldChoice(), sources.RandomOptions(seed))
    if source is None:
        raise LifeError(f"the library has no {quoted(name)}")
    return source
