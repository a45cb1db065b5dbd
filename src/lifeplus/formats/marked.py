"""Opening History and Super files as their live cells, which are the odd states, unless the marks are asked for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from lifeplus.base.errors import note
from lifeplus.pattern import Pattern
from lifeplus.storage import Cells, algebra
from lifeplus.world.rules import parse_rule
from lifeplus.world.rules.marked import Marked

_SUFFIX = re.compile(r"(History|Super)(?=\s*(:|$))", re.IGNORECASE)
_BOUNDARY = 6

are_marks_kept = ContextVar("are_marks_kept", default=False)


@contextmanager
def marks_kept() -> Iterator[None]:
    token = are_marks_kept.set(True)
    try:
        yield
    finally:
        are_marks_kept.reset(token)


def plain_rule(text: str) -> str:
    """A rule file's name may end in either word too."""
    if _SUFFIX.search(text) and isinstance(parse_rule(text.partition(":")[0]), Marked):
        return _SUFFIX.sub("", text, count=1)
    return text


def unmarked(pattern: Pattern, rule_text: str) -> Pattern:
    """The live cells, if the rule as the file spelled it has marks."""
    if plain_rule(rule_text) == rule_text:
        return pattern
    warning = " Its boundary cells are gone too, so it may behave differently." * (_BOUNDARY in pattern.populations)
    note(
        f"The file's rule only adds marks to {pattern.rule}, so its live cells were read without them.{warning} "
        f"To keep the marks, name the rule: -r {rule_text.partition(':')[0].strip()}"
    )
    return replace(pattern, storage=_odd_states(pattern))


def live_cells(pattern: Pattern) -> Pattern:
    """Under the base rule, if the marks cannot affect them. Any other pattern comes back as it is."""
    rule = pattern.rule
    if not isinstance(rule, Marked) or rule.suffix == "Investigator" or _BOUNDARY in pattern.populations:
        return pattern
    assert pattern.world
    return replace(pattern, storage=_odd_states(pattern), world=replace(pattern.world, rule=rule.base))


def _odd_states(pattern: Pattern) -> Cells:
    return algebra.one_state(pattern.storage, 1, lambda planes: planes[0])
