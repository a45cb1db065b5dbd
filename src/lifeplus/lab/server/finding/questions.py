"""Turning the Find tab's form, and what is on the board, into a search of the library."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from lifeplus.base.box import Box, Point, format_size, hull, subtracted
from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import parse_count
from lifeplus.engines.jit.threads import available_threads
from lifeplus.find.arena import room_for
from lifeplus.find.job import FindJob, check_searchable
from lifeplus.find.known import UNKNOWN
from lifeplus.find.parents import ParentJob
from lifeplus.find.periodic import OscillatorJob, ShipJob, parse_shift
from lifeplus.find.rows.job import RowShipJob
from lifeplus.find.rows.request import check_world
from lifeplus.find.rows.strips import MOST_COLUMNS
from lifeplus.find.rules.job import RuleJob
from lifeplus.lab.server.finding.drawing import MOST_CELLS, Drawing
from lifeplus.lab.workbench import Scene
from lifeplus.lab.workbench.scene import without_metadata
from lifeplus.objects import seams
from lifeplus.pattern import Pattern
from lifeplus.position import Arrangement, Placement, Position, without_marks
from lifeplus.storage import CellList
from lifeplus.world import Space, World
from lifeplus.world.space import parse_size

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
    """The space in which the results open. It is the board's, unless they need more room."""
    offset: Point | None = None
    """How far each result is moved, to lie where the drawing does."""
    lists_all: bool = False
    generations: int | None = None
    """For a parent, the number of generations after which it becomes the drawing."""
    make_proof: Callable[[], FindJob] | None = None
    """If no parent is found, this search asks whether there is one of any size."""
    phase: int = 0
    """The generation of a result that is the drawing. It is 1 if the drawing's background has strobed on."""


def plan_for(question: Question, scene: Scene) -> Plan:
    """Refuse at once a question that is wrong or too large. The library checks the rest when the job is made."""
    check_searchable(scene.world.rule.unmarked)
    return {"parent": _parent, "long-ship": _long_ship, "rule": _rule}.get(question.kind, _in_a_box)(question, scene)


def _workers() -> int:
    """Half of the cores are left for the board."""
    return max(1, available_threads() // 2)


def _number(text: str, name: Message, most: int, least: int = 1) -> int:
    with suppress(LifeError):
        if least <= (number := parse_count(text, name)) <= most:
            return number
    raise LifeError("{} must be a whole number from {} to {}", name, least, most)


def _margin(question: Question) -> int:
    return _number(question.margin, Message("the margin"), _WIDEST_MARGIN, least=0)


def _shift(question: Question, dimensions: int, period: int) -> Point:
    """Blanks may stand for the commas."""
    if len(numbers := question.shift.replace(",", " ").split()) != dimensions:
        raise LifeError("the shift needs {} numbers, such as {}", dimensions, "1" + ", 0" * (dimensions - 1))
    return parse_shift(",".join(numbers), dimensions, period)


def _is_clear(space: Space, box: Box) -> bool:
    clearance = space.clearance(box)
    return clearance is None or clearance >= _CLEARANCE


def _check_size(box: Box, generations: int) -> None:
    if box.volume * generations > MOST_CELLS:
        raise LifeError(
            "the box of {} is too large: the lab searches at most {:,} cells, counted in each generation",
            format_size(box.size),
            MOST_CELLS,
        )


def _in_a_box(question: Question, scene: Scene) -> Plan:
    """Plan the search for a still life, an oscillator or a ship. The library's box is always centred on the origin."""
    is_still, space = question.kind == "still-life", scene.world.space
    period = 1 if is_still else _number(question.period, Message("the period"), _LONGEST_PERIOD)
    shift = _shift(question, space.dimensions, period) if question.kind == "ship" else None
    drawing = Drawing.of(scene, scene.unknown) if scene.unknown else None
    if drawing and drawing.bounds:
        room = drawing.bounds.grown(0 if is_still else _margin(question))
    else:
        room = _empty_box(question, space)
    if _is_clear(space, room):
        world = scene.world.without_edges
    elif shift and any(shift[axis] for axis in space.limits):  # The board has no room for this ship to fly.
        world = scene.world.without_edges
        space = world.space
    else:
        world = scene.world
        room = room_for(world, room) if drawing else room
    box, offset = _centred(room, world.space)
    _check_size(box, period)
    phase = scene.now.generation % world.rule.background_period if drawing else 0
    options: dict[str, Any] = {
        "rule": world,
        "symmetry": question.symmetry or None,
        "known": drawing and _known_cells(drawing, box.shifted(offset), phase),
        "all": question.all,
        "workers": _workers(),
    }
    job = partial(ShipJob, period, shift) if shift else partial(OscillatorJob, period)
    offset = subtracted(offset, drawing.moved) if drawing else offset
    return Plan(partial(job, box.size, **options), space, offset, question.all, phase=phase)


def _empty_box(question: Question, space: Space) -> Box:
    with suppress(LifeError):
        if len(sides := parse_size(question.size)) == space.dimensions and all(sides):
            return Box.centred([*filter(None, sides)])
    raise LifeError("the box needs {} sides, such as {}", space.dimensions, format_size([5] * space.dimensions))


def _centred(room: Box, space: Space) -> tuple[Box, Point]:
    """Return the least centred box that holds the room, and the offset that takes the box there.

    Only along an unbounded axis can the box be moved. Along another it is widened.
    """
    sides, offset = [*room.size], [*subtracted(room.min, Box.centred(room.size).min)]
    for axis in space.limits:
        sides[axis], offset[axis] = max(-2 * room.min[axis], 2 * room.max[axis] + 1), 0
    return Box.centred(sides), tuple(offset)


def _known_cells(drawing: Drawing, box: Box, phase: int) -> np.ndarray:
    """Return a grid for each generation up to the drawing's phase. Nothing is known of the earlier ones."""
    cells = drawing.position.to_array(box).astype(np.int16)
    cells[tuple((drawing.unknown - box.min).T[::-1])] = UNKNOWN
    return np.array([*[np.full_like(cells, UNKNOWN)] * phase, cells])


def _long_ship(question: Question, scene: Scene) -> Plan:
    """The ship may have any length, so it is sought in unbounded space and opens there."""
    world = scene.world.without_edges
    check_world(World(world.rule.unmarked, world.space))
    period = _number(question.period, Message("the period"), _LONGEST_PERIOD)
    job = partial(
        RowShipJob,
        period,
        _shift(question, 2, period),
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
    """The library searches in unbounded space, so the results open there. It puts the corner at the origin."""
    drawing = Drawing.of(scene, frozenset())
    if not (bounds := drawing.bounds):
        raise LifeError(_EMPTY_BOARD)
    longest = _number(question.longest_period, Message("the period"), _LONGEST_PERIOD)
    _check_size(bounds, 1)
    source = replace(drawing.position.normalized(), generation=0)
    job = partial(
        RuleJob, source, question.behaviour, longest, family=question.family, all=question.all, workers=_workers()
    )
    return Plan(job, scene.world.without_edges.space, subtracted(bounds.min, drawing.moved), question.all)


def on_the_board(result: Pattern, plan: Plan) -> Position:
    """Return a result in its own rule, at its place on the board."""
    assert result.rule
    shown = result.advanced(plan.phase) if plan.phase else result
    cells = (shown.shifted(plan.offset) if plan.offset else shown).storage
    if plan.space.is_torus:
        cells = seams.on_board(plan.space, CellList(*cells.listed()))
    return Position.of(
        shown, storage=cells, frame=None, placement=Placement.FIXED, world=World(result.rule, plan.space)
    )
