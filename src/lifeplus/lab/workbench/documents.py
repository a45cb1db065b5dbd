"""A scene as text, for autosaves and links. Patterns in it are in their own file formats, which hold their worlds."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ValidationError

from lifeplus import formats
from lifeplus.base.box import Box
from lifeplus.base.errors import FormatError
from lifeplus.game import Game
from lifeplus.lab.workbench import active_game, editing
from lifeplus.lab.workbench.scene import Scene
from lifeplus.lab.workbench.segment import Segment
from lifeplus.pattern import Pattern
from lifeplus.storage.quadtree import MAX_LEVEL, Quadtree

VERSION = 1
MOST_MOVES = 10_000  # each is played again, and nothing can interrupt that


def _within_reach(coordinate: int) -> int:
    if abs(coordinate) >> MAX_LEVEL:
        raise ValueError(f"it lies beyond 2^{MAX_LEVEL}")
    return coordinate


Coordinate = Annotated[int, AfterValidator(_within_reach)]


class _Versioned(BaseModel):
    version: int


class _Document(_Versioned):
    start: str
    """What Reset goes back to."""
    edited: str | None = None
    """The generation that was last edited, if that is a later one."""
    now: str | None = None
    """The present generation, if that is later still."""
    moves: list[tuple[Literal["place", "remove"], str]] | None = None
    """Of the active game, from `start`."""
    library_name: str | None = None
    selection: tuple[tuple[Coordinate, ...], tuple[Coordinate, ...]] | None = None


def to_document(scene: Scene) -> str:
    if scene.game:
        moves = [(move.action, move.square) for move in scene.game.record]
        document = _Document.model_validate({"version": VERSION, "start": scene.game.start.to_text(), "moves": moves})
    else:
        first, last = scene.segments[0].start, scene.segment.start
        document = _Document(
            version=VERSION,
            start=_text(first),
            edited=None if last is first else _text(last),
            now=None if scene.now.generation == last.generation else _text(scene.now),
            library_name=scene.library_name,
            selection=scene.selection,
        )
    return document.model_dump_json(exclude_none=True)


def _text(pattern: Pattern) -> str:
    """A tree's cells may be too many to list, or too far out."""
    return pattern.to_text("macrocell" if isinstance(pattern.storage, Quadtree) else None)


def from_document(text: str) -> Scene:
    try:
        if _Versioned.model_validate_json(text).version > VERSION:
            raise FormatError("this was saved by a newer lifeplus; upgrade to open it")
        document = _Document.model_validate_json(text)
    except ValidationError:
        raise FormatError("the saved state is damaged") from None
    if document.moves is not None:
        if len(document.moves) > MOST_MOVES:
            raise FormatError(f"the saved game is over the limit of {MOST_MOVES:,} moves")
        game = Game(formats.parse(document.start))
        for action, square in document.moves:
            game.place(square) if action == "place" else game.remove(square)
        return active_game.showing(game)
    scene = Scene.of(formats.parse(document.start), document.library_name)
    for later in document.edited, document.now:
        if later is not None:
            pattern = Scene.of(formats.parse(later)).now
            if pattern.world != scene.world or pattern.generation <= scene.now.generation:
                raise FormatError("the saved state is damaged: its generations do not belong together")
            segments = (*scene.segments, Segment(pattern)) if later is document.edited else scene.segments
            scene = replace(scene, segments=segments, now=pattern)
    return editing.selected(scene, Box(*document.selection)) if document.selection else scene
