"""Edits. Each takes a scene and returns another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product, zip_longest

import numpy as np

from lifeplus.base.box import Box, format_size, subtracted
from lifeplus.base.errors import LifeError, note, notes_collected
from lifeplus.lab.workbench.scene import Floating, Scene, without_metadata
from lifeplus.position import Arrangement, Placement, Position, in_states_of, soup_for
from lifeplus.storage import CellList, Points, algebra
from lifeplus.world import Space

MAX_FILLED_CELLS = 10**8
_SOUP_SIDES = {2: 128, 3: 16}
_CLEARANCE = 2
_WAYS_ASIDE = (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)


def drawn(scene: Scene, cells: Sequence[Sequence[int]], state: int) -> Scene:
    """State 0 erases."""
    _check_state(scene, state)
    if any(len(cell) != scene.now.dimensions for cell in cells):
        raise LifeError("each cell needs {} coordinates", scene.now.dimensions)
    space = scene.world.space
    points = np.array(cells, object).reshape(-1, space.dimensions)  # along an open axis they may pass 64 bits
    points = space.wrapped(points) if space.is_plain_torus else points
    cells = points[space.holds(points)].tolist()
    if not cells:
        return scene
    stroke = _stroke(cells, max(state, 1))
    return scene.edited(_laid_over(stroke, scene.now) if state else scene.now - stroke)


def _stroke(cells: Sequence[Sequence[int]], state: int) -> Arrangement:
    """By way of the first cell, since the stroke may lie farther out than a list can."""
    return Arrangement.from_cells([subtracted(cell, cells[0]) for cell in cells], state).shifted(cells[0])


def selected(scene: Scene, box: Box | None) -> Scene:
    if box and not len(box.min) == len(box.max) == scene.now.dimensions:
        raise LifeError("a selection needs {} coordinates at each corner", scene.now.dimensions)
    return replace(scene, selection=box and scene.world.space.spanned(box).overlap(box), floating=None)


def selected_whole(scene: Scene) -> Scene:
    return selected(scene, scene.world.space.board or scene.now.bounds)


def copied(scene: Scene) -> Arrangement:
    """The selection, or else everything, ready to be pasted anywhere."""
    cells = _floating(scene).cells if scene.selection else scene.now
    return replace(without_metadata(cells.normalized()), generation=0)


def erased(scene: Scene) -> Scene:
    """Without the selection, or else an empty board at generation 0."""
    if scene.selection:
        return scene.edited(_floating(scene).beneath)
    if not (scene.now.population or scene.now.generation or scene.game):
        return scene
    return Scene.of(Arrangement(CellList.empty(scene.now.dimensions), world=scene.world))


def filled(scene: Scene, density: float, seed: int, centre: Sequence[int] | None = None) -> Scene:
    """The selection, or else the board, or else a square about `centre`, as also in a volume too large to fill."""
    box = Box.centred([_SOUP_SIDES[scene.now.dimensions]] * scene.now.dimensions)
    box, space = box.shifted(tuple(centre)) if centre and len(centre) == len(box.min) else box, scene.world.space
    is_vast = space.dimensions == 3 and space.spanned(box).volume > MAX_FILLED_CELLS
    box = (is_vast and space.spanned(box).overlap(box)) or _area(scene, box)
    soup = soup_for(scene.world.rule, box.size, density, seed).shifted(box.min)
    rest = scene.now - scene.now.cropped(box)
    after = scene.edited(_laid_over(soup, rest if rest.population else without_metadata(rest)))
    return after if rest.population or after is scene else after.as_another_drawing()


def inverted(scene: Scene, state: int) -> Scene:
    _check_state(scene, state)
    return scene.edited(scene.now ^ Arrangement(algebra.full(_area(scene, scene.now.bounds), max(state, 1))))


def moved(scene: Scene, offset: Sequence[int]) -> Scene:
    cells, beneath = _floating(scene)
    return _set_down(scene, cells.shifted(offset), beneath)


def rotated(scene: Scene, turns: int) -> Scene:
    """About the middle of the selection, in such a way that four turns bring it back; or six, of hexagons."""
    cells, beneath = _floating(scene)
    _note_asymmetry(scene)
    if (grid := scene.now.grid).skew:
        return _set_down(scene, _mapped(cells, np.linalg.matrix_power(grid.least_rotation, turns % 6)), beneath)
    assert cells.frame
    width, height, *depth = cells.frame.size
    slide = abs(width - height) // 2 * (1 if width > height else -1) * (turns % 2)
    return _set_down(scene, cells.rotated(turns).shifted(slide, -slide, *[0] * len(depth)), beneath)


def flipped(scene: Scene, axis: str) -> Scene:
    cells, beneath = _floating(scene)
    _note_asymmetry(scene)
    if (grid := scene.now.grid).skew and axis in grid.flips:
        return _set_down(scene, _mapped(cells, np.array(grid.flips[axis])), beneath)
    return _set_down(scene, cells.flipped(axis), beneath)


def _note_asymmetry(scene: Scene) -> None:
    if len(scene.world.rule.symmetries) == 1:
        note("The rule is not known to be symmetric, so the cells may now behave differently.")


def _mapped(cells: Arrangement, matrix: Points) -> Arrangement:
    """Turn or flip the live cells, whose box becomes the frame. Its middle cell stays put, so turns never drift."""
    if not (bounds := cells.bounds):
        return cells
    points, states = cells.normalized().storage.listed()
    image = Arrangement.from_cells(points @ matrix, states).normalized()
    assert image.frame
    corner = [at + old // 2 - new // 2 for at, old, new in zip(bounds.min, bounds.size, image.frame.size, strict=True)]
    return image.shifted(corner)


def has_same_rule(scene: Scene, pattern: Arrangement) -> bool:
    """Whether a pattern would behave here as it does on its own."""
    own = scene.world.rule
    return pattern.rule is None or pattern.rule.uncoloured in (own.uncoloured, own.unmarked)


def can_take(scene: Scene, pattern: Arrangement) -> bool:
    """Whether the pattern can be pasted: it has the scene's dimensions, and its states convert to the scene's rule."""
    rule = scene.world.rule
    try:
        with notes_collected():  # `pasted` gives these notes
            states = in_states_of(pattern, rule).populations
    except LifeError:
        return False
    return pattern.dimensions == rule.dimensions and max([0, *states]) <= rule.top_state


def pasted(scene: Scene, pattern: Arrangement, centre: Sequence[int]) -> Scene:
    cells = in_states_of(pattern, scene.world.rule).normalized()
    if cells.frame is None or len(centre) != cells.dimensions:
        raise LifeError("there are no cells to paste" if cells.frame is None else "a paste needs a place")
    cells = cells.shifted(subtracted(centre, [side // 2 for side in cells.frame.size]))
    after = _set_down(scene, _beside_others(scene, cells), scene.now)
    if cells.dimensions == 3 and after is not scene:  # a volume shows no selection, so nothing floats there
        return replace(after, selection=None, floating=None)
    return after


def _beside_others(scene: Scene, cells: Arrangement) -> Arrangement:
    """Cells that would land on live ones, and be lost among them, go to a clear place nearby if there is one."""
    assert cells.frame
    room, space = cells.frame.grown(_CLEARANCE), scene.world.space
    if not (scene.now.cropped(room) & cells).population:
        return cells
    for distance, way in product((1, 2), _WAYS_ASIDE):
        offset = [distance * sign * side for sign, side in zip_longest(way, room.size, fillvalue=0)]
        frame = cells.frame.shifted(offset)
        if (
            frame.is_near
            and space.spanned(frame).holds(frame)
            and not scene.now.cropped(room.shifted(offset)).population
        ):
            return cells.shifted(offset)
    return cells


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
    box = space.spanned(box).overlap(box) or box  # a selection that floats may reach past the edge
    if box.volume > MAX_FILLED_CELLS:
        raise LifeError("{} cells are too many to fill; select at most 10^8", format_size(box.size))
    return box


def _floating(scene: Scene) -> Floating:
    if scene.floating:
        return scene.floating
    box = scene.selection or scene.now.bounds
    if box is None:
        raise LifeError("there is nothing to select")
    cells = scene.now.cropped(box)
    return Floating(cells, scene.now - cells)


def _set_down(scene: Scene, cells: Arrangement, beneath: Position) -> Scene:
    """What floats stays whole, even while some of it is beyond the edge."""
    assert cells.frame
    space = scene.world.space
    if space.is_plain_torus:  # its middle stays on the board
        middle = np.array(cells.frame.min, object) + np.array(cells.frame.size, object) // 2
        cells = cells.shifted((space.wrapped(middle) - middle).tolist())
    shown = _on_board(cells, space)
    if shown.population < cells.population:
        note("Some of the cells do not fit on the board. They are lost unless the selection is moved back or undone.")
    after = scene.edited(_laid_over(shown, beneath))
    if after is scene and scene.selection == cells.frame and shown is cells:
        return scene
    return replace(after, selection=cells.frame, floating=Floating(cells, beneath))


def _on_board(cells: Arrangement, space: Space) -> Arrangement:
    bounds = cells.bounds
    if not bounds or space.spanned(bounds).holds(bounds):
        return cells
    if not space.is_plain_torus:
        return replace(cells, storage=algebra.cropped(cells.storage, space.spanned(bounds)))
    if any(side > (room or side) for side, room in zip(bounds.size, space.sizes, strict=True)):
        note("The pattern is larger than the board, so it overlaps itself.")
    points, states = cells.storage.listed()
    return replace(cells, storage=CellList.from_unsorted(space.wrapped(points), states))


def _laid_over(cells: Arrangement, beneath: Position) -> Position:
    return replace(beneath, storage=(cells | beneath).storage, placement=Placement.FIXED)
