"""Objects under a rule with marks. They are found in the game `without_trails`, and reported in the user's rule."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from lifeplus.objects.periodic import PeriodicObject
from lifeplus.objects.splitting import PlacedObject
from lifeplus.position.conversion import counterparts
from lifeplus.storage import Listing
from lifeplus.storage.cells import States
from lifeplus.world.rules import Rule


def is_lifeless(states: States, rule: Rule) -> bool:
    """Whether these are only boundary cells or marks."""
    return rule.unmarked is not rule and all(rule.meanings[state].is_dead for state in np.unique(states))


def in_rule(periodic: PeriodicObject, rule: Rule) -> PeriodicObject:
    """The object with its boundary cells numbered as in the user's rule, so that its apgcode can be read under that."""
    own = periodic.rule
    if own.unmarked is own or own == rule:
        return periodic
    changes = counterparts(own, rule)
    table = np.array([changes.get(state, state) for state in range(own.states)], np.uint8)
    return PeriodicObject(
        rule, tuple(Listing(points, table[states]) for points, states in periodic.phases), periodic.shift
    )


def living_objects(objects: Iterable[PlacedObject], rule: Rule) -> list[PlacedObject]:
    """The objects that have a live cell, in the user's rule."""

    @cache
    def converted(kind: PeriodicObject) -> PeriodicObject | None:
        return None if is_lifeless(kind.phases[0].states, kind.rule) else in_rule(kind, rule)

    return [PlacedObject(own, place) for kind, place in objects if (own := converted(kind))]
