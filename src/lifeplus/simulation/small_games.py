"""The endings of small games in unbounded space, from the search's compiled code.

That code takes seconds to compile and a moment to load, so a `Simulation` uses it only once a process has spent about
as long on such games without it. It finds the same ending as `CycleDetector` does, or none.
"""

import math
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.compiler.step import has_circuit
from lifeplus.engines import jit
from lifeplus.engines.driver import Snapshot
from lifeplus.objects import can_be_split
from lifeplus.position import Position, engine_cells
from lifeplus.simulation.cycle_detection import Ending
from lifeplus.simulation.outcome import Outcome
from lifeplus.storage import BitPlanes, Cells, bits
from lifeplus.world import Rule, World
from lifeplus.world.rules.stepping import Conditions

if TYPE_CHECKING:
    from lifeplus.objects.compiled.player import Results, SoupPlayer

MOST_POPULATION = 10**8
"""No small game ever has more cells than this."""
_MOST_VOLUME, _MOST_GENERATIONS = 4096, 30_000
_MOST_SPARSE_VOLUME, _LONGEST_SIDE = 1 << 18, 1024  # for a start that has few cells in a large box
_WORK_SHARE = 0.02  # the share of a census's limit of work; a game that never ends then wastes only milliseconds
_SECONDS_TO_COMPILE = 8
_LEAST_GAMES = 4  # one slow game does not show that more will follow
_PLAYERS_KEPT = 8
_ALL_LIFESPANS = np.zeros(0, np.int64)  # A player that keeps no longest lifespans measures every one.

_idle_players: deque["SoupPlayer"] = deque(maxlen=_PLAYERS_KEPT)
_lending = threading.Lock()


class _Usage:
    """The small games that this process has played the slow way."""

    games, seconds = 0, 0.0


def is_small(world: World, start: Snapshot) -> bool:
    """Whether a `Simulation` should offer the game to the compiled code.

    It never does while work is being counted, since the count must not depend on what the process has done before.
    """
    bounds, is_plain = start.cells.bounds, isinstance(world.rule.stepping, Conditions) and start.cells.planes == 1
    is_compact = bounds and bounds.is_near and bounds.volume <= _MOST_VOLUME
    return bool(is_compact and is_plain and not clock.current().counts_work and can_play(world))


@lru_cache(maxsize=8)
def can_play(world: World) -> bool:
    """Whether the compiled code can play in this world."""
    rule = world.rule
    is_plain = has_circuit(rule) and can_be_split(rule) and rule.unmarked is rule and not rule.alternates
    return is_plain and not world.space.edge and not jit.refusal()


def played_slowly(seconds: float) -> None:
    """Record that a small game took that long without the compiled code."""
    _Usage.games += 1
    _Usage.seconds += seconds


def ending_of(world: World, start: Snapshot) -> Ending | None:
    """Return the ending of a small game. Return None if it does not end soon, or the code is not yet worth loading."""
    if not (_is_worth_loading() and (planes := _as_planes(start.cells))):
        return None
    with lent_player(world.rule) as player:
        results = player.play(player.soups_of_planes([planes]), _ALL_LIFESPANS, np.zeros(1, np.uint8))
        (outcome,) = _outcomes(player, results, [start.generation], [None])
        if not outcome:
            return None
        stop = (outcome.since or 0) + (outcome.period or 0)
        cells = player.ash_at(results[0], stop - start.generation).shifted(planes.box.min)
    return Ending(outcome, Snapshot(stop, cells))


def outcomes_of(world: World, starts: Sequence[Position], cancelled: NDArray[np.uint8]) -> list[Outcome | None]:
    """Return the outcome of each game in one world, with its objects.

    A game gives None if the compiled code cannot play it, if it does not end soon, or if the work is cancelled.
    """
    planes = [_as_planes(engine_cells(start)) for start in starts] if can_play(world) else [None] * len(starts)
    generations = [start.generation for start, cells in zip(starts, planes, strict=True) if cells]
    outcomes = list[Outcome | None]()
    if generations:
        with lent_player(world.rule) as player:
            soups = player.soups_of_planes([cells for cells in planes if cells])
            while (done := len(outcomes)) < len(soups) and not cancelled[0]:
                results = player.play(soups[done:], _ALL_LIFESPANS, cancelled)
                outcomes += _outcomes(player, results, generations[done : done + len(results)], player.objects(results))
    in_turn = iter(outcomes)
    return [next(in_turn, None) if cells else None for cells in planes]


def _as_planes(cells: Cells) -> BitPlanes | None:
    """Return the cells in a box round them, or None if the compiled code has no room for a game that starts so.

    On so few cells, this is quicker than `BitPlanes.window`.
    """
    if (
        isinstance(cells, BitPlanes)
        and math.prod(size := cells.box.size) <= _MOST_VOLUME
        and max(size) <= _LONGEST_SIDE
    ):
        return cells
    box = cells.bounds
    if not (box and box.is_near and box.volume <= _MOST_SPARSE_VOLUME and max(box.size) <= _LONGEST_SIDE):
        return None
    if cells.population > _MOST_VOLUME:
        return None
    (points, states), array = cells.listed(), np.zeros(box.size[::-1], np.uint8)
    array[tuple((points - box.min).T[::-1])] = states
    return BitPlanes(np.array([bits.packed(array >> plane & 1) for plane in range(cells.planes)]), box)


def _outcomes(
    player: "SoupPlayer", results: "Results", generations: Sequence[int], objects: Sequence[dict[str, int] | None]
) -> Iterator[Outcome | None]:
    """Yield the outcome of each of the player's results, for games that started at those generations."""
    from lifeplus.objects.compiled.ash_detection import NO_PERIOD, NOT_ASH, UNKNOWN_PERIOD

    listed = 0
    for (groups, lifespan, period, _), first, left in zip(results.tolist(), generations, objects, strict=True):
        if groups == NOT_ASH or period == UNKNOWN_PERIOD:
            yield None
        elif period == NO_PERIOD or not groups:
            yield Outcome("settled" if groups else "extinct", first + lifespan, objects=left)
        else:
            yield Outcome.repeating(first + lifespan, period, player.shift_of(player.found[listed], period), left)
        listed += groups


def _is_worth_loading() -> bool:
    if _Usage.games < _LEAST_GAMES or _Usage.seconds < jit.seconds_to_load():
        return False
    return _Usage.seconds > _SECONDS_TO_COMPILE or _is_compiled()


@lru_cache(maxsize=1)
def _is_compiled() -> bool:
    from lifeplus.engines.jit.code_cache import NotCompiledError, compiling_refused

    try:
        with compiling_refused():
            import lifeplus.objects.compiled.soups  # noqa: F401
    except NotCompiledError:
        return False
    return True


@contextmanager
def lent_player(rule: Rule) -> Iterator["SoupPlayer"]:
    """Lend a player that no other thread is using. The first call for a rule compiles or loads the code.

    Players are kept between calls, because a new one has to learn the common objects again.
    """
    from lifeplus.objects.compiled.player import SoupPlayer

    with _lending:
        if player := next((idle for idle in reversed(_idle_players) if idle.rule == rule), None):
            _idle_players.remove(player)
    player = player or SoupPlayer(rule, _MOST_VOLUME, _MOST_GENERATIONS, _WORK_SHARE)
    yield player
    with _lending:
        _idle_players.append(player)
