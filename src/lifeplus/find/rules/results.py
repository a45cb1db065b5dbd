"""The results of a search for rules. They are held as records, and each becomes a `Result` only when it is read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError, Message, listed, note
from lifeplus.catalogue import entries
from lifeplus.find.findings import MOST_SHOWN, Findings, Result
from lifeplus.find.rules.question import Question
from lifeplus.find.rules.transitions import Range, Transitions
from lifeplus.formats import to_text
from lifeplus.identification.naming import catalogue_title
from lifeplus.identification.words import speed_in_words
from lifeplus.objects import PeriodicObject, name_of_listed_ship, name_of_object
from lifeplus.pattern import Pattern
from lifeplus.position import Position
from lifeplus.storage import Listing
from lifeplus.world import Rule, World

_CODES_KEPT = 1 << 14


@dataclass(frozen=True, eq=False)
class RangeResults(Sequence[Result]):
    source: Position
    question: Question
    records: NDArray[np.void]
    """The records have the type `FOUND`."""

    def __len__(self) -> int:
        return len(self.records)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> "RangeResults": ...
    def __getitem__(self, index: int | slice) -> "Result | RangeResults":
        if isinstance(index, slice):
            return replace(self, records=self.records[index])
        return next(iter(replace(self, records=self.records[[index]])))

    def __iter__(self) -> Iterator[Result]:
        reader = _Reader(self.source, self.question)
        return (reader.result(self.records[k : k + 1]) for k in range(len(self)))


@dataclass(frozen=True)
class _RangeResult(Result):
    rle: str

    def as_json(self) -> dict[str, object]:
        return {"rle": self.rle, "description": self.description, **self.details}


class _Reader:
    """Turns records into results. They all have the same cells and share many phases, so much work is done once."""

    def __init__(self, source: Position, question: Question) -> None:
        from lifeplus.find.rules.task import Replayer  # This loads Numba, which is slow.

        self._source, self._question, self._replayer = source, question, Replayer(question)
        self._transitions, self._empty_rule = question.transitions, question.transitions.rule(0, 0)
        self._catalogue_rules = _catalogue_rules(question.transitions)
        self._rle = to_text(self._in_rule(self._empty_rule))
        self._code_of, self._title_in = lru_cache(_CODES_KEPT)(self._code), cache(self._title)

    def result(self, one_record: NDArray[np.void]) -> Result:
        """The record is checked again, since it has come through a database."""
        *words, period, x, y, z = one_record[0].tolist()
        if not (1 <= period <= self._question.most_period and self._replayer.all_work(one_record)):
            raise LifeError("the search's database is damaged: one of its results does not work")
        rules, shift = Range(*words), (x, y, z)[: self._source.dimensions]
        least, greatest = self._transitions.spelling(*rules[:2]), self._transitions.spelling(*rules[2:])
        # Every rule of the family has the same symmetries, so an apgcode is the same in all that share the phases.
        code = self._code_of(min(self._replayer.phases(one_record[0]), key=self._rank_of_phase), period, shift)
        known = (rule for rule, words in self._catalogue_rules.items() if rules.holds(*words))
        titles = filter(None, (self._title_in(rule, period, any(shift)) for rule in known))
        name = name_of_object(self._empty_rule, code) or next(titles, None) or name_of_listed_ship(code)
        details = {"min_rule": least, "max_rule": greatest, "period": period, "shift": list(shift)}
        details |= {"apgcode": code, "name": name}
        pattern = Pattern.of(self._in_rule(self._transitions.rule(*rules[:2])))
        rle = self._rle.replace(str(self._empty_rule), least) if self._source.dimensions == 2 else to_text(pattern)
        return _RangeResult(pattern, description_of(details), details, rle)

    def _in_rule(self, rule: Rule) -> Position:
        return Position.of(self._source, world=World(rule, self._source.space))

    def _rank_of_phase(self, phase: bytes) -> tuple[int, str]:
        """An apgcode spells the phase whose spelling is shortest, and among those the first in order."""
        spelling = self._code_of(phase, 1, ()).partition("_")[2]
        return len(spelling), spelling

    def _code(self, phase: bytes, period: int, shift: Point) -> str:
        """Return the apgcode of an object that is spelled by this phase."""
        points = self._replayer.points_of(phase)
        cells = Listing(points, np.ones(len(points), np.uint8))
        return PeriodicObject(self._empty_rule, (cells,) * period, shift).apgcode

    def _title(self, rule: Rule, period: int, moves: bool) -> str | None:
        kind = "spaceship" if moves else "oscillator" if period > 1 else "still-life"
        return catalogue_title(self._in_rule(rule), kind, period)


@cache
def _catalogue_rules(transitions: Transitions) -> dict[Rule, tuple[int, int]]:
    """Return the birth and survival of each rule of a family in which the catalogue has patterns."""
    rules = dict.fromkeys(entry.world.rule for entry in entries())
    return {rule: words for rule in rules if (words := transitions.words_of(rule))}


def description_of(details: Mapping[str, Any]) -> Message:
    """Return a phrase such as `glider, period 4, c/4 diagonal; from B3/S23 to B3678/S0235678`."""
    period, shift = details["period"], details["shift"]
    speed = speed_in_words(period, shift) if any(shift) else None
    motion = Message("period {:,}", period) if speed or period > 1 else Message("a still life")
    what = listed(filter(None, [details["name"], motion, speed]))
    return Message("{}; from {} to {}", what, details["min_rule"], details["max_rule"])


@dataclass(frozen=True, repr=False)
class RuleFindings(Findings):
    """Each result's pattern has its least rule. `world` is the source's, and tells only which cells are neighbours."""

    family: str = ""

    @property
    def world_title(self) -> str:
        return self.family

    def as_rle(self) -> str | None:
        """Return what `-o` writes. A pattern has only one rule, so the results follow one another in the file."""
        shown = self.results[:MOST_SHOWN]
        if len(shown) > 1:
            note(
                "The file holds a pattern for each of {:,} rules. Only the first opens, so copy out the others.",
                len(shown),
            )
        return "\n".join(replace(one.pattern, comments=(one.description,)).to_text() for one in shown) or None
