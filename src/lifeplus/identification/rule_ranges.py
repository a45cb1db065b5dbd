"""The least and the greatest isotropic rule in which some generations follow one another as they do."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from lifeplus.storage import CellList, PointIndex, distinct
from lifeplus.world import Rule
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.neighbourhood import Neighbourhood
from lifeplus.world.rules.non_totalistic import WITH_LETTERS

_BIRTH, _SURVIVAL = 0, 1

Cases = frozenset[int]
"""Shapes of live neighbours, as bit masks. In a neighbourhood that has no letters for those, they are counts."""


def rule_range(rule: Rule, generations: Sequence[CellList]) -> tuple[Rule, Rule] | None:
    """Return the least and the greatest rule, for generations in unbounded space.

    The result is None unless `rule` is an isotropic rule of birth and survival, without B0.
    """
    if not isinstance(rule, BirthSurvival) or 0 in rule.birth:
        return None
    around, lettered = rule.neighbourhood, WITH_LETTERS.get(rule.neighbourhood)
    if rule.by_shape and not lettered:
        return None
    every = frozenset(range(1 << len(around) if lettered else len(around) + 1))
    seen = {(_BIRTH, 0, False)}.union(*(_transitions(rule, *pair) for pair in pairwise(generations)))

    def cases(part: int, lives: bool) -> Cases:
        """Return the cases of birth, or of survival, that were seen to end with the cell alive, or with it dead."""
        shapes = [shape for own, shape, outcome in seen if (own, outcome) == (part, lives)]
        return frozenset().union(*(_images(shape, around) if lettered else [shape.bit_count()] for shape in shapes))

    least = cases(_BIRTH, True), cases(_SURVIVAL, True)
    most = every - cases(_BIRTH, False), every - cases(_SURVIVAL, False)
    for low, own, high in zip(least, (rule.birth, rule.survival), most, strict=True):
        has = {case for case in every if (case.bit_count() if lettered and not rule.by_shape else case) in own}
        if not low <= has <= high:  # the rule itself is not isotropic
            return None
    if lettered:
        return lettered.of(*least, around, rule.states), lettered.of(*most, around, rule.states)
    low_rule, high_rule = (replace(rule, birth=birth, survival=stay, colours=1) for birth, stay in (least, most))
    return low_rule, high_rule


@cache
def _images(shape: int, around: Neighbourhood) -> list[int]:
    """Return a shape of live neighbours in each of its orientations."""
    return [around.turned_shape(shape, matrix) for matrix in around.symmetries]


def _transitions(rule: Rule, now: CellList, later: CellList) -> set[tuple[int, int, bool]]:
    """Return what became of each cell in or beside the live cells, dying cells aside.

    Each result is `_BIRTH` or `_SURVIVAL`, the shape of the cell's live neighbours, and whether it is alive `later`.
    """
    live, lives_later = (cells.points[np.isin(cells.states, list(rule.live_states))] for cells in (now, later))
    offsets = np.array([*rule.neighbourhood.offsets, (0,) * rule.dimensions])
    seen_from = (live - offsets[:, np.newaxis]).reshape(-1, rule.dimensions)
    first, place = distinct(seen_from)
    bits = np.repeat(1 << np.arange(len(offsets)), len(live))
    parts, shapes = np.divmod(np.bincount(place, bits).astype(np.int64), 1 << len(rule.neighbourhood))
    is_dying = (PointIndex(now.points).rows_of(seen_from[first]) >= 0) & (parts == _BIRTH)
    lives = PointIndex(lives_later).rows_of(seen_from[first]) >= 0
    return set(zip(*(column[~is_dying].tolist() for column in (parts, shapes, lives)), strict=True))
