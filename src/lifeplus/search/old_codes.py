"""The apgcodes of a census of version 1."""

from lifeplus.base.errors import FormatError, quoted
from lifeplus.formats.apgcode import period_of, values_of
from lifeplus.objects import bounded_object
from lifeplus.objects.limits import MOST_PERIOD
from lifeplus.position import Arrangement
from lifeplus.world.rules import Rule


def current_code(old: str, rule: Rule) -> str:
    """It had the states themselves in its layers, and was the least over the symmetries of a square or cube only."""
    if old.startswith("ov_") or (rule.states == 2 and not rule.neighbourhood.is_skewed):
        return old
    states = values_of(old)
    fits = states and max(states.values()) < rule.states and len(next(iter(states))) == rule.dimensions
    cells = Arrangement.from_cells(states, list(states.values())).storage.listed() if fits else None
    found = cells and bounded_object(rule, cells, min(period_of(old), MOST_PERIOD))
    if not found:
        raise FormatError(f"{quoted(old)} is no object under {rule}")
    return found.apgcode
