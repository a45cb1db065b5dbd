"""Edits that set cells: drawing, erasing, filling, inverting, and switching a machine's inputs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from lifeplus.base.box import Box, Point, format_size, subtracted
from lifeplus.base.errors import LifeError
from lifeplus.lab.workbench.editing.floating import at_most_once_round, laid_over, lifted, on_board, within
from lifeplus.lab.workbench.editing.unknown_cells import unknown_in, with_unknown
from lifeplus.lab.workbench.scene import Scene, without_metadata
from lifeplus.position import Arrangement, soup_for
from lifeplus.storage import CellList, algebra

MAX_FILLED_CELLS = 10**8
_SOUP_SIDES = {2: 128, 3: 16}


def drawn(scene: Scene, cells: Sequence[Sequence[int]], state: int) -> Scene:
    """Give the cells that state. State 0 erases them. Any that were unknown become known."""
    _check_state(scene, state)
    cells = _on_board(scene, cells)
    if not cells:
        return scene
    stroke = _stroke(cells, max(state, 1))
    after = scene.edited(laid_over(stroke, scene.now) if state else scene.now - stroke)
    return with_unknown(after, after.unknown.difference(cells))


def drawn_unknown(scene: Scene, cells: Sequence[Sequence[int]], on: bool) -> Scene:
    """Mark the cells as unknown, or take that mark off them."""
    stroke = frozenset(_on_board(scene, cells))
    return with_unknown(scene, scene.unknown | stroke if on else scene.unknown - stroke)


def _on_board(scene: Scene, cells: Sequence[Sequence[int]]) -> list[Point]:
    """Wrap the cells of a stroke round a plain torus. Past any other edge they are dropped."""
    if any(len(cell) != scene.now.dimensions for cell in cells):
        raise LifeError("each cell needs {} coordinates", scene.now.dimensions)
    space = scene.world.space
    points = np.array(cells, object).reshape(-1, space.dimensions)  # along an open axis they may pass 64 bits
    points = space.wrapped(points) if space.is_plain_torus else points
    return [*map(tuple, points[space.holds(points)].tolist())]


def _stroke(cells: Sequence[Sequence[int]], state: int) -> Arrangement:
    """The cells are listed relative to the first, since the stroke may lie farther out than 64 bits reach."""
    return Arrangement.from_cells([subtracted(cell, cells[0]) for cell in cells], state).shifted(cells[0])


def erased(scene: Scene) -> Scene:
    """Erase the selected cells. With no selection, return an empty board at generation 0."""
    if scene.selection:
        rest = lifted(scene).beneath
        after = _sparing(scene, scene.edited(rest), rest)
        return after if scene.floating else with_unknown(after, scene.unknown - unknown_in(scene, scene.selection))
    if not (scene.now.population or scene.unknown or scene.now.generation or scene.game):
        return scene
    return Scene.of(Arrangement(CellList.empty(scene.now.dimensions), world=scene.world))


def erased_outside(scene: Scene) -> Scene:
    """Keep only the cells in the selection's box. Cells that float go on floating."""
    if scene.selection is None:
        raise LifeError("nothing is selected")
    rest = within(scene.now, scene.selection)
    after = with_unknown(_sparing(scene, scene.edited(rest), rest), unknown_in(scene, scene.selection))
    if after is scene or not scene.floating:
        return after
    return replace(after, floating=scene.floating._replace(beneath=within(scene.floating.beneath, scene.selection)))


def filled(scene: Scene, density: float, seed: int, centre: Sequence[int] | None = None) -> Scene:
    """Fill the selection, or else the board. In unbounded space or a vast volume, fill a box around `centre`."""
    box = Box.centred([_SOUP_SIDES[scene.now.dimensions]] * scene.now.dimensions)
    box, space = box.shifted(tuple(centre)) if centre and len(centre) == len(box.min) else box, scene.world.space
    is_vast = not scene.selection and space.dimensions == 3 and space.spanned(box).volume > MAX_FILLED_CELLS
    box = (is_vast and space.spanned(box).overlap(box)) or _area(scene, box)
    soup = on_board(soup_for(scene.world.rule, box.size, density, seed).shifted(box.min), space)
    rest = scene.now - within(scene.now, box)
    after = scene.edited(laid_over(soup, rest if rest.population else without_metadata(rest)))
    if after is not scene and not rest.population:
        return after.as_another_drawing()
    return _sparing(scene, after, rest, share=0.5 if scene.selection else 1)


def _sparing(scene: Scene, after: Scene, rest: Arrangement, share: float = 0.5) -> Scene:
    """Continue in a copy of the drawing if `rest`, the cells that an edit leaves, is less than that share of them."""
    is_drastic = after.drawing == scene.drawing and rest.population < Fraction(share) * scene.now.population
    return after.as_fork_of(scene) if is_drastic and after is not scene else after


def inverted(scene: Scene, state: int) -> Scene:
    _check_state(scene, state)
    full = Arrangement(algebra.full(_area(scene, scene.now.bounds), max(state, 1)))
    return scene.edited(scene.now ^ on_board(full, scene.world.space))


def switched(scene: Scene, name: str, on: int) -> Scene:
    if scene.machine is None:
        raise LifeError("there is no machine on the board")
    return scene.edited(scene.machine.switched(scene.now, **{name: on}), is_switch=True)


def _check_state(scene: Scene, state: int) -> None:
    if not 0 <= state <= scene.world.rule.top_state:
        raise LifeError("the rule {} has no state {}", scene.world.rule, state)


def _area(scene: Scene, otherwise: Box | None = None) -> Box:
    space = scene.world.space
    box = scene.selection or space.spanned(otherwise or Box.centred([_SOUP_SIDES[space.dimensions]] * space.dimensions))
    box = at_most_once_round(space, box) if space.is_plain_torus else space.spanned(box).overlap(box) or box
    if box.volume > MAX_FILLED_CELLS:
        raise LifeError("{} cells are too many to fill; select at most 10^8", format_size(box.size))
    return box
