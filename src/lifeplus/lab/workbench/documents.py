"""A scene as text, for autosaves and links. Patterns in it are in their own file formats, which hold their worlds."""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter, ValidationError

from lifeplus import formats
from lifeplus.base.box import Box
from lifeplus.base.errors import FormatError, Message, note
from lifeplus.game import Game
from lifeplus.lab.workbench import active_game, editing
from lifeplus.lab.workbench.document_upgrades import Fields, upgraded
from lifeplus.lab.workbench.machines import machine_for
from lifeplus.lab.workbench.scene import MOST_UNKNOWN_CELLS, Floating, Opponent, PasteMode, Scene
from lifeplus.lab.workbench.segment import MAX_SEGMENTS, Segment, latest_segments
from lifeplus.position import Arrangement, Position
from lifeplus.storage.tree import MAX_LEVEL, Tree

VERSION = 3
TREE_FORMATS = {2: "mc", 3: "mc3"}
_BYTES_OF_THE_PAST = 1 << 20  # the earlier segments are written again at every edit
_LONGEST_TEXT_KEPT = 1 << 16
_MISMATCHED = Message("the saved state is damaged: its generations do not belong together")
MOST_MOVES = 10_000  # opening a game replays its moves, and nothing can interrupt that


def _within_reach(coordinate: int) -> int:
    if abs(coordinate) >> MAX_LEVEL:
        raise ValueError(f"it lies beyond 2^{MAX_LEVEL}")
    return coordinate


Coordinate = Annotated[int, AfterValidator(_within_reach)]


class _Versioned(BaseModel, extra="allow"):
    version: int


class _Recipe(_Versioned):
    """A machine at generation 0, given by its name and inputs. It holds no cells, and so fits in a link."""

    library_name: str
    inputs: dict[str, bool]


class _Document(_Versioned):
    start: str
    """The first generation."""
    edits: Annotated[list[str], Field(max_length=MAX_SEGMENTS)] = []
    """Each later generation that was edited, in order."""
    now: str | None = None
    """The present generation, if that is later still."""
    moves: list[tuple[Literal["place", "remove"], str]] | None = None
    """The moves of the active game, played from `start`."""
    max_moves: int | None = None
    opponent: Opponent | None = None
    library_name: str | None = None
    """The `Segment.library_name` of the start."""
    machine_until: int | None = None
    """How many of the first `edits` keep `library_name`, because they did not damage the machine."""
    origin: str | None = None
    """An earlier start, to which Reset goes."""
    is_cut: bool = False
    """Whether edits between `origin` and `start` were too large to save."""
    floating: tuple[str, str] | None = None
    """The selected cells, and all that lies beneath them."""
    paste_mode: PasteMode | None = None
    """How the floating cells combine with those beneath."""
    unknown: Annotated[list[list[Coordinate]], Field(max_length=MOST_UNKNOWN_CELLS)] = []
    """The cells that are marked as unknown, for the Find tab."""
    guide_step: str | None = None
    is_edited: bool | None = None
    is_copy: bool = False
    selection: tuple[tuple[Coordinate, ...], tuple[Coordinate, ...]] | None = None


_STORED: TypeAdapter[_Document | _Recipe] = TypeAdapter(_Document | _Recipe)


def to_document(scene: Scene) -> str:
    if scene.game:
        moves = [(move.action, move.square) for move in scene.game.record]
        game = {"moves": moves, "max_moves": scene.game.max_moves, "opponent": scene.opponent}
        document = _Document.model_validate({"version": VERSION, "start": scene.game.start.to_text()} | game)
    else:
        first, *later = kept = latest_segments(scene.segments, _BYTES_OF_THE_PAST)
        is_cut = len(kept) < len(scene.segments)
        origin = scene.origin or (scene.segments[0].start if is_cut else None)
        document = _Document(
            version=VERSION,
            start=_start_text(first),
            edits=[_start_text(segment) for segment in later],
            now=None if scene.now.generation == scene.segment.start.generation else _text(scene.now),
            library_name=first.library_name,
            machine_until=sum(segment.library_name is not None for segment in later) or None,
            origin=None if origin is None else _text(origin),
            is_cut=is_cut,
            floating=scene.floating and (_text(_unbounded(scene.floating.cells, scene)), _text(scene.floating.beneath)),
            paste_mode=scene.floating.mode if scene.floating else None,
            selection=scene.selection,
            unknown=[*map(list, sorted(scene.unknown))],
            guide_step=scene.guide_step,
            is_edited=scene.is_edited,
            is_copy=scene.is_copy,
        )
    return document.model_dump_json(exclude_defaults=True)


def fingerprint(document: str) -> str:
    """Return a hash of the work in a document that `to_document` wrote. Stepping and selecting do not change it."""
    fields = json.loads(document)
    names = ["start", "edits", "moves", *fields.keys() & {"unknown"}]
    return hashlib.sha256(json.dumps([fields.get(name) for name in names]).encode()).hexdigest()


def to_recipe(scene: Scene) -> str | None:
    """Return a recipe for the machine on the board with its present inputs, or None if there is no machine."""
    if not (scene.machine and scene.library_name):
        return None
    inputs = {name: scene.reading[name] for name in scene.machine.inputs}
    return _Recipe(version=VERSION, library_name=scene.library_name, inputs=inputs).model_dump_json()


def _text(pattern: Arrangement) -> str:
    """Write a pattern as text. A tree is written as a tree, since its cells may be too many to list, or too far out."""
    return formats.to_text(pattern, TREE_FORMATS[pattern.dimensions] if isinstance(pattern.storage, Tree) else None)


def _start_text(segment: Segment) -> str:
    text = segment.text or _text(segment.start)
    segment.text = text if len(text) < _LONGEST_TEXT_KEPT else None
    return text


def _unbounded(cells: Arrangement, scene: Scene) -> Arrangement:
    """Put floating cells in a world without edges, since they may lie beyond the board."""
    return Arrangement(cells.storage, world=scene.world.without_edges)


def from_document(text: str, viewpoint: Fields | None = None) -> Scene:
    """`viewpoint` is what the page stored beside the document."""
    try:
        stored = _Versioned.model_validate_json(text)
        if stored.version > VERSION:
            raise FormatError("this was saved by a newer lifeplus; upgrade to open it")
        document = _STORED.validate_python(upgraded(stored.model_dump(), viewpoint or {}))
    except ValidationError:
        raise FormatError("the saved state is damaged") from None
    if isinstance(document, _Recipe):
        return Scene.of_machine(document.library_name, document.inputs)
    if document.moves is not None:
        if len(document.moves) > MOST_MOVES:
            raise FormatError("the saved game is over the limit of {:,} moves", MOST_MOVES)
        game = Game(formats.parse(document.start), max_moves=document.max_moves)
        for action, square in document.moves:
            game.place(square) if action == "place" else game.remove(square)
        return active_game.showing(game, document.opponent)
    if document.is_cut:
        note("The game's earlier edits were too large to save, so it cannot be wound back through them.")
    return replace(_scene_of(document), guide_step=document.guide_step)


@dataclass(frozen=True)
class SavedFile:
    """The text of a `.json` file. Calling it makes the scene; the page reads the title and the view from the text."""

    text: str

    def __call__(self) -> Scene:
        return from_document(self.text)


def _scene_of(document: _Document) -> Scene:
    scene = Scene.of(formats.parse(document.start), document.library_name)
    edits, named = document.edits, document.machine_until or 0
    for k, text in enumerate([*edits, *[document.now] * (document.now is not None)]):
        pattern = _in_world_of(scene, str(text))
        if pattern.generation <= scene.now.generation:
            raise FormatError(_MISMATCHED)
        segment = [Segment(pattern, document.library_name if k < named else None)] if k < len(edits) else []
        scene = replace(scene, segments=(*scene.segments, *segment), now=pattern)
    _ = machine_for(document.library_name)  # a formula that does not compile is refused now
    is_edited = document.library_name is None if document.is_edited is None else document.is_edited
    origin = _in_world_of(scene, document.origin) if document.origin else None
    scene = editing.drawn_unknown(scene, document.unknown, on=True)
    scene = replace(scene, origin=origin, is_edited=is_edited, is_copy=document.is_copy)
    if not document.selection:
        return scene
    box, selected = Box(*document.selection), editing.selected_again(scene, Box(*document.selection))
    if not document.floating:
        return selected
    cells, beneath = formats.parse(document.floating[0]), _in_world_of(scene, document.floating[1])
    if cells.dimensions != beneath.dimensions or min(box.size) < 1 or not box.holds(cells.bounds or box):
        raise FormatError(_MISMATCHED)
    if max([0, *cells.populations]) > scene.world.rule.top_state or beneath.generation != scene.now.generation:
        raise FormatError(_MISMATCHED)
    floating = Floating(replace(beneath, storage=cells.storage, frame=box), beneath, document.paste_mode)
    return replace(scene, selection=box, floating=floating)


def _in_world_of(scene: Scene, text: str) -> Position:
    pattern = Scene.of(formats.parse(text)).now
    if pattern.world != scene.world:
        raise FormatError(_MISMATCHED)
    return pattern
