"""The endings of small games in unbounded space, from the search's compiled code.

That code takes seconds to compile and a moment to load, so a `Simulation` uses it only once a process has spent about
as long on such games without it. It finds the same ending as `CycleDetector` does, or none.
"""

import math
import threading
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lifeplus.base import clock
from lifeplus.base.box import Box, Point
from lifeplus.compiler.step import has_circuit
from lifeplus.engines import jit
from lifeplus.engines.driver import Snapshot
from lifeplus.objects import can_be_split
from lifeplus.simulation.cycle_detection import Ending
from lifeplus.simulation.outcome import Outcome
from lifeplus.storage import BitPlanes, Cells, States
from lifeplus.world import Rule, World
from lifeplus.world.rules.stepping import Conditions

if TYPE_CHECKING:
    from lifeplus.objects.compiled.player import SoupPlayer

MOST_POPULATION = 10**8
"""No small game ever has more cells than this."""
_MOST_VOLUME, _MOST_GENERATIONS = 4096, 30_000
_MOST_SPARSE_VOLUME, _LONGEST_SIDE = 1 << 18, 1024  # for a start that has few cells in a large box
_WORK_SHARE = 0.02  # the share of a census's limit of work; a game that never ends then wastes only milliseconds
_SECONDS_TO_COMPILE = 8
_LEAST_GAMES = 4  # one slow game does not show that more will follow
_PLAYERS_KEPT = 8

_thread = threading.local()


class _Usage:
    """The small games that this process has played the slow way."""

    games, seconds = 0, 0.0


def is_small(world: World, start: Snapshot) -> bool:
    """Whether a `Simulation` should offer the game to the compiled code.

    It never does while work is being counted, since the count must not depend on what the process has done before.
    """
    bounds, is_plain = start.cells.bounds, isinstance(world.rule.stepping, Conditions) and start.cells.planes == 1
    is_quick = bounds and bounds.volume <= _MOST_VOLUME and is_plain and not clock.current().counts_work
    return bool(is_quick and can_play(world) and fits(start.cells))


@lru_cache(maxsize=8)
def can_play(world: World) -> bool:
    """Whether the compiled code can play in this world."""
    rule = world.rule
    is_plain = has_circuit(rule) and can_be_split(rule) and rule.unmarked is rule and not rule.alternates
    return is_plain and not world.space.edge and not jit.refusal()


def fits(cells: Cells) -> bool:
    """Whether the compiled code has room for a game that starts with these cells."""
    bounds = cells.bounds
    is_compact = (
        bounds and bounds.is_near and bounds.volume <= _MOST_SPARSE_VOLUME and max(bounds.size) <= _LONGEST_SIDE
    )
    return bool(is_compact and cells.population <= _MOST_VOLUME)


def played_slowly(seconds: float) -> None:
    """Record that a small game took that long without the compiled code."""
    _Usage.games += 1
    _Usage.seconds += seconds


def ending_of(world: World, start: Snapshot) -> Ending | None:
    """Return the ending of a small game. Return None if it does not end soon, or the code is not yet worth loading."""
    if not (_is_worth_loading() and (game := played(world.rule, start))):
        return None
    stop = (game.outcome.since or 0) + (game.outcome.period or 0)
    cells = game.player.ash_at(game.result, stop - start.generation).shifted(game.corner)
    return Ending(game.outcome, Snapshot(stop, cells))


class SmallGame(NamedTuple):
    """A game that has ended. Its player holds the ash until this thread plays another game in the same rule."""

    outcome: Outcome
    player: "SoupPlayer"
    result: np.void
    corner: Point
    """Where the player's origin is."""


def played(rule: Rule, start: Snapshot) -> SmallGame | None:
    """Play a game that `fits`, in a world that the code `can_play`. Return None if it does not end soon."""
    player, (states, box) = player_for(rule), _as_array(start.cells)
    soup = player.packed(states[np.newaxis], start.cells.planes)
    (result,) = player.play(soup, np.zeros(1, np.int64), np.zeros(1, np.uint8))
    outcome = _outcome(player, result, start.generation) if result["lifespan"] >= 0 else None
    return SmallGame(outcome, player, result, box.min) if outcome else None


def _as_array(cells: Cells) -> tuple[States, Box]:
    """Return the states in a box round the cells. On so few cells, this is quicker than `BitPlanes.window`."""
    if isinstance(cells, BitPlanes) and cells.box.volume <= _MOST_VOLUME and max(cells.box.size) <= _LONGEST_SIDE:
        return cells.to_array(), cells.box
    box, (points, states) = cells.bounds, cells.listed()
    assert box
    array = np.zeros(box.size[::-1], np.uint8)
    array[tuple((points - box.min).T[::-1])] = states
    return array, box


def _outcome(player: "SoupPlayer", result: np.void, first_generation: int) -> Outcome | None:
    lifespan = int(result["lifespan"])
    periods, velocities = player.periods_and_velocities(result)
    if len(velocities) != 1:
        return Outcome("settled" if velocities else "extinct", first_generation + lifespan)
    period = math.lcm(*periods)
    shift = tuple(round(period * speed) for speed in velocities.pop())
    sooner = [period // factor for factor in range(2, max(periods) + 1) if period % factor == 0]
    if sooner and player.has_same_shape_at(result, sooner):
        return None  # its objects change places, so the whole repeats sooner than they do
    return Outcome.repeating(first_generation + lifespan, period, shift)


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


def player_for(rule: Rule) -> "SoupPlayer":
    """Return this thread's player. The first call for a rule compiles or loads the code."""
    if not hasattr(_thread, "players"):
        from lifeplus.objects.compiled.player import SoupPlayer

        _thread.players = lru_cache(maxsize=_PLAYERS_KEPT)(SoupPlayer)
    player: SoupPlayer = _thread.players(rule, _MOST_VOLUME, _MOST_GENERATIONS, _WORK_SHARE)
    return player
