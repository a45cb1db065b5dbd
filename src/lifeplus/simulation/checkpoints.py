"""A few kept generations of a game, from which any other can be played again."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from lifeplus.base import memory
from lifeplus.engines.driver import Driver, Snapshot

_MOST_KEPT = 24
_MOST_BYTES = 256 << 20
_LEAST_GAP = 12  # generations


class Checkpoints(NamedTuple):
    snapshots: tuple[Snapshot, ...]
    """They are in order of generation. The oldest is never dropped."""

    def including(self, now: Snapshot) -> "Checkpoints":
        """Return these checkpoints and a copy of `now`, less any for which there is no room."""
        if now.generation - self.snapshots[-1].generation < _LEAST_GAP:
            return self
        size = now.cells.nbytes + 1
        room = min(_MOST_KEPT, _MOST_BYTES // size)
        while room and not memory.fits(4 * room * size):
            room //= 2
        kept = [*self.snapshots, Snapshot(now.generation, now.cells.detached())] if room else [self.snapshots[0]]
        while len(kept) > max(room + 1, 2):
            del kept[least_needed([snapshot.generation for snapshot in kept])]
        return Checkpoints(tuple(kept))

    def replayed(self, generation: int, driver: Driver) -> Snapshot:
        """Play to that generation from the nearest checkpoint before it."""
        start = next(kept for kept in reversed(self.snapshots) if kept.generation <= generation)
        return driver.later(start, generation - start.generation)


def least_needed(generations: Sequence[int]) -> int:
    """Return the index of the generation to drop, out of three or more.

    The gaps are kept in proportion to their age, so a recent generation is quick to replay.
    """
    at = generations
    return min(range(1, len(at) - 1), key=lambda k: log(at[k + 1] - at[k - 1]) - log(at[-1] - at[k]))
