"""2D rules that go by where the live neighbours are. They are spelled with letters, as in `B3/S2-i34q`, or as a MAP."""

import re
from collections.abc import Sequence
from functools import cached_property

from lifeplus.base.errors import RuleError
from lifeplus.world.grids import Matrix
from lifeplus.world.rules import shapes
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.counting import Counting
from lifeplus.world.rules.life_like import LifeLike, RuleString
from lifeplus.world.rules.neighbourhood import HEXAGONAL, MOORE, Neighbourhood
from lifeplus.world.rules.spelling import compact

_MAP = re.compile(r"MAP([\w+/]{86}|[\w+/]{22}|[\w+/]{6})(?:==)?(?:/(\d{1,3}))?", re.ASCII | re.IGNORECASE)
_EVERY_SHAPE = range(256)


class NonTotalistic(BirthSurvival):
    by_shape = True
    _lettered_neighbourhood = MOORE
    """An isotropic rule of this neighbourhood is spelled with letters. Any other rule is spelled as a MAP."""

    @classmethod
    def of(
        cls, birth: shapes.Shapes, survival: shapes.Shapes, neighbourhood: Neighbourhood, states: int
    ) -> BirthSurvival:
        """The rule with those shapes. It is a `LifeLike` if counts are enough to describe it."""
        births, survivals = (shapes.as_counts(part, neighbourhood) for part in (birth, survival))
        if births is None or survivals is None:
            return cls(birth, survival, neighbourhood, states)
        return LifeLike(births, survivals, neighbourhood, states)

    @classmethod
    def parse(cls, text: str) -> BirthSurvival | None:
        if "_" not in text and (table := _MAP.fullmatch("".join(text.split()))):
            states = int(table[2] or 2)
            return cls.of(*shapes.from_map(table[1], states), states)
        if (parts := RuleString.parse(text)) is None or not parts.letters:
            return None
        family = HexagonalIsotropic if parts.letters & set("OMP") else NonTotalistic
        if parts.neighbourhood != family._lettered_neighbourhood:
            raise RuleError(
                "the letters o, m and p are for hexagons, so the rule must end in H"
                if family is HexagonalIsotropic
                else "letters after a count need all eight neighbours, so they cannot go with V or H"
            )
        birth, survival = (shapes.from_letters(part, parts.neighbourhood) for part in (parts.birth, parts.survival))
        return family.of(birth, survival, parts.neighbourhood, parts.states)

    def _spelling(self) -> str:
        if self.neighbourhood == self._lettered_neighbourhood:
            birth, survival = (shapes.as_letters(part, self.neighbourhood) for part in (self.birth, self.survival))
            if birth is not None and survival is not None:
                return str(RuleString(birth, survival, self.neighbourhood, self.states))
        table = shapes.as_map(self.birth, self.survival, self.neighbourhood, self.states)
        return f"{table}/{self.states}" if self.states > 2 else table

    @property
    def counting(self) -> Counting:
        return super().counting._replace(shape_name=self._shape_name)

    def _shape_name(self, shape: int) -> str:
        if not self._spelling().startswith(("MAP", "W")):
            alike = frozenset(self.neighbourhood.turned_shape(shape, matrix) for matrix in self.symmetries)
            return shapes.as_letters(alike, self.neighbourhood) or ""
        return ""

    @cached_property
    def symmetries(self) -> Sequence[Matrix]:
        turned, parts = self.neighbourhood.turned_shape, (self.birth, self.survival)
        return [
            matrix
            for matrix in self.neighbourhood.symmetries
            if all(turned(shape, matrix) in part for part in parts for shape in part)
        ]


class HexagonalIsotropic(NonTotalistic):
    """A rule such as `B2o/S2m34H`. Golly cannot read those letters, so a rule that came as a MAP stays a MAP."""

    _lettered_neighbourhood = HEXAGONAL


WITH_LETTERS = {MOORE: NonTotalistic, HEXAGONAL: HexagonalIsotropic}
"""The neighbourhoods whose isotropic rules are spelled with letters, and the class of those rules."""


class Wolfram(NonTotalistic):
    """One of Wolfram's elementary rules, such as `W110`. As in Golly, each row gives births in the row below it."""

    @classmethod
    def parse(cls, text: str) -> "Wolfram | None":
        if not (match := re.fullmatch(r"W([0-9]{1,9})", compact(text))):
            return None
        if (number := int(match[1])) % 2 or number > 254:
            raise RuleError("a one-dimensional rule has an even number up to 254, since an odd one fills empty space")
        return cls(
            frozenset(shape for shape in _EVERY_SHAPE if number >> _cells_above(shape) & 1), frozenset(_EVERY_SHAPE)
        )

    def _spelling(self) -> str:
        return f"W{sum({1 << _cells_above(shape) for shape in self.birth})}"


def _cells_above(shape: int) -> int:
    """The three neighbours above, as a number whose highest bit is the north-west one."""
    return (shape & 1) << 2 | shape & 2 | shape >> 2 & 1
