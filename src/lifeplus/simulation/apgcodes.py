"""Finding the object or objects that a whole position is, and its apgcode."""

from collections.abc import Callable, Sequence

from lifeplus.base.budget import counting
from lifeplus.base.errors import FormatError
from lifeplus.engines.small_patterns import is_small
from lifeplus.objects import (
    Ash,
    PeriodicObject,
    PlacedObject,
    bounded_object,
    can_be_listed,
    can_be_split,
    in_unbounded_space,
    periodic_object,
    split_fully,
)
from lifeplus.objects.seams import on_board
from lifeplus.position import Arrangement, Position, engine_cells, placed_in, without_trails
from lifeplus.simulation.simulation import Simulation, check_playable
from lifeplus.storage import Listing, algebra
from lifeplus.world import NO_CHOICE, Rule, World

MOST_WORK = 5_000_000  # cells times the period, for working out an object's phases
_WORK_TO_RECUR = 5  # units of work, within which a pattern must come back to get an apgcode
_SHORT_PERIOD = 64
_SAMPLES = 16  # generations of a cycle, at which its objects are checked


def can_be_watched(pattern: Position, generations: int) -> bool:
    """Whether `object_of` is able to play the pattern for that many generations."""
    rule = pattern.rule
    work = pattern.population * generations * (len(rule.neighbourhood) // 8 if rule.reach > 1 else 1)
    return work <= MOST_WORK and not (rule.alternates or rule.stepping.fills_space)


def object_of(
    pattern: Position, most_period: int, watch: Callable[[Rule, Listing, int], PeriodicObject | None]
) -> PeriodicObject | None:
    """Return the object that the pattern is in unbounded space. `watch` is `periodic_object` or `bounded_object`."""
    if not pattern.bounds or not can_be_watched(pattern, most_period):
        return None
    cells = algebra.shifted(engine_cells(pattern), tuple(-at for at in pattern.bounds.min))
    return watch(pattern.rule, cells.listed(), most_period) if cells.bounds and cells.bounds.is_near else None


def unaffected(world: World, alone: Position, periodic: PeriodicObject | None) -> PlacedObject | None:
    """Return `periodic` at the place of `alone`, if it behaves in `world` for two periods as in unbounded space."""
    one = periodic and PlacedObject(periodic, tuple(alone.storage.listed().points[0].tolist()))
    return one if one and Ash(world, [one]).holds_for(2 * one.periodic.period) else None


def lasting_objects(pattern: Position, period: int) -> Sequence[PlacedObject] | None:
    """Return the objects of a pattern that repeats on a board, if they make up all of it throughout its period."""
    if not (can_be_split(pattern.world.rule) and can_be_listed(pattern)):
        return None
    objects, rest = split_fully(pattern.world, engine_cells(pattern))
    return objects if not rest.population and objects_last(pattern, objects, period) else None


def objects_last(pattern: Position, objects: Sequence[PlacedObject], period: int) -> bool:
    """Whether the game is still just these objects, at generations spread over its period.

    A ship that is going to bounce off a wall or a reflector is an object only for a while.
    """
    ash, simulation = Ash(pattern.world, objects), Simulation(pattern)
    for later in sorted({period * sample // _SAMPLES for sample in range(1, _SAMPLES + 1)}) if objects else ():
        simulation.step(pattern.generation + later - simulation.generation)
        if not algebra.equal(engine_cells(simulation.position), on_board(pattern.space, ash.at(later))):
            return False
    return True


def apgcode_of(pattern: Arrangement) -> str:
    """Return the code of the pattern's live cells. On a board, they must do there what they do in unbounded space."""
    given = placed_in(pattern, NO_CHOICE)
    game = without_trails(given)
    periodic = _small_object(game) or _any_object(game)
    return periodic.in_rule(given.rule).apgcode


def _small_object(game: Position) -> PeriodicObject | None:
    """Most objects are small and come back soon. Watching for that costs far less than starting a simulation."""
    cells = engine_cells(game)
    return periodic_object(game.rule, cells.listed(), _SHORT_PERIOD) if is_small(game.world, cells) else None


def _any_object(game: Position) -> PeriodicObject:
    check_playable(game.world)
    if game.population > MOST_WORK:
        raise FormatError("an apgcode is worked out for at most {:,} cells", MOST_WORK)
    start = in_unbounded_space(game)
    with counting():
        outcome = Simulation(start).run(seconds=_WORK_TO_RECUR, max_population=20 * (start.population + 100))
    periodic = outcome.since == start.generation and outcome.period and object_of(start, outcome.period, bounded_object)
    if game.world.space.edge and not unaffected(game.world, start, periodic or None):
        raise FormatError(
            "only still lifes, oscillators and spaceships have apgcodes, and this was not found to be one that "
            "the board's edges leave unchanged; one that leans on a wall, or reaches round and meets itself, has none"
        )
    if not periodic:
        raise FormatError(
            "only still lifes, oscillators and spaceships have apgcodes, and this was not found to be one"
        )
    return periodic
