"""Wolfram's elementary rules, such as `W110`. As in Golly, each row gives births in the row below it."""

import re

from lifeplus.base.errors import RuleError
from lifeplus.world.rules.non_totalistic import NonTotalistic
from lifeplus.world.rules.spelling import compact

_EVERY_SHAPE = range(256)


def _cells_above(shape: int) -> int:
    """The three neighbours above, as a number whose highest bit is the north-west one."""
    return (shape & 1) << 2 | shape & 2 | shape >> 2 & 1


class Wolfram(NonTotalistic):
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
