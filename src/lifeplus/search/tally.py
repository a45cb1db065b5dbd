"""The counts of objects and endings that some soups came to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from lifeplus.base.errors import Message
from lifeplus.objects import commonest_first

LIMIT = 100_000
"""The most generations that a soup is played for. This and the other limits are part of what a census means."""
MOST_SAMPLES, MOST_LONGEST = 5, 10
EXTINCT, GROWING, SETTLED, STILL, UNSETTLED = "extinct", "growing", "settled", "still", "unsettled"
_Row = tuple[object, ...]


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
        return commonest_first(self.totals)


@dataclass
class Tally:
    """What a number of soups came to. It is the same however those soups were divided into batches."""

    soups: int = 0
    objects: Counts = field(default_factory=Counts)
    endings: Counts = field(default_factory=Counts)
    longest: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of a soup's number and its lifespan. The longest life comes first, and of equals the earliest soup."""

    @property
    def by_kind(self) -> dict[str, Counts]:
        """The counts, under the names that the databases give them in the column `kind`."""
        return {"object": self.objects, "ending": self.endings}

    def add_lifespans(self, lifespans: Iterable[tuple[int, int]]) -> None:
        self.longest = sorted([*self.longest, *lifespans], key=lambda pair: (-pair[1], pair[0]))[:MOST_LONGEST]

    @property
    def least_lifespan(self) -> int:
        """The lifespan that a later soup needs, to be among the longest-lived."""
        return self.longest[-1][1] + 1 if len(self.longest) == MOST_LONGEST else 0


def ending_in_words(ending: str) -> Message:
    """Return the stored name of an ending as text that can be translated."""
    period = ending.removeprefix("period ")
    return Message(ending) if period == ending else Message("period {}", period)


def repeating(period: int) -> str:
    """Return the name of the ending of a soup that repeats on a board."""
    return STILL if period == 1 else f"period {period}"


def are_sound(numbers: list[_Row], totals: list[_Row], samples: list[_Row]) -> bool:
    """Check a stored tally, since SQLite has no checksums and lets any column hold anything.

    The rows of `numbers` must hold only whole numbers. The other rows must hold a kind, a name and a whole number.
    """
    named = [*totals, *samples]
    figures = [*chain(*numbers), *(row[2] for row in named)]
    return (
        all(kind in ("object", "ending") and isinstance(name, str) for kind, name, _ in named)
        and all(isinstance(figure, int) and figure >= 0 for figure in figures)
        and all(total for *_, total in totals)
    )
