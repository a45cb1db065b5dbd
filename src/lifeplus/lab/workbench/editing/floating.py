"""Lifting the selected cells off the board, and setting them down on what lies beneath."""

from dataclasses import replace
from functools import reduce
from itertools import product
from operator import and_, or_, xor

import numpy as np

from lifeplus.base.box import Box, added, subtracted
from lifeplus.base.errors import LifeError, note
from lifeplus.lab.workbench.scene import Floating, Scene
from lifeplus.position import Arrangement, Placement, Position, live_cells
from lifeplus.storage import CellList, algebra
from lifeplus.world import Space


def lifted(scene: Scene) -> Floating:
    """Return the cells that float already, or else those of the selection, or else all."""
    if scene.floating:
        return scene.floating
    box = scene.selection or scene.now.bounds
    if box is None:
        raise LifeError("there is nothing to select")
    return Floating(gathered(scene.now, box), scene.now - within(scene.now, box))


def set_down(scene: Scene, floating: Floating) -> Scene:
    """Show the floating cells on the board, and select them. They stay whole even while some are beyond an edge."""
    cells, space = floating.cells, scene.world.space
    assert cells.frame
    if space.is_plain_torus:  # the selection's middle stays on the board
        middle = np.array(middle_of(cells.frame), object)
        cells = cells.shifted((space.wrapped(middle) - middle).tolist())
    shown = on_board(cells, space)
    if shown.population < cells.population:
        note("Some of the cells do not fit on the board. They are lost unless the selection is moved back or undone.")
    after = scene.edited(_combined(floating._replace(cells=shown)))
    floating = floating._replace(cells=cells)
    if after is scene and scene.selection == cells.frame and floating == lifted(scene):
        return scene
    return replace(after, selection=cells.frame, floating=floating)


def _combined(floating: Floating) -> Position:
    """Return the board that the floating cells make with those beneath. Only cells within their frame change."""
    cells, beneath, mode = floating
    if mode in (None, "or"):
        return laid_over(cells, beneath)
    assert cells.frame
    covered = within(beneath, cells.frame)
    if mode != "copy":  # live cells meet only live cells, so that a trail or a dying cell does not cancel one
        operation = xor if mode == "xor" else and_
        live, live_covered = live_cells(replace(covered, storage=cells.storage)), live_cells(covered)
        cells = operation(live_covered, live) | operation(covered - live_covered, cells - live)
    return laid_over(cells, beneath - covered)


def laid_over(cells: Arrangement, beneath: Position) -> Position:
    return replace(beneath, storage=(cells | beneath).storage, placement=Placement.FIXED)


def on_board(cells: Arrangement, space: Space) -> Arrangement:
    """Wrap the cells round a plain torus. Past any other edge they are dropped. The frame does not change."""
    bounds = cells.bounds
    if not bounds or space.spanned(bounds).holds(bounds):
        return cells
    if not space.is_plain_torus:
        return replace(cells, storage=algebra.cropped(cells.storage, space.spanned(bounds)))
    if any(side > (room or side) for side, room in zip(bounds.size, space.sizes, strict=True)):
        note("The pattern is larger than the board, so it overlaps itself.")
    points, states = cells.storage.listed()
    return replace(cells, storage=CellList.from_unsorted(space.wrapped(points), states))


def selection_parts(space: Space, box: Box) -> list[Box]:
    """Return the boxes that a selection covers. There are several if it crosses the seams of a plain torus."""
    return space.boxes_under(box) if space.is_plain_torus else [box]


def within(position: Position, box: Box) -> Position:
    """Return the cells that a selection covers, at their places on the board."""
    parts = (position.cropped(part) for part in selection_parts(position.space, box))
    return replace(position, storage=reduce(or_, parts).storage)


def gathered(position: Position, box: Box) -> Position:
    """Return the cells that a selection covers, at their places in its box, which becomes the frame."""
    space = position.space
    if not space.is_plain_torus or space.spanned(box).holds(box):
        return position.cropped(box)
    once, pieces = at_most_once_round(space, box), []
    unwrapping = subtracted(once.min, space.wrapped(np.array(once.min, object)).tolist())
    for laps in product(*({0, side or 0} for side in space.sizes)):
        offset = added(unwrapping, laps)
        pieces.append(position.cropped(once.shifted([-at for at in offset])).shifted(offset))
    return replace(reduce(or_, pieces), frame=box)


def at_most_once_round(space: Space, box: Box) -> Box:
    """Return the middle part of a box, which is no larger than the board."""
    sides = [min(side, room or side) for side, room in zip(box.size, space.sizes, strict=True)]
    return Box.centred(sides).shifted(middle_of(box))


def middle_of(box: Box) -> tuple[int, ...]:
    return tuple(at + side // 2 for at, side in zip(box.min, box.size, strict=True))
