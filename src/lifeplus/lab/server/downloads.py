"""The files that the page can download of a scene: patterns, models, pictures and pages that play."""

import base64
from typing import Literal

from lifeplus.base.errors import LifeError
from lifeplus.formats.models.registry import MODEL_FORMATS
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import Scene, active_game, documents
from lifeplus.pattern import Pattern
from lifeplus.render import animation, pictures, player

_PICTURE_SIDE, _PREVIEW_SIDE = 1200, 128
_MOST_CELLS_EXPORTED = 3 * 10**7
_MOST_CELLS_IN_A_MODEL = 100_000
_OVERLAP_FOR_PRINTING = 0.1

ModelKind = Literal["stl", "glb"]
PictureKind = Literal["png", "gif", "plot"]


def pattern_file(pattern: Pattern, format: str) -> Json:
    if pattern.population > _MOST_CELLS_EXPORTED and format not in documents.TREE_FORMATS.values():
        raise LifeError(f"the page saves at most {_MOST_CELLS_EXPORTED:,} cells, except as macrocell (.mc)")
    return _file(pattern.to_text(format).encode(errors="replace"), format)


def model(pattern: Pattern, format: ModelKind) -> Json:
    if pattern.population > _MOST_CELLS_IN_A_MODEL:
        raise LifeError(f"the page makes models of at most {_MOST_CELLS_IN_A_MODEL:,} cells; use lifeplus convert")
    (writer,) = (one for one in MODEL_FORMATS if f".{format}" in one.extensions)
    return _file(writer.written(pattern, _OVERLAP_FOR_PRINTING if format == "stl" else 0), format)


def picture(now: Pattern, start: Pattern, moves: list[Pattern] | None, format: PictureKind, view: str | None) -> Json:
    """`moves` are the positions of an active game, if there is one."""
    paint = pictures.painter(now.dimensions, view)
    if format == "png":
        return _file(pictures.png(now, view, _PICTURE_SIDE), "png")
    if format == "gif":
        return _file(animation.gif(now, paint), "gif")
    if moves:
        return _file(animation.plot_of(moves, _PICTURE_SIDE), "png")
    played = now.generation - start.generation or animation.USUAL_PLOTTED
    stride = -(-played // animation.USUAL_PLOTTED)
    return _file(animation.plot(start, played // stride + 1, stride, _PICTURE_SIDE), "png")


def for_player(scene: Scene, view: str | None, speed: float | None) -> tuple[Pattern, player.Showing]:
    """From this generation, or with the whole of the active game."""
    if game := scene.game:
        return game.start, player.Showing(speed, view, active_game.squares_played(game), game.max_moves)
    return scene.now, player.Showing(speed, view)


def page(pattern: Pattern, showing: player.Showing) -> Json:
    return _file(player.page(pattern, showing).encode(), "html")


def preview(document: str) -> Json:
    scene = documents.from_document(document)
    now = scene.now
    figures = {"generation": str(now.generation), "population": str(now.population)}
    return (
        _file(pictures.png(now, side=_PREVIEW_SIDE), "png") | figures | {"name": now.name, "isGame": bool(scene.game)}
    )


def _file(data: bytes, extension: str) -> Json:
    return {"data": base64.b64encode(data).decode(), "extension": extension}
