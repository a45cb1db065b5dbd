"""Sets of sums, such as those on which a cell is born. There may be a million, so they are held as ranges."""

from collections.abc import Iterable

Sums = tuple[range, ...]
"""Ranges in rising order, with a gap between each range and the next."""


def merged(listed: Iterable[range]) -> Sums:
    """The sums that lie in any of the ranges."""
    runs: list[range] = []
    for start, stop in sorted((sums.start, sums.stop) for sums in listed if sums):
        if runs and start <= runs[-1].stop:
            runs[-1] = range(runs[-1].start, max(stop, runs[-1].stop))
        else:
            runs.append(range(start, stop))
    return tuple(runs)


def holds(listed: Sums, total: int) -> bool:
    return any(total in sums for sums in listed)


def within(listed: Sums, limits: range) -> Sums:
    return merged(range(max(sums.start, limits.start), min(sums.stop, limits.stop)) for sums in listed)


def complement(listed: Sums, limits: range) -> Sums:
    """The sums within the limits that are not listed."""
    inside = within(listed, limits)
    starts, stops = [limits.start, *(sums.stop for sums in inside)], [*(sums.start for sums in inside), limits.stop]
    return merged(map(range, starts, stops))


def mapped(listed: Sums, times: int = 1, plus: int = 0) -> Sums:
    """Each range with both its ends multiplied by `times`, and then moved by `plus`."""
    ends = (sorted(end * times + plus for end in (sums[0], sums[-1])) for sums in listed)
    return merged(range(first, last + 1) for first, last in ends)
