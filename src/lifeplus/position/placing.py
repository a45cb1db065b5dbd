"""Putting a pattern into a world."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box, Point, format_size, hull, subtracted
from lifeplus.base.errors import LifeError, Message, MisfitError, RuleError, except_in_lab, note
from lifeplus.position.arrangement import Arrangement, Placement, Position, SomeArrangement
from lifeplus.position.conversion import converted, homeless_states
from lifeplus.storage import CellList, Cells, algebra, inside
from lifeplus.world import NO_CHOICE, Rule, Space, World, WorldChoice, squares

_LIFE_ON_THE_PLANE = NO_CHOICE.resolved()


def placed_in(pattern: Arrangement, choice: WorldChoice, clip: bool = False) -> Position:
    """Return the position from which a game starts. `choice` overrides whatever the pattern says about its world.

    Cells that are off the board are refused, or dropped if `clip` is set.
    """
    if choice is NO_CHOICE and (world := _open_world_of(pattern)):
        return Position.of(pattern, world=world, placement=Placement.FIXED)
    whole = choice.over(WorldChoice.of(pattern.world))
    if pattern.dimensions == 3 and (whole.rule is None or whole.rule.dimensions == 2):
        pattern = _only_sheet(pattern, whole.rule)
    if not choice.colours and whole.rule and (whole.colours or 1) > 1:
        _check_takes_colours(whole.rule, whole.colours or 1)
    world = whole.resolved()
    pattern = in_states_of(pattern, world.rule)
    if choice.colours == 1 and world.rule.states == 2 and pattern.storage.planes > 1:
        pattern = replace(pattern, storage=algebra.one_state(pattern.storage))
    _check_states(pattern, world.rule)
    return replace(_fitted(moved_into(pattern, world), world.space, clip), placement=Placement.FIXED)


def _open_world_of(pattern: Arrangement) -> World | None:
    """Return the pattern's own world if that has no edges, and the pattern needs no change or check to be in it."""
    world = pattern.world or _LIFE_ON_THE_PLANE
    is_plain = pattern.storage.planes == 1 and pattern.states_under is None
    return world if is_plain and not world.space.edge and pattern.dimensions == world.space.dimensions else None


def _check_takes_colours(rule: Rule, colours: int) -> None:
    try:
        rule.with_colours(colours)
    except RuleError as error:
        advice = except_in_lab(Message("--colours 1 drops them"), Message("choose one colour on the Rule tab"))
        raise RuleError("the pattern has {} colours, but {}; {}", colours, error, advice) from None


def in_states_of(pattern: SomeArrangement, rule: Rule) -> SomeArrangement:
    """The pattern with its states converted from its own rule to `rule`. With no rule they keep their numbers.

    The pattern is refused if it has cells whose state under `rule` could only be guessed.
    """
    if (own := pattern.rule) is None:
        return _with_states_known(pattern, rule)
    if homeless := homeless_states(pattern.storage, own, rule):
        raise LifeError(
            "the pattern has cells in state {} of {}, and {} has no state like that", homeless[0], own, rule
        )
    cells = converted(pattern.storage, own, rule)
    return pattern if cells is pattern.storage else replace(pattern, storage=cells)


def engine_cells(pattern: Position) -> Cells:
    """Return the cells as an engine holds them. The states differ only if the rule strobes: see `Rule.planes`."""
    cells, rule = pattern.storage, pattern.rule
    if rule.strobes and pattern.generation % 2:
        return algebra.one_state(cells, 2)
    return algebra.within_planes(cells, rule.planes)


def pattern_cells(cells: Cells, rule: Rule) -> Cells:
    """Return an engine's cells in a pattern's states. This reverses `engine_cells`."""
    return algebra.one_state(cells) if rule.strobes else cells


def is_between_flashes(states: NDArray[np.uint8], rule: Rule) -> bool:
    """Whether some cells, in an engine's states, are of a generation at which the background does not flash."""
    return not rule.strobes or states[0] == 1


def engine_list(position: Position) -> CellList:
    """Return `engine_cells` as a list."""
    return CellList(*engine_cells(position).listed())


def with_engine_cells(position: Position, cells: Cells) -> Position:
    """Return the position with other cells, which are given in an engine's states, and with no frame."""
    return replace(position, storage=pattern_cells(cells, position.rule), frame=None)


def soup_for(rule: Rule, size: Sequence[int], density: float, seed: int) -> Arrangement:
    """Return a random soup in the rule's colours. A rule with several live states gets cells in all of them."""
    soup = Arrangement.random(size, density, seed, rule.colours)
    if rule.soup_states == rule.colours:
        return soup
    cells = soup.to_array()
    draws = np.random.PCG64(seed).jumped().random_raw(-(-cells.size // 8)).view(np.uint8)[: cells.size]
    return Arrangement.from_array(cells * (draws.reshape(cells.shape) % np.uint8(rule.soup_states) + 1))


def part_of(whole: SomeArrangement, cells: Cells) -> SomeArrangement:
    """Return some cells as a pattern that has the world and the generation of `whole`."""
    return type(whole)(cells, world=whole.world, generation=whole.generation)


def moved_into(pattern: Arrangement, world: World) -> Position:
    """Return the pattern in that world, at the place that its `placement` gives. It need not fit the board."""
    pattern = _with_states_known(pattern, world.rule)
    if pattern.dimensions < world.rule.dimensions:
        pattern = as_sheet(pattern)
    offset = _offset(pattern, world.space)
    frame = pattern.frame and pattern.frame.shifted(offset)
    if pattern.placement is Placement.CHESS:
        frame = world.space.board or frame
    storage = pattern.storage.shifted(offset) if any(offset) else pattern.storage
    return Position.of(pattern, storage=storage, frame=frame, world=world)


def _with_states_known(pattern: SomeArrangement, rule: Rule) -> SomeArrangement:
    """Give an apgcode's dying cells their states, now that the rule is known."""
    if pattern.states_under is None:
        return pattern
    cells = algebra.with_states_changed(pattern.storage, pattern.states_under(rule))
    return replace(pattern, storage=cells, states_under=None)


def as_sheet(pattern: Arrangement) -> Arrangement:
    if pattern.placement is Placement.CHESS:
        raise LifeError("squares in a volume need sheet letters, as in Bb2")
    note("The pattern is 2D and the rule is 3D, so it is played as one sheet.")
    frame = pattern.frame and Box((*pattern.frame.min, 0), (*pattern.frame.max, 0))
    return Arrangement.of(pattern, storage=algebra.as_sheet(pattern.storage), frame=frame, world=None)


def _only_sheet(pattern: Arrangement, rule: Rule | None) -> Arrangement:
    """A 3D pattern as a 2D one, if its frame is one cell thick, as an array of shape (1, h, w) or (h, w, 1) is."""
    box = pattern.frame and hull(pattern.frame, pattern.bounds)
    if not box or 1 not in box.size or pattern.placement is Placement.CHESS:
        cause = Message("the rule {} is 2D", rule.uncoloured) if rule else Message("no rule was given")
        raise LifeError("the pattern is 3D, but {}; use a 3D rule, such as D3:B1/S- or 4555", cause)
    note("The pattern is a single sheet and the rule is for the plane, so it is played in 2D.")
    thin = max(axis for axis in range(3) if box.size[axis] == 1)
    points, states = pattern.storage.listed()
    frame = Box(*(corner[:thin] + corner[thin + 1 :] for corner in box))
    return replace(pattern, storage=CellList(np.delete(points, thin, axis=1), states), frame=frame)


def _offset(pattern: Arrangement, space: Space) -> Point:
    """Return how far the pattern must move to be where its `placement` puts it in that space."""
    frame, origin = pattern.frame, (0,) * space.dimensions
    if pattern.placement is Placement.CHESS and frame and space.board:
        return subtracted(squares.point_at(origin, space.board), squares.point_at(origin, frame))
    was_on_board = pattern.space is not None and pattern.space.edge is not None
    if pattern.placement is not Placement.CENTRED or not (space.edge or was_on_board):
        return origin
    corner = frame.min if frame else _corner(pattern.space) if pattern.space else origin
    fits = frame and all(side <= (room or side) for side, room in zip(frame.size, space.sizes, strict=True))
    return subtracted(Box.centred(frame.size).min if frame and fits and space.edge else _corner(space), corner)


def _corner(space: Space) -> Point:
    return tuple(-((side or 0) // 2) for side in space.sizes)


def _check_states(pattern: Arrangement, rule: Rule) -> None:
    if (1 << pattern.storage.planes) - 1 > rule.top_state < (top := max(pattern.populations, default=0)):
        advice = (
            Message("; if those are colours, ask for more, or for 1 to drop them")
            if top <= 4 and rule.states == 2
            else ""
        )
        raise LifeError(
            "the pattern has cells in state {}, and {} has none above {}{}", top, rule, rule.top_state, advice
        )


def _fitted(pattern: Position, space: Space, clip: bool) -> Position:
    if space.edge is None or not (bounds := pattern.bounds) or (allowed := space.spanned(bounds)).holds(bounds):
        return pattern
    if clip:
        return replace(pattern, storage=algebra.cropped(pattern.storage, allowed))
    if pattern.placement is Placement.CHESS and space.board:
        points = pattern.cells()
        stray = squares.index_of(points[~inside(points, allowed)][0].tolist(), space.board)
        if all(0 <= at < squares.MAX_SIDE for at in stray):
            raise MisfitError("the square {} is off the {} board", squares.square_name(stray), space.size_text)
    raise MisfitError(
        "the pattern ({}, from {} to {}) does not fit the {} board, which starts at {}; choose a larger size, or "
        "clip it",
        format_size(bounds.size),
        bounds.min,
        bounds.max,
        space.size_text,
        allowed.min,
    )
