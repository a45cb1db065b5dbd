"""LifeHistory, LifeSuper and their kin: a two-state rule with extra states that only mark cells. Odd states live."""

import re
from dataclasses import replace

from lifeplus.base.errors import note
from lifeplus.pattern import Pattern
from lifeplus.storage import algebra

_SUFFIX = re.compile(r"(History|Super)(?=\s*(:|$))", re.IGNORECASE)
_BOUNDARY = 6


def plain_rule(text: str) -> str:
    return _SUFFIX.sub("", text, count=1)


def unmarked(pattern: Pattern, rule_text: str) -> Pattern:
    """The live cells, if the rule as the file spelled it has marks."""
    if plain_rule(rule_text) == rule_text:
        return pattern
    warning = " Its boundary cells are gone too, so it may behave differently." * (_BOUNDARY in pattern.populations)
    note(f"The file's rule only adds marks to {pattern.rule}, so its live cells were read without them.{warning}")
    return replace(pattern, storage=algebra.one_state(pattern.storage, 1, lambda planes: planes[0]))
