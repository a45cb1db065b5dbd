"""Edits. Each takes a scene and returns another."""

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import product

from lifeplus.base.box import Box, format_size, subtracted
from lifeplus.base.errors import LifeError
from lifeplus.lab.workbench.scene import Floating, Scene
from lifeplus.pattern import Pattern, Placement
from lifeplus.pattern.placing import placed_in
from lifeplus.storage import CellList, Cells, algebra, bits
from lifeplus.world import WorldChoice
from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.neighbourhood import of_orders
from lifeplus.world.rules.solid import Solid

RULES_OF_COUNTS = LifeLike, Solid
"""The families whose rules the page edits by ticking counts."""

MAX_FILLED_CELLS = 10**8
_SOUP_SIDES = {2: 128, 3: 16}
_CLEARANCE = 2
_WAYS_ASIDE = (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)


def drawn(scene: Scene, cells: Sequence[Sequence[int]], state: int) -> Scene:
    """State 0 erases."""
    _check_state(scene, state)
    if any(len(cell) != scene.now.dimensions for cell in cells):
        raise LifeError(f"each cell needs {scene.now.dimensions} coordinates")
    limits = scene.world.space.limits.items()  # `edited` would crop them too, but a far one takes seconds to lay out
    cells = [cell for cell in cells if all(first <= cell[axis] <= last for axis, (first, last) in limits)]
    if not cells:
        return scene
    stroke = _stroke(cells, max(state, 1))
    return scene.edited(_laid_over(stroke, scene.now) if state else scene.now - stroke)


def _stroke(cells: Sequence[Sequence[int]], state: int) -> Pattern:
    """By way of the first cell, since the stroke may lie farther out than a list can."""
    return Pattern.from_cells([subtracted(cell, cells[0]) for cell in cells], state).shifted(cells[0])


def selected(scene: Scene, box: Box | None) -> Scene:
    if box and not len(box.min) == len(box.max) == scene.now.dimensions:
        raise LifeError(f"a selection needs {scene.now.dimensions} coordinates at each corner")
    return replace(scene, selection=box and scene.world.space.spanned(box).overlap(box), floating=None)


def selected_whole(scene: Scene) -> Scene:
    return selected(scene, scene.world.space.board or scene.now.bounds)


def copied(scene: Scene) -> Pattern:
    """The selection, or else everything, ready to be pasted anywhere."""
    cells = _floating(scene).cells if scene.selection else scene.now
    return replace(cells.normalized(), generation=0, name=None, author=None, comments=())


def erased(scene: Scene) -> Scene:
    """Without the selection, or else an empty board at generation 0."""
    if scene.selection:
        return scene.edited(_floating(scene).beneath)
    return Scene.of(Pattern(CellList.empty(scene.now.dimensions), world=scene.world))


def filled(scene: Scene, density: float, seed: int) -> Scene:
    box = _area(scene)
    soup = Pattern.random(box.size, density, seed, scene.world.rule.colours).shifted(box.min)
    return scene.edited(_laid_over(soup, scene.now - scene.now.cropped(box)))


def inverted(scene: Scene, state: int) -> Scene:
    _check_state(scene, state)
    box = _area(scene, scene.now.bounds)
    full = Pattern(algebra.one_state(Pattern.random(box.size, 1, 0).storage, max(state, 1))).shifted(box.min)
    return scene.edited(scene.now ^ full)


def moved(scene: Scene, offset: Sequence[int]) -> Scene:
    cells, beneath = _floating(scene)
    return _set_down(scene, cells.shifted(offset), beneath)


def rotated(scene: Scene, turns: int) -> Scene:
    """About the middle of the selection, in such a way that four turns bring it back."""
    cells, beneath = _floating(scene)
    assert cells.frame
    width, height, *depth = cells.frame.size
    slide = abs(width - height) // 2 * (1 if width > height else -1) * (turns % 2)
    return _set_down(scene, cells.rotated(turns).shifted(slide, -slide, *[0] * len(depth)), beneath)


def flipped(scene: Scene, axis: str) -> Scene:
    cells, beneath = _floating(scene)
    return _set_down(scene, cells.flipped(axis), beneath)


def can_take(scene: Scene, pattern: Pattern) -> bool:
    """Whether a pattern would behave here as it does on its own."""
    rule = scene.world.rule
    same_rule = pattern.rule is None or pattern.rule.uncoloured == rule.uncoloured
    return same_rule and pattern.dimensions == rule.dimensions == 2 and max([0, *pattern.populations]) <= rule.top_state


def pasted(scene: Scene, pattern: Pattern, centre: Sequence[int]) -> Scene:
    cells = pattern.normalized()
    if cells.frame is None or len(centre) != cells.dimensions:
        raise LifeError("there are no cells to paste" if cells.frame is None else "a paste needs a place")
    cells = cells.shifted(subtracted(centre, [side // 2 for side in cells.frame.size]))
    return _set_down(scene, _beside_others(scene, cells), scene.now)


def _beside_others(scene: Scene, cells: Pattern) -> Pattern:
    """Cells that would land on live ones, and be lost among them, go to a clear place nearby if there is one."""
    assert cells.frame
    room, space = cells.frame.grown(_CLEARANCE), scene.world.space
    if not (scene.now.cropped(room) & cells).population:
        return cells
    for distance, way in product((1, 2), _WAYS_ASIDE):
        offset = [distance * sign * side for sign, side in zip(way, room.size, strict=True)]
        frame = cells.frame.shifted(offset)
        if (
            frame.is_near
            and space.spanned(frame).holds(frame)
            and not scene.now.cropped(room.shifted(offset)).population
        ):
            return cells.shifted(offset)
    return cells


def with_counts(scene: Scene, birth: frozenset[int], survival: frozenset[int], orders: Set[int] | None) -> Scene:
    """The present rule with other counts, and in a volume other orders of neighbours."""
    rule = scene.world.rule
    if not isinstance(rule, RULES_OF_COUNTS):
        raise LifeError(f"the rule {rule} is no list of counts")
    neighbourhood = of_orders(orders) if orders and rule.dimensions == 3 else rule.neighbourhood
    possible = frozenset(range(len(neighbourhood) + 1))
    rule = replace(rule, birth=birth & possible, survival=survival & possible, neighbourhood=neighbourhood)
    return in_world(scene, WorldChoice(rule), clip=False)


def switched(scene: Scene, name: str, on: bool) -> Scene:
    if scene.machine is None:
        raise LifeError("there is no gate or counter on the board")
    return replace(scene.edited(scene.machine.switched(scene.now, **{name: on})), library_name=scene.library_name)


def in_world(scene: Scene, choice: WorldChoice, clip: bool) -> Scene:
    """The present generation starts a game in another world. If it is not on the new board, it moves to the middle."""
    pattern, world = scene.now, choice.over(WorldChoice.of(scene.world)).resolved()
    if not pattern.population:
        pattern = Pattern(CellList.empty(world.rule.dimensions), generation=pattern.generation)
    bounds = pattern.bounds
    if bounds and pattern.dimensions == world.rule.dimensions and not world.space.spanned(bounds).holds(bounds):
        pattern = pattern.shifted(subtracted(Box.centred(bounds.size).min, bounds.min))
    if max([0, *pattern.populations]) > world.rule.top_state:
        pattern = replace(pattern, storage=_live_cells(scene, pattern))
    return Scene.of(placed_in(replace(pattern, frame=None), WorldChoice.of(world), clip))


def _live_cells(scene: Scene, pattern: Pattern) -> Cells:
    """Colours are dropped, and so are dying cells."""
    if scene.world.rule.colours > 1:
        return algebra.one_state(pattern.storage)
    return algebra.one_state(pattern.storage, 1, lambda planes: bits.in_state(planes, 1))


def _check_state(scene: Scene, state: int) -> None:
    if not 0 <= state <= scene.world.rule.top_state:
        raise LifeError(f"the rule {scene.world.rule} has no state {state}")


def _area(scene: Scene, otherwise: Box | None = None) -> Box:
    space = scene.world.space
    box = scene.selection or space.spanned(otherwise or Box.centred([_SOUP_SIDES[space.dimensions]] * space.dimensions))
    if box.volume > MAX_FILLED_CELLS:
        raise LifeError(f"{format_size(box.size)} cells are too many to fill; select at most 10^8")
    return box


def _floating(scene: Scene) -> Floating:
    if scene.floating:
        return scene.floating
    box = scene.selection or scene.now.bounds
    if box is None:
        raise LifeError("there is nothing to select")
    cells = scene.now.cropped(box)
    return Floating(cells, scene.now - cells)


def _set_down(scene: Scene, cells: Pattern, beneath: Pattern) -> Scene:
    after = scene.edited(_laid_over(cells, beneath))
    return replace(after, selection=cells.frame, floating=Floating(cells, beneath))


def _laid_over(cells: Pattern, beneath: Pattern) -> Pattern:
    return replace(beneath, storage=(cells | beneath).storage, placement=Placement.FIXED)
