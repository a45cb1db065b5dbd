"""The least and the greatest isotropic rule in which some generations follow one another as they do."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from lifeplus.storage import CellList
from lifeplus.storage.points import PointIndex, distinct
from lifeplus.world.rules import Rule
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.neighbourhood import HEXAGONAL, MOORE, Neighbourhood
from lifeplus.world.rules.non_totalistic import HexagonalIsotropic, NonTotalistic

_WITH_LETTERS = {MOORE: NonTotalistic, HEXAGONAL: HexagonalIsotropic}
_BIRTH, _SURVIVAL = 0, 1

Cases = frozenset[int]
"""Shapes where the neighbourhood has letters for them, and otherwise counts."""


def rule_range(rule: Rule, generations: Sequence[CellList]) -> tuple[Rule, Rule] | None:
    """None unless the rule is an isotropic one of birth and survival, without B0, and no edge plays a part."""
    if not isinstance(rule, BirthSurvival) or 0 in rule.birth:
        return None
    around, lettered = rule.neighbourhood, _WITH_LETTERS.get(rule.neighbourhood)
    if rule.by_shape and not lettered:
        return None
    every = frozenset(range(1 << len(around) if lettered else len(around) + 1))
    seen = {(_BIRTH, 0, False)}.union(*(_transitions(rule, *pair) for pair in pairwise(generations)))

    def cases(part: int, lives: bool) -> Cases:
        shapes = [shape for own, shape, outcome in seen if (own, outcome) == (part, lives)]
        return frozenset().union(*(_images(shape, around) if lettered else [shape.bit_count()] for shape in shapes))

    least = cases(_BIRTH, True), cases(_SURVIVAL, True)
    most = every - cases(_BIRTH, False), every - cases(_SURVIVAL, False)
    for low, own, high in zip(least, (rule.birth, rule.survival), most, strict=True):
        if (
            not low
            <= {case for case in every if (case.bit_count() if lettered and not rule.by_shape else case) in own}
            <= high
        ):
            return None
    if lettered:
        return lettered.of(*least, around, rule.states), lettered.of(*most, around, rule.states)
    return replace(rule, birth=least[0], survival=least[1], colours=1), replace(
        rule, birth=most[0], survival=most[1], colours=1
    )


@cache
def _images(shape: int, around: Neighbourhood) -> list[int]:
    return [around.turned_shape(shape, matrix) for matrix in around.symmetries]


def _transitions(rule: Rule, now: CellList, later: CellList) -> set[tuple[int, int, bool]]:
    """(birth or survival, the shape of its live neighbours, whether it then lives) for each cell that could."""
    live, lives_later = (cells.points[np.isin(cells.states, list(rule.live_states))] for cells in (now, later))
    offsets = np.array([*rule.neighbourhood.offsets, (0,) * rule.dimensions])
    seen_from = (live - offsets[:, np.newaxis]).reshape(-1, rule.dimensions)
    first, place = distinct(seen_from)
    bits = np.repeat(1 << np.arange(len(offsets)), len(live))
    parts, shapes = np.divmod(np.bincount(place, bits).astype(np.int64), 1 << len(rule.neighbourhood))
    is_dying = (PointIndex(now.points).rows_of(seen_from[first]) >= 0) & (parts == _BIRTH)
    lives = PointIndex(lives_later).rows_of(seen_from[first]) >= 0
    return set(zip(*(column[~is_dying].tolist() for column in (parts, shapes, lives)), strict=True))
