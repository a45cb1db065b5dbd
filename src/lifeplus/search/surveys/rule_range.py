"""The rules between a least and a greatest."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import shake_256
from itertools import count

from lifeplus.base.errors import LifeError, Message, RuleError
from lifeplus.base.quantities import abridged, counted, whole_number
from lifeplus.world import Rule, WorldChoice
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.non_totalistic import NonTotalistic

MOST_RULES = 1 << 20

Cases = frozenset[int]
"""Counts of live neighbours. If either end of the range is non-totalistic they are shapes, with a bit a neighbour."""


class RuleRange:
    """A rule in the range is the least rule, plus some of the conditions that only the greatest rule has.

    A condition is birth or survival on a count, or on all the shapes that neither end of the range can tell apart.
    The rules are numbered, and each bit of a rule's number says whether the rule has one of those conditions.
    """

    def __init__(self, least: str | Rule, greatest: str | Rule) -> None:
        self.least, self.greatest = ends = end_of_range(least), end_of_range(greatest)
        if len({(rule.neighbourhood, rule.states) for rule in ends}) > 1:
            raise RuleError("{} and {} must have the same neighbours and number of states", self.least, self.greatest)
        # Take a family that can spell every rule between. The letters for hexagons cannot spell most MAP rules.
        families = [type(rule) for rule in ends if isinstance(rule, NonTotalistic)]
        self._shape_family = NonTotalistic if NonTotalistic in families else next(iter(families), None)
        self._symmetries = [matrix for matrix in self.least.symmetries if matrix in self.greatest.symmetries]
        self._least_cases, greatest_cases = self._cases(self.least), self._cases(self.greatest)
        for part, low, high in zip(("birth", "survival"), self._least_cases, greatest_cases, strict=True):
            if extra := low - high:
                neighbours = counted(min(extra).bit_count() if self._shape_family else min(extra), "neighbour")
                raise RuleError(
                    "the least rule, {}, has {} on {} where the greatest, {}, has not",
                    self.least,
                    part,
                    neighbours,
                    self.greatest,
                )
        self._conditions = [
            (part, cases)
            for part in (0, 1)
            for cases in sorted(
                set(map(self._equivalent_cases, greatest_cases[part] - self._least_cases[part])), key=min
            )
        ]
        self.size: int = 2 ** len(self._conditions)

    def _cases(self, rule: BirthSurvival) -> list[Cases]:
        """Return the rule's cases of birth, and its cases of survival."""
        if rule.by_shape or not self._shape_family:
            return [rule.birth, rule.survival]
        shapes = range(1 << len(rule.neighbourhood))
        return [frozenset(one for one in shapes if one.bit_count() in part) for part in (rule.birth, rule.survival)]

    def _equivalent_cases(self, case: int) -> Cases:
        turned = self.least.neighbourhood.turned_shape
        return frozenset([turned(case, matrix) for matrix in self._symmetries] if self._shape_family else [case])

    def rule(self, number: int) -> Rule:
        parts = list(self._least_cases)
        for bit, (part, cases) in enumerate(self._conditions):
            if number >> bit & 1:
                parts[part] |= cases
        if self._shape_family:
            return self._shape_family.of(parts[0], parts[1], self.least.neighbourhood, self.least.states)
        return replace(self.least, birth=parts[0], survival=parts[1])

    def how_many(self, sample: int | None) -> int:
        wanted = self.size if sample is None else min(whole_number(sample, Message("the sample"), least=1), self.size)
        if wanted > MOST_RULES:
            raise LifeError(
                "a survey takes at most {:,} rules, not {}; narrow the range, or take fewer with --sample",
                MOST_RULES,
                abridged(wanted),
            )
        return wanted

    def numbers(self, wanted: int, seed: bytes) -> Sequence[int]:
        """Return the numbers of so many rules, drawn evenly, in rising order. A larger sample includes a smaller."""
        if wanted == self.size:
            return range(self.size)
        chosen, draws = set[int](), count()
        while len(chosen) < wanted:
            digest = shake_256(b"%s:rule:%d" % (seed, next(draws))).digest(self.size.bit_length())
            chosen.add(int.from_bytes(digest) % self.size)
        return sorted(chosen)


def end_of_range(text: str | Rule) -> BirthSurvival:
    world = WorldChoice.from_keywords(text if isinstance(text, Rule) else str(text)).resolved()
    if not isinstance(world.rule, BirthSurvival):
        raise RuleError("a range needs rules of birth and survival, such as B3/S23 or 4555, not {}", world.rule)
    if world.space.edge or world.rule.colours > 1:
        raise RuleError("the rules of a range have one colour and no board, so give {} alone", world.rule.uncoloured)
    return world.rule
