"""Compiled code that finds the paths which have come to a state that was met before.

The *state* of a path at some length is all that decides how the path can go on to be a wanted ship: its last 2P rows,
the kind of its next place, and which shorter periods it still has. States are compared in full, never by a hash alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import compiled, inner
from lifeplus.engines.jit.intrinsics import mixed
from lifeplus.find.rows.strips import Paths, Strip


class _States(NamedTuple):
    paths: Paths
    full_period_from: NDArray[np.int64]
    start: int
    rows: int
    kinds_of_place: int

    @classmethod
    def of(cls, strip: Strip, paths: Paths) -> "_States":
        return cls(paths.copy(), strip.full_period_from(paths), strip.start, 2 * strip.phases, strip.kinds_of_place)


def repeat_themselves(strip: Strip, paths: Paths, checked: int) -> NDArray[np.bool_]:
    """Return which paths reach the same state twice. No path does so within its first `checked` rows."""
    repeats = np.zeros(len(paths), np.bool_)
    _mark_own_repeats(_States.of(strip, paths), checked, repeats)
    return repeats


def repeat_any(strip: Strip, paths: Paths) -> NDArray[np.bool_]:
    """Return which sorted paths reach a state that a shorter path, or an earlier path of equal length, has reached.

    Dropping those never loses the first of the shortest ships, since the other path would lead to an earlier ship.
    """
    differs = np.ones((len(paths), paths.shape[1] + 1), np.bool_)
    differs[1:, :-1] = paths[1:] != paths[:-1]
    shared = np.maximum(differs.argmax(axis=1), strip.start)
    states = int((paths.shape[1] - shared).sum())
    repeats_at = np.zeros(len(paths), np.int64)
    _mark_repeats(_States.of(strip, paths), shared, np.zeros(2 << states.bit_length(), np.int64), repeats_at)
    return repeats_at.astype(np.bool_)


@inner
def _are_equal(states: _States, one: int, length: int, other: int, other_length: int) -> bool:
    """Compare the state of one path at some length with the state of another."""
    for back in range(1, states.rows + 1):
        if states.paths[one, length - back] != states.paths[other, other_length - back]:
            return False
    lengths = states.full_period_from
    for prime in range(lengths.shape[1]):
        if (length < lengths[one, prime]) != (other_length < lengths[other, prime]):
            return False
    return (length - other_length) % states.kinds_of_place == 0


@compiled
def _mark_own_repeats(states: _States, checked: int, repeats: NDArray[np.bool_]) -> None:
    for path in range(len(repeats)):
        for length in range(checked + 1, states.paths.shape[1] + 1):
            for shorter in range(states.start + 1, length):
                repeats[path] |= _are_equal(states, path, length, path, shorter)


@inner
def _is_new(states: _States, table: NDArray[np.int64], path: int, length: int) -> bool:
    """Add a state to a hash table, unless it is there. An entry is `length << 32 | path`, or 0 in an empty slot."""
    slot, mask = 0, len(table) - 1
    for back in range(1, states.rows + 1):
        slot = mixed(slot + states.paths[path, length - back])
    slot &= mask
    while table[slot] != 0:
        if _are_equal(states, path, length, table[slot] & 0xFFFFFFFF, table[slot] >> 32):
            return False
        slot = slot + 1 & mask
    table[slot] = length << 32 | path
    return True


@compiled
def _mark_repeats(
    states: _States, shared: NDArray[np.int64], table: NDArray[np.int64], repeats_at: NDArray[np.int64]
) -> None:
    """Set the length at which each path first repeats a state. A path's first `shared` rows are the previous path's."""
    for length in range(states.start + 1, states.paths.shape[1] + 1):
        for path in range(len(shared)):
            if length <= shared[path]:
                repeats_at[path] = repeats_at[path - 1]
            elif not repeats_at[path] and not _is_new(states, table, path, length):
                repeats_at[path] = length
