"""Copying and pasting."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product, zip_longest

from lifeplus.base.box import subtracted
from lifeplus.base.errors import LifeError, notes_collected
from lifeplus.lab.workbench.editing.floating import lifted, set_down
from lifeplus.lab.workbench.scene import Floating, PasteMode, Scene, without_metadata
from lifeplus.position import Arrangement, Placement, in_states_of, moved_into
from lifeplus.world import squares

_CLEARANCE = 2
_WAYS_ASIDE = (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)


def copied(scene: Scene) -> Arrangement:
    """Return the selected cells, or else all, ready to be pasted anywhere."""
    cells = lifted(scene).cells if scene.selection else scene.now
    return replace(without_metadata(cells.normalized()), generation=0)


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


def pasted(scene: Scene, pattern: Arrangement, centre: Sequence[int], mode: PasteMode | None = None) -> Scene:
    """Paste a pattern, which then floats. Only in the mode `or` does it avoid the cells that are there.

    On a board of named squares, a chess position goes to its own squares.

    A paste that an earlier release stored has no mode. It goes to `centre` even then, and in a volume it leaves nothing
    selected. The edits that are stored after it rely on both.
    """
    cells = in_states_of(pattern, scene.world.rule).normalized()
    if cells.frame is None or len(centre) != cells.dimensions:
        raise LifeError("there are no cells to paste" if cells.frame is None else "a paste needs a place")
    cells = cells.shifted(subtracted(centre, [side // 2 for side in cells.frame.size]))
    if mode and pattern.placement is Placement.CHESS and squares.covers(scene.world.space.board):
        named = moved_into(pattern, scene.world).bounds
        assert named
        cells = cells.normalized().shifted(named.min)
    elif mode in (None, "or"):
        cells = _beside_others(scene, cells)
    after = set_down(scene, Floating(cells, scene.now, mode))
    if mode is None and cells.dimensions == 3 and after is not scene:
        return replace(after, selection=None, floating=None)
    return after


def in_paste_mode(scene: Scene, mode: PasteMode) -> Scene:
    """Change how the cells that float combine with those beneath."""
    return set_down(scene, scene.floating._replace(mode=mode)) if scene.floating else scene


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
