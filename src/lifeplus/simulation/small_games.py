"""The endings of small games in unbounded space, from the search's compiled code.

That code takes seconds to compile and a moment to load, so it is used only once a process has spent about as long on
such games without it. It finds the same ending as `CycleDetector` does, or none.
"""

import math
import threading
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lifeplus.base import clock
from lifeplus.engines import jit
from lifeplus.engines.driver import Snapshot
from lifeplus.objects import recurrences
from lifeplus.simulation.cycle_detection import Ending
from lifeplus.simulation.outcome import Outcome
from lifeplus.storage import BitPlanes
from lifeplus.world import Rule, World
from lifeplus.world.rules.stepping import Conditions

if TYPE_CHECKING:
    from lifeplus.objects.compiled.player import SoupPlayer

MOST_POPULATION = 10**8
"""No small game ever has more cells than this."""
_MOST_VOLUME, _MOST_GENERATIONS = 4096, 30_000
_WORK_SHARE = 0.02  # the share of a census's limit of work; a game that never ends then wastes only milliseconds
_SECONDS_TO_COMPILE = 8
_LEAST_GAMES = 4  # one slow game does not show that more will follow


class _Usage:
    """The small games that this process has played the slow way."""

    games, seconds = 0, 0.0


def is_small(world: World, start: Snapshot) -> bool:
    """Whether the compiled code can play the game.

    It never does while work is being counted, since the count must not depend on what the process has done before.
    """
    bounds, rule = start.cells.bounds, world.rule
    fits = bounds and bounds.is_near and bounds.volume <= _MOST_VOLUME and start.cells.planes == 1
    is_plain = isinstance(rule.stepping, Conditions) and not (world.space.edge or rule.alternates)
    return bool(fits and is_plain and not clock.current().counts_work and not jit.refusal())


def played_slowly(seconds: float) -> None:
    """Record that a small game took that long without the compiled code."""
    _Usage.games += 1
    _Usage.seconds += seconds


def ending_of(world: World, start: Snapshot) -> Ending | None:
    """Return the ending of a small game. Return None if it does not end soon, or the code is not yet worth loading."""
    if not _is_worth_loading():
        return None
    player, box = _player(world.rule, threading.get_ident()), start.cells.bounds
    assert box
    soup = player.packed(BitPlanes.window(start.cells, box).to_array()[np.newaxis])
    (result,) = player.play(soup, np.zeros(1, np.int64), np.zeros(1, np.uint8))
    if result["lifespan"] < 0:
        return None
    lifespan = int(result["lifespan"])
    since, cells = start.generation + lifespan, player.ash_at(result, lifespan).shifted(box.min)
    periods, velocities = player.periods_and_velocities(result)
    if len(velocities) != 1:
        return Ending(Outcome("settled" if velocities else "extinct", since), Snapshot(since, cells))
    period = math.lcm(*periods)
    shift = tuple(round(period * speed) for speed in velocities.pop())
    sooner = (period // factor for factor in range(2, max(periods) + 1) if period % factor == 0)
    if any(recurrences(cells, ((delay, player.ash_at(result, lifespan + delay)) for delay in sooner))):
        return None  # its objects change places, so the whole repeats sooner than they do
    return Ending(Outcome.repeating(since, period, shift), Snapshot(since + period, cells.shifted(shift)))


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


@lru_cache(maxsize=8)
def _player(rule: Rule, thread: int) -> "SoupPlayer":
    from lifeplus.objects.compiled.player import SoupPlayer

    return SoupPlayer(rule, _MOST_VOLUME, _MOST_GENERATIONS, _WORK_SHARE)
