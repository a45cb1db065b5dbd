"""How soon a second signal may follow a first through an eater, a reflector or a conduit.

A signal disturbs the cells that differ from what they would be without it. While no cell has both signals' disturbances
in its neighbourhood, the two passages are exactly one laid over the other. So only the gaps at which they touch need
to be played, and only from the first touch on.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, work
from lifeplus.engines.sparse import stepped
from lifeplus.storage import CellList, Listing, Points, algebra, among, distinct
from lifeplus.world import World, block

_LONGEST_PASSAGE = 4096


class Passage(NamedTuple):
    """One signal's way through a still life or oscillator. Generations count from when the signal is put in."""

    without_signal: Callable[[int], Listing]
    """The cells at each generation, had there been no signal."""
    with_signal: Callable[[int], CellList]
    length: int
    """By this generation nothing is left of the signal but ships, which are well on their way."""
    arrival: int = 0
    """Until this generation the signal is in flight, and another signal must not disturb it."""
    handover: tuple[int, Points] | None = None
    """When an output is taken off the board, as the next conduit would take it, and the output's cells."""


def repeat_time(world: World, passage: Passage, period: int) -> int | None:
    """Return the least gap from which on every gap works. Gaps are multiples of the target's `period`.

    The result is None for a passage that is too long to try.
    """
    if passage.length > _LONGEST_PASSAGE:
        return None
    passage = passage._replace(with_signal=cache(passage.with_signal))
    contacts = _contacts(passage)
    for gap in range(passage.length // period * period, 0, -period):
        touching = np.flatnonzero(contacts.diagonal(gap))
        if len(touching) and not _both_pass(world, passage, gap, int(touching[0]), int(touching[-1])):
            return gap + period
    return period


def without_all(cells: CellList, points: Points) -> CellList | None:
    """Take the points out of the cells. Return None unless all of the points were there."""
    gone = among(cells.points, points)
    return CellList(cells.points[~gone], cells.states[~gone]) if gone.sum() == len(points) else None


def _as_rows(cells: Listing) -> Points:
    """Return a row of x, y and state for each cell."""
    return np.column_stack(cells)


def _contacts(passage: Passage) -> NDArray[np.bool_]:
    """Return a square table that says, for any two generations, whether some cell sees a disturbance in both."""
    disturbed = []
    for generation in range(passage.length + 1):
        scene = _as_rows(passage.with_signal(generation).listed())
        clock.spend(work.PER_GENERATION_COMPARED + len(scene) * work.PER_CELL_COMPARED)
        both = np.concatenate([_as_rows(passage.without_signal(generation)), scene])
        firsts, copies = distinct(both)
        disturbed.append(both[firsts[np.bincount(copies) == 1], :2])
    around = np.array(block(2), np.int64)
    times = np.repeat(np.arange(len(disturbed)), [len(points) * len(around) for points in disturbed])
    firsts, cells = distinct((np.concatenate(disturbed)[:, np.newaxis] + around).reshape(-1, 2))
    # Each cell has a bit for each generation, which is set if the cell then sees a disturbance.
    when = np.zeros((len(firsts), len(disturbed) // 8 + 1), np.uint8)
    np.bitwise_or.at(when, (cells, times // 8), (1 << times % 8).astype(np.uint8))
    by_generation = np.split(cells, np.searchsorted(times, np.arange(1, len(disturbed))))
    rows = np.array([np.bitwise_or.reduce(when[seeing], axis=0) for seeing in by_generation])
    return np.unpackbits(rows, axis=1, count=len(disturbed), bitorder="little").astype(bool)


def _overlaid(passage: Passage, gap: int, generation: int) -> CellList:
    """Return the cells as they would be if neither signal felt the other. `generation` is the second signal's."""
    own = _as_rows(passage.without_signal(generation))
    first, second = (_as_rows(passage.with_signal(generation + ahead).listed()) for ahead in (gap, 0))
    clock.spend(work.PER_GENERATION_COMPARED + len(first) * work.PER_CELL_COMPARED)
    rows = np.concatenate([first[among(first, second) | ~among(first, own)], second[~among(second, own)]])
    return CellList.from_unsorted(rows[:, :2], rows[:, 2].astype(np.uint8))


def _both_pass(world: World, passage: Passage, gap: int, first_touch: int, last_touch: int) -> bool:
    """Play two signals `gap` generations apart, and return whether each ends as it would have alone."""
    cells = _overlaid(passage, gap, first_touch)
    for now in range(first_touch + 1, passage.length + 2):
        cells = stepped(world, cells)
        if passage.handover and passage.handover[0] in (now, now + gap):
            if not (rest := without_all(cells, passage.handover[1])):
                return False
            cells = rest
        if now + gap == passage.arrival and not algebra.equal(cells, _overlaid(passage, gap, now)):
            return False
        if now > last_touch and (now - last_touch) % 8 == 1 and algebra.equal(cells, _overlaid(passage, gap, now)):
            return True
    return algebra.equal(cells, _overlaid(passage, gap, passage.length + 1))
