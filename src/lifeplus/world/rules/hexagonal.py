"""Isotropic rules on hexagons, such as `B2o/S2m34H`. The letters o, m and p are chemistry's ortho, meta and para."""

import re
from functools import cache

from lifeplus.base.errors import RuleError
from lifeplus.world.rules import shapes
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.life_like import Parts
from lifeplus.world.rules.neighbourhood import HEXAGONAL
from lifeplus.world.rules.non_totalistic import NonTotalistic

_RING = (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)
_ONE_OF_EACH: dict[int, dict[str, tuple[int, ...]]] = {  # places on the ring
    2: {"o": (0, 1), "m": (0, 2), "p": (0, 3)},
    3: {"o": (0, 1, 2), "m": (0, 1, 3), "p": (0, 2, 4)},
    4: {"o": (0, 1, 2, 3), "m": (0, 1, 2, 4), "p": (0, 1, 3, 4)},
}


@cache
def _classes(count: int) -> dict[str, shapes.Shapes]:
    bits = [1 << HEXAGONAL.offsets.index(offset) for offset in _RING]
    return {
        letter: frozenset(sum(bits[(way * at + turn) % 6] for at in places) for turn in range(6) for way in (1, -1))
        for letter, places in _ONE_OF_EACH.get(count, {}).items()
    }


_NOTATION = shapes.Notation(HEXAGONAL, _classes)


class HexagonalIsotropic(NonTotalistic):
    @classmethod
    def parse(cls, text: str) -> BirthSurvival | None:
        parts = Parts.of(text)
        if parts is None or not re.search("[OMP]", parts.birth + parts.survival):
            return None
        if parts.mark != HEXAGONAL.mark:
            raise RuleError("the letters o, m and p are for hexagons, so the rule must end in H")
        birth, survival = (shapes.from_letters(part, _NOTATION) for part in (parts.birth, parts.survival))
        return cls.of(birth, survival, HEXAGONAL, parts.states)

    def _spelling(self) -> str:
        birth, survival = (shapes.as_letters(part, _NOTATION) or "" for part in (self.birth, self.survival))
        return str(Parts(birth, survival, HEXAGONAL.mark, self.states))
