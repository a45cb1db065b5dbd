"""2D rules that go by where the live neighbours are: Hensel's letters, as in `B3/S2-i34q`, and MAP."""

import re
from collections.abc import Sequence

from lifeplus.base.errors import RuleError
from lifeplus.world.rules import shapes
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.life_like import LifeLike, Parts
from lifeplus.world.rules.neighbourhood import MOORE, Matrix, Neighbourhood, turned

_MAP = re.compile(r"MAP([\w+/]{86}|[\w+/]{22}|[\w+/]{6})(?:==)?(?:/(\d{1,3}))?", re.ASCII | re.IGNORECASE)


class NonTotalistic(BirthSurvival):
    by_shape = True

    @classmethod
    def of(
        cls, birth: shapes.Shapes, survival: shapes.Shapes, neighbourhood: Neighbourhood, states: int
    ) -> BirthSurvival:
        """A Life-like rule instead, if counts can say it."""
        births, survivals = (shapes.as_counts(part, neighbourhood) for part in (birth, survival))
        if births is None or survivals is None:
            return cls(birth, survival, neighbourhood, states)
        return LifeLike(births, survivals, neighbourhood, states)

    @classmethod
    def parse(cls, text: str) -> BirthSurvival | None:
        if "_" not in text and (table := _MAP.fullmatch("".join(text.split()))):
            states = int(table[2] or 2)
            return cls.of(*shapes.from_map(table[1], states), states)
        parts = Parts.of(text)
        if parts is None or not parts.has_letters:
            return None
        if parts.mark:
            raise RuleError("letters after a count need all eight neighbours, so they cannot go with V or H")
        return cls.of(shapes.from_letters(parts.birth), shapes.from_letters(parts.survival), MOORE, parts.states)

    def _spelling(self) -> str:
        birth, survival = shapes.as_letters(self.birth), shapes.as_letters(self.survival)
        if birth is not None and survival is not None and self.neighbourhood == MOORE:
            return str(Parts(birth, survival, "", self.states))
        table = shapes.as_map(self.birth, self.survival, self.neighbourhood, self.states)
        return f"{table}/{self.states}" if self.states > 2 else table

    @property
    def symmetries(self) -> Sequence[Matrix]:
        return [matrix for matrix in self.neighbourhood.symmetries if self._is_kept_by(matrix)]

    def _is_kept_by(self, matrix: Matrix) -> bool:
        offsets = self.neighbourhood.offsets
        bits = [1 << offsets.index(turned(offset, matrix)) for offset in offsets]
        return all(
            sum(bit for k, bit in enumerate(bits) if shape >> k & 1) in part
            for part in (self.birth, self.survival)
            for shape in part
        )
