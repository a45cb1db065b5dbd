"""Changing which cells are selected."""

from dataclasses import replace

from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError
from lifeplus.lab.workbench.editing.floating import lifted, set_down
from lifeplus.lab.workbench.scene import Scene


def selected(scene: Scene, box: Box | None) -> Scene:
    """Select the part of the box that is on the board."""
    if box and not len(box.min) == len(box.max) == scene.now.dimensions:
        raise LifeError("a selection needs {} coordinates at each corner", scene.now.dimensions)
    return replace(scene, selection=box and scene.world.space.spanned(box).overlap(box), floating=None)


def selected_again(scene: Scene, box: Box) -> Scene:
    """Restore a saved selection, which may cross the seams of a torus."""
    clipped = selected(scene, box)
    return replace(clipped, selection=box) if clipped.selection and scene.world.space.is_plain_torus else clipped


def selected_whole(scene: Scene) -> Scene:
    return selected(scene, scene.world.space.board or scene.now.bounds)


def shrunk(scene: Scene) -> Scene:
    """Shrink the selection to the smallest box that holds its cells."""
    scene.check_editable()
    floating = lifted(scene)
    if not (bounds := floating.cells.bounds):
        raise LifeError("the selection has no cells")
    if scene.floating:
        return set_down(scene, floating._replace(cells=replace(floating.cells, frame=bounds)))
    return scene if bounds == scene.selection else replace(scene, selection=bounds)
