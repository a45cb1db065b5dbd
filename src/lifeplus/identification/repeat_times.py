"""How soon a second signal may follow a first.

While no cell has both signals' disturbances in its neighbourhood, two passages are exactly one laid over the other. So
only the gaps at which they touch are played, and only from then on.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, work
from lifeplus.engines.sparse import stepped
from lifeplus.storage import CellList, Listing, algebra
from lifeplus.storage.cells import Points
from lifeplus.storage.points import among, distinct
from lifeplus.world import World
from lifeplus.world.grids import block

_LONGEST_PASSAGE = 4096


class Passage(NamedTuple):
    """One signal's way through a still life or oscillator. Generations count from when the signal is put in."""

    standing: Callable[[int], Listing]
    """The cells without the signal."""
    scene: Callable[[int], CellList]
    """The cells with it."""
    length: int
    """By then nothing is left of it but ships, well on their way."""
    arrival: int = 0
    """Until then it is in flight, and another signal must leave it be."""
    handover: tuple[int, Points] | None = None
    """When an output is taken off the board, as the next conduit would take it, and its cells."""


def repeat_time(world: World, passage: Passage, period: int) -> int | None:
    """The least gap that works, along with every longer one. Gaps are multiples of the target's `period`."""
    if passage.length > _LONGEST_PASSAGE:
        return None
    passage = passage._replace(scene=cache(passage.scene))
    contacts = _contacts(passage)
    for gap in range(passage.length // period * period, 0, -period):
        touching = np.flatnonzero(contacts.diagonal(gap))
        if len(touching) and not _both_pass(world, passage, gap, int(touching[0]), int(touching[-1])):
            return gap + period
    return period


def without(cells: CellList, points: Points) -> CellList | None:
    """None unless they are all there."""
    gone = among(cells.points, points)
    return CellList(cells.points[~gone], cells.states[~gone]) if gone.sum() == len(points) else None


def _rows(cells: Listing) -> Points:
    return np.column_stack(cells)


def _contacts(passage: Passage) -> NDArray[np.bool_]:
    """[one generation, another]: whether some cell sees what is disturbed in both."""
    disturbed = []
    for generation in range(passage.length + 1):
        own, scene = _rows(passage.standing(generation)), _rows(passage.scene(generation).listed())
        clock.spend(work.PER_GENERATION_COMPARED + len(scene) * work.PER_CELL_COMPARED)
        both = np.concatenate([own, scene])
        firsts, copies = distinct(both)
        disturbed.append(both[firsts[np.bincount(copies) == 1], :2])
    around = np.array(block(2), np.int64)
    times = np.repeat(np.arange(len(disturbed)), [len(points) * len(around) for points in disturbed])
    firsts, cells = distinct((np.concatenate(disturbed)[:, np.newaxis] + around).reshape(-1, 2))
    when = np.zeros((len(firsts), len(disturbed) // 8 + 1), np.uint8)  # a bit for each generation
    np.bitwise_or.at(when, (cells, times // 8), (1 << times % 8).astype(np.uint8))
    each = np.split(cells, np.searchsorted(times, np.arange(1, len(disturbed))))
    rows = np.array([np.bitwise_or.reduce(when[own], axis=0) for own in each])
    return np.unpackbits(rows, axis=1, count=len(disturbed), bitorder="little").astype(bool)


def _overlaid(passage: Passage, gap: int, generation: int) -> CellList:
    """The cells if neither signal had felt the other. The generation is the second one's."""
    own = _rows(passage.standing(generation))
    first, second = (_rows(passage.scene(generation + ahead).listed()) for ahead in (gap, 0))
    clock.spend(work.PER_GENERATION_COMPARED + len(first) * work.PER_CELL_COMPARED)
    rows = np.concatenate([first[among(first, second) | ~among(first, own)], second[~among(second, own)]])
    rows = rows[distinct(rows[:, :2])[0]]
    return CellList.from_unsorted(rows[:, :2], rows[:, 2].astype(np.uint8))


def _both_pass(world: World, passage: Passage, gap: int, first_touch: int, last_touch: int) -> bool:
    cells: CellList | None = _overlaid(passage, gap, first_touch)
    for now in range(first_touch + 1, passage.length + 2):
        assert cells is not None
        cells = stepped(world, cells)
        if passage.handover and passage.handover[0] in (now, now + gap):
            cells = without(cells, passage.handover[1])
        if cells is None or (now + gap == passage.arrival and not algebra.equal(cells, _overlaid(passage, gap, now))):
            return False
        if now > last_touch and (now - last_touch) % 8 == 1 and algebra.equal(cells, _overlaid(passage, gap, now)):
            return True
    assert cells is not None
    return algebra.equal(cells, _overlaid(passage, gap, passage.length + 1))
