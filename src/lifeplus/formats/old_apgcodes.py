"""All that is known of the apgcodes that the first release wrote, which users may have stored.

They differ from the present codes in two ways. The value of a dying cell was its state. And the code of an object was
the least under the symmetries of a square or a cube, even on a hexagonal grid or among packed spheres.

The functions take a code as `apgcode.py` decodes it: the value of each cell, and the period.
"""

from collections.abc import Mapping

from lifeplus.base.box import Point
from lifeplus.base.errors import note
from lifeplus.position import Arrangement, Position
from lifeplus.world import CUBES, SQUARES, Rule, WorldChoice

_LONGEST_PERIOD_CHECKED = 4096


def states_if_old(
    values: Mapping[Point, int], period: int, is_ship: bool, usual: Mapping[int, int], rule: Rule
) -> Mapping[int, int] | None:
    """Return the state for each value if the code is an old one. `usual` has the state for each present value.

    A code that can be read both ways is taken as old only if that reading alone comes back after the period.
    """
    old, used = {state: state for state in usual.values()}, set(values.values())

    def comes_back(states: Mapping[int, int]) -> bool:
        from lifeplus.simulation import advanced  # Reading a file should not wait for the engines.

        start = Arrangement.from_cells(values, [states[value] for value in values.values()])
        if period > _LONGEST_PERIOD_CHECKED or start.dimensions != rule.dimensions:
            return False
        later = advanced(Position.of(start, world=WorldChoice.from_keywords(rule).resolved()), period)
        return later.normalized() == start.normalized() and (later != start) == is_ship

    if not used <= old.keys() or all(usual.get(value) == value for value in used):
        return None
    if used <= usual.keys() and (comes_back(usual) or not comes_back(old)):
        return None
    note("The apgcode was read as the first release of lifeplus wrote it, which is not how Catagolue does.")
    return old


def may_have_changed(code: str, rule: Rule) -> bool:
    return not code.startswith("ov_") and (rule.states > 2 or rule.grid not in (SQUARES, CUBES))


def present_code(values: Mapping[Point, int], period: int, rule: Rule) -> str | None:
    """Return the present code of the object with an old code, or None if those cells are no object under the rule."""
    from lifeplus.objects import bounded_object, limits

    if not values or max(values.values()) >= rule.states or len(next(iter(values))) != rule.dimensions:
        return None
    cells = Arrangement.from_cells(values, list(values.values())).storage.listed()
    found = bounded_object(rule, cells, min(period, limits.MOST_PERIOD))
    return found.apgcode if found else None
