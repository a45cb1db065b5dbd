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
    """Return the object with its boundary cells numbered as in `rule`, so that its apgcode can be read there."""
    own = periodic.rule
    if own.unmarked is own or own == rule:
        return periodic
    changes = counterparts(own, rule)
    table = np.array([changes.get(state, state) for state in range(own.states)], np.uint8)
    return PeriodicObject(
        rule, tuple(Listing(points, table[states]) for points, states in periodic.phases), periodic.shift
    )


def living_objects(objects: Iterable[PlacedObject], rule: Rule) -> list[PlacedObject]:
    """Return the objects that have a live cell, in the states of the user's rule."""

    @cache
    def converted(periodic: PeriodicObject) -> PeriodicObject | None:
        return None if is_lifeless(periodic.phases[0].states, periodic.rule) else in_rule(periodic, rule)

    return [PlacedObject(own, place) for periodic, place in objects if (own := converted(periodic))]
