"""Cells as an immutable value, and putting them into a world."""

from lifeplus.position.arrangement import Arrangement, Placement, Position, SomeArrangement, checked_pattern
from lifeplus.position.conversion import counterparts
from lifeplus.position.placing import (
    engine_cells,
    engine_list,
    in_states_of,
    is_between_flashes,
    moved_into,
    part_of,
    pattern_cells,
    placed_in,
    soup_for,
    with_engine_cells,
)
from lifeplus.position.states import is_lifeless, live_cells, population_without_marks, without_marks, without_trails

__all__ = [
    "Arrangement",
    "Placement",
    "Position",
    "SomeArrangement",
    "checked_pattern",
    "counterparts",
    "engine_cells",
    "engine_list",
    "in_states_of",
    "is_between_flashes",
    "is_lifeless",
    "live_cells",
    "moved_into",
    "part_of",
    "pattern_cells",
    "placed_in",
    "population_without_marks",
    "soup_for",
    "with_engine_cells",
    "without_marks",
    "without_trails",
]
