"""Winding back ships and other objects that have not met."""

from dataclasses import replace

from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import counted, whole_number
from lifeplus.objects import Ash, can_be_listed
from lifeplus.objects.meetings import split_before_meeting
from lifeplus.objects.seams import on_board
from lifeplus.position import Position, engine_cells, in_states_of, pattern_cells, without_trails
from lifeplus.simulation import advanced

_MOST_GENERATIONS = 10**15


def separate_objects(position: Position) -> Ash:
    """Return the objects that the position consists of, though they may be about to meet. Refuse any other cells."""
    if not can_be_listed(position) or position.rule.alternates:
        raise LifeError("the pattern cannot be split into objects: it is too large, or its rules alternate")
    objects, rest = split_before_meeting(position.world, engine_cells(position))
    if rest.population:
        raise LifeError(
            "only ships, still lifes and oscillators that have not met can be wound back; the cell {} is in none",
            tuple(rest.points[0].tolist()),
        )
    return Ash(position.world, objects)


def earlier(position: Position, objects: Ash, generations: int) -> Position | None:
    """Return the position with each of its objects wound back, if that really evolves into the position.

    The count of generations stops at 0, or at 1 if a background that strobes is full then.
    """
    cells, generation = on_board(position.space, objects.at(-generations)), position.generation - generations
    if not position.space.holds(cells.points).all():
        return None
    generation = max(generation, generation % position.rule.background_period)
    before = replace(position, storage=pattern_cells(cells, position.rule), generation=generation)
    return before if advanced(before, generations) == position else None


def comes_from_infinity(position: Position, objects: Ash) -> bool:
    """Whether the objects of a position in unbounded space can be wound back by any number of generations."""
    ago = objects.generations_since_apart()
    return ago is not None and earlier(position, objects, ago) is not None


def rewound(position: Position, generations: int) -> Position:
    """Return the position so many generations earlier, without its marks, or raise an error that says why not."""
    generations = whole_number(generations, Message("the number of generations"))
    if generations > _MOST_GENERATIONS:
        raise LifeError("a pattern can be wound back by at most {:,} generations", _MOST_GENERATIONS)
    if not (generations and position.population):
        return position
    game = without_trails(position)
    if not (before := earlier(game, separate_objects(game), generations)):
        raise LifeError(
            "the pattern cannot be wound back by {}: its objects would have met each other, or an edge",
            counted(generations, "generation"),
        )
    return replace(in_states_of(before, position.rule), world=position.world)
