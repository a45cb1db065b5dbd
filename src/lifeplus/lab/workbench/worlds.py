"""Changing the rule, the size, the walls or the colours."""

from collections.abc import Set
from contextlib import suppress
from dataclasses import replace

from lifeplus.base.box import Box, Point, added, subtracted
from lifeplus.base.errors import LifeError, RuleError, note, notes_collected
from lifeplus.lab.workbench.scene import Scene
from lifeplus.position import Arrangement, Position, placed_in
from lifeplus.position.conversion import converted
from lifeplus.position.placing import as_sheet
from lifeplus.storage import CellList
from lifeplus.world import World, WorldChoice
from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.life_like_3d import LifeLike3D
from lifeplus.world.rules.neighbourhood import of_orders

RULES_OF_COUNTS = LifeLike, LifeLike3D
"""The families whose rules the page edits by ticking counts."""


def in_world(scene: Scene, choice: WorldChoice, clip: bool) -> Scene:
    """Return the scene in another world, where its present generation starts a new game.

    The colours stay, unless the new rule cannot be played in colours.
    """
    if choice.rule and not choice.colours:
        try:
            choice.rule.with_colours(scene.world.rule.colours)
        except RuleError:
            choice = replace(choice, colours=1)
    world = choice.over(WorldChoice.of(scene.world)).resolved()
    if world == scene.world:
        return scene
    scene.check_editable()
    now, offset = _converted(scene.now, world, clip)
    start, origin = scene.origin or scene.segments[0].start, None
    if start.generation < now.generation:
        with suppress(LifeError), notes_collected():
            origin, _ = _converted(start, world, clip=False)
        note("A new game starts here, at generation {:,}. Undo goes back to the old one.", now.generation)
    after = replace(Scene.of(now), origin=origin, is_edited=scene.is_edited, guide_step=scene.guide_step)
    after = replace(after, unknown=_unknown_in(world, scene.unknown, offset))
    if len(after.unknown) < len(scene.unknown):
        note("The unknown cells that have no place in this world were dropped. Undo brings them back.")
    keeps_start = (origin or now).populations == start.populations and (origin or now).generation == start.generation
    has_later_edit = len(scene.segments) > 1 or (scene.origin is not None and not scene.segment.holds_no_edit)
    keeps_all = keeps_start and not has_later_edit and now.populations == scene.now.populations
    keeps_all = keeps_all and len(after.unknown) == len(scene.unknown)
    after.segment.holds_no_edit = not has_later_edit
    return after.in_drawing_of(scene) if keeps_all else after.as_fork_of(scene)


def with_counts(
    scene: Scene, birth: Set[int] | None = None, survival: Set[int] | None = None, orders: Set[int] | None = None
) -> Scene:
    """Give the rule other counts of birth or survival, or in 3D other orders of neighbours."""
    rule = _rule_of_counts(scene)
    neighbourhood = of_orders(orders) if orders and rule.dimensions == 3 else rule.neighbourhood
    possible = frozenset(range(len(neighbourhood) + 1))
    birth, survival = rule.birth if birth is None else birth, rule.survival if survival is None else survival
    rule = replace(rule, birth=possible & birth, survival=possible & survival, neighbourhood=neighbourhood)
    return in_world(scene, WorldChoice(rule), clip=False)


def with_count(scene: Scene, part: str, count: int, on: bool) -> Scene:
    """Switch one neighbour count on or off. `part` is `birth` or `survival`."""
    counts = getattr(_rule_of_counts(scene), part)
    return with_counts(scene, **{part: counts | {count} if on else counts - {count}})


def _rule_of_counts(scene: Scene) -> LifeLike | LifeLike3D:
    if not isinstance(rule := scene.world.rule, RULES_OF_COUNTS):
        raise LifeError("the rule {} is no list of counts", rule)
    return rule


def _converted(pattern: Position, world: World, clip: bool) -> tuple[Position, Point]:
    """Convert a pattern to a world, and say how far it was moved to fit there.

    Cells with no state in the world's rule are dropped, not refused: Undo brings them back.
    """
    cells = converted(pattern.storage, pattern.rule, world.rule)
    if cells.population:
        loose = Arrangement.of(pattern, storage=cells, frame=None, world=None)
    else:
        loose = Arrangement(CellList.empty(world.rule.dimensions), generation=pattern.generation)
    if loose.dimensions < world.rule.dimensions:
        loose = as_sheet(loose)
    fitting = _fitting_best(loose, world)
    offset = subtracted(fitting.bounds.min, loose.bounds.min) if fitting.bounds and loose.bounds else ()
    return placed_in(fitting, WorldChoice.of(world), clip), offset or (0,) * world.rule.dimensions


def _unknown_in(world: World, unknown: frozenset[Point], offset: Point) -> frozenset[Point]:
    """Move the unknown cells with the pattern, and keep those on the board. 2D cells go to a volume's sheet z = 0."""
    dimensions = world.rule.dimensions
    moved = (added((*cell, 0)[:dimensions], offset) for cell in unknown if len(cell) <= dimensions)
    boxes = (Box(cell, cell) for cell in moved)
    return frozenset(box.min for box in boxes if box.is_near and world.space.spanned(box).holds(box))


def _fitting_best(pattern: Arrangement, world: World) -> Arrangement:
    """Leave the pattern where it is, unless more of it would be on the board if it were centred."""
    bounds = pattern.bounds
    if not bounds or pattern.dimensions != world.rule.dimensions or world.space.spanned(bounds).holds(bounds):
        return pattern
    centred = pattern.shifted(subtracted(Box.centred(bounds.size).min, bounds.min))
    return max(pattern, centred, key=lambda one: one.cropped(world.space.spanned(one.bounds or bounds)).population)
