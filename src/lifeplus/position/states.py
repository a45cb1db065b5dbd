"""Telling the live cells of a pattern from its marks and dying cells."""

from dataclasses import replace

import numpy as np

from lifeplus.position.arrangement import Arrangement, SomeArrangement
from lifeplus.position.conversion import counterparts
from lifeplus.storage import States, algebra
from lifeplus.world import Rule


def live_cells(pattern: SomeArrangement) -> SomeArrangement:
    """Return the pattern without its dying cells, boundary cells and marks on dead cells."""
    meanings = pattern.rule.meanings if pattern.rule else ()
    dead = {state: 0 for state, meaning in enumerate(meanings) if state and meaning.is_dead}
    return replace(pattern, storage=algebra.with_states_changed(pattern.storage, dead)) if dead else pattern


def population_without_marks(pattern: Arrangement) -> int:
    """The number of cells, leaving out those that are only marks. Dying cells count, as they do in Golly."""
    if not (rule := pattern.rule) or rule.unmarked is rule:
        return pattern.population
    return sum(count for state, count in pattern.populations.items() if rule.meanings[state].is_live)


def without_trails(pattern: SomeArrangement) -> SomeArrangement:
    """The same game in the simplest rule that plays it, in which no cell leaves a mark behind.

    The live cells have the same future there. Boundary cells stay, perhaps under another number. A pattern whose rule
    has no marks is returned as it is.
    """
    if not (world := pattern.world) or world.rule.unmarked is world.rule:
        return pattern
    if (rule := world.rule.simplest_for(pattern.populations)) is world.rule:
        return pattern
    cells = algebra.with_states_changed(pattern.storage, counterparts(world.rule, rule))
    return replace(pattern, storage=cells, world=replace(world, rule=rule))


def without_marks(pattern: SomeArrangement) -> SomeArrangement:
    """The live cells under the rule without marks, if no mark can affect them. Otherwise the pattern itself."""
    simpler = without_trails(pattern)
    return simpler if simpler.rule and simpler.rule.unmarked is simpler.rule else pattern


def is_lifeless(states: States, rule: Rule) -> bool:
    """Whether all these states are boundary cells or marks on dead cells."""
    return rule.unmarked is not rule and all(rule.meanings[state].is_dead for state in np.unique(states))
