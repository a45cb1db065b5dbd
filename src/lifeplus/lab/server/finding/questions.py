"""Turning the Find tab's form, and what is on the board, into a search of the library."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from lifeplus.base.box import Box, Point, format_size, hull, subtracted
from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import parse_count
from lifeplus.compiler.step import has_circuit
from lifeplus.engines.jit.threads import available_threads
from lifeplus.find.arena import room_for
from lifeplus.find.job import FindJob, check_range
from lifeplus.find.known import UNKNOWN
from lifeplus.find.parents import ParentJob
from lifeplus.find.periodic import OscillatorJob, ShipJob, parse_shift
from lifeplus.find.rows.job import RowShipJob
from lifeplus.find.rows.request import check_world
from lifeplus.find.rows.strips import MOST_COLUMNS
from lifeplus.find.rules.job import RuleJob
from lifeplus.lab.workbench import Scene
from lifeplus.lab.workbench.scene import without_metadata
from lifeplus.position import Arrangement, Position, without_marks
from lifeplus.world import Space, World
from lifeplus.world.space import parse_size

_MOST_CELLS = 16_000
"""The most cells in all the generations of a search. Building a formula cannot be stopped, so it must be quick."""
_LONGEST_PERIOD, _WIDEST_MARGIN = 60, 100
_CLEARANCE = 2  # Cells that stay so far from every edge play as they do in unbounded space.
_EMPTY_BOARD = Message("the board is empty; first draw or open a pattern")

Typed = Annotated[str, Field(max_length=100)]


class Question(BaseModel, extra="forbid"):
    """The form's fields, as the user typed them. Each kind of search reads only its own."""

    kind: Literal["ship", "oscillator", "still-life", "long-ship", "parent", "rule"]
    period: Typed = ""
    shift: Typed = ""
    size: Typed = ""
    width: Typed = ""
    mirror: Typed = "any"
    margin: Typed = ""
    symmetry: Typed = ""
    generations: Typed = ""
    behaviour: Literal["ship", "oscillator"] = "ship"
    longest_period: Typed = ""
    family: Literal["totalistic", "isotropic"] = "totalistic"
    all: bool = False


@dataclass(frozen=True)
class Plan:
    """A search that is ready to run, and how its results are shown."""

    make_job: Callable[[], FindJob]
    """A job must be made on the thread that runs it."""
    space: Space
    """The space of the board, on which the results open."""
    offset: Point | None = None
    """How far each result is moved, to lie where the drawing does."""
    lists_all: bool = False
    generations: int | None = None
    """For a parent, the number of generations after which it becomes the drawing."""
    make_proof: Callable[[], FindJob] | None = None
    """If no parent is found, this search asks whether there is one of any size."""


def plan_for(question: Question, scene: Scene) -> Plan:
    """Refuse at once a question that is wrong or too large. The library checks the rest when the job is made."""
    if question.kind == "rule":
        return _rule(question, scene)
    if not has_circuit(rule := scene.world.rule.unmarked):
        raise LifeError("the rule {} cannot be searched: it has too many states or too many neighbours", rule)
    return {"parent": _parent, "long-ship": _long_ship}.get(question.kind, _in_a_box)(question, scene)


def _workers() -> int:
    """Half of the cores are left for the board."""
    return max(1, available_threads() // 2)


def _number(text: str, name: Message, most: int) -> int:
    check_range(number := parse_count(text, name), name, most)
    return number


def _margin(question: Question) -> int:
    if (margin := parse_count(question.margin, Message("the margin"))) > _WIDEST_MARGIN:
        raise LifeError("{} must be at most {:,}", Message("the margin"), _WIDEST_MARGIN)
    return margin


def _shift(question: Question, dimensions: int) -> Point:
    """Blanks may stand for the commas."""
    return parse_shift(",".join(question.shift.replace(",", " ").split()), dimensions)


def _check_size(box: Box, generations: int) -> None:
    if box.volume * generations > _MOST_CELLS:
        raise LifeError(
            "the box of {} is too large: the lab searches at most {:,} cells, counted in each generation",
            format_size(box.size),
            _MOST_CELLS,
        )


def _in_a_box(question: Question, scene: Scene) -> Plan:
    """Plan the search for a still life, an oscillator or a ship. The library's box is always centred on the origin."""
    is_still, space = question.kind == "still-life", scene.world.space
    period = 1 if is_still else _number(question.period, Message("the period"), _LONGEST_PERIOD)
    drawing = without_marks(scene.now)
    room = _room_round_drawing(question, drawing, scene.unknown_bounds) or _empty_box(question, space)
    clearance = space.clearance(room)
    is_clear = clearance is None or clearance >= _CLEARANCE
    world = scene.world.without_edges if is_clear else scene.world
    box, offset = _centred(room, world.space)
    _check_size(box, period)
    options: dict[str, Any] = {
        "rule": world,
        "symmetry": question.symmetry or None,
        "all": question.all,
        "workers": _workers(),
    }
    if scene.unknown:
        options["known"] = _known_cells(drawing, scene.unknown, box.shifted(offset))
    if question.kind == "ship":
        shift = _shift(question, space.dimensions)
        return Plan(partial(ShipJob, period, shift, box.size, **options), space, offset, question.all)
    return Plan(partial(OscillatorJob, period, box.size, **options), space, offset, question.all)


def _room_round_drawing(question: Question, drawing: Position, unknown: Box | None) -> Box | None:
    """Return the box in which the drawing may change, or None if it has no unknown cells and so is not used."""
    if not (whole := unknown and hull(unknown, drawing.bounds)):
        return None
    room = whole if question.kind == "still-life" else whole.grown(_margin(question))
    return room.overlap(drawing.space.spanned(room))


def _empty_box(question: Question, space: Space) -> Box:
    sides = parse_size(question.size)
    if len(sides) != space.dimensions or not all(sides):
        raise LifeError("the box needs {} sides, such as {}", space.dimensions, format_size([5] * space.dimensions))
    return Box.centred([*filter(None, sides)])


def _centred(room: Box, space: Space) -> tuple[Box, Point]:
    """Return the least centred box that holds the room, and the offset that takes the box there.

    Only along an unbounded axis can the box be moved. Along another it is widened.
    """
    sides, offset = [*room.size], [*subtracted(room.min, Box.centred(room.size).min)]
    for axis in space.limits:
        sides[axis], offset[axis] = max(-2 * room.min[axis], 2 * room.max[axis] + 1), 0
    return Box.centred(sides), tuple(offset)


def _known_cells(drawing: Position, unknown: frozenset[Point], box: Box) -> np.ndarray:
    cells = drawing.to_array(box).astype(np.int16)
    places = np.array([*unknown]) - box.min
    cells[tuple(places.T[::-1])] = UNKNOWN
    return cells


def _long_ship(question: Question, scene: Scene) -> Plan:
    """The ship may have any length, so it is sought in unbounded space and opens there."""
    world = scene.world.without_edges
    check_world(World(world.rule.unmarked, world.space))
    period = _number(question.period, Message("the period"), _LONGEST_PERIOD)
    job = partial(
        RowShipJob,
        period,
        _shift(question, 2),
        width=_number(question.width, Message("the width"), 2 * MOST_COLUMNS),
        rule=world,
        symmetry=None if question.mirror == "any" else question.mirror,
        all=question.all,
        workers=_workers(),
    )
    return Plan(job, world.space, lists_all=question.all)


def _parent(question: Question, scene: Scene) -> Plan:
    child, space = without_metadata(without_marks(scene.now)), scene.world.space
    if not (child.bounds and (frame := hull(child.bounds, scene.unknown_bounds))):
        raise LifeError(_EMPTY_BOARD)
    generations = _number(question.generations, Message("the number of generations"), _LONGEST_PERIOD)
    room = frame.grown(margin := _margin(question)).within_limits()
    _check_size(room_for(scene.world, room), generations)
    ignored = Arrangement.from_cells([*scene.unknown]) if scene.unknown else None
    search = partial(ParentJob, replace(child, frame=room), generations, ignored=ignored, workers=_workers())
    return Plan(partial(search, margin=margin), space, generations=generations, make_proof=partial(search, orphan=True))


def _rule(question: Question, scene: Scene) -> Plan:
    """The library searches in unbounded space, with the pattern's corner at the origin."""
    drawing = without_metadata(without_marks(scene.now))
    if not drawing.bounds:
        raise LifeError(_EMPTY_BOARD)
    longest = _number(question.longest_period, Message("the period"), _LONGEST_PERIOD)
    _check_size(drawing.bounds, 1)
    source = replace(drawing.normalized(), generation=0)
    job = partial(
        RuleJob, source, question.behaviour, longest, family=question.family, all=question.all, workers=_workers()
    )
    return Plan(job, drawing.space, drawing.bounds.min, question.all)


def on_the_board(result: Arrangement, plan: Plan) -> Position:
    """Return a result in its own rule, at its place on the board."""
    assert result.rule
    moved = result.shifted(plan.offset) if plan.offset else result
    return Position.of(moved, frame=None, world=World(result.rule, plan.space))
