"""The choices that make up a totalistic or an isotropic rule, and ranges of rules as bits.

A *condition* is a count of live neighbours, or in an isotropic rule a shape in all its orientations. A *transition* is
a condition together with the cell's own state, such as `B3a` or `S2`. Its number is the condition's number, plus
`SURVIVAL` if the cell is alive. A rule is two words, for birth and for survival, with a bit for each condition.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.errors import RuleError
from lifeplus.engines.jit.records import integers
from lifeplus.world import Rule
from lifeplus.world.grids import block
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.life_like import LifeLike, RuleString
from lifeplus.world.rules.life_like_3d import LifeLike3D
from lifeplus.world.rules.neighbourhood import Neighbourhood
from lifeplus.world.rules.non_totalistic import WITH_LETTERS
from lifeplus.world.rules.shapes import as_letters, with_count

SURVIVAL = 64


class Range(NamedTuple):
    """The rules that have every transition of a least rule, and no transition that a greatest rule lacks."""

    least_birth: int
    least_survival: int
    greatest_birth: int
    greatest_survival: int

    def holds(self, birth: int, survival: int) -> bool:
        lacking = self.least_birth & ~birth | self.least_survival & ~survival
        return not (lacking or birth & ~self.greatest_birth or survival & ~self.greatest_survival)


RANGE = integers(*Range._fields)
FOUND = integers(*Range._fields, "period", "x", "y", "z")
"""A range of rules, with the pattern's period and shift in those rules."""


@dataclass(frozen=True)
class Transitions:
    """The transitions of one family of rules."""

    neighbourhood: Neighbourhood
    is_isotropic: bool

    @cached_property
    def conditions(self) -> list[frozenset[int]]:
        """The shapes or the one count of each condition. The first two are no neighbours, and the first one alone."""
        around = self.neighbourhood
        if not self.is_isotropic:
            return [frozenset([count]) for count in range(len(around) + 1)]
        return _isotropic_conditions(around)

    @cached_property
    def weights(self) -> NDArray[np.int64]:
        """A weight for each cell of a block. The weights of the live cells add up to an index into `by_weight`."""
        size = len(self.neighbourhood)
        weights = [1 << size, *(1 << k for k in range(size))] if self.is_isotropic else [SURVIVAL, *[1] * size]
        weight_at = dict(zip(self.neighbourhood.with_centre, weights, strict=True))
        return np.array([weight_at.get(offset, 0) for offset in block(self.neighbourhood.grid.dimensions)], np.int64)

    @cached_property
    def by_weight(self) -> NDArray[np.uint8]:
        """The transition for each sum of weights."""
        if not self.is_isotropic:
            return np.arange(2 * SURVIVAL, dtype=np.uint8)
        births = np.zeros(1 << len(self.neighbourhood), np.uint8)
        for number, shapes in enumerate(self.conditions):
            births[list(shapes)] = number
        return np.concatenate([births, births + SURVIVAL])

    def _cases(self, word: int) -> frozenset[int]:
        return frozenset().union(*(cases for number, cases in enumerate(self.conditions) if word >> number & 1))

    def spelling(self, birth: int, survival: int) -> str:
        """Return `str(self.rule(birth, survival))`. For an isotropic rule this way is many times quicker."""
        if not self.is_isotropic:
            return str(self.rule(birth, survival))
        masks, letters_of = _spelling_by_count(self)
        births, survivals = ("".join([letters_of(word & mask) for mask in masks]) for word in (birth, survival))
        return str(RuleString(births, survivals, self.neighbourhood, 2))

    def rule(self, birth: int, survival: int) -> BirthSurvival:
        births, survivals = self._cases(birth), self._cases(survival)
        if self.is_isotropic:
            return WITH_LETTERS[self.neighbourhood].of(births, survivals, self.neighbourhood, 2)
        kind = LifeLike if self.neighbourhood.grid.dimensions == 2 else LifeLike3D
        return kind(births, survivals, self.neighbourhood)

    def between(self, least: BirthSurvival | None, greatest: BirthSurvival | None) -> Range:
        """Return the rules of this family that lie between two rules of any family, and have no birth on 0."""
        every = (1 << len(self.conditions)) - 1
        low = self._words(least, in_full=False) if least else (0, 0)
        high = self._words(greatest, in_full=True) if greatest else (every, every)
        if low[0] & 1:
            raise RuleError("rules with birth on 0 neighbours (B0) are not searched, and {} has it", least)
        if not Range(*low, *high).holds(*low):
            raise RuleError("no rule of this family lies between {} and {}", least, greatest)
        return Range(*low, high[0] & ~1, high[1])

    def words_of(self, rule: Rule) -> tuple[int, int] | None:
        """Return a rule's birth and survival, or None if the rule is not of this family."""
        if not isinstance(rule, BirthSurvival) or rule.top_state > 1 or rule.neighbourhood != self.neighbourhood:
            return None
        words = self._words(rule, in_full=True)
        return words if words == self._words(rule, in_full=False) else None

    def _words(self, rule: BirthSurvival, in_full: bool) -> tuple[int, int]:
        """Return the conditions that a rule has in full, or else those of which it has any part."""
        if rule.by_shape and not self.is_isotropic:
            conditions = [with_count(count, self.neighbourhood) for count in range(len(self.conditions))]
        elif self.is_isotropic and not rule.by_shape:
            conditions = [frozenset([min(shapes).bit_count()]) for shapes in self.conditions]
        else:
            conditions = self.conditions
        birth, survival = (
            sum(1 << k for k, cases in enumerate(conditions) if (cases <= part if in_full else cases & part))
            for part in (rule.birth, rule.survival)
        )
        return birth, survival


@cache
def _isotropic_conditions(around: Neighbourhood) -> list[frozenset[int]]:
    conditions: list[frozenset[int]] = []
    for shape in sorted(range(1 << len(around)), key=int.bit_count):
        if not any(shape in shapes for shapes in conditions):
            conditions.append(frozenset(around.turned_shape(shape, matrix) for matrix in around.symmetries))
    return conditions


@cache
def _spelling_by_count(family: Transitions) -> tuple[list[int], Callable[[int], str]]:
    """Return a mask of the conditions of each count, and a function that spells the conditions of one count."""
    masks = [0] * (len(family.neighbourhood) + 1)
    for number, shapes in enumerate(family.conditions):
        masks[min(shapes).bit_count()] |= 1 << number
    return masks, cache(lambda word: as_letters(family._cases(word), family.neighbourhood) or "")
