"""Marking cells as unknown, for the Find tab. A mark lies over its cell, and does not change that cell."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import LifeError, Message
from lifeplus.lab.workbench.editing.floating import selection_parts, within
from lifeplus.lab.workbench.scene import MOST_UNKNOWN_CELLS, Scene
from lifeplus.position import without_marks

_TOO_MANY = Message("at most {:,} cells can be unknown", MOST_UNKNOWN_CELLS)


def with_unknown(scene: Scene, cells: Iterable[Point]) -> Scene:
    """Make exactly these cells unknown. They must lie on the board."""
    unknown = frozenset(cells)
    if unknown == scene.unknown:
        return scene
    scene.check_editable()
    if len(unknown) > MOST_UNKNOWN_CELLS:
        raise LifeError(_TOO_MANY)
    if not all(Box(cell, cell).is_near for cell in unknown - scene.unknown):
        raise LifeError("a cell so far from the origin cannot be unknown")
    return replace(scene, unknown=unknown, is_edited=True, is_copy=False)


def selection_made_unknown(scene: Scene) -> Scene:
    """Mark the empty cells of the selection, so that what is drawn in it stays known. The selection is then dropped."""
    if scene.selection is None:
        raise LifeError("nothing is selected")
    if scene.selection.volume > MOST_UNKNOWN_CELLS:
        raise LifeError(_TOO_MANY)
    space = scene.world.space
    parts = (space.spanned(part).overlap(part) for part in selection_parts(space, scene.selection))
    cells = {cell for part in parts if part for cell in _cells_in(part)}
    drawn = map(tuple, without_marks(within(scene.now, scene.selection.within_limits())).cells().tolist())
    return replace(with_unknown(scene, scene.unknown | cells.difference(drawn)), selection=None, floating=None)


def unknown_in(scene: Scene, selection: Box) -> set[Point]:
    """Return the unknown cells that a selection covers."""
    parts = selection_parts(scene.world.space, selection)
    return {cell for cell in scene.unknown if any(part.holds(Box(cell, cell)) for part in parts)}


def _cells_in(box: Box) -> Iterable[Point]:
    return product(*(range(low, high + 1) for low, high in zip(box.min, box.max, strict=True)))
