"""Moving, turning, flipping and stepping the selected cells. They float afterwards."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError, note
from lifeplus.lab.workbench.editing.floating import gathered, lifted, middle_of, on_board, set_down
from lifeplus.lab.workbench.scene import Scene
from lifeplus.position import Arrangement
from lifeplus.simulation import advanced
from lifeplus.storage import Points
from lifeplus.world.grids import SPHERES


def moved(scene: Scene, offset: Sequence[int]) -> Scene:
    floating = lifted(scene)
    return set_down(scene, floating._replace(cells=floating.cells.shifted(offset)))


def rotated(scene: Scene, turns: int, axis: str = "z") -> Scene:
    """Turn the cells about the middle of the selection. Four turns bring them back, or six on a hexagonal grid."""
    floating, grid = lifted(scene), scene.now.grid
    _check_symmetry(scene)
    if grid.skew and axis == "z":
        image = _mapped(floating.cells, np.linalg.matrix_power(grid.least_rotation, turns % 6))
    else:
        image = floating.cells.rotated(turns, axis)
        assert floating.cells.frame
        assert image.frame
        sides = zip(floating.cells.frame.size, image.frame.size, strict=True)
        image = image.shifted([abs(old - new) // 2 * (1 if old > new else -1) for old, new in sides])
    return set_down(scene, floating._replace(cells=image))


def flipped(scene: Scene, axis: str) -> Scene:
    floating, grid = lifted(scene), scene.now.grid
    _check_symmetry(scene)
    is_skewed = grid.skew and axis in grid.flips
    image = _mapped(floating.cells, np.array(grid.flips[axis])) if is_skewed else floating.cells.flipped(axis)
    return set_down(scene, floating._replace(cells=image))


def _check_symmetry(scene: Scene) -> None:
    if scene.now.grid is SPHERES:
        raise LifeError("packed spheres have slanted axes, so they cannot be turned or flipped along them")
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


def stepped_inside(scene: Scene) -> Scene:
    """Step the selected cells as if they were alone on the board. The generation stays the same.

    The selection grows to hold the cells that are born outside it, unless the rule gives birth all over empty space.
    """
    scene.check_editable()
    if not (box := scene.selection):
        raise LifeError("nothing is selected")
    floating, rule, space = lifted(scene), scene.world.rule, scene.world.space
    if rule.strobes:
        note("Under this rule the background flashes, so the selection steps two generations at a time.")
    alone = replace(scene.now, storage=on_board(floating.cells, space).storage)
    later = advanced(alone, rule.background_period)
    if rule.stepping.fills_space:
        later = gathered(later, box)
    elif space.is_plain_torus:
        sides = [
            side or own + 2 * rule.reach * rule.background_period
            for side, own in zip(space.sizes, box.size, strict=True)
        ]
        later = gathered(later, Box.centred(sides).shifted(middle_of(box)))
    cells = replace(alone, storage=later.storage, frame=box.hull(later.bounds or box))
    return set_down(scene, floating._replace(cells=cells))
