"""When some cells come back, in place or farther on.

`recurrences` answers that for cells that are known at the start. Where a game may first have to enter its cycle,
`CycleDetector` answers it, and `search/cycles.py` does the same for boards in compiled code.

Three other loops look for a period, for speed. `periodic.py` must remember each phase's shape anyway. Compiled code
cannot call it, so `compiled/object_cache.py` has its own loop. `splitting.py` compares the hashes of all components at
once, to choose those that are worth playing alone.
"""

from collections.abc import Callable, Iterable, Iterator
from math import isqrt
from typing import NamedTuple

from lifeplus.base.box import Box, Point, subtracted
from lifeplus.storage import Cells, algebra, among


class Recurrence(NamedTuple):
    period: int
    shift: Point


def recurrences(
    start: Cells,
    later: Iterable[tuple[int, Cells]],
    shifts: Callable[[int, Cells], Iterable[Point]] | None = None,
    window: Box | None = None,
    *,
    among_others: bool = False,
) -> Iterator[Recurrence]:
    """Yield each delay after which the cells of `start` are back, and how far they have moved.

    `later` gives the delays to try, each with the game's cells at that time. It is read only as far as is needed.
    `shifts(delay, cells)` gives the shifts to try, best first. By default the corners of the two boxes are matched.

    The whole generation must equal `start`, once that is shifted. With a `window`, which moves with the shift, only
    the cells within the window must. With `among_others`, it is enough that every place of `start` is occupied.
    """

    def is_back(cells: Cells, shift: Point) -> bool:
        if among_others:
            return bool(among(start.listed().points + shift, cells.listed().points).all())
        seen = algebra.cropped(cells, window.shifted(shift)) if window else cells
        return algebra.equal(algebra.shifted(start, shift) if any(shift) else start, seen)

    for delay, cells in later:
        if window or among_others or cells.population == start.population:
            tried = shifts(delay, cells) if shifts else [subtracted(corner(cells), corner(start))]
            if shift := next((shift for shift in tried if is_back(cells, shift)), None):
                yield Recurrence(delay, shift)


def corner(cells: Cells) -> Point:
    """Return the least corner of the box round the cells, or the origin if there are none."""
    return cells.bounds.min if cells.bounds else (0,) * cells.dimensions


def divisors(number: int) -> list[int]:
    """Return the divisors in rising order. The least period of a cycle divides every other period."""
    small = [divisor for divisor in range(1, isqrt(number) + 1) if number % divisor == 0]
    return sorted({*small, *(number // divisor for divisor in small)})
