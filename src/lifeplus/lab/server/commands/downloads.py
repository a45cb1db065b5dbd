"""Commands that hand the scene to the page as text or as a file: patterns, models, pictures and pages that play.

Each takes the scene before it returns, so later edits do not change what its background job writes. `title`
is the name that the user gave the drawing, which the page keeps.
"""

import base64
from dataclasses import replace
from typing import Literal

from lifeplus import formats
from lifeplus.base.errors import LifeError
from lifeplus.formats.models.registry import MODEL_FORMATS
from lifeplus.formats.text import encodable
from lifeplus.lab.server.commands.tab import BackgroundJob, Line, Tab, command
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import active_game, documents, editing
from lifeplus.lab.workbench.plotting import plotted
from lifeplus.position import Arrangement, SomeArrangement, population_without_marks
from lifeplus.render import animation, pictures, player, plots

_PICTURE_SIDE, _PREVIEW_SIDE = 1200, 128
_MOST_CELLS_COPIED_AS_RLE = 10**6
_MOST_CELLS_EXPORTED = 3 * 10**7
_MOST_CELLS_IN_A_MODEL = 100_000
_OVERLAP_FOR_PRINTING = 0.1


@command
def copy(tab: Tab) -> BackgroundJob:
    cells = editing.copied(tab.bench.scene)
    too_many = cells.population > _MOST_CELLS_COPIED_AS_RLE
    return lambda: {"text": formats.to_text(cells, documents.TREE_FORMATS[cells.dimensions] if too_many else None)}


@command
def document(tab: Tab) -> Json:
    scene = replace(tab.bench.scene, is_copy=False)
    return {"text": documents.to_document(scene), "recipe": documents.to_recipe(scene)}


@command
def export(tab: Tab, format: Line, title: Line | None = None) -> BackgroundJob:
    pattern = _titled(tab.bench.scene.now, title)
    if pattern.population > _MOST_CELLS_EXPORTED and format not in documents.TREE_FORMATS.values():
        raise LifeError("the page saves at most {:,} cells, except as macrocell (.mc)", _MOST_CELLS_EXPORTED)
    return lambda: _file(formats.to_text(pattern, format).encode(errors="replace"), format)


@command
def model(tab: Tab, format: Literal["stl", "glb"]) -> BackgroundJob:
    pattern = tab.bench.scene.now
    if pattern.population > _MOST_CELLS_IN_A_MODEL:
        raise LifeError("the page makes models of at most {:,} cells", _MOST_CELLS_IN_A_MODEL)
    (writer,) = (one for one in MODEL_FORMATS if f".{format}" in one.extensions)
    return lambda: _file(writer.written(pattern, _OVERLAP_FOR_PRINTING if format == "stl" else 0), format)


@command
def picture(tab: Tab, format: Literal["png", "gif", "plot"], view: Line | None = None) -> BackgroundJob:
    scene = tab.bench.scene
    figure = pictures.Figure(scene.now.dimensions, view)
    if format == "png":
        return lambda: _file(pictures.png(scene.now, view, _PICTURE_SIDE), "png")
    if format == "gif":
        return lambda: _file(animation.gif(scene.now, figure), "gif")
    return lambda: _file(plots.plot_png(scene.now, plotted(scene, plots.USUAL_PLOTTED), _PICTURE_SIDE), "png")


@command
def page(tab: Tab, view: Line | None = None, speed: float | None = None, title: Line | None = None) -> BackgroundJob:
    """Write a page that plays from this generation, or that holds the whole of the active game."""
    scene, speed = tab.bench.scene, speed and min(speed, player.MOST_SPEED)
    start: Arrangement
    if game := scene.game:
        start, options = game.start, player.PlayerOptions(speed, view, active_game.squares_played(game), game.max_moves)
    else:
        start, options = scene.now, player.PlayerOptions(speed, view)
    return lambda: _file(player.page(_titled(start, title), options).encode(), "html")


@command
def preview(tab: Tab, document: str) -> BackgroundJob:
    """Describe an autosave for its card in My patterns: a small picture, its name and its figures."""

    def described() -> Json:
        scene = documents.from_document(document)
        now = scene.now
        figures = {"generation": str(now.generation), "population": str(population_without_marks(now))}
        thumbnail = _file(pictures.png(now, side=_PREVIEW_SIDE), "png")
        return thumbnail | figures | {"name": now.name, "isGame": bool(scene.game)}

    return described


def _titled(pattern: SomeArrangement, title: str | None) -> SomeArrangement:
    return replace(pattern, name=encodable(title)) if title else pattern


def _file(data: bytes, extension: str) -> Json:
    return {"data": base64.b64encode(data).decode(), "extension": extension}
