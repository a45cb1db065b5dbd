"""What some soups came to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

LIMIT = 100_000
"""Generations. This and the other limits are part of what a census means."""
MOST_SAMPLES, MOST_LONGEST = 5, 10
EXTINCT, GROWING, SETTLED, STILL, UNSETTLED = "extinct", "growing", "settled", "still", "unsettled"


@dataclass
class Counts:
    """How often each thing occurred, and the first few soups in which it did."""

    totals: Counter[str] = field(default_factory=Counter)
    samples: dict[str, list[int]] = field(default_factory=dict)

    def add(self, name: str, count: int, soups: Iterable[int]) -> None:
        if count:
            self.totals[name] += count
            self.samples[name] = sorted({*self.samples.get(name, ()), *soups})[:MOST_SAMPLES]

    def merge(self, other: "Counts") -> None:
        for name, count in other.totals.items():
            self.add(name, count, other.samples[name])

    def commonest_first(self) -> dict[str, int]:
        return dict(sorted(self.totals.items(), key=lambda item: (-item[1], item[0])))


@dataclass
class Tally:
    """It is the same however its soups are divided into batches."""

    soups: int = 0
    objects: Counts = field(default_factory=Counts)
    endings: Counts = field(default_factory=Counts)
    longest: list[tuple[int, int]] = field(default_factory=list)
    """(soup, lifespan), longest first, then by number."""
    emitters_from: int = 0
    """Earlier soups come from a census of version 1, which left those with guns and puffers as unsettled."""

    def add_lifespans(self, lifespans: Iterable[tuple[int, int]]) -> None:
        self.longest = sorted([*self.longest, *lifespans], key=lambda pair: (-pair[1], pair[0]))[:MOST_LONGEST]

    @property
    def least_lifespan(self) -> int:
        """What a later soup needs, to be among the longest-lived."""
        return self.longest[-1][1] + 1 if len(self.longest) == MOST_LONGEST else 0


def repeating(period: int) -> str:
    """The name of an ending on a board."""
    return STILL if period == 1 else f"period {period}"
