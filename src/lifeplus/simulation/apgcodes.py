"""Finding the periodic object that a whole position is, and its apgcode."""

from collections.abc import Callable

from lifeplus.base.budget import counting
from lifeplus.base.errors import FormatError
from lifeplus.objects import PeriodicObject, PlacedObject, bounded_object
from lifeplus.objects.boards import behave_alike
from lifeplus.objects.marks import in_rule
from lifeplus.position import Arrangement, Position
from lifeplus.position.placing import engine_cells
from lifeplus.position.states import without_trails
from lifeplus.simulation.boards import in_unbounded_space
from lifeplus.simulation.simulation import Simulation
from lifeplus.storage import Listing, algebra
from lifeplus.world import World
from lifeplus.world.rules import Rule

MOST_WORK = 5_000_000  # cells times the period, for working out an object's phases
_WORK_TO_RECUR = 5


def can_be_watched(pattern: Position, generations: int) -> bool:
    """Whether `object_of` follows the pattern for that long."""
    rule = pattern.rule
    work = pattern.population * generations * (len(rule.neighbourhood) // 8 if rule.reach > 1 else 1)
    return work <= MOST_WORK and not (rule.alternates or rule.stepping.fills_space)


def object_of(
    pattern: Position, most_period: int, watch: Callable[[Rule, Listing, int], PeriodicObject | None]
) -> PeriodicObject | None:
    """What the pattern does in unbounded space. `watch` is `periodic_object` or `bounded_object`."""
    if not pattern.bounds or not can_be_watched(pattern, most_period):
        return None
    cells = algebra.shifted(engine_cells(pattern), tuple(-at for at in pattern.bounds.min))
    return watch(pattern.rule, cells.listed(), most_period) if cells.bounds and cells.bounds.is_near else None


def unaffected(world: World, alone: Position, periodic: PeriodicObject | None) -> PlacedObject | None:
    """The object that `alone` is in unbounded space, if it does the same in `world` for two periods."""
    one = periodic and PlacedObject(periodic, tuple(alone.storage.listed().points[0].tolist()))
    return one if one and behave_alike(world, [one], 2 * one.periodic.period) else None


def apgcode_of(pattern: Arrangement) -> str:
    """The code of the pattern's live cells. On a board, they must do there what they do in unbounded space."""
    given = Simulation(pattern).position
    game = without_trails(given)
    if game.population > MOST_WORK:
        raise FormatError(f"an apgcode is worked out for at most {MOST_WORK:,} cells")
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
    return in_rule(periodic, given.rule).apgcode
